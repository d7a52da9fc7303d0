use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::asset::{
    AssetPath, AssetServer, AssetServerMode, LoadContext, ReadAssetBytesError,
    io::{AssetReaderError, ErasedAssetReader},
};

use tilewright_import::{Files, Format, has_extension, normalize};

use super::{
    LevelLoader,
    folders::{Listing, Names},
};

/// Serves the importer from the level's asset source. Reading a file through the context makes
/// Bevy reload the level when that file is saved.
pub(super) struct AssetFiles<'a, 'context> {
    pub loader: &'a LevelLoader,
    pub context: &'a mut LoadContext<'context>,
    /// The level's own bytes, until the importer has asked for them.
    pub level: Option<Vec<u8>>,
    pub is_rule_map: bool,
    /// The LDtk project, if the level is one of its external ones.
    pub project: Option<&'a Path>,
    pub missing: Vec<AssetPath<'static>>,
    pub listings: Vec<Listing>,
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

    fn depend_on(&mut self, listing: Listing) -> Names {
        let own = self.context.path().path();
        if own.starts_with(listing.folder.path())
            && self.project.is_none()
            && Format::by_name(own) != Some(Format::Ldtk)
        {
            self.listings.push(listing.clone());
        }
        listing.names
    }

    /// Whether the level may depend on a file. Bevy would follow levels that depend on each other
    /// round and round, so each kind may read only the kinds that never read it.
    async fn may_read(&mut self, path: &AssetPath<'_>) -> bool {
        let (file, own) = (path.path(), self.context.path().path());
        if file == own || has_extension(file, &["ldtkl"]) {
            return false;
        }
        if self.project.is_some_and(|project| normalize(project) == file) {
            return true;
        }
        let needs_a_look =
            Format::depends_on_content(file) || Format::by_name(file) == Some(Format::TiledMap);
        let content =
            if needs_a_look { peek(&self.loader.server, path).await } else { Some(Vec::new()) };
        // One that cannot be read gets its own error.
        let Some(content) = content else { return true };
        match Format::of(file, &content) {
            None => true,
            Some(Format::TiledMap) => !self.is_rule_map && Format::is_rule_map(&content),
            Some(_) => false,
        }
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

    async fn list(&mut self, folder: &Path) -> io::Result<Names> {
        let folder = self.locate(folder)?;
        let names = self.loader.folders.list(&self.loader.server, &folder).await?;
        let own = self.context.path().path();
        let has_patterns =
            Format::by_name(own) == Some(Format::TiledWorld) && own.parent() == Some(folder.path());
        Ok(self.depend_on(Listing { folder, takes_all: has_patterns, names }))
    }

    async fn recall(&mut self, folder: &Path) -> io::Result<Names> {
        let folder = self.locate(folder)?;
        let names = self.loader.folders.recall(&self.loader.server, &folder).await?;
        Ok(self.depend_on(Listing { folder, takes_all: false, names }))
    }

    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        file.ancestors()
            .skip(1)
            .filter(|folder| self.locate(folder).is_ok())
            .map(Path::to_owned)
            .collect()
    }
}

pub(super) async fn can_open(server: &AssetServer, path: &AssetPath<'_>) -> bool {
    let Ok(reader) = reader_of(server, path) else { return false };
    reader.read(path.path()).await.is_ok()
}

/// Reads a file without depending on it.
pub(super) async fn peek(server: &AssetServer, path: &AssetPath<'_>) -> Option<Vec<u8>> {
    let mut file = reader_of(server, path).ok()?.read(path.path()).await.ok()?;
    let mut content = Vec::new();
    file.read_to_end(&mut content).await.ok()?;
    Some(content)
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
