//! A world of six levels, of which only those near the camera are loaded. Keys show the overlays.
//!
//! `cargo run --example world [ldtk]`

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_examples::{bevy_plugins, caption, village, zoomed};

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), TilewrightPlugin))
        .add_systems(Startup, start)
        .add_systems(Update, (list_levels, toggle_overlays))
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    let streaming = Streaming { around_cameras: Some(32.0), ..default() };
    commands.spawn((LevelWorld(assets.load(village())), streaming, LevelColliders::On(default())));
    commands.spawn((LevelCamera::default(), zoomed(4.0)));
    commands.spawn(caption(""));
}

fn list_levels(world: Single<&WorldLevels>, mut text: Single<&mut Text>) {
    let loaded = world.iter().filter(|level| level.entity.is_some());
    let names = Vec::from_iter(loaded.map(|level| level.header.name.as_str())).join(", ");
    text.0 =
        format!("Drag or arrows: scroll   G: grid   R: roles   C: colliders   Loaded: {names}");
}

fn toggle_overlays(keys: Res<ButtonInput<KeyCode>>, mut overlays: ResMut<Overlays>) {
    overlays.grid ^= keys.just_pressed(KeyCode::KeyG);
    overlays.roles ^= keys.just_pressed(KeyCode::KeyR);
    overlays.colliders ^= keys.just_pressed(KeyCode::KeyC);
}
