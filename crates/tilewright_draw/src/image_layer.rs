//! The draw list of an image layer.

use glam::{IVec2, UVec2, Vec2};
use tilewright_level::{CellRect, ImageLayer, Layer, Picture, PixelRect};

use crate::{MAX_QUAD_SIDE, Quad};

/// A larger picture is drawn in pieces of this side.
const PIECE: u32 = MAX_QUAD_SIDE / 2;

pub(crate) fn whole(layer: &Layer, image: &ImageLayer) -> Option<Quad> {
    let picture = image.picture?;
    let size = picture.size.as_vec2() * image.scale;
    (size.is_finite() && size.min_element() >= 0.5).then(|| Quad {
        repeat: image.repeat,
        ..Quad::new(picture, PixelRect::new(layer.geometry.offset, size))
    })
}

pub(crate) fn paint(layer: &Layer, image: &ImageLayer, area: PixelRect) -> Vec<Quad> {
    let Some(whole) = whole(layer, image).filter(|whole| whole.bounds().overlaps(area)) else {
        return Vec::new();
    };
    let copy_at = |pixel: Vec2| {
        Vec2::select(
            whole.repeat,
            ((pixel - whole.area.min) / whole.area.size()).floor(),
            Vec2::ZERO,
        )
    };
    let copy = |at: Vec2| Quad { area: whole.area.moved(at * whole.area.size()), ..whole };
    let first = copy_at(area.min);
    if whole.picture.size.max_element() <= MAX_QUAD_SIDE {
        // The nearest copy, so that its numbers stay small.
        return vec![copy(first)];
    }
    let copies = CellRect::new(
        IVec2::ZERO,
        ((copy_at(area.max) - first).min(Vec2::splat(255.0)) + 1.0).as_ivec2(),
    );
    copies.cells().flat_map(|at| pieces(copy(first + at.as_vec2()), image.scale, area)).collect()
}

fn pieces(copy: Quad, scale: Vec2, area: PixelRect) -> impl Iterator<Item = Quad> {
    let texel = |pixel: Vec2| {
        ((pixel - copy.area.min) / scale)
            .clamp(Vec2::ZERO, copy.picture.size.as_vec2())
            .min(Vec2::splat(1e9))
    };
    let seen = CellRect { min: texel(area.min).as_ivec2(), max: texel(area.max).ceil().as_ivec2() };
    seen.in_blocks_of(PIECE as i32).cells().map(move |piece| {
        let start = piece.as_uvec2() * PIECE;
        let size = copy.picture.size.saturating_sub(start).min(UVec2::splat(PIECE));
        let picture =
            Picture { corner: copy.picture.corner.saturating_add(start), size, ..copy.picture };
        Quad::new(
            picture,
            PixelRect::new(copy.area.min + start.as_vec2() * scale, size.as_vec2() * scale),
        )
    })
}
