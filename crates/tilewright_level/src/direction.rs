use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// A way from a cell to a neighbour. North is up on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Towards larger x.
    East,
    /// Towards smaller y.
    North,
    /// Towards smaller x.
    West,
    /// Towards larger y.
    South,
}

impl Direction {
    /// In the order that breaks ties between routes.
    pub const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    /// What one step adds to a cell.
    pub const fn step(self) -> IVec2 {
        match self {
            Self::East => IVec2::X,
            Self::North => IVec2::NEG_Y,
            Self::West => IVec2::NEG_X,
            Self::South => IVec2::Y,
        }
    }

    /// The one that is nearest to a way across the screen, with y down. A diagonal counts as sideways.
    pub fn nearest_to(way: Vec2) -> Self {
        match (way.x.abs() >= way.y.abs(), way.x < 0.0, way.y < 0.0) {
            (true, false, _) => Self::East,
            (true, true, _) => Self::West,
            (false, _, true) => Self::North,
            (false, _, false) => Self::South,
        }
    }

    /// The way back.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// One of a cell's four or six sides, counted anticlockwise from the east or south-east one. On a
/// rectangle they are the [`Direction`]s, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side(pub u8);

impl Side {
    /// The sides of a cell that has this many.
    pub fn all(sides: u8) -> impl Iterator<Item = Self> {
        (0..sides).map(Self)
    }

    /// The one across from it, on a cell with this many.
    #[must_use]
    #[inline]
    pub const fn opposite(self, sides: u8) -> Self {
        let half = sides / 2;
        Self(if self.0 < half { self.0 + half } else { self.0 - half })
    }
}
