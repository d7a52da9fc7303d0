//! What a game can put in a cell, and what that means on each kind of layer.

use std::fmt;

use tilewright_level::{Cells, Definitions, Role, Spot, Tile};

use crate::{
    auto_layers::MAX_TILES,
    draft::{Fill, MAX_AREA},
};

/// What to put in a cell. It takes the place of the cell's own tiles and value.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// Nothing.
    Erase,
    /// A tile. [`Definitions::tile_named`] finds one.
    Tile(Tile),
    /// An IntGrid value, or a text map's character as `u32::from('#')`.
    Value(u32),
    /// The layer's first value with this role, or else the first tile with it.
    Role(Role),
    /// One of Tiled's terrains, with the neighbours made to fit. Where the level has no terrain of
    /// this name, it is painted as a role, so that one call serves every kind of level.
    Terrain(Stroke),
    /// Takes away all terrain of the set that this one is in, or else erases the cell.
    NoTerrain(Stroke),
}

/// Which terrain to paint, and on what part of a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// Its name, which is compared like a [`Role`]. `SET/NAME` picks among sets, and `SET/2` is the
    /// second terrain of a set.
    pub name: String,
    /// One corner or side, as the editor's brush paints by default. `None` is the whole cell.
    pub spot: Option<Spot>,
}

impl Paint {
    /// See [`Paint::Role`].
    pub fn role(name: &str) -> Self {
        Self::Role(name.into())
    }

    /// A terrain over whole cells.
    pub fn terrain(name: &str) -> Self {
        Self::Terrain(Stroke { name: name.to_owned(), spot: None })
    }

    /// A terrain on one corner or side of each cell.
    pub fn terrain_at(name: &str, spot: Spot) -> Self {
        Self::Terrain(Stroke { name: name.to_owned(), spot: Some(spot) })
    }

    /// No terrain of this one's set, over whole cells.
    pub fn no_terrain(name: &str) -> Self {
        Self::NoTerrain(Stroke { name: name.to_owned(), spot: None })
    }

    /// What it leaves in a cell of a layer that has no terrain for it.
    pub(crate) fn fill(&self, cells: &Cells, definitions: &Definitions) -> Result<Fill, EditError> {
        let legend = definitions.legend_of(cells);
        if cells.auto.is_some() && legend.is_none() {
            return Err(EditError::DrawnByRules);
        }
        let of_role = |role: &Role| {
            // The three names for a wall stand in for each other, and the path roles do not.
            let tests: [&dyn Fn(&[Role]) -> bool; 2] = [&|roles| roles.contains(role), &|roles| {
                role.is_wall() && roles.iter().any(Role::is_wall)
            }];
            let entries = || legend.iter().flat_map(|legend| &legend.entries);
            let value =
                tests.iter().find_map(|test| entries().find(|(_, entry)| test(&entry.roles)));
            let tile =
                || tests.iter().find_map(|test| definitions.find_tile(|tile| test(&tile.roles)));
            match value {
                Some((&value, entry)) => Ok(Fill { value, tile: entry.tile }),
                None => (tile().filter(|_| cells.auto.is_none()).map(Fill::of_tile))
                    .ok_or_else(|| EditError::NoRole(role.clone())),
            }
        };
        match self {
            Self::Erase | Self::NoTerrain(_) => Ok(Fill::default()),
            Self::Tile(_) if cells.auto.is_some() => Err(EditError::DrawnByRules),
            &Self::Tile(tile) => {
                let tileset = definitions.tilesets.get(tile.tileset());
                let known = tileset.is_some_and(|tileset| tileset.contains(tile.id()));
                known.then_some(Fill::of_tile(tile)).ok_or(EditError::NoTile(tile))
            }
            Self::Value(0) if legend.is_some() => Ok(Fill::default()),
            &Self::Value(value) => {
                let entry = legend.and_then(|legend| legend.entries.get(&value));
                entry.map(|entry| Fill { value, tile: entry.tile }).ok_or(EditError::NoValue(value))
            }
            Self::Role(role) => of_role(role),
            Self::Terrain(stroke) => of_role(&stroke.name.as_str().into())
                .map_err(|_| EditError::NoTerrain(stroke.name.clone())),
        }
    }
}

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
