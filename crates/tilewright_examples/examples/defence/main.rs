//! A tower-defence game: build towers, survive the waves, keep your lives.
//!
//! The Tiled level has a fixed road with a fork, a bridge, a teleport and bats on a polyline. The
//! LDtk level is an open yard, where your towers are the maze. Waves are written in the levels:
//! save either while it runs.

mod building;
mod hud;
mod monsters;
mod towers;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_tilewright::prelude::*;
use tilewright_examples::bevy_plugins;

const LEVELS: [&str; 2] = ["defence/crossing.tmx", "defence/courtyard.ldtk"];
/// The level, and the bar beneath it.
const VIEW: Vec2 = Vec2::new(640.0, 376.0);

fn main() {
    let window =
        Window { title: "Defence".into(), resolution: (VIEW * 2.0).as_uvec2().into(), ..default() };
    let bevy = bevy_plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((bevy, TilewrightPlugin))
        .add_plugins((building::plugin, hud::plugin, monsters::plugin, towers::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(24, 26, 32)))
        .add_systems(Startup, start)
        .add_systems(Update, (call_waves, switch_level, set_pace))
        .add_observer(lose_a_life)
        .add_observer(win)
        .run();
}

/// One attempt at a level. It sits on the level's entity, and all else is that entity's child.
#[derive(Component)]
struct Game {
    level: usize,
    gold: u32,
    lives: u32,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Won,
    Lost,
}

fn new_game(level: usize, assets: &AssetServer) -> impl Bundle {
    let game = Game { level, gold: [200, 320][level], lives: 10, outcome: None };
    (game, LevelRoot(assets.load(LEVELS[level])), Centered, Waves::paused())
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    let scaling_mode = ScalingMode::AutoMin { min_width: VIEW.x, min_height: VIEW.y };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((
        Camera2d,
        Msaa::Off,
        Projection::from(view),
        Transform::from_xyz(0.0, -12.0, 0.0),
    ));
    commands.spawn(new_game(0, &assets));
}

fn call_waves(keys: Res<ButtonInput<KeyCode>>, mut waves: Single<&mut Waves>) {
    if keys.just_pressed(KeyCode::Space) {
        waves.call_next();
    }
}

fn switch_level(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    game: Single<(Entity, &Game)>,
) {
    let (entity, game) = *game;
    if keys.any_just_pressed([KeyCode::KeyR, KeyCode::Tab]) {
        let level = (game.level + usize::from(keys.just_pressed(KeyCode::Tab))) % LEVELS.len();
        commands.spawn(new_game(level, &assets));
        commands.entity(entity).despawn();
    }
}

/// Enemies and towers run on the fixed step, so the pace does not change the result.
fn set_pace(keys: Res<ButtonInput<KeyCode>>, game: Single<&Game>, mut time: ResMut<Time<Virtual>>) {
    time.set_relative_speed(match game.outcome {
        Some(_) => 0.0,
        None if keys.pressed(KeyCode::KeyF) => 4.0,
        None => 1.0,
    });
}

fn lose_a_life(_: On<EnemyArrived>, mut game: Single<&mut Game>) {
    game.lives = game.lives.saturating_sub(1);
    if game.lives == 0 {
        game.outcome.get_or_insert(Outcome::Lost);
    }
}

fn win(_: On<WavesCleared>, mut game: Single<&mut Game>) {
    game.outcome.get_or_insert(Outcome::Won);
}
