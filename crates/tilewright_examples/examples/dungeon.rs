//! Walk through a generated dungeon. The road, and the creatures on it, lead to the way down.
//!
//! `cargo run --example dungeon`

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_tilewright::{generate::Dungeon, prelude::*};
use tilewright_examples::{arrows, bevy_plugins, caption, physics_plugins, zoomed};

const SPEED: f32 = 90.0;

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), physics_plugins(), TilewrightPlugin))
        .insert_resource(Gravity::ZERO)
        .add_systems(Startup, start)
        .add_systems(Update, (walk, generate).chain())
        .run();
}

/// The dungeon that it is in.
#[derive(Component, Default)]
struct Seed(u64);

fn start(mut commands: Commands) {
    commands.spawn(Seed::default()).observe(spawn_hero);
    commands.spawn((LevelCamera::default(), zoomed(3.0)));
    commands.spawn(caption(""));
}

fn generate(
    mut commands: Commands,
    level: Single<(Entity, &Seed), Changed<Seed>>,
    mut levels: ResMut<Assets<LevelAsset>>,
    mut text: Single<&mut Text>,
) -> Result {
    let (entity, &Seed(seed)) = *level;
    let dungeon = Dungeon { seed, ..default() }.generate()?;
    commands.entity(entity).insert(LevelRoot(levels.add(dungeon)));
    text.0 = format!("Seed {seed}   Arrows: walk   N, or the end of the road: the next dungeon");
    Ok(())
}

fn spawn_hero(
    _: On<LevelReady>,
    mut commands: Commands,
    level: Single<&SpawnedLevel>,
    earlier: Query<Entity, With<CameraTarget>>,
    assets: Res<AssetServer>,
) {
    earlier.iter().for_each(|hero| commands.entity(hero).despawn());
    let start = level.paths().starts().first();
    let Some(place) = start.and_then(|start| level.standing_on(start.layer, start.cell)) else {
        return;
    };
    commands.spawn((
        Sprite::from_image(assets.load("village/hero.png")),
        bevy::sprite::Anchor(Vec2::new(0.0, -0.3)),
        (place, CameraTarget),
        (RigidBody::Dynamic, Collider::circle(6.0), LockedAxes::ROTATION_LOCKED),
        Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
    ));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(&Transform, &mut LinearVelocity), With<CameraTarget>>,
    level: Single<(&SpawnedLevel, &mut Seed)>,
) {
    let ((place, mut velocity), (level, mut seed)) = (hero.into_inner(), level.into_inner());
    velocity.0 = arrows(&keys).normalize_or_zero() * SPEED;
    let is_at_end = level.roles_at(place.translation.xy()).any(|role| *role == "path_end".into());
    if is_at_end || keys.just_pressed(KeyCode::KeyN) {
        seed.0 += 1;
    }
}
