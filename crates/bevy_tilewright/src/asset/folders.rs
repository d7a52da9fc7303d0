//! The names in the asset folders. Bevy lists a folder with a round trip to another thread for each
//! name, which would take longer than all else in a reload, so they are remembered.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::{
    asset::{AssetPath, io::AssetSourceId},
    prelude::*,
};
use futures_lite::StreamExt;
use rustc_hash::FxHashMap;
use tilewright_import::has_extension;

use super::files::{peek, reader_of};

/// Sorted.
pub(super) type Names = Arc<[OsString]>;

#[derive(Resource, Clone, Default)]
pub(super) struct Folders(Arc<Mutex<FxHashMap<AssetPath<'static>, Names>>>);

/// The names in a folder that matter to a level: Tiled projects, and for a world's pattern all.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub folder: AssetPath<'static>,
    pub takes_all: bool,
    pub names: Names,
}

impl Folders {
    pub(super) async fn list(
        &self,
        server: &AssetServer,
        folder: &AssetPath<'static>,
    ) -> io::Result<Names> {
        let names = names_in(server, folder).await;
        match &names {
            Ok(names) => self.known().insert(folder.clone(), names.clone()),
            Err(_) => self.known().remove(folder),
        };
        names
    }

    /// The last listing, unless a Tiled project in it has gone.
    pub(super) async fn recall(
        &self,
        server: &AssetServer,
        folder: &AssetPath<'static>,
    ) -> io::Result<Names> {
        let Some(names) = self.known().get(folder).cloned() else {
            return self.list(server, folder).await;
        };
        for project in projects(&names) {
            let file = AssetPath::from_path_buf(folder.path().join(project));
            if peek(server, &file.with_source(folder.source().clone_owned())).await.is_none() {
                return self.list(server, folder).await;
            }
        }
        Ok(names)
    }

    pub(super) async fn list_all_again(&self, server: &AssetServer) {
        let folders = Vec::from_iter(self.known().keys().cloned());
        for folder in folders {
            _ = self.list(server, &folder).await;
        }
    }

    pub(super) fn has_changed(&self, Listing { folder, takes_all, names }: &Listing) -> bool {
        let differs =
            |now: &Names| if *takes_all { now != names } else { projects(now).ne(projects(names)) };
        self.known().get(folder).is_some_and(differs)
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<AssetPath<'static>, Names>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn projects(names: &Names) -> impl Iterator<Item = &OsString> {
    names.iter().filter(|name| has_extension(Path::new(name), &["tiled-project"]))
}

async fn names_in(server: &AssetServer, folder: &AssetPath<'_>) -> io::Result<Names> {
    // The web has no folders, and Bevy's file reader panics on one outside its root.
    if cfg!(target_family = "wasm")
        || (folder.path().is_absolute() && *folder.source() == AssetSourceId::Default)
    {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let entries =
        reader_of(server, folder)?.read_directory(folder.path()).await.map_err(io::Error::other)?;
    let mut names: Vec<_> =
        entries.filter_map(|path: PathBuf| path.file_name().map(OsString::from)).collect().await;
    names.sort_unstable();
    Ok(names.into())
}
