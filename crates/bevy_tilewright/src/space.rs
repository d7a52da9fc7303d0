//! Between a level's pixels, with y down, and its entity's space, with y up.

use bevy::prelude::*;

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

/// The z of an enemy, which is over all of its layer's art.
pub(crate) fn enemy_z(layer: usize, height: f32) -> f32 {
    art_z(layer, height) + 0.5
}

pub(crate) fn color(color: tilewright_level::Color) -> Srgba {
    Srgba::from_u8_array(color.to_array())
}
