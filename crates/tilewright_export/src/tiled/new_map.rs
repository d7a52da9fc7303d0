//! A new Tiled map, in which tiles carry the roles that characters and values had.

use std::{path::PathBuf, sync::Arc};

use rustc_hash::FxHashMap;
use tilewright_import::has_extension;
use tilewright_level::{
    Color, Definitions, Layer, LegendEntry, Level, Located, Orientation, RenderOrder, Tile,
    TileInfo,
};

use super::{element::Element, parts::Parts};
use crate::{Change, ExportError, relocation::Relocation};

pub(crate) fn new_map(
    level: &Level,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let header = &level.header;
    let is_isometric = matches!(header.orientation, Orientation::Isometric { .. });
    let map = Element::new("map")
        .with("version", "1.10")
        .unless("", "class", &header.class)
        .with("orientation", if is_isometric { "isometric" } else { "orthogonal" })
        .with("renderorder", name_of(header.render_order))
        .with("width", header.cells.size().x)
        .with("height", header.cells.size().y)
        .with("tilewidth", header.cell_size.x)
        .with("tileheight", header.cell_size.y)
        .with("infinite", false)
        .unless("", "backgroundcolor", &header.background.map(Color::to_hex).unwrap_or_default())
        .with("nextlayerid", 1)
        .with("nextobjectid", 1)
        .holding(Parts::new(level, relocation, companions).properties(&header.properties));
    relocation.expect_extension(&["tmx", "tmj"])?;
    let blank = match has_extension(relocation.to, &["tmx"]) {
        true => format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", map.to_xml("\n")),
        false => map.with("type", "map").to_json().to_string(),
    };
    let mut after = with_roles_on_tiles(level);
    let tilesets = &mut Arc::make_mut(&mut after.definitions).tilesets;
    tilesets.iter_mut().for_each(|tileset| tileset.value.first_gid = None);
    let mut parts = Parts::new(&after, relocation, companions);
    // Those of the map that it was modelled on stay at hand, used or not.
    for (index, tileset) in level.definitions.tilesets.iter().enumerate() {
        tileset.first_gid.into_iter().for_each(|_| _ = parts.first_gid(index));
    }
    let before = &Level { layers: Vec::new(), ..after.clone() };
    super::rewrite_with(&blank, Change { before, after: &after }, parts)
}

fn name_of(order: RenderOrder) -> String {
    let across = if order.leftwards { "left" } else { "right" };
    format!("{across}-{}", if order.upwards { "up" } else { "down" })
}

fn with_roles_on_tiles(level: &Level) -> Level {
    let (mut copy, mut tiles) = (level.clone(), FxHashMap::default());
    let definitions = Arc::make_mut(&mut copy.definitions);
    for (place, legend) in level.definitions.legends.iter().enumerate() {
        for (&symbol, entry) in &legend.entries {
            let mut others = legend.entries.iter().filter(|(other, _)| **other != symbol);
            let shared = others.any(|(_, theirs)| theirs.tile == entry.tile);
            tiles.insert((place, symbol), carrier(entry, shared, definitions));
        }
    }
    for cells in copy.layers.iter_mut().filter_map(Layer::cells_mut) {
        if let Some(values) = cells.values.take() {
            cells.tiles = values.grid.map(|symbol| *tiles.get(&(values.legend, symbol))?);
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
        (copy.value.tiles, copy.value.terrain_sets) = Default::default();
        definitions.tilesets.push(copy);
        tile = Tile::new(definitions.tilesets.len() - 1, tile.id(), tile.flip())?;
    }
    let tileset = &mut definitions.tilesets[tile.tileset()];
    let info = Located::<TileInfo> { value: info, source: tileset.source.clone() };
    Arc::make_mut(&mut tileset.value.tiles).insert(tile.id(), info);
    tileset.value.external = false;
    Some(tile)
}
