//! The enemies that the plugin sends: a level's waves, or else a steady stream.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tilewright_rules::{Wave, WaveClock, WaveProgress};

use super::{Enemy, EnemyLook, WaveStarted, WavesCleared, look::BuiltInLook, walking::walk_on};
use crate::{SpawnedLevel, spawned::LevelChanged};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_level);
}

/// Sends enemies from each start of a level. Every [`LevelRoot`](crate::LevelRoot) has one. It
/// plays the level's [`Waves`], or where there are none, sends an enemy every second, at 3 cells a
/// second.
#[derive(Component, Clone, Debug)]
#[require(Countdown, Waves)]
pub struct EnemySpawner {
    /// The time between enemies in a level without waves. `None` sends none, and no waves either.
    pub interval: Option<Duration>,
    /// In cells a second, in a level without waves.
    pub speed: f32,
    /// `None` is the built-in enemy, scaled to a cell.
    pub look: Option<EnemyLook>,
}

impl EnemySpawner {
    /// Sends no enemies.
    pub const OFF: Self = Self { interval: None, speed: Wave::USUAL_SPEED, look: None };
}

impl Default for EnemySpawner {
    fn default() -> Self {
        Self { interval: Some(Duration::from_secs(1)), ..Self::OFF }
    }
}

/// How far a level's waves have got. Every [`LevelRoot`](crate::LevelRoot) has one, which can be
/// saved in any `serde` format. Inserting the default one plays the waves again.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Waves {
    /// No more enemies are sent, while those under way walk on.
    pub paused: bool,
    clock: WaveClock,
    is_called: bool,
    is_cleared: bool,
    #[serde(skip)]
    progress: WaveProgress,
}

impl Waves {
    /// Waves that wait until the game unpauses them or calls the first.
    pub fn paused() -> Self {
        Self { paused: true, ..default() }
    }

    /// Unpauses them, and ends the wait for the next wave unless one is being sent.
    pub fn call_next(&mut self) {
        (self.paused, self.is_called) = (false, true);
    }

    /// Where they stood at the latest tick.
    pub fn progress(&self) -> WaveProgress {
        self.progress
    }
}

/// Seconds until the next enemies of the steady stream.
#[derive(Component, Default)]
pub(super) struct Countdown(f64);

fn follow_level(
    change: On<LevelChanged>,
    mut levels: Query<(&SpawnedLevel, &mut Waves, &mut Countdown)>,
) {
    let Ok((level, mut waves, mut countdown)) = levels.get_mut(change.entity) else { return };
    // What was restored before the first level was ready is meant for it.
    if change.patch.is_none() && waves.progress != WaveProgress::default() {
        *waves = Waves { paused: waves.paused, ..default() };
    }
    if change.patch.is_none() {
        *countdown = Countdown::default();
    }
    waves.progress = waves.clock.progress(level.paths().waves());
}

pub(super) fn send_enemies(
    mut commands: Commands,
    mut levels: Query<(Entity, &SpawnedLevel, &EnemySpawner, &mut Waves, &mut Countdown)>,
    built_in: Res<BuiltInLook>,
    time: Res<Time>,
) {
    const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
    for (level, spawned, spawner, mut waves, mut countdown) in &mut levels {
        let (paths, schedule) = (spawned.paths(), spawned.paths().waves());
        // It was due some seconds ago within this tick, and walks those at once.
        let send = |commands: &mut Commands, enemy: Enemy, seconds: f64| {
            let cell = spawned.level().header.cell_size.min_element() as f32;
            let sprite = Sprite {
                custom_size: spawner.look.is_none().then(|| Vec2::splat(cell)),
                ..default()
            };
            let look = spawner.look.as_ref().unwrap_or(&built_in.0).clone();
            // The look is complete before the game is told of the enemy.
            let entity = commands.spawn((sprite, look, ChildOf(level))).insert(enemy).id();
            commands.queue(move |world: &mut World| _ = walk_on(world, entity, seconds));
        };
        let Waves { paused, clock, is_called, .. } = &mut *waves;
        if let Some(interval) = spawner.interval.filter(|_| !*paused) {
            if std::mem::take(is_called) {
                clock.call_next_wave(schedule);
            }
            let mut wave = clock.progress(schedule).wave;
            for (due, lead) in clock.tick(schedule, time.delta()) {
                for started in wave + 1..=due.wave_number {
                    commands.trigger(WaveStarted { entity: level, wave: started });
                    wave = started;
                }
                let mut enemy = Enemy::new(due.wave.speed)
                    .of_kind(&due.wave.kind)
                    .starting_at(due.departure.start);
                enemy.orders.forks = due.departure.forks;
                (enemy.orders.wave, enemy.orders.number) =
                    (Some(due.wave_number), Some(due.departure.number));
                send(&mut commands, enemy, lead.as_secs_f64());
            }
            countdown.0 -= if schedule.is_empty() { time.delta_secs_f64() } else { 0.0 };
            while countdown.0 < 0.0 {
                for &start in paths.starts().iter().filter(|&&start| paths.reaches_end(start)) {
                    send(&mut commands, Enemy::new(spawner.speed).starting_at(start), -countdown.0);
                }
                countdown.0 += interval.max(SHORTEST_INTERVAL).as_secs_f64();
            }
        }
        waves.progress = waves.clock.progress(schedule);
    }
}

pub(super) fn announce_cleared_waves(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut Waves)>,
    enemies: Query<&Enemy>,
) {
    for (entity, mut waves) in &mut levels {
        let is_left = |enemy: &Enemy| {
            enemy.level == Some(entity) && enemy.wave().is_some() && !enemy.walker.has_arrived()
        };
        let is_cleared = waves.progress.waves > 0
            && waves.progress.is_finished()
            && (waves.is_cleared || !enemies.iter().any(is_left));
        if is_cleared && !waves.is_cleared {
            commands.trigger(WavesCleared { entity });
        }
        waves.is_cleared = is_cleared;
    }
}
