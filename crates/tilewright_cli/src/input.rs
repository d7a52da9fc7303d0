//! The levels that a command is given.

use std::path::{Path, PathBuf};

use tilewright_draw::Decoder;
use tilewright_import::{Disk, Import, block_on, has_extension, normalize};

use crate::output::mention;

/// Reads a project for a command other than `check`, and mentions its faults.
pub(crate) fn read(file: &Path) -> Import {
    let read = block_on(tilewright_check::check(&mut Disk::default(), file, &Decoder::default()));
    mention(&read.diagnostics);
    read
}

/// The project of one of LDtk's external levels, which lies beside its folder; or else the path.
pub(crate) fn project_of(path: &Path) -> PathBuf {
    let folder = std::path::absolute(path)
        .ok()
        .and_then(|path| Some(normalize(&path).parent()?.file_name()?.to_owned()));
    match folder.filter(|_| has_extension(path, &["ldtkl"])) {
        Some(name) => normalize(&path.join("../..").join(name).with_added_extension("ldtk")),
        None => normalize(path),
    }
}
