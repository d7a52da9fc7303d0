//! A value from the editor as a reflected one.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{AssetPath, ReflectHandle, io::AssetSourceId},
    prelude::*,
    reflect::{
        ReflectMut, TypeInfo,
        enums::{DynamicEnum, DynamicVariant},
        list::DynamicList,
        structs::{DynamicStruct, StructInfo},
        tuple::DynamicTuple,
        tuple_struct::DynamicTupleStruct,
    },
};
use tilewright_level::Datum;

use super::describing::{for_each_int, optional, wrapped};
use crate::pixel_to_local;

type Made = Option<Box<dyn PartialReflect>>;
/// The objects of a datum's references, in turn.
type Targets<'a> = dyn Iterator<Item = Option<Entity>> + 'a;

pub(super) struct Maker {
    pub registry: AppTypeRegistry,
    pub server: AssetServer,
    /// That of the level, which its files come from too.
    pub source: AssetSourceId<'static>,
}

fn boxed(value: impl PartialReflect) -> Made {
    Some(Box::new(value))
}

fn nothing() -> DynamicEnum {
    DynamicEnum::new("None", DynamicVariant::Unit)
}

/// Applying alone would keep the end of a longer list.
pub(super) fn replace(field: &mut dyn PartialReflect, value: &dyn PartialReflect) -> Option<()> {
    if field.get_represented_type_info().and_then(optional).is_some() {
        field.try_apply(&nothing()).ok()?;
    } else if let ReflectMut::List(items) = field.reflect_mut() {
        items.drain();
    }
    field.try_apply(value).ok()
}

impl Maker {
    /// A value that lacks no field, so that a list can take it.
    pub(super) fn make(&self, info: &TypeInfo, datum: &Datum, targets: &mut Targets) -> Made {
        if let Some(inner) = wrapped(info) {
            return boxed(DynamicTupleStruct::from_iter([self.make(inner, datum, targets)?]));
        }
        if let Some(inner) = optional(info) {
            let value = self.make(inner, datum, targets);
            let is_there =
                |value: &dyn PartialReflect| value.try_downcast_ref() != Some(&Entity::PLACEHOLDER);
            let some = |value| DynamicEnum::new("Some", DynamicTuple::from_iter([value]));
            return boxed(value.filter(|value| is_there(&**value)).map_or_else(nothing, some));
        }
        match datum {
            Datum::Nothing => None,
            Datum::Bool(flag) => boxed(*flag),
            Datum::Int(number) => {
                for_each_int!(Int {
                    if info.is::<Int>() {
                        return boxed(*number as Int);
                    }
                });
                None
            }
            Datum::Float(number) if info.is::<f32>() => boxed(*number as f32),
            Datum::Float(number) => boxed(*number),
            Datum::Text(text) if info.is::<String>() => boxed(text.clone()),
            Datum::Text(member) => boxed(DynamicEnum::new(member, DynamicVariant::Unit)),
            Datum::Color(color) if info.is::<Srgba>() => boxed(Srgba::from_u8_array(*color)),
            Datum::Color(color) => boxed(Color::from(Srgba::from_u8_array(*color))),
            Datum::File(path) => self.file(info, path),
            Datum::Pixel(pixel) => boxed(pixel_to_local(*pixel)),
            Datum::Vector(pair) => boxed(*pair),
            Datum::Cell(cell) => boxed(*cell),
            Datum::Object { .. } => boxed(targets.next().flatten().unwrap_or(Entity::PLACEHOLDER)),
            Datum::List(items) => {
                let inner = info.as_list().ok()?.item_info()?;
                let made = items.iter().filter_map(|item| self.make(inner, item, targets));
                boxed(DynamicList::from_iter(
                    made.filter(|item| item.try_downcast_ref() != Some(&Entity::PLACEHOLDER)),
                ))
            }
            Datum::Struct(values) => self.whole_struct(info.as_struct().ok()?, values, targets),
        }
    }

    fn file(&self, info: &TypeInfo, path: &Path) -> Made {
        let asset = AssetPath::from_path_buf(path.to_owned()).with_source(self.source.clone());
        match self.registry.read().get_type_data::<ReflectHandle>(info.type_id()) {
            Some(handle) => Some(
                handle
                    .typed(self.server.load_builder().load_erased(handle.asset_type_id(), asset))
                    .into_partial_reflect(),
            ),
            None if info.is::<PathBuf>() => boxed(path.to_owned()),
            None => boxed(asset),
        }
    }

    fn whole_struct(
        &self,
        info: &StructInfo,
        values: &[(String, Datum)],
        targets: &mut Targets,
    ) -> Made {
        let (default, mut whole) = (self.default_of(info.type_id()), DynamicStruct::default());
        for field in info.iter() {
            let given = values.iter().find(|(name, _)| name == field.name());
            let own_default = || {
                Some(
                    default
                        .as_ref()?
                        .reflect_ref()
                        .as_struct()
                        .ok()?
                        .field(field.name())?
                        .to_dynamic(),
                )
            };
            let value = given.and_then(|(_, datum)| self.make(field.type_info()?, datum, targets));
            whole.insert_boxed(
                field.name(),
                value.or_else(own_default).or_else(|| self.blank(field.type_info()?))?,
            );
        }
        boxed(whole)
    }

    fn default_of(&self, id: std::any::TypeId) -> Made {
        Some(
            self.registry
                .read()
                .get_type_data::<ReflectDefault>(id)?
                .default()
                .into_partial_reflect(),
        )
    }

    /// For a field of a struct that has no reflected default.
    fn blank(&self, info: &TypeInfo) -> Made {
        self.default_of(info.type_id()).or_else(|| match info {
            _ if info.is::<Entity>() => boxed(Entity::PLACEHOLDER),
            TypeInfo::List(_) => boxed(DynamicList::default()),
            TypeInfo::TupleStruct(_) => {
                boxed(DynamicTupleStruct::from_iter([self.blank(wrapped(info)?)?]))
            }
            TypeInfo::Struct(info) => self.whole_struct(info, &[], &mut std::iter::empty()),
            // That is `None` for an `Option`.
            TypeInfo::Enum(info) => {
                let plain = info.iter().find_map(|variant| variant.as_unit_variant().ok())?;
                boxed(DynamicEnum::new(plain.name(), DynamicVariant::Unit))
            }
            _ => None,
        })
    }
}
