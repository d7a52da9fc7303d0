//! A game's own changes to a level.

use bevy::prelude::*;
use tilewright_level::{AutotileRule, CellRect, Patch, PathRole};
use tilewright_rules::{CutOff, EditError, Edits, Paint, WhichLayer};

use crate::{
    Enemy, SpawnedLevel,
    contents::catch_up,
    following::follow_assets,
    steps::{Phase, Step},
};

pub(super) fn plugin(app: &mut App) {
    // Also before a reload, which can renumber the layers that a waiting patch names.
    app.add_systems(Step::Load, announce_edits.before(follow_assets))
        .add_systems(Step::Camera, announce_edits.in_set(Phase::Levels));
}

/// Fires in `PostUpdate` of a frame in which the game changed a level, once for all its edits and
/// before they are drawn. It does not fire for edits that changed nothing.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelEdited {
    /// The [`LevelRoot`](crate::LevelRoot).
    pub entity: Entity,
    /// What changed, with all that the rules changed in turn.
    pub patch: Patch,
}

/// The level's data and paths change at once, and its picture in the same frame. The methods are
/// those of [`LiveLevel`](tilewright_rules::LiveLevel).
impl SpawnedLevel {
    /// Paints one cell. Outside the map, nothing happens.
    pub fn set<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        cell: IVec2,
        paint: &Paint,
    ) -> Result<(), EditError> {
        self.live.set(layer, cell, paint).map(|patch| self.pending.merge(patch))
    }

    /// Paints the part of a block that lies in the map.
    pub fn fill<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
        paint: &Paint,
    ) -> Result<(), EditError> {
        self.live.fill(layer, area, paint).map(|patch| self.pending.merge(patch))
    }

    /// Runs Tiled's AutoMapping rules wherever they touch a block, or on the whole level.
    pub fn automap(&mut self, area: Option<CellRect>, seed: u64) -> Result<(), EditError> {
        self.live.automap(area, seed).map(|patch| self.pending.merge(patch))
    }

    /// Gives the level neighbour rules from code, which come before those of `tilewright.toml`.
    pub fn set_rules(&mut self, rules: Vec<AutotileRule>) -> Result<(), EditError> {
        self.live.set_rules(rules).map(|patch| self.pending.merge(patch))
    }

    /// Adds a path role to this level, or changes one. It stays across reloads.
    pub fn set_path_role(&mut self, name: &str, role: PathRole) -> Result<(), EditError> {
        self.live.set_path_role(name, role).map(|patch| self.pending.merge(patch))
    }

    /// Keeps enemies out of a cell or a block, as for a tower. Those under way find another way,
    /// and one that is in there walks out. No tile changes.
    pub fn block<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
    ) -> Result<(), EditError> {
        self.live.block(layer, area)
    }

    /// Undoes [`SpawnedLevel::block`].
    pub fn unblock<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
    ) -> Result<(), EditError> {
        self.live.unblock(layer, area)
    }

    /// Who would lose their way to an end through [`SpawnedLevel::block`]: a start, or one of this
    /// level's enemies. Pass a `Query<&Enemy>`.
    pub fn would_cut_off<'n, 'e>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        area: impl Into<CellRect>,
        enemies: impl IntoIterator<Item = &'e Enemy>,
    ) -> Result<Option<CutOff>, EditError> {
        let own = enemies.into_iter().filter(|enemy| enemy.level() == Some(self.entity));
        self.live.would_cut_off(layer, area, own.map(Enemy::walker))
    }

    /// What the game has changed and blocked, to be saved.
    pub fn edits(&self) -> Edits {
        self.live.edits()
    }

    /// Makes these the level's only edits. `Edits::default()` undoes them all.
    pub fn restore(&mut self, edits: &Edits) {
        self.pending.merge(self.live.restore(edits));
    }
}

pub(crate) fn announce_edits(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut SpawnedLevel)>,
) {
    for (entity, mut level) in levels.iter_mut().filter(|(_, level)| !level.pending.is_empty()) {
        let patch = std::mem::take(&mut level.bypass_change_detection().pending);
        commands.queue(move |world: &mut World| {
            if catch_up(world, entity, Some(&patch)).is_some() {
                world.trigger(LevelEdited { entity, patch });
            }
        });
    }
}
