//! The classes and enums of a `.tiled-project`, whose defaults the maps leave out.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use tilewright_level::{Class, Diagnostic, Field, Kind, Properties, Schema, Source, Value};

use super::{
    element::Nodes,
    json::Translator,
    properties::{self, inherit},
};
use crate::{Files, Format, importer::Importer, json::parse, limits, reference::Reference, text};

#[derive(Default)]
pub(crate) struct Types {
    /// The project, or nothing.
    pub(super) file: PathBuf,
    pub(super) schema: Arc<Schema>,
    /// The rules for maps that have no `rules.txt` beside them.
    pub(super) automapping_rules: Option<Reference>,
    enums: FxHashMap<String, Enum>,
    members: FxHashMap<String, Vec<Member>>,
    /// As written: a member of another class holds only what differs from that class.
    defaults: FxHashMap<String, Properties>,
}

struct Enum {
    values: Vec<String>,
    flags: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Member {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    property_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project<'a> {
    #[serde(borrow, default)]
    property_types: Vec<Definition<'a>>,
    automapping_rules_file: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition<'a> {
    name: String,
    #[serde(borrow)]
    members: Option<&'a RawValue>,
    #[serde(default)]
    values: Vec<String>,
    #[serde(default)]
    values_as_flags: bool,
}

impl Types {
    /// Reads the project that the configuration names, or else the nearest one above a map.
    pub(super) async fn load(
        importer: &mut Importer<'_, impl Files>,
        map: &Source,
    ) -> Result<Arc<Self>, Diagnostic> {
        let project = match importer.config.tiled_project.clone() {
            Some(named) => Some(named),
            None => nearest_project(importer, &map.file)
                .await
                .map(|path| Reference::found(path, map.clone())),
        };
        let Some(project) = project else { return Ok(Arc::default()) };
        if let Some(known) = importer.shared.types.get(&project.path) {
            return Ok(known);
        }
        let bytes = importer.read("Tiled project", &project).await?;
        let file = Source::file(&project.path);
        let mut types = Self::parse(&text::decode(&bytes, &file)?, &file)?;
        (types.schema, types.file) = (types.schema().into(), project.path.clone());
        Ok(importer.shared.types.keep(project.path, types.into()))
    }

    fn schema(&self) -> Schema {
        let field = |member: &Member| {
            let kind = match (member.kind.as_str(), member.property_type.clone()) {
                ("class", Some(name)) => Some(Kind::Class(name)),
                (_, Some(name)) => Some(Kind::Enum(name)),
                ("bool", _) => Some(Kind::Bool),
                ("int", _) => Some(Kind::Int),
                ("float", _) => Some(Kind::Float),
                ("string", _) => Some(Kind::String),
                ("color", _) => Some(Kind::Color),
                ("file", _) => Some(Kind::File),
                ("object", _) => Some(Kind::Object),
                _ => None,
            };
            Field { name: member.name.clone(), kind, ..Field::default() }
        };
        let class = |members: &Vec<Member>| Class {
            fields: members.iter().map(field).collect(),
            ..Class::default()
        };
        Schema {
            classes: self
                .members
                .iter()
                .map(|(name, members)| (name.clone(), class(members)))
                .collect(),
            enums: self
                .enums
                .iter()
                .map(|(name, known)| (name.clone(), known.values.clone()))
                .collect(),
            level_fields: Vec::new(),
        }
    }

    fn parse(text: &str, file: &Source) -> Result<Self, Diagnostic> {
        let mut lines = text::Lines::new(text, file);
        let (mut types, mut classes) = (Self::default(), Vec::new());
        let project: Project = parse(text, &mut lines)?;
        let rules = project.automapping_rules_file.filter(|path| !path.is_empty());
        types.automapping_rules = rules.map(|path| Reference::new(&path, file.clone()));
        for definition in project.property_types {
            match definition.members {
                Some(members) => {
                    types
                        .members
                        .insert(definition.name.clone(), parse(members.get(), &mut lines)?);
                    classes.push((definition.name, members));
                }
                None => {
                    _ = types.enums.insert(
                        definition.name,
                        Enum { values: definition.values, flags: definition.values_as_flags },
                    )
                }
            }
        }
        let mut translator = Translator::new(text, file, &types);
        let mut defaults = FxHashMap::default();
        for (name, members) in classes {
            translator.properties("property", members)?;
            let nodes = &mut Nodes::of(std::mem::take(&mut translator.nodes));
            defaults.insert(
                name,
                properties::Reader { nodes, types: &types, files: &mut Vec::new() }.read()?,
            );
        }
        types.defaults = defaults;
        match types
            .defaults
            .keys()
            .filter(|class| types.spend_on(class, limits::CLASS_VALUES, 0).is_none())
            .min()
        {
            Some(class) => Err(limits::exceeded(
                file,
                &format!("the number of values in class `{class}`"),
                limits::CLASS_VALUES,
            )),
            None => Ok(types),
        }
    }

