//! Cells as squares that share corners and sides, whatever the level's orientation.

use glam::IVec2;
use tilewright_level::{Orientation, Spot, Stagger};

/// Tiled takes staggered and hexagonal cells for squares turned by 45°, with north at the top right.
#[derive(Clone, Copy)]
pub(super) struct Lattice(Option<Stagger>);

/// The corner or side at a spot of a square, by a name that its neighbours share.
pub(super) fn point_of(square: IVec2, spot: Spot) -> IVec2 {
    square * 2 + spot.step()
}

/// The squares that share a point, each with the spot where it has it.
pub(super) fn squares_at(point: IVec2) -> impl Iterator<Item = (IVec2, Spot)> {
    let doubled = Spot::ALL.into_iter().map(move |spot| (point - spot.step(), spot));
    doubled
        .filter(|(square, _)| *square & 1 == IVec2::ZERO)
        .map(|(square, spot)| (square >> 1, spot))
}

impl Lattice {
    pub(super) fn new(orientation: Orientation) -> Self {
        match orientation {
            Orientation::Staggered(stagger) | Orientation::Hexagonal(stagger, _) => {
                Self(Some(stagger))
            }
            _ => Self(None),
        }
    }

    pub(super) fn square_of(self, cell: IVec2) -> IVec2 {
        let Some(Stagger { columns, even }) = self.0 else { return cell };
        let shift = |line: i32| i32::from((line & 1 == 0) == even);
        // In half cells on the screen.
        let (x, y) = match columns {
            true => (cell.x, 2 * cell.y + shift(cell.x)),
            false => (2 * cell.x + shift(cell.y), cell.y),
        };
        IVec2::new(x + y - i32::from(even), y - x + i32::from(even)) >> 1
    }

    pub(super) fn cell_of(self, square: IVec2) -> IVec2 {
        let Some(Stagger { columns, even }) = self.0 else { return square };
        let (x, y) = (square.x - square.y + i32::from(even), square.x + square.y);
        if columns { IVec2::new(x, y >> 1) } else { IVec2::new(x >> 1, y) }
    }
}
