//! Where an enemy is drawn, and how.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tilewright_draw::{ENEMY_FRAME_SIZE, ENEMY_FRAMES, enemy_sheet};

use super::{Enemy, targets::Crowded};
use crate::{
    SpawnedLevel, TilewrightSystems,
    depths::Depths,
    pixel_to_local,
    textures::{Usage, texture},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BuiltInLook>().add_observer(take_on_look).add_systems(
        Update,
        (move_enemies, turn_sprites)
            .run_if(any_with_component::<Enemy>)
            .in_set(TilewrightSystems::Walk),
    );
}

/// How an enemy turns to its way. A picture has to look east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    /// By the rows of its [`EnemyLook`]. A `Sprite` without one is mirrored while it goes west.
    #[default]
    Sprite,
    /// Its `Transform` is rotated.
    Rotate,
    /// It does not.
    Fixed,
}

/// A sprite sheet with a row of frames each for walking east, north, west and south. Inserting it
/// gives an enemy its `Sprite`.
#[derive(Component, Clone, Debug)]
#[require(Sprite)]
pub struct EnemyLook {
    /// The sheet.
    pub image: Handle<Image>,
    /// The size of a frame in pixels.
    pub frame_size: UVec2,
    /// The frames in a row.
    pub frames: u32,
    /// How many frames play while it walks one cell, so that playback follows its speed.
    pub frames_per_cell: f32,
}

impl EnemyLook {
    fn frame_of(&self, enemy: &Enemy) -> Rect {
        let played = (enemy.walker.distance() * f64::from(self.frames_per_cell)) as u64;
        let row = if enemy.facing == Facing::Sprite { enemy.walker.facing() as u8 } else { 0 };
        let size = self.frame_size.as_vec2();
        let corner = Vec2::new((played % u64::from(self.frames.max(1))) as f32, row.into()) * size;
        Rect::from_corners(corner, corner + size)
    }
}

#[derive(Resource)]
pub(super) struct BuiltInLook(pub EnemyLook);

impl FromWorld for BuiltInLook {
    fn from_world(world: &mut World) -> Self {
        let image =
            world.resource_mut::<Assets<Image>>().add(texture(enemy_sheet(), Usage::Sprite));
        Self(EnemyLook {
            image,
            frame_size: ENEMY_FRAME_SIZE,
            frames: ENEMY_FRAMES,
            frames_per_cell: 3.0,
        })
    }
}

fn take_on_look(
    inserted: On<Insert, EnemyLook>,
    mut sprites: Query<(&EnemyLook, &mut Sprite)>,
    built_in: Res<BuiltInLook>,
) {
    let Ok((look, mut sprite)) = sprites.get_mut(inserted.entity) else { return };
    if sprite.image == built_in.0.image && look.image != sprite.image {
        sprite.custom_size = None;
    }
    sprite.image = look.image.clone();
    sprite.rect = Some(Rect::from_corners(Vec2::ZERO, look.frame_size.as_vec2()));
}

/// An enemy's move in the latest tick, which frames are drawn from.
#[derive(Component, Clone, Copy, Default)]
pub(super) struct Stride {
    from: Vec2,
    /// Absent until it has set out.
    to: Option<Vec3>,
    /// Zero unless it is rotated.
    heading: Vec2,
    /// What was last written to its `Visibility`.
    is_hidden: bool,
}

impl Stride {
    #[inline]
    pub(super) fn begin(&mut self) {
        self.from = self.to.unwrap_or_default().truncate();
    }

    #[inline]
    pub(super) fn reach(&mut self, enemy: &Enemy, depths: Depths) {
        self.to = Some(
            depths.standing(enemy.walker.draw_layer(), enemy.walker.position() + enemy.offset),
        );
        self.heading =
            if enemy.facing == Facing::Rotate { enemy.walker.heading() } else { Vec2::ZERO };
    }

    #[inline]
    fn pose(&self, share: f32, transform: &mut Mut<Transform>) {
        let Some(to) = self.to else { return };
        transform.translation = self.from.lerp(to.truncate(), share).extend(to.z);
        if self.heading != Vec2::ZERO {
            transform.rotation = Quat::from_rotation_arc_2d(Vec2::X, pixel_to_local(self.heading));
        }
    }
}

/// Puts an enemy's entity just where its walker is, for those who are about to be told of it. No
/// frame shows one that has `jumped` on its way there.
pub(super) fn show_now(world: &mut World, entity: Entity, jumped: bool) -> Option<()> {
    let (enemy, mut stride) = (world.get::<Enemy>(entity)?, *world.get::<Stride>(entity)?);
    stride.reach(enemy, world.get::<SpawnedLevel>(enemy.level?)?.depths());
    if jumped {
        stride.begin();
    }
    let (is_hidden, level) = (!enemy.walker.is_visible(), enemy.level?);
    world.get_mut::<Crowded>(level)?.note_moved(entity);
    stride.pose(1.0, &mut world.get_mut::<Transform>(entity)?);
    *world.get_mut::<Stride>(entity)? = Stride { is_hidden, ..stride };
    if stride.is_hidden != is_hidden {
        *world.get_mut::<Visibility>(entity)? =
            if is_hidden { Visibility::Hidden } else { Visibility::Inherited };
    }
    Some(())
}

fn move_enemies(
    mut enemies: Query<(&Stride, &mut Transform), With<Enemy>>,
    time: Res<Time<Fixed>>,
) {
    let share = time.overstep_fraction();
    enemies.iter_mut().for_each(|(stride, mut transform)| stride.pose(share, &mut transform));
}

fn turn_sprites(mut enemies: Query<(&Enemy, Option<&EnemyLook>, &mut Sprite)>) {
    enemies.iter_mut().for_each(|(enemy, look, sprite)| {
        // The game may have put a sprite of its own in the place of the look's.
        if let Some(look) = look.filter(|look| look.image == sprite.image) {
            sprite.map_unchanged(|sprite| &mut sprite.rect).set_if_neq(Some(look.frame_of(enemy)));
        } else if enemy.facing == Facing::Sprite && enemy.walker.heading().x.abs() > 0.01 {
            sprite
                .map_unchanged(|sprite| &mut sprite.flip_x)
                .set_if_neq(enemy.walker.heading().x < 0.0);
        }
    });
}
