//! Tile layers and tilesets for the pieces of neighbour rules. A project's levels share them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use glam::IVec2;
use serde_json::{Value, json};
use tilewright_draw::Decoder;
use tilewright_level::{Key, Layer, Level, Tile, Tileset};

use super::{sheet::Sheet, skeleton};
use crate::{
    Change, ExportError,
    baked::bake,
    json::{Item, Members},
    relocation::Relocation,
    splice::Splices,
};

#[derive(Default)]
pub(super) struct PieceLayers {
    /// Bottom first among those of one source.
    layers: Vec<PieceLayer>,
    /// By the tileset that their pieces come from.
    sheets: BTreeMap<usize, (Sheet, i64, String)>,
    /// The uids of the layers from an earlier run.
    stale: BTreeSet<i64>,
}

struct PieceLayer {
    source: Key,
    name: String,
    /// An LDtk layer has only one.
    tileset: usize,
    shift: IVec2,
    uid: i64,
    /// By level.
    tiles: BTreeMap<Key, Vec<(IVec2, Tile)>>,
}

/// Gives out uids, and again the same ones to what an earlier run made.
struct Uids {
    next: i64,
    free: BTreeMap<String, i64>,
}

impl Uids {
    fn of(&mut self, name: &str) -> i64 {
        self.free.remove(name).unwrap_or_else(|| {
            self.next = self.next.saturating_add(1);
            self.next - 1
        })
    }

    /// Frees the definitions that `is_stale` picks, and returns their uids.
    fn free(
        &mut self,
        definitions: &[Members],
        is_stale: impl Fn(&Members) -> bool,
    ) -> BTreeSet<i64> {
        let stale = definitions.iter().filter(|definition| is_stale(definition));
        let stale: Vec<(String, i64)> =
            stale.filter_map(|stale| stale.value("identifier").zip(stale.value("uid"))).collect();
        self.free.extend(stale.clone());
        stale.into_iter().map(|(_, uid)| uid).collect()
    }
}

impl PieceLayers {
    /// Puts their definitions in place of those from an earlier run.
    pub(super) fn define(
        out: &mut Splices,
        (project, defs): (&Members, &Members),
        changes: &[Change],
        relocation: &Relocation,
        companions: &mut Vec<(PathBuf, Vec<u8>)>,
    ) -> Result<Self, ExportError> {
        let Some(definitions) = changes.first().map(|change| &change.after.definitions) else {
            return Ok(Self::default());
        };
        if definitions
            .autotile
            .iter()
            .all(|rule| definitions.tileset_named(&rule.tileset).is_none())
        {
            return Ok(Self::default());
        }
        let (tileset_defs, layer_defs) = (defs.each("tilesets"), defs.each("layers"));
        let mut uids = Uids { next: super::next_uid(project, defs), free: BTreeMap::new() };
        let old_sheets = uids.free(&tileset_defs, |tileset| {
            tileset.value::<String>("identifier").is_some_and(|name| Tileset::is_pieces_name(&name))
        });
        let is_in = |uids: &BTreeSet<i64>, object: &Members, key| {
            object.value(key).is_some_and(|uid| uids.contains(&uid))
        };
        let stale = uids.free(&layer_defs, |layer| is_in(&old_sheets, layer, "tilesetDefUid"));
        let mut pieces = Self { stale, ..Self::default() };
        changes.iter().for_each(|change| pieces.collect(change.after));

        let images = Decoder::default().decode(definitions, &mut Vec::new());
        let kept = tileset_defs.iter().filter(|tileset| !is_in(&old_sheets, tileset, "uid"));
        let mut items: Vec<_> = kept.map(|tileset| Item::Kept(tileset.whole)).collect();
        for (index, (tileset, model)) in definitions.tilesets.iter().zip(&tileset_defs).enumerate()
        {
            let layers = pieces.layers.iter().filter(|layer| layer.tileset == index);
            let mut tiles = layers
                .flat_map(|layer| layer.tiles.values().flatten())
                .map(|&(_, tile)| tile)
                .peekable();
            if tiles.peek().is_none() {
                continue;
            }
            let sheet = Sheet::new(tiles, definitions, &images)?;
            let file = sheet.file_name(Layer::PIECES_MARK);
            let name = format!("{}_{}", Layer::PIECES_MARK, tileset.name);
            let uid = uids.of(&name);
            items.push(Item::New(model.with(skeleton::tileset(&sheet, &name, uid, &file))));
            companions.push((relocation.to.with_file_name(&file), sheet.png.clone()));
            pieces.sheets.insert(index, (sheet, uid, file));
        }
        out.set_items(defs, "tilesets", items);

        pieces.layers.iter_mut().for_each(|layer| layer.uid = uids.of(&layer.name));
        let items = pieces.among(&layer_defs, "uid", |layer, source| {
            let offset = layer.offset_from(source, ["pxOffsetX", "pxOffsetY"]);
            source.with(json!({
                "__type": "Tiles", "type": "Tiles", "identifier": layer.name, "uid": layer.uid,
                "doc": "Written by `tilewright autotile`, which replaces it.",
                "tilesetDefUid": pieces.sheets[&layer.tileset].1, "pxOffsetX": offset.x, "pxOffsetY": offset.y,
                "intGridValues": [], "intGridValuesGroups": [], "autoRuleGroups": [], "autoSourceLayerDefUid": null,
                "autoTilesKilledByOtherLayerUid": null, "biomeFieldUid": null,
            }))
        });
        out.set_items(defs, "layers", items);
        project.get("nextUid").into_iter().for_each(|old| out.set(old, uids.next));
        Ok(pieces)
    }

