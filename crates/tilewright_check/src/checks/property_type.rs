use tilewright_level::{
    Code, Definitions, Diagnostic, Kind, Level, Location, Properties, Schema, Value, nearest,
};

use super::owners::owners_in;

/// Tiled keeps a property as it was saved when its class or enum changes in the project.
pub(super) fn check(level: &Level) -> impl Iterator<Item = Diagnostic> {
    owners_in(level).flat_map(|owner| {
        let (class, properties) = owner.class_and_properties();
        let found = mismatches(&level.definitions.schema, class, properties);
        found.into_iter().map(move |mismatch| mismatch.fault(&owner.name(), owner.location()))
    })
}

pub(super) fn check_tilesets(definitions: &Definitions) -> impl Iterator<Item = Diagnostic> {
    definitions.tilesets.iter().flat_map(|tileset| tileset.tiles.iter()).flat_map(|(id, tile)| {
        let found = mismatches(&definitions.schema, &tile.class, &tile.properties);
        found
            .into_iter()
            .map(move |mismatch| mismatch.fault(&format!("tile {id}"), (&tile.source).into()))
    })
}

struct Mismatch {
    /// With the members that lead to it.
    property: String,
    cause: String,
    meant: Option<String>,
}

impl Mismatch {
    fn fault(self, owner: &str, at: Location) -> Diagnostic {
        let fault = Diagnostic::new(
            Code::PropertyType,
            at,
            format!("`{}` of {owner} {}", self.property, self.cause),
        );
        Diagnostic { help: self.meant.map(|meant| format!("did you mean `{meant}`?")), ..fault }
    }
}

fn mismatches(schema: &Schema, class: &str, properties: &Properties) -> Vec<Mismatch> {
    // Without a project, any type may exist.
    if schema.classes.is_empty() && schema.enums.is_empty() {
        return Vec::new();
    }
    let fields = schema.classes.get(class).map(|class| &class.fields[..]).unwrap_or_default();
    let of_property = |(name, value): (&String, &Value)| {
        let expected =
            fields.iter().find(|field| field.name == *name).and_then(|field| field.kind.as_ref());
        let mut found = of_value(schema, value, expected);
        found.iter_mut().for_each(|mismatch| mismatch.property.insert_str(0, name));
        found
    };
    properties.iter().flat_map(of_property).collect()
}

fn of_value(schema: &Schema, value: &Value, expected: Option<&Kind>) -> Vec<Mismatch> {
    let mismatch = |cause, meant: Option<&str>| {
        vec![Mismatch { property: String::new(), cause, meant: meant.map(str::to_owned) }]
    };
    let unknown = |name: &str, known: &mut dyn Iterator<Item = &String>| {
        mismatch(
            format!("has the type `{name}`, which the Tiled project does not define"),
            nearest(name, known.map(String::as_str)),
        )
    };
    match (value, kind_of(value), expected) {
        (Value::List(items), ..) => {
            items.iter().flat_map(|item| of_value(schema, item, expected)).collect()
        }
        (_, Some(Kind::Int), Some(Kind::Float)) => Vec::new(),
        (Value::String(url), _, Some(Kind::File)) if url.contains("://") => Vec::new(),
        (_, Some(own), Some(expected)) if own != *expected => mismatch(
            format!(
                "is of type `{}`, where the Tiled project says `{}`",
                name_of(&own),
                name_of(expected)
            ),
            None,
        ),
        (Value::Enum { kind, member }, ..) => match schema.enums.get(kind) {
            None => unknown(kind, &mut schema.enums.keys()),
            Some(members) if members.contains(member) || member.is_empty() => Vec::new(),
            Some(members) => mismatch(
                format!("is `{member}`, which `{kind}` does not have"),
                nearest(member, members.iter().map(String::as_str)),
            ),
        },
        (Value::Class { name, .. }, ..)
            if !name.is_empty() && !schema.classes.contains_key(name) =>
        {
            unknown(name, &mut schema.classes.keys())
        }
        (Value::Class { name, members }, ..) => {
            let mut found = mismatches(schema, name, members);
            found.iter_mut().for_each(|mismatch| mismatch.property.insert(0, '.'));
            found
        }
        _ => Vec::new(),
    }
}

fn kind_of(value: &Value) -> Option<Kind> {
    Some(match value {
        Value::Bool(_) => Kind::Bool,
        Value::Int(_) => Kind::Int,
        Value::Float(_) => Kind::Float,
        Value::String(_) => Kind::String,
        Value::Color(_) => Kind::Color,
        Value::File(_) => Kind::File,
        Value::Object { .. } => Kind::Object,
        Value::Enum { kind, .. } => Kind::Enum(kind.clone()),
        Value::Class { name, .. } => Kind::Class(name.clone()),
        _ => return None,
    })
}

fn name_of(kind: &Kind) -> &str {
    match kind {
        Kind::Bool => "bool",
        Kind::Int => "int",
        Kind::Float => "float",
        Kind::String => "string",
        Kind::Color => "color",
        Kind::File => "file",
        Kind::Object => "object",
        Kind::Enum(name) | Kind::Class(name) => name,
    }
}
