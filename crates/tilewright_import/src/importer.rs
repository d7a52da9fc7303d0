use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{
    Code, Color, Definitions, Diagnostic, GameTypes, ImageFile, ImageId, KeyMaker, Located, Sheet,
    Source, Tile, Tileset,
};

use crate::{
    Files, Shared,
    config::{AutoMapping, Config, Policy},
    limits,
    paths::has_extension,
    reference::Reference,
    text,
};

/// What both editors' readers share: files, images and the faults so far.
pub(crate) struct Importer<'f, F> {
    pub files: &'f mut F,
    pub diagnostics: Vec<Diagnostic>,
    pub config: Arc<Config>,
    game_types: Arc<GameTypes>,
    /// For a configuration that says nothing of it.
    pub default_automap: AutoMapping,
    pub policies: BTreeMap<PathBuf, Arc<Policy>>,
    pub shared: Arc<Shared>,
    pub listings: FxHashMap<PathBuf, Arc<[OsString]>>,
    pub recalled: FxHashMap<PathBuf, Arc<[OsString]>>,
    /// The configuration or the Tiled project could not be read.
    pub lacks_roles: bool,
    /// Grows until the levels are read.
    pub definitions: Definitions,
    /// How many values the properties of its tiles hold.
    pub tile_values: usize,
    image_ids: FxHashMap<(PathBuf, Option<Color>), ImageId>,
    tileset_keys: KeyMaker,
}

/// An image as a file names it.
#[derive(Clone, Debug)]
pub(crate) struct ImageUse {
    pub file: Reference,
    /// The content of an image that lies inside the file that uses it.
    pub embedded: Option<Arc<[u8]>>,
    pub declared_size: Option<UVec2>,
    pub color_key: Option<Color>,
}

impl ImageUse {
    /// A file of which nothing else is said.
    pub(crate) fn of(file: Reference) -> Self {
        Self { file, embedded: None, declared_size: None, color_key: None }
    }
}

impl<'f, F: Files> Importer<'f, F> {
    pub(crate) fn new(files: &'f mut F) -> Self {
        Self {
            shared: files.shared(),
            files,
            diagnostics: Vec::new(),
            definitions: Definitions::default(),
            image_ids: FxHashMap::default(),
            tile_values: 0,
            tileset_keys: KeyMaker::default(),
            listings: FxHashMap::default(),
            recalled: FxHashMap::default(),
            default_automap: AutoMapping::Off,
            policies: BTreeMap::new(),
            config: Arc::default(),
            game_types: Arc::default(),
            lacks_roles: false,
        }
    }

    /// Takes on the `tilewright.toml` that is nearest above a file.
    pub(crate) async fn configure_for(&mut self, file: &Path) {
        let folder = file.with_file_name("");
        let config = match self.shared.configs.get(&folder) {
            Some(known) => known,
            None => {
                let loaded = Config::load(self.files, file).await;
                self.shared.configs.keep(folder.clone(), loaded.map(Arc::new))
            }
        };
        self.lacks_roles = config.is_err();
        self.config = self.keep(config).unwrap_or_default();
        self.policies.extend(self.config.exists.then(|| (folder, self.config.policy.clone())));
        let types = self.read_game_types().await;
        self.game_types = self.keep(types).unwrap_or_default();
    }

    async fn read_game_types(&mut self) -> Result<Arc<GameTypes>, Diagnostic> {
        let Some(named) = self.config.game_types.clone() else { return Ok(Arc::default()) };
        if let Some(known) = self.shared.game_types.get(&named.path) {
            return Ok(known);
        }
        let (bytes, file) =
            (self.read("file of game types", &named).await?, Source::file(&named.path));
        let text = text::decode(&bytes, &file)?;
        let types: GameTypes = crate::json::parse(&text, &mut text::Lines::new(&text, &file))?;
        Ok(self.shared.game_types.keep(named.path, types.into()))
    }

    pub(crate) fn automap(&self) -> &AutoMapping {
        match &self.config.automap {
            AutoMapping::Off => &self.default_automap,
            configured => configured,
        }
    }

