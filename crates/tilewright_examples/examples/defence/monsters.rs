//! The game's side of an enemy: its picture, its health and what a shot does to it.

use bevy::{prelude::*, sprite::Anchor};
use bevy_tilewright::prelude::*;

use crate::Game;

const CHILL_SECONDS: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_observer(take_hit)
        .add_systems(FixedUpdate, thaw.before(TilewrightSystems::Walk))
        .add_systems(Update, show_health);
}

#[derive(Component)]
struct Monster {
    health: f32,
    full_health: f32,
    bounty: u32,
    full_speed: f32,
    /// Seconds until it walks at full speed again.
    chill: f32,
}

#[derive(Component)]
struct HealthBar;

#[derive(EntityEvent)]
pub(super) struct Hit {
    pub entity: Entity,
    pub damage: f32,
    pub chills: bool,
}

fn dress(
    spawned: On<EnemySpawned>,
    mut commands: Commands,
    enemies: Query<&Enemy>,
    assets: Res<AssetServer>,
) {
    let Ok(enemy) = enemies.get(spawned.entity) else { return };
    let (sheet, side, health, bounty) = match enemy.kind() {
        "runner" => ("runner", 16, 26.0, 6),
        "ogre" => ("ogre", 24, 220.0, 25),
        "bat" => ("bat", 16, 30.0, 6),
        _ => ("goblin", 16, 46.0, 6),
    };
    let health = health * (1.0 + 0.3 * (enemy.wave().unwrap_or(1) - 1) as f32);
    let image = assets.load(format!("defence/{sheet}.png"));
    commands.entity(spawned.entity).insert((
        Monster { health, full_health: health, bounty, full_speed: enemy.speed, chill: 0.0 },
        EnemyLook { image, frame_size: UVec2::splat(side), frames: 4, frames_per_cell: 3.0 },
        Anchor(Vec2::new(0.0, -0.2)),
        children![(
            HealthBar,
            Sprite::default(),
            Transform::from_xyz(0.0, side as f32 * 0.75, 0.0)
        )],
    ));
}

fn take_hit(
    hit: On<Hit>,
    mut commands: Commands,
    mut monsters: Query<&mut Monster>,
    mut game: Single<&mut Game>,
) {
    let Ok(mut monster) = monsters.get_mut(hit.entity) else { return };
    monster.health -= hit.damage;
    if hit.chills {
        monster.chill = CHILL_SECONDS;
    }
    if monster.health <= 0.0 {
        game.gold += monster.bounty;
        commands.entity(hit.entity).despawn();
    }
}

fn thaw(mut monsters: Query<(&mut Monster, &mut Enemy, &mut Sprite)>, time: Res<Time>) {
    for (mut monster, mut enemy, mut sprite) in &mut monsters {
        monster.chill -= time.delta_secs();
        (enemy.speed, sprite.color) = match monster.chill > 0.0 {
            true => (monster.full_speed * 0.5, Color::srgb(0.55, 0.8, 1.0)),
            false => (monster.full_speed, Color::WHITE),
        };
    }
}

fn show_health(
    mut bars: Query<(&ChildOf, &mut Sprite), With<HealthBar>>,
    monsters: Query<&Monster>,
) {
    for (owner, mut bar) in &mut bars {
        let share = monsters
            .get(owner.parent())
            .map_or(1.0, |monster| monster.health / monster.full_health);
        bar.custom_size = Some(Vec2::new(if share < 1.0 { 12.0 * share } else { 0.0 }, 1.5));
        bar.color = Color::srgb(0.95, 0.15, 0.2);
    }
}
