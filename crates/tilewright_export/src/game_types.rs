//! A game's components, for the editor and for `tilewright check`.

use serde_json::{Value as Json, json};
use tilewright_level::{Color, Datum, FieldType, GameTypes, Holder, Role, TypedField};

/// The text of the file that `game_types` in `tilewright.toml` names.
pub fn game_types_json(types: &GameTypes) -> String {
    format!("{:#}\n", json!(types))
}

/// The text of a file for *Import* in Tiled's Custom Types Editor.
pub fn tiled_types_json(types: &GameTypes) -> String {
    let mut all = Definitions::default();
    for known in &types.components {
        let (name, used_as) = match known.on {
            Holder::Object => (&known.class, &["object", "tile", "property"][..]),
            Holder::Layer => (&known.class, &["layer", "property"][..]),
            Holder::Level => (&"Level".to_owned(), &["map"][..]),
            Holder::Cell => (&known.class, &["tile"][..]),
        };
        match &known.value {
            FieldType::Struct { fields, .. } => all.add_class(name, fields, used_as),
            single => {
                let field =
                    TypedField { name: "value".to_owned(), value: single.clone(), default: None };
                all.add_class(name, &[field], used_as);
            }
        }
    }
    for (id, definition) in (1..).zip(&mut all.0) {
        definition["id"] = id.into();
    }
    format!("{:#}\n", Json::Array(all.0))
}

#[derive(Default)]
struct Definitions(Vec<Json>);

impl Definitions {
    /// Tiled has one type of each name, so components of one class share it.
    fn add_class(&mut self, name: &str, fields: &[TypedField], used_as: &[&str]) {
        let members = Vec::from_iter(fields.iter().map(|field| self.member(field)));
        let class = self.entry(json!({
            "name": name, "type": "class", "color": "#ffa0a0a4", "drawFill": true, "members": [], "useAs": [],
        }));
        for (list, items) in
            [("members", members), ("useAs", used_as.iter().map(|&kind| kind.into()).collect())]
        {
            let Some(list) = class[list].as_array_mut() else { continue };
            for item in items {
                let is_same = |other: &Json| {
                    *other == item || (other["name"].is_string() && other["name"] == item["name"])
                };
                list.extend((!list.iter().any(is_same)).then_some(item));
            }
        }
    }

    fn entry(&mut self, definition: Json) -> &mut Json {
        let name = |definition: &Json| Role::new(definition["name"].as_str().unwrap_or_default());
        let known = self.0.iter().position(|other| name(other) == name(&definition));
        let index = known.unwrap_or(self.0.len());
        self.0.extend(known.is_none().then_some(definition));
        &mut self.0[index]
    }

    fn member(&mut self, field: &TypedField) -> Json {
        let mut value = &field.value;
        while let FieldType::Optional(inner) = value {
            value = inner;
        }
        let (kind, blank, custom) = match value {
            FieldType::Bool => ("bool", json!(false), None),
            FieldType::Int(..) => ("int", json!(0), None),
            FieldType::Float => ("float", json!(0), None),
            FieldType::Color => ("color", json!(""), None),
            FieldType::File => ("file", json!(""), None),
            FieldType::Entity => ("object", json!(0), None),
            FieldType::Enum { name, members } => {
                self.entry(json!({"name": name, "type": "enum", "storageType": "string", "values": members, "valuesAsFlags": false}));
                ("string", json!(""), Some(name))
            }
            FieldType::Struct { name, fields } => {
                self.add_class(name, fields, &["property"]);
                ("class", json!({}), Some(name))
            }
            // Lists and pairs are typed as text.
            _ => ("string", json!(""), None),
        };
        // A number or a flag cannot be left empty in Tiled, where text can.
        let is_optional = matches!(field.value, FieldType::Optional(_));
        let (kind, blank) = match kind {
            "bool" | "int" | "float" if is_optional => ("string", json!("")),
            _ => (kind, blank),
        };
        let default = field.default.as_ref().map(|default| {
            if kind == "string" { as_text(default).into() } else { as_json(default) }
        });
        let mut member = json!({"name": field.name, "type": kind, "value": default.filter(|value| !value.is_null()).unwrap_or(blank)});
        if let Some(name) = custom {
            member["propertyType"] = name.as_str().into();
        }
        member
    }
}

fn as_json(datum: &Datum) -> Json {
    match datum {
        Datum::Bool(flag) => json!(flag),
        Datum::Int(number) => json!(number),
        Datum::Float(number) => json!(number),
        Datum::Color(color) => json!(crate::tiled::hex(Color::from_array(*color))),
        Datum::Struct(fields) => {
            let values = fields.iter().map(|(name, value)| (name.clone(), as_json(value)));
            Json::Object(values.filter(|(_, value)| !value.is_null()).collect())
        }
        Datum::Nothing | Datum::Object { .. } | Datum::File(_) => Json::Null,
        _ => as_text(datum).into(),
    }
}

fn as_text(datum: &Datum) -> String {
    match datum {
        Datum::Text(text) => text.clone(),
        Datum::Vector(pair) | Datum::Pixel(pair) => format!("{}, {}", pair.x, pair.y),
        Datum::Cell(cell) => format!("{}, {}", cell.x, cell.y),
        Datum::List(items) => Vec::from_iter(items.iter().map(as_text)).join("\n"),
        Datum::Bool(_) | Datum::Int(_) | Datum::Float(_) | Datum::Color(_) => {
            as_json(datum).to_string().replace('"', "")
        }
        _ => String::new(),
    }
}
