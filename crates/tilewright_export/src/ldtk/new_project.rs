//! A level in built-in art as a new project: an IntGrid with rules for each of its layers.

use std::{collections::BTreeSet, path::PathBuf};

use serde_json::Value;
use tilewright_draw::Decoder;
use tilewright_import::{Levels, Memory, block_on, import};
use tilewright_level::{Color, Definitions, IntGrid, Key, Legend, LegendEntry, Level};
use tilewright_rules::with_fresh_auto_layers;

use super::{
    auto_rules::{self, Group},
    only_level::{with_only, with_tiles},
    sheet::Sheet,
    skeleton,
};
use crate::{ExportError, relocation::Relocation};

const TILESET: &str = "tilewright_art";
const TILESET_UID: i64 = 1;
const BACKGROUND: &str = "#2C2836";

pub(crate) fn new_project(
    level: &Level,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    let (mut level, mut grids) = (level.clone(), Vec::new());
    let definitions = &*level.definitions;
    for layer in &mut level.layers {
        let values = layer.cells_mut().and_then(|cells| cells.values.as_mut());
        let legend = values.and_then(|values| renumber(values, definitions)).ok_or_else(|| {
            ExportError::Unwritable(format!("the layer `{}` is not in built-in art", layer.name))
        })?;
        grids.push((auto_rules::groups(layer, &legend, definitions)?, legend));
    }
    let tiles = grids.iter().flat_map(|(groups, _)| groups).flat_map(Group::tiles);
    let sheet =
        Sheet::new(tiles, definitions, &Decoder::default().decode(definitions, &mut Vec::new()))?;
    let image = sheet.file_name(TILESET);

    let (mut layers, side) = (Vec::new(), level.header.cell_size.x);
    let mut last_uid = TILESET_UID;
    let mut new_uid = || {
        last_uid += 1;
        last_uid
    };
    for (layer, (groups, legend)) in level.layers.iter_mut().zip(&grids) {
        let source = new_uid();
        layer.key = Key::new(&source.to_string());
        let own = skeleton::layer(&layer.name, source, side, Some(legend));
        let mut over = skeleton::layer(&format!("{}_over", layer.name), new_uid(), side, None);
        over["autoSourceLayerDefUid"] = source.into();
        for (mut definition, is_over) in [(own, false), (over, true)] {
            let groups = groups.iter().filter(|group| group.over == is_over);
            let groups = Vec::from_iter(groups.map(|group| group.to_json(&sheet, &mut new_uid)));
            if !is_over || !groups.is_empty() {
                definition["autoRuleGroups"] = groups.into();
                definition["tilesetDefUid"] = TILESET_UID.into();
                layers.insert(0, definition);
            }
        }
    }
    // LDtk's colours have no alpha.
    let opaque = |color| Color { alpha: 255, ..color }.to_hex();
    let background = level.header.background.map_or(BACKGROUND.to_owned(), opaque);
    let instances = layers.iter().map(|layer| skeleton::instance(layer, Some(&image))).collect();
    let model = skeleton::level(instances, &background).to_string();
    let tileset = skeleton::tileset(&sheet, TILESET, TILESET_UID, &image);
    let mut project = skeleton::project(layers, tileset, side, &background);
    project["nextUid"] = new_uid().into();
    project["levels"] = Value::Array(Vec::new());
    let text = with_only(&format!("{project:#}\n"), &model, &mut level)?;

    let tiled = evaluated(&text, Memory::default().with(&image, sheet.png.clone()))?;
    companions.push((relocation.to.with_file_name(image), sheet.png));
    with_tiles(&text, &tiled, relocation, companions)
}

/// Numbers the characters that a layer uses from 1, with all markers if it has any. Returns
/// their new legend.
fn renumber(values: &mut IntGrid, definitions: &Definitions) -> Option<Legend> {
    let legend = definitions.legends.get(values.legend)?;
    let used = BTreeSet::from_iter(values.grid.iter().map(|(_, value)| value));
    let is_path = |entry: &LegendEntry| {
        entry.tile.is_some_and(|tile| definitions.tilesets[tile.tileset()].markers)
    };
    let has_paths = legend.entries.iter().any(|(old, entry)| used.contains(old) && is_path(entry));
    let kept = legend
        .entries
        .iter()
        .filter(|(old, entry)| used.contains(old) || (has_paths && is_path(entry)));
    let (old, entries): (Vec<u32>, Vec<_>) = kept.map(|(old, entry)| (old, entry.clone())).unzip();
    values.grid =
        values.grid.map(|value| old.binary_search(&value).map_or(0, |place| place as u32 + 1));
    Some(Legend { entries: (1..).zip(entries).collect(), ..legend.value.clone() })
}

/// The project's level with the tiles that the editor would give it.
fn evaluated(project: &str, files: Memory) -> Result<Level, ExportError> {
    let name = "new.ldtk";
    let read = block_on(import(&mut files.with(name, project), name.as_ref(), Levels::All));
    let level = read.project.as_ref().and_then(|project| project.levels().next());
    let fault = || read.diagnostics.iter().map(|fault| fault.message.clone()).collect();
    let level = level.ok_or_else(|| ExportError::Unwritable(fault()))?;
    with_fresh_auto_layers(level).map_err(|error| ExportError::Unwritable(error.to_string()))
}
