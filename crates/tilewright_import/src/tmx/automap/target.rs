//! Gives a map the tilesets and layers that its rules need.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tilewright_level::{
    Content, Definitions, Diagnostic, ImageId, Key, KeyMaker, Layer, Level, Located, ObjectOrder,
    Objects, Source, Tile, Tileset,
};

use crate::{limits, tmx::layers::blank_cells};

pub(super) struct Target<'a> {
    level: &'a mut Level,
    /// The place in the level of each tileset of a rule map, by its address.
    adopted: FxHashMap<usize, usize>,
    rule_cells: u64,
}

impl<'a> Target<'a> {
    pub(super) fn new(level: &'a mut Level) -> Self {
        Self { level, adopted: FxHashMap::default(), rule_cells: 0 }
    }

    /// Rules are kept cell by cell, and anew each time that a list names their map.
    pub(super) fn count_rule_cells(&mut self, cells: u64, at: &Source) -> Result<(), Diagnostic> {
        self.rule_cells = self.rule_cells.saturating_add(cells);
        if self.has_too_many_rule_cells() {
            return Err(limits::exceeded(
                at,
                "the number of cells in rule maps",
                limits::RULE_CELLS,
            ));
        }
        Ok(())
    }

    pub(super) fn has_too_many_rule_cells(&self) -> bool {
        self.rule_cells > limits::RULE_CELLS
    }

    /// The lowest layer of this name and of `model`'s kind, which is added on top if there is none.
    pub(super) fn layer_like(&mut self, model: &Layer, name: &str) -> Key {
        let kind = |layer: &Layer| std::mem::discriminant(&layer.content);
        let layers = &mut self.level.layers;
        if let Some(layer) =
            layers.iter().find(|layer| layer.name == name && kind(layer) == kind(model))
        {
            return layer.key.clone();
        }
        let header = &self.level.header;
        let (prefix, content) = match model.cells() {
            Some(_) => ("new-tiles", Content::Cells(blank_cells(header))),
            None => {
                let objects = Objects { list: Default::default(), order: ObjectOrder::TopDown };
                ("new-objects", Content::Objects(objects))
            }
        };
        let key = Key::new(&format!("{prefix}:{name}"));
        let geometry = header.geometry();
        layers.push(Layer::new(key.clone(), name, geometry, content, model.source.clone()));
        key
    }

    /// A rule map's tile as one of the level's.
    pub(super) fn adopt(&mut self, tile: Tile, from: &Definitions) -> Result<Tile, Diagnostic> {
        let theirs = &from.tilesets[tile.tileset()];
        let address = std::ptr::from_ref(theirs).addr();
        let index = *self.adopted.entry(address).or_insert_with(|| {
            let own = Arc::make_mut(&mut self.level.definitions);
            let same_file = |ours: &Located<Tileset>| {
                ours.external && theirs.external && ours.source.file == theirs.source.file
            };
            let similar = |ours: &Located<Tileset>| {
                !(ours.external && theirs.external) && look_of(ours, own) == look_of(theirs, from)
            };
            let known = own.tilesets.iter().position(same_file);
            let known = known.or_else(|| own.tilesets.iter().position(similar));
            known.unwrap_or_else(|| add_tileset(own, theirs, from))
        });
        Tile::new(index, tile.id(), tile.flip()).ok_or_else(|| {
            limits::exceeded(&theirs.source, "the number of tilesets", Tile::MAX_TILESETS)
        })
    }
}

/// What makes two embedded tilesets the same one to Tiled: how which images are cut.
fn look_of(tileset: &Tileset, definitions: &Definitions) -> impl PartialEq + use<> {
    let path = |image: ImageId| definitions.images[image.0].path.clone();
    let sheet = tileset.sheet.map(|sheet| (sheet.image.map(path), sheet.margin, sheet.spacing));
    let own = tileset.tiles.iter().filter_map(|(&id, tile)| Some((id, path(tile.picture?.image))));
    (tileset.tile_size, tileset.draw_offset, sheet, own.collect::<Vec<_>>())
}

fn add_tileset(own: &mut Definitions, tileset: &Located<Tileset>, from: &Definitions) -> usize {
    let sheet = tileset.sheet.and_then(|sheet| sheet.image);
    let pictures = tileset.tiles.values().filter_map(|tile| Some(tile.picture?.image));
    let mut moved = FxHashMap::default();
    for image in sheet.into_iter().chain(pictures) {
        moved.entry(image).or_insert_with(|| {
            own.images.push(from.images[image.0].clone());
            ImageId(own.images.len() - 1)
        });
    }
    let mut keys = KeyMaker::default();
    own.tilesets.iter().for_each(|other| _ = keys.next(other.key.id()));
    let mut tileset = tileset.clone();
    tileset.value.renumber_images(|image| moved[&image]);
    (tileset.value.key, tileset.value.first_gid) = (keys.next(&tileset.name), None);
    own.tilesets.push(tileset);
    own.tilesets.len() - 1
}
