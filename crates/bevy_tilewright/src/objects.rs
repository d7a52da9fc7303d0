//! An entity for each layer, for each object and for the background.

use std::time::Duration;

use bevy::{prelude::*, sprite::Anchor};
use rustc_hash::FxHashMap;
use tilewright_draw::{SpriteDraw, object_sprite, objects_in_draw_order};
use tilewright_level::{Flip, Key, Layer, Object, PixelRect};

use crate::{
    SpawnedLevel, TilewrightSystems, pixel_to_local,
    space::{EDGE_NUDGE, TEXEL_BIAS, art_z, color},
    spawned::LevelChanged,
    textures::Textures,
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<SpawnedLevel, Spawned>()
        .register_required_components::<SpawnedLevel, LayerEntities>()
        .add_observer(match_objects)
        .add_observer(despawn_all)
        .add_systems(PostUpdate, animate_objects.in_set(TilewrightSystems::Draw));
}

/// A Tiled object or an LDtk entity, with its transform at the editor's pivot.
///
/// It keeps its entity across reloads. A save moves it only if the designer moved it.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct LevelObject(Object);

/// The entity of each of the level's layers: the parent of its tiles and objects.
#[derive(Component, Default)]
pub(crate) struct LayerEntities(pub Vec<Entity>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Background,
    Layer(Key),
    Object(Key),
}

/// What the file last said about each entity, to tell the designer's changes from the game's.
#[derive(Component, Default)]
struct Spawned(FxHashMap<Identity, (Entity, Authored)>);

#[derive(Clone, PartialEq)]
struct Authored {
    parent: Entity,
    name: String,
    object: Option<LevelObject>,
    position: Vec2,
    degrees: f32,
    z: f32,
    visible: bool,
    look: Option<Look>,
}

#[derive(Clone, PartialEq)]
struct Look {
    image: Handle<Image>,
    texels: Option<Rect>,
    area: PixelRect,
    flip: Flip,
    color: Srgba,
    /// The layer of an animated object.
    animated: Option<usize>,
}

impl Look {
    fn new(
        draw: &SpriteDraw,
        image: Handle<Image>,
        degrees: f32,
        opacity: f32,
        layer: usize,
    ) -> Self {
        let nudge = Vec2::from_angle(-degrees.to_radians()).rotate(Vec2::splat(EDGE_NUDGE));
        let size = draw.surface.size().as_vec2();
        // The texels stay where they were.
        let mirrored =
            Vec2::select(BVec2::new(draw.flip.horizontal, draw.flip.vertical), -nudge, nudge);
        let first = mirrored * size / draw.area.size() - TEXEL_BIAS;
        // A larger one may have been scaled down to fit the GPU.
        let texels =
            (size.max_element() <= SAFE_SIDE).then(|| Rect::from_corners(first, first + size));
        let color = Srgba::WHITE.with_alpha(opacity);
        Self {
            image,
            texels,
            area: draw.area.moved(nudge),
            flip: draw.flip,
            color,
            animated: draw.valid_until.map(|_| layer),
        }
    }
}

/// Every GPU takes a texture of this side.
const SAFE_SIDE: f32 = 2048.0;

#[derive(Component)]
struct Animated {
    root: Entity,
    layer: usize,
    until: Duration,
}

fn frame(
    spawned: &SpawnedLevel,
    layer: &Layer,
    object: &Object,
    time: Duration,
    textures: &mut Textures,
) -> Option<(SpriteDraw, Handle<Image>)> {
    let draw = object_sprite(spawned.level(), object, tilewright_draw::Look::Game, time)?;
    textures.get(&spawned.images, &draw.surface, layer.style.tint).map(|image| (draw, image))
}

