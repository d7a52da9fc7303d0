//! The squares of a layer that are painted at once: small enough for their draw list to stay in the
//! cache, and only where there are tiles.

use glam::{IVec2, UVec2};
use tilewright_level::{CellRect, CellSet, Geometry, Level, PixelRect};

use crate::Painter;

/// The side of a part, roughly, in cells, and at most in texels.
const PART_CELLS: u32 = 32;
const MOST_TEXELS: u32 = 128;
/// Fewer parts than this are all painted, which is quicker than finding the empty ones.
const FEW: u64 = 256;

pub(super) struct Parts {
    /// Its cells are the parts.
    grid: Geometry,
    /// The side of a texel in pixels. Like that of a part, it is a power of two.
    texel: u32,
    places: Vec<IVec2>,
}

impl Parts {
    pub(super) fn new(painter: &Painter, level: &Level, area: PixelRect, texel: u32) -> Self {
        let layer = &level.layers[painter.layer];
        let wanted = (layer.geometry.cell_size.max_element() * PART_CELLS)
            .max(painter.overhang.max_element() as u32);
        let grid = Geometry::new(UVec2::splat(wanted.min(texel * MOST_TEXELS).next_power_of_two()));
        let all = grid.cells_under(area);
        let places = match layer.cells().filter(|_| all.count() > FEW) {
            Some(cells) => {
                let blocks =
                    cells.tiles.blocks().chain(cells.pieces.blocks()).chain(cells.loose.blocks());
                let reached = blocks
                    .map(|block| grid.cells_under(painter.reach(level, block)).intersection(all));
                reached.collect::<CellSet>().iter().collect()
            }
            None => all.cells().collect(),
        };
        Self { grid, texel, places }
    }

    /// Blocks of texels that share no part, each with its parts: one, or several for a single texel.
    pub(super) fn by_block(mut self) -> Vec<(CellRect, Vec<PixelRect>)> {
        let (grid, part) = (self.grid, self.grid.cell_size.x);
        let [parts_across, texels_across] =
            [self.texel / part, part / self.texel].map(|count| IVec2::splat(count.max(1) as i32));
        let block_of = |place: &IVec2| place.div_euclid(parts_across);
        self.places.sort_unstable_by_key(|place| (block_of(place).to_array(), place.to_array()));
        let block = |places: &[IVec2]| {
            let texels = CellRect::new(block_of(&places[0]) * texels_across, texels_across);
            (texels, places.iter().map(|&place| grid.pixels_of(place.into())).collect())
        };
        self.places.chunk_by(|a, b| block_of(a) == block_of(b)).map(block).collect()
    }
}
