//! Whole cells as collision shapes.

use glam::IVec2;
use tilewright_level::{CellRect, CellShape, Orientation, PixelRect};

use super::{CollisionShape, polygon};

pub(super) fn of_cell(shape: &CellShape, cell: IVec2) -> Vec<CollisionShape> {
    polygon::filled(&shape.corners(cell))
}

/// Only where it [forms blocks](CellShape::forms_blocks). A skew can flatten one to nothing.
pub(super) fn of_block(shape: &CellShape, block: CellRect) -> Option<CollisionShape> {
    let (first, last) = (block.min, block.max - 1);
    let corners = [(first, 2), (first.with_x(last.x), 1), (last, 0), (first.with_y(last.y), 3)]
        .map(|(cell, index)| shape.corner(cell, index));
    match shape.geometry.orientation {
        Orientation::Orthogonal => Some(CollisionShape::Rectangle(PixelRect::around(corners)))
            .filter(CollisionShape::has_extent),
        _ => polygon::filled(&corners).pop(),
    }
}
