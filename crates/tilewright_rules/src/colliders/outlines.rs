//! The borders of solid areas, with one segment for each straight stretch.
//!
//! A segment belongs to the chunk of the solid cell at which it begins, however far it runs.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use tilewright_level::{CellSet, CellShape, Grid, Side};

use super::Chunk;

pub(super) struct Outlines<'a> {
    pub(super) solid: &'a Grid<bool>,
    pub(super) shape: &'a CellShape,
}

impl Outlines<'_> {
    /// The segments that begin in a chunk.
    pub(super) fn of_chunk(&self, chunk: Chunk) -> Vec<[Vec2; 2]> {
        let mut edges = Vec::new();
        for (cell, _) in self.solid.within(chunk.cells()) {
            for side in Side::all(self.shape.geometry.sides()) {
                if self.solid.get(self.beyond(cell, side))
                    || self.before(cell, side).is_some_and(|before| self.is_border(before, side))
                {
                    continue;
                }
                let mut last = cell;
                while let Some(next) = self.after(last, side)
                    && self.is_border(next, side)
                {
                    last = next;
                }
                edges.push([self.shape.side(cell, side)[0], self.shape.side(last, side)[1]]);
            }
        }
        edges.retain(|[from, to]| from != to);
        edges
    }

    /// The chunks whose segments can differ, now that these cells became or stopped being solid.
    pub(super) fn chunks_reached(&self, changed: &CellSet) -> BTreeSet<Chunk> {
        let (mut chunks, sides) = (BTreeSet::new(), self.shape.geometry.sides());
        // Each border is one of these sides of just one cell.
        for side in (0..sides / 2).map(Side) {
            let both = |cell| [cell, self.beyond(cell, side.opposite(sides))];
            let toggled: CellSet = changed.iter().flat_map(both).collect();
            for cell in toggled.iter() {
                // Another toggled border further back finds the beginning by itself.
                let mut first = cell;
                while let Some(before) = self.before(first, side)
                    && !toggled.contains(before)
                    && self.is_border(before, side)
                {
                    first = before;
                }
                for cell in [first, cell].into_iter().chain(self.after(cell, side)) {
                    chunks.extend([cell, self.beyond(cell, side)].map(Chunk::of));
                }
            }
        }
        chunks
    }

    /// Either of the two cells may be the solid one, so a line runs on between diagonal neighbours.
    fn is_border(&self, cell: IVec2, side: Side) -> bool {
        self.solid.get(cell) != self.solid.get(self.beyond(cell, side))
    }

    fn beyond(&self, cell: IVec2, side: Side) -> IVec2 {
        self.shape.geometry.neighbour(cell, side)
    }

    /// The cell whose side carries this one on in a straight line. A hexagon has none.
    fn after(&self, cell: IVec2, side: Side) -> Option<IVec2> {
        (self.shape.geometry.sides() == 4).then(|| self.beyond(cell, Side((side.0 % 2 + 3) % 4)))
    }

    fn before(&self, cell: IVec2, side: Side) -> Option<IVec2> {
        (self.shape.geometry.sides() == 4).then(|| self.beyond(cell, Side(side.0 % 2 + 1)))
    }
}
