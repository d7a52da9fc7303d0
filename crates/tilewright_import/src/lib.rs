//! Reads Tiled and LDtk files into Tilewright's level model.
//!
//! ```no_run
//! use tilewright_import::{Disk, Levels, block_on, import};
//!
//! let read = block_on(import(&mut Disk, "meadow.tmx".as_ref(), Levels::All));
//! for fault in &read.diagnostics {
//!     eprintln!("{fault}");
//! }
//! ```

mod bad_tiles;
mod config;
mod files;
mod importer;
mod ldtk;
pub mod limits;
mod paths;
mod text;
mod tmx;

use std::path::Path;

pub use files::{Disk, Files, Memory};
pub use futures_lite::future::block_on;
pub use paths::normalize;
use tilewright_level::{Code, Diagnostic, Editor, LevelHeader, Project, Source};

use crate::importer::Importer;

/// Which levels of a project to load. The others only get their headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels<'a> {
    /// Every level.
    All,
    /// The level with this name or id.
    Named(&'a str),
}

impl Levels<'_> {
    fn includes(self, header: &LevelHeader) -> bool {
        match self {
            Self::All => true,
            Self::Named(name) => header.is_called(name),
        }
    }
}

/// What came of reading a file.
#[derive(Clone, Debug)]
pub struct Import {
    /// As much as could be read. Absent if the file itself could not be.
    pub project: Option<Project>,
    /// Every fault that was met on the way.
    pub diagnostics: Vec<Diagnostic>,
}

/// The editor whose levels have this file's extension, in any letter case.
pub fn editor_of(path: &Path) -> Option<Editor> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tmx" => Some(Editor::Tiled),
        "ldtk" => Some(Editor::Ldtk),
        _ => None,
    }
}

/// Reads a `.tmx` or `.ldtk` file with all that it refers to, and the nearest `tilewright.toml`.
///
/// It never panics and never blocks: it only awaits `files`.
pub async fn import(files: &mut impl Files, path: &Path, levels: Levels<'_>) -> Import {
    let mut importer = Importer::new(files);
    let project = read_project(&mut importer, Source::file(normalize(path)), levels).await;
    let project = importer.keep(project);
    Import { project, diagnostics: importer.diagnostics }
}

async fn read_project(
    importer: &mut Importer<'_, impl Files>,
    source: Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let bytes = importer.read("level", &source.file, &source).await?;
    let editor = editor_of(&source.file).ok_or_else(|| {
        Diagnostic::new(Code::UnreadableFile, &source, "this is not a `.tmx` or `.ldtk` file")
            .with_help("name a Tiled map saved as TMX, or an LDtk project")
    })?;
    let text = text::decode(&bytes, &source)?;
    match editor {
        Editor::Tiled => tmx::read(importer, &text, &source, levels).await,
        Editor::Ldtk => ldtk::read(importer, &text, &source, levels).await,
    }
}
