//! The entities of a level's layers, objects and cells, and how they follow its changes.

mod cells;
mod objects;
mod persistent;
mod sprites;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_level::{Key, Patch};
use tilewright_rules::Body;

pub(crate) use self::cells::CellGroup;
pub use self::{
    cells::LevelCell,
    objects::{LevelLayer, LevelObject, ObjectChanges},
    persistent::Persistent,
};
use self::{objects::Authored, persistent::Survivors};
use crate::{SpawnedLevel, colliders, components, components::Filled, spawned::LevelChanged};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<SpawnedLevel, Contents>()
        .add_plugins((persistent::plugin, sprites::plugin))
        .add_observer(clear_when_removed);
}

/// What a level has spawned. An entity that the game despawned stays listed, and so stays gone.
#[derive(Component, Default)]
pub(crate) struct Contents {
    /// Of which level, as [`SpawnedLevel::identity`].
    pub level: Option<LevelId>,
    /// The entity of each of the level's layers: the ancestor of its tiles, objects and cells.
    pub layers: Vec<Entity>,
    pub parts: FxHashMap<Part, Record>,
    /// By the layer's key.
    pub cells: FxHashMap<Key, FxHashMap<IVec2, Record>>,
    /// By the layer's entity and the chunk.
    pub cell_groups: FxHashMap<(Entity, IVec2), Entity>,
    /// The components of the level's own entity.
    pub own: Vec<Filled>,
    /// A component refers to an object of another level.
    pub looks_outside: bool,
}

/// A level of a project, whichever entity shows it and however often.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LevelId {
    pub project: String,
    pub level: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Background,
    Layer(Key),
    Object(Key),
}

/// What the file last said about an entity, to tell the designer's changes from the game's.
pub(crate) struct Record {
    pub entity: Entity,
    authored: Option<Box<Authored>>,
    pub components: Vec<Filled>,
    pub body: Option<Body>,
}

impl Record {
    fn new(entity: Entity) -> Self {
        Self { entity, authored: None, components: Vec::new(), body: None }
    }
}

/// Brings all that stands for a level up to date, before the game is told. Without a patch, the
/// level is another one. Returns nothing if an observer has removed it meanwhile.
pub(crate) fn catch_up(
    world: &mut World,
    root: Entity,
    patch: Option<&Patch>,
) -> Option<ObjectChanges> {
    if patch.is_none() {
        clear(world, root);
    }
    world.trigger(LevelChanged { entity: root, patch: patch.cloned() });
    world.flush();
    let is_all = patch.is_none_or(Patch::touches_everything);
    let looks = is_all
        || patch
            .is_some_and(|patch| patch.properties || patch.layers.iter().any(|layer| layer.look));
    let shift = patch.map_or(Vec2::ZERO, |patch| patch.shift.as_vec2());
    let changes = with_contents(world, root, |world, contents| {
        let place = settle(world, root)?;
        let changes =
            if looks { objects::update(world, root, place, contents, shift)? } else { default() };
        let cells = cells::update(world, root, place, contents, patch.filter(|_| !is_all))?;
        components::fill(world, root, contents, looks, &cells)?;
        colliders::update(world, root, place, contents, patch, looks)?;
        Some(changes)
    })?;
    if looks {
        components::refer_again(world, root);
    }
    Some(changes)
}

/// Lends a level's records to work that needs the whole world too.
pub(crate) fn with_contents<T>(
    world: &mut World,
    root: Entity,
    work: impl FnOnce(&mut World, &mut Contents) -> Option<T>,
) -> Option<T> {
    let mut contents = std::mem::take(&mut *world.get_mut::<Contents>(root)?);
    let result = work(world, &mut contents);
    world.flush();
    match world
        .get::<SpawnedLevel>(root)
        .is_some()
        .then(|| world.get_mut::<Contents>(root))
        .flatten()
    {
        Some(mut own) => *own = contents,
        None => contents.despawn(world, root),
    }
    result
}

/// Gives a level's entity the `GlobalTransform` that it will have at the end of the frame.
pub(crate) fn settle(world: &mut World, root: Entity) -> Option<GlobalTransform> {
    let line =
        std::iter::successors(Some(root), |&child| Some(world.get::<ChildOf>(child)?.parent()));
    let transforms = line.map_while(|entity| world.get::<Transform>(entity));
    let place = transforms.fold(GlobalTransform::IDENTITY, |inner, &outer| outer * inner);
    world.get_mut::<GlobalTransform>(root)?.set_if_neq(place);
    Some(place)
}

fn clear(world: &mut World, root: Entity) {
    if let Some(mut contents) = world.get_mut::<Contents>(root) {
        std::mem::take(&mut *contents).despawn(world, root);
    }
}

fn clear_when_removed(
    removed: On<Remove, SpawnedLevel>,
    mut commands: Commands,
    mut levels: Query<&mut Contents>,
) {
    let root = removed.entity;
    if let Ok(contents) = levels.get_mut(root).map(|mut contents| std::mem::take(&mut *contents)) {
        commands.queue(move |world: &mut World| contents.despawn(world, root));
    }
}

impl Contents {
    /// The entity of the object that a reference names.
    pub(crate) fn object(&self, id: &str) -> Option<Entity> {
        Some(self.parts.get(&Part::Object(Key::new(id)))?.entity)
    }

    fn despawn(mut self, world: &mut World, root: Entity) {
        let Some(level) = self.level.take() else { return };
        components::remove_all(world, root, &self.own);
        colliders::clear(world, root);
        for (part, record) in self.parts {
            match part {
                Part::Object(key) if world.get::<Persistent>(record.entity).is_some() => {
                    world.resource_mut::<Survivors>().keep(level.clone(), key, record);
                }
                _ => _ = world.try_despawn(record.entity),
            }
        }
        components::refer_again_in(world, &level.project, root);
    }
}

/// The entity of an object of any level of a project that is spawned, or has outlived its level.
pub(crate) fn find_object(world: &mut World, level: &LevelId, id: &str) -> Option<Entity> {
    let mut all = world.query::<&Contents>();
    let shown = all
        .iter(world)
        .filter(|contents| contents.level.as_ref() == Some(level))
        .find_map(|contents| contents.object(id));
    shown.or_else(|| world.resource::<Survivors>().entity(level, id))
}
