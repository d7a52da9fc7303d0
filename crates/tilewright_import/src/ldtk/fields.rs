use glam::IVec2;
use serde::Deserialize;
use serde_json::Value as Json;
use tilewright_level::{Color, Properties, Source, Value};

use super::definitions::Lookup;
use crate::reference::Reference;

/// Turns the fields of levels and entities into properties.
pub(super) struct Fields<'a> {
    pub lookup: &'a Lookup,
    /// Paths are relative to the project, even in an external level.
    pub project: &'a Source,
    /// Collects what `FilePath` fields name.
    pub files: &'a mut Vec<Reference>,
}

impl Fields<'_> {
    pub(super) fn convert(
        &mut self,
        fields: &[ldtk_rust::FieldInstance],
        owner: &Source,
    ) -> Properties {
        let property = |field: &ldtk_rust::FieldInstance| {
            let kind = field.field_instance_type.trim_start_matches("Array<").trim_end_matches('>');
            let value = field.value.as_ref().and_then(|json| self.value(kind, json, owner));
            (field.identifier.clone(), value.unwrap_or(Value::Unset))
        };
        fields.iter().map(property).collect()
    }

    fn value(&mut self, kind: &str, json: &Json, owner: &Source) -> Option<Value> {
        let text = |key: &str| Some(json.get(key)?.as_str()?.to_owned());
        let whole = |key: &str| i32::try_from(json.get(key)?.as_i64()?).ok();
        Some(match (kind, json) {
            (_, Json::Array(items)) => Value::List(
                items
                    .iter()
                    .map(|item| self.value(kind, item, owner).unwrap_or(Value::Unset))
                    .collect(),
            ),
            (_, Json::Bool(flag)) => Value::Bool(*flag),
            ("Int", Json::Number(number)) if number.is_i64() => Value::Int(number.as_i64()?),
            (_, Json::Number(number)) => Value::Float(number.as_f64()?),
            ("Color", Json::String(hex)) => Value::Color(Color::from_hex(hex)?),
            ("FilePath", Json::String(path)) => {
                let file = Reference::relative_to(&self.project.file, path, owner.clone());
                self.files.push(file.clone());
                Value::File(file.path)
            }
            (_, Json::String(words)) => match kind.split_once("Enum.") {
                Some((_, name)) => Value::Enum { kind: name.to_owned(), member: words.clone() },
                None => Value::String(words.clone()),
            },
            ("Point", _) => Value::Cell(IVec2::new(whole("cx")?, whole("cy")?)),
            ("EntityRef", _) => Value::Object { id: text("entityIid")?, level: text("levelIid") },
            ("Tile", _) => Value::Picture(
                self.lookup.picture(&ldtk_rust::TilesetRectangle::deserialize(json).ok()?)?,
            ),
            _ => return None,
        })
    }
}

/// A tile's custom data as `data`, and with it what a JSON object or lines like `damage = 2` say.
pub(super) fn custom_data(data: &str) -> Properties {
    let of_json = |value: Json| match value {
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => number
            .as_i64()
            .map(Value::Int)
            .or(number.as_f64().map(Value::Float))
            .unwrap_or(Value::Unset),
        Json::String(text) => Value::String(text),
        Json::Null => Value::Unset,
        other => Value::String(other.to_string()),
    };
    let of_line = |line: &str| {
        let (name, text) = line.split_once(['=', ':'])?;
        let value = serde_json::from_str(text)
            .map_or_else(|_| Value::String(text.trim().to_owned()), of_json);
        Some((name.trim().to_owned(), value))
    };
    let mut properties: Properties = match serde_json::from_str(data) {
        Ok(Json::Object(members)) => {
            members.into_iter().map(|(name, value)| (name, of_json(value))).collect()
        }
        _ => data.lines().filter_map(of_line).collect(),
    };
    properties.insert("data".to_owned(), Value::String(data.to_owned()));
    properties
}
