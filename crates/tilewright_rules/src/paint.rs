//! What a game can put in a cell, and what that means on each kind of layer.

use tilewright_level::{Cells, Definitions, Role, Spot, Tile};

use crate::{EditError, draft::Fill};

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
