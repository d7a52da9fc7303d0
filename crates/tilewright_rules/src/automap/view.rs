//! The input layers around an area, as a rule map sees them.

use glam::IVec2;
use tilewright_level::{Border, CellRect, Level, Tile};

/// A dense copy, so that rules can match at once, each blind to the others' output.
pub(super) struct View {
    block: CellRect,
    /// The level's cells, and what is seen beyond them. An infinite level has no edge.
    edge: Option<(CellRect, Border)>,
    /// By the layers that the rule map reads, row by row. One that the level lacks is empty.
    layers: Vec<Vec<Option<Tile>>>,
}

impl View {
    pub(super) fn new(
        level: &Level,
        layers: &[Option<usize>],
        block: CellRect,
        edge: Option<(CellRect, Border)>,
    ) -> Self {
        let copy = |layer: &Option<usize>| {
            let cells = layer.and_then(|index| level.layers[index].cells());
            cells.map(|cells| cells.tiles.read_block(block)).unwrap_or_default()
        };
        Self { block, edge, layers: layers.iter().map(copy).collect() }
    }

    #[inline]
    pub(super) fn get(&self, layer: usize, cell: IVec2) -> Option<Tile> {
        let slot = self.slot(cell).or_else(|| match self.edge? {
            (cells, Border::Nearest) => self.slot(cell.min(cells.max - 1).max(cells.min)),
            (_, Border::Wrap) => self.slot(self.wrapped(cell)),
            (_, Border::Empty) => None,
        });
        *self.layers[layer].get(slot?)?
    }

    pub(super) fn set(&mut self, layer: usize, cell: IVec2, tile: Option<Tile>) {
        if let Some(slot) = self.slot(cell).and_then(|slot| self.layers[layer].get_mut(slot)) {
            *slot = tile;
        }
    }

    /// Where output for a cell goes.
    pub(super) fn wrapped(&self, cell: IVec2) -> IVec2 {
        match self.edge {
            Some((cells, Border::Wrap)) => cell.rem_euclid(cells.size().max(IVec2::ONE)),
            _ => cell,
        }
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> Option<usize> {
        let (at, size) = ((cell - self.block.min).as_uvec2(), self.block.size().as_uvec2());
        (at.x < size.x && at.y < size.y).then(|| at.y as usize * size.x as usize + at.x as usize)
    }
}
