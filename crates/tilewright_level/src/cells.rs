use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::{AutoLayer, CellRect, Grid, LooseTiles, Pieces, Tile};

/// What a tile, IntGrid or auto layer holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    /// The cells that it has. In an infinite map, that is all that the limits allow.
    pub area: CellRect,
    /// Each cell's lowest tile, where it sits squarely on the grid at full opacity.
    pub tiles: Grid<Option<Tile>>,
    /// All other tiles, and all those of a layer with `auto`. They are drawn after `tiles`.
    pub loose: LooseTiles,
    /// The values of an IntGrid layer, or the characters of a text map.
    pub values: Option<IntGrid>,
    /// The LDtk rules that its tiles come from.
    pub auto: Option<Arc<AutoLayer>>,
    /// What neighbour rules chose. A layer that `tilewright autotile` added holds only these.
    pub pieces: Pieces,
    /// The point that a tile of another size shares with its cell, as a fraction of both:
    /// (0, 1) is bottom left.
    pub tile_anchor: Vec2,
}

impl Cells {
    /// The tiles that the designer or the editor put in a cell, lowest first.
    pub fn tiles_at(&self, cell: IVec2) -> impl Iterator<Item = Tile> {
        self.tiles.get(cell).into_iter().chain(self.loose.at(cell).iter().map(|loose| loose.tile))
    }

    /// A cell's IntGrid value, or 0.
    pub fn value_at(&self, cell: IVec2) -> u32 {
        self.values.as_ref().map_or(0, |values| values.grid.get(cell))
    }

    /// Every tile that the designer or the editor put in the layer, with its cell.
    pub fn all_tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let on_grid = self.tiles.iter().filter_map(|(cell, tile)| Some((cell, tile?)));
        on_grid.chain(self.loose.iter().map(|loose| (loose.cell, loose.tile)))
    }

    /// The chunks that hold its tiles and values, as blocks of cells, with repeats.
    pub fn blocks(&self) -> impl Iterator<Item = CellRect> {
        let values = self.values.iter().flat_map(|values| values.grid.blocks());
        self.tiles.blocks().chain(self.loose.blocks()).chain(values)
    }

    /// Blocks that hold every cell whose tiles or value differ.
    pub fn differences(&self, other: &Self) -> Vec<CellRect> {
        let no_values = Grid::default();
        let [ours, theirs] = [self, other]
            .map(|cells| cells.values.as_ref().map_or(&no_values, |values| &values.grid));
        [
            self.tiles.differences(&other.tiles),
            self.loose.differences(&other.loose),
            ours.differences(theirs),
        ]
        .concat()
    }
}

/// A number for each cell, and what the numbers mean.
#[derive(Clone, Debug, PartialEq)]
pub struct IntGrid {
    /// 0 is empty.
    pub grid: Grid<u32>,
    /// The place of its legend in [`Definitions::legends`](crate::Definitions).
    pub legend: usize,
}
