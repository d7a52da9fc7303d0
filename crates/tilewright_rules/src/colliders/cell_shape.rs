//! The polygon of a cell, in each orientation.

use glam::{IVec2, Vec2};
use tilewright_level::{CellRect, Geometry, Orientation, PixelRect, Side};

use super::{CollisionShape, polygon};

/// Finds the corners of a layer's cells. Neighbours agree on a shared one to the last bit.
#[derive(Clone, Debug)]
pub(super) struct CellShape {
    pub(super) geometry: Geometry,
    /// From a cell's middle, anticlockwise. Each [`Side`] begins at the corner of its number.
    corners: Vec<Vec2>,
}

impl CellShape {
    pub(super) fn new(geometry: Geometry) -> Self {
        let half = -geometry.to_corner();
        let first_half = match geometry.orientation {
            Orientation::Staggered(_) => vec![half * Vec2::Y, half * Vec2::X],
            Orientation::Hexagonal(stagger, _) => {
                let flat = geometry.object_step() - half;
                match stagger.columns {
                    true => vec![half.with_x(flat.x), half * Vec2::X, Vec2::new(flat.x, -half.y)],
                    false => vec![half.with_y(flat.y), half.with_y(-flat.y), half * Vec2::NEG_Y],
                }
            }
            _ => {
                let center = |cell| Geometry { offset: Vec2::ZERO, ..geometry }.center(cell);
                vec![half, half - (center(IVec2::Y) - center(IVec2::ZERO))]
            }
        };
        let opposite = first_half.iter().map(|&corner| -corner);
        Self { geometry, corners: first_half.iter().copied().chain(opposite).collect() }
    }

    /// Whether its cells stand in straight rows and columns, so that a block is a parallelogram.
    pub(super) fn forms_blocks(&self) -> bool {
        !matches!(self.geometry.orientation, Orientation::Staggered(_) | Orientation::Hexagonal(..))
    }

    pub(super) fn corners(&self, cell: IVec2) -> Vec<Vec2> {
        (0..self.corners.len()).map(|index| self.corner(cell, index)).collect()
    }

    /// The ends of a side. Opposite sides run the same way: on a rectangle, south or east.
    pub(super) fn side(&self, cell: IVec2, side: Side) -> [Vec2; 2] {
        let (index, count) = (usize::from(side.0), self.corners.len());
        let ends =
            if index < count / 2 { [index + 1, index] } else { [index, (index + 1) % count] };
        ends.map(|index| self.corner(cell, index))
    }

    pub(super) fn of_cell(&self, cell: IVec2) -> Vec<CollisionShape> {
        polygon::filled(&self.corners(cell))
    }

    /// Only where it [forms blocks](Self::forms_blocks). A skew can flatten one to nothing.
    pub(super) fn of_block(&self, block: CellRect) -> Option<CollisionShape> {
        let (first, last) = (block.min, block.max - 1);
        let corners = [(first, 2), (first.with_x(last.x), 1), (last, 0), (first.with_y(last.y), 3)]
            .map(|(cell, index)| self.corner(cell, index));
        match self.geometry.orientation {
            Orientation::Orthogonal => Some(CollisionShape::Rectangle(PixelRect::around(corners)))
                .filter(CollisionShape::has_extent),
            _ => polygon::filled(&corners).pop(),
        }
    }

    fn corner(&self, cell: IVec2, index: usize) -> Vec2 {
        // The offset comes last, since all else is exact.
        let center = Geometry { offset: Vec2::ZERO, ..self.geometry }.center(cell);
        center + self.corners[index] + self.geometry.offset
    }
}
