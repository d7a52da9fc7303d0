//! Reading a file that another one names.

use std::{
    ffi::OsString,
    io,
    ops::Deref,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use tilewright_level::{Code, Diagnostic, Source};

use crate::{Files, importer::Importer, limits, paths};

/// A file, and the place that names it.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub path: PathBuf,
    pub source: Source,
    /// It is spelt from a root or a drive.
    absolute: bool,
}

impl Reference {
    /// What `text` means where it stands.
    pub(crate) fn new(text: &str, source: Source) -> Self {
        Self::relative_to(&source.file.clone(), text, source)
    }

    pub(crate) fn relative_to(file: &Path, text: &str, source: Source) -> Self {
        Self { path: paths::resolve(file, text), source, absolute: paths::is_anchored(text) }
    }

    /// A file that was found, and not spelt out.
    pub(crate) fn found(path: PathBuf, source: Source) -> Self {
        Self { path, source, absolute: false }
    }

    fn missing(&self, code: Code, name: &str) -> Diagnostic {
        let help = match self.absolute {
            true => "put the file into the project, and point to it there; this path is absolute",
            false => "restore the file, or point to its new place",
        };
        Diagnostic::new(code, &self.source, format!("{name} does not exist")).with_help(help)
    }
}

impl Deref for Reference {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

/// Whether a file is known to be there. Then an older listing is good enough to confirm its spelling.
#[derive(Clone, Copy, PartialEq)]
enum Opened {
    Yes,
    No,
}

fn name_of(what: &str, file: &Path) -> String {
    format!("the {what} `{}`", file.display())
}

impl<F: Files> Importer<'_, F> {
    /// Reads a file. A fault calls it a `what`.
    pub(crate) async fn read(
        &mut self,
        what: &str,
        file: &Reference,
    ) -> Result<Vec<u8>, Diagnostic> {
        let name = || name_of(what, file);
        let too_large =
            || limits::exceeded(&file.source, &format!("the size of {}", name()), "1 GiB");
        match self.files.read(file).await {
            Ok(bytes) if bytes.len() as u64 > limits::FILE_BYTES => Err(too_large()),
            Ok(bytes) => self.check_spelling(what, file).await.map(|()| bytes),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_large()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(match self.find(file, Opened::No).await {
                    Ok(Some(real)) if real != file.path => wrong_case(&name(), &real, &file.source),
                    _ => file.missing(Code::MissingFile, &name()),
                })
            }
            Err(error) => Err(Diagnostic::new(
                Code::UnreadableFile,
                &file.source,
                format!("{} cannot be read: {error}", name()),
            )),
        }
    }

    /// Finds what keeps a file that opens here from opening on other machines.
    pub(crate) async fn check_spelling(
        &mut self,
        what: &str,
        file: &Reference,
    ) -> Result<(), Diagnostic> {
        if let Ok(Some(real)) = self.find(file, Opened::Yes).await
            && real != file.path
        {
            return Err(wrong_case(&name_of(what, file), &real, &file.source));
        }
        if file.absolute {
            let message = format!("{} has an absolute path", name_of(what, file));
            self.diagnostics.push(Diagnostic::new(Code::AbsolutePath, &file.source, message));
        }
        Ok(())
    }

    /// Looks for what `file` properties name. Reading it is the game's job.
    pub(crate) async fn check_file_properties(&mut self, targets: Vec<Reference>) {
        const WHAT: &str = "property's file";
        let mut seen = rustc_hash::FxHashSet::default();
        for target in targets.into_iter().filter(|target| seen.insert(target.path.clone())) {
            let checked = match self.find(&target, Opened::No).await {
                Ok(None) => {
                    Err(target.missing(Code::DanglingFileProperty, &name_of(WHAT, &target)))
                }
                _ => self.check_spelling(WHAT, &target).await,
            };
            self.keep(checked);
        }
    }

    /// The real spelling of a path, if it exists in any letter case. The part that it shares with
    /// the file that names it was not spelt there, and is taken as it is.
    async fn find(&mut self, file: &Reference, opened: Opened) -> io::Result<Option<PathBuf>> {
        let mut real = PathBuf::new();
        let mut own = file.source.file.components();
        let mut shared = !file.absolute;
        for part in file.components() {
            shared &= own.next() == Some(part);
            let (Component::Normal(wanted), false) = (part, shared) else {
                real.push(part);
                continue;
            };
            let has_it = |names: &[OsString]| {
                names.binary_search_by(|name| name.as_os_str().cmp(wanted)).is_ok()
            };
            if (opened == Opened::Yes && has_it(&self.recall(&real).await?))
                || has_it(&self.list(&real).await?)
            {
                real.push(wanted);
                continue;
            }
            let names = self.list(&real).await?;
            let lower = || wanted.to_string_lossy().to_lowercase();
            let similar = || {
                names.iter().filter(|name| name.to_string_lossy().to_lowercase() == lower()).min()
            };
            match names.iter().find(|name| *name == wanted).or_else(similar) {
                Some(name) => real.push(name),
                None => return Ok(None),
            }
        }
        Ok(Some(real))
    }

    pub(crate) async fn recall(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        if let Some(names) = self.listings.get(folder).or(self.recalled.get(folder)) {
            return Ok(names.clone());
        }
        let names = self.files.recall(folder).await?;
        self.recalled.insert(folder.to_owned(), names.clone());
        Ok(names)
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        if let Some(names) = self.listings.get(folder) {
            return Ok(names.clone());
        }
        let names = self.files.list(folder).await?;
        self.listings.insert(folder.to_owned(), names.clone());
        Ok(names)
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
