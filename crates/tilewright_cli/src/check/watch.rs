//! `--watch`.

use std::{
    collections::HashSet,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::mpsc,
    time::{Duration, Instant},
};

use notify::{Event, RecursiveMode, Watcher};
use tilewright_import::{Format, normalize};

/// A save is several events, and LDtk deletes its level files before it writes them again.
const QUIET: Duration = Duration::from_millis(150);

fn absolute(path: &Path) -> PathBuf {
    normalize(&std::path::absolute(Path::new(".").join(path)).unwrap_or_default())
}

/// Calls `check` again after each save, until the program is stopped. `check` returns the folders
/// that it searched and the files that it looked for.
pub(super) fn run(
    mut check: impl FnMut() -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)>,
) -> io::Result<()> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(io::Error::other)?;
    loop {
        if io::stderr().is_terminal() {
            eprint!("\x1b[2J\x1b[H");
        }
        let (folders, files) = check()?;
        let files: HashSet<_> = files.iter().map(|file| absolute(file)).collect();
        let searched: HashSet<_> = folders.iter().map(|folder| absolute(folder)).collect();
        // Folders and not files, since a save can replace a file. For one that is missing, the
        // nearest that exists.
        let around =
            files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()));
        for folder in around.chain(searched.iter().map(AsRef::as_ref)).collect::<HashSet<_>>() {
            // The folders above the project are only there for a `tilewright.toml` that may come.
            if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
                && searched.contains(folder)
            {
                anstream::eprintln!(
                    "warning: saves in `{}` are not seen: {error}",
                    folder.display().to_string().escape_debug()
                );
            }
        }
        anstream::eprintln!("Watching for saves. Ctrl+C stops.");

        let matters = |path: &PathBuf| {
            let may_be_new = || {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                path.is_dir()
                    || Format::by_name(path).is_some()
                    || (Format::depends_on_content(path)
                        && std::fs::read(path)
                            .is_ok_and(|content| Format::of(path, &content).is_some()))
                    || Format::is_tiled_project(path.as_os_str())
                    || ["ignore", ".tsx", ".tsj"].iter().any(|ending| name.ends_with(ending))
            };
            files.iter().any(|file| file.starts_with(path))
                || (path.parent().is_some_and(|folder| searched.contains(folder)) && may_be_new())
        };
        let is_save = |event: &notify::Result<Event>| {
            event.as_ref().is_ok_and(|event| {
                !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(matters))
            })
        };
        events.iter().find(is_save);
        let mut last_save = Instant::now();
        while let Ok(event) = events.recv_timeout(QUIET.saturating_sub(last_save.elapsed())) {
            if is_save(&event) {
                last_save = Instant::now();
            }
        }
    }
}
