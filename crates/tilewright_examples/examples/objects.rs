//! Objects, cells and levels become the game's own components. Point at things, and click the lever.
//!
//! `cargo run --example objects [ldtk]`. Save the level while it runs: the fields follow. With the
//! argument `tiled-types` or `game-types`, it prints the components for Tiled or for `check` instead.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_examples::{bevy_plugins, caption, village, zoomed};

fn main() {
    let mut app = App::new();
    app.add_plugins((bevy_plugins(), TilewrightPlugin))
        .register_object::<Coin>("Coin")
        .register_object::<Lever>("Lever")
        .register_object::<Sign>("Sign")
        .register_cell::<Spikes>("spikes")
        .register_level::<About>()
        .add_systems(Startup, start)
        .add_systems(Update, (describe, pull_lever));
    match std::env::args().nth(1).as_deref() {
        Some("tiled-types") => print!("{}", app.tiled_types_json()),
        Some("game-types") => print!("{}", app.game_types_json()),
        _ => _ = app.run(),
    }
}

#[derive(Component, Reflect, Default, Debug)]
struct Coin {
    value: u32,
}

#[derive(Component, Reflect, Default)]
struct Lever {
    gate: Option<Entity>,
}

#[derive(Component, Reflect, Default, Debug)]
struct Sign {
    text: String,
    mood: Mood,
}

#[derive(Reflect, Default, Debug)]
enum Mood {
    #[default]
    Friendly,
    Warning,
}

#[derive(Component, Reflect, Default, Debug)]
struct Spikes;

#[derive(Component, Reflect, Default)]
struct About {
    title: String,
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((LevelRoot(assets.load(village())), SelectLevel("green".into())));
    commands.spawn((LevelCamera::default(), zoomed(2.5)));
    commands.spawn(caption(""));
}

/// An object's pivot is at its foot here, and a cell's in its middle.
fn is_under(cursor: &Cursor, place: &GlobalTransform) -> bool {
    cursor
        .position()
        .is_some_and(|point| point.distance(place.translation().xy() + 4.0 * Vec2::Y) < 12.0)
}

fn describe(
    cursor: Cursor,
    things: Query<(&GlobalTransform, AnyOf<(&Coin, &Sign, &Spikes)>)>,
    about: Single<&About>,
    mut text: Single<&mut Text>,
) {
    text.0 = match things.iter().find(|(place, _)| is_under(&cursor, place)).map(|(_, thing)| thing)
    {
        Some((Some(coin), ..)) => format!("{coin:?}"),
        Some((_, Some(sign), _)) => format!("{sign:?}"),
        Some((.., spikes)) => format!("{spikes:?}"),
        None => {
            format!("{}: point at a coin, a sign or the spikes, and click the lever", about.title)
        }
    };
}

fn pull_lever(
    cursor: Cursor,
    buttons: Res<ButtonInput<MouseButton>>,
    levers: Query<(&Lever, &GlobalTransform)>,
    mut gates: Query<&mut Visibility>,
) {
    for (lever, _) in levers.iter().filter(|(_, place)| is_under(&cursor, place)) {
        if let Some(Ok(mut gate)) = lever.gate.map(|gate| gates.get_mut(gate))
            && buttons.just_pressed(MouseButton::Left)
        {
            gate.toggle_inherited_hidden();
        }
    }
}
