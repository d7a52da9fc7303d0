//! From a contact point back to a cell.

use glam::{IVec2, Vec2};
use tilewright_level::{CellRect, CellShape, Side};

use super::{
    CollisionShape, cell_shape,
    shape::{nearest_of, nearest_on},
};

/// The cell whose shape is nearest to a pixel. Among equals, it is one that `outward` leaves into
/// the open, then the one that lies most squarely behind the pixel, then the first.
pub(super) fn nearest_cell(
    cells: &[IVec2],
    shapes: &[CollisionShape],
    pixel: Vec2,
    outward: Vec2,
) -> Option<IVec2> {
    let (slack, outward) = (slack_at(pixel), outward.normalize_or_zero());
    let distances: Vec<_> =
        shapes.iter().map(|shape| shape.nearest(pixel).distance(pixel)).collect();
    let least = distances.iter().copied().reduce(f32::min)?;
    let parts = cells.iter().zip(shapes).zip(distances);
    let touched: Vec<_> =
        parts.filter(|&(_, distance)| distance <= least + slack).map(|(part, _)| part).collect();
    let rank = |shape: &CollisionShape| {
        let point = shape.nearest(pixel);
        let inward = (shape.middle() - point).normalize_or_zero();
        let beyond = point + (inward + outward * 4.0) * 2.0 * slack;
        (touched.iter().any(|(_, other)| other.nearest(beyond) == beyond), inward.dot(outward))
    };
    let ranked = touched.iter().map(|&(&cell, shape)| (rank(shape), cell));
    ranked.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, cell)| cell)
}

/// The cell of some merged shapes at a contact. `is_filled` says which cells they can be made of.
pub(super) fn merged_cell(
    merged: &[CollisionShape],
    shape: &CellShape,
    is_filled: impl Fn(IVec2) -> bool,
    pixel: Vec2,
    outward: Vec2,
) -> Option<IVec2> {
    let point = nearest_of(merged.iter().map(|merged| merged.nearest(pixel)), pixel)?;
    let is_on = |edge, point| nearest_on(edge, point).distance(point) <= slack_at(point);
    // An outline is made only of the cells along it.
    let outline: Option<Vec<_>> = match merged {
        [CollisionShape::Edges(edges)] => {
            Some(edges.iter().copied().filter(|&edge| is_on(edge, point)).collect())
        }
        _ => None,
    };
    let is_along = |cell, edges: &Vec<[Vec2; 2]>| {
        let mut sides = Side::all(shape.geometry.sides()).map(|side| shape.side(cell, side));
        sides.any(|[from, to]| edges.iter().any(|&edge| is_on(edge, from.midpoint(to))))
    };
    // Staggered cells that share a corner can be two lines apart.
    let around = CellRect::of_cell(shape.geometry.cell_at(point)).grown(2).cells();
    let (cells, shapes): (Vec<_>, Vec<_>) = around
        .filter(|&cell| is_filled(cell) && outline.iter().all(|edges| is_along(cell, edges)))
        .flat_map(|cell| {
            cell_shape::of_cell(shape, cell).into_iter().map(move |shape| (cell, shape))
        })
        .unzip();
    nearest_cell(&cells, &shapes, point, outward)
}

/// How far off a contact can be, in pixels. Far from the origin, `f32` is coarser.
fn slack_at(pixel: Vec2) -> f32 {
    (pixel.abs().max_element() * 4.0 * f32::EPSILON).max(0.02)
}
