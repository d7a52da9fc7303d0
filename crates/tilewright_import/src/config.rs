//! `tilewright.toml`.

mod policy;
mod requirement;
mod rule;

use std::{collections::BTreeMap, io, path::Path, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};
use tilewright_level::{
    AutotileRule, Code, Definitions, Diagnostic, Located, PathRole, Role, Source, TileInfo,
};
use toml::Spanned;

use self::{policy::CheckTable, rule::RuleEntry};
pub use self::{
    policy::{Patterns, Policy},
    requirement::{Bounds, Requirement},
};
use crate::{Files, limits, normalize, reference::Reference, text};

const FILE_NAME: &str = "tilewright.toml";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    tiled_project: Option<Spanned<String>>,
    game_types: Option<Spanned<String>>,
    y_sort: Vec<Role>,
    automap: Option<Spanned<AutomapEntry>>,
    tilesets: BTreeMap<String, TilesetEntry>,
    intgrids: BTreeMap<String, IntGridEntry>,
    roles: BTreeMap<String, Spanned<PathRole>>,
    autotile: Vec<Spanned<RuleEntry>>,
    check: CheckTable,
    require: Vec<Spanned<Requirement>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected `true`, or the path of a `rules.txt` or a rule map")]
enum AutomapEntry {
    Switch(bool),
    Path(String),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct TilesetEntry {
    markers: Option<bool>,
    roles: BTreeMap<String, Spanned<Vec<u32>>>,
    names: BTreeMap<String, Spanned<u32>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct IntGridEntry {
    roles: BTreeMap<String, Vec<u32>>,
}

/// One file serves many levels, so entries for tilesets and layers that a level lacks are passed over.
#[derive(Default)]
pub(crate) struct Config {
    pub tiled_project: Option<Reference>,
    pub game_types: Option<Reference>,
    y_sort: Vec<Role>,
    pub automap: AutoMapping,
    pub policy: Arc<Policy>,
    /// There is a file.
    pub exists: bool,
    markers: Vec<(String, bool)>,
    tile_roles: Vec<Located<Label>>,
    tile_names: Vec<Located<Label>>,
    value_roles: Vec<Label>,
    path_roles: Vec<Located<(Role, PathRole)>>,
    pub autotile: Vec<Located<AutotileRule>>,
}

/// Where a Tiled map's AutoMapping rules are.
#[derive(Clone, Default)]
pub(crate) enum AutoMapping {
    /// They are not read.
    #[default]
    Off,
    /// Where the editor looks.
    AsInTiled,
    In(Reference),
}

/// A role or name for some tiles of a tileset, or some values of an IntGrid.
struct Label {
    owner: String,
    name: Role,
    numbers: Vec<u32>,
}

/// Reads TOML from the start of the file that `lines` counts in.
pub(crate) fn parse_toml<T: DeserializeOwned>(
    text: &str,
    lines: &mut text::Lines,
    code: Code,
) -> Result<T, Diagnostic> {
    toml::from_str(text).map_err(|error| {
        let at = lines.at(error.span().map_or(0, |span| span.start));
        Diagnostic {
            help: policy::suggestion(error.message()),
            ..Diagnostic::new(code, &at, error.message())
        }
    })
}

impl Config {
    /// Reads the file nearest above `project`, if there is one.
    pub(crate) async fn load(files: &mut impl Files, project: &Path) -> Result<Self, Diagnostic> {
        for folder in files.folders_above(project) {
            let source = Source::file(folder.join(FILE_NAME));
            match files.read(&source.file).await {
                Ok(bytes) => {
                    let mut config = Self::parse(&text::decode(&bytes, &source)?, &source)?;
                    let working = files.working_folder();
                    if let Some(policy) = Arc::get_mut(&mut config.policy) {
                        policy.folders = [normalize(&working.join(folder)), working];
                    }
                    return Ok(config);
                }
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

    pub(crate) fn parse(text: &str, source: &Source) -> Result<Self, Diagnostic> {
        let mut lines = text::Lines::new(text, source);
        let file: File = parse_toml(text, &mut lines, Code::BadConfig)?;
        let mut path =
            |path: &str, span: std::ops::Range<usize>| Reference::new(path, lines.at(span.start));
        let tiled_project = file.tiled_project.map(|name| path(name.get_ref(), name.span()));
        let game_types = file.game_types.map(|name| path(name.get_ref(), name.span()));
        let automap = match file.automap.as_ref().map(|entry| (entry.get_ref(), entry.span())) {
            None | Some((AutomapEntry::Switch(false), _)) => AutoMapping::Off,
            Some((AutomapEntry::Switch(true), _)) => AutoMapping::AsInTiled,
            Some((AutomapEntry::Path(name), span)) => AutoMapping::In(path(name, span)),
        };
        let mut policy = Policy { table: file.check, ..Policy::default() };
        for entry in file.require {
            let source = lines.at(entry.span().start);
            entry.get_ref().verify().map_err(at(&source))?;
            policy.requirements.push(Located { value: entry.into_inner(), source });
        }
        let mut config = Self {
            tiled_project,
            game_types,
            y_sort: file.y_sort,
            automap,
            policy: policy.into(),
            exists: true,
            ..Self::default()
        };
        for (owner, entry) in file.tilesets {
            config.markers.extend(entry.markers.map(|markers| (owner.clone(), markers)));
            let mut label = |name: String, offset, numbers| Located {
                value: Label { owner: owner.clone(), name: name.into(), numbers },
                source: lines.at(offset),
            };
            for (role, ids) in entry.roles {
                config.tile_roles.push(label(role, ids.span().start, ids.into_inner()));
            }
            for (name, id) in entry.names {
                config.tile_names.push(label(name, id.span().start, vec![id.into_inner()]));
            }
        }
        for (owner, entry) in file.intgrids {
            let label = |(role, numbers): (String, _)| Label {
                owner: owner.clone(),
                name: role.into(),
                numbers,
            };
            config.value_roles.extend(entry.roles.into_iter().map(label));
        }
        for (name, role) in file.roles {
            let source = lines.at(role.span().start);
            config.path_roles.push(Located { value: (name.into(), role.into_inner()), source });
        }
        for entry in file.autotile {
            let source = lines.at(entry.span().start);
            if config.autotile.len() == limits::NEIGHBOUR_RULES {
                return Err(limits::exceeded(
                    &source,
                    "the number of rules",
                    limits::NEIGHBOUR_RULES,
                ));
            }
            let value = AutotileRule::try_from(entry.into_inner()).map_err(at(&source))?;
            config.autotile.push(Located { value, source });
        }
        Ok(config)
    }

    pub(crate) fn apply(&self, definitions: &mut Definitions) -> Result<(), Diagnostic> {
        self.label(definitions)?;
        definitions.y_sorted.clone_from(&self.y_sort);
        for Located { value: (name, role), source } in &self.path_roles {
            definitions.set_path_role(name.clone(), *role).map_err(at(source))?;
        }
        for rule in &self.autotile {
            rule.verify(definitions).map_err(at(&rule.source))?;
            definitions.autotile.push(rule.clone());
        }
        Ok(())
    }

    /// Gives tilesets and legends their roles and names.
    pub(crate) fn label(&self, definitions: &mut Definitions) -> Result<(), Diagnostic> {
        for (name, markers) in &self.markers {
            if let Some(index) = definitions.tileset_named(name) {
                definitions.tilesets[index].value.markers = *markers;
            }
        }
        label_tiles(definitions, &self.tile_roles, |tile| &mut tile.roles)?;
        label_tiles(definitions, &self.tile_names, |tile| &mut tile.names)?;
        for label in &self.value_roles {
            let legends = definitions.legends.iter_mut();
            for legend in
                legends.filter(|legend| Role::new(&legend.name) == Role::new(&label.owner))
            {
                for &value in &label.numbers {
                    legend.value.entries.entry(value).or_default().roles.push(label.name.clone());
                }
            }
        }
        Ok(())
    }
}

fn at(source: &Source) -> impl Fn(String) -> Diagnostic {
    move |message| Diagnostic::new(Code::BadConfig, source, message)
}

fn label_tiles(
    definitions: &mut Definitions,
    labels: &[Located<Label>],
    list_of: fn(&mut TileInfo) -> &mut Vec<Role>,
) -> Result<(), Diagnostic> {
    for label in labels {
        let Some(index) = definitions.tileset_named(&label.owner) else { continue };
        let tileset = &mut definitions.tilesets[index].value;
        for &id in &label.numbers {
            tileset.verify_id(id).map_err(at(&label.source))?;
            let blank = || Located { value: TileInfo::default(), source: label.source.clone() };
            let tile = Arc::make_mut(&mut tileset.tiles).entry(id).or_insert_with(blank);
            list_of(&mut tile.value).push(label.name.clone());
        }
    }
    Ok(())
}
