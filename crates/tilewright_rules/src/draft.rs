//! The one way in which brushes, rule maps and saved edits write to a level.

use glam::IVec2;
use tilewright_level::{CellRect, CellSet, Level, Tile};

use crate::{EditError, MAX_AREA};

pub(crate) fn within_limit(area: CellRect) -> Result<CellRect, EditError> {
    if area.count() > MAX_AREA { Err(EditError::TooLarge) } else { Ok(area) }
}

/// All that a cell holds after an edit, apart from what rules add.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fill {
    pub value: u32,
    pub tile: Option<Tile>,
}

impl Fill {
    pub(crate) fn of_tile(tile: Tile) -> Self {
        Self { value: 0, tile: Some(tile) }
    }
}

/// A level while its cells are being written, before rules and paths have caught up.
pub(crate) struct Draft<'a> {
    pub level: &'a mut Level,
    /// By layer.
    changed: Vec<CellSet>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(level: &'a mut Level) -> Self {
        Self { changed: vec![CellSet::default(); level.layers.len()], level }
    }

    /// Does nothing outside the layer.
    pub(crate) fn put(&mut self, layer: usize, cell: IVec2, fill: Fill) {
        let cells = self.level.layers[layer].cells_mut();
        let Some(cells) = cells.filter(|cells| cells.area.contains(cell)) else { return };
        let stacked = cells.auto.is_none() && !cells.loose.at(cell).is_empty();
        if stacked || fill != (Fill { value: cells.value_at(cell), tile: cells.tiles.get(cell) }) {
            cells.tiles.set(cell, fill.tile);
            cells.values.iter_mut().for_each(|values| values.grid.set(cell, fill.value));
            self.changed[layer].insert(cell);
        }
    }

    /// Counts a cell as changed, even if it is as it was.
    pub(crate) fn touch(&mut self, layer: usize, cell: IVec2) {
        self.changed[layer].insert(cell);
    }

    /// The changed cells of each layer.
    pub(crate) fn finish(self) -> Vec<CellSet> {
        for (layer, changed) in self.level.layers.iter_mut().zip(&self.changed) {
            if let Some(cells) = layer.cells_mut().filter(|cells| cells.auto.is_none()) {
                cells.loose.replace(changed, Vec::new());
            }
            if self.level.header.infinite && !changed.is_empty() {
                self.level.header.grow_around(changed.extent());
            }
        }
        self.changed
    }
}
