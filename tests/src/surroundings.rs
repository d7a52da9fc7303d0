//! The files and programs around the tests.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use tilewright_import::{Format, normalize};

fn workspace() -> PathBuf {
    normalize(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
}

/// The folder of the example.
pub fn example_levels() -> PathBuf {
    workspace().join("example_levels")
}

/// The levels of the `dig` example.
pub fn dig_levels() -> PathBuf {
    workspace().join("crates/tilewright_examples/examples/dig/assets")
}

/// A copy of the example, to edit.
pub fn example_copy() -> TempDir {
    copy_of(&example_levels(), &[])
}

/// A copy of the village, which is a world in both editors.
pub fn village_copy() -> TempDir {
    copy_of(&example_levels().join("village"), &["village"])
}

fn copy_of(source: &Path, folders: &[&str]) -> TempDir {
    let copy = TempDir::new().unwrap();
    for folder in [""].iter().chain(folders) {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        for entry in fs::read_dir(source.join(folder))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            fs::copy(entry.path(), copy.path().join(folder).join(entry.file_name())).unwrap();
        }
    }
    copy
}

/// Says that the running test is skipped for lack of something.
///
/// # Panics
/// If `TILEWRIGHT_NO_SKIPS` is set.
pub fn skip(lacking: &str) {
    assert!(env::var_os("TILEWRIGHT_NO_SKIPS").is_none(), "this test needs {lacking}");
    // Not `eprintln!`, whose output a passing test never shows.
    let test = std::thread::current();
    _ = writeln!(
        std::io::stderr(),
        "SKIPPED {}: it needs {lacking}",
        test.name().unwrap_or_default()
    );
}

/// The folder of other people's levels, or a skip.
pub fn corpus() -> Option<PathBuf> {
    let folder = env::var_os("TILEWRIGHT_CORPUS")
        .map_or_else(|| normalize(&workspace().join("../shared/corpus")), PathBuf::from);
    if !folder.is_dir() {
        skip("the level corpus");
        return None;
    }
    Some(folder)
}

/// `tiled` or `tmxrasterizer`, ready to run without a display, or a skip.
pub fn tiled_program(name: &str) -> Option<Command> {
    let command = || {
        let mut command = Command::new(name);
        command.env("QT_QPA_PLATFORM", "offscreen");
        command
    };
    if command().arg("--version").output().is_err() {
        skip("Tiled");
        return None;
    }
    Some(command())
}

/// Every level file in a folder of the corpus, sorted.
pub fn corpus_levels(folder: &Path) -> Vec<PathBuf> {
    let mut levels = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            levels.extend(corpus_levels(&path));
        } else if Format::of(&path, &fs::read(&path).unwrap()).is_some() {
            levels.push(path);
        }
    }
    levels.sort();
    levels
}
