//! Between a level's pixels, with y down, and its entity's space, with y up.

use bevy::prelude::*;
use tilewright_level::PixelRect;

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

pub(crate) fn local_rect(pixels: PixelRect) -> Rect {
    Rect::from_corners(pixel_to_local(pixels.min), pixel_to_local(pixels.max))
}

/// A point of the world in the space of an entity that has this place.
pub(crate) fn to_local(place: &GlobalTransform, point: Vec2) -> Vec2 {
    place.affine().inverse().transform_point3(point.extend(place.translation().z)).truncate()
}

/// A point in the space of an entity that has this place, in the world.
pub(crate) fn to_world(place: &GlobalTransform, point: Vec2) -> Vec2 {
    place.transform_point(point.extend(0.0)).truncate()
}

/// The one whose area is nearest to a point of the world. Each area is in the space of its place.
pub(crate) fn nearest<T>(
    all: impl Iterator<Item = (T, GlobalTransform)>,
    area_of: impl Fn(&T) -> Rect,
    point: Vec2,
) -> Option<(T, GlobalTransform)> {
    let distance = |(own, place): &(T, GlobalTransform)| {
        let (area, local) = (area_of(own), to_local(place, point));
        local.distance_squared(local.max(area.min).min(area.max))
    };
    all.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(crate) fn color(color: tilewright_level::Color) -> Srgba {
    Srgba::from_u8_array(color.to_array())
}