    /// What is left of a budget after a class is filled in. A class that holds itself uses it up.
    fn spend_on(&self, class: &str, budget: usize, depth: usize) -> Option<usize> {
        self.defaults
            .get(class)
            .into_iter()
            .flat_map(Properties::values)
            .try_fold(budget, |left, value| self.spend_on_value(value, left, depth))
    }

    fn spend_on_value(&self, value: &Value, budget: usize, depth: usize) -> Option<usize> {
        let left = budget.checked_sub(1).filter(|_| depth < limits::NESTING)?;
        let spend = |left, inner| self.spend_on_value(inner, left, depth + 1);
        match value {
            Value::Class { name, members } => {
                members.values().try_fold(self.spend_on(name, left, depth + 1)?, spend)
            }
            Value::List(items) => items.iter().try_fold(left, spend),
            _ => Some(left),
        }
    }

    /// The type of a class's member, and the name of its custom type.
    pub(super) fn member(&self, class: &str, name: &str) -> Option<(String, Option<String>)> {
        let member = self.members.get(class)?.iter().find(|member| member.name == name)?;
        Some((member.kind.clone(), member.property_type.clone()))
    }

    /// Adds the defaults of an owner's class, and of every class value within.
    pub(super) fn completed(
        &self,
        class: &str,
        properties: Properties,
        owner: &Source,
    ) -> Result<Properties, Diagnostic> {
        self.completed_among(&mut 0, class, properties, owner)
    }

    /// As [`Types::completed`], for owners that share the limit, and have `used` some of it.
    pub(super) fn completed_among(
        &self,
        used: &mut usize,
        class: &str,
        properties: Properties,
        owner: &Source,
    ) -> Result<Properties, Diagnostic> {
        let left = self.spend_on(class, limits::PROPERTY_VALUES - *used, 0).and_then(|left| {
            properties.values().try_fold(left, |left, value| self.spend_on_value(value, left, 0))
        });
        let too_many = || {
            limits::exceeded(owner, "the number of values in properties", limits::PROPERTY_VALUES)
        };
        *used = limits::PROPERTY_VALUES - left.ok_or_else(too_many)?;
        Ok(self.with_defaults(class, properties))
    }

    fn with_defaults(&self, class: &str, mut properties: Properties) -> Properties {
        self.defaults
            .get(class)
            .into_iter()
            .for_each(|defaults| inherit(&mut properties, defaults));
        properties.values_mut().for_each(|value| self.complete(value));
        properties
    }

    fn complete(&self, value: &mut Value) {
        match value {
            Value::Class { name, members } => {
                *members = self.with_defaults(name, std::mem::take(members))
            }
            Value::List(items) => items.iter_mut().for_each(|item| self.complete(item)),
            _ => {}
        }
    }

    /// Names a value that is stored as a string or a number. Flags become a list.
    pub(super) fn as_enum(&self, kind: &str, stored: Value) -> Value {
        let member = |name: &str| Value::Enum { kind: kind.to_owned(), member: name.to_owned() };
        match (self.enums.get(kind), &stored) {
            _ if kind.is_empty() => stored,
            (Some(Enum { flags: true, .. }), Value::String(names)) => {
                Value::List(names.split(',').filter(|name| !name.is_empty()).map(member).collect())
            }
            (Some(Enum { flags: true, values }), Value::Int(bits)) => Value::List(
                (0..63)
                    .zip(values)
                    .filter(|(bit, _)| bits >> bit & 1 == 1)
                    .map(|(_, name)| member(name))
                    .collect(),
            ),
            (Some(Enum { values, .. }), Value::Int(index)) => {
                values.get(*index as usize).map_or(stored, |name| member(name))
            }
            (_, Value::String(name)) => member(name),
            _ => stored,
        }
    }
}

async fn nearest_project(importer: &mut Importer<'_, impl Files>, map: &Path) -> Option<PathBuf> {
    for folder in importer.files.folders_above(map) {
        let project = match importer.shared.projects.get(&folder) {
            Some(known) => known,
            None => {
                let Ok(names) = importer.recall(&folder).await else { continue };
                let projects = names.iter().filter(|name| Format::is_tiled_project(name));
                let project = projects.min().map(|name| folder.join(name));
                importer.shared.projects.keep(folder, project)
            }
        };
        if project.is_some() {
            return project;
        }
    }
    None
}
