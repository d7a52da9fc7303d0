//! Gives cells the roles that a game needs, on the model's layers for them or on new ones.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use tilewright_import::limits;
use tilewright_level::{
    Cells, Content, Definitions, Flip, Geometry, Grid, ImageId, IntGrid, Key, Layer, Legend,
    LegendEntry, Level, Located, Marker, Role, Tile,
};
use tilewright_rules::cells_with_role;

use super::Fill;
use crate::{GenerateError, built_in, error::require, route::Markings};

/// The markers that routes are made of.
const USED: [Marker; 5] = [Marker::Path, Marker::Up, Marker::Down, Marker::Start, Marker::End];

pub(super) fn mark(
    level: &mut Level,
    like: &Level,
    markings: &Markings,
    cell_size: UVec2,
) -> Result<(), GenerateError> {
    require(markings.road.len() + markings.bridges.len() <= limits::PATH_CELLS, || {
        format!("the way is past the limit of {} cells; use a smaller grid", limits::PATH_CELLS)
    })?;
    let roles = USED.map(|marker| Role::new(marker.name()));
    let is_ramp = |role: &&Role| matches!(role.marker(), Some(Marker::Up | Marker::Down));
    let needed =
        Vec::from_iter(roles.iter().filter(|role| !is_ramp(role) || !markings.bridges.is_empty()));
    // The model's rules for roads may hold on its own path layers alone.
    let serves = |index: usize, role: &str| {
        let layer = &like.layers[index];
        let takes =
            |cells| needed.iter().all(|role| fill_of(cells, &like.definitions, role).is_some());
        layer.geometry.cell_size == cell_size
            && layer.cells().is_some_and(takes)
            && !cells_with_role(like, layer, &role.into()).is_empty()
    };
    let road = (0..like.layers.len()).find(|&index| serves(index, "path_start"));
    let bridge = road.and_then(|road| (road + 1..like.layers.len()).find(|&at| serves(at, "path")));
    for (own, name, marked) in
        [(road, "path", &markings.road), (bridge, "bridge", &markings.bridges)]
    {
        if marked.is_empty() {
            continue;
        }
        let layer = own.map_or_else(|| add_path_layer(level, name, cell_size), Ok)?;
        for (marker, role) in USED.into_iter().zip(&roles) {
            let cells = marked.iter().filter(|(_, own)| *own == marker).map(|&(cell, _)| cell);
            put(level, layer, role, cells);
        }
    }
    // Only art that has such a piece gets it.
    let ends = markings.bridge_ends.iter().copied();
    bridge.into_iter().for_each(|layer| put(level, layer, &"bridge_end".into(), ends.clone()));
    Ok(())
}

/// The value or tile that gives a cell of this layer a role.
fn fill_of(cells: &Cells, definitions: &Definitions, role: &Role) -> Option<Fill> {
    if cells.values.is_none() {
        let tile = definitions.find_tile(|tile| tile.roles.contains(role));
        return tile.filter(|_| cells.auto.is_none()).map(|tile| (0, Some(tile)));
    }
    let mut entries = definitions.legend_of(cells)?.entries.iter();
    entries.find(|(_, entry)| entry.roles.contains(role)).map(|(&value, entry)| (value, entry.tile))
}

fn put(level: &mut Level, layer: usize, role: &Role, places: impl Iterator<Item = IVec2>) {
    let Some(cells) = level.layers[layer].cells_mut() else { return };
    let Some((value, tile)) = fill_of(cells, &level.definitions, role) else { return };
    for cell in places {
        cells.tiles.set(cell, tile);
        cells.values.iter_mut().for_each(|values| values.grid.set(cell, value));
    }
}

fn marker_tile(definitions: &Definitions, marker: Marker) -> Option<Tile> {
    let role = Role::new(marker.name());
    let mut tilesets = definitions.tilesets.iter().enumerate().filter(|(_, set)| set.markers);
    tilesets.find_map(|(index, tileset)| {
        let (&id, _) = tileset.tiles.iter().find(|(_, tile)| tile.roles.contains(&role))?;
        Tile::new(index, id, Flip::NONE)
    })
}

fn add_path_layer(level: &mut Level, name: &str, cell_size: UVec2) -> Result<usize, GenerateError> {
    if USED.iter().any(|&marker| marker_tile(&level.definitions, marker).is_none()) {
        add_marker_tiles(level)?;
    }
    let entries = Marker::ALL.map(|marker| LegendEntry {
        roles: vec![marker.name().into()],
        tile: marker_tile(&level.definitions, marker),
        ..LegendEntry::default()
    });
    let entries = entries.into_iter().filter(|entry| entry.tile.is_some());
    add_layer(level, name, cell_size, entries);
    Ok(level.layers.len() - 1)
}

/// A hidden layer whose value 1 is a wall, for art that lacks the role.
pub(super) fn add_wall_layer(level: &mut Level, cell_size: UVec2) -> Result<usize, GenerateError> {
    // A Tiled map has no values, so there a marker tile will carry the role.
    if !level.definitions.tilesets.iter().any(|tileset| tileset.markers) {
        add_marker_tiles(level)?;
    }
    let wall = LegendEntry { roles: vec!["wall".into()], ..LegendEntry::default() };
    add_layer(level, "walls", cell_size, [wall]).style.visible = false;
    Ok(level.layers.len() - 1)
}

fn add_marker_tiles(level: &mut Level) -> Result<(), GenerateError> {
    let art = built_in::top_down(built_in::TILE_SIZE, false)?.definitions;
    let definitions = Arc::make_mut(&mut level.definitions);
    for tileset in art.tilesets.iter().filter(|tileset| tileset.markers) {
        let (mut tileset, place) = (tileset.clone(), ImageId(definitions.images.len()));
        let image = tileset.sheet.and_then(|sheet| sheet.image);
        definitions.images.extend(image.map(|image| art.images[image.0].clone()));
        tileset.value.renumber_images(|_| place);
        definitions.tilesets.push(tileset);
    }
    Ok(())
}

/// On top, with a name of its own. Its values count from 1.
fn add_layer<'a>(
    level: &'a mut Level,
    name: &str,
    cell_size: UVec2,
    entries: impl IntoIterator<Item = LegendEntry>,
) -> &'a mut Layer {
    let mut name = name.to_owned();
    while level.layers.iter().any(|layer| layer.is_called(&name)) {
        name += "_generated";
    }
    let source = level.header.source.clone();
    let legends = &mut Arc::make_mut(&mut level.definitions).legends;
    let legend = Legend { name: name.clone(), bare: true, entries: (1..).zip(entries).collect() };
    legends.push(Located { value: legend, source: source.clone() });
    let values = Some(IntGrid { grid: Grid::default(), legend: legends.len() - 1 });
    let alike = level.layers.iter().filter(|layer| layer.geometry.cell_size == cell_size);
    let area = alike.filter_map(Layer::cells).map(|cells| cells.area).next().unwrap_or_default();
    let cells = Cells { area, values, tile_anchor: Vec2::Y, ..Cells::default() };
    let geometry = Geometry { orientation: level.header.orientation, ..Geometry::new(cell_size) };
    level.layers.push_mut(Layer::new(
        Key::new(&name),
        &name,
        geometry,
        Content::Cells(cells),
        source,
    ))
}
