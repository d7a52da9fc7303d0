//! What single quads leave in the texels that they touch.

use glam::{Affine2, IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Color, Flip, Picture};

use super::ink::Ink;
use crate::{
    Images, Quad, View,
    canvas::{Canvas, Stamp},
};

/// A longer quad is sampled at some of its pixels only.
const EXACT_SIDE: f32 = 64.0;
/// A mark of more texels is made for each block anew, and only as far as it lies in that.
const MOST_KEPT_TEXELS: u64 = 64 * 64;

pub(super) struct Marks<'a> {
    images: &'a Images,
    tint: Color,
    /// Of a texel, in pixels: a power of two.
    side: u32,
    known: FxHashMap<Kind, Mark>,
}

/// All that a mark depends on.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    picture: Picture,
    flip: u32,
    size: [u32; 2],
    /// Where it starts within its first texel, in pixels.
    phase: IVec2,
}

struct Mark {
    /// Counted from the quad's first texel.
    texels: CellRect,
    inks: Vec<Ink>,
}

impl<'a> Marks<'a> {
    pub(super) fn new(images: &'a Images, tint: Color, side: u32) -> Self {
        Self { images, tint, side, known: FxHashMap::default() }
    }

    /// Adds a quad behind what the `inks` of a block of texels hold.
    #[inline]
    pub(super) fn add_behind(
        &mut self,
        quad: &Quad,
        opacity: f32,
        block: CellRect,
        inks: &mut [Ink],
    ) {
        let (bounds, side) = (quad.bounds(), IVec2::splat(self.side as i32));
        let halvings = self.side.trailing_zeros();
        let [corner, far] = [bounds.min, bounds.max].map(nearest_pixel);
        let (first, phase) = (corner >> halvings, corner & (side - 1));
        let size = (far - corner).clamp(IVec2::ONE, IVec2::splat(1 << 24));
        // Within one texel, it does not matter where.
        let phase = IVec2::select((phase + size).cmple(side), IVec2::ZERO, phase);
        let texels = CellRect::new(IVec2::ZERO, ((phase + size - 1) >> halvings) + 1);
        let block = block.moved(-first);

        let Self { images, tint, side, known } = self;
        let make = |texels| Mark::new(quad, images, *tint, *side, phase, texels);
        if texels.count() > MOST_KEPT_TEXELS {
            return make(texels.intersection(block)).add_behind(opacity, block, inks);
        }
        let kind = Kind {
            picture: quad.picture,
            flip: Flip::bits(quad.flip) | u32::from(quad.turn) << 4,
            size: size.as_uvec2().into(),
            phase,
        };
        known.entry(kind).or_insert_with(|| make(texels)).add_behind(opacity, block, inks);
    }
}

impl Mark {
    fn new(
        quad: &Quad,
        images: &Images,
        tint: Color,
        side: u32,
        phase: IVec2,
        texels: CellRect,
    ) -> Self {
        let mut inks = vec![Ink::default(); texels.count() as usize];
        let Some(image) = images.get(quad.picture.image).filter(|_| !inks.is_empty()) else {
            return Self { texels, inks };
        };
        let bounds = quad.bounds();
        // Each texel has this many samples along a side.
        let samples = (side as f32 * EXACT_SIDE / bounds.size().max_element())
            .ceil()
            .max(2.0)
            .min(side as f32);
        let (scale, samples) = (samples / side as f32, samples as i32);
        let own = CellRect {
            min: (phase.as_vec2() * scale).as_ivec2(),
            max: ((phase.as_vec2() + bounds.size()) * scale).ceil().as_ivec2(),
        };
        let pixels =
            own.intersection(CellRect { min: texels.min * samples, max: texels.max * samples });
        let mut canvas = Canvas::new(View { origin: Vec2::ZERO, scale, pixels });
        let Picture { corner, size, .. } = quad.picture;
        let at_phase = Quad { area: quad.area.moved(-bounds.min), ..*quad };
        canvas.stamp(
            &Stamp { corner, size, tint, ..Stamp::of(image) },
            Affine2::from_translation(phase.as_vec2()) * at_phase.placement(),
        );

        let share = (samples as f32).powi(-2);
        for (x, y, pixel) in canvas.pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
            let at = (pixels.min + UVec2::new(x, y).as_ivec2()) / samples - texels.min;
            inks[(at.y * texels.size().x + at.x) as usize].add_beside(pixel.0, share);
        }
        Self { texels, inks }
    }

    /// `block` is counted from the quad's first texel too.
    #[inline]
    fn add_behind(&self, opacity: f32, block: CellRect, inks: &mut [Ink]) {
        let both = self.texels.intersection(block);
        if both.is_empty() {
            return;
        }
        let run = |all: CellRect, y: i32| {
            let start = ((y - all.min.y) * all.size().x + both.min.x - all.min.x) as usize;
            start..start + both.size().x as usize
        };
        for y in both.min.y..both.max.y {
            for (ink, &own) in inks[run(block, y)].iter_mut().zip(&self.inks[run(self.texels, y)]) {
                ink.add_behind(own, opacity);
            }
        }
    }
}

#[inline]
fn nearest_pixel(point: Vec2) -> IVec2 {
    const FAR: Vec2 = Vec2::splat((1 << 29) as f32);
    // A cast cuts towards 0, and is much quicker than `floor`.
    let near = point.clamp(-FAR, FAR) + 0.5;
    near.as_ivec2() - IVec2::from(near.as_ivec2().as_vec2().cmpgt(near))
}
