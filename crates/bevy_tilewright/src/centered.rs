use bevy::prelude::*;

use crate::{
    SpawnedLevel,
    spawned::LevelChanged,
    steps::{Phase, Step},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(center_new_version)
        .add_systems(Step::Camera, center_all.in_set(Phase::Levels));
}

/// Keeps the middle of a [`LevelRoot`](crate::LevelRoot)'s level on the origin, or on its parent.
///
/// It sets the x and y of the entity's `Transform`, before [`LevelReady`](crate::LevelReady) and
/// whenever the level's size, scale or rotation changes.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Centered;

fn center(level: &SpawnedLevel, transform: &mut Mut<Transform>) {
    let middle = transform.rotation * (transform.scale * level.bounds().center().extend(0.0));
    transform.set_if_neq(transform.with_translation((-middle).with_z(transform.translation.z)));
}

fn center_new_version(
    change: On<LevelChanged>,
    mut levels: Query<(&SpawnedLevel, &mut Transform), With<Centered>>,
) {
    if let Ok((level, mut transform)) = levels.get_mut(change.entity) {
        center(level, &mut transform);
    }
}

fn center_all(mut levels: Query<(&SpawnedLevel, &mut Transform), With<Centered>>) {
    levels.iter_mut().for_each(|(level, mut transform)| center(level, &mut transform));
}
