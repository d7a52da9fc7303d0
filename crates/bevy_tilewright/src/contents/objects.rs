//! An entity for each layer, for each object and for the background.

use std::time::Duration;

use bevy::prelude::*;
use tilewright_draw::objects_in_draw_order;
use tilewright_level::{Key, Object, Properties};

use super::{
    Contents, Part, Persistent, Record,
    persistent::Survivors,
    sprites::{self, Art, Look},
};
use crate::{
    SpawnedLevel, YSort, depths::art_z, pixel_to_local, textures::Textures, world::InWorld,
};

/// A Tiled object or an LDtk entity, with its transform at the editor's pivot.
///
/// It keeps its entity across reloads. A save moves it only if the designer moved it, and inserts
/// this component again only if the designer changed it.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct LevelObject(Object);

/// One of a level's layers: the parent of its objects, and an ancestor of its tiles and cells.
///
/// Its `Visibility` starts as in the editor. Change that to show or hide the layer.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct LevelLayer {
    /// Its place in the level's layers, from 0 at the bottom.
    pub index: usize,
    /// Its name in the editor.
    pub name: String,
    /// Its class in Tiled, or nothing.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
}

/// What a save did to a level's objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectChanges {
    /// The new ones.
    pub added: Vec<Entity>,
    /// Those that kept their entity, and differ in anything that the editor says about them.
    pub changed: Vec<Entity>,
    /// The keys of those that were despawned.
    pub removed: Vec<Key>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Authored {
    /// The layer that it is in.
    parent: Option<Key>,
    name: String,
    object: Option<LevelObject>,
    layer: Option<LevelLayer>,
    position: Vec2,
    degrees: f32,
    z: f32,
    /// From its pivot down to its foot, on a layer that is sorted by y.
    foot: Option<f32>,
    hidden: bool,
    look: Option<Look>,
}

fn art_of(spawned: &SpawnedLevel, layer: usize) -> Art {
    let (level, images) = (spawned.level(), spawned.images.clone());
    Art { definitions: level.definitions.clone(), images, style: level.layers[layer].style }
}

/// Each layer comes before its objects.
fn read_level(
    In(root): In<Entity>,
    levels: Query<&SpawnedLevel>,
    mut textures: Textures,
) -> Vec<(Part, Box<Authored>)> {
    let Ok(spawned) = levels.get(root) else { return Vec::new() };
    let (level, depths) = (spawned.level(), spawned.depths());
    let mut all = Vec::from_iter(level.header.background.map(|color| {
        let look = Some(Look::plain(color, level.header.bounds));
        (
            Part::Background,
            Authored { name: "background colour".into(), z: -1.0, look, ..default() }.into(),
        )
    }));
    for (index, layer) in level.layers.iter().enumerate() {
        let (name, class, properties) =
            (layer.name.clone(), layer.class.clone(), layer.properties.clone());
        let own = Some(LevelLayer { index, name: name.clone(), class, properties });
        all.push((
            Part::Layer(layer.key.clone()),
            Authored { name, layer: own, hidden: !layer.style.visible, ..default() }.into(),
        ));
        let art = art_of(spawned, index);
        for (rank, object) in objects_in_draw_order(layer).into_iter().enumerate() {
            let position = layer.geometry.project(object.position);
            let foot =
                depths.is_sorted(index).then(|| object.bounds(layer.geometry).max.y - position.y);
            let in_order = art_z(index, rank as f32 / layer.objects().len() as f32);
            let authored = Authored {
                parent: Some(layer.key.clone()),
                name: object.label().to_owned(),
                object: Some(LevelObject(object.value.clone())),
                layer: None,
                position,
                degrees: object.rotation,
                z: foot.map_or(in_order, |foot| depths.z(index, position.y + foot)),
                foot,
                hidden: !object.visible,
                look: Look::of(&art, object, Duration::ZERO, &mut textures),
            };
            all.push((Part::Object(object.key.clone()), authored.into()));
        }
    }
    all
}

