use std::sync::Arc;

use tilewright_level::{Layer, Level, Patch};

use crate::{Markers, Paths, autotile::Autotiler};

/// A level in play: what its file says, with the pieces and paths that follow from it.
#[derive(Debug)]
pub struct LiveLevel {
    level: Level,
    paths: Arc<Paths>,
    autotiler: Autotiler,
}

impl LiveLevel {
    /// Autotiles a level and finds its paths.
    pub fn new(base: &Level) -> Self {
        let (mut level, paths, autotiler) = (base.clone(), Paths::new(base), Autotiler::new(base));
        for (index, layer) in level.layers.iter_mut().enumerate() {
            let pieces = autotiler.fill(index, layer, &paths);
            if let Some(cells) = layer.cells_mut() {
                cells.pieces = pieces;
            }
        }
        Self { level, paths: Arc::new(paths), autotiler }
    }

    /// The level, with its autotiled pieces.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Its paths. The `Arc` stays the same one until they change.
    pub fn paths(&self) -> &Arc<Paths> {
        &self.paths
    }

    /// Changes to another version of the level, working only around what differs. The patch that
    /// it returns includes the pieces that changed.
    pub fn reload(&mut self, base: &Level) -> Patch {
        let mut patch = Patch::between(&self.level, base);
        if patch.touches_everything() {
            *self = Self::new(base);
            return patch;
        }
        let moved = self.markers_differ(base, &patch);
        if moved {
            let paths = Paths::new(base);
            if !paths.layers().eq(self.paths.layers()) {
                // Ramps everywhere lead to other layers now.
                *self = Self::new(base);
                return Patch { layout: true, ..patch };
            }
            self.paths = Arc::new(paths);
        }

        let old = std::mem::replace(&mut self.level, base.clone());
        for (mut old, new) in old.layers.into_iter().zip(&mut self.level.layers) {
            if let (Some(old), Some(new)) = (old.cells_mut(), new.cells_mut()) {
                new.pieces = std::mem::take(&mut old.pieces);
            }
        }
        for changed in patch.layers.clone() {
            let across_ramps = self.paths.layers().filter(|&index| moved && index != changed.index);
            for index in across_ramps.chain([changed.index]) {
                let Some(cells) = self.level.layers[index].cells_mut() else { continue };
                for block in &changed.cells {
                    let redrawn = self.autotiler.refill(index, cells, block.grown(1), &self.paths);
                    if !redrawn.is_empty() {
                        patch.add_cells(index, redrawn);
                    }
                }
            }
        }
        patch
    }

    fn markers_differ(&self, new: &Level, patch: &Patch) -> bool {
        let filter = Markers::filter(&new.definitions);
        patch.layers.iter().any(|changed| {
            let [old, new] = [&self.level, new]
                .map(|level| level.layers.get(changed.index).and_then(Layer::cells));
            let mut cells = changed.cells.iter().flat_map(|block| block.cells());
            old.zip(new).is_some_and(|(old, new)| {
                cells.any(|cell| filter.at(old, cell) != filter.at(new, cell))
            })
        })
    }
}