    fn collect(&mut self, level: &Level) {
        let sources = level
            .layers
            .iter()
            .filter(|layer| !layer.key.id().parse().is_ok_and(|uid| self.stale.contains(&uid)));
        for (source, cells) in sources.filter_map(|layer| Some((layer, layer.cells()?))) {
            // A layer that only some levels need goes above the one that came before it here.
            let mut next_place =
                self.layers.iter().position(|layer| layer.source == source.key).unwrap_or(0);
            for baked in bake(source, &cells.pieces) {
                let mut by_tileset = BTreeMap::<usize, Vec<_>>::new();
                for (cell, tile) in baked
                    .tiles
                    .within(cells.area)
                    .into_iter()
                    .filter_map(|(cell, tile)| Some((cell, tile?)))
                {
                    by_tileset.entry(tile.tileset()).or_default().push((cell, tile));
                }
                for (tileset, tiles) in by_tileset {
                    let name =
                        format!("{}_{}", baked.name, level.definitions.tilesets[tileset].name);
                    let place = self
                        .layers
                        .iter()
                        .position(|layer| layer.source == source.key && layer.name == name);
                    let place = place.unwrap_or_else(|| {
                        let (source, shift) = (source.key.clone(), baked.shift.as_ivec2());
                        self.layers.insert(
                            next_place,
                            PieceLayer {
                                source,
                                name,
                                tileset,
                                shift,
                                uid: 0,
                                tiles: BTreeMap::new(),
                            },
                        );
                        next_place
                    });
                    self.layers[place].tiles.insert(level.header.key.clone(), tiles);
                    next_place = place + 1;
                }
            }
        }
    }

    /// A list of layers, top first, without the stale ones and with ours above their sources.
    fn among<'a>(
        &self,
        old: &[Members<'a>],
        uid: &str,
        spell: impl Fn(&PieceLayer, &Members) -> String,
    ) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        for source in old
            .iter()
            .filter(|layer| !layer.value(uid).is_some_and(|uid| self.stale.contains(&uid)))
        {
            let above = self
                .layers
                .iter()
                .filter(|layer| source.get(uid).is_some_and(|uid| uid.0 == layer.source.id()));
            items.extend(above.rev().map(|layer| Item::New(spell(layer, source))));
            items.push(Item::Kept(source.whole));
        }
        items
    }

    pub(super) fn add_instances(
        &self,
        out: &mut Splices,
        json: &Members,
        instances: &[Members],
        level: &Level,
    ) {
        let items = self.among(instances, "layerDefUid", |layer, source| {
            let (sheet, sheet_uid, file) = &self.sheets[&layer.tileset];
            let [side, columns] =
                ["__gridSize", "__cWid"].map(|key| source.value::<i64>(key).unwrap_or(1));
            let tiles =
                layer.tiles.get(&level.header.key).into_iter().flatten().map(|&(cell, tile)| {
                    skeleton::grid_tile(cell, sheet.place_of(tile), [side, columns])
                });
            let offset = layer.offset_from(source, ["__pxTotalOffsetX", "__pxTotalOffsetY"]);
            let iid = skeleton::iid(level.header.key.id(), &layer.name);
            source.with(json!({
                "__identifier": layer.name, "__type": "Tiles", "iid": iid, "layerDefUid": layer.uid,
                "__tilesetDefUid": sheet_uid, "__tilesetRelPath": file, "overrideTilesetUid": null,
                "__pxTotalOffsetX": offset.x, "__pxTotalOffsetY": offset.y, "optionalRules": [],
                "intGridCsv": [], "autoLayerTiles": [], "gridTiles": tiles.collect::<Value>(),
            }))
        });
        out.set_items(json, "layerInstances", items);
    }
}

impl PieceLayer {
    fn offset_from(&self, source: &Members, keys: [&str; 2]) -> IVec2 {
        IVec2::from(keys.map(|key| source.value(key).unwrap_or(0))).saturating_add(self.shift)
    }
}
