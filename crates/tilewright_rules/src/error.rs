//! Why an edit is refused, and the limits of one.

use std::fmt;

use tilewright_level::{Role, Tile};

/// The most cells that one fill, or one run of rules over a whole layer, takes: 8192×8192.
pub const MAX_AREA: u64 = 1 << 26;
/// The most tiles that one run of a level's rules gives. More would not fit in an LDtk file of 1 GiB.
pub(crate) const MAX_TILES: usize = 1 << 24;

/// Why an edit was refused. The level is then as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EditError {
    /// The level has no such layer of cells.
    NoLayer(String),
    /// No tileset of the level has this tile.
    NoTile(Tile),
    /// The layer has no such IntGrid value or character.
    NoValue(u32),
    /// Nothing that the layer can hold has this role.
    NoRole(Role),
    /// The level has no terrain of this name, and nothing that the layer can hold has it as a role.
    NoTerrain(String),
    /// The terrain's set has no tile for what was painted.
    NoTerrainTile(String),
    /// The layer's tiles come from LDtk's rules.
    DrawnByRules,
    /// The level was read without AutoMapping rules.
    NoRuleMaps,
    /// A neighbour rule cannot be used, for this reason.
    BadRule(String),
    /// A path role cannot be used, for this reason.
    BadRole(String),
    /// The area has more cells than one call takes.
    TooLarge,
    /// LDtk's rules give more tiles than one call takes.
    TooManyTiles,
}

impl fmt::Display for EditError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLayer(name) => write!(out, "the level has no layer of cells {name}"),
            Self::NoTile(tile) => {
                write!(out, "the level has no tile {} in tileset {}", tile.id(), tile.tileset())
            }
            Self::NoValue(value) => write!(out, "the layer has no value {value}"),
            Self::NoRole(role) => {
                write!(out, "no value or tile for this layer has the role `{role}`")
            }
            Self::NoTerrain(name) => {
                write!(out, "there is no terrain or role `{name}` for this layer")
            }
            Self::NoTerrainTile(name) => {
                write!(out, "the set of `{name}` has no tile that fits there")
            }
            Self::DrawnByRules => {
                write!(out, "the layer's tiles come from its rules; paint values on their IntGrid")
            }
            Self::NoRuleMaps => write!(
                out,
                "the level has no AutoMapping rules; set `automap = true` in `tilewright.toml`"
            ),
            Self::BadRule(reason) => write!(out, "an autotile rule cannot be used: {reason}"),
            Self::BadRole(reason) => write!(out, "{reason}"),
            Self::TooLarge => write!(out, "the area is past the limit of {MAX_AREA} cells"),
            Self::TooManyTiles => write!(out, "the rules' tiles are past the limit of {MAX_TILES}"),
        }
    }
}

impl std::error::Error for EditError {}
