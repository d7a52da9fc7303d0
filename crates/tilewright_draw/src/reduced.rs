//! A layer as it looks from far away: each texel is the mean of a square of its pixels.
//!
//! Each kind of quad is reduced once, and then only added up, so the cost does not grow with the
//! size of the tiles.

mod ink;
mod marks;
mod parts;

use std::time::Duration;

use glam::{IVec2, UVec2};
use image::RgbaImage;
use tilewright_level::{CellRect, Geometry, Level, PixelRect};

use self::{ink::Ink, marks::Marks, parts::Parts};
use crate::{Images, Painter, Quad};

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

    fn fill(&mut self, block: CellRect, inks: &[Ink], level: PixelRect, grid: Geometry) {
        let [width, stride] = [block, self.texels].map(|cells| cells.size().x as usize);
        let first = (block.min - self.texels.min).as_usizevec2();
        let pixels = &mut self.pixels.as_chunks_mut().0[first.y * stride + first.x..];
        for (pixels, inks) in pixels.chunks_mut(stride).zip(inks.chunks(width)) {
            pixels.iter_mut().zip(inks).for_each(|(pixel, ink)| *pixel = ink.color(1.0));
        }
        for texel in on_far_edges(level, grid, block) {
            let inside =
                grid.pixels_of(texel.into()).intersection(level).size() / grid.cell_size.as_vec2();
            let at = (texel - block.min).as_usizevec2();
            pixels[at.y * stride + at.x] =
                inks[at.y * width + at.x].color(inside.element_product());
        }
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
        if painted.is_empty() {
            return reduced;
        }
        let parts = Parts::new(self, level, grid.pixels_of(painted), side);
        let (mut marks, mut inks) = (Marks::new(images, layer.style.tint, side), Vec::new());
        for (block, parts) in parts.by_block() {
            let block = block.intersection(painted);
            let area = grid.pixels_of(block);
            inks.clear();
            for part in parts {
                let list = self.paint(level, part.intersection(area), time);
                reduced.change_at(list.valid_until);
                // Several parts of one texel can list the same quad.
                let is_own = |quad: &&Quad| {
                    let middle = quad.area.center().min(area.max - 0.5).max(area.min);
                    middle.cmpge(part.min).all() && middle.cmplt(part.max).all()
                };
                let is_whole = part.intersection(area) == area;
                for quad in list.quads.iter().rev().filter(|quad| is_whole || is_own(quad)) {
                    inks.resize(block.count() as usize, Ink::default());
                    marks.add_behind(quad, quad.opacity * layer.style.opacity, block, &mut inks);
                }
            }
            if !inks.is_empty() {
                reduced.fill(block, &inks, level.header.bounds, grid);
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
