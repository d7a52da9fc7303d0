//! A layer as it looks from far away: each texel is the mean of a square of its pixels.
//!
//! Each kind of quad is reduced once, and then only added up, so the cost does not grow with the
//! size of the tiles.

mod ink;
mod marks;

use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;
use tilewright_level::{CellRect, Geometry, Level, PixelRect};

use self::{ink::Ink, marks::Marks};
use crate::{Images, Painter};

/// The side of what is painted at once, in cells, so that its draw list stays in the cache.
const BLOCK_CELLS: u32 = 32;

/// Part of a layer at a lower resolution, with the layer's tint and opacity.
#[derive(Clone, Debug)]
pub struct Reduced {
    /// Which texels of the layer it holds.
    pub texels: CellRect,
    /// Their colours.
    pub pixels: RgbaImage,
    /// When an animation next changes it.
    pub valid_until: Option<Duration>,
}

impl Reduced {
    /// A layer is reduced no further than this.
    pub const MOST_HALVINGS: u8 = 22;

    /// With nothing in it.
    pub fn blank(texels: CellRect) -> Self {
        let size = texels.size().as_uvec2();
        Self { texels, pixels: RgbaImage::new(size.x, size.y), valid_until: None }
    }

    /// Whether it shows nothing, and never will.
    pub fn is_blank(&self) -> bool {
        self.valid_until.is_none() && self.pixels.pixels().all(|pixel| pixel[3] == 0)
    }

    /// Takes on a part that was drawn again.
    pub fn paste(&mut self, part: &Self) {
        let at = (part.texels.min - self.texels.min).as_i64vec2();
        image::imageops::replace(&mut self.pixels, &part.pixels, at.x, at.y);
        self.change_at(part.valid_until);
    }

    fn change_at(&mut self, time: Option<Duration>) {
        self.valid_until = self.valid_until.into_iter().chain(time).min();
    }
}

impl Painter {
    /// Draws `texels` of a layer of cells. Each is as wide and high as a pixel that was doubled
    /// `halvings` times, and texel 0,0 starts at pixel 0,0. Neighbouring parts make the whole picture.
    pub fn reduce(
        &self,
        level: &Level,
        images: &Images,
        texels: CellRect,
        halvings: u8,
        time: Duration,
    ) -> Reduced {
        let mut reduced = Reduced::blank(texels);
        let Some(layer) = level.layers.get(self.layer) else { return reduced };
        let side = 1 << halvings.min(Reduced::MOST_HALVINGS);
        let grid = Geometry::new(UVec2::splat(side));
        let painted = texels.intersection(grid.cells_under(self.extent()));
        let block_side =
            (layer.geometry.cell_size.max_element() * BLOCK_CELLS / side).clamp(1, 128) as i32;
        let (mut marks, mut inks) = (Marks::new(images, layer.style.tint, side), Vec::new());
        for block in painted.in_blocks_of(block_side).cells() {
            let block =
                CellRect::new(block * block_side, IVec2::splat(block_side)).intersection(painted);
            let list = self.paint(level, grid.pixels_of(block), time);
            reduced.change_at(list.valid_until);
            if list.quads.is_empty() {
                continue;
            }
            inks.clear();
            inks.resize(block.count() as usize, Ink::default());
            for quad in list.quads.iter().rev() {
                marks.add_behind(quad, quad.opacity * layer.style.opacity, block, &mut inks);
            }
            let width = block.size().x as usize;
            for (y, row) in (block.min.y..).zip(inks.chunks_exact(width)) {
                let first = IVec2::new(block.min.x, y);
                let start = (first - texels.min).as_uvec2();
                let start = start.y as usize * texels.size().x as usize + start.x as usize;
                let pixels = &mut reduced.pixels.as_chunks_mut().0[start..start + width];
                pixels.iter_mut().zip(row).for_each(|(pixel, ink)| *pixel = ink.color(1.0));
            }
            for texel in on_far_edges(level.header.bounds, grid, block) {
                let inside = grid.pixels_of(texel.into()).intersection(level.header.bounds).size();
                let (ink, at) = (texel - block.min, (texel - texels.min).as_uvec2());
                let ink = inks[ink.y as usize * width + ink.x as usize];
                reduced.pixels[at.into()].0 =
                    ink.color((inside / Vec2::splat(side as f32)).element_product());
            }
        }
        reduced
    }
}

/// The texels of a block in which a level ends, on its right or at its bottom. They are filled as
/// if it went on, or there would be a seam between the levels of a world.
fn on_far_edges(bounds: PixelRect, grid: Geometry, block: CellRect) -> impl Iterator<Item = IVec2> {
    let all = grid.cells_under(bounds);
    let column = CellRect { min: all.min.with_x(all.max.x - 1), ..all };
    let row = CellRect { min: all.min.with_y(all.max.y - 1), ..all };
    [column, row].into_iter().flat_map(move |edge| edge.intersection(block).cells())
}
