use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{
    Code, Color, Definitions, Diagnostic, ImageFile, ImageId, KeyMaker, Located, Sheet, Source,
    Tile, Tileset,
};

use crate::{Files, config::Config, limits, paths::has_extension, text};

/// What both editors' readers share: files, images and the faults so far.
pub(crate) struct Importer<'f, F> {
    pub files: &'f mut F,
    pub diagnostics: Vec<Diagnostic>,
    pub config: Config,
    /// The configuration or the Tiled project could not be read.
    pub lacks_roles: bool,
    /// Grows until the levels are read.
    pub definitions: Definitions,
    image_ids: FxHashMap<(PathBuf, Option<Color>), ImageId>,
    tileset_keys: KeyMaker,
    /// Outlives the definitions, so that the maps of a world share their images.
    image_bytes: FxHashMap<PathBuf, Arc<[u8]>>,
}

/// An image as a file names it.
#[derive(Clone, Debug)]
pub(crate) struct ImageUse {
    pub path: PathBuf,
    /// The content of an image that lies inside the file that uses it.
    pub embedded: Option<Arc<[u8]>>,
    pub declared_size: Option<UVec2>,
    pub color_key: Option<Color>,
    pub source: Source,
}

impl ImageUse {
    /// A file of which nothing else is said.
    pub(crate) fn of(path: &Located<PathBuf>) -> Self {
        let Located { value: path, source } = path.clone();
        Self { path, embedded: None, declared_size: None, color_key: None, source }
    }
}

impl<'f, F: Files> Importer<'f, F> {
    pub(crate) fn new(files: &'f mut F) -> Self {
        Self {
            files,
            diagnostics: Vec::new(),
            definitions: Definitions::default(),
            image_ids: FxHashMap::default(),
            tileset_keys: KeyMaker::default(),
            image_bytes: FxHashMap::default(),
            config: Config::default(),
            lacks_roles: false,
        }
    }

