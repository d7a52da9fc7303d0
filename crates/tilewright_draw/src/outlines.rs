//! Lines that explain a level, and those of its objects.

use std::f32::consts::TAU;

use glam::Vec2;
use tilewright_level::{Color, Layer, Object, PixelRect, Shape};

const POINT_RADIUS: f32 = 4.0;

/// A line through some of a level's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// A closed line ends where it began.
    pub points: Vec<Vec2>,
    /// Its colour.
    pub color: Color,
    /// Whether the inside is shaded.
    pub filled: bool,
}

/// A box whose corners are rounded by `radii`, which makes ellipses and capsules too.
fn rounded(area: PixelRect, radii: Vec2) -> Vec<Vec2> {
    const STEPS: usize = 12;
    let [top_left, top_right, bottom_right, bottom_left] = area.grown(-radii).corners();
    let arcs = [bottom_right, bottom_left, top_left, top_right].into_iter().enumerate();
    let arc = |(quarter, center): (usize, Vec2)| {
        (0..=STEPS).map(move |step| {
            center
                + radii
                    * Vec2::from_angle(TAU / 4.0 * (quarter as f32 + step as f32 / STEPS as f32))
        })
    };
    closed(arcs.flat_map(arc).collect())
}

pub(crate) fn closed(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.extend(points.first().copied());
    points
}

pub(crate) fn square(center: Vec2, radius: f32) -> PixelRect {
    PixelRect::new(center - radius, Vec2::splat(2.0 * radius))
}

pub(crate) fn circle(center: Vec2, radius: f32) -> Vec<Vec2> {
    rounded(square(center, radius), Vec2::splat(radius))
}

pub(crate) fn object_outline(layer: &Layer, object: &Object) -> Outline {
    let area = object.own_box();
    let on_screen = |point| object.pixel_of(point, layer.geometry);
    let points = match &object.shape {
        Shape::Polygon(corners) => closed(corners.clone()),
        Shape::Polyline(corners) => corners.clone(),
        _ if object.size == Vec2::ZERO => {
            return Outline {
                points: circle(on_screen(Vec2::ZERO), POINT_RADIUS),
                color: object.color,
                filled: true,
            };
        }
        Shape::Ellipse => rounded(area, object.size / 2.0),
        Shape::Capsule => rounded(area, Vec2::splat(object.size.min_element() / 2.0)),
        _ => closed(area.corners().into()),
    };
    Outline {
        points: points.into_iter().map(on_screen).collect(),
        color: object.color,
        filled: !matches!(object.shape, Shape::Polyline(_)),
    }
}
