use std::{path::Path, sync::Arc};

use glam::{IVec2, UVec2};

use crate::{
    CellRect, Color, Definitions, Geometry, Key, Layer, Orientation, PixelRect, PlainProperties,
    Properties, RenderOrder, Role, Source,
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

    /// The levels of one world, or else of the first. The error lists the worlds that there are.
    pub fn slots_of_world(&self, world: Option<&str>) -> Result<Vec<&LevelSlot>, String> {
        let worlds = self.worlds();
        if let Some(name) = world.filter(|name| !worlds.contains(name)) {
            let known = if worlds.is_empty() {
                String::new()
            } else {
                format!("; the worlds are `{}`", worlds.join("`, `"))
            };
            return Err(format!("there is no world `{name}`{known}"));
        }
        let world = world.or(worlds.first().copied());
        Ok(self.slots.iter().filter(|slot| slot.header.world.as_deref() == world).collect())
    }

    /// The names of its worlds, if it is an LDtk project with several.
    pub fn worlds(&self) -> Vec<&str> {
        let mut worlds =
            Vec::from_iter(self.slots.iter().filter_map(|slot| slot.header.world.as_deref()));
        worlds.dedup();
        worlds
    }

    /// The pixels that the levels of a world cover, as far as their headers say.
    pub fn world_bounds(&self, world: Option<&str>) -> PixelRect {
        let headers =
            self.slots_of_world(world).unwrap_or_default().into_iter().map(|slot| &slot.header);
        let areas = headers.map(|header| header.bounds.moved(header.world_position.as_vec2()));
        areas.reduce(PixelRect::union).unwrap_or_default()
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
    /// The file of its own, if it is a map of a world or one of LDtk's external levels.
    pub file: Option<Arc<Path>>,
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
        (self.cells, self.bounds) = (cells, self.geometry().pixels_of(cells));
    }

    /// That of a layer with no offset or grid of its own.
    pub fn geometry(&self) -> Geometry {
        Geometry { orientation: self.orientation, ..Geometry::new(self.cell_size) }
    }

    /// Whether this is its name or its id.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
            || if self.key.is_repeat() {
                self.key.to_string() == name
            } else {
                self.key.id() == name
            }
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

    /// For each layer that is sorted by y, the lowest of the run of such layers that it is in.
    /// A layer is, if it or its group has the property `y_sort`, or `tilewright.toml` names it.
    pub fn y_sort_runs(&self) -> Vec<Option<usize>> {
        let (mut sorted_groups, mut run) = (Vec::new(), None);
        let of_layer = |(index, layer): (usize, &Layer)| {
            let is_sorted = layer.properties.flag("y_sort")
                || self.definitions.y_sorted.contains(&Role::new(&layer.name))
                || layer.group.as_ref().is_some_and(|group| sorted_groups.contains(group));
            let is_group = layer.content == crate::Content::Group;
            sorted_groups.extend((is_sorted && is_group).then(|| layer.key.clone()));
            run = if is_sorted { run.or(Some(index)) } else { run.filter(|_| is_group) };
            run.filter(|_| is_sorted)
        };
        self.layers.iter().enumerate().map(of_layer).collect()
    }

    /// Whether LDtk's rules draw a layer's values, on it or on another.
    pub fn auto_layer_reads(&self, layer: &Layer) -> bool {
        let mut rules = self.layers.iter().filter_map(|other| other.cells()?.auto.as_ref());
        rules.any(|auto| auto.source == layer.key)
    }

    /// The lowest layer of just this name, or else the lowest [called](Layer::is_called) so.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        let similar = || self.layers.iter().find(|layer| layer.is_called(name));
        self.layers.iter().find(|layer| layer.name == name).or_else(similar)
    }
}