pub(super) fn update(
    world: &mut World,
    root: Entity,
    place: GlobalTransform,
    contents: &mut Contents,
    shift: Vec2,
) -> Option<ObjectChanges> {
    let all = world.run_system_cached_with(read_level, root).ok()?;
    let spawned = world.get::<SpawnedLevel>(root)?;
    let (level, layers) = (spawned.identity.clone(), 0..spawned.level().layers.len());
    let arts = Vec::from_iter(layers.map(|layer| art_of(spawned, layer)));
    let mut before = std::mem::take(&mut contents.parts);
    if contents.level.replace(level.clone()).is_none() {
        before.extend(world.resource_mut::<Survivors>().take_all_of(&level));
    }
    let (mut changes, mut to_tell) = (ObjectChanges::default(), Vec::new());
    contents.layers.clear();
    contents.parts.reserve(all.len());
    for (part, now) in all {
        let parent =
            now.parent.as_ref().and_then(|_| contents.layers.last().copied()).unwrap_or(root);
        let mut record = before.remove(&part).unwrap_or_else(|| {
            // The game may have despawned its layer.
            let spawn = world.get_entity(parent).is_ok().then(|| {
                world.spawn((Transform::default(), Visibility::default(), ChildOf(parent))).id()
            });
            Record::new(spawn.unwrap_or(Entity::PLACEHOLDER))
        });
        let was = record.authored.take();
        if was.as_ref() != Some(&now)
            && let Ok(mut entity) = world.get_entity_mut(record.entity)
        {
            if let Some(was) = &was {
                reparent(&mut entity, parent, was, &now);
            }
            put(&mut entity, (root, place), shift, was.as_deref(), &now);
            apply(&mut entity, was.as_deref(), &now);
            if let Some(object) = now
                .object
                .as_ref()
                .filter(|_| was.as_ref().is_none_or(|was| was.object != now.object))
            {
                to_tell.push((record.entity, object.clone()));
                if was.is_some() { &mut changes.changed } else { &mut changes.added }
                    .push(record.entity);
            }
        }
        if let (Some(_), Ok(mut entity)) = (&now.object, world.get_entity_mut(record.entity)) {
            sprites::renew_animation(&mut entity, &arts[contents.layers.len() - 1]);
        }
        contents.layers.extend(now.layer.as_ref().map(|_| record.entity));
        record.authored = Some(now);
        contents.parts.insert(part, record);
    }
    // Before any is despawned, since a layer takes its objects with it.

    for (part, record) in &before {
        if let (Part::Object(key), Ok(_)) = (part, world.get_entity(record.entity)) {
            changes.removed.push(key.clone());
        }
    }
    before.into_values().for_each(|record| _ = world.try_despawn(record.entity));
    changes.removed.sort();
    // Last, so that an observer of it finds all the rest in place.
    for (entity, object) in to_tell {
        _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.insert(object));
    }
    Some(changes)
}

fn reparent(entity: &mut EntityWorldMut, parent: Entity, was: &Authored, now: &Authored) {
    if was.parent != now.parent
        && !entity.contains::<Persistent>()
        && entity.world().get_entity(parent).is_ok()
    {
        entity.insert(ChildOf(parent));
    }
}

/// A place or a z from the game stays, unless the designer moved the object within the level.
fn put(
    entity: &mut EntityWorldMut,
    (root, place): (Entity, GlobalTransform),
    shift: Vec2,
    was: Option<&Authored>,
    now: &Authored,
) -> Option<()> {
    let (is_loose, root) = (entity.contains::<Persistent>(), entity.world().get_entity(root).ok()?);
    let to_parent = root.get::<Transform>().copied().filter(|_| is_loose).unwrap_or_default();
    // In a world, a resized level moves the other way, so its content stays where it was.
    let carried = if is_loose && root.contains::<InWorld>() { Vec2::ZERO } else { shift };
    let authored = |own: &Authored| {
        let turn = Quat::from_rotation_z(-own.degrees.to_radians());
        to_parent
            * Transform::from_translation(pixel_to_local(own.position).extend(own.z))
                .with_rotation(turn)
    };
    let (before, wanted) = (*entity.get::<Transform>()?, authored(now));
    let mut own = before;
    match was.filter(|was| was.degrees == now.degrees) {
        Some(was) if was.position == now.position => {}
        Some(was) if now.position.abs_diff_eq(was.position + shift, 0.01) => {
            own.translation +=
                to_parent.compute_affine().transform_vector3(pixel_to_local(carried).extend(0.0));
        }
        _ => (own.translation, own.rotation) = (wanted.translation, wanted.rotation),
    }
    let is_ours = was.is_none_or(|was| {
        was.foot.is_some() || authored(was).translation.z == before.translation.z
    });
    own.translation.z = if is_ours { wanted.translation.z } else { before.translation.z };
    if was.is_none() || own != before {
        let to_level = to_parent.compute_affine().inverse() * own.compute_affine();
        entity.insert((own, place * GlobalTransform::from(to_level)));
    }
    Some(())
}

fn apply(entity: &mut EntityWorldMut, was: Option<&Authored>, now: &Authored) {
    if was.is_some_and(|was| was.hidden) != now.hidden {
        entity.insert(if now.hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
    if was.map(|was| &was.name) != Some(&now.name) {
        entity.insert(Name::new(now.name.clone()));
    }
    let sorting =
        |authored: &Authored| Some(YSort { foot: authored.foot?, layer: authored.parent.clone() });
    match sorting(now) {
        own if own == was.and_then(sorting) => {}
        Some(own) => _ = entity.insert(own),
        None => _ = entity.remove::<YSort>(),
    }
    sprites::apply(entity, was.and_then(|was| was.look.as_ref()), now.look.as_ref());
    if let Some(layer) = now.layer.as_ref().filter(|_| was.is_none_or(|was| was.layer != now.layer))
    {
        entity.insert(layer.clone());
    }
}
