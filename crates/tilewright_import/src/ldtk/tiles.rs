//! Sorts LDtk's list of tiles into the grid and the loose ones, keeping what is drawn over what.

use glam::IVec2;
use tilewright_level::{
    CellRect, Cells, Flip, Geometry, Grid, LooseTile, PixelRect, Tile, Tileset,
};

use super::json;
use crate::bad_tiles::{BadTiles, no_such_tile};

pub(super) fn place<'a>(
    listed: impl Iterator<Item = &'a json::Tile>,
    (index, tileset): (usize, &Tileset),
    geometry: Geometry,
    cells: &mut Cells,
    bad: &mut BadTiles,
) {
    let geometry = Geometry::new(geometry.cell_size);
    let cell_size = geometry.cell_size.as_ivec2();
    let spills = tileset.tile_size.cmpgt(geometry.cell_size).any();
    // Loose tiles are drawn last, so a later tile that touches one has to be loose too.
    let mut covered = Grid::<bool>::default();
    let mut loose = Vec::new();
    for (order, listed) in listed.enumerate() {
        let pixel = IVec2::from(listed.px).clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28));
        let cell = (pixel + cell_size / 2).div_euclid(cell_size);
        let offset = pixel - cell * cell_size;
        let flip = Flip {
            horizontal: listed.flips & 1 != 0,
            vertical: listed.flips & 2 != 0,
            ..Flip::NONE
        };
        let Some(tile) = Tile::new(index, listed.id, flip).filter(|_| tileset.contains(listed.id))
        else {
            bad.add(cell, || no_such_tile(listed.id, tileset));
            continue;
        };
        let plain = offset == IVec2::ZERO && listed.alpha >= 1.0 && !spills;
        if plain && !covered.get(cell) && cells.tiles.get(cell).is_none() {
            cells.tiles.set(cell, Some(tile));
            continue;
        }
        loose.push(LooseTile {
            cell,
            offset,
            tile,
            opacity: listed.alpha.clamp(0.0, 1.0),
            order: order as u32,
        });
        if !spills {
            let touched: CellRect =
                geometry.cells_under(PixelRect::new(pixel.as_vec2(), cell_size.as_vec2()));
            touched
                .intersection(CellRect::of_cell(cell).grown(1))
                .cells()
                .for_each(|cell| covered.set(cell, true));
        }
    }
    cells.loose = loose.into_iter().collect();
}