fn match_objects(
    change: On<LevelChanged>,
    mut commands: Commands,
    mut levels: Query<(&SpawnedLevel, &mut Spawned, &mut LayerEntities)>,
    mut textures: Textures,
) {
    let root = change.entity;
    let Ok((spawned, mut known, mut layers)) = levels.get_mut(root) else { return };
    if change.patch.as_ref().is_some_and(|patch| {
        !patch.touches_everything() && !patch.layers.iter().any(|layer| layer.look)
    }) {
        return;
    }
    let mut before = std::mem::take(&mut known.0);
    let mut place = |identity: Identity, now: Authored| {
        // The game may have despawned its layer.
        if commands.get_entity(now.parent).is_err() {
            return Entity::PLACEHOLDER;
        }
        let kept = change.patch.as_ref().and_then(|_| before.remove(&identity));
        let entity = kept
            .as_ref()
            .map_or_else(|| commands.spawn(Transform::default()).id(), |&(entity, _)| entity);
        // The game may have despawned it, and then it stays gone.
        if let Ok(mut entity) = commands.get_entity(entity) {
            apply(&mut entity, root, kept.as_ref().map(|(_, before)| before), &now);
        }
        known.0.insert(identity, (entity, now));
        entity
    };

    let level = spawned.level();
    let plain = |name: &str| Authored {
        parent: root,
        name: name.to_owned(),
        object: None,
        position: Vec2::ZERO,
        degrees: 0.0,
        z: 0.0,
        visible: true,
        look: None,
    };
    if let Some(background) = level.header.background {
        let look = Look {
            image: default(),
            texels: None,
            area: level.header.bounds,
            flip: Flip::NONE,
            color: color(background),
            animated: None,
        };
        place(
            Identity::Background,
            Authored { z: -1.0, look: Some(look), ..plain("background colour") },
        );
    }
    layers.0.clear();
    for (index, layer) in level.layers.iter().enumerate() {
        let parent = place(
            Identity::Layer(layer.key.clone()),
            Authored { visible: layer.style.visible, ..plain(&layer.name) },
        );
        layers.0.push(parent);
        for (rank, object) in objects_in_draw_order(layer).into_iter().enumerate() {
            let look = frame(spawned, layer, object, Duration::ZERO, &mut textures).map(
                |(draw, image)| {
                    Look::new(
                        &draw,
                        image,
                        object.rotation,
                        layer.style.opacity * object.opacity,
                        index,
                    )
                },
            );
            let authored = Authored {
                parent,
                name: if object.name.is_empty() { &object.class } else { &object.name }.clone(),
                object: Some(LevelObject(object.value.clone())),
                position: layer.geometry.project(object.position),
                degrees: object.rotation,
                z: art_z(index, rank as f32 / layer.objects().len() as f32),
                visible: object.visible,
                look,
            };
            place(Identity::Object(object.key.clone()), authored);
        }
    }
    for (entity, _) in before.into_values() {
        commands.entity(entity).try_despawn();
    }
}

fn despawn_all(
    removed: On<Remove, SpawnedLevel>,
    mut commands: Commands,
    mut levels: Query<&mut Spawned>,
) {
    for (_, (entity, _)) in levels
        .get_mut(removed.entity)
        .into_iter()
        .flat_map(|mut known| std::mem::take(&mut known.0))
    {
        commands.entity(entity).try_despawn();
    }
}

fn apply(entity: &mut EntityCommands, root: Entity, before: Option<&Authored>, now: &Authored) {
    if before.map(|before| before.parent) != Some(now.parent) {
        entity.try_insert(ChildOf(now.parent));
    }
    if before.map(|before| &before.name) != Some(&now.name) {
        entity.try_insert(Name::new(now.name.clone()));
    }
    let place = |authored: &Authored| (authored.position, authored.degrees);
    let moved = before.map(place) != Some(place(now));
    if moved || before.map(|before| before.z) != Some(now.z) {
        let Authored { position, degrees, z, .. } = *now;
        entity.entry::<Transform>().and_modify(move |mut transform| {
            transform.translation.z = z;
            if moved {
                transform.translation = pixel_to_local(position).extend(z);
                transform.rotation = Quat::from_rotation_z(-degrees.to_radians());
            }
        });
    }
    if before.map(|before| before.visible) != Some(now.visible) {
        entity.try_insert(if now.visible { Visibility::Inherited } else { Visibility::Hidden });
    }
    if before.and_then(|before| before.look.as_ref()) != now.look.as_ref() {
        entity.try_remove::<(Sprite, Animated)>();
        if let Some(Look { image, texels, area, flip, color, animated }) = now.look.clone() {
            let sprite = Sprite {
                image,
                color: color.into(),
                flip_x: flip.horizontal,
                flip_y: flip.vertical,
                rect: texels,
                custom_size: Some(area.size()),
                ..default()
            };
            entity.try_insert((sprite, Anchor(pixel_to_local(-area.center() / area.size()))));
            if let Some(layer) = animated {
                entity.try_insert(Animated { root, layer, until: Duration::ZERO });
            }
        }
    }
    // Last, so that an observer of it finds the rest in place.
    if let Some(object) =
        now.object.as_ref().filter(|_| before.is_none_or(|before| before.object != now.object))
    {
        entity.try_insert(object.clone());
    }
}

fn animate_objects(
    mut objects: Query<(&LevelObject, &mut Animated, &mut Sprite)>,
    levels: Query<&SpawnedLevel>,
    time: Res<Time>,
    mut textures: Textures,
) {
    for (object, mut animated, mut sprite) in
        objects.iter_mut().filter(|(_, animated, _)| animated.until <= time.elapsed())
    {
        let Ok(spawned) = levels.get(animated.root) else { continue };
        let Some(layer) = spawned.level().layers.get(animated.layer) else { continue };
        if let Some((draw, image)) = frame(spawned, layer, object, time.elapsed(), &mut textures) {
            animated.until = draw.valid_until.unwrap_or(Duration::MAX);
            let look = Look::new(&draw, image, object.rotation, 1.0, animated.layer);
            (sprite.image, sprite.rect) = (look.image, look.texels);
        }
    }
}
