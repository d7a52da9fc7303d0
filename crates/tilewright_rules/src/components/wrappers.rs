//! Tiled classes that stand for one value. Ours have the member `value`. Those that
//! `bevy_ecs_tiled` exports have `0` for a newtype, `list` for a `Vec` and `:variant` for an enum.

use tilewright_level::{FieldType, Value};

/// What a class holds, if it is only a wrapper around something of the wanted type.
pub(super) fn wrapped_in<'v>(value: &'v Value, wanted: &FieldType) -> Option<&'v Value> {
    let Value::Class { name, members } = value else { return None };
    let is_option = name.starts_with("core::option::Option<");
    match members.get(":variant") {
        Some(variant) if !is_option => return Some(variant),
        Some(variant) if variant.text() == Some("Some") => {
            // Without its value it is not unwrapped, and so reported.
            let is_empty =
                |some: &&Value| matches!(some, Value::Class { members, .. } if members.is_empty());
            return members.get("Some").filter(|some| !is_empty(some));
        }
        _ if is_option => return Some(&Value::Unset),
        _ => {}
    }
    let is_list = name.starts_with("alloc::vec::Vec<");
    let has_members =
        matches!(innermost(wanted), FieldType::Struct { .. } | FieldType::Point | FieldType::Cell);
    match members.iter().next() {
        // Tiled leaves out the members that have their default.
        None => (is_list || !has_members).then_some(&Value::Unset),
        Some((key, inner)) => {
            let wraps = is_list || key == "0" || (key == "value" && !has_field(wanted, key));
            (wraps && members.len() == 1).then_some(inner)
        }
    }
}

fn innermost(wanted: &FieldType) -> &FieldType {
    match wanted {
        FieldType::List(inner) | FieldType::Optional(inner) => innermost(inner),
        _ => wanted,
    }
}

fn has_field(wanted: &FieldType, name: &str) -> bool {
    let FieldType::Struct { fields, .. } = innermost(wanted) else { return false };
    fields.iter().any(|field| field.name == name)
}
