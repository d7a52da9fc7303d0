//! A level's colliders in Rapier: balls fall through the meadow and land on its walls.
//!
//! `cargo run --example rapier --features rapier`. A game needs only `add_rapier`.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_examples::{bevy_plugins, zoomed};

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), TilewrightPlugin))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(16.0))
        .add_systems(Startup, start)
        .add_observer(add_rapier)
        .add_observer(drop_balls)
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((LevelRoot(assets.load("meadow.tmx")), LevelColliders::On(default())));
    commands.spawn((LevelCamera::default(), zoomed(2.0)));
}

fn add_rapier(
    inserted: On<Insert, LevelCollider>,
    mut commands: Commands,
    colliders: Query<&LevelCollider>,
) {
    let Ok(own) = colliders.get(inserted.entity) else { return };
    let parts = own.shapes.iter().flat_map(parts_of).map(|(place, part)| (place, 0.0, part));
    commands
        .entity(inserted.entity)
        .insert(Collider::compound(parts.collect()))
        .remove::<Sensor>()
        .insert_if(Sensor, || own.is_sensor);
}

fn parts_of(shape: &CollisionShape) -> Vec<(Vec2, Collider)> {
    let in_place = |part| (Vec2::ZERO, part);
    match shape {
        CollisionShape::Rectangle(area) => {
            vec![(area.center(), Collider::cuboid(area.size().x / 2.0, area.size().y / 2.0))]
        }
        CollisionShape::Circle { center, radius } => vec![(*center, Collider::ball(*radius))],
        CollisionShape::Capsule { ends: [a, b], radius } => {
            vec![in_place(Collider::capsule(*a, *b, *radius))]
        }
        CollisionShape::Convex(corners) => {
            Vec::from_iter(Collider::convex_hull(corners).map(in_place))
        }
        CollisionShape::Edges(edges) => {
            edges.iter().map(|&[a, b]| in_place(Collider::segment(a, b))).collect()
        }
    }
}

fn drop_balls(_: On<LevelReady>, mut commands: Commands, level: Single<&SpawnedLevel>) {
    for x in (8..level.bounds().width() as u32).step_by(16) {
        commands.spawn((
            (RigidBody::Dynamic, Collider::ball(4.0), Restitution::coefficient(0.6)),
            Sprite::from_color(Color::WHITE, Vec2::splat(7.0)),
            Transform::from_xyz(x as f32, 0.0, 50.0),
        ));
    }
}
