use std::path::{Path, PathBuf};

use tilewright_import::{has_extension, normalize, resolve};

use crate::{ExportError, output::failure_at};

/// Keeps the references of a file valid in its copy.
pub(crate) struct Relocation<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
    working_folder: PathBuf,
}

impl<'a> Relocation<'a> {
    pub(crate) fn new(from: &'a Path, to: &'a Path) -> Result<Self, ExportError> {
        let working_folder = std::env::current_dir().map_err(failure_at(to))?;
        Ok(Self { from, to, working_folder })
    }

    /// What the copy has to say in place of `reference`, if that is something else.
    pub(crate) fn moved(&self, reference: &str) -> Option<String> {
        // Absolute paths, drives, URLs and Tiled's own `:/` stay valid anywhere.
        let anchored = reference.starts_with(['/', '\\'])
            || reference.contains(":/")
            || reference.contains(":\\");
        let stays = reference.is_empty()
            || anchored
            || self.folder_of(self.from) == self.folder_of(self.to);
        (!stays).then(|| self.reference_to(&resolve(self.from, reference)))
    }

    /// How the copy names a file.
    pub(crate) fn reference_to(&self, file: &Path) -> String {
        let file = normalize(&self.working_folder.join(file));
        let relative = pathdiff::diff_paths(&file, self.folder_of(self.to)).unwrap_or(file);
        let reference = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if reference.is_empty() { ".".to_owned() } else { reference }
    }

    /// Refuses a copy whose name the editors would take for another format.
    pub(crate) fn expect_extension(
        &self,
        extensions: &'static [&'static str],
    ) -> Result<(), ExportError> {
        let fits = has_extension(self.to, extensions);
        if fits { Ok(()) } else { Err(ExportError::WrongExtension(extensions)) }
    }

    fn folder_of(&self, file: &Path) -> PathBuf {
        normalize(&self.working_folder.join(file).join(".."))
    }
}
