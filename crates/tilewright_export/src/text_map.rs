//! A new text map.

use std::collections::BTreeMap;

use serde_json::json;
use tilewright_import::{default_legend, is_optional_art};
use tilewright_level::{Definitions, Layer, Level, Role, Value};

use crate::{ExportError, art, relocation::Relocation};

type Characters = BTreeMap<char, Vec<Role>>;

/// For a level that was made with the legend of a text map.
pub(crate) fn write(level: &Level, relocation: &Relocation) -> Result<String, ExportError> {
    let definitions = &level.definitions;
    let entries = definitions.legends.iter().take(1).flat_map(|legend| &legend.entries);
    let mut characters: Characters = entries
        .filter_map(|(&value, entry)| Some((char::from_u32(value)?, entry.roles.clone())))
        .collect();
    let layers = level.layers.iter().map(|layer| rows(layer, definitions, &characters));
    let mut layers = layers.collect::<Result<Vec<_>, _>>()?;

    // Blank rows above all layers would be no part of the map, so the sky gets a character.
    if layers.iter().all(|rows| rows.first().is_none_or(String::is_empty))
        && let Some(top) = layers.first_mut().and_then(|rows| rows.first_mut())
        && let Some(sky) = ('~'..)
            .find(|it| !it.is_control() && !it.is_whitespace() && !characters.contains_key(it))
    {
        characters.insert(sky, Vec::new());
        top.extend(std::iter::repeat_n(sky, level.header.cells.size().x as usize));
    }
    let mut text = header(level, characters, relocation);
    for (layer, rows) in level.layers.iter().zip(layers) {
        let gap = if text.is_empty() { "" } else { "\n" };
        text += &format!("{gap}[layer {}]\n{}\n", layer.name, rows.join("\n").trim_end());
    }
    Ok(text)
}

/// TOML takes JSON's strings, and its lists of them.
fn header(level: &Level, mut characters: Characters, relocation: &Relocation) -> String {
    let definitions = &level.definitions;
    let tilesets = definitions.tilesets.iter().filter_map(|tileset| {
        if tileset.external {
            return Some(relocation.reference_to(&tileset.source.file));
        }
        let image = &definitions.images[tileset.sheet?.image?.0];
        match art::embedded(image) {
            Some(_) => is_optional_art(&tileset.name).then(|| tileset.name.clone()),
            None => Some(relocation.reference_to(&image.path)),
        }
    });
    let tilesets = Vec::from_iter(tilesets);
    let mut lines = Vec::new();
    let side = level.header.cell_size;
    let is_implied = definitions.tilesets.iter().find(|tileset| tileset.sheet.is_some());
    if is_implied.is_none_or(|first| first.tile_size != side) || (side.x == side.y && side.x != 16)
    {
        lines.push(format!("cell_size = {}", side.x));
    }
    lines.extend((!tilesets.is_empty()).then(|| format!("tilesets = {}", json!(tilesets))));
    lines.extend(
        level.header.background.map(|color| format!("background = \"{}\"", color.to_hex())),
    );
    for key in ["waves", "forks"] {
        if let Some(Value::String(text)) = level.header.properties.get(key) {
            lines.push(format!("{key} = {}", json!(text)));
        }
    }
    let default = default_legend();
    characters.retain(|symbol, roles| default.get(symbol) != Some(roles));
    lines.extend((!characters.is_empty()).then(|| "\n[legend]".to_owned()));
    for (symbol, roles) in characters {
        lines.push(format!(
            "{} = {}",
            json!(symbol),
            json!(Vec::from_iter(roles.iter().map(Role::name)))
        ));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn rows(
    layer: &Layer,
    definitions: &Definitions,
    characters: &Characters,
) -> Result<Vec<String>, ExportError> {
    let refuse = |why: &str| ExportError::Unwritable(format!("the layer `{}` {why}", layer.name));
    let cells = layer.cells().and_then(|cells| Some((cells.area, cells.values.as_ref()?)));
    let (area, values) = cells.ok_or_else(|| refuse("has no characters"))?;
    if !layer.style.visible {
        return Err(refuse("is hidden, which a text map cannot say"));
    }
    // A layer with a legend of its own is spelt with the characters that have the same roles.
    let own = definitions.legends.get(values.legend).filter(|_| values.legend > 0);
    let symbol = |value: u32| match (value, own) {
        (0, _) => Some(' '),
        (_, None) => char::from_u32(value),
        (_, Some(own)) => {
            let roles = &own.entries.get(&value)?.roles;
            characters.iter().find(|(_, theirs)| *theirs == roles).map(|(&symbol, _)| symbol)
        }
    };
    let all = values.grid.read_block(area);
    let rows = all.chunks(area.size().x.max(1) as usize).map(|row| {
        let row: Option<String> = row.iter().map(|&value| symbol(value)).collect();
        Some(row?.trim_end().to_owned())
    });
    rows.collect::<Option<_>>().ok_or_else(|| refuse("has a role that the legend lacks"))
}
