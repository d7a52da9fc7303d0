use std::{fmt, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Starts the id of a thing that has none in its file.
const MADE_UP: &str = "name:";

/// The identity of a level, layer, tileset or object among its siblings. It survives reordering
/// and reloading.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    id: Arc<str>,
    /// How many earlier siblings have the same id.
    repeat: u32,
}

impl Key {
    /// The key of the first thing with this id.
    pub fn new(id: &str) -> Self {
        Self { id: id.into(), repeat: 0 }
    }

    /// The file's id, or the name that stands in for a missing one.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether its file gives it no id, so that its name stands in.
    pub fn is_made_up(&self) -> bool {
        self.id.starts_with(MADE_UP)
    }

    /// Whether an earlier sibling has the same id.
    pub fn is_repeat(&self) -> bool {
        self.repeat > 0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.repeat {
            0 => write!(out, "{}", self.id),
            repeat => write!(out, "{}#{}", self.id, repeat + 1),
        }
    }
}

/// Makes distinct keys, even from ids that a file repeats.
#[derive(Debug, Default)]
pub struct KeyMaker(FxHashMap<Arc<str>, u32>);

impl KeyMaker {
    /// The key for the next thing with this id.
    pub fn next(&mut self, id: &str) -> Key {
        let id: Arc<str> = id.into();
        let seen = self.0.entry(id.clone()).or_default();
        *seen += 1;
        Key { id, repeat: *seen - 1 }
    }

    /// As [`KeyMaker::next`], where the name stands in for a missing id.
    pub fn next_or_named(&mut self, id: Option<impl fmt::Display>, name: &str) -> Key {
        self.next(&id.map_or_else(|| format!("{MADE_UP}{name}"), |id| id.to_string()))
    }
}
