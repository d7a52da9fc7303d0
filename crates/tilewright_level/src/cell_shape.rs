//! The polygon of a cell, in each orientation.

use glam::{IVec2, Vec2};

use crate::{Geometry, Orientation, Side};

/// Finds the corners of a layer's cells. Neighbours agree on a shared one to the last bit.
#[derive(Clone, Debug)]
pub struct CellShape {
    /// That of the layer.
    pub geometry: Geometry,
    /// From a cell's middle, anticlockwise. Each [`Side`] begins at the corner of its number.
    corners: Vec<Vec2>,
}

impl CellShape {
    /// For the cells of a layer.
    pub fn new(geometry: Geometry) -> Self {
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
    pub fn forms_blocks(&self) -> bool {
        !matches!(self.geometry.orientation, Orientation::Staggered(_) | Orientation::Hexagonal(..))
    }

    /// In pixels, anticlockwise on the screen.
    pub fn corners(&self, cell: IVec2) -> Vec<Vec2> {
        (0..self.corners.len()).map(|index| self.corner(cell, index)).collect()
    }

    /// The ends of a side. Opposite sides run the same way: on a rectangle, south or east.
    pub fn side(&self, cell: IVec2, side: Side) -> [Vec2; 2] {
        let (index, count) = (usize::from(side.0), self.corners.len());
        let ends =
            if index < count / 2 { [index + 1, index] } else { [index, (index + 1) % count] };
        ends.map(|index| self.corner(cell, index))
    }

    /// One of [`CellShape::corners`].
    pub fn corner(&self, cell: IVec2, index: usize) -> Vec2 {
        // The offset comes last, since all else is exact.
        let center = Geometry { offset: Vec2::ZERO, ..self.geometry }.center(cell);
        center + self.corners[index % self.corners.len()] + self.geometry.offset
    }
}
