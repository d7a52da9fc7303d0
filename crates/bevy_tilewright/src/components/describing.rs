//! A reflected type as what an editor can fill.

use std::{any::TypeId, path::PathBuf};

use bevy::{
    asset::{AssetPath, ReflectHandle},
    prelude::*,
    reflect::{ReflectRef, TypeInfo, TypeRegistry, enums::VariantInfo},
};
use tilewright_level::{Datum, FieldType, TypedField};

/// Runs a block for each type of whole number, under a name.
macro_rules! for_each_int {
    ($name:ident $block:block) => {
        for_each_int!($name $block: u8 u16 u32 u64 usize i8 i16 i32 i64 isize)
    };
    ($name:ident $block:block: $($int:ty)*) => {{
        $({
            type $name = $int;
            $block
        })*
    }};
}
pub(super) use for_each_int;

/// Absent for a type that no editor can fill. `default` gives the fields theirs.
pub(crate) fn describe(
    info: &TypeInfo,
    default: Option<&dyn PartialReflect>,
    registry: &TypeRegistry,
) -> Option<FieldType> {
    describe_within(&mut Vec::new(), info, default, registry)
}

/// What an `Option` holds.
pub(super) fn optional(info: &TypeInfo) -> Option<&'static TypeInfo> {
    let some = info
        .as_enum()
        .ok()
        .filter(|_| info.type_path().starts_with("core::option::Option<"))?
        .variant("Some")?;
    some.as_tuple_variant().ok()?.field_at(0)?.type_info()
}

/// The field of a tuple struct that has one.
pub(super) fn wrapped(info: &TypeInfo) -> Option<&'static TypeInfo> {
    info.as_tuple_struct().ok().filter(|info| info.field_len() == 1)?.field_at(0)?.type_info()
}

fn plain(info: &TypeInfo, registry: &TypeRegistry) -> Option<FieldType> {
    for_each_int!(Int {
        if info.is::<Int>() {
            let [least, most] = [Int::MIN, Int::MAX].map(|limit| (limit as i128).min(i64::MAX.into()));
            return Some(FieldType::Int(least as i64, most as i64));
        }
    });
    let is_handle = registry.get_type_data::<ReflectHandle>(info.type_id()).is_some();
    Some(match () {
        () if info.is::<bool>() => FieldType::Bool,
        () if info.is::<f32>() || info.is::<f64>() => FieldType::Float,
        () if info.is::<String>() => FieldType::Text,
        () if info.is::<Color>() || info.is::<Srgba>() => FieldType::Color,
        () if info.is::<PathBuf>() || info.is::<AssetPath<'static>>() || is_handle => {
            FieldType::File
        }
        () if info.is::<Vec2>() => FieldType::Point,
        () if info.is::<IVec2>() => FieldType::Cell,
        () if info.is::<Entity>() => FieldType::Entity,
        () => return None,
    })
}

fn describe_within(
    outer: &mut Vec<TypeId>,
    info: &TypeInfo,
    default: Option<&dyn PartialReflect>,
    registry: &TypeRegistry,
) -> Option<FieldType> {
    // A type that holds itself is described down to there.
    if outer.contains(&info.type_id()) {
        return None;
    }
    outer.push(info.type_id());
    let mut inner =
        |info: Option<&TypeInfo>, default| describe_within(outer, info?, default, registry);
    let name = || info.type_path_table().ident().unwrap_or_default().to_owned();
    let described = plain(info, registry).or_else(|| match info {
        _ if optional(info).is_some() => {
            Some(FieldType::Optional(inner(optional(info), None)?.into()))
        }
        TypeInfo::TupleStruct(_) => inner(wrapped(info), default.map(unwrapped)),
        TypeInfo::List(list) => Some(FieldType::List(inner(list.item_info(), None)?.into())),
        TypeInfo::Enum(info) => {
            let plain = info.iter().filter(|variant| matches!(variant, VariantInfo::Unit(_)));
            let members = Vec::from_iter(plain.map(|variant| variant.name().to_owned()));
            (!members.is_empty()).then(|| FieldType::Enum { name: name(), members })
        }
        TypeInfo::Struct(info) => {
            let fields = info.iter().filter_map(|field| {
                let default =
                    default.and_then(|own| own.reflect_ref().as_struct().ok()?.field(field.name()));
                let value = inner(field.type_info(), default)?;
                Some(TypedField {
                    name: field.name().to_owned(),
                    default: default.and_then(|own| datum_of(own, &value)),
                    value,
                })
            });
            Some(FieldType::Struct { fields: fields.collect(), name: name() })
        }
        _ => None,
    });
    outer.pop();
    described
}

fn unwrapped(value: &dyn PartialReflect) -> &dyn PartialReflect {
    let wrapper = value.reflect_ref().as_tuple_struct().ok();
    wrapper.and_then(|wrapper| wrapper.field(0)).map_or(value, unwrapped)
}

fn datum_of(value: &dyn PartialReflect, wanted: &FieldType) -> Option<Datum> {
    let value = unwrapped(value);
    for_each_int!(Int {
        if let Some(&number) = value.try_downcast_ref::<Int>() {
            #[allow(clippy::useless_conversion, clippy::unnecessary_fallible_conversions, reason = "it depends on the type")]
            return i64::try_from(number).ok().map(Datum::Int);
        }
    });
    let of_color = |color: Srgba| Datum::Color(color.to_u8_array());
    match (wanted, value.reflect_ref()) {
        (FieldType::Bool, _) => value.try_downcast_ref().copied().map(Datum::Bool),
        // By way of text, so that 0.1 stays that.
        (FieldType::Float, _) => format!("{value:?}")
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Datum::Float),
        (FieldType::Text, _) => value.try_downcast_ref().cloned().map(Datum::Text),
        (FieldType::Color, _) => value
            .try_downcast_ref()
            .map(Color::to_srgba)
            .or(value.try_downcast_ref().copied())
            .map(of_color),
        (FieldType::Point, _) => value
            .try_downcast_ref()
            .copied()
            .filter(|pair: &Vec2| pair.is_finite())
            .map(Datum::Vector),
        (FieldType::Cell, _) => value.try_downcast_ref().copied().map(Datum::Cell),
        (FieldType::Enum { .. }, ReflectRef::Enum(own)) => {
            Some(Datum::Text(own.variant_name().to_owned()))
        }
        (FieldType::Optional(inner), ReflectRef::Enum(own)) => datum_of(own.field_at(0)?, inner),
        (FieldType::List(inner), ReflectRef::List(items)) => {
            items.iter().map(|item| datum_of(item, inner)).collect::<Option<_>>().map(Datum::List)
        }
        (FieldType::Struct { fields, .. }, ReflectRef::Struct(own)) => {
            let field = |field: &TypedField| {
                Some((field.name.clone(), datum_of(own.field(&field.name)?, &field.value)?))
            };
            Some(Datum::Struct(fields.iter().filter_map(field).collect()))
        }
        _ => None,
    }
}
