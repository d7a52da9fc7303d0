use std::collections::BTreeMap;

use glam::IVec2;

use crate::Flip;

/// One of Tiled's terrain sets, also called a Wang set.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainSet {
    /// Its name in the editor.
    pub name: String,
    /// Where its tiles have to agree.
    pub kind: TerrainKind,
    /// Numbered from 1; 0 is no terrain.
    pub terrains: Vec<Terrain>,
    /// By tile id, the terrain's number at each of [`Spot::ALL`].
    pub tiles: BTreeMap<u32, [u8; 8]>,
    /// The ways in which the brush may turn and mirror tiles.
    pub transforms: Transforms,
    /// It does so only where no tile fits as drawn.
    pub prefers_untransformed: bool,
}

/// One terrain of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// Its name in the editor.
    pub name: String,
    /// Multiplies a tile's probability, once for each spot that has the terrain.
    pub probability: f32,
}

/// Where the tiles of a terrain set have to agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerrainKind {
    /// At their corners.
    Corner,
    /// On their sides.
    Edge,
    /// At both.
    Mixed,
}

impl TerrainKind {
    /// Whether tiles have a terrain at this spot.
    pub fn uses(self, spot: Spot) -> bool {
        self == Self::Mixed || (self == Self::Corner) == spot.is_corner()
    }
}

/// A side or corner of a cell, or the neighbour beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// The top side.
    North,
    /// The top right corner.
    NorthEast,
    /// The right side.
    East,
    /// The bottom right corner.
    SouthEast,
    /// The bottom side.
    South,
    /// The bottom left corner.
    SouthWest,
    /// The left side.
    West,
    /// The top left corner.
    NorthWest,
}

impl Spot {
    /// Clockwise from north, as in Tiled's files.
    pub const ALL: [Self; 8] = {
        use Spot::*;
        [North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest]
    };

    /// What a step to the neighbour there adds to a cell.
    pub const fn step(self) -> IVec2 {
        let (x, y) =
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize];
        IVec2::new(x, y)
    }

    /// Whether it is a corner, and not a side.
    pub const fn is_corner(self) -> bool {
        self as u8 % 2 == 1
    }
}

/// The ways in which a tile or pattern may be used, besides as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transforms {
    /// Turned by right angles.
    pub rotate: bool,
    /// With left and right swapped.
    pub flip_x: bool,
    /// With top and bottom swapped.
    pub flip_y: bool,
}

impl Transforms {
    /// Each of them once: as it is, then turned clockwise, then mirrored.
    pub fn flips(self) -> Vec<Flip> {
        let mut flips: Vec<_> =
            (0..if self.rotate { 4 } else { 1 }).map(Flip::quarter_turns).collect();
        for (horizontal, vertical) in [(self.flip_x, false), (false, self.flip_y)] {
            for flip in flips.clone() {
                let mirrored = Flip {
                    horizontal: flip.horizontal != horizontal,
                    vertical: flip.vertical != vertical,
                    ..flip
                };
                if !flips.contains(&mirrored) {
                    flips.push(mirrored);
                }
            }
        }
        flips
    }
}
