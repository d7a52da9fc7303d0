//! A level's collision shapes as entities, for any physics engine.

#[cfg(feature = "avian")]
mod avian;

use std::collections::BTreeMap;

use bevy::prelude::*;
use tilewright_level::Patch;
use tilewright_rules::{
    Body, BodyKey, Cell, Colliders, CollisionSettings, CollisionShape, object_body,
};

use crate::{
    SpawnedLevel,
    contents::{Contents, Part, Record, settle, with_contents},
    local_to_pixel, pixel_to_local,
    space::to_local,
    steps::Step,
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<SpawnedLevel, CellBodies>()
        .add_systems(Step::Load, follow_settings.after(crate::following::follow_assets));
    #[cfg(feature = "avian")]
    app.add_plugins(avian::plugin);
}

/// Whether a level has [`LevelCollider`]s. Every [`LevelRoot`](crate::LevelRoot) has one, and one on
/// a [`LevelWorld`](crate::LevelWorld) holds for its levels.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub enum LevelColliders {
    /// As its world says, or else with the default settings if Avian's plugins are in the app.
    #[default]
    Auto,
    /// It has them.
    On(CollisionSettings),
    /// It has none.
    Off,
}

/// A part of a level that blocks or senses: an object, or the cells of up to 32×32 of a layer.
/// It exists wherever the cameras look. A change to cells replaces their entity.
#[derive(Component, Clone, Debug)]
pub struct LevelCollider {
    /// In the entity's own space, with y up.
    pub shapes: Vec<CollisionShape>,
    /// It is entered, and does not block.
    pub is_sensor: bool,
    /// Its [`LevelRoot`](crate::LevelRoot), which a [`Persistent`](crate::Persistent) object can outlive.
    pub level: Entity,
    /// Absent on an object.
    cells: Option<BodyKey>,
}

impl LevelCollider {
    fn new(body: &Body, level: Entity, cells: Option<BodyKey>) -> Self {
        let shapes = body.shapes.iter().map(|shape| shape.map(pixel_to_local)).collect();
        Self { shapes, is_sensor: body.is_sensor, level, cells }
    }
}

#[derive(Component, Default)]
struct CellBodies(BTreeMap<BodyKey, Entity>);

impl SpawnedLevel {
    /// The cell that a contact or a ray hit is on. `point` and `normal` are in the world, and the
    /// normal, which settles a hit between two cells, points out of the collider. Absent for an object.
    pub fn cell_at_contact(
        &self,
        collider: &LevelCollider,
        place: &GlobalTransform,
        point: Vec2,
        normal: Vec2,
    ) -> Option<Cell<'_>> {
        let key = collider.cells.as_ref()?;
        let outward = place.affine().matrix3.transpose().mul_vec3(normal.extend(0.0)).truncate();
        let [pixel, outward] = [to_local(place, point), outward].map(local_to_pixel);
        let cell = self.colliders.as_ref()?.cell_at_contact(self.level(), key, pixel, outward)?;
        self.cell(self.level().index_of(&key.layer)?, cell)
    }
}

fn wanted(world: &World, root: Entity) -> Option<CollisionSettings> {
    let line = [Some(root), world.get::<ChildOf>(root).map(ChildOf::parent)].into_iter().flatten();
    match line.filter_map(|entity| world.get(entity)).find(|own| **own != LevelColliders::Auto) {
        Some(LevelColliders::On(settings)) => Some(settings.clone()),
        #[cfg(feature = "avian")]
        None if avian::is_in_use(world) => Some(default()),
        _ => None,
    }
}

fn follow_settings(
    mut commands: Commands,
    changed: Query<(Entity, Option<&Children>), Changed<LevelColliders>>,
) {
    for (entity, children) in &changed {
        for root in std::iter::once(entity).chain(children.into_iter().flatten().copied()) {
            commands.queue(move |world: &mut World| {
                let now = world
                    .get::<SpawnedLevel>(root)
                    .map(|level| level.colliders.as_ref().map(Colliders::settings).cloned());
                if now.is_some_and(|now| now != wanted(world, root)) {
                    with_contents(world, root, |world, contents| {
                        let place = settle(world, root)?;
                        update(world, root, place, contents, Some(&Patch::default()), true)
                    });
                }
            });
        }
    }
}

pub(crate) fn clear(world: &mut World, root: Entity) {
    let bodies = world.get_mut::<CellBodies>(root).map(|mut bodies| std::mem::take(&mut bodies.0));
    bodies.into_iter().flatten().for_each(|(_, entity)| _ = world.try_despawn(entity));
}

pub(crate) fn update(
    world: &mut World,
    root: Entity,
    place: GlobalTransform,
    contents: &mut Contents,
    patch: Option<&Patch>,
    objects: bool,
) -> Option<()> {
    let settings = wanted(world, root);
    let is_on = settings.is_some();
    let mut spawned = world.get_mut::<SpawnedLevel>(root)?;
    let SpawnedLevel { live, colliders, .. } = spawned.bypass_change_detection();
    let level = live.level();
    let stale = match (colliders.as_mut(), patch) {
        (Some(known), Some(patch)) if Some(known.settings()) == settings.as_ref() => {
            known.update(level, patch)
        }
        _ => {
            let old = std::mem::replace(
                colliders,
                settings.map(|settings| Colliders::new(level, settings)),
            );
            old.iter()
                .chain(&*colliders)
                .flat_map(Colliders::iter)
                .map(|(key, _)| key.clone())
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect()
        }
    };
    let of_cells = Vec::from_iter(stale.into_iter().map(|key| {
        let body = colliders.as_ref().and_then(|colliders| colliders.get(&key));
        (body.map(|body| LevelCollider::new(body, root, Some(key.clone()))), key)
    }));
    let mut of_objects = Vec::new();
    for (layer, object) in level
        .layers
        .iter()
        .filter(|_| objects)
        .flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)))
    {
        let body = is_on.then(|| object_body(level, layer, object)).flatten();
        let record = contents.parts.get_mut(&Part::Object(object.key.clone()));
        // One that has outlived its level still names that level's last entity.
        let is_stale =
            |record: &&mut Record| record.body != body || (patch.is_none() && body.is_some());
        if let Some(record) = record.filter(is_stale) {
            of_objects.push((
                record.entity,
                body.as_ref().map(|body| LevelCollider::new(body, root, None)),
            ));
            record.body = body;
        }
    }

    for (collider, key) in of_cells {
        world
            .get_mut::<CellBodies>(root)?
            .0
            .remove(&key)
            .into_iter()
            .for_each(|old| _ = world.try_despawn(old));
        if let Some(collider) = collider {
            let entity = world
                .spawn((Name::new("collider"), Transform::default(), place, ChildOf(root)))
                .insert(collider)
                .id();
            world.get_mut::<CellBodies>(root)?.0.insert(key, entity);
        }
    }
    for (entity, collider) in of_objects {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        match collider {
            Some(collider) => entity.insert(collider),
            None => entity.remove::<LevelCollider>(),
        };
    }
    Some(())
}
