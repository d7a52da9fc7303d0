use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::asset::{
    AssetPath, AssetServer, AssetServerMode, LoadContext, ReadAssetBytesError,
    io::{AssetReaderError, ErasedAssetReader},
};
use futures_lite::StreamExt;
use tilewright_import::{Disk, Files, Format, normalize};

use super::LevelLoader;

/// Serves the importer from the level's asset source. Reading a file through the context makes
/// Bevy reload the level when that file is saved.
pub(super) struct AssetFiles<'a, 'context> {
    pub loader: &'a LevelLoader,
    pub context: &'a mut LoadContext<'context>,
    /// The level's own bytes, until the importer has asked for them.
    pub level: Option<Vec<u8>>,
    pub is_rule_map: bool,
    pub missing: Vec<AssetPath<'static>>,
}

impl AssetFiles<'_, '_> {
    fn locate(&self, path: &Path) -> io::Result<AssetPath<'static>> {
        let path = AssetPath::from_path_buf(path.to_owned())
            .with_source(self.context.path().source().clone_owned());
        if self.loader.confined && path.is_unapproved() {
            return Err(io::Error::other("it lies outside the asset folder"));
        }
        Ok(path)
    }

    /// Whether the level may depend on a file. Bevy would follow levels that depend on each other
    /// round and round, so each kind may read only the kinds that never read it.
    async fn may_read(&mut self, path: &AssetPath<'_>) -> bool {
        let (file, own) = (path.path(), self.context.path().path());
        if file == own {
            return false;
        }
        let in_world = Format::by_name(own) == Some(Format::TiledWorld);
        let needs_a_look = Format::depends_on_content(file)
            || (Format::by_name(file) == Some(Format::TiledMap) && !in_world);
        let content = if needs_a_look { self.peek(path).await } else { Some(Vec::new()) };
        // One that cannot be read gets its own error.
        let Some(content) = content else { return true };
        match Format::of(file, &content) {
            None => true,
            Some(Format::TiledMap) => {
                in_world || (!self.is_rule_map && Format::is_rule_map(&content))
            }
            Some(_) => false,
        }
    }

    /// Reads a file without depending on it.
    async fn peek(&mut self, path: &AssetPath<'_>) -> Option<Vec<u8>> {
        let mut file = reader_of(&self.loader.server, path).ok()?.read(path.path()).await.ok()?;
        let mut content = Vec::new();
        file.read_to_end(&mut content).await.ok()?;
        Some(content)
    }
}

impl Files for AssetFiles<'_, '_> {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.level.take_if(|_| path == normalize(self.context.path().path())) {
            return Ok(bytes);
        }
        let path = self.locate(path)?;
        if !self.may_read(&path).await {
            return Err(io::Error::other("it is a level"));
        }
        let read = self.context.read_asset_bytes(&path).await;
        read.inspect_err(|_| self.missing.push(path)).map_err(|error| match error {
            ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                io::ErrorKind::NotFound.into()
            }
            error => io::Error::other(error.to_string()),
        })
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        let folder = self.locate(folder)?;
        if cfg!(target_family = "wasm") {
            return Err(io::ErrorKind::Unsupported.into());
        }
        // Bevy's file reader panics on a folder outside its root.
        if folder.path().is_absolute() {
            return Disk::default().list(folder.path()).await;
        }
        let entries = reader_of(&self.loader.server, &folder)?
            .read_directory(folder.path())
            .await
            .map_err(io::Error::other)?;
        let names: Vec<_> = entries
            .filter_map(|path: PathBuf| path.file_name().map(OsString::from))
            .collect()
            .await;
        Ok(names.into())
    }

    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        file.ancestors()
            .skip(1)
            .filter(|folder| self.locate(folder).is_ok())
            .map(Path::to_owned)
            .collect()
    }
}

pub(super) fn reader_of<'a>(
    server: &'a AssetServer,
    path: &AssetPath,
) -> io::Result<&'a dyn ErasedAssetReader> {
    let source = server.get_source(path.source().clone_owned()).map_err(io::Error::other)?;
    match server.mode() {
        AssetServerMode::Unprocessed => Ok(source.reader()),
        AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
    }
}
