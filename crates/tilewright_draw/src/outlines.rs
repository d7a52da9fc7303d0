//! Lines that explain a level: the shapes of objects, and the routes of enemies.

use std::f32::consts::TAU;

use glam::Vec2;
use tilewright_level::{Color, Layer, Level, Marker, Object, PixelRect, Shape};
use tilewright_rules::{Paths, Patrol, Step};

/// One for each path layer, bottom first.
const LAYER_COLORS: [[u8; 3]; 5] =
    [[90, 200, 255], [255, 255, 255], [255, 214, 0], [255, 120, 230], [150, 255, 130]];
const TELEPORT_COLOR: [u8; 3] = [190, 110, 255];
const LINE_COLOR: [u8; 3] = [255, 160, 90];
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

fn square(center: Vec2, radius: f32) -> PixelRect {
    PixelRect::new(center - radius, Vec2::splat(2.0 * radius))
}

fn circle(center: Vec2, radius: f32) -> Vec<Vec2> {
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

/// The routes and lines of enemies within `area`, in a colour for each layer, dashed where enemies
/// are hidden, and with a sign on each marker.
pub fn route_outlines<'a>(
    level: &'a Level,
    paths: &'a Paths,
    area: PixelRect,
) -> impl Iterator<Item = Outline> + 'a {
    let cell = level.header.cell_size.as_vec2();
    let is_near = move |step: &Step| area.overlaps(square(step.pixel, cell.max_element() * 2.0));
    let color = move |step: &Step| {
        let layer = paths.layer_after(step.place).unwrap_or(step.place.layer);
        LAYER_COLORS[paths.layers().take_while(|&below| below < layer).count() % LAYER_COLORS.len()]
    };
    let legs = paths.route_legs().iter().filter(move |[from, to]| is_near(from) || is_near(to));
    let legs = legs.map(move |[from, to]| match to.arrival {
        Some(_) => {
            let end = from.pixel.lerp(to.pixel, if from.visible { 1.0 } else { 0.5 });
            (vec![from.pixel, end], color(from))
        }
        None => (vec![from.pixel, to.pixel], TELEPORT_COLOR),
    });
    let signs =
        paths.route_steps().iter().filter(move |step| is_near(step)).filter_map(move |step| {
            sign(step.markers.main(), step.pixel, cell.min_element() * 0.3, color(step))
        });
    let lines = paths.start_lines().map(|line| match line.patrol {
        Patrol::Loop => (closed(line.corners.clone()), LINE_COLOR),
        _ => (line.corners.clone(), LINE_COLOR),
    });
    legs.chain(signs).chain(lines).map(|(points, [red, green, blue])| Outline {
        points,
        color: Color { red, green, blue, alpha: 255 },
        filled: false,
    })
}

fn sign(marker: Marker, at: Vec2, radius: f32, color: [u8; 3]) -> Option<(Vec<Vec2>, [u8; 3])> {
    let chevron =
        |tip: Vec2| vec![at + tip.perp() - tip / 2.0, at + tip, at - tip.perp() - tip / 2.0];
    Some(match marker {
        Marker::Path => return None,
        Marker::Up => (chevron(Vec2::NEG_Y * radius), color),
        Marker::Down => (chevron(Vec2::Y * radius), color),
        Marker::Hide => (closed(square(at, radius).corners().into()), color),
        Marker::Start => (circle(at, radius * 1.4), [60, 255, 90]),
        Marker::End => (circle(at, radius * 1.4), [255, 50, 50]),
        Marker::Teleport => (circle(at, radius * 1.4), TELEPORT_COLOR),
        Marker::Fast => (circle(at, radius / 2.0), [255, 130, 0]),
        Marker::Slow => (circle(at, radius / 2.0), [60, 110, 255]),
    })
}
