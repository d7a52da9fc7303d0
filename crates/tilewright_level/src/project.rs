use std::sync::Arc;

use glam::{IVec2, UVec2};

use crate::{
    CellRect, Color, Definitions, Geometry, Key, Layer, Orientation, PixelRect, Properties,
    RenderOrder, Source,
};

/// The editor that a project came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    /// A map, which is a project of one level, or a world of them.
    Tiled,
    /// An `.ldtk` project.
    Ldtk,
    /// A text map, which is a project of one level.
    Text,
}

/// Everything that one editor file describes.
#[derive(Clone, Debug)]
pub struct Project {
    /// Where it came from.
    pub editor: Editor,
    /// It is an LDtk project or a Tiled world, and not one map that may be part of more.
    pub is_world: bool,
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

    /// Changes each set of definitions, also for the levels that use it.
    pub fn edit_definitions(&mut self, mut edit: impl FnMut(&mut Definitions)) {
        let mut edited = rustc_hash::FxHashMap::default();
        let levels = self.slots.iter_mut().filter_map(|slot| slot.level.as_mut());
        let of_levels = levels.map(|level| &mut Arc::make_mut(level).definitions);
        for definitions in self.definitions.iter_mut().chain(of_levels) {
            // The old one is kept, so that its address stays its own.
            let (_, new) = edited.entry(Arc::as_ptr(definitions)).or_insert_with(|| {
                let mut copy = Definitions::clone(definitions);
                edit(&mut copy);
                (definitions.clone(), Arc::new(copy))
            });
            *definitions = new.clone();
        }
    }

    /// The level with this name or id.
    pub fn slot(&self, name: &str) -> Option<&LevelSlot> {
        self.slots.iter().find(|slot| slot.header.is_called(name))
    }

    /// As [`Project::slot`], where the error lists the levels that there are.
    pub fn expect_slot(&self, name: &str) -> Result<&LevelSlot, String> {
        self.slot(name).ok_or_else(|| {
            let all =
                Vec::from_iter(self.slots.iter().map(|slot| format!("`{}`", slot.header.name)));
            format!("there is no level `{name}`; the levels are {}", all.join(", "))
        })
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
    /// It is one of Tiled's infinite maps, which grows where it is painted.
    pub infinite: bool,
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
            infinite: false,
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

    /// Makes an infinite map hold these cells too. It grows by the editor's own chunks.
    pub fn grow_around(&mut self, cells: CellRect) {
        const EDITOR_CHUNK: i32 = 16;
        let chunks = self.cells.union(cells).in_blocks_of(EDITOR_CHUNK);
        self.set_cells(CellRect { min: chunks.min * EDITOR_CHUNK, max: chunks.max * EDITOR_CHUNK });
    }

    /// Gives it these cells, and the pixels that they cover.
    pub fn set_cells(&mut self, cells: CellRect) {
        let geometry = Geometry { orientation: self.orientation, ..Geometry::new(self.cell_size) };
        (self.cells, self.bounds) = (cells, geometry.pixels_of(cells));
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
    /// The place of the layer with this key.
    pub fn index_of(&self, key: &Key) -> Option<usize> {
        self.layers.iter().position(|layer| layer.key == *key)
    }

    /// The lowest layer of this name.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }
}
