//! A text map as a new Tiled map, in which tiles carry the roles that its characters had.

use std::{path::PathBuf, sync::Arc};

use rustc_hash::FxHashMap;
use tilewright_level::{Definitions, Layer, LegendEntry, Level, Located, Tile, TileInfo};

use super::{element::Element, parts::Parts};
use crate::{Change, ExportError, relocation::Relocation};

pub(crate) fn from_text(
    level: &Level,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let header = &level.header;
    let map = Element::new("map")
        .with("version", "1.10")
        .with("orientation", "orthogonal")
        .with("renderorder", "right-down")
        .with("width", header.cells.size().x)
        .with("height", header.cells.size().y)
        .with("tilewidth", header.cell_size.x)
        .with("tileheight", header.cell_size.y)
        .with("infinite", false)
        .with("nextlayerid", 1)
        .with("nextobjectid", 1)
        .holding(Parts::new(level, relocation, companions).properties(&header.properties));
    let blank = match relocation.expect_extension(&["tmx"]) {
        Ok(()) => format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", map.to_xml("\n")),
        Err(_) => {
            relocation.expect_extension(&["tmx", "tmj"])?;
            map.with("type", "map").to_json().to_string()
        }
    };
    let after = &with_roles_on_tiles(level);
    let before = &Level { layers: Vec::new(), ..after.clone() };
    super::rewrite(&blank, Change { before, after }, relocation, companions)
}

fn with_roles_on_tiles(level: &Level) -> Level {
    let (mut copy, mut tiles) = (level.clone(), FxHashMap::default());
    let definitions = Arc::make_mut(&mut copy.definitions);
    let entries = || level.definitions.legends.iter().flat_map(|legend| &legend.entries);
    for (&symbol, entry) in entries() {
        let shared = entries().any(|(&other, theirs)| other != symbol && theirs.tile == entry.tile);
        tiles.insert(symbol, carrier(entry, shared, definitions));
    }
    for cells in copy.layers.iter_mut().filter_map(Layer::cells_mut) {
        if let Some(values) = cells.values.take() {
            cells.tiles = values.grid.map(|symbol| tiles.get(&symbol).copied().flatten());
        }
    }
    copy
}

/// A tile that looks like a character's and has all its roles. Where its own tile cannot take them,
/// because it has none, shares it or has it from a file, the character gets a copy of a tileset.
fn carrier(entry: &LegendEntry, shared: bool, definitions: &mut Definitions) -> Option<Tile> {
    let known = entry.tile.and_then(|tile| definitions.tile_info(tile));
    let mut info = known.cloned().unwrap_or_default();
    let missing: Vec<_> =
        entry.roles.iter().filter(|role| !info.roles.contains(role)).cloned().collect();
    if missing.is_empty() {
        return entry.tile;
    }
    info.roles.extend(missing);
    let stand_in = || {
        Tile::new(
            definitions.tilesets.iter().rposition(|tileset| tileset.markers)?,
            0,
            Default::default(),
        )
    };
    let mut tile = entry.tile.or_else(stand_in)?;
    if shared || entry.tile.is_none() || definitions.tilesets[tile.tileset()].external {
        let mut copy = definitions.tilesets[tile.tileset()].clone();
        copy.value.name = entry.roles.iter().map(|role| role.name()).collect::<Vec<_>>().join(" ");
        copy.value.tiles = Arc::default();
        definitions.tilesets.push(copy);
        tile = Tile::new(definitions.tilesets.len() - 1, tile.id(), tile.flip())?;
    }
    let tileset = &mut definitions.tilesets[tile.tileset()];
    let info = Located::<TileInfo> { value: info, source: tileset.source.clone() };
    Arc::make_mut(&mut tileset.value.tiles).insert(tile.id(), info);
    tileset.value.external = false;
    Some(tile)
}
