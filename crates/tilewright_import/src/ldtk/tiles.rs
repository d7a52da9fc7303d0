//! Sorts LDtk's lists of tiles into the grid and the loose ones, keeping what is drawn over what.

use glam::IVec2;
use tilewright_level::{
    AutoLayer, CellRect, Cells, Flip, Geometry, Grid, LooseTile, PixelRect, Tile, Tileset,
};

use super::{json, rules::LayerRules};
use crate::bad_tiles::BadTiles;

pub(super) struct Placer<'a> {
    pub index: usize,
    pub tileset: &'a Tileset,
    pub geometry: Geometry,
    pub bad: BadTiles,
}

impl Placer<'_> {
    pub(super) fn by_hand<'a>(
        &mut self,
        listed: impl Iterator<Item = &'a json::Tile>,
        cells: &mut Cells,
    ) {
        let geometry = Geometry::new(self.geometry.cell_size);
        let spills = self.tileset.tile_size.cmpgt(geometry.cell_size).any();
        // Loose tiles are drawn last, so a later tile that touches one has to be loose too.
        let mut covered = Grid::<bool>::default();
        let mut loose = Vec::new();
        for (order, listed) in (0..).zip(listed) {
            let Some(placed @ LooseTile { cell, .. }) = self.convert(listed, order) else {
                continue;
            };
            let plain = placed.offset == Default::default() && placed.opacity >= 1.0 && !spills;
            if plain && !covered.get(cell) && cells.tiles.get(cell).is_none() {
                cells.tiles.set(cell, Some(placed.tile));
                continue;
            }
            loose.push(placed);
            if !spills {
                let square = geometry.pixels_of(CellRect::of_cell(cell));
                let square: PixelRect = square.moved(placed.offset.as_vec2());
                let touched = geometry.cells_under(square);
                let touched = touched.intersection(CellRect::of_cell(cell).grown(1));
                touched.cells().for_each(|cell| covered.set(cell, true));
            }
        }
        cells.loose = loose.into_iter().collect();
    }

    /// Notes where each tile's rule matched, and numbers it as that rule would, so that an edit can
    /// put new tiles among the baked ones.
    pub(super) fn by_rules(&mut self, layer: &json::Layer, rules: &LayerRules, cells: &mut Cells) {
        let columns = layer.columns.max(1);
        let mut next_order = 0;
        let place = |listed: &json::Tile| {
            let mut placed = self.convert(listed, next_order)?;
            if let [Some(uid), Some(number)] = listed.data.0 {
                let number = number as u32;
                let origin = glam::UVec2::new(number % columns, number / columns).as_ivec2();
                let order =
                    rules.places.get(&uid.into()).map(|&rule| AutoLayer::order(rule, origin, 0));
                placed = placed.placed_from(origin.max(IVec2::ZERO));
                // The file's order holds even where it is not the rules'.
                placed.order = placed.order.max(order.unwrap_or(0));
            }
            next_order = placed.order.saturating_add(1);
            Some(placed)
        };
        cells.loose = layer.auto_layer_tiles.iter().filter_map(place).collect();
    }

    #[inline]
    fn convert(&mut self, listed: &json::Tile, order: u64) -> Option<LooseTile> {
        let pixel = pixel_of(listed);
        let size = self.geometry.cell_size.as_ivec2();
        let (horizontal, vertical) = (listed.flips & 1 != 0, listed.flips & 2 != 0);
        let flip = Flip { horizontal, vertical, ..Flip::NONE };
        let tile =
            Tile::new(self.index, listed.id, flip).filter(|_| self.tileset.contains(listed.id));
        if tile.is_none() {
            let cell = (pixel + size / 2).div_euclid(size);
            self.bad.add(cell, || self.tileset.describe_missing(listed.id));
        }
        Some(LooseTile::at_pixel(pixel, size, tile?, listed.alpha.clamp(0.0, 1.0), order))
    }
}

/// Stays far from the ends of `i32`, so that arithmetic on it is safe.
pub(super) fn pixel_of(listed: &json::Tile) -> IVec2 {
    IVec2::from(listed.px).clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28))
}
