//! Gives `ldtk_rust`'s types the JSON of 1.1.3, from files that are older or newer than that.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json, value::RawValue};
use tilewright_level::Diagnostic;

use super::json::EntityDef;
use crate::{json::parse, text::Lines};

type Object = Map<String, Value>;

/// Parses as it is where that works, which is the quick and usual case.
fn read<T: DeserializeOwned>(
    raw: &RawValue,
    lines: &mut Lines,
    mend: impl FnOnce(&mut Object),
) -> Result<T, Diagnostic> {
    parse(raw.get(), lines).or_else(|fault| {
        let mut object: Object = parse(raw.get(), lines)?;
        mend(&mut object);
        serde_json::from_value(object.into()).map_err(|_| fault)
    })
}

fn fill(object: &mut Object, defaults: Value) {
    for (key, value) in defaults.as_object().into_iter().flatten() {
        object.entry(key).or_insert_with(|| value.clone());
    }
}

fn each(object: &mut Object, list: &str, mend: impl Fn(&mut Object)) {
    object
        .get_mut(list)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
        .for_each(mend);
}

pub(super) fn tileset(
    raw: &RawValue,
    lines: &mut Lines,
) -> Result<ldtk_rust::TilesetDefinition, Diagnostic> {
    read(raw, lines, |tileset| {
        let number = |key: &str| tileset.get(key).and_then(Value::as_f64).unwrap_or(0.0);
        let count = |side| {
            ((number(side) - 2.0 * number("padding"))
                / (number("tileGridSize") + number("spacing")))
            .ceil() as i64
        };
        let grid = json!({"__cWid": count("pxWid"), "__cHei": count("pxHei")});
        fill(tileset, grid);
        fill(
            tileset,
            json!({"spacing": 0, "padding": 0, "tags": [], "enumTags": [], "customData": []}),
        );
        tileset.extend(
            [("embedAtlas", Value::Null), ("savedSelections", json!([]))]
                .map(|(key, value)| (key.to_owned(), value)),
        );
    })
}

pub(super) fn enumeration(
    raw: &RawValue,
    lines: &mut Lines,
) -> Result<ldtk_rust::EnumDefinition, Diagnostic> {
    read(raw, lines, |definition| {
        fill(definition, json!({"tags": []}));
        each(definition, "values", |value| _ = value.insert("color".to_owned(), json!(0)));
    })
}

pub(super) fn neighbour(
    raw: &RawValue,
    lines: &mut Lines,
) -> Result<ldtk_rust::NeighbourLevel, Diagnostic> {
    read(raw, lines, |level| {
        let uid = level.get("levelUid").map(Value::to_string);
        fill(level, json!({"levelIid": uid}));
    })
}

pub(super) fn field(
    raw: &RawValue,
    lines: &mut Lines,
) -> Result<ldtk_rust::FieldInstance, Diagnostic> {
    read(raw, lines, mend_field)
}

fn mend_field(field: &mut Object) {
    field.remove("__tile");
    fill(field, json!({"realEditorValues": [], "defUid": 0}));
}

/// Before 0.8, an entity's size and pivot are only in its definition.
pub(super) fn entity<'a>(
    raw: &RawValue,
    lines: &mut Lines,
    definition_of: impl FnOnce(i64) -> Option<&'a EntityDef>,
) -> Result<ldtk_rust::EntityInstance, Diagnostic> {
    read(raw, lines, |entity| {
        if let Some(definition) =
            entity.get("defUid").and_then(Value::as_i64).and_then(definition_of)
        {
            let pivot = [definition.pivot_x, definition.pivot_y];
            fill(
                entity,
                json!({"width": definition.width, "height": definition.height, "__pivot": pivot}),
            );
        }
        fill(
            entity,
            json!({"iid": "", "__tags": [], "__smartColor": "", "__grid": [], "fieldInstances": []}),
        );
        each(entity, "fieldInstances", mend_field);
        let tile = entity.remove("__tile").filter(|tile| tile["tilesetUid"].is_i64()).map(|tile| match &tile["srcRect"] {
            Value::Null => tile,
            rect => json!({"tilesetUid": tile["tilesetUid"], "x": rect[0], "y": rect[1], "w": rect[2], "h": rect[3]}),
        });
        fill(entity, json!({"__tile": tile}));
    })
}
