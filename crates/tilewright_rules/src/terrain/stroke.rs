//! One stroke of the terrain brush: the painted cells, then outwards until all neighbours agree.

use std::collections::VecDeque;

use glam::IVec2;
use tilewright_level::{CellRect, CellSet, Cells, Grid, Spot, TerrainKind, Tile};

use super::{
    lattice::{Lattice, point_of, squares_at},
    palette::{Palette, Spots, Wish},
};
use crate::draft::Fill;

pub(super) struct Stroke<'a> {
    palette: &'a mut Palette,
    cells: &'a Cells,
    lattice: Lattice,
    /// The spots that the set's tiles have to agree at.
    spots: Vec<Spot>,
    /// By point, the terrain that it has to have.
    firm: Grid<Option<u8>>,
    /// The squares that are painted, or in the queue, or done.
    seen: CellSet,
    /// Squares that no longer fit, each with its distance from the painted ones.
    queue: VecDeque<(IVec2, u32)>,
    tiles: Vec<(IVec2, Fill)>,
}

impl<'a> Stroke<'a> {
    pub(super) fn new(
        palette: &'a mut Palette,
        kind: TerrainKind,
        cells: &'a Cells,
        lattice: Lattice,
    ) -> Self {
        Self {
            palette,
            cells,
            lattice,
            spots: Spot::ALL.into_iter().filter(|&spot| kind.uses(spot)).collect(),
            firm: Grid::default(),
            seen: CellSet::default(),
            queue: VecDeque::new(),
            tiles: Vec::new(),
        }
    }

    /// The new tiles after painting some spots of each cell in `area`, or `None` if a painted cell
    /// has no tile that fits. With `shared`, all cells that have one of those spots count as painted.
    pub(super) fn paint(
        mut self,
        area: CellRect,
        (spots, shared): (&[Spot], bool),
        terrain: u8,
    ) -> Option<Vec<(IVec2, Fill)>> {
        for square in area.cells().map(|cell| self.lattice.square_of(cell)) {
            self.seen.insert(square);
            for point in spots.iter().map(|&spot| point_of(square, spot)) {
                self.firm.set(point, Some(terrain));
                self.seen.extend(squares_at(point).map(|(square, _)| square).filter(|_| shared));
            }
        }
        for square in self.seen.sorted() {
            // Where nothing is painted yet and the set has no tiles that fade out, it spreads.
            let fits = !self.cells.area.contains(self.lattice.cell_of(square))
                || self.settle(square, 0, 0)
                || self.settle(square, 0, terrain);
            fits.then_some(())?;
        }
        // As in the editor, a neighbour for which the set has no tile stays as it is.
        while let Some((square, distance)) = self.queue.pop_front() {
            self.settle(square, distance, 0);
        }
        Some(self.tiles)
    }

    fn tile_at(&self, square: IVec2) -> Option<Tile> {
        self.cells.tiles.get(self.lattice.cell_of(square))
    }

    fn spots_at(&self, square: IVec2) -> Option<Spots> {
        self.palette.spots_of(self.tile_at(square)?)
    }

    /// Gives a square the tile that fits the firm points and changes the others least. `unknown` is
    /// the terrain for points that no tile says anything about.
    fn settle(&mut self, square: IVec2, distance: u32, unknown: u8) -> bool {
        let own = self.spots_at(square);
        let mut wish = Wish { spots: [0; 8], firm: [false; 8] };
        for (at, point) in self.spots.iter().map(|&spot| (spot as usize, point_of(square, spot))) {
            let around = || {
                squares_at(point)
                    .find_map(|(other, spot)| Some(self.spots_at(other)?[spot as usize]))
            };
            let firm = self.firm.get(point);
            wish.spots[at] = firm.or(own.map(|spots| spots[at])).or_else(around).unwrap_or(unknown);
            wish.firm[at] = firm.is_some();
        }
        let cell = self.lattice.cell_of(square);
        let mut spots = own.unwrap_or_default();
        if spots != wish.spots {
            let Some((tile, picked)) = self.palette.pick(wish, cell) else { return false };
            self.tiles.push((cell, Fill { value: 0, tile }));
            spots = picked;
        }
        // Sides first, since they leave the corners between them less choice.
        for corners in [false, true] {
            for spot in Spot::ALL.into_iter().filter(|spot| spot.is_corner() == corners) {
                self.firm.set(point_of(square, spot), Some(spots[spot as usize]));
                if distance <= self.palette.reach {
                    self.notice(square, spot, spots, distance + 1);
                }
            }
        }
        true
    }

    /// Queues the neighbour beyond a spot if it disagrees. One with another set's tile is left alone.
    fn notice(&mut self, square: IVec2, side: Spot, spots: Spots, distance: u32) {
        let next = square + side.step();
        if self.seen.contains(next) || !self.cells.area.contains(self.lattice.cell_of(next)) {
            return;
        }
        let Some(theirs) =
            self.tile_at(next).map_or(Some([0; 8]), |tile| self.palette.spots_of(tile))
        else {
            return;
        };
        let disagree = self.spots.iter().any(|&spot| {
            let mut sharing = squares_at(point_of(square, spot));
            sharing.any(|(other, there)| {
                other == next && theirs[there as usize] != spots[spot as usize]
            })
        });
        if disagree {
            self.seen.insert(next);
            self.queue.push_back((next, distance));
        }
    }
}
