//! Custom properties, which the preparation pass lifts out: `tiled` refuses unset colours and
//! large numbers, and loses enums and the digits of floats.

use tilewright_level::{Color, Diagnostic, Properties, Value};

use super::{
    element::{Element, Nodes},
    types::Types,
};
use crate::reference::Reference;

pub(super) struct Reader<'r, 'a> {
    pub nodes: &'r mut Nodes<'a>,
    pub types: &'r Types,
    /// Collects what `file` properties name.
    pub files: &'r mut Vec<Reference>,
}

impl Reader<'_, '_> {
    /// Reads the inside of `<properties>`.
    pub(super) fn read(&mut self) -> Result<Properties, Diagnostic> {
        let mut properties = Properties::new();
        while let Some(property) = self.nodes.child()? {
            properties.insert(
                property.get("name").unwrap_or_default().to_owned(),
                self.value(&property)?,
            );
        }
        Ok(properties)
    }

    fn value(&mut self, element: &Element) -> Result<Value, Diagnostic> {
        let (kind, custom) = (
            element.get("type").unwrap_or("string"),
            element.get("propertytype").unwrap_or_default(),
        );
        if matches!(kind, "class" | "list") {
            let (mut members, mut items) = (Properties::new(), Vec::new());
            while let Some(child) = self.nodes.child()? {
                match child.name.as_str() {
                    "properties" => members = self.read()?,
                    _ => items.push(self.value(&child)?),
                }
            }
            return Ok(if kind == "list" {
                Value::List(items)
            } else {
                Value::Class { name: custom.to_owned(), members }
            });
        }
        let inner = self.nodes.finish()?;
        let text = element.get("value").unwrap_or(&inner);
        let value = match (kind, text.trim()) {
            ("bool" | "int" | "float" | "color" | "file" | "object", "") | ("object", "0") => {
                Some(Value::Unset)
            }
            ("bool", word) => {
                Some(Value::Bool(!matches!(word.to_ascii_lowercase().as_str(), "false" | "0")))
            }
            ("int", digits) => digits.parse().ok().map(Value::Int),
            // NaN differs from itself, so its owner would count as changed for ever.
            ("float", digits) => digits
                .parse()
                .ok()
                .map(|real: f64| if real.is_nan() { Value::Unset } else { Value::Float(real) }),
            ("color", hex) => hex.parse().ok().map(color).map(Value::Color),
            ("object", id) => {
                id.parse::<u32>().ok().map(|id| Value::Object { id: id.to_string(), level: None })
            }
            ("file", path) if !path.contains("://") => {
                let file = Reference::new(text, element.source.clone());
                self.files.push(file.clone());
                Some(Value::File(file.path))
            }
            _ => Some(Value::String(text.to_owned())),
        };
        Ok(self.types.as_enum(custom, value.ok_or_else(|| element.bad_value("value"))?))
    }
}

/// The values of a property, in any letter case.
pub(super) fn named<'a>(
    properties: &'a Properties,
    name: &'a str,
) -> impl Iterator<Item = &'a Value> {
    properties
        .iter()
        .filter(move |(key, _)| key.trim().eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

pub(super) fn color(color: tiled::Color) -> Color {
    Color { red: color.red, green: color.green, blue: color.blue, alpha: color.alpha }
}

/// Adds what `own` lacks, down into the members of a class that both have.
pub(super) fn inherit(own: &mut Properties, base: &Properties) {
    for (key, inherited) in base {
        match (own.get_mut(key), inherited) {
            (None, _) => _ = own.insert(key.clone(), inherited.clone()),
            (Some(Value::Class { name, members }), Value::Class { name: same, members: base })
                if name == same =>
            {
                inherit(members, base)
            }
            _ => {}
        }
    }
}
