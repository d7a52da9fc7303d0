//! One tick of every enemy.

use bevy::prelude::*;
use tilewright_level::Marker;
use tilewright_rules::{Paths, Step, WalkEvent, roles_at};

use super::{
    Enemy,
    events::*,
    look::{self, Stride},
    placing,
    targets::{Crowded, forget_crowds},
};
use crate::{SpawnedLevel, depths::Depths};

/// How many enemies that reach a cell are dealt with together.
const BATCH: usize = 32;

/// What enemies need of their level.
#[derive(Clone, Copy)]
struct Ground<'a> {
    root: Entity,
    paths: &'a Paths,
    depths: Depths<'a>,
}

impl<'a> Ground<'a> {
    fn of(root: Entity, level: &'a SpawnedLevel) -> Self {
        Self { root, paths: level.paths(), depths: level.depths() }
    }
}

pub(super) fn walk_enemies(
    mut commands: Commands,
    mut enemies: Query<(Entity, &mut Enemy, &mut Stride)>,
    levels: Query<&SpawnedLevel>,
    mut crowds: Query<&mut Crowded>,
    time: Res<Time>,
) {
    forget_crowds(&mut crowds);
    let (tick, mut known) = (time.delta_secs_f64(), None);
    let mut busy = Vec::with_capacity(BATCH);
    for (entity, enemy, stride) in &mut enemies {
        let (enemy, stride) = (enemy.into_inner(), stride.into_inner());
        let Some(root) = enemy.level else {
            commands.queue(move |world: &mut World| _ = placing::place(world, entity));
            continue;
        };
        if known.is_none_or(|ground: Ground| ground.root != root) {
            known = levels.get(root).ok().map(|level| Ground::of(root, level));
        }
        let Some(ground) = &known else {
            commands.entity(entity).try_despawn();
            continue;
        };
        stride.begin();
        if enemy.walker.try_stride(ground.paths, enemy.speed, tick) {
            stride.reach(enemy, ground.depths);
            continue;
        }
        busy.push((entity, enemy, stride, *ground));
        if busy.len() == BATCH {
            pass_cells(&mut commands, &mut busy, tick);
        }
    }
    pass_cells(&mut commands, &mut busy, tick);
}

fn pass_cells(
    commands: &mut Commands,
    busy: &mut Vec<(Entity, &mut Enemy, &mut Stride, Ground)>,
    tick: f64,
) {
    busy.iter().for_each(|(_, enemy, ..)| enemy.walker.read_ahead());
    busy.iter().for_each(|(_, enemy, _, ground)| enemy.walker.read_way_ahead(ground.paths));
    for (entity, enemy, stride, ground) in busy.drain(..) {
        let mut seconds = tick;
        match enemy.next_event(ground.paths, &mut seconds) {
            None => stride.reach(enemy, ground.depths),
            Some(event) => commands.queue(move |world: &mut World| {
                tell(world, entity, event).and_then(|()| walk_on(world, entity, seconds));
            }),
        }
    }
}

impl Enemy {
    /// Passes over what no game is told.
    fn next_event(&mut self, paths: &Paths, seconds: &mut f64) -> Option<WalkEvent> {
        let mut events = std::iter::from_fn(|| self.walker.next_event(paths, self.speed, seconds));
        events.find(|event| !matches!(event, WalkEvent::Entered(step) if step.markers.is_plain()))
    }
}

/// Walks for the rest of a tick, and lets the game answer each event before the next.
pub(super) fn walk_on(world: &mut World, entity: Entity, mut seconds: f64) -> Option<()> {
    loop {
        let level = world.get::<Enemy>(entity)?.level?;
        let paths = world.get::<SpawnedLevel>(level)?.paths().clone();
        match world.get_mut::<Enemy>(entity)?.next_event(&paths, &mut seconds) {
            Some(event) => tell(world, entity, event),
            None => return look::show_now(world, entity, false),
        };
    }
}

fn tell(world: &mut World, entity: Entity, event: WalkEvent) -> Option<()> {
    let level = world.get::<Enemy>(entity)?.level?;
    let is_out_of_a_teleport =
        |step: Step| step.arrival.is_none() && step.markers.has(Marker::Teleport);
    look::show_now(
        world,
        entity,
        matches!(event, WalkEvent::Entered(step) if is_out_of_a_teleport(step)),
    )?;
    match event {
        WalkEvent::Entered(step) => {
            let (data, place) = (world.get::<SpawnedLevel>(level)?.level(), step.place);
            let mut roles = Vec::from_iter(
                roles_at(data, data.layers.get(place.layer)?, place.cell).into_iter().cloned(),
            );
            roles.retain(|role| role.marker() != Some(Marker::Path));
            for role in roles {
                world.get::<Enemy>(entity)?;
                world.trigger(EnemyEntered { entity, level, place, role });
                world.flush();
            }
        }
        WalkEvent::ChangedLayer { from, to } => {
            world.trigger(EnemyChangedLayer { entity, level, from, to })
        }
        WalkEvent::Hid => world.trigger(EnemyHid { entity, level }),
        WalkEvent::Appeared => world.trigger(EnemyAppeared { entity, level }),
        WalkEvent::Stuck => world.trigger(EnemyStuck { entity, level }),
        WalkEvent::Freed => world.trigger(EnemyFreed { entity, level }),
        WalkEvent::Arrived => {
            let end = world.get::<Enemy>(entity)?.walker.last_step().place;
            world.trigger(EnemyArrived { entity, level, end });
            world.flush();
            // An observer may have sent it off again with a new `Enemy`.
            let enemy = world.get::<Enemy>(entity)?;
            if enemy.despawns_at_end && enemy.walker.has_arrived() {
                world.despawn(entity);
            }
        }
    }
    world.flush();
    Some(())
}
