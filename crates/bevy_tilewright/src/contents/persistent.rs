use bevy::{camera::visibility::RenderLayers, prelude::*};
use rustc_hash::FxHashMap;
use tilewright_level::Key;

use super::{LevelId, Part, Record};
use crate::LevelRoot;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Survivors>().add_observer(leave_level).add_observer(forget);
}

/// Lets an entity of a level outlive it, as a player does who walks from one level to the next.
///
/// The entity stays where it is, and becomes a sibling of its level's entity. An object that has
/// this is not spawned a second time when its level comes back, and saves still reach it then.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Persistent;

/// The objects that have outlived their level.
#[derive(Resource, Default)]
pub(super) struct Survivors(FxHashMap<LevelId, Vec<(Key, Record)>>);

impl Survivors {
    pub(super) fn keep(&mut self, level: LevelId, key: Key, record: Record) {
        self.0.entry(level).or_default().push((key, record));
    }

    pub(super) fn take_all_of(
        &mut self,
        level: &LevelId,
    ) -> impl Iterator<Item = (Part, Record)> + use<> {
        self.0.remove(level).into_iter().flatten().map(|(key, record)| (Part::Object(key), record))
    }

    pub(super) fn entity(&self, level: &LevelId, id: &str) -> Option<Entity> {
        self.0.get(level)?.iter().find(|(key, _)| key.id() == id).map(|(_, record)| record.entity)
    }
}

fn leave_level(added: On<Add, Persistent>, mut commands: Commands) {
    let entity = added.entity;
    commands.queue(move |world: &mut World| _ = step_out(world, entity));
}

fn step_out(world: &mut World, entity: Entity) -> Option<()> {
    let (mut transform, mut ancestor) = (*world.get::<Transform>(entity)?, entity);
    let mut layers = world.get::<RenderLayers>(entity).cloned();
    while world.get::<LevelRoot>(ancestor).is_none() {
        ancestor = world.get::<ChildOf>(ancestor)?.parent();
        layers = layers.or_else(|| world.get(ancestor).cloned());
        transform = *world.get::<Transform>(ancestor)? * transform;
    }
    let parent = world.get::<ChildOf>(ancestor).cloned();
    let mut entity = world.entity_mut(entity);
    if let Some(layers) = layers {
        entity.insert(layers);
    }
    match parent {
        Some(parent) => entity.insert((transform, parent)),
        None => entity.insert(transform).remove::<ChildOf>(),
    };
    Some(())
}

fn forget(removed: On<Remove, Persistent>, mut survivors: ResMut<Survivors>) {
    survivors.0.retain(|_, records| {
        records.retain(|(_, record)| record.entity != removed.entity);
        !records.is_empty()
    });
}
