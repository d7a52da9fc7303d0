//! Enemies as entities. The stepping itself is [`Walker`]'s.

mod events;
mod look;
mod placing;
mod sending;
mod targets;
mod walking;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tilewright_rules::{Forks, Patrol, Start, Walker};

pub use self::{
    events::*,
    look::{EnemyLook, Facing},
    sending::{EnemySpawner, Waves},
    targets::{Enemies, Target},
};

use crate::steps::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((placing::plugin, look::plugin, sending::plugin, targets::plugin)).add_systems(
        Step::Walk,
        (walking::walk_enemies, sending::send_enemies, sending::announce_cleared_waves).chain(),
    );
}

/// Makes any entity walk a level's paths. It becomes a child of the level, and the plugin sets its
/// position in every frame, and its `Visibility` on a `path_hide`.
///
/// Its level is the one that it is a descendant of, or else the only one. It waits until that is
/// ready. To save a game, store this component in any `serde` format, and spawn it again later.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tilewright::prelude::*;
/// fn send_a_scout(mut commands: Commands, assets: Res<AssetServer>) {
///     let scout = Enemy::new(4.0).with_forks(Forks::Quickest);
///     commands.spawn((scout, Sprite::from_image(assets.load("scout.png"))));
/// }
/// ```
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Transform, Visibility, look::Stride)]
pub struct Enemy {
    /// In cells a second, before the factors of the cells. It can change at any time.
    pub speed: f32,
    /// How it turns to its way.
    pub facing: Facing,
    /// Whether it is despawned at an end. Otherwise it stays there.
    pub despawns_at_end: bool,
    walker: Walker,
    /// Absent until it has set out.
    #[serde(skip)]
    level: Option<Entity>,
    /// From the walker to the entity's origin, in pixels.
    offset: Vec2,
    orders: Box<Orders>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Orders {
    kind: String,
    wave: Option<usize>,
    origin: Origin,
    forks: Option<Forks>,
    patrol: Option<Patrol>,
    /// Its place among its start's enemies, if a wave gave it one.
    number: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Origin {
    #[default]
    Usual,
    At(Start),
    LineNamed(String),
    /// Its walker is under way.
    Left,
}

impl Enemy {
    /// One that sets out from the level's first start, at some cells a second. On a
    /// [`LevelObject`](crate::LevelObject), it walks the object's own line if it has one, or else
    /// from the path cell that the object stands on.
    pub fn new(speed: f32) -> Self {
        Self {
            speed,
            facing: Facing::default(),
            despawns_at_end: true,
            walker: Walker::default(),
            level: None,

            offset: Vec2::ZERO,

            orders: default(),
        }
    }

    /// Sets out from any path cell or line.
    #[must_use]
    pub fn starting_at(mut self, start: impl Into<Start>) -> Self {
        self.orders.origin = Origin::At(start.into());
        self
    }

    /// Walks the first line with this name, or with this class if it has no name.
    #[must_use]
    pub fn along(mut self, line: &str) -> Self {
        self.orders.origin = Origin::LineNamed(line.to_owned());
        self
    }

    /// Chooses at forks by its own rule.
    #[must_use]
    pub fn with_forks(mut self, forks: Forks) -> Self {
        self.orders.forks = Some(forks);
        self
    }

    /// Does this at the last corner of its line, whatever the line says.
    #[must_use]
    pub fn with_patrol(mut self, patrol: Patrol) -> Self {
        self.orders.patrol = Some(patrol);
        self
    }

    /// Gives it a [kind](Enemy::kind), as a wave does.
    #[must_use]
    pub fn of_kind(mut self, kind: &str) -> Self {
        kind.clone_into(&mut self.orders.kind);
        self
    }

    /// Its wave's `kind`, or nothing.
    pub fn kind(&self) -> &str {
        &self.orders.kind
    }

    /// The number of the wave that sent it, from 1.
    pub fn wave(&self) -> Option<usize> {
        self.orders.wave
    }

    /// Its [`LevelRoot`](crate::LevelRoot), once it has set out.
    pub fn level(&self) -> Option<Entity> {
        self.level
    }

    /// Where it was at the latest tick, and which way it faces.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }
}
