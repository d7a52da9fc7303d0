use std::sync::Arc;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::{
    CellRect, Grid, Tile,
    grid::{block_of, chunk_of, chunks_within},
};

/// What a tile, IntGrid or auto layer holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    /// Each cell's lowest tile, where it sits squarely on the grid at full opacity.
    pub tiles: Grid<Option<Tile>>,
    /// All other tiles. They are drawn after `tiles`.
    pub loose: LooseTiles,
    /// The values of an IntGrid layer.
    pub values: Option<IntGrid>,
    /// Tiles that autotile rules chose. Each is drawn in place of its cell's own tiles, and gives
    /// the cell no role.
    pub pieces: Grid<Option<Tile>>,
    /// The point that a tile of another size shares with its cell, as a fraction of both:
    /// (0, 1) is bottom left.
    pub tile_anchor: Vec2,
}

impl Cells {
    /// The tiles that the designer put in a cell, lowest first.
    pub fn tiles_at(&self, cell: IVec2) -> impl Iterator<Item = Tile> {
        self.tiles.get(cell).into_iter().chain(self.loose.at(cell).iter().map(|loose| loose.tile))
    }

    /// Every tile that the designer put in the layer, with its cell.
    pub fn all_tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let on_grid = self.tiles.iter().filter_map(|(cell, tile)| Some((cell, tile?)));
        on_grid.chain(self.loose.iter().map(|loose| (loose.cell, loose.tile)))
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

/// A tile that is stacked, shifted or translucent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseTile {
    /// The cell that it belongs to.
    pub cell: IVec2,
    /// Its shift from that cell in pixels, at most half a cell.
    pub offset: IVec2,
    /// The tile.
    pub tile: Tile,
    /// From 0 to 1.
    pub opacity: f32,
    /// Tiles of a higher order are drawn later.
    pub order: u32,
}

/// A layer's [`LooseTile`]s, by chunk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LooseTiles {
    /// Each list is sorted by row, column and order.
    chunks: FxHashMap<IVec2, Arc<[LooseTile]>>,
}

fn reading_order(cell: IVec2) -> (i32, i32) {
    (cell.y, cell.x)
}

impl LooseTiles {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Those of one cell, lowest first.
    pub fn at(&self, cell: IVec2) -> &[LooseTile] {
        let chunk = self.in_chunk(chunk_of(cell));
        let start = chunk.partition_point(|loose| reading_order(loose.cell) < reading_order(cell));
        let count = chunk[start..].partition_point(|loose| loose.cell == cell);
        &chunk[start..start + count]
    }

    /// Those of a block of cells.
    pub fn within(&self, block: CellRect) -> impl Iterator<Item = &LooseTile> {
        chunks_within(&self.chunks, block)
            .into_iter()
            .flat_map(|(_, tiles)| tiles.iter())
            .filter(move |loose| block.contains(loose.cell))
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &LooseTile> {
        self.chunks.values().flat_map(|chunk| chunk.iter())
    }

    /// A block, aligned to chunks, that holds them all.
    pub fn extent(&self) -> CellRect {
        self.chunks.keys().map(|&chunk| block_of(chunk)).fold(CellRect::default(), CellRect::union)
    }

    /// Ignores `order`, which one new tile renumbers across the whole layer.
    fn differences(&self, other: &Self) -> Vec<CellRect> {
        let unordered = |loose: &LooseTile| LooseTile { order: 0, ..*loose };
        let only_in_other = other.chunks.keys().filter(|chunk| !self.chunks.contains_key(chunk));
        let chunks = self.chunks.keys().chain(only_in_other).copied();
        chunks
            .filter(|&chunk| {
                !self
                    .in_chunk(chunk)
                    .iter()
                    .map(unordered)
                    .eq(other.in_chunk(chunk).iter().map(unordered))
            })
            .map(block_of)
            .collect()
    }

    fn in_chunk(&self, chunk: IVec2) -> &[LooseTile] {
        self.chunks.get(&chunk).map_or(&[], |tiles| tiles)
    }
}

impl FromIterator<LooseTile> for LooseTiles {
    fn from_iter<I: IntoIterator<Item = LooseTile>>(tiles: I) -> Self {
        let mut lists = FxHashMap::<IVec2, Vec<LooseTile>>::default();
        for loose in tiles {
            lists.entry(chunk_of(loose.cell)).or_default().push(loose);
        }
        let chunks = lists.into_iter().map(|(chunk, mut list)| {
            list.sort_unstable_by_key(|loose| (reading_order(loose.cell), loose.order));
            (chunk, list.into())
        });
        Self { chunks: chunks.collect() }
    }
}
