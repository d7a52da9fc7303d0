//! Finds and replaces parts of a JSON text, without building or reformatting the rest.

use std::collections::BTreeMap;

use serde_json::{Value, value::RawValue};

use crate::{relocation::Relocation, splice::Splices};

/// A value, as its slice of the text.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a>(pub &'a str);

/// An object with its members found.
pub(crate) struct Members<'a> {
    pub whole: Json<'a>,
    members: BTreeMap<String, &'a RawValue>,
}

impl<'a> Json<'a> {
    /// The items of a list, or the values of an object.
    pub(crate) fn items(self) -> Vec<Self> {
        let of_object = || self.members().members.into_values().collect();
        let items: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_else(|_| of_object());
        items.into_iter().map(|item| Self(item.get())).collect()
    }

    /// None, unless it is an object.
    pub(crate) fn members(self) -> Members<'a> {
        Members { whole: self, members: serde_json::from_str(self.0).unwrap_or_default() }
    }

    pub(crate) fn parse<T: serde::de::DeserializeOwned>(self) -> Option<T> {
        serde_json::from_str(self.0).ok()
    }

    /// Every string that is a value within it.
    pub(crate) fn strings(self) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(value) = pending.pop() {
            match value.0.as_bytes().first() {
                Some(b'"') => found.push(value),
                Some(b'[' | b'{') => pending.extend(value.items()),
                _ => {}
            }
        }
        found
    }
}

impl<'a> Members<'a> {
    pub(crate) fn of_text(text: &'a str) -> serde_json::Result<Self> {
        Ok(Self { whole: Json(text.trim()), members: serde_json::from_str(text)? })
    }

    pub(crate) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.members.get(key).map(|member| Json(member.get()))
    }

    pub(crate) fn value<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse()
    }

    /// The objects in a list.
    pub(crate) fn each(&self, key: &str) -> Vec<Members<'a>> {
        self.get(key).map(Json::items).unwrap_or_default().into_iter().map(Json::members).collect()
    }

    /// The text of a copy with some members replaced or added.
    pub(crate) fn with(&self, changes: Value) -> String {
        let changes = changes.as_object().into_iter().flatten();
        let mut all: BTreeMap<_, _> =
            changes.map(|(key, value)| (key, value.to_string())).collect();
        for (key, member) in &self.members {
            all.entry(key).or_insert_with(|| member.get().to_owned());
        }
        let members =
            all.into_iter().map(|(key, value)| format!("{}: {value}", Value::from(key.as_str())));
        format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
    }
}

/// An entry of a list that is being edited.
pub(crate) enum Item<'a> {
    Kept(Json<'a>),
    New(String),
}

impl Splices<'_> {
    pub(crate) fn set(&mut self, old: Json, new: impl ToString) {
        self.replace(self.range_of(old.0), new.to_string());
    }

    /// Replaces a member, or adds it to an object that has others.
    pub(crate) fn set_member(&mut self, object: &Members, key: &str, new: impl ToString) {
        match object.get(key) {
            Some(old) => self.set(old, new),
            None => self.insert(
                self.range_of(object.whole.0).start + 1,
                format!("\"{key}\":{},", new.to_string()),
            ),
        }
    }

    /// Keeps a path valid.
    pub(crate) fn relocate(&mut self, path: Option<Json>, relocation: &Relocation) {
        let moved = path.and_then(|path| Some((path, relocation.moved(&path.parse::<String>()?)?)));
        moved.into_iter().for_each(|(path, moved)| self.set(path, Value::from(moved)));
    }

    /// Makes a list hold these items. Those that are kept stay in their order, and can have
    /// replacements of their own.
    pub(crate) fn set_items(&mut self, object: &Members, key: &str, items: Vec<Item>) {
        let Some(list) = object.get(key).filter(|list| list.0.starts_with('[')) else {
            let new = items
                .into_iter()
                .filter_map(|item| if let Item::New(text) = item { Some(text) } else { None });
            let new = new.collect::<Vec<_>>().join(",");
            if !new.is_empty() {
                self.set_member(object, key, format!("[{new}]"));
            }
            return;
        };
        let whole = self.range_of(list.0);
        let inside = &list.0[1..list.0.len() - 1];
        let gap = &inside[..inside.len() - inside.trim_start().len()];
        let end = whole.start + 1 + inside.trim_end().len();
        // Each stretch between two kept items is written anew, if it holds or is to hold any item.
        let (mut start, mut text, mut first) = (whole.start + 1, String::new(), true);
        let close = |splices: &mut Self, range: std::ops::Range<usize>, text: String| {
            let bare =
                |text: &str| text.chars().all(|symbol| symbol == ',' || symbol.is_whitespace());
            if !bare(&text) || !bare(&splices.text[range.clone()]) {
                splices.replace(range, text);
            }
        };
        for item in items {
            text.extend([if std::mem::take(&mut first) { "" } else { "," }, gap]);
            match item {
                Item::New(new) => text += &new,
                Item::Kept(kept) => {
                    let kept = self.range_of(kept.0);
                    close(self, start..kept.start, std::mem::take(&mut text));
                    start = kept.end;
                }
            }
        }
        close(self, start..end.max(start), text);
    }
}
