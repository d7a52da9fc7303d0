use std::{
    hash::Hash,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;
use tilewright_level::Diagnostic;

use crate::{config::Config, tmx};

/// What many levels have in common, kept so that it is read and parsed once. Threads can share it.
#[derive(Default)]
pub struct Shared {
    /// By the folder of a level.
    pub(crate) configs: Memo<PathBuf, Result<Arc<Config>, Diagnostic>>,
    /// The Tiled project of a folder.
    pub(crate) projects: Memo<PathBuf, Option<PathBuf>>,
    pub(crate) game_types: Memo<PathBuf, Arc<tilewright_level::GameTypes>>,
    /// By the path of a Tiled project.
    pub(crate) types: Memo<PathBuf, Arc<tmx::Types>>,
    /// By their path and their Tiled project's.
    pub(crate) tilesets: Memo<(PathBuf, PathBuf), Arc<tmx::TilesetFile>>,
    pub(crate) images: Memo<PathBuf, Arc<[u8]>>,
}

pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    /// Returns the value, or the one that another thread put there first.
    pub(crate) fn keep(&self, key: K, value: V) -> V {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(value).clone()
    }

    pub(crate) fn keys(&self) -> Vec<K>
    where
        K: Clone,
    {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }
}
