//! The enemies that the plugin sends: a level's waves, or else a steady stream.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tilewright_rules::{Schedule, Start, Wave, WaveClock, WaveProgress};

use super::{
    Enemy, EnemyLook, WaveCleared, WaveStarted, WavesCleared, look::BuiltInLook, walking::walk_on,
};
use crate::{LevelRoot, SelectLevel, SpawnedLevel, spawned::LevelChanged};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_level);
}

/// Sends enemies from each start of a level. Every [`LevelRoot`](crate::LevelRoot) has one. It
/// plays the level's [`Waves`], or where there are none, sends an enemy every second, at 3 cells a
/// second.
#[derive(Component, Clone, Debug)]
#[require(Waves)]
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
    /// Each wave waits for [`Waves::call_next`], whatever its delay.
    pub on_call: bool,
    clock: WaveClock,
    is_called: bool,
    /// The highest number of a wave that has been called, and of one that has been cleared.
    called: usize,
    cleared: usize,
    /// Seconds until the next enemies of the steady stream.
    countdown: f64,
    /// How many enemies without a wave have taken their turn at each start.
    turns: Vec<(Start, u64)>,
    #[serde(skip)]
    progress: Option<WaveProgress>,
}

impl Waves {
    /// Waves that wait until the game unpauses them or calls the first.
    pub fn paused() -> Self {
        Self { paused: true, ..default() }
    }

    /// Waves that each wait until the game calls them.
    pub fn on_call() -> Self {
        Self { on_call: true, ..default() }
    }

    /// Unpauses them, and ends the wait for the next wave unless one is being sent.
    pub fn call_next(&mut self) {
        (self.paused, self.is_called) = (false, true);
    }

    /// Where they stood at the latest tick.
    pub fn progress(&self) -> WaveProgress {
        self.progress.unwrap_or_default()
    }

    pub(super) fn take_turn(&mut self, start: &Start) -> u64 {
        match self.turns.iter_mut().find(|(other, _)| other == start) {
            Some((_, sent)) => std::mem::replace(sent, sent.wrapping_add(1)),
            None => {
                self.turns.push((start.clone(), 1));
                0
            }
        }
    }

    /// The part of a tick that passes on the clock.
    fn release(&mut self, schedule: &Schedule, tick: Duration) -> Duration {
        if std::mem::take(&mut self.is_called) {
            self.clock.call_next_wave(schedule);
            self.called = self.clock.progress(schedule).wave + 1;
        }
        let uncalled = self.called.max(self.clock.progress(schedule).wave) + 1;
        self.clock
            .time_until(schedule, uncalled)
            .filter(|_| self.on_call)
            .map_or(tick, |wait| wait.min(tick))
    }
}

fn follow_level(change: On<LevelChanged>, mut levels: Query<(&SpawnedLevel, &mut Waves)>) {
    let Ok((level, mut waves)) = levels.get_mut(change.entity) else { return };
    // Waves that have not been played yet, such as restored ones, are meant for this level.
    if change.patch.is_none() && waves.progress.is_some() {
        *waves = Waves { paused: waves.paused, on_call: waves.on_call, ..default() };
    }
    waves.progress = Some(waves.clock.progress(level.paths().waves()));
}

pub(super) fn send_enemies(
    mut commands: Commands,
    mut levels: Query<(
        Entity,
        &LevelRoot,
        Option<&SelectLevel>,
        &SpawnedLevel,
        &EnemySpawner,
        &mut Waves,
    )>,
    built_in: Res<BuiltInLook>,
    time: Res<Time>,
) {
    const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
    for (level, root, select, spawned, spawner, mut waves) in &mut levels {
        if !spawned.is_chosen_by(root, select) {
            continue;
        }
        let (paths, schedule) = (spawned.paths(), spawned.paths().waves());
        // It was due some seconds ago within this tick, and walks those at once.
        let send = |commands: &mut Commands, enemy: Enemy, seconds: f64| {
            let cell = spawned.level().header.cell_size.min_element() as f32;
            let sprite = Sprite {
                custom_size: spawner.look.is_none().then(|| Vec2::splat(cell)),
                ..default()
            };
            let look = spawner.look.as_ref().unwrap_or(&built_in.0).clone();
            commands.queue(move |world: &mut World| {
                // An observer may have ended the game.
                if world.get_entity(level).is_err() {
                    return;
                }
                // The look is complete before the game is told of the enemy.
                let entity = world.spawn((sprite, look, ChildOf(level))).insert(enemy).id();
                walk_on(world, entity, seconds);
            });
        };
        if let Some(interval) = spawner.interval.filter(|_| !waves.paused) {
            let (tick, mut wave) =
                (waves.release(schedule, time.delta()), waves.clock.progress(schedule).wave);
            for (due, lead) in waves.clock.tick(schedule, tick) {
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
                send(&mut commands, enemy, (lead + (time.delta() - tick)).as_secs_f64());
            }
            waves.countdown = waves.countdown.max(0.0)
                - if schedule.is_empty() { time.delta_secs_f64() } else { 0.0 };
            while waves.countdown < 0.0 {
                for &start in paths.starts().iter().filter(|&&start| paths.reaches_end(start)) {
                    send(
                        &mut commands,
                        Enemy::new(spawner.speed).starting_at(start),
                        -waves.countdown,
                    );
                }
                waves.countdown += interval.max(SHORTEST_INTERVAL).as_secs_f64();
            }
        }
        waves.progress = Some(waves.clock.progress(schedule));
    }
}

pub(super) fn announce_cleared_waves(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut Waves)>,
    enemies: Query<&Enemy>,
) {
    for (entity, mut waves) in &mut levels {
        let Some(progress) = waves.progress else { continue };
        waves.cleared = waves.cleared.min(progress.sent);
        while waves.cleared < progress.sent {
            let wave = waves.cleared + 1;
            let is_left = |enemy: &Enemy| {
                enemy.level == Some(entity)
                    && enemy.wave() == Some(wave)
                    && !enemy.walker.has_arrived()
            };
            if enemies.iter().any(is_left) {
                break;
            }
            waves.cleared = wave;
            commands.trigger(WaveCleared { entity, wave });
            if wave == progress.waves {
                commands.trigger(WavesCleared { entity });
            }
        }
    }
}
