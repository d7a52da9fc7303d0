//! Reads the two versions of a level, which may have been copied away from their tilesets.

use std::{
    error::Error,
    ffi::OsString,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use tilewright_check::ProjectImages;
use tilewright_draw::Decoder;
use tilewright_import::{Disk, Files, Import, Levels, block_on, limits, normalize};
use tilewright_level::{Code, Editor, Level};

use crate::check::project_of;

#[derive(Default)]
pub(super) struct Version {
    /// None for the empty file that git gives for one that was added or deleted.
    pub levels: Vec<Arc<Level>>,
    pub images: ProjectImages,
    pub editor: Option<Editor>,
}

/// The disk, with other content in one file.
struct Overlay<'a> {
    disk: Disk,
    path: PathBuf,
    content: &'a [u8],
}

impl Files for Overlay<'_> {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.content.to_vec()) } else { self.disk.read(path).await }
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        self.disk.list(folder).await
    }

    fn working_folder(&self) -> PathBuf {
        self.disk.working_folder()
    }
}

pub(super) fn read(
    files: [&Path; 2],
    given: Option<&Path>,
) -> Result<[Version; 2], Box<dyn Error>> {
    // `git difftool --extcmd` says in this variable which file its two copies are of.
    let from_git = std::env::var_os("BASE").map(PathBuf::from);
    let version = |own: &Path, other: &Path| -> Result<Version, Box<dyn Error>> {
        let content =
            content_of(own).map_err(|error| format!("cannot read `{}`: {error}", own.display()))?;
        if content.is_empty() {
            return Ok(Version::default());
        }
        let places = given.map_or_else(
            || [own, other].into_iter().chain(from_git.as_deref()).collect(),
            |given| vec![given],
        );
        let (read, images) = best_reading(&content, &places).ok_or("nothing was compared")?;
        read.diagnostics
            .iter()
            .filter(|fault| fault.is_error())
            .for_each(|fault| anstream::eprintln!("{fault}"));
        // Tiles of a tileset that is unknown would all seem to be erased.
        let project = read.project.filter(|project| {
            project.levels().count() == project.slots.len()
                && project
                    .definitions
                    .iter()
                    .flat_map(|definitions| &definitions.tilesets)
                    .all(|tileset| !tileset.unreadable)
        });
        let project = project.ok_or_else(|| {
            format!(
                "`{}` cannot be compared; for a copy, `--path` says where the level lies",
                own.display()
            )
        })?;
        let mut files =
            project.levels().flat_map(|level| &level.layers).map(|layer| &layer.source.file);
        let is_copy = *read.file != *normalize(own) && project_of(own) == normalize(own);
        if is_copy && files.any(|file| *file != read.file) {
            anstream::eprintln!(
                "note: the levels of `{}` have files of their own, which are read as they are now; compare those too",
                own.display()
            );
        }
        Ok(Version {
            levels: project.levels().cloned().collect(),
            images,
            editor: Some(project.editor),
        })
    };
    Ok([version(files[0], files[1])?, version(files[1], files[0])?])
}

/// Also from a pipe, as `<(git show …)` gives.
fn content_of(path: &Path) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut content = Vec::new();
    input.take(limits::FILE_BYTES + 1).read_to_end(&mut content)?;
    Ok(content)
}

/// Reads some content as if it lay in each place, and keeps the first that finds the most.
fn best_reading(content: &[u8], places: &[&Path]) -> Option<(Import, ProjectImages)> {
    let lack = |read: &Import| {
        let missing =
            read.diagnostics.iter().filter(|fault| fault.code == Code::MissingFile).count();
        let no_level = read.diagnostics.iter().any(|fault| fault.code == Code::UnreadableFile);
        (no_level, read.project.is_none(), missing, read.policy.is_none())
    };
    let mut best = None::<(Import, ProjectImages)>;
    for place in places {
        if best.as_ref().is_some_and(|(read, _)| lack(read) == Default::default()) {
            break;
        }
        let mut files = Overlay { disk: Disk::default(), path: normalize(place), content };
        let reading = block_on(tilewright_check::load(
            &mut files,
            &project_of(place),
            Levels::All,
            &Decoder::default(),
        ));
        if best.as_ref().is_none_or(|(read, _)| lack(&reading.0) < lack(read)) {
            best = Some(reading);
        }
    }
    best
}
