//! What towers ask about enemies.

use std::{collections::BTreeSet, sync::OnceLock};

use bevy::{ecs::system::SystemParam, prelude::*};
use tilewright_rules::Crowd;

use super::Enemy;
use crate::{
    SpawnedLevel, local_to_pixel, pixel_to_local,
    space::{to_local, to_world},
};

/// The side of a crowd's squares, in cells.
const SQUARE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<SpawnedLevel, Crowded>();
}

/// Where a level's enemies are, from the first question after they have all moved.
#[derive(Component, Default)]
pub(super) struct Crowded {
    crowd: OnceLock<Crowd<Entity>>,
    /// Those that have moved or appeared one by one since.
    strays: BTreeSet<Entity>,
}

impl Crowded {
    pub(super) fn note_moved(&mut self, enemy: Entity) {
        self.strays.extend(self.crowd.get().map(|_| enemy));
    }
}

pub(super) fn forget_crowds(crowds: &mut Query<&mut Crowded>) {
    crowds.iter_mut().for_each(|mut crowd| *crowd = Crowded::default());
}

/// Finds enemies, in world space and as of the latest tick. It reads [`Enemy`] and
/// [`SpawnedLevel`].
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tilewright::prelude::*;
/// fn aim(enemies: Enemies) {
///     let in_range = enemies.within(Vec2::new(200.0, -120.0), 64.0);
///     if let Some(first) = Target::first(in_range.filter(Target::is_visible)) {
///         info!("shoot at {}", first.position_after(0.3));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Enemies<'w, 's> {
    enemies: Query<'w, 's, (Entity, &'static Enemy)>,
    levels:
        Query<'w, 's, (Entity, &'static SpawnedLevel, &'static GlobalTransform, &'static Crowded)>,
}

impl Enemies<'_, '_> {
    /// One enemy, if it is still there and has set out.
    pub fn get(&self, entity: Entity) -> Option<Target<'_>> {
        let (_, enemy) = self.enemies.get(entity).ok()?;
        let (_, level, place, _) = self.levels.get(enemy.level?).ok()?;
        Some(Target { entity, enemy, level, place })
    }

    /// Those at most `radius` from a point, on any layer. It costs those nearby.
    pub fn within(&self, point: Vec2, radius: f32) -> impl Iterator<Item = Target<'_>> {
        let near = self.levels.iter().flat_map(move |(root, level, place, crowded)| {
            let crowd = crowded.crowd.get_or_init(|| {
                let own = self.enemies.iter().filter(|(_, enemy)| enemy.level == Some(root));
                let side = SQUARE * level.level().header.cell_size.max_element() as f32;
                Crowd::new(side, own.map(|(entity, enemy)| (entity, &enemy.walker)))
            });
            let center = to_local(place, point);
            let near = crowd.within(
                local_to_pixel(center),
                radius / place.scale().xy().abs().min_element() + 1.0,
            );
            let settled = near.map(|member| member.id).filter(|id| !crowded.strays.contains(id));
            settled.chain(crowded.strays.iter().copied())
        });
        near.filter_map(|entity| self.get(entity))
            .filter(move |target| target.position().distance(point) <= radius)
    }

    /// As [`Enemies::within`], on the layers with these names.
    pub fn within_on<'a>(
        &'a self,
        point: Vec2,
        radius: f32,
        layers: &'a [&str],
    ) -> impl Iterator<Item = Target<'a>> {
        self.within(point, radius).filter(|target| layers.iter().any(|name| target.is_on(name)))
    }
}

/// One enemy, as a tower sees it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// Its entity.
    pub entity: Entity,
    /// Its component.
    pub enemy: &'a Enemy,
    level: &'a SpawnedLevel,
    place: &'a GlobalTransform,
}

impl Target<'_> {
    /// The one with the least [distance left](Target::distance_left). Those with none come last.
    pub fn first(targets: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::least(targets, 1.0)
    }

    /// The one with the most distance left. Those with none come last here too.
    pub fn last(targets: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::least(targets, -1.0)
    }

    /// Where it is.
    pub fn position(&self) -> Vec2 {
        self.in_world(self.enemy.walker.position())
    }

    /// Where it will be after some seconds at its present speed, round corners and through forks.
    pub fn position_after(&self, seconds: f32) -> Vec2 {
        self.in_world(self.enemy.walker.position_after(
            self.level.paths(),
            self.enemy.speed,
            seconds.into(),
        ))
    }

    /// Cells to its end, on the way that it will take. Absent while it is stuck, and on a patrol.
    pub fn distance_left(&self) -> Option<f64> {
        self.enemy.walker.distance_left(self.level.paths())
    }

    /// Seconds to its end at its present speed. Absent as [`Target::distance_left`] is.
    pub fn time_left(&self) -> Option<f64> {
        self.enemy.walker.time_left(self.level.paths(), self.enemy.speed)
    }

    /// Whether no `path_hide` has hidden it.
    pub fn is_visible(&self) -> bool {
        self.enemy.walker.is_visible()
    }

    fn is_on(&self, layer: &str) -> bool {
        self.level
            .level()
            .layers
            .get(self.enemy.walker.layer())
            .is_some_and(|own| own.is_called(layer))
    }

    fn least(targets: impl IntoIterator<Item = Self>, sign: f64) -> Option<Self> {
        let rank = |target: &Self| target.distance_left().map_or(f64::INFINITY, |left| left * sign);
        targets.into_iter().min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    fn in_world(&self, pixel: Vec2) -> Vec2 {
        to_world(self.place, pixel_to_local(pixel))
    }
}
