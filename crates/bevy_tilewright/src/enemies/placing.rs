//! Puts a new enemy on its level and its start.

use std::sync::Mutex;

use bevy::prelude::*;
use rustc_hash::FxHashSet;

use tilewright_rules::{Departure, Start, Walker};

use super::{Enemy, EnemySpawned, Orders, Origin, Waves, look};
use crate::{LevelObject, LevelRoot, SpawnedLevel, spawned::LevelChanged};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Awaited>()
        .add_observer(place_when_inserted)
        .add_observer(clear_for_another_level);
}

fn place_when_inserted(inserted: On<Insert, Enemy>, mut commands: Commands) {
    let entity = inserted.entity;
    commands.queue(move |world: &mut World| _ = place(world, entity));
}

fn clear_for_another_level(
    change: On<LevelChanged>,
    mut commands: Commands,
    enemies: Query<(Entity, &Enemy)>,
) {
    if change.patch.is_some() {
        return;
    }

    for (entity, _) in enemies.iter().filter(|(_, enemy)| enemy.level == Some(change.entity)) {
        commands.entity(entity).try_despawn();
    }
}

/// Returns nothing while its level or its start is not there yet.
pub(super) fn place(world: &mut World, entity: Entity) -> Option<()> {
    // A copy of one that is under way has to find its level anew.
    world.get_mut::<Enemy>(entity)?.level = None;
    let level = level_of(world, entity)?;
    // The level that is shown may be about to make way for another.
    let root = world.entity(level);
    root.get::<SpawnedLevel>()?.is_chosen_by(root.get()?, root.get()).then_some(())?;
    let (spawned, orders) =
        (world.get::<SpawnedLevel>(level)?, &world.get::<Enemy>(entity)?.orders);
    let (paths, object) = (spawned.paths().clone(), world.get::<LevelObject>(entity));
    let own = object.and_then(|object| paths.start_of(spawned.level(), object));
    let start = match &orders.origin {
        Origin::Left => None,
        Origin::At(start) => Some(start.clone()),
        Origin::LineNamed(name) => {
            let line = paths.line_named(name);
            Some(line.or_else(|| waits(world, &format!("a line called `{name}`")))?.into())
        }
        Origin::Usual => {
            let own = own.as_ref().map(|(start, _)| start.clone());
            let first = || paths.starts().first().map(|&start| start.into());
            let start = own.or_else(first).or_else(|| paths.start_lines().next().map(Start::from));
            Some(start.or_else(|| waits(world, "a `path_start`"))?)
        }
    };
    let offset = own.map(|(_, to_pivot)| to_pivot);
    let (is_object, number) = (object.is_some(), orders.number);

    let is_restored = start.is_none();
    if let Some(start) = start {
        let Orders { forks, patrol, .. } = *world.get::<Enemy>(entity)?.orders;
        let takes_turns =
            matches!(start, Start::Cell(cell) if forks.unwrap_or(paths.forks_at(cell)).spreads());
        let turn =
            || Some(world.get_mut::<Waves>(level).filter(|_| takes_turns)?.take_turn(&start));
        let number = number.or_else(turn).unwrap_or(0);
        let mut enemy = world.get_mut::<Enemy>(entity)?;
        enemy.walker = Walker::new(&paths, Departure { start, forks, patrol, number });
        enemy.offset = offset.unwrap_or_default();
        enemy.orders.origin = Origin::Left;
    }
    let mut enemy = world.get_mut::<Enemy>(entity)?;
    enemy.level = Some(level);
    let kind = enemy.kind().to_owned();
    // An object's layer is in the level's own space.
    if !is_object && world.get::<ChildOf>(entity).map(ChildOf::parent) != Some(level) {
        world.entity_mut(entity).insert(ChildOf(level));
    }

    look::show_now(world, entity, true);
    world.trigger(EnemySpawned { entity, level, kind, is_restored });
    Some(())
}

fn level_of(world: &mut World, entity: Entity) -> Option<Entity> {
    let mut ancestors =
        std::iter::successors(Some(entity), |&child| Some(world.get::<ChildOf>(child)?.parent()));
    ancestors.find(|&ancestor| world.get::<LevelRoot>(ancestor).is_some()).or_else(|| {
        let mut levels = world.query_filtered::<Entity, With<LevelRoot>>();
        match levels.iter(world).take(2).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only),
            _ => waits(world, "a `ChildOf` that says which of several levels is its own"),
        }
    })
}

/// What enemies have been said to wait for.
#[derive(Resource, Default)]
struct Awaited(Mutex<FxHashSet<String>>);

fn waits<T>(world: &World, what: &str) -> Option<T> {
    let is_new = world.resource::<Awaited>().0.lock().ok()?.insert(what.to_owned());
    if is_new {
        warn!("an enemy waits for {what}");
    }
    None
}
