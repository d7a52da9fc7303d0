//! Reads the two versions of a level, which may have been copied away from their tilesets.

use std::{
    error::Error,
    ffi::OsString,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value as Json, json};
use tilewright_check::ProjectImages;
use tilewright_draw::Decoder;
use tilewright_import::{Disk, Files, Import, Levels, block_on, limits, normalize};
use tilewright_level::{Code, Editor, Level, LevelSlot, Project};

use crate::{input::project_of, output::mention};

#[derive(Default)]
pub(super) struct Version {
    /// None for the empty file that git gives for one that was added or deleted.
    pub levels: Vec<Arc<Level>>,
    pub images: ProjectImages,
    pub editor: Option<Editor>,
    /// It is a copy of an LDtk project, without the files of its levels.
    lacks_layers: bool,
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
    let read = |own: &Path, other: &Path| {
        let places = given.map_or_else(
            || [own, other].into_iter().chain(from_git.as_deref()).collect(),
            |given| vec![given],
        );
        version(own, &places)
    };
    let mut versions = [read(files[0], files[1])?, read(files[1], files[0])?];
    if versions.iter().any(|version| version.lacks_layers) {
        anstream::eprintln!("note: the layers are in `.ldtkl` files; compare those too");
        let levels = versions.iter_mut().flat_map(|version| &mut version.levels);
        levels.for_each(|level| Arc::make_mut(level).layers.clear());
    }
    Ok(versions)
}

fn version(own: &Path, places: &[&Path]) -> Result<Version, Box<dyn Error>> {
    let content =
        content_of(own).map_err(|error| format!("cannot read `{}`: {error}", own.display()))?;
    if content.is_empty() {
        return Ok(Version::default());
    }
    let (read, images) = best_reading(&content, places).ok_or("nothing was compared")?;
    let lacks_layers = *read.file != *normalize(own) && has_external_levels(&content);
    mention(read.diagnostics.iter().filter(|fault| fault.is_error() && !lacks_layers));
    let whole = |project: Project| {
        let level = |slot: &LevelSlot| {
            let definitions = project.definitions.first()?.clone();
            let bare = || Level { header: slot.header.clone(), layers: Vec::new(), definitions };
            slot.level.clone().or(lacks_layers.then(|| bare().into()))
        };
        let levels = project.slots.iter().map(level).collect::<Option<_>>()?;
        // Tiles of a tileset that is unknown would all seem to be erased.
        let mut tilesets = project.definitions.iter().flat_map(|definitions| &definitions.tilesets);
        let editor = Some(project.editor);
        tilesets.all(|tileset| !tileset.unreadable).then_some(Version {
            levels,
            images,
            editor,
            lacks_layers,
        })
    };
    let advice = "for a copy, `--path` says where the level lies";
    Ok(read
        .project
        .and_then(whole)
        .ok_or_else(|| format!("`{}` cannot be compared; {advice}", own.display()))?)
}

fn json_of(content: &[u8]) -> Option<Json> {
    serde_json::from_slice(content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content)).ok()
}

fn has_external_levels(content: &[u8]) -> bool {
    json_of(content).is_some_and(|project| project["externalLevels"] == true)
}

/// An LDtk project that holds one external level, whether or not it lists that level today.
fn project_around(level: &[u8], project: &Path) -> Option<Vec<u8>> {
    let mut project = json_of(&block_on(Disk::default().read(project)).ok()?)?;
    let lists = [("levels", json!([json_of(level)?])), ("worlds", json!([]))];
    project.as_object_mut()?.extend(lists.map(|(key, list)| (key.to_owned(), list)));
    serde_json::to_vec(&project).ok()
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
        (no_level, read.project.is_none(), missing, read.policies.is_empty())
    };
    let mut best = None::<(Import, ProjectImages)>;
    for place in places {
        if best.as_ref().is_some_and(|(read, _)| lack(read) == Default::default()) {
            break;
        }
        let project = project_of(place);
        let around = (project != normalize(place)).then(|| project_around(content, &project));
        let mut files = match &around {
            Some(Some(content)) => Overlay { disk: Disk::default(), path: project, content },
            _ => Overlay { disk: Disk::default(), path: normalize(place), content },
        };
        let (path, decoder) = (files.path.clone(), Decoder::default());
        let reading = block_on(tilewright_check::load(&mut files, &path, Levels::All, &decoder));
        if best.as_ref().is_none_or(|(read, _)| lack(&reading.0) < lack(read)) {
            best = Some(reading);
        }
    }
    best
}
