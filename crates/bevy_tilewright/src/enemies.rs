//! Enemies as entities. The stepping itself is [`Walker`]'s.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use tilewright_draw::{ENEMY_FRAME_SIZE, ENEMY_FRAMES, enemy_sheet};
use tilewright_rules::{Paths, Place, Walker};

use crate::{
    SpawnedLevel, TilewrightSystems, pixel_to_local, space::enemy_z, spawned::LevelChanged,
    textures::texture,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BuiltInLook>().add_observer(clear_for_another_level).add_systems(
        Update,
        (walk_enemies, spawn_enemies, show_enemies).chain().in_set(TilewrightSystems::Walk),
    );
}

/// Sends enemies from each start of a level. Every [`LevelRoot`](crate::LevelRoot) has one: by
/// default, an enemy every second, at 3 cells a second.
#[derive(Component, Clone, Debug)]
#[require(Countdown)]
pub struct EnemySpawner {
    /// The time between enemies, or `None` to send none.
    pub interval: Option<Duration>,
    /// In cells a second.
    pub speed: f32,
    /// `None` is the built-in enemy, scaled to a cell.
    pub look: Option<EnemyLook>,
}

impl EnemySpawner {
    /// Sends no enemies.
    pub const OFF: Self = Self { interval: None, speed: 3.0, look: None };
}

impl Default for EnemySpawner {
    fn default() -> Self {
        Self { interval: Some(Duration::from_secs(1)), ..Self::OFF }
    }
}

/// A sprite sheet with a row of frames each for walking east, north, west and south.
#[derive(Component, Clone, Debug)]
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

/// An enemy on its way. It is a child of its level. Its position is set in every frame, and its
/// `Visibility` only on a `path_hide`.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct Enemy {
    /// In cells a second, before `path_fast` and `path_slow`. It can change at any time.
    pub speed: f32,
    walker: Walker,
    paths: Arc<Paths>,
    level: Entity,
    /// What was last written to its `Visibility`.
    shown: bool,
}

impl Enemy {
    /// Where it is and which way it faces.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }
}

/// Fires on an enemy that has reached an end, just before it is despawned.
#[derive(EntityEvent, Clone, Debug)]
pub struct EnemyArrived {
    /// The enemy.
    pub entity: Entity,
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// The end that it reached.
    pub end: Place,
}

/// Seconds until the next enemies.
#[derive(Component, Default)]
struct Countdown(f64);

#[derive(Resource)]
struct BuiltInLook(EnemyLook);

impl FromWorld for BuiltInLook {
    fn from_world(world: &mut World) -> Self {
        let image = world.resource_mut::<Assets<Image>>().add(texture(enemy_sheet()));
        Self(EnemyLook {
            image,
            frame_size: ENEMY_FRAME_SIZE,
            frames: ENEMY_FRAMES,
            frames_per_cell: 3.0,
        })
    }
}

fn clear_for_another_level(
    change: On<LevelChanged>,
    mut commands: Commands,
    enemies: Query<(Entity, &Enemy)>,
) {
    if change.patch.is_some() {
        return;
    }
    commands.entity(change.entity).try_insert(Countdown::default());
    for (entity, _) in enemies.iter().filter(|(_, enemy)| enemy.level == change.entity) {
        commands.entity(entity).try_despawn();
    }
}

fn walk_enemies(
    mut commands: Commands,
    mut enemies: Query<(Entity, &mut Enemy)>,
    levels: Query<&SpawnedLevel>,
    time: Res<Time>,
) {
    for (entity, mut enemy) in &mut enemies {
        let Enemy { speed, walker, paths, level, .. } = &mut *enemy;
        let Ok(current) = levels.get(*level).map(SpawnedLevel::paths) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        if !Arc::ptr_eq(current, paths) {
            *paths = current.clone();
            walker.follow(paths);
        }
        walker.advance(paths, *speed, time.delta_secs_f64(), |_| {});
        if walker.has_arrived() {
            commands.trigger(EnemyArrived { entity, level: *level, end: walker.last_step().place });
            commands.entity(entity).try_despawn();
        }
    }
}

fn spawn_enemies(
    mut commands: Commands,
    mut levels: Query<(Entity, &SpawnedLevel, &EnemySpawner, &mut Countdown)>,
    built_in: Res<BuiltInLook>,
    time: Res<Time>,
) {
    const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
    for (level, spawned, spawner, mut countdown) in &mut levels {
        let Some(interval) = spawner.interval else { continue };
        let paths = spawned.paths();
        countdown.0 -= time.delta_secs_f64();
        while countdown.0 < 0.0 {
            for &start in paths.starts().iter().filter(|&&start| paths.reaches_end(start)) {
                // It was due within this frame, and has walked since.
                let mut walker = Walker::new(paths, start);
                walker.advance(paths, spawner.speed, -countdown.0, |_| {});
                let cell = spawned.level().layers[start.layer].geometry.cell_size;
                let custom_size =
                    spawner.look.is_none().then(|| Vec2::splat(cell.min_element() as f32));
                let look = spawner.look.as_ref().unwrap_or(&built_in.0).clone();
                let sprite = Sprite { image: look.image.clone(), custom_size, ..default() };
                commands.spawn((
                    Enemy {
                        speed: spawner.speed,
                        walker,
                        paths: paths.clone(),
                        level,
                        shown: true,
                    },
                    sprite,
                    look,
                    ChildOf(level),
                ));
            }
            countdown.0 += interval.max(SHORTEST_INTERVAL).as_secs_f64();
        }
    }
}

fn show_enemies(
    mut enemies: Query<(
        &mut Enemy,
        &mut Transform,
        &mut Visibility,
        Option<(&EnemyLook, &mut Sprite)>,
    )>,
    levels: Query<&SpawnedLevel>,
) {
    for (mut enemy, mut transform, mut visibility, sprite) in &mut enemies {
        let Enemy { walker, level, shown, .. } = &mut *enemy;
        let Ok(bounds) = levels.get(*level).map(|spawned| spawned.level().header.bounds) else {
            continue;
        };
        // An enemy that is lower on the screen is in front.
        let down =
            ((walker.position().y - bounds.min.y) / bounds.size().y.max(1.0)).clamp(0.0, 1.0);
        transform.translation =
            pixel_to_local(walker.position()).extend(enemy_z(walker.draw_layer(), down));
        if std::mem::replace(shown, walker.is_visible()) != *shown {
            *visibility = if *shown { Visibility::Inherited } else { Visibility::Hidden };
        }
        if let Some((look, mut sprite)) = sprite {
            let frame = (walker.distance() * f64::from(look.frames_per_cell)) as u64
                % u64::from(look.frames.max(1));
            let corner = Vec2::new(frame as f32, f32::from(walker.facing() as u8))
                * look.frame_size.as_vec2();
            sprite.rect = Some(Rect::from_corners(corner, corner + look.frame_size.as_vec2()));
        }
    }
}
