//! How large a level may be. Input past a limit is refused before memory is spent on it.

use glam::IVec2;
use rustc_hash::FxHashSet;
use tilewright_level::{CHUNK_SIDE, CellRect, Code, Diagnostic, Layer, Source, Tile, Tileset};

/// Bytes in one file.
pub const FILE_BYTES: u64 = 1 << 30;
/// Cells in all layers of one file: 4096×4096 in 16 layers. They count in whole chunks of 32×32.
pub(crate) const CELLS: u64 = 1 << 28;
/// How far a cell may lie from the origin, on each axis.
pub(crate) const COORDINATE: u32 = 1 << 20;
/// Pixels along one side of a cell or tile.
pub(crate) const TILE_SIDE: u32 = 1 << 14;
/// Values in the defaults of one of Tiled's classes, with those of the classes in it.
pub(crate) const CLASS_VALUES: usize = 10_000;
/// Values in the properties of one owner, or of all of a map's tiles, with those from classes.
pub(crate) const PROPERTY_VALUES: usize = 1 << 21;
/// Layers of cells in one level.
pub(crate) const LAYERS: usize = 4096;
/// Neighbour rules in `tilewright.toml`.
pub(crate) const NEIGHBOUR_RULES: usize = 1024;
/// Cells with a path role in one level.
pub const PATH_CELLS: usize = 1 << 22;
/// Bytes that a Tiled map's layers and objects take for properties and template shapes, with
/// their copies of what classes, templates and tiles give them.
pub(crate) const OBJECT_BYTES: usize = 1 << 28;
/// Terrains in one of Tiled's terrain sets, as in the editor.
pub(crate) const TERRAINS: usize = 254;
/// The lists and rule maps of one map's AutoMapping rules.
pub(crate) const RULE_FILES: usize = 4096;
/// Bytes in one map's lists of rules, counted each time that a list is named.
pub(crate) const RULE_LIST_BYTES: usize = 1 << 20;
/// Cells under the tiles and output objects of all of one map's rule maps.
pub(crate) const RULE_CELLS: u64 = 1 << 20;
/// Values of an IntGrid that LDtk's rules read.
pub(crate) const INT_GRID_VALUES: usize = 4096;
/// Maps in a world.
pub(crate) const WORLD_MAPS: usize = 1 << 16;
/// Patterns in a world.
pub(crate) const WORLD_PATTERNS: usize = 256;
/// Elements, objects or classes inside each other.
pub(crate) const NESTING: usize = 64;

/// The fault of something that is past a limit.
pub fn exceeded(source: &Source, what: &str, limit: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::OverLimit, source, format!("{what} is past the limit of {limit}"))
}

/// A cell's or tile's side, which everything else divides by.
pub(crate) fn tile_side(pixels: i64, source: &Source) -> Result<u32, Diagnostic> {
    match u32::try_from(pixels) {
        Ok(side @ 1..=TILE_SIDE) => Ok(side),
        _ if pixels < 1 => Err(Diagnostic::new(
            Code::Syntax,
            source,
            format!("a tile size of {pixels} is impossible"),
        )),
        _ => Err(exceeded(source, &format!("a tile size of {pixels}"), TILE_SIDE)),
    }
}

/// Refuses a tileset with an id that a [`Tile`] cannot hold.
pub(crate) fn tile_ids(tileset: &Tileset, source: &Source) -> Result<(), Diagnostic> {
    let last = tileset.tiles.keys().next_back();
    match tileset.tile_count() > Tile::MAX_IDS || last >= Some(&Tile::MAX_IDS) {
        true => Err(exceeded(source, "the number of tile ids", Tile::MAX_IDS)),
        false => Ok(()),
    }
}

/// Counts the chunks of layers, since one cell takes the memory of a whole chunk. A finite layer
/// counts in full even where it is empty, because rules can fill it.
#[derive(Default)]
pub(crate) struct ChunkCount {
    layers: usize,
    in_earlier_layers: usize,

    in_layer: FxHashSet<IVec2>,
}

impl ChunkCount {
    const MOST: usize = CELLS as usize / (CHUNK_SIDE * CHUNK_SIDE) as usize;

    pub(crate) fn start_layer(&mut self) {
        self.layers += 1;
        self.in_earlier_layers += std::mem::take(&mut self.in_layer).len();
    }

    pub(crate) fn add(&mut self, block: CellRect, source: &Source) -> Result<(), Diagnostic> {
        if self.layers > LAYERS {
            return Err(exceeded(source, "the number of layers", LAYERS));
        }
        for chunk in block.in_blocks_of(CHUNK_SIDE).cells() {
            if self.in_layer.insert(chunk)
                && self.in_earlier_layers + self.in_layer.len() > Self::MOST
            {
                return Err(exceeded(
                    source,
                    "the number of cells, in whole chunks of 32x32,",
                    CELLS,
                ));
            }
        }
        Ok(())
    }
}

/// Counts the chunks that the levels of a world hold, where they are read together.
#[derive(Default)]
pub(crate) struct WorldCount(usize);

impl WorldCount {
    pub(crate) fn add(&mut self, layers: &[Layer], world: &Source) -> Result<(), Diagnostic> {
        for cells in layers.iter().filter_map(Layer::cells) {
            let values = cells.values.iter().flat_map(|values| values.grid.blocks());
            self.0 +=
                cells.tiles.blocks().count().max(cells.loose.blocks().count()).max(values.count());
        }
        match self.0 > ChunkCount::MOST {
            true => Err(exceeded(world, "the number of cells in all levels", CELLS)),
            false => Ok(()),
        }
    }
}