    /// Notes a fault, so that reading can go on without the part that has it.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.diagnostics.push(fault)).ok()
    }

    /// Adds an image to the definitions, reading each file once.
    pub(crate) async fn image(&mut self, image: &ImageUse) -> ImageId {
        let key = (image.file.path.clone(), image.color_key);
        let id = match self.image_ids.get(&key) {
            Some(&id) => id,
            None => {
                let read = self.read_image(image).await;
                let (bytes, size) = self.keep(read).unzip();
                let size = size.or(image.declared_size).unwrap_or_default();
                let value = ImageFile {
                    path: image.file.path.as_path().into(),
                    size,
                    color_key: image.color_key,
                    bytes,
                };
                let id = ImageId(self.definitions.images.len());
                self.definitions.images.push(Located { value, source: image.file.source.clone() });
                self.image_ids.insert(key, id);
                id
            }
        };
        let file = &self.definitions.images[id.0];
        if let Some(declared) =
            image.declared_size.filter(|&declared| file.bytes.is_some() && declared != file.size)
        {
            let (name, real) = (image.file.path.display(), file.size);
            let message = format!(
                "`{name}` is {}x{} pixels, not {}x{}",
                real.x, real.y, declared.x, declared.y
            );
            self.diagnostics.push(
                Diagnostic::new(Code::StaleImageSize, &image.file.source, message)
                    .with_help("open the file in its editor, check the tiles and save it"),
            );
        }
        id
    }

    async fn read_image(&mut self, image: &ImageUse) -> Result<(Arc<[u8]>, UVec2), Diagnostic> {
        let bytes = match (&image.embedded, self.shared.images.get(&image.file.path)) {
            (Some(bytes), _) => bytes.clone(),
            (None, Some(bytes)) => {
                self.check_spelling("image", &image.file).await.map(|()| bytes)?
            }
            (None, None) => {
                let bytes = self.read("image", &image.file).await?;
                self.shared.images.keep(image.file.path.clone(), bytes.into())
            }
        };
        text::refuse_lfs_pointer(&bytes, &Source::file(&image.file.path))?;
        // A drawing has no pixels of its own, and is rendered at the size that the editor noted.
        let drawing = image.declared_size.filter(|_| has_extension(&image.file.path, &["svg"]));
        let size = drawing.or_else(|| {
            imagesize::blob_size(&bytes)
                .ok()
                .map(|size| UVec2::new(size.width as u32, size.height as u32))
        });
        size.map(|size| (bytes, size)).ok_or_else(|| {
            let message =
                format!("`{}` is not an image that can be read", image.file.path.display());
            Diagnostic::new(Code::BadImage, &image.file.source, message).with_help("save it as PNG")
        })
    }

    /// Adds an image as a tileset, which is named after its file.
    pub(crate) async fn add_sheet(
        &mut self,
        image: &ImageUse,
        tile_size: UVec2,
    ) -> Result<&mut Tileset, Diagnostic> {
        let id = self.image(image).await;
        let size = self.definitions.images[id.0].size;
        let tileset = Tileset {
            name: crate::paths::stem_of(&image.file.path),
            tile_size,
            sheet: Some(Sheet { image: Some(id), grid: size / tile_size, margin: 0, spacing: 0 }),
            unreadable: size == UVec2::ZERO,
            ..Tileset::default()
        };
        limits::tile_ids(&tileset, &image.file.source)?;
        let index =
            self.add_tileset(Located { value: tileset, source: image.file.source.clone() })?;
        Ok(&mut self.definitions.tilesets[index].value)
    }

    /// Adds a tileset whose name is its identity, and returns its place.
    pub(crate) fn add_tileset(
        &mut self,
        mut tileset: Located<Tileset>,
    ) -> Result<usize, Diagnostic> {
        let tilesets = &mut self.definitions.tilesets;
        if tilesets.len() == Tile::MAX_TILESETS {
            return Err(limits::exceeded(
                &tileset.source,
                "the number of tilesets",
                Tile::MAX_TILESETS,
            ));
        }
        self.definitions.lacks_roles |= tileset.unreadable;
        tileset.value.key = self.tileset_keys.next(&tileset.name);
        tilesets.push(tileset);
        Ok(tilesets.len() - 1)
    }

    pub(crate) fn start_definitions(&mut self) {
        self.definitions = Definitions::default();
        self.image_ids.clear();
        self.tile_values = 0;
        self.tileset_keys = KeyMaker::default();
    }

    /// Ends the definitions, with what `tilewright.toml` adds to them.
    pub(crate) fn finish_definitions(&mut self) -> Arc<Definitions> {
        let configured = self.config.apply(&mut self.definitions);
        self.definitions.lacks_roles |= self.lacks_roles || configured.is_err();
        self.keep(configured);
        self.definitions.game_types = self.game_types.clone();
        Arc::new(std::mem::take(&mut self.definitions))
    }
}
