//! A level on an entity.

use std::sync::Arc;

use bevy::{math::Affine2, prelude::*};
use tilewright_draw::Images;
use tilewright_level::{CellRect, Diagnostic, Level, Patch, Role};
use tilewright_rules::{Cell, Colliders, LiveLevel, Paths, WhichLayer, roles_at};

use crate::{
    EnemySpawner, LevelAsset, LevelColliders, ObjectChanges,
    contents::LevelId,
    depths::{Depths, Sorting},
    following::{Choice, Following},
    local_to_pixel, pixel_to_local,
    space::{local_rect, to_local, to_world},
};

/// Shows a level on this entity. Its tiles, objects and enemies are the entity's descendants, so
/// they move and despawn with it. Changing the handle changes the level, and
/// removing the component removes it.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, LevelFaults, EnemySpawner, LevelColliders, Following)]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// Picks a level of an LDtk project by name or iid, or a map of a Tiled world by name.
/// Without it, a [`LevelRoot`] shows the first.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct SelectLevel(pub String);

/// The level that a [`LevelRoot`] shows. It is there from [`LevelReady`] on.
#[derive(Component, Debug)]
pub struct SpawnedLevel {
    pub(crate) entity: Entity,
    pub(crate) identity: LevelId,
    pub(crate) live: LiveLevel,
    /// What edits have changed since they were last announced.
    pub(crate) pending: Patch,
    pub(crate) images: Images,
    pub(crate) sorting: Sorting,
    pub(crate) colliders: Option<Colliders>,
    /// The pixel that parallax last followed.
    pub(crate) view_center: Option<Vec2>,
    pub(crate) choice: Choice,
    /// It had no errors, so it is worth keeping over a version that has.
    pub(crate) sound: bool,
}

/// Where a method takes a `place`, that is the `GlobalTransform` of the level's entity.
impl SpawnedLevel {
    /// Its layers, objects and tilesets.
    pub fn level(&self) -> &Level {
        self.live.level()
    }

    /// Its starts, ends and routes.
    pub fn paths(&self) -> &Arc<Paths> {
        self.live.paths()
    }

    /// Whether the version that is shown had no errors. Then a save that has some is refused.
    pub fn is_sound(&self) -> bool {
        self.sound
    }

    /// What it covers, in its entity's space.
    pub fn bounds(&self) -> Rect {
        local_rect(self.level().header.bounds)
    }

    /// One cell, or `None` outside the map.
    pub fn cell<'n>(&self, layer: impl Into<WhichLayer<'n>>, cell: IVec2) -> Option<Cell<'_>> {
        self.live.cell(layer, cell)
    }

    /// The cell under a point of the world, or `None` outside the map.
    pub fn cell_under<'n>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        place: &GlobalTransform,
        point: Vec2,
    ) -> Option<Cell<'_>> {
        let index = layer.into().find(self.level())?;
        self.cell(index, self.world_to_cell(index, place, point)?)
    }

    /// The column and row under a point of the world, also outside the map.
    pub fn world_to_cell<'n>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        place: &GlobalTransform,
        point: Vec2,
    ) -> Option<IVec2> {
        let index = layer.into().find(self.level())?;
        let pixel =
            self.parallax(index).inverse().transform_point2(local_to_pixel(to_local(place, point)));
        pixel.is_finite().then(|| self.level().layers[index].geometry.cell_at(pixel))
    }

    /// The middle of a cell, in the world.
    pub fn cell_to_world<'n>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        place: &GlobalTransform,
        cell: IVec2,
    ) -> Option<Vec2> {
        let index = layer.into().find(self.level())?;
        let pixel =
            self.parallax(index).transform_point2(self.level().layers[index].geometry.center(cell));
        Some(to_world(place, pixel_to_local(pixel)))
    }

    /// The place, in its entity's space, for something that stands in the middle of a cell or a
    /// block. It sorts among the enemies of that layer.
    pub fn standing_on<'n>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        cells: impl Into<CellRect>,
    ) -> Option<Transform> {
        let (level, cells) = (self.level(), cells.into());
        let layer = layer.into().find(level)?;
        let [first, last] = [cells.min, cells.max.saturating_sub(IVec2::ONE)]
            .map(|cell| level.layers[layer].geometry.center(cell));
        Some(Transform::from_translation(self.depths().standing(layer, first.midpoint(last))))
    }

    /// The roles of all layers at a point in its entity's space, bottom layer first.
    pub fn roles_at(&self, point: Vec2) -> impl Iterator<Item = &Role> {
        let level = self.level();
        level.layers.iter().flat_map(move |layer| {
            roles_at(level, layer, layer.geometry.cell_at(local_to_pixel(point)))
        })
    }

    /// Whether it is the level that its entity asks for, and not one that is about to be replaced.
    pub(crate) fn is_chosen_by(&self, root: &LevelRoot, select: Option<&SelectLevel>) -> bool {
        self.choice.asset == root.0.id() && self.choice.level.as_ref() == select
    }

    pub(crate) fn depths(&self) -> Depths<'_> {
        self.sorting.depths()
    }

    /// From a layer's pixels to the level's.
    pub(crate) fn parallax(&self, layer: usize) -> Affine2 {
        let placement = |center| self.level().layers[layer].style.parallax.placement(center);
        self.view_center.map_or(Affine2::IDENTITY, placement)
    }
}

/// What is wrong with the latest save of a [`LevelRoot`]'s level, or of a
/// [`LevelWorld`](crate::LevelWorld)'s own file. Each fault is logged once too.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct LevelFaults(Vec<Diagnostic>);

impl LevelFaults {
    /// Those that keep a save from being shown.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().filter(|fault| fault.is_error())
    }
}

pub(crate) trait Report {
    /// Logs the faults that are new.
    fn report(&mut self, found: Vec<Diagnostic>);
}

impl Report for Mut<'_, LevelFaults> {
    fn report(&mut self, found: Vec<Diagnostic>) {
        let known: rustc_hash::FxHashSet<_> = self.iter().collect();
        for fault in found.iter().filter(|fault| !known.contains(fault)) {
            if fault.is_error() {
                error!("{fault}");
            } else {
                warn!("{fault}");
            }
        }
        self.set_if_neq(LevelFaults(found));
    }
}

/// Fires when an entity first shows a level, and when it changes to another one. Its
/// [`SpawnedLevel`], objects, components and colliders exist by then, with their `GlobalTransform`.
/// It does not fire for a file that cannot be read.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelReady {
    /// The [`LevelRoot`].
    pub entity: Entity,
}

/// Fires when a save has been taken on. It does not fire for one that was refused for its errors.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelReloaded {
    /// The [`LevelRoot`].
    pub entity: Entity,
    /// What changed in the level's data.
    pub patch: Patch,
    /// Which objects came, changed and went.
    pub objects: ObjectChanges,
}

/// Tells the plugin's own parts to catch up, before the level's entities do.
#[derive(EntityEvent)]
pub(crate) struct LevelChanged {
    pub entity: Entity,
    /// Absent when the level is another one.
    pub patch: Option<Patch>,
}
