use glam::IVec2;

/// A way from a cell to a neighbour. North is up on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// The way back.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}
