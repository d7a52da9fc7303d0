//! Walk through a streamed world with Avian: walls block, sensors are picked up, and pots break.
//!
//! `cargo run --example physics [ldtk]`. The hero outlives the level that it came from, and passes
//! behind trees and grass, because `tilewright.toml` sorts their layers by y.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_examples::{arrows, bevy_plugins, caption, physics_plugins, village, zoomed};

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), physics_plugins(), TilewrightPlugin))
        .insert_resource(Gravity::ZERO)
        .register_object::<Player>("Player")
        .register_object::<Coin>("Coin")
        .register_object::<Lever>("Lever")
        .add_systems(Startup, start)
        .add_systems(Update, (walk, break_pots))
        .add_observer(touch)
        .run();
}

#[derive(Component, Reflect, Default)]
#[require(Persistent, CameraTarget, StreamingAnchor, RigidBody::Dynamic)]
#[require(LockedAxes::ROTATION_LOCKED, Friction = Friction::ZERO.with_combine_rule(CoefficientCombine::Min))]
#[require(Collider::capsule_endpoints(4.0, Vec2::new(-1.0, 5.0), Vec2::new(1.0, 5.0)))]
struct Player {
    speed: f32,
    gold: u32,
}

#[derive(Component, Reflect, Default)]
struct Coin {
    value: u32,
}

#[derive(Component, Reflect, Default)]
struct Lever {
    gate: Option<Entity>,
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(LevelWorld(assets.load(village())));
    commands.spawn((LevelCamera::default(), zoomed(3.0)));
    commands.spawn(caption(""));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&Player, &mut LinearVelocity)>,
    mut text: Single<&mut Text>,
) {
    let (player, mut velocity) = player.into_inner();
    velocity.0 = arrows(&keys).normalize_or_zero() * player.speed;
    text.0 = format!("Arrows: walk   Space: break what you push against   Gold: {}", player.gold);
}

fn touch(
    contact: On<CollisionStart>,
    mut commands: Commands,
    things: Query<AnyOf<(&Coin, &Lever)>>,
    mut player: Single<&mut Player>,
) {
    match things.get(contact.collider1) {
        Ok((Some(coin), _)) => {
            player.gold += coin.value;
            commands.entity(contact.collider1).try_despawn();
        }
        Ok((_, Some(&Lever { gate: Some(gate) }))) => {
            _ = commands.get_entity(gate).map(|mut gate| gate.try_despawn())
        }
        _ => {}
    }
}

fn break_pots(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<Entity, With<Player>>,
    collisions: Collisions,
    colliders: Query<&LevelCollider>,
    mut levels: Query<(&mut SpawnedLevel, &GlobalTransform)>,
) -> Result {
    for pair in collisions.collisions_with(*player).filter(|_| keys.pressed(KeyCode::Space)) {
        // Avian's normal points from the first collider to the second.
        let (other, sign) =
            if pair.collider1 == *player { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
        let Ok(collider) = colliders.get(other) else { continue };
        let Ok((mut level, place)) = levels.get_mut(collider.level) else { continue };
        let hit = pair.manifolds.iter().find_map(|contact| {
            level.cell_at_contact(
                collider,
                place,
                contact.points.first()?.point,
                contact.normal * sign,
            )
        });
        if let Some(cell) =
            hit.filter(|cell| cell.layer().name == "props").map(|cell| cell.position())
        {
            level.set("props", cell, &Paint::Erase)?;
        }
    }
    Ok(())
}
