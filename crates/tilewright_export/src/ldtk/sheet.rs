//! LDtk cannot turn a tile, so pieces get an image in which each is already as it should be.

use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use tilewright_draw::Images;
use tilewright_level::{Definitions, Tile};
use twox_hash::XxHash64;

use crate::{ExportError, art};

const COLUMNS: u32 = 16;

pub(super) struct Sheet {
    ids: FxHashMap<Tile, u32>,
    pub side: u32,
    pub grid: UVec2,
    pub png: Vec<u8>,
}

impl Sheet {
    /// Of some tiles of one size, which can repeat.
    pub(super) fn new(
        tiles: impl Iterator<Item = Tile>,
        definitions: &Definitions,
        images: &Images,
    ) -> Result<Self, ExportError> {
        let mut tiles = Vec::from_iter(rustc_hash::FxHashSet::from_iter(tiles));
        tiles.sort_unstable_by_key(|tile| (tile.tileset(), tile.id(), tile.flip().bits()));
        let first = tiles.first().ok_or(ExportError::Unwritable("no rule gives a tile".into()))?;
        let tileset = &definitions.tilesets[first.tileset()];
        let count = tiles.len() as u32;
        let (side, grid) =
            (tileset.tile_size.x, UVec2::new(count.min(COLUMNS), count.div_ceil(COLUMNS)));
        let unusable = |cause: &str| {
            ExportError::Unreadable(format!("the pieces from `{}` {cause}", tileset.name))
        };
        if (grid * side).as_u64vec2().element_product() > tilewright_draw::MAX_IMAGE_PIXELS {
            return Err(unusable("do not fit in one image"));
        }
        let mut sheet =
            Self { ids: tiles.iter().copied().zip(0..).collect(), side, grid, png: Vec::new() };
        let mut pixels = RgbaImage::new(grid.x * side, grid.y * side);
        for tile in tiles {
            let source = definitions.tilesets[tile.tileset()]
                .picture(tile.id())
                .and_then(|picture| Some((picture.corner, images.get(picture.image)?)));
            let ((from, image), (_, to)) =
                (source.ok_or_else(|| unusable("have no image"))?, sheet.place_of(tile));
            let last = side as i32 - 1;
            for pixel in (0..side * side).map(|place| UVec2::new(place % side, place / side)) {
                // Doubled, so that the tile's middle is a whole number.
                let moved =
                    to + ((tile.flip().apply(pixel.as_ivec2() * 2 - last) + last) / 2).as_uvec2();
                let UVec2 { x, y } = from.saturating_add(pixel);
                image
                    .get_pixel_checked(x, y)
                    .into_iter()
                    .for_each(|&color| pixels.put_pixel(moved.x, moved.y, color));
            }
        }
        sheet.png = art::png(&pixels).map_err(|error| unusable(&error.to_string()))?;
        Ok(sheet)
    }

    /// After its content, so that it is never in the way of a later one.
    pub(super) fn file_name(&self, start: &str) -> String {
        format!("{start}_{:08x}.png", XxHash64::oneshot(0, &self.png) as u32)
    }

    pub(super) fn size(&self) -> UVec2 {
        self.grid * self.side
    }

    /// A piece's id in the sheet, and its top left pixel.
    pub(super) fn place_of(&self, tile: Tile) -> (u32, UVec2) {
        let id = self.ids.get(&tile).copied().unwrap_or(0);
        (id, UVec2::new(id % COLUMNS, id / COLUMNS) * self.side)
    }
}
