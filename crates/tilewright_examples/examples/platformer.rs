//! Run and jump over generated hills. Their outline is one collider, so the hero catches on no seam.
//!
//! `cargo run --example platformer`

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_tilewright::{generate::Terrain, prelude::*};
use tilewright_examples::{arrows, bevy_plugins, caption, physics_plugins, zoomed};

const HERO_SIZE: Vec2 = Vec2::new(10.0, 24.0);
const RUN_SPEED: f32 = 130.0;
/// It clears a step of two cells.
const JUMP_SPEED: f32 = 300.0;

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), physics_plugins(), TilewrightPlugin))
        .insert_resource(Gravity(Vec2::NEG_Y * 900.0))
        .add_systems(Startup, start)
        .add_systems(Update, run_and_jump)
        .run();
}

fn start(mut commands: Commands, mut levels: ResMut<Assets<LevelAsset>>) -> Result {
    let hills = Terrain { seed: 3, ..default() }.generate()?;
    commands.spawn(LevelRoot(levels.add(hills))).observe(drop_hero);
    commands.spawn((LevelCamera::default(), zoomed(3.0)));
    commands.spawn(caption("Arrows: run   Space: jump"));
    Ok(())
}

fn drop_hero(
    _: On<LevelReady>,
    mut commands: Commands,
    level: Single<&SpawnedLevel>,
    assets: Res<AssetServer>,
) {
    let feet = Collider::rectangle(HERO_SIZE.x - 2.0, HERO_SIZE.y);
    commands.spawn((
        Sprite::from_image(assets.load("village/hero.png")),
        Transform::from_xyz(24.0, level.bounds().min.y + 80.0, 10.0),
        CameraTarget,
        (
            RigidBody::Dynamic,
            Collider::rectangle(HERO_SIZE.x, HERO_SIZE.y),
            LockedAxes::ROTATION_LOCKED,
        ),
        Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
        ShapeCaster::new(feet, Vec2::ZERO, 0.0, Dir2::NEG_Y).with_max_distance(1.0),
    ));
}

fn run_and_jump(
    keys: Res<ButtonInput<KeyCode>>,
    level: Single<&SpawnedLevel>,
    hero: Single<(&Transform, &ShapeHits, &mut LinearVelocity, &mut Sprite)>,
) {
    let (place, ground, mut velocity, mut sprite) = hero.into_inner();
    let way = arrows(&keys).x;
    let stays_inside = (HERO_SIZE.x..level.bounds().max.x - HERO_SIZE.x)
        .contains(&(place.translation.x + way * 8.0));
    velocity.x = if stays_inside { way * RUN_SPEED } else { 0.0 };
    sprite.flip_x = way < 0.0 || (way == 0.0 && sprite.flip_x);
    if keys.pressed(KeyCode::Space) && !ground.is_empty() {
        velocity.y = JUMP_SPEED;
    }
}
