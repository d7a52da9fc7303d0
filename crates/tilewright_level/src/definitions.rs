use std::{collections::BTreeMap, sync::Arc};

use crate::{
    AutotileRule, Cells, Color, Flip, GameTypes, ImageFile, Located, Marker, PathRole, Picture,
    Role, RuleMap, Schema, Tile, TileInfo, Tileset,
};

/// The tilesets, images and rules of one or more levels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions {
    /// Indexed by [`Tile::tileset`].
    pub tilesets: Vec<Located<Tileset>>,
    /// Indexed by [`ImageId`](crate::ImageId). Each is located where it is first used.
    pub images: Vec<Located<ImageFile>>,
    /// One for each IntGrid layer, or one for a text map.
    pub legends: Vec<Located<Legend>>,
    /// The project's classes, entities and enums.
    pub schema: Arc<Schema>,
    /// The neighbour rules of `tilewright.toml`. For each cell, the first that matches wins.
    pub autotile: Vec<Located<AutotileRule>>,
    /// The path roles that `tilewright.toml` or the game adds or changes.
    pub path_roles: BTreeMap<Role, PathRole>,
    /// The components that the game makes of a level, where they are known.
    pub game_types: Arc<GameTypes>,
    /// The names of the layers that `tilewright.toml` sorts by y.
    pub y_sorted: Vec<Role>,
    /// The AutoMapping rules of a Tiled map, in order, if they were asked for and could be read.
    pub rule_maps: Option<Arc<[RuleMap]>>,
    /// A file that can give roles could not be read, so cells may have more than are known.
    pub lacks_roles: bool,
}

impl Definitions {
    /// The place of the tileset with this name, which is compared like a [`Role`].
    pub fn tileset_named(&self, name: &str) -> Option<usize> {
        let name = Role::new(name);
        self.tilesets.iter().position(|tileset| Role::new(&tileset.name) == name)
    }

    /// The one image of a tileset that is a sheet.
    pub fn image_of(&self, tileset: &Tileset) -> Option<&ImageFile> {
        Some(&self.images.get(tileset.sheet?.image?.0)?.value)
    }

    /// What a layer's values mean, if it has any.
    pub fn legend_of(&self, cells: &Cells) -> Option<&Legend> {
        Some(&self.legends.get(cells.values.as_ref()?.legend)?.value)
    }

    /// The neighbour rules whose tileset is here. The others are meant for other levels.
    pub fn usable_autotile(&self) -> impl Iterator<Item = &Located<AutotileRule>> {
        self.autotile.iter().filter(|rule| self.tileset_named(&rule.tileset).is_some())
    }

    /// What the editor says about a tile, if anything.
    pub fn tile_info(&self, tile: Tile) -> Option<&TileInfo> {
        Some(&self.tilesets.get(tile.tileset())?.tiles.get(&tile.id())?.value)
    }

    /// The first tile with this [name](TileInfo::names), or else the first with this role.
    pub fn tile_named(&self, name: &str) -> Option<Tile> {
        let name = Role::new(name);
        self.find_tile(|info| info.names.contains(&name))
            .or_else(|| self.find_tile(|info| info.roles.contains(&name)))
    }

    /// The first tile, by tileset and id, of which the editor says what `wanted` accepts.
    pub fn find_tile(&self, wanted: impl Fn(&TileInfo) -> bool) -> Option<Tile> {
        self.tilesets.iter().enumerate().find_map(|(index, tileset)| {
            let mut tiles = tileset.tiles.iter();
            let (&id, _) = tiles.find(|&(&id, info)| wanted(info) && tileset.contains(id))?;
            Tile::new(index, id, Flip::NONE)
        })
    }

    /// As [`Role::covers`], where `path` also finds the level's own path roles.
    pub fn covers(&self, asked: &Role, own: &Role) -> bool {
        asked.covers(own)
            || (self.path_roles.contains_key(own) && asked.marker() == Some(Marker::Path))
    }

    /// Adds a path role, or changes one. The error says why it cannot be.
    pub fn set_path_role(&mut self, name: Role, role: PathRole) -> Result<(), String> {
        let [least, most] = PathRole::RANGE;
        for (what, number) in [("speed", role.speed), ("cost", role.cost)] {
            if let Some(number) = number.filter(|number| !(least..=most).contains(number)) {
                return Err(format!(
                    "the {what} of `{name}` has to lie between {least} and {most}, and is {number}"
                ));
            }
        }
        if self.path_roles.len() == PathRole::MOST && !self.path_roles.contains_key(&name) {
            return Err(format!(
                "the number of path roles is past the limit of {}",
                PathRole::MOST
            ));
        }
        let known = self.path_roles.entry(name).or_default();
        *known = role.over(*known);
        Ok(())
    }

    /// The roles that tilesets and legends declare, with repeats.
    pub fn roles(&self) -> impl Iterator<Item = &Role> {
        let tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let values = self.legends.iter().flat_map(|legend| legend.entries.values());
        tiles.flat_map(|tile| &tile.roles).chain(values.flat_map(|entry| &entry.roles))
    }
}

/// The meaning of an IntGrid layer's values, or of a text map's characters.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The layer's name.
    pub name: String,
    /// Whether the editor shows the values themselves, and not tiles that its rules chose.
    pub bare: bool,
    /// By value, which in a text map is the character's code point.
    pub entries: BTreeMap<u32, LegendEntry>,
}

/// The meaning of one IntGrid value or character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LegendEntry {
    /// The roles that it gives to a cell.
    pub roles: Vec<Role>,
    /// The tile that a text map's character comes with.
    pub tile: Option<Tile>,
    /// Its colour in the editor.
    pub color: Option<Color>,
    /// What the editor shows instead of the colour.
    pub picture: Option<Picture>,
}
