use std::{collections::BTreeMap, path::PathBuf};

use glam::IVec2;

use crate::{Color, Picture, Role};

/// Tiled's custom properties or LDtk's fields, by name.
pub type Properties = BTreeMap<String, Value>;

/// Reads [`Properties`] alike from either editor. Names are compared like [roles](Role), and what is
/// left empty is not there.
pub trait PlainProperties {
    /// A property with its name as the editor spells it, even if it is empty.
    fn plain_entry(&self, name: &str) -> Option<(&str, &Value)>;

    /// A property of any type.
    fn plain(&self, name: &str) -> Option<&Value> {
        self.plain_entry(name).map(|(_, value)| value).filter(|value| !value.is_empty())
    }

    /// As [`Value::flag`]. One that is not there is false.
    fn flag(&self, name: &str) -> bool {
        self.plain(name).and_then(Value::flag).unwrap_or(false)
    }

    /// As [`Value::number`].
    fn number(&self, name: &str) -> Option<f64> {
        self.plain(name)?.number()
    }

    /// As [`Value::text`].
    fn text(&self, name: &str) -> Option<&str> {
        self.plain(name)?.text()
    }
}

impl PlainProperties for Properties {
    fn plain_entry(&self, name: &str) -> Option<(&str, &Value)> {
        let similar = || self.iter().find(|(own, _)| Role::is_same(own, name));
        self.get_key_value(name).or_else(similar).map(|(name, value)| (name.as_str(), value))
    }
}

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
    /// Whether it is unset, blank text or a list of nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::String(text) => text.trim().is_empty(),
            Self::List(items) => items.is_empty(),
            value => *value == Self::Unset,
        }
    }

    /// A bool, or text that says `true` or `false`.
    pub fn flag(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => self.text()?.trim().to_ascii_lowercase().parse().ok(),
        }
    }

    /// Any number, or text that spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => self.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// Text, or the member of an enum.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Enum { member: text, .. } => Some(text),
            _ => None,
        }
    }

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
