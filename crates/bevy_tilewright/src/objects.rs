//! An entity for each object, and sprites for image layers and the background.

use std::time::Duration;

use bevy::{prelude::*, sprite::Anchor};
use rustc_hash::FxHashMap;
use tilewright_draw::{SpriteDraw, image_layer_sprite, object_sprite, objects_in_draw_order};
use tilewright_level::{Flip, Key, Object};

use crate::{
    SpawnedLevel, TilewrightSystems, pixel_to_local,
    space::{art_z, color, tint},
    spawned::LevelChanged,
    textures::Textures,
};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<SpawnedLevel, Spawned>()
        .add_observer(match_objects)
        .add_systems(PostUpdate, animate_objects.in_set(TilewrightSystems::Draw));
}

/// A Tiled object or an LDtk entity, with its transform at the editor's pivot.
///
/// It keeps its entity across reloads. A save moves it only if the designer moved it.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct LevelObject(Object);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Background,
    ImageLayer(Key),
    Object(Key),
}

/// What the file last said about each entity, to tell the designer's changes from the game's.
#[derive(Component, Default)]
struct Spawned(FxHashMap<Identity, (Entity, Authored)>);

#[derive(Clone, PartialEq)]
struct Authored {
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
    size: Vec2,
    pivot: Vec2,
    flip: Flip,
    color: Srgba,
    animated: bool,
}

impl Look {
    fn new(draw: SpriteDraw, image: Handle<Image>, tint: Srgba) -> Self {
        let SpriteDraw { size, pivot, flip, .. } = draw;
        let color = tint.with_alpha(tint.alpha * draw.opacity);
        Self { image, size, pivot, flip, color, animated: draw.valid_until.is_some() }
    }
}

#[derive(Component)]
struct Animated {
    root: Entity,
    until: Duration,
}

fn authored(spawned: &SpawnedLevel, textures: &mut Textures) -> Vec<(Identity, Authored)> {
    let level = spawned.level();
    let mut all = Vec::new();
    for (index, layer) in level.layers.iter().enumerate() {
        let mut look = |draw: Option<SpriteDraw>| {
            draw.and_then(|draw| {
                Some(Look::new(
                    draw,
                    textures.of_picture(&spawned.images, draw.picture)?,
                    tint(layer.style),
                ))
            })
        };
        let plain = Authored {
            object: None,
            position: layer.geometry.offset,
            degrees: 0.0,
            z: art_z(index, 0.0),
            visible: layer.style.visible,
            look: None,
        };
        if let Some(look) = look(image_layer_sprite(layer)) {
            all.push((
                Identity::ImageLayer(layer.key.clone()),
                Authored { look: Some(look), ..plain.clone() },
            ));
        }
        for (rank, object) in objects_in_draw_order(layer).into_iter().enumerate() {
            let authored = Authored {
                object: Some(LevelObject(object.value.clone())),
                position: plain.position + object.position,
                degrees: object.rotation,
                z: art_z(index, rank as f32 / layer.objects().len() as f32),
                visible: plain.visible && object.visible,
                look: look(object_sprite(level, object, Duration::ZERO)),
            };
            all.push((Identity::Object(object.key.clone()), authored));
        }
    }
    if let Some(background) = level.header.background {
        let bounds = level.header.bounds;
        let look = Some(Look {
            image: default(),
            size: bounds.size(),
            pivot: Vec2::ZERO,
            flip: Flip::NONE,
            color: color(background),
            animated: false,
        });
        all.push((
            Identity::Background,
            Authored {
                object: None,
                position: bounds.min,
                degrees: 0.0,
                z: -1.0,
                visible: true,
                look,
            },
        ));
    }
    all
}

fn match_objects(
    change: On<LevelChanged>,
    mut commands: Commands,
    mut levels: Query<(&SpawnedLevel, &mut Spawned)>,
    mut textures: Textures,
) {
    let root = change.entity;
    let Ok((level, mut spawned)) = levels.get_mut(root) else { return };
    if change.patch.as_ref().is_some_and(|patch| {
        !patch.touches_everything() && !patch.layers.iter().any(|layer| layer.look)
    }) {
        return;
    }
    let mut before = std::mem::take(&mut spawned.0);
    for (identity, now) in authored(level, &mut textures) {
        let kept = change.patch.as_ref().and_then(|_| before.remove(&identity));
        let entity = kept.as_ref().map_or_else(
            || commands.spawn((Transform::default(), ChildOf(root))).id(),
            |&(entity, _)| entity,
        );
        // The game may have despawned it, and then it stays gone.
        if let Ok(mut entity) = commands.get_entity(entity) {
            apply(&mut entity, root, kept.as_ref().map(|(_, before)| before), &now);
        }
        spawned.0.insert(identity, (entity, now));
    }
    for (entity, _) in before.into_values() {
        commands.entity(entity).try_despawn();
    }
}

fn apply(entity: &mut EntityCommands, root: Entity, before: Option<&Authored>, now: &Authored) {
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
        if let Some(Look { image, size, pivot, flip, color, animated }) = now.look.clone() {
            let sprite = Sprite {
                image,
                color: color.into(),
                flip_x: flip.horizontal,
                flip_y: flip.vertical,
                custom_size: Some(size),
                ..default()
            };
            entity.try_insert((sprite, Anchor(pixel_to_local(pivot - 0.5))));
            entity.try_insert_if(Animated { root, until: Duration::ZERO }, || animated);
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
        let Some(draw) = object_sprite(spawned.level(), object, time.elapsed()) else { continue };
        animated.until = draw.valid_until.unwrap_or(Duration::MAX);
        if let Some(image) = textures.of_picture(&spawned.images, draw.picture) {
            sprite.image = image;
        }
    }
}
