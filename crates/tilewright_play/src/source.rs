//! Where the player's files come from.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use bevy::{
    asset::AssetPath,
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceEvent, AssetWatcher,
        PathStream, Reader,
        file::FileAssetReader,
        memory::{Dir, MemoryAssetReader},
    },
    prelude::*,
    tasks::futures_lite::stream,
};
use bevy_tilewright::{
    LevelRoot,
    import::{Format, normalize},
};

/// Of the asset source. The plugin lists no folder outside the default one.
const NAME: &str = "files";

/// A save counts once it has stayed the same for this long, so that it is complete.
const LOOK_INTERVAL: Duration = Duration::from_millis(40);

pub(crate) fn open(server: &AssetServer, file: &Path) -> LevelRoot {
    LevelRoot(server.load(AssetPath::from_path_buf(file.to_owned()).with_source(NAME)))
}

pub(crate) fn file_of(root: &LevelRoot) -> &Path {
    root.0.path().map_or(Path::new(""), AssetPath::path)
}

/// Sorted, and without hidden files.
pub(crate) fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let files = shown.map(|entry| entry.path()).filter(|path| path.is_file());
    let mut levels = Vec::from_iter(files.filter(|file| Format::on_disk(file).is_some()));
    levels.sort();
    levels
}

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
        NAME,
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })),
    );
    "meadow.tmx".into()
}

/// Makes the whole disk the app's assets, and returns the file's absolute path.
///
/// Bevy's watcher needs one root folder, and a level's tilesets can lie anywhere. This one looks at
/// each file that was read, which also survives links, renames and folders that are made anew.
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
        NAME,
        source.with_watcher(move |events| {
            let files = watch.clone();
            std::thread::spawn(move || {
                while files
                    .saved()
                    .into_iter()
                    .all(|path| events.try_send(AssetSourceEvent::ModifiedAsset(path)).is_ok())
                {
                    std::thread::sleep(LOOK_INTERVAL);
                }
            });
            Some(Box::new(watch.clone()))
        }),
    );
    Ok(file)
}

#[derive(Clone, Default)]
struct Watch(Arc<Mutex<HashMap<PathBuf, Versions>>>);

#[derive(Clone, Copy, PartialEq)]
struct Version {
    modified: SystemTime,
    length: u64,
}

struct Versions {
    read: Option<Version>,
    last_seen: Option<Version>,
}

fn version_of(path: &Path) -> Option<Version> {
    let metadata = path.metadata().ok()?;
    Some(Version { modified: metadata.modified().ok()?, length: metadata.len() })
}

impl AssetWatcher for Watch {}

impl Watch {
    fn add(&self, path: &Path) {
        let read = version_of(path);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned(), Versions { read, last_seen: read });
    }

    fn saved(&self) -> Vec<PathBuf> {
        let mut saved = Vec::new();
        for (path, versions) in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            let now = version_of(path);
            let settled = std::mem::replace(&mut versions.last_seen, now) == now;
            if settled && now.is_some() && std::mem::replace(&mut versions.read, now) != now {
                saved.push(path.clone());
            }
        }
        saved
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
        let paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        Ok(Box::new(stream::iter(paths.collect::<io::Result<Vec<_>>>()?)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.disk.is_directory(path).await
    }
}
