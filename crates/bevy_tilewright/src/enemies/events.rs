//! What a game is told about enemies.
//!
//! An enemy's events fire in the order in which they happen, while it stands where they happen.
//! What an observer changes, such as its speed, holds for the rest of the tick, and an enemy that
//! it despawns has no more events.

use bevy::prelude::*;
use tilewright_level::Role;
use tilewright_rules::Place;

/// Fires on an enemy when it has been put on its start, before it moves. An enemy that the plugin
/// sent has the built-in sprite by then: insert another `Sprite` or an
/// [`EnemyLook`](crate::EnemyLook), or remove it.
#[derive(EntityEvent, Clone, Debug)]
pub struct EnemySpawned {
    /// The enemy.
    pub entity: Entity,
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// As [`Enemy::kind`](crate::Enemy::kind).
    pub kind: String,
    /// It is from a saved game, and goes on from where it was.
    pub is_restored: bool,
}

/// Fires on an enemy in the middle of a cell, once for each of the cell's roles on the enemy's own
/// layer, apart from `path`.
#[derive(EntityEvent, Clone, Debug)]
pub struct EnemyEntered {
    /// The enemy.
    pub entity: Entity,
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// The cell.
    pub place: Place,
    /// One of its roles.
    pub role: Role,
}

/// Fires on an enemy that a ramp or a teleport has taken to another layer.
#[derive(EntityEvent, Clone, Debug)]
pub struct EnemyChangedLayer {
    /// The enemy.
    pub entity: Entity,
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// The old layer's place in the level's layers.
    pub from: usize,
    /// The new one's.
    pub to: usize,
}

macro_rules! plain_events {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        pub struct $name {
            /// The enemy.
            pub entity: Entity,
            /// Its [`LevelRoot`](crate::LevelRoot).
            pub level: Entity,
        }
    )*};
}

plain_events! {
    /// Fires on an enemy that a `path_hide` has hidden.
    EnemyHid;
    /// Fires on an enemy that can be seen again.
    EnemyAppeared;
    /// Fires on an enemy that has no way to an end. It waits where it is.
    EnemyStuck;
    /// Fires on an enemy that was stuck, and has a way again.
    EnemyFreed;
}

/// Fires on an enemy that has reached an end, just before it is despawned.
#[derive(EntityEvent, Clone, Debug)]
pub struct EnemyArrived {
    /// The enemy.
    pub entity: Entity,
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// The end that it reached, or the cell under the last corner of its line.
    pub end: Place,
}

/// Fires on a level before the first enemy of a wave with a higher number than any so far.
#[derive(EntityEvent, Clone, Debug)]
pub struct WaveStarted {
    /// The [`LevelRoot`](crate::LevelRoot).
    pub entity: Entity,
    /// From 1.
    pub wave: usize,
}

/// Fires on a level when a wave and all before it have been sent at every start, and none of their
/// enemies is left.
#[derive(EntityEvent, Clone, Debug)]
pub struct WaveCleared {
    /// The [`LevelRoot`](crate::LevelRoot).
    pub entity: Entity,
    /// From 1.
    pub wave: usize,
}

/// Fires on a level when its last wave has been sent, and no enemy of any wave is left.
#[derive(EntityEvent, Clone, Debug)]
pub struct WavesCleared {
    /// The [`LevelRoot`](crate::LevelRoot).
    pub entity: Entity,
}
