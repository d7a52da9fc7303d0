//! Finds what is wrong with a Tiled or LDtk level.
//!
//! The `tilewright` command and the game both come through here, so what CI accepts is what the
//! game plays.

mod checks;

use std::path::Path;

use tilewright_draw::{Decoder, Images};
use tilewright_import::{Files, Import, Levels, import};
use tilewright_level::Diagnostic;

/// Reads a file and finds all its faults, in a stable order.
pub async fn check(files: &mut impl Files, path: &Path, decoder: &Decoder) -> Import {
    let mut read = import(files, path, Levels::All).await;
    if let Some(project) = &read.project {
        decoder.verify(&project.definitions, &mut read.diagnostics);
    }
    check_levels(read)
}

/// As [`check`], and keeps the decoded images for drawing.
pub async fn load(files: &mut impl Files, path: &Path, decoder: &Decoder) -> (Import, Images) {
    let mut read = import(files, path, Levels::All).await;
    let images = read
        .project
        .as_ref()
        .map(|project| decoder.decode(&project.definitions, &mut read.diagnostics));
    (check_levels(read), images.unwrap_or_default())
}

fn check_levels(mut read: Import) -> Import {
    for level in read.project.iter().flat_map(|project| project.levels()) {
        checks::run(level, &mut read.diagnostics);
    }
    sort(&mut read.diagnostics);
    read
}

/// Orders faults by file and line, and drops repeats, such as those of a shared tileset.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    fn key(fault: &Diagnostic) -> impl Ord {
        let at = &fault.location;
        (
            &at.file,
            at.line,
            &at.level,
            &at.layer,
            at.cell.map(|cell| (cell.y, cell.x)),
            fault.code,
            &fault.message,
        )
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup();
}