    /// Notes a fault, so that reading can go on without the part that has it.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.diagnostics.push(fault)).ok()
    }

    /// Reads a file. A fault is located at `referrer` and calls the file a `what`.
    pub(crate) async fn read(
        &mut self,
        what: &str,
        path: &Path,
        referrer: &Source,
    ) -> Result<Vec<u8>, Diagnostic> {
        let name = format!("the {what} `{}`", path.display());
        let too_large = || limits::exceeded(referrer, &format!("the size of {name}"), "1 GiB");
        match self.files.read(path).await {
            Ok(bytes) if bytes.len() as u64 > limits::FILE_BYTES => Err(too_large()),
            Ok(bytes) => Ok(bytes),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_large()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(match self.find(path).await {
                    Ok(Some(real)) if real != path => wrong_case(&name, &real, referrer),
                    _ => Diagnostic::new(
                        Code::MissingFile,
                        referrer,
                        format!("{name} does not exist"),
                    )
                    .with_help("restore the file, or point to its new place"),
                })
            }
            Err(error) => Err(Diagnostic::new(
                Code::UnreadableFile,
                referrer,
                format!("{name} cannot be read: {error}"),
            )),
        }
    }

    /// The real spelling of a path, if it exists in any letter case.
    async fn find(&mut self, path: &Path) -> io::Result<Option<PathBuf>> {
        let mut real = PathBuf::new();
        for part in path.components() {
            let Component::Normal(wanted) = part else {
                real.push(part);
                continue;
            };
            let names = self.files.list(&real).await?;
            let lower = wanted.to_string_lossy().to_lowercase();
            let similar =
                || names.iter().filter(|name| name.to_string_lossy().to_lowercase() == lower).min();
            match names.iter().find(|name| *name == wanted).or_else(similar) {
                Some(name) => real.push(name),
                None => return Ok(None),
            }
        }
        Ok(Some(real))
    }

    /// Looks for what `file` properties name. Reading it is the game's job.
    pub(crate) async fn check_file_properties(&mut self, targets: Vec<Located<PathBuf>>) {
        let mut seen = rustc_hash::FxHashSet::default();
        for target in targets.into_iter().filter(|target| seen.insert(target.value.clone())) {
            let name = format!("the property's file `{}`", target.display());
            let fault = match self.find(&target).await {
                Ok(None) => Diagnostic::new(
                    Code::DanglingFileProperty,
                    &target.source,
                    format!("{name} does not exist"),
                ),
                Ok(Some(real)) if real != target.value => wrong_case(&name, &real, &target.source),
                _ => continue,
            };
            self.diagnostics.push(fault);
        }
    }

    /// Adds an image to the definitions, reading each file once.
    pub(crate) async fn image(&mut self, image: &ImageUse) -> ImageId {
        let key = (image.path.clone(), image.color_key);
        let id = match self.image_ids.get(&key) {
            Some(&id) => id,
            None => {
                let read = self.read_image(image).await;
                let (bytes, size) = self.keep(read).unzip();
                let size = size.or(image.declared_size).unwrap_or_default();
                let value = ImageFile {
                    path: image.path.as_path().into(),
                    size,
                    color_key: image.color_key,
                    bytes,
                };
                let id = ImageId(self.definitions.images.len());
                self.definitions.images.push(Located { value, source: image.source.clone() });
                self.image_ids.insert(key, id);
                id
            }
        };
        let file = &self.definitions.images[id.0];
        if let Some(declared) =
            image.declared_size.filter(|&declared| file.bytes.is_some() && declared != file.size)
        {
            let (name, real) = (image.path.display(), file.size);
            let message = format!(
                "`{name}` is {}x{} pixels, not {}x{}",
                real.x, real.y, declared.x, declared.y
            );
            self.diagnostics.push(
                Diagnostic::new(Code::StaleImageSize, &image.source, message)
                    .with_help("open the file in its editor, check the tiles and save it"),
            );
        }
        id
    }

    async fn read_image(&mut self, image: &ImageUse) -> Result<(Arc<[u8]>, UVec2), Diagnostic> {
        let bytes = match image.embedded.as_ref().or(self.image_bytes.get(&image.path)) {
            Some(bytes) => bytes.clone(),
            None => self.read("image", &image.path, &image.source).await?.into(),
        };
        self.image_bytes.insert(image.path.clone(), bytes.clone());
        text::refuse_lfs_pointer(&bytes, &Source::file(&image.path))?;
        // A drawing has no pixels of its own, and is rendered at the size that the editor noted.
        let drawing = image.declared_size.filter(|_| has_extension(&image.path, "svg"));
        let size = drawing.or_else(|| {
            imagesize::blob_size(&bytes)
                .ok()
                .map(|size| UVec2::new(size.width as u32, size.height as u32))
        });
        size.map(|size| (bytes, size)).ok_or_else(|| {
            let message = format!("`{}` is not an image that can be read", image.path.display());
            Diagnostic::new(Code::BadImage, &image.source, message).with_help("save it as PNG")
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
            name: crate::tmx::name_of(&image.path),
            tile_size,
            sheet: Some(Sheet { image: Some(id), grid: size / tile_size, margin: 0, spacing: 0 }),
            unreadable: size == UVec2::ZERO,
            ..Tileset::default()
        };
        if tileset.tile_count() > Tile::MAX_IDS {
            return Err(limits::exceeded(&image.source, "the number of tile ids", Tile::MAX_IDS));
        }
        let index = self.add_tileset(Located { value: tileset, source: image.source.clone() })?;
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
        self.tileset_keys = KeyMaker::default();
    }

    /// Ends the definitions, with what `tilewright.toml` adds to them.
    pub(crate) fn finish_definitions(&mut self) -> Arc<Definitions> {
        let configured = self.config.apply(&mut self.definitions);
        self.definitions.lacks_roles |= self.lacks_roles || configured.is_err();
        self.keep(configured);
        Arc::new(std::mem::take(&mut self.definitions))
    }
}

fn wrong_case(name: &str, real: &Path, referrer: &Source) -> Diagnostic {
    Diagnostic::new(
        Code::WrongCase,
        referrer,
        format!("{name} is spelt `{}` on disk", real.display()),
    )
    .with_help("make the letter case match, or the level opens on Windows and macOS only")
}
