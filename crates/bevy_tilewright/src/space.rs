//! Between a level's pixels, with y down, and its entity's space, with y up.

use bevy::prelude::*;
use tilewright_level::Level;

/// Moves pictures right and down, in pixels, so that an edge on a pixel's middle rounds as in Tiled.
pub(crate) const EDGE_NUDGE: f32 = 1.0 / 128.0;
/// Makes a pixel between two texels take the earlier one, as in Tiled.
pub(crate) const TEXEL_BIAS: f32 = 1.0 / 256.0;

/// A level's pixel as a point in its entity's space.
pub fn pixel_to_local(pixel: Vec2) -> Vec2 {
    Vec2::new(pixel.x, -pixel.y)
}

/// A point in a level entity's space as a pixel of the level.
pub fn local_to_pixel(point: Vec2) -> Vec2 {
    pixel_to_local(point)
}

/// The z of something in a layer. `height` runs from 0 to 1 within the layer.
pub(crate) fn art_z(layer: usize, height: f32) -> f32 {
    layer as f32 + 0.4 * height
}

/// Puts what is lower on the screen in front.
#[derive(Clone, Copy)]
pub(crate) struct Depths {
    top: f32,
    per_pixel: f32,
}

impl Depths {
    pub(crate) fn of(level: &Level) -> Self {
        let bounds = level.header.bounds;
        Self { top: bounds.min.y, per_pixel: 1.0 / bounds.size().y.max(1.0) }
    }

    /// The place of something that stands on a layer, over all its art.
    #[inline]
    pub(crate) fn standing(self, layer: usize, pixel: Vec2) -> Vec3 {
        let down = ((pixel.y - self.top) * self.per_pixel).clamp(0.0, 1.0);
        pixel_to_local(pixel).extend(art_z(layer, down) + 0.5)
    }
}

pub(crate) fn color(color: tilewright_level::Color) -> Srgba {
    Srgba::from_u8_array(color.to_array())
}
