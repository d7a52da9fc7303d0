use std::{collections::BTreeMap, path::PathBuf};

use glam::IVec2;

use crate::{Color, Picture};

/// Tiled's custom properties or LDtk's fields, by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a property or field.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Left empty in the editor.
    Unset,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Text, with `\n` between lines.
    String(String),
    /// A colour.
    Color(Color),
    /// A file, resolved against the file that names it.
    File(PathBuf),
    /// A member of an LDtk enum.
    Enum {
        /// The enum's name.
        kind: String,
        /// The member's name.
        member: String,
    },
    /// A cell of the owner's layer.
    Cell(IVec2),
    /// Part of a tileset's image.
    Picture(Picture),
    /// Another object.
    Object {
        /// Its [`Key::id`](crate::Key::id).
        id: String,
        /// The id of its level, where the editor gives one.
        level: Option<String>,
    },
    /// Several values.
    List(Vec<Value>),
    /// A value of one of Tiled's custom classes.
    Class {
        /// The class's name.
        name: String,
        /// The members that the file sets.
        members: Properties,
    },
}

impl Value {
    /// This value, and each one inside a list or class.
    pub fn flatten(&self) -> Vec<&Self> {
        let inner = match self {
            Self::List(items) => items.iter().flat_map(Self::flatten).collect(),
            Self::Class { members, .. } => members.values().flat_map(Self::flatten).collect(),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    /// Calls `visit` on this value, and on each one inside a list or class.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.visit_mut(visit)),
            Self::Class { members, .. } => {
                members.values_mut().for_each(|member| member.visit_mut(visit))
            }
            _ => {}
        }
    }
}
