//! Reads Tiled files, LDtk files and text maps into Tilewright's level model.
//!
//! ```no_run
//! use tilewright_import::{Disk, Levels, block_on, import};
//!
//! let read = block_on(import(&mut Disk::default(), "meadow.tmx".as_ref(), Levels::All));
//! for fault in &read.diagnostics {
//!     eprintln!("{fault}");
//! }
//! ```

mod bad_tiles;
mod config;
mod files;
mod format;
mod importer;
mod json;
mod ldtk;
pub mod limits;
mod paths;
mod reference;
mod save;
mod shared;
mod text;
mod text_map;
mod tmx;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use config::{Bounds, Patterns, Policy, Requirement};
pub use files::{Disk, Files, Memory};
pub use format::Format;
pub use futures_lite::future::block_on;
pub use paths::{has_extension, normalize, resolve};
pub use save::write_atomically;
pub use shared::Shared;
pub use text::read_text;
pub use text_map::{default_legend, is_optional_art};
use tilewright_level::{Code, Diagnostic, Editor, Level, LevelHeader, LevelSlot, Project, Source};

use crate::{config::AutoMapping, importer::Importer, reference::Reference};

/// The JSON schema of `tilewright.toml`, for editors that complete and check TOML.
pub const CONFIG_SCHEMA: &str = include_str!("../tilewright.schema.json");

/// Which levels of a project to load. The others only get their headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels<'a> {
    /// Every level.
    All,
    /// The level with this name or id.
    Named(&'a str),
    /// Those that have no file of their own.
    Inline,
    /// The one whose own file this is.
    InFile(&'a Path),
}

impl Levels<'_> {
    fn includes(self, header: &LevelHeader, file: Option<&Path>) -> bool {
        match self {
            Self::All => true,
            Self::Named(name) => header.is_called(name),
            Self::Inline => file.is_none(),
            Self::InFile(wanted) => file == Some(&normalize(wanted)),
        }
    }

    fn project_of(self, editor: Editor, level: Level) -> Project {
        let (definitions, header) = (vec![level.definitions.clone()], level.header.clone());
        let level = self.includes(&header, None).then(|| level.into());
        Project {
            editor,
            is_world: false,
            definitions,
            slots: vec![LevelSlot { header, level, file: None }],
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
    /// The file that was asked for.
    pub file: Arc<Path>,
    /// What `tilewright.toml` says about checking, by the folder of the file and of each map of a
    /// world. A folder without one is left out.
    pub policies: BTreeMap<PathBuf, Arc<Policy>>,
}

/// A level that was made in memory, as if it had been read.
impl From<Level> for Import {
    fn from(level: Level) -> Self {
        let file = level.header.source.file.clone();
        let project = Some(Levels::All.project_of(Editor::Tiled, level));
        Self { project, diagnostics: Vec::new(), file, policies: BTreeMap::new() }
    }
}

/// Reads a file of any [`Format`] with all that it refers to, and the nearest `tilewright.toml`.
///
/// It never panics and never blocks: it only awaits `files`.
pub async fn import(files: &mut impl Files, path: &Path, levels: Levels<'_>) -> Import {
    import_with(files, path, levels, AutoMapping::Off).await
}

/// As [`import`] for all levels, and with a Tiled map's AutoMapping rules even where
/// `tilewright.toml` does not ask for them.
pub async fn import_with_rule_maps(files: &mut impl Files, path: &Path) -> Import {
    import_with(files, path, Levels::All, AutoMapping::AsInTiled).await
}

/// Reads one of Tiled's tileset files, as a project without levels.
pub async fn import_tileset(files: &mut impl Files, path: &Path) -> Import {
    let (mut importer, source) = start(files, path).await;
    let project = tmx::read_lone_tileset(&mut importer, &source).await;
    finish(importer, source, project)
}

async fn import_with(
    files: &mut impl Files,
    path: &Path,
    levels: Levels<'_>,
    automap: AutoMapping,
) -> Import {
    let (mut importer, source) = start(files, path).await;
    importer.default_automap = automap;
    let project = read_project(&mut importer, &source, levels).await;
    finish(importer, source, project)
}

async fn start<'f, F: Files>(files: &'f mut F, path: &Path) -> (Importer<'f, F>, Source) {
    let (mut importer, source) = (Importer::new(files), Source::file(normalize(path)));
    importer.configure_for(&source.file).await;
    (importer, source)
}

fn finish(
    mut importer: Importer<impl Files>,
    source: Source,
    project: Result<Project, Diagnostic>,
) -> Import {
    let project = importer.keep(project);
    let Importer { diagnostics, policies, .. } = importer;
    Import { project, diagnostics, file: source.file, policies }
}

async fn read_project(
    importer: &mut Importer<'_, impl Files>,
    source: &Source,
    levels: Levels<'_>,
) -> Result<Project, Diagnostic> {
    let bytes = importer
        .read("level", &Reference::found(source.file.to_path_buf(), source.clone()))
        .await?;
    // Whoever names a `.txt` file wants to know what keeps it from being a map.
    let named_text = has_extension(&source.file, &["txt"]).then_some(Format::Text);
    let Some(format) = named_text.or_else(|| Format::of(&source.file, &bytes)) else {
        let help = "name a Tiled map or world (`.tmx`, `.tmj`, `.world`), an LDtk project \
                    (`.ldtk`) or a text map (`.txt`)";
        return Err(Diagnostic::new(Code::UnreadableFile, source, "the file is not a level")
            .with_help(help));
    };
    let decode = if format == Format::Text { text::decode_any } else { text::decode };
    let text = decode(&bytes, source)?;
    match format {
        Format::TiledMap => tmx::read_map(importer, &text, source, levels).await,
        Format::TiledWorld => tmx::read_world(importer, &text, source, levels).await,
        Format::Ldtk => ldtk::read(importer, &text, source, levels).await,
        Format::Text => text_map::read(importer, &text, source, levels).await,
    }
}
