//! `tilewright.toml`.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Deserialize;
use tilewright_level::{
    AutotileRule, Code, Definitions, Diagnostic, EdgeTiles, Located, Pieces, Role, Source, TileInfo,
};
use toml::Spanned;

use crate::{Files, bad_tiles::no_such_tile, paths::resolve, text};

const FILE_NAME: &str = "tilewright.toml";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    tiled_project: Option<Spanned<String>>,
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

/// One file serves many levels, so entries for tilesets and layers that a level lacks are passed over.
#[derive(Default)]
pub(crate) struct Config {
    pub tiled_project: Option<Located<PathBuf>>,
    markers: Vec<(String, bool)>,
    tile_roles: Vec<Located<Roles>>,
    value_roles: Vec<Roles>,
    autotile: Vec<Located<AutotileRule>>,
}

/// A role for some tiles of a tileset, or some values of an IntGrid.
struct Roles {
    owner: String,
    role: Role,
    numbers: Vec<u32>,
}

impl Config {
    /// Reads the file nearest above `project`, if there is one.
    pub(crate) async fn load(files: &mut impl Files, project: &Path) -> Result<Self, Diagnostic> {
        for folder in files.folders_above(project) {
            let source = Source::file(folder.join(FILE_NAME));
            match files.read(&source.file).await {
                Ok(bytes) => return Self::parse(&text::decode(&bytes, &source)?, &source),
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
        Ok(Self::default())
    }

    fn parse(text: &str, source: &Source) -> Result<Self, Diagnostic> {
        let mut lines = text::Lines::new(text, source);
        let file: File = toml::from_str(text).map_err(|error| {
            let at = error.span().map_or_else(|| source.clone(), |span| lines.at(span.start));
            Diagnostic::new(Code::BadConfig, &at, error.message())
        })?;
        let tiled_project = file.tiled_project.map(|path| Located {
            value: resolve(&source.file, path.get_ref()),
            source: lines.at(path.span().start),
        });
        let mut config = Self { tiled_project, ..Self::default() };
        for (owner, entry) in file.tilesets {
            config.markers.extend(entry.markers.map(|markers| (owner.clone(), markers)));
            for (role, ids) in entry.roles {
                let source = lines.at(ids.span().start);
                config.tile_roles.push(Located {
                    value: Roles {
                        owner: owner.clone(),
                        role: Role::new(&role),
                        numbers: ids.into_inner(),
                    },
                    source,
                });
            }
        }
        for (owner, entry) in file.intgrids {
            config.value_roles.extend(entry.roles.into_iter().map(|(role, numbers)| Roles {
                owner: owner.clone(),
                role: Role::new(&role),
                numbers,
            }));
        }
        for entry in file.autotile {
            let source = lines.at(entry.span().start);
            let value = rule(entry.into_inner())
                .map_err(|message| Diagnostic::new(Code::BadConfig, &source, message))?;
            config.autotile.push(Located { value, source });
        }
        Ok(config)
    }

    pub(crate) fn apply(&self, definitions: &mut Definitions) -> Result<(), Diagnostic> {
        for (name, markers) in &self.markers {
            if let Some(index) = definitions.tileset_named(name) {
                definitions.tilesets[index].value.markers = *markers;
            }
        }
        for roles in &self.tile_roles {
            let Some(index) = find_tiles(definitions, &roles.owner, &roles.numbers, &roles.source)?
            else {
                continue;
            };
            for &id in &roles.numbers {
                let blank = || Located { value: TileInfo::default(), source: roles.source.clone() };
                Arc::make_mut(&mut definitions.tilesets[index].value.tiles)
                    .entry(id)
                    .or_insert_with(blank)
                    .value
                    .roles
                    .push(roles.role.clone());
            }
        }
        for roles in &self.value_roles {
            for legend in definitions
                .legends
                .iter_mut()
                .filter(|legend| Role::new(&legend.name) == Role::new(&roles.owner))
            {
                for &value in &roles.numbers {
                    legend.value.entries.entry(value).or_default().roles.push(roles.role.clone());
                }
            }
        }
        for rule in &self.autotile {
            find_tiles(
                definitions,
                &rule.tileset,
                &rule.tiles.table().map(|(id, _)| id),
                &rule.source,
            )?;
            definitions.settings.autotile.push(rule.clone());
        }
        Ok(())
    }
}

/// The place of a tileset, which has to hold these tiles if the level has it.
fn find_tiles(
    definitions: &Definitions,
    name: &str,
    ids: &[u32],
    source: &Source,
) -> Result<Option<usize>, Diagnostic> {
    let Some(index) = definitions.tileset_named(name) else { return Ok(None) };
    let tileset = &definitions.tilesets[index];
    match ids.iter().find(|&&id| !tileset.contains(id) && !tileset.unreadable) {
        Some(&id) => Err(Diagnostic::new(Code::BadConfig, source, no_such_tile(id, tileset))),
        None => Ok(Some(index)),
    }
}

fn rule(entry: RuleEntry) -> Result<AutotileRule, String> {
    let tiles = match (entry.pieces, entry.edges) {
        (Some(pieces), None) => EdgeTiles::Turned(pieces),
        (None, Some(ids)) => EdgeTiles::Fixed(
            ids.as_slice()
                .try_into()
                .map_err(|_| format!("`edges` needs 16 tile ids, and has {}", ids.len()))?,
        ),
        _ => return Err("an autotile rule needs either `pieces` or `edges`".to_owned()),
    };
    Ok(AutotileRule {
        role: Role::new(&entry.role),
        joins: entry.joins.iter().map(|name| Role::new(name)).collect(),
        layers: entry.layers,
        tileset: entry.tileset,
        tiles,
    })
}
