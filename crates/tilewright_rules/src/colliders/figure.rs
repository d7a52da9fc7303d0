//! The shape that an editor gives an object, as collision shapes.

use glam::{Affine2, Mat2, Vec2};
use tilewright_level::{Geometry, Object, Shape};

use super::{CollisionShape, polygon, shape::around_segment};

/// No level reaches this far, and an engine's arithmetic would overflow.
const FAR: f32 = 1e9;

/// An object's own shapes, where `to` takes the points around its pivot.
pub(super) fn shapes_of(object: &Object, to: Affine2) -> Vec<CollisionShape> {
    let area = object.own_box();
    let (center, radii) = (area.center(), object.size.abs() / 2.0);
    let mut shapes = match &object.shape {
        Shape::Point | Shape::Text(_) => None,
        Shape::Rectangle => filled(&area.corners(), to),
        Shape::Polygon(corners) => filled(corners, to),
        Shape::Polyline(corners) => placed(corners, to).map(|mut corners| {
            corners.dedup();
            vec![CollisionShape::Edges(corners.array_windows().copied().collect())]
        }),
        Shape::Ellipse => {
            let stretch = Affine2::from_scale_angle_translation(radii, 0.0, center);
            rounded([Vec2::ZERO; 2], 1.0, to * stretch)
        }
        Shape::Capsule => {
            let reach = radii - radii.min_element();
            rounded([center - reach, center + reach], radii.min_element(), to)
        }
    }
    .unwrap_or_default();
    shapes.retain(CollisionShape::has_extent);
    shapes
}

/// How shapes that lie on the ground look on the screen.
pub(super) fn projection(geometry: Geometry) -> Affine2 {
    let (geometry, step) = (Geometry { offset: Vec2::ZERO, ..geometry }, geometry.object_step());
    let along = |axis: Vec2| {
        (geometry.project(axis * step) - geometry.project(Vec2::ZERO)) / axis.dot(step)
    };
    Affine2::from_mat2(Mat2::from_cols(along(Vec2::X), along(Vec2::Y)))
}

/// Exact for right angles, so that a rectangle stays one.
pub(super) fn rotation(degrees: f32) -> Affine2 {
    let way = Vec2::from_angle(degrees.to_radians());
    let way = if degrees % 90.0 == 0.0 { way.round() } else { way };
    Affine2::from_mat2(Mat2::from_cols(way, way.perp()))
}

fn placed(points: &[Vec2], to: Affine2) -> Option<Vec<Vec2>> {
    let points = points.iter().map(|&point| to.transform_point2(point));
    points.map(|point| point.abs().cmplt(Vec2::splat(FAR)).all().then_some(point)).collect()
}

fn filled(corners: &[Vec2], to: Affine2) -> Option<Vec<CollisionShape>> {
    Some(polygon::filled(&placed(corners, to)?))
}

/// A capsule or circle, which becomes a polygon where `to` squashes it.
fn rounded(ends: [Vec2; 2], radius: f32, to: Affine2) -> Option<Vec<CollisionShape>> {
    let [across, down] = [to.x_axis, to.y_axis];
    let unevenness = across.perp().distance(down).min(across.perp().distance(-down));
    if unevenness > 1e-4 * across.length() {
        return filled(&around_segment(ends, radius), to);
    }
    let radius = Some(radius * across.length()).filter(|&radius| radius < FAR)?;
    let ends: [Vec2; 2] = placed(&ends, to)?.try_into().ok()?;
    Some(vec![match ends[0] == ends[1] {
        true => CollisionShape::Circle { center: ends[0], radius },
        false => CollisionShape::Capsule { ends, radius },
    }])
}
