use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, UVec2};

use crate::{
    CellRect, Color, Geometry, ImageFile, Key, Layer, Located, Orientation, Picture, PixelRect,
    Properties, RenderOrder, Role, Settings, Source, Tile, TileInfo, Tileset,
};

/// The editor that a project came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    /// A map, which is a project of one level, or a world of them.
    Tiled,
    /// An `.ldtk` project.
    Ldtk,
}

/// Everything that one editor file describes.
#[derive(Clone, Debug)]
pub struct Project {
    /// Where it came from.
    pub editor: Editor,
    /// What its levels use: one set for an LDtk project, and one for each of Tiled's maps.
    pub definitions: Vec<Arc<Definitions>>,
    /// Its levels, in the editor's order.
    pub slots: Vec<LevelSlot>,
}

impl Project {
    /// The levels that were loaded.
    pub fn levels(&self) -> impl Iterator<Item = &Arc<Level>> {
        self.slots.iter().filter_map(|slot| slot.level.as_ref())
    }

    /// The level with this name or id.
    pub fn slot(&self, name: &str) -> Option<&LevelSlot> {
        self.slots.iter().find(|slot| slot.header.is_called(name))
    }
}

/// A level of a project, loaded or not.
#[derive(Clone, Debug)]
pub struct LevelSlot {
    /// What is known without loading it.
    pub header: LevelHeader,
    /// Absent if it was not asked for, or could not be read.
    pub level: Option<Arc<Level>>,
}

/// The tilesets, images and rules of one or more levels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions {
    /// Indexed by [`Tile::tileset`].
    pub tilesets: Vec<Located<Tileset>>,
    /// Indexed by [`ImageId`](crate::ImageId). Each is located where it is first used.
    pub images: Vec<Located<ImageFile>>,
    /// One for each IntGrid layer.
    pub legends: Vec<Located<Legend>>,
    /// LDtk's enums.
    pub enums: Vec<Enumeration>,
    /// From `tilewright.toml`.
    pub settings: Settings,
    /// A file that can give roles could not be read, so cells may have more than are known.
    pub lacks_roles: bool,
}

impl Definitions {
    /// The place of the tileset with this name, which is compared like a [`Role`].
    pub fn tileset_named(&self, name: &str) -> Option<usize> {
        let name = Role::new(name);
        self.tilesets.iter().position(|tileset| Role::new(&tileset.name) == name)
    }

    /// What the editor says about a tile, if anything.
    pub fn tile_info(&self, tile: Tile) -> Option<&TileInfo> {
        Some(&self.tilesets.get(tile.tileset())?.tiles.get(&tile.id())?.value)
    }

    /// The roles that tilesets and legends declare, with repeats.
    pub fn roles(&self) -> impl Iterator<Item = &Role> {
        let tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let values = self.legends.iter().flat_map(|legend| legend.entries.values());
        tiles.flat_map(|tile| &tile.roles).chain(values.flat_map(|entry| &entry.roles))
    }
}

/// The meaning of an IntGrid layer's values.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The layer's name.
    pub name: String,
    /// Whether the editor shows the values themselves, and not tiles that its rules chose.
    pub bare: bool,
    /// By value.
    pub entries: BTreeMap<u32, LegendEntry>,
}

/// The meaning of one IntGrid value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LegendEntry {
    /// The roles that it gives to a cell.
    pub roles: Vec<Role>,
    /// Its colour in the editor.
    pub color: Option<Color>,
    /// What the editor shows instead of the colour.
    pub picture: Option<Picture>,
}

/// One of LDtk's enums.
#[derive(Clone, Debug, PartialEq)]
pub struct Enumeration {
    /// Its name.
    pub name: String,
    /// The names of its members.
    pub members: Vec<String>,
}

/// What is known of a level without loading its layers.
#[derive(Clone, Debug)]
pub struct LevelHeader {
    /// Its identity within the project.
    pub key: Key,
    /// Its identifier in LDtk, or a Tiled map's file name without the extension.
    pub name: String,
    /// The name of its world, in an LDtk project with several.
    pub world: Option<String>,
    /// Its place in its world, in pixels.
    pub world_position: IVec2,
    /// Its height among levels that share a place.
    pub world_depth: i32,
    /// Its cells. Those of an infinite map are the blocks of 16×16 that hold tiles.
    pub cells: CellRect,
    /// The pixels that it covers. In LDtk they can end within a cell.
    pub bounds: PixelRect,
    /// The size of its cells in pixels. An LDtk layer can have its own.
    pub cell_size: UVec2,
    /// The shape of its cells.
    pub orientation: Orientation,
    /// The order in which cells are painted.
    pub render_order: RenderOrder,
    /// The colour behind its layers.
    pub background: Option<Color>,
    /// The levels that touch it.
    pub neighbours: Vec<Neighbour>,
    /// Its class in Tiled, or nothing.
    pub class: String,
    /// Its custom properties or fields.
    pub properties: Properties,
    /// Where it is written.
    pub source: Source,
}

impl LevelHeader {
    /// An orthogonal level with nothing special about it.
    pub fn new(key: Key, name: &str, bounds: PixelRect, cell_size: UVec2, source: Source) -> Self {
        Self {
            key,
            name: name.to_owned(),
            world: None,
            world_position: IVec2::ZERO,
            world_depth: 0,
            cells: Geometry::new(cell_size).cells_under(bounds),
            bounds,
            cell_size,
            orientation: Orientation::Orthogonal,
            render_order: RenderOrder::default(),
            background: None,
            neighbours: Vec::new(),
            class: String::new(),
            properties: Properties::new(),
            source,
        }
    }

    /// Whether this is its name or its id.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.key.id() == name
    }
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// Its key.
    pub level: Key,
    /// Which way it lies, from -1 to 1 on each axis. Zero when the two overlap.
    pub side: IVec2,
    /// -1 if it is at a lower depth, 1 at a greater one, else 0.
    pub depth: i32,
}

/// One level. A clone is cheap, because grids share their chunks.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its name, size and properties.
    pub header: LevelHeader,
    /// Its layers, bottom first.
    pub layers: Vec<Layer>,
    /// The tilesets, images and legends that its layers refer to.
    pub definitions: Arc<Definitions>,
}

impl Level {
    /// The lowest layer of this name.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }
}
