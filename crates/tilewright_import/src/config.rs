//! `tilewright.toml`.

use std::{collections::BTreeMap, io, path::Path};

use serde::Deserialize;
use tilewright_level::{
    AutotileRule, Code, Definitions, Diagnostic, EdgeTiles, Located, Pieces, Role, Source, TileInfo,
};
use toml::Spanned;

use crate::{Files, bad_tiles::no_such_tile, text};

const FILE_NAME: &str = "tilewright.toml";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Config {
    tilesets: BTreeMap<String, TilesetEntry>,
    intgrids: BTreeMap<String, IntGridEntry>,
    autotile: Vec<Spanned<RuleEntry>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct TilesetEntry {
    markers: Option<bool>,
    roles: BTreeMap<String, Spanned<Vec<u32>>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct IntGridEntry {
    roles: BTreeMap<String, Vec<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleEntry {
    role: String,
    #[serde(default)]
    joins: Vec<String>,
    #[serde(default)]
    layers: Vec<String>,
    tileset: String,
    pieces: Option<Pieces>,
    edges: Option<Vec<u32>>,
}

/// Applies the file nearest above `project`, if there is one. One file serves many levels, so
/// entries for tilesets and layers that this project lacks are passed over.
pub(crate) async fn apply(
    files: &mut impl Files,
    project: &Path,
    definitions: &mut Definitions,
) -> Result<(), Diagnostic> {
    for folder in files.folders_above(project) {
        let source = Source::file(folder.join(FILE_NAME));
        match files.read(&source.file).await {
            Ok(bytes) => return apply_text(&text::decode(&bytes, &source)?, &source, definitions),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                return Err(Diagnostic::new(
                    Code::UnreadableFile,
                    &source,
                    format!("the file cannot be read: {error}"),
                ));
            }
        }
    }
    Ok(())
}

fn apply_text(text: &str, file: &Source, definitions: &mut Definitions) -> Result<(), Diagnostic> {
    let mut lines = text::Lines::new(text, file);
    let config: Config = toml::from_str(text).map_err(|error| {
        let at = error.span().map_or_else(|| file.clone(), |span| lines.at(span.start));
        Diagnostic::new(Code::BadConfig, &at, error.message())
    })?;

    for (name, entry) in &config.tilesets {
        let Some(index) = definitions.tileset_named(name) else { continue };
        let tileset = &mut definitions.tilesets[index].value;
        tileset.markers = entry.markers.unwrap_or(tileset.markers);
        for (role, ids) in &entry.roles {
            let source = lines.at(ids.span().start);
            for &id in ids.get_ref() {
                if !tileset.contains(id) && !tileset.unreadable {
                    return Err(Diagnostic::new(
                        Code::BadConfig,
                        &source,
                        no_such_tile(id, tileset),
                    ));
                }
                let blank = || Located { value: TileInfo::default(), source: source.clone() };
                tileset.tiles.entry(id).or_insert_with(blank).value.roles.push(Role::new(role));
            }
        }
    }

    for (name, entry) in &config.intgrids {
        for legend in definitions
            .legends
            .iter_mut()
            .filter(|legend| Role::new(&legend.name) == Role::new(name))
        {
            for (role, values) in &entry.roles {
                for &value in values {
                    legend.value.entries.entry(value).or_default().roles.push(Role::new(role));
                }
            }
        }
    }

    for entry in config.autotile {
        let source = lines.at(entry.span().start);
        let value = rule(entry.into_inner(), definitions)
            .map_err(|message| Diagnostic::new(Code::BadConfig, &source, message))?;
        definitions.settings.autotile.push(Located { value, source });
    }
    Ok(())
}

fn rule(entry: RuleEntry, definitions: &Definitions) -> Result<AutotileRule, String> {
    let tiles = match (entry.pieces, entry.edges) {
        (Some(pieces), None) => EdgeTiles::Turned(pieces),
        (None, Some(ids)) => EdgeTiles::Fixed(
            ids.as_slice()
                .try_into()
                .map_err(|_| format!("`edges` needs 16 tile ids, and has {}", ids.len()))?,
        ),
        _ => return Err("an autotile rule needs either `pieces` or `edges`".to_owned()),
    };
    if let Some(tileset) =
        definitions.tileset_named(&entry.tileset).map(|index| &definitions.tilesets[index])
        && let Some((id, _)) =
            tiles.table().into_iter().find(|&(id, _)| !tileset.contains(id) && !tileset.unreadable)
    {
        return Err(no_such_tile(id, tileset));
    }
    Ok(AutotileRule {
        role: Role::new(&entry.role),
        joins: entry.joins.iter().map(|name| Role::new(name)).collect(),
        layers: entry.layers,
        tileset: entry.tileset,
        tiles,
    })
}
