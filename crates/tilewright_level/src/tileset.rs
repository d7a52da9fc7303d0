use std::{collections::BTreeMap, fmt, path::Path, sync::Arc};

use glam::{IVec2, UVec2, Vec2};

use crate::{Color, Geometry, Key, Located, Object, Properties, Role, TerrainSet};

/// An image's place in [`Definitions::images`](crate::Definitions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageId(pub usize);

/// An image that a project uses, still encoded.
#[derive(Clone, PartialEq)]
pub struct ImageFile {
    /// Where it was read.
    pub path: Arc<Path>,
    /// Its real size in pixels, or the declared one if it could not be read.
    pub size: UVec2,
    /// A colour that is drawn as transparent.
    pub color_key: Option<Color>,
    /// The file's content, if it could be read.
    pub bytes: Option<Arc<[u8]>>,
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} ({})", self.path, self.size)
    }
}

/// A rectangle of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    /// The image.
    pub image: ImageId,
    /// Its top left pixel.
    pub corner: UVec2,
    /// Width and height.
    pub size: UVec2,
}

/// How one image is divided into tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// Absent for LDtk's built-in icons, and for a tileset that has no image yet.
    pub image: Option<ImageId>,
    /// Columns and rows of tiles.
    pub grid: UVec2,
    /// Pixels before the first tile.
    pub margin: u32,
    /// Pixels between tiles.
    pub spacing: u32,
}

/// A set of tiles: a sheet, or a collection in which each tile has its own picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tileset {
    /// Its identity within the project.
    pub key: Key,
    /// Its name in the editor.
    pub name: String,
    /// The size of a sheet's tiles, in pixels.
    pub tile_size: UVec2,
    /// Absent for a collection.
    pub sheet: Option<Sheet>,
    /// Shifts every tile when it is drawn.
    pub draw_offset: IVec2,
    /// The pivot of objects that show one of its tiles, unless the level's orientation decides.
    pub object_pivot: Option<Vec2>,
    /// In a layer, its tiles are scaled to the size of a cell.
    pub fills_cell: bool,
    /// Its tiles keep their proportions when they are scaled.
    pub keeps_proportions: bool,
    /// The grid that its tiles' collision shapes are measured in, if the editor gives one.
    pub shape_grid: Option<Geometry>,
    /// Its tiles only carry roles, and the game does not draw them.
    pub markers: bool,
    /// Its file could not be read, so its tiles and roles are unknown.
    pub unreadable: bool,
    /// The tiles about which there is something to say, by id.
    pub tiles: Arc<BTreeMap<u32, Located<TileInfo>>>,
    /// Tiled's terrain sets.
    pub terrain_sets: Arc<[TerrainSet]>,
    /// By id, whether LDtk noted that a tile has no transparent pixel.
    pub opaque: Arc<[bool]>,
    /// Its custom properties.
    pub properties: Properties,
    /// It is a file of its own, which is its source.
    pub external: bool,
    /// The number of its tile 0 in a Tiled map that lists it.
    pub first_gid: Option<u32>,
}

impl Tileset {
    /// Whether a tileset of LDtk with this name holds [pieces](crate::Layer::PIECES_MARK).
    pub fn is_pieces_name(name: &str) -> bool {
        name.to_lowercase().starts_with(crate::Layer::PIECES_MARK)
    }

    /// Says so if it is known to lack a tile.
    pub fn verify_id(&self, id: u32) -> Result<(), String> {
        if self.contains(id) || self.unreadable { Ok(()) } else { Err(self.describe_missing(id)) }
    }

    /// Says that it lacks a tile.
    pub fn describe_missing(&self, id: u32) -> String {
        format!("tileset `{}` has {} tiles, and none with id {id}", self.name, self.tile_count())
    }

    /// Points it at other images, as when it moves to other definitions.
    pub fn renumber_images(&mut self, new_id: impl Fn(ImageId) -> ImageId) {
        if let Some(sheet) = &mut self.sheet {
            sheet.image = sheet.image.map(&new_id);
        }
        let mut pictures = self.tiles.values().filter_map(|tile| tile.picture);
        if pictures.any(|picture| new_id(picture.image) != picture.image) {
            let tiles = Arc::make_mut(&mut self.tiles).values_mut();
            for picture in tiles.flat_map(|tile| &mut tile.value.picture) {
                picture.image = new_id(picture.image);
            }
        }
    }

    /// How many tiles it has.
    pub fn tile_count(&self) -> u32 {
        self.sheet
            .map_or(self.tiles.len() as u32, |sheet| sheet.grid.x.saturating_mul(sheet.grid.y))
    }

    /// Whether it has a tile with this id. A collection's ids can have gaps.
    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        match self.sheet {
            Some(_) => id < self.tile_count(),
            None => self.tiles.contains_key(&id),
        }
    }

    /// A tile's pixels.
    pub fn picture(&self, id: u32) -> Option<Picture> {
        let Some(sheet) = self.sheet else {
            return self.tiles.get(&id)?.picture;
        };
        Some(Picture { image: sheet.image?, corner: self.corner_of(id)?, size: self.tile_size })
    }

    /// The top left pixel of a tile of a sheet.
    pub fn corner_of(&self, id: u32) -> Option<UVec2> {
        let sheet = self.sheet.filter(|_| self.contains(id))?;
        let place = UVec2::new(id % sheet.grid.x, id / sheet.grid.x);
        let pitch = self.tile_size.saturating_add(UVec2::splat(sheet.spacing));
        Some(place.saturating_mul(pitch).saturating_add(UVec2::splat(sheet.margin)))
    }
}

/// What an editor says about one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct TileInfo {
    /// Its class in Tiled, or nothing.
    pub class: String,
    /// The roles that it gives to a cell.
    pub roles: Vec<Role>,
    /// What it can be looked up by: its `name` property, and its names in `tilewright.toml`.
    pub names: Vec<Role>,
    /// Its pixels, in a collection.
    pub picture: Option<Picture>,
    /// Its frames, if it is animated.
    pub animation: Vec<Frame>,
    /// Its weight among tiles that are picked at random.
    pub probability: f32,
    /// Its collision shapes, from its top left corner.
    pub shapes: Vec<Located<Object>>,
    /// Its custom properties. LDtk's custom data is the string `data`.
    pub properties: Properties,
}

impl Default for TileInfo {
    fn default() -> Self {
        Self {
            class: String::new(),
            roles: Vec::new(),
            names: Vec::new(),
            picture: None,
            animation: Vec::new(),
            probability: 1.0,
            shapes: Vec::new(),
            properties: Properties::new(),
        }
    }
}

/// One frame of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The id of the tile to show, in the same tileset.
    pub tile: u32,
    /// For how long.
    pub milliseconds: u32,
}
