use std::collections::BTreeMap;

/// What a project says that properties and objects have to be like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    /// Tiled's custom classes, or LDtk's entities, by name.
    pub classes: BTreeMap<String, Class>,
    /// The fields of LDtk's levels.
    pub level_fields: Vec<Field>,
    /// The members of each enum, by its name.
    pub enums: BTreeMap<String, Vec<String>>,
}

/// One of Tiled's classes, or one of LDtk's kinds of entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    /// Its members or fields.
    pub fields: Vec<Field>,
    /// How many there may be, and within what.
    pub most: Option<(usize, Scope)>,
    /// It is meant to lie outside its level at times.
    pub may_lie_outside: bool,
}

/// What objects are counted within.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Each layer.
    #[serde(alias = "PerLayer")]
    Layer,
    /// Each level.
    #[default]
    #[serde(alias = "PerLevel")]
    Level,
    /// All levels of a world.
    #[serde(alias = "PerWorld")]
    World,
}

/// A member of a class, or a field of an entity or level. Limits on a list hold for each item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type, where that is known.
    pub kind: Option<Kind>,
    /// It may not be left empty.
    pub required: bool,
    /// The least and the greatest number.
    pub range: [Option<f64>; 2],
    /// The fewest and the most items of a list.
    pub length: [Option<usize>; 2],
    /// What text has to match, as LDtk stores it: `/[a-z]+/gi`.
    pub pattern: Option<String>,
    /// The endings that a file's name may have, or none for any.
    pub extensions: Vec<String>,
    /// What a reference may point to.
    pub targets: Targets,
    /// A reference may not point into another level.
    pub stays_in_level: bool,
    /// LDtk draws its points as a closed ring.
    pub is_ring: bool,
}

/// The type of a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// True or false.
    Bool,
    /// A whole number.
    Int,
    /// Any number.
    Float,
    /// Text.
    String,
    /// A colour.
    Color,
    /// The path of a file.
    File,
    /// A reference to an object.
    Object,
    /// A member of the enum with this name.
    Enum(String),
    /// A value of the class with this name.
    Class(String),
}

/// The objects that a reference may point to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Targets {
    /// All.
    #[default]
    Any,
    /// Those of one class.
    Class(String),
    /// Those with one of some tags.
    Tagged(Vec<String>),
}
