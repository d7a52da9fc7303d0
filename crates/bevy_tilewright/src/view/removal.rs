//! Tells `bevy_ecs_tilemap` again about tilemaps that were despawned between two frames.
//!
//! It notes a removal on a marker entity, and clears those in `First`. A note from between frames
//! never reaches the renderer, which then gives the old mesh to a new tilemap and panics.

use bevy::{
    prelude::*,
    render::{MainWorld, RenderApp, sync_world::RenderEntity},
};
use bevy_ecs_tilemap::prelude::*;

use crate::steps::Step;

pub(super) fn plugin(app: &mut App) {
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer.add_systems(ExtractSchedule, forget_delivered);
    app.init_resource::<Undelivered>()
        .add_observer(note_removal)
        .add_systems(Step::Load, repeat_removals);
}

/// Tilemaps that were despawned since the renderer last looked.
#[derive(Resource, Default)]
struct Undelivered(Vec<RenderEntity>);

fn note_removal(
    removed: On<Remove, TileStorage>,
    tilemaps: Query<&RenderEntity, With<TilemapType>>,
    mut undelivered: ResMut<Undelivered>,
) {
    undelivered.0.extend(tilemaps.get(removed.entity));
}

fn forget_delivered(mut main: ResMut<MainWorld>) {
    main.resource_mut::<Undelivered>().0.clear();
}

/// The crate's marker is private, so a stand-in for the tilemap is despawned to make another.
fn repeat_removals(mut commands: Commands, mut undelivered: ResMut<Undelivered>) {
    for rendered in undelivered.0.drain(..) {
        commands.spawn((TileStorage::default(), rendered)).despawn();
    }
}
