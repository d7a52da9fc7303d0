//! Any polygon as convex shapes.

use glam::Vec2;
use tilewright_level::PixelRect;

use super::CollisionShape;

/// Splitting takes up to cubic time, so a concave polygon with more corners stays hollow.
const MOST_CORNERS_TO_SPLIT: usize = 512;
/// Twice the area, in square pixels, below which three corners are on one line.
const FLAT: f64 = 1e-4;

/// Twice the area of a triangle: positive if it turns from the x axis towards the y axis.
pub(super) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - a.as_dvec2())
}

/// A polygon's area, with the sign of [`turn`].
pub(super) fn area(corners: &[Vec2]) -> f64 {
    sides(corners).map(|[a, b]| turn(corners[0], a, b)).sum::<f64>() / 2.0
}

pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Shapes that fill a polygon. One that crosses itself has no clear inside, and gives its sides.
pub(super) fn filled(corners: &[Vec2]) -> Vec<CollisionShape> {
    let mut corners = without_flat_corners(corners);
    if corners.len() < 3 {
        return Vec::new();
    }
    if area(&corners) < 0.0 {
        corners.reverse();
    }
    if is_convex(&corners) {
        return vec![convex(corners)];
    }
    let can_split = corners.len() <= MOST_CORNERS_TO_SPLIT && !crosses_itself(&corners);
    match can_split.then(|| triangles(corners.clone())).flatten() {
        Some(triangles) => joined(triangles).into_iter().map(convex).collect(),
        None => vec![CollisionShape::Edges(sides(&corners).collect())],
    }
}

fn convex(corners: Vec<Vec2>) -> CollisionShape {
    let is_upright = sides(&corners).all(|[from, to]| from.cmpeq(to).any());
    match corners[..] {
        [a, b, c, d] if is_upright => CollisionShape::Rectangle(PixelRect::around([a, b, c, d])),
        _ => CollisionShape::Convex(corners),
    }
}

/// A corner, between the one before it and the one after.
fn bend(corners: &[Vec2], index: usize) -> [Vec2; 3] {
    [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()])
}

fn without_flat_corners(corners: &[Vec2]) -> Vec<Vec2> {
    let is_flat = |a, b, c| turn(a, b, c).abs() < FLAT;
    let mut kept = Vec::with_capacity(corners.len());
    for &corner in corners {
        while matches!(kept[..], [.., a, b] if is_flat(a, b, corner)) {
            kept.pop();
        }
        kept.push(corner);
    }
    let mut ring = &kept[..];
    loop {
        ring = match *ring {
            [first, .., a, b] if is_flat(a, b, first) => &ring[..ring.len() - 1],
            [a, b, .., last] if is_flat(last, a, b) => &ring[1..],
            _ => return ring.to_vec(),
        };
    }
}

fn is_convex(corners: &[Vec2]) -> bool {
    let bends = || (0..corners.len()).map(|index| bend(corners, index));
    // A star turns one way too, but goes round more than once.
    let peaks = bends().filter(|[a, b, c]| a.y < b.y && b.y >= c.y);
    bends().all(|[a, b, c]| turn(a, b, c) >= 0.0) && peaks.count() == 1
}

fn crosses_itself(corners: &[Vec2]) -> bool {
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| turn(a, b, c) * turn(a, b, d) < 0.0;
    sides(corners).any(|one| sides(corners).any(|other| parts(one, other) && parts(other, one)))
}

/// Cuts off one corner after another.
fn triangles(mut corners: Vec<Vec2>) -> Option<Vec<[Vec2; 3]>> {
    let mut found = Vec::new();
    while corners.len() >= 3 {
        let is_ear = |&index: &usize| {
            let ear @ [a, b, c] = bend(&corners, index);
            let holds = |point: &Vec2| {
                !ear.contains(point) && sides(&ear).all(|[from, to]| turn(from, to, *point) >= 0.0)
            };
            turn(a, b, c) > 0.0 && !corners.iter().any(holds)
        };
        let index = (0..corners.len()).find(is_ear)?;
        found.push(bend(&corners, index));
        corners.remove(index);
        corners = without_flat_corners(&corners);
    }
    Some(found)
}

/// Joins neighbours for as long as they stay convex, which leaves fewer seams.
fn joined(triangles: Vec<[Vec2; 3]>) -> Vec<Vec<Vec2>> {
    let mut pieces: Vec<Vec<Vec2>> = Vec::new();
    for triangle in triangles {
        let mut piece = triangle.to_vec();
        pieces.retain(|other| union(&piece, other).map(|both| piece = both).is_none());
        pieces.push(piece);
    }
    pieces
        .iter()
        .map(|piece| without_flat_corners(piece))
        .filter(|piece| piece.len() >= 3)
        .collect()
}

/// Two polygons as one, if they share a side and it is convex.
fn union(one: &[Vec2], other: &[Vec2]) -> Option<Vec<Vec2>> {
    let shared = sides(one).enumerate().find_map(|(ours, [from, to])| {
        Some([(one, ours), (other, sides(other).position(|side| side == [to, from])?)])
    })?;
    let both: Vec<_> = (shared.into_iter())
        .flat_map(|(corners, side)| corners.iter().cycle().skip(side + 1).take(corners.len() - 1))
        .copied()
        .collect();
    is_convex(&both).then_some(both)
}
