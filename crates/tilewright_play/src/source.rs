//! Where the player's files come from.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use bevy::{
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceEvent, AssetSourceId,
        AssetWatcher, PathStream, Reader,
        file::FileAssetReader,
        memory::{Dir, MemoryAssetReader},
    },
    prelude::*,
};
use bevy_tilewright::import::normalize;
use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{EventKind, RecommendedWatcher, RecursiveMode},
};

/// Long enough for an editor to finish writing a file, and too short to notice.
const SETTLE: Duration = Duration::from_millis(60);

/// Makes the built-in example the app's assets, and returns its path.
pub(crate) fn serve_example(app: &mut App) -> PathBuf {
    let root = Dir::default();
    macro_rules! embed {
        ($($name:literal),*) => { $(root.insert_asset(Path::new($name), include_bytes!(concat!("../example/", $name)));)* };
    }
    embed!(
        "meadow.tmx",
        "meadow.tsx",
        "meadow.png",
        "markers.tsx",
        "markers.png",
        "towers.tsx",
        "towers.png",
        "tilewright.toml"
    );
    app.register_asset_source(
        AssetSourceId::Default,
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })),
    );
    "meadow.tmx".into()
}

/// Makes the whole disk the app's assets, and returns the file's absolute path.
///
/// Bevy's watcher needs one root folder, and a level's tilesets can lie anywhere. This one watches
/// the folder of each file that is read.
pub(crate) fn serve_disk(app: &mut App, file: &Path) -> io::Result<PathBuf> {
    let file = normalize(&std::path::absolute(file)?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let watch = Watch::default();
    let reader_watch = watch.clone();
    let source = AssetSourceBuilder::new(move || {
        Box::new(WatchingReader { disk: FileAssetReader::new(""), watch: reader_watch.clone() })
    });
    app.register_asset_source(
        AssetSourceId::Default,
        source.with_watcher(move |events| {
            let started =
                watch.start(move |path| _ = events.try_send(AssetSourceEvent::ModifiedAsset(path)));
            started.inspect_err(|error| error!("saves will not be noticed: {error}")).ok()?;
            Some(Box::new(watch.clone()))
        }),
    );
    Ok(file)
}

#[derive(Clone, Default)]
struct Watch {
    folders: Arc<Mutex<Option<Debouncer<RecommendedWatcher, RecommendedCache>>>>,
    /// The path that each file was read by, under its path without links.
    files: Arc<Mutex<HashMap<PathBuf, PathBuf>>>,
}

impl AssetWatcher for Watch {}

impl Watch {
    fn start(
        &self,
        saved: impl Fn(PathBuf) + Send + 'static,
    ) -> notify_debouncer_full::notify::Result<()> {
        let files = self.files.clone();
        let debouncer = new_debouncer(SETTLE, None, move |events: DebounceEventResult| {
            let files = files.lock().unwrap_or_else(PoisonError::into_inner);
            let writes = events
                .iter()
                .flatten()
                .filter(|event| matches!(event.kind, EventKind::Create(_) | EventKind::Modify(_)));
            writes.filter_map(|event| files.get(event.paths.last()?)).cloned().for_each(&saved);
        })?;
        *self.folders.lock().unwrap_or_else(PoisonError::into_inner) = Some(debouncer);
        Ok(())
    }

    /// The plugin itself looks out for files that do not exist yet.
    fn add(&self, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        let known = self
            .files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(real.clone(), path.to_owned())
            .is_some();
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let (false, Some(folders), Some(folder)) = (known, folders.as_mut(), real.parent())
            && let Err(error) = folders.watch(folder, RecursiveMode::NonRecursive)
        {
            error!("saves in {} will not be noticed: {error}", folder.display());
        }
    }
}

struct WatchingReader {
    disk: FileAssetReader,
    watch: Watch,
}

impl AssetReader for WatchingReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.watch.add(path);
        self.disk.read(path).await
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.disk.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.disk.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.disk.is_directory(path).await
    }
}
