use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{Code, Color, Definitions, Diagnostic, ImageFile, ImageId, Located, Source};

use crate::{Files, config::Config, limits, text};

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

impl<'f, F: Files> Importer<'f, F> {
    pub(crate) fn new(files: &'f mut F) -> Self {
        Self {
            files,
            diagnostics: Vec::new(),
            definitions: Definitions::default(),
            image_ids: FxHashMap::default(),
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
        let drawing = image.declared_size.filter(|_| {
            image.path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("svg"))
        });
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

    pub(crate) fn start_definitions(&mut self) {
        self.definitions = Definitions::default();
        self.image_ids.clear();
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
