use glam::IVec2;

use crate::{CellRect, Grid, Tile};

/// The tiles that neighbour rules chose for a layer. They give no cell a role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pieces {
    /// The cells whose own tiles are not drawn.
    pub replaced: Grid<bool>,
    /// Drawn under `main`.
    pub beneath: Grid<Option<Tile>>,
    /// Drawn in place of the cells' own tiles.
    pub main: Grid<Option<Tile>>,
    /// Drawn over those, bottom first, each centred on the top left corner of its cell.
    pub corners: Vec<Grid<Option<Tile>>>,
    /// Drawn over all else.
    pub over: Grid<Option<Tile>>,
}

impl Pieces {
    /// Its grids of tiles, bottom first.
    pub fn plies(&self) -> impl Iterator<Item = &Grid<Option<Tile>>> {
        [&self.beneath, &self.main].into_iter().chain(&self.corners).chain([&self.over])
    }

    /// Those of one cell and of its top left corner, lowest first.
    pub fn at(&self, cell: IVec2) -> impl Iterator<Item = Tile> {
        self.plies().filter_map(move |ply| ply.get(cell))
    }

    /// The chunks that hold them, as blocks of cells, with repeats.
    pub fn blocks(&self) -> impl Iterator<Item = CellRect> {
        self.plies().flat_map(Grid::blocks)
    }
}
