//! The components that a game makes of a level, described without the game.

use std::path::PathBuf;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// All that a game has registered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameTypes {
    /// In the order of their registration.
    pub components: Vec<ComponentType>,
}

/// One component, and what gets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComponentType {
    /// The kind of thing that gets it.
    pub on: Holder,
    /// An object's class, a layer's class or name, or a cell's role. Nothing for a level.
    pub class: String,
    /// Its name in the game's code.
    pub name: String,
    /// A struct is filled from all properties, and anything else from one.
    pub value: FieldType,
}

/// Something in a level that can get components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// A Tiled object or an LDtk entity.
    Object,
    /// A layer of any kind.
    Layer,
    /// The level as a whole.
    Level,
    /// A cell with a role.
    Cell,
}

/// What a component, or one of its fields, takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    /// True or false.
    Bool,
    /// A whole number from the first to the second.
    Int(i64, i64),
    /// Any number.
    Float,
    /// Text.
    Text,
    /// A colour.
    Color,
    /// A file, or an asset from it.
    File,
    /// A place in the level, or any two numbers.
    Point,
    /// A column and a row.
    Cell,
    /// Another object.
    Entity,
    /// One of some words.
    Enum {
        /// The type's name.
        name: String,
        /// The words.
        members: Vec<String>,
    },
    /// Any number of these.
    List(Box<FieldType>),
    /// One of these, or nothing.
    Optional(Box<FieldType>),
    /// Several values by name.
    Struct {
        /// The type's name.
        name: String,
        /// Those that an editor can fill.
        fields: Vec<TypedField>,
    },
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypedField {
    /// As in the game's code.
    pub name: String,
    /// What it takes.
    pub value: FieldType,
    /// What it holds where the editor says nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Datum>,
}

/// A value that fits its [`FieldType`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Datum {
    /// An optional one that is left empty.
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Text, or an enum's member as the game spells it.
    Text(String),
    /// Red, green, blue and alpha, in sRGB.
    Color([u8; 4]),
    /// A file.
    File(PathBuf),
    /// A place in the level's pixels.
    Pixel(Vec2),
    /// Two numbers as they were typed.
    Vector(Vec2),
    /// A column and a row.
    Cell(IVec2),
    /// Another object, as in [`Value::Object`](crate::Value::Object).
    Object {
        /// Its id.
        id: String,
        /// The id of its level, where the editor gives one.
        level: Option<String>,
    },
    /// Several values.
    List(Vec<Datum>),
    /// The fields that the editor fills, by their names in the game's code.
    Struct(Vec<(String, Datum)>),
}
