//! Finds the levels and tilesets that some paths stand for.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::mpsc,
};

use ignore::{WalkBuilder, WalkState};
use tilewright_import::{Format, has_extension, normalize};
use tilewright_level::{Code, Diagnostic, Source};

use crate::input::project_of;

#[derive(Default)]
pub(super) struct Found {
    /// Sorted, and each once.
    pub levels: Vec<PathBuf>,
    pub tilesets: Vec<PathBuf>,
    /// Those that were searched.
    pub folders: Vec<PathBuf>,
    pub faults: Vec<Diagnostic>,
}

enum Kind {
    Level,
    Tileset,
    Folder,
}

impl Found {
    pub(super) fn under(paths: &[PathBuf]) -> Self {
        let mut found = Self::default();
        for path in paths {
            match path.is_dir() {
                true => found.search(path),
                false if has_extension(path, &["tsx", "tsj"]) => {
                    found.tilesets.push(normalize(path))
                }
                false if path.exists() => found.levels.push(project_of(path)),
                false => found.levels.push(normalize(path)),
            }
        }
        for files in [&mut found.levels, &mut found.tilesets] {
            files.sort();
            files.dedup();
        }
        found
    }

    /// Passes over hidden files, ignored ones and backups.
    fn search(&mut self, folder: &Path) {
        let (sender, entries) = mpsc::channel();
        let mut walk = WalkBuilder::new(folder);
        // A user's own ignore file would make CI see other levels than they do.
        walk.require_git(false).git_global(false).filter_entry(|entry| !is_backup(entry.path()));
        walk.build_parallel().run(|| {
            let sender = sender.clone();
            Box::new(move |entry| {
                _ = sender
                    .send(entry.map(|entry| (kind_of(entry.path()), normalize(entry.path()))));
                WalkState::Continue
            })
        });
        drop(sender);
        let unreadable =
            |message: String| Diagnostic::new(Code::UnreadableFile, &Source::file(folder), message);
        let before = self.levels.len();
        for entry in entries {
            match entry {
                Ok((Some(Kind::Level), path)) => self.levels.push(path),
                Ok((Some(Kind::Tileset), path)) => self.tilesets.push(path),
                Ok((Some(Kind::Folder), path)) => self.folders.push(path),
                Ok((None, _)) => {}
                Err(error) => self.faults.push(
                    unreadable(error.to_string())
                        .with_help("make it readable, or name it in `.ignore`"),
                ),
            }
        }
        if self.levels.len() == before {
            let fault = unreadable(
                "the folder holds no level of Tiled or LDtk, and no text map".to_owned(),
            );
            self.faults.push(
                fault.with_help(
                    "name the folder of the levels; hidden and ignored files do not count",
                ),
            );
        }
    }
}

fn kind_of(path: &Path) -> Option<Kind> {
    /// Enough of a tileset to hold its first element.
    const HEAD_BYTES: u64 = 4096;
    if path.is_dir() {
        return Some(Kind::Folder);
    }
    if has_extension(path, &["tsx", "tsj"]) && path.is_file() {
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).ok()?;
        return Format::is_tileset(path, &head).then_some(Kind::Tileset);
    }
    Format::on_disk(path).map(|_| Kind::Level)
}

/// What LDtk and `git mergetool` keep beside a level.
fn is_backup(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let shape = name.replace(|symbol: char| symbol.is_ascii_digit(), "0");
    let beside_project =
        || path.parent().is_some_and(|project| project.with_added_extension("ldtk").is_file());
    (name == "backups" && beside_project())
        || (shape.contains("_0000-00-00_00-00-00") && path.is_dir())
        || [".backup.", ".crash.", "_BACKUP_0", "_BASE_0", "_LOCAL_0", "_REMOTE_0"].iter().any(
            |mark| {
                // Git's marks are followed by its process number.
                shape.contains(mark)
                    && (mark.starts_with('.') || shape.contains(&format!("{mark}00")))
            },
        )
}
