//! The shapes that a physics engine is given.

use std::f32::consts::PI;

use glam::Vec2;
use tilewright_level::PixelRect;

use super::polygon::{area, sides, turn};

/// How many straight pieces stand in for half a circle.
const ARC_STEPS: u8 = 12;

/// A shape in a level's pixels, with y down.
#[derive(Clone, Debug, PartialEq)]
pub enum CollisionShape {
    /// Upright and filled.
    Rectangle(PixelRect),
    /// Filled.
    Circle {
        /// Its middle.
        center: Vec2,
        /// Half its width.
        radius: f32,
    },
    /// All that is near a segment.
    Capsule {
        /// The middles of its two round ends.
        ends: [Vec2; 2],
        /// Half its thickness.
        radius: f32,
    },
    /// A filled polygon with an area. Its corners turn from the x axis towards the y axis, also
    /// after [`map`](Self::map): anticlockwise where y is up.
    Convex(Vec<Vec2>),
    /// Segments without an inside: outlines and polylines.
    Edges(Vec<[Vec2; 2]>),
}

impl CollisionShape {
    /// The shape after a shift, or a mirror along an axis. Radii stay as they are.
    #[must_use]
    pub fn map(&self, f: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Rectangle(area) => Self::Rectangle(PixelRect::around(area.corners().map(f))),
            &Self::Circle { center, radius } => Self::Circle { center: f(center), radius },
            &Self::Capsule { ends, radius } => Self::Capsule { ends: ends.map(f), radius },
            Self::Convex(corners) => {
                let mut corners: Vec<_> = corners.iter().copied().map(f).collect();
                if area(&corners) < 0.0 {
                    corners.reverse();
                }
                Self::Convex(corners)
            }
            Self::Edges(edges) => Self::Edges(edges.iter().map(|edge| edge.map(&f)).collect()),
        }
    }

    /// Lines that draw it. A closed one ends where it began.
    pub fn lines(&self) -> Vec<Vec<Vec2>> {
        let mut points = match self {
            Self::Rectangle(area) => area.corners().into(),
            &Self::Circle { center, radius } => around_segment([center; 2], radius),
            &Self::Capsule { ends, radius } => around_segment(ends, radius),
            Self::Convex(corners) => corners.clone(),
            Self::Edges(edges) => return edges.iter().map(|edge| edge.to_vec()).collect(),
        };
        points.extend(points.first().copied());
        vec![points]
    }

    /// Whether it has not shrunk to nothing, as a tiny shape does far from the origin.
    pub(super) fn has_extent(&self) -> bool {
        match self {
            Self::Rectangle(area) => area.size().min_element() > 0.0,
            Self::Circle { radius, .. } | Self::Capsule { radius, .. } => *radius > 0.0,
            Self::Convex(corners) => area(corners) > 0.0,
            Self::Edges(edges) => edges.iter().any(|[from, to]| from != to),
        }
    }

    /// Its point that is nearest to a pixel, which is that pixel inside a filled shape.
    pub(super) fn nearest(&self, pixel: Vec2) -> Vec2 {
        let within = |core: Vec2, radius: f32| match core.distance(pixel) <= radius {
            true => pixel,
            false => core + (pixel - core).normalize_or_zero() * radius,
        };
        match self {
            Self::Rectangle(area) => pixel.max(area.min).min(area.max),
            &Self::Circle { center, radius } => within(center, radius),
            &Self::Capsule { ends, radius } => within(nearest_on(ends, pixel), radius),
            Self::Convex(corners) if sides(corners).all(|[a, b]| turn(a, b, pixel) >= 0.0) => pixel,
            Self::Convex(corners) => nearest_on_any(sides(corners), pixel),
            Self::Edges(edges) => nearest_on_any(edges.iter().copied(), pixel),
        }
    }

    /// A point well inside it.
    pub(super) fn middle(&self) -> Vec2 {
        match self {
            Self::Rectangle(area) => area.center(),
            Self::Circle { center, .. } => *center,
            Self::Capsule { ends, .. } => mean(ends),
            Self::Convex(corners) => mean(corners),
            Self::Edges(edges) => mean(edges.as_flattened()),
        }
    }
}

/// The corners of a polygon that stands in for a capsule, or for a circle if the ends are one.
pub(super) fn around_segment([from, to]: [Vec2; 2], radius: f32) -> Vec<Vec2> {
    let across = (to - from).normalize_or(Vec2::X).perp() * radius;
    let arc = |center: Vec2, start: Vec2| {
        let angles = (0..ARC_STEPS + u8::from(from != to))
            .map(|step| PI * f32::from(step) / f32::from(ARC_STEPS));
        angles.map(move |angle| center + Vec2::from_angle(angle).rotate(start))
    };
    arc(from, across).chain(arc(to, -across)).collect()
}

/// A segment's point that is nearest to a pixel.
pub(super) fn nearest_on(segment: [Vec2; 2], pixel: Vec2) -> Vec2 {
    // An outline's segment can be too long for `f32` to find a fraction of a pixel on it.
    let [from, to] = segment.map(|end| end.as_dvec2());
    let share = (pixel.as_dvec2() - from).dot(to - from) / from.distance_squared(to).max(1e-30);
    from.lerp(to, share.clamp(0.0, 1.0)).as_vec2()
}

fn nearest_on_any(segments: impl Iterator<Item = [Vec2; 2]>, pixel: Vec2) -> Vec2 {
    nearest_of(segments.map(|segment| nearest_on(segment, pixel)), pixel).unwrap_or(pixel)
}

pub(super) fn nearest_of(points: impl Iterator<Item = Vec2>, pixel: Vec2) -> Option<Vec2> {
    points.min_by(|a, b| a.distance_squared(pixel).total_cmp(&b.distance_squared(pixel)))
}

fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}
