//! The names in the asset folders. Bevy lists a folder with a round trip to another thread for each
//! name, which would take longer than all else in a reload, so they are remembered.

use std::{
    ffi::OsString,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy::{
    asset::{AssetPath, io::AssetSourceId},
    platform::time::Instant,
    prelude::*,
    tasks::futures_lite::StreamExt,
};
use rustc_hash::FxHashMap;
use tilewright_import::Format;

use super::files::{can_open, reader_of};

/// Sorted.
pub(super) type Names = Arc<[OsString]>;

#[derive(Resource, Clone, Default)]
pub(super) struct Folders {
    /// Each with the time at which its listing began.
    known: Arc<Mutex<FxHashMap<AssetPath<'static>, (Names, Instant)>>>,
    /// So that the maps of a world, which load together, do not each list their folder.
    turn: Arc<async_lock::Mutex<()>>,
}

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
        self.list_unless_newer(server, folder, Some(Instant::now())).await
    }

    /// The last listing, unless a Tiled project in it has gone.
    pub(super) async fn recall(
        &self,
        server: &AssetServer,
        folder: &AssetPath<'static>,
    ) -> io::Result<Names> {
        let Some((names, _)) = self.known().get(folder).cloned() else {
            return self.list_unless_newer(server, folder, None).await;
        };
        for project in projects(&names) {
            let file = AssetPath::from_path_buf(folder.path().join(project));
            if !can_open(server, &file.with_source(folder.source().clone_owned())).await {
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
        let differs = |(now, _): &(Names, _)| {
            if *takes_all { now != names } else { projects(now).ne(projects(names)) }
        };
        self.known().get(folder).is_some_and(differs)
    }

    async fn list_unless_newer(
        &self,
        server: &AssetServer,
        folder: &AssetPath<'static>,
        than: Option<Instant>,
    ) -> io::Result<Names> {
        let _turn = self.turn.lock().await;
        if let Some((names, _)) = self.known().get(folder).filter(|(_, begun)| Some(*begun) > than)
        {
            return Ok(names.clone());
        }
        let (begun, names) = (Instant::now(), names_in(server, folder).await);
        match &names {
            Ok(names) => self.known().insert(folder.clone(), (names.clone(), begun)),
            Err(_) => self.known().remove(folder),
        };
        names
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<AssetPath<'static>, (Names, Instant)>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn projects(names: &Names) -> impl Iterator<Item = &OsString> {
    names.iter().filter(|name| Format::is_tiled_project(name))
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
