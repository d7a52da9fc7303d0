//! The limits that a project puts on its entities and fields.

use serde::Deserialize;
use tilewright_level::{Class, Field, Kind, Schema, Targets};

use super::json::{Defs, EntityDef};

#[derive(Deserialize, Clone, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FieldDef {
    pub uid: i64,
    pub identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    can_be_null: Option<bool>,
    min: Option<f64>,
    max: Option<f64>,
    array_min_length: Option<i64>,
    array_max_length: Option<i64>,
    regex: Option<String>,
    accept_file_types: Option<Vec<String>>,
    allowed_refs: Option<String>,
    allowed_ref_tags: Vec<String>,
    allowed_refs_entity_uid: Option<i64>,
    allow_out_of_level_ref: Option<bool>,
    editor_display_mode: Option<String>,
}

/// All but the enums.
pub(super) fn schema(defs: &Defs) -> Schema {
    let fields = |list: &[FieldDef], owner: Option<String>| {
        list.iter().map(|def| field(def, owner.clone(), defs)).collect()
    };
    let class = |entity: &EntityDef| Class {
        fields: fields(&entity.field_defs, Some(entity.identifier.clone())),
        most: usize::try_from(entity.max_count)
            .ok()
            .filter(|&most| most > 0)
            .map(|most| (most, Deserialize::deserialize(&entity.limit_scope).unwrap_or_default())),
        may_lie_outside: entity.allow_out_of_bounds,
    };
    Schema {
        classes: defs
            .entities
            .iter()
            .map(|entity| (entity.identifier.clone(), class(entity)))
            .collect(),
        level_fields: fields(&defs.level_fields, None),
        ..Schema::default()
    }
}

fn field(def: &FieldDef, owner: Option<String>, defs: &Defs) -> Field {
    let named =
        || defs.entities.iter().find(|entity| Some(entity.uid) == def.allowed_refs_entity_uid);
    let targets = match def.allowed_refs.as_deref() {
        Some("OnlySame") => owner.map(Targets::Class),
        Some("OnlySpecificEntity") => {
            named().map(|entity| Targets::Class(entity.identifier.clone()))
        }
        Some("OnlyTags") => Some(Targets::Tagged(def.allowed_ref_tags.clone())),
        _ => None,
    };
    Field {
        name: def.identifier.clone(),
        // The editor writes each value's type beside it, so only an enum's members can be wrong.
        kind: def
            .kind
            .trim_end_matches('>')
            .split_once("Enum.")
            .map(|(_, name)| Kind::Enum(name.to_owned())),
        required: def.can_be_null == Some(false),
        range: [def.min, def.max],
        length: [def.array_min_length, def.array_max_length]
            .map(|length| usize::try_from(length?).ok()),
        pattern: def.regex.clone(),
        extensions: def.accept_file_types.clone().unwrap_or_default(),
        targets: targets.unwrap_or_default(),
        stays_in_level: def.allow_out_of_level_ref == Some(false),
        is_ring: def.editor_display_mode.as_deref() == Some("PointPathLoop"),
    }
}
