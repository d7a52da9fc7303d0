use serde::Deserialize;

use crate::{Flip, Located, Role};

/// What `tilewright.toml` says, apart from roles, which go into the tilesets and legends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// For each cell, the first rule that matches picks the piece.
    pub autotile: Vec<Located<AutotileRule>>,
}

/// Picks a tile for each cell of a role from its four neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct AutotileRule {
    /// The cells that get a piece. See [`Role::covers`].
    pub role: Role,
    /// More roles that count as neighbours.
    pub joins: Vec<Role>,
    /// The names of the layers that it applies to, or none for all.
    pub layers: Vec<String>,
    /// The name of the tileset that holds the pieces.
    pub tileset: String,
    /// The pieces.
    pub tiles: EdgeTiles,
}

/// A tile id for each of the 16 ways to join four neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeTiles {
    /// Six tiles, turned as needed.
    Turned(Pieces),
    /// Sixteen tiles, by the sum of north 1, east 2, south 4 and west 8.
    Fixed([u32; 16]),
}

/// The six shapes of a road or wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pieces {
    /// Joins nothing.
    pub single: u32,
    /// Joins north.
    pub end: u32,
    /// Joins north and south.
    pub straight: u32,
    /// Joins north and east.
    pub corner: u32,
    /// Joins north, east and south.
    pub junction: u32,
    /// Joins all four.
    pub cross: u32,
}

impl EdgeTiles {
    /// The tile id and flip for each sum of north 1, east 2, south 4 and west 8.
    pub fn table(self) -> [(u32, Flip); 16] {
        let pieces = match self {
            Self::Fixed(ids) => return ids.map(|id| (id, Flip::NONE)),
            Self::Turned(pieces) => pieces,
        };
        let shapes = [
            (0b0000, pieces.single),
            (0b0001, pieces.end),
            (0b0101, pieces.straight),
            (0b0011, pieces.corner),
            (0b0111, pieces.junction),
            (0b1111, pieces.cross),
        ];
        let mut table = [(0, Flip::NONE); 16];
        for (sides, id) in shapes {
            // Backwards, so that a symmetrical piece ends up turned the least.
            for turns in (0..4).rev() {
                let turned: usize = (sides << turns | sides >> (4 - turns)) & 0b1111;
                table[turned] = (id, Flip::quarter_turns(turns));
            }
        }
        table
    }
}
