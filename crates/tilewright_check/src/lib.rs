//! Finds what is wrong with a Tiled or LDtk level.
//!
//! The `tilewright` command and the game both come through here, so what CI accepts is what the
//! game plays.

mod checks;

use std::{path::Path, sync::Arc};

use tilewright_draw::{Decoder, Images};
use tilewright_import::{Files, Import, Levels, import};
use tilewright_level::{Definitions, Diagnostic, Level};

/// Reads a file and finds all its faults, in a stable order.
pub async fn check(files: &mut impl Files, path: &Path, decoder: &Decoder) -> Import {
    let mut read = import(files, path, Levels::All).await;
    for definitions in read.project.iter().flat_map(|project| &project.definitions) {
        decoder.verify(definitions, &mut read.diagnostics);
    }
    check_levels(read)
}

/// As [`check`] for some levels, and keeps the decoded images for drawing.
pub async fn load(
    files: &mut impl Files,
    path: &Path,
    levels: Levels<'_>,
    decoder: &Decoder,
) -> (Import, ProjectImages) {
    let mut read = import(files, path, levels).await;
    let all = read.project.iter().flat_map(|project| &project.definitions);
    let images = all
        .map(|definitions| {
            (definitions.clone(), decoder.decode(definitions, &mut read.diagnostics))
        })
        .collect();
    (check_levels(read), ProjectImages(images))
}

/// The decoded images of a project's levels.
#[derive(Clone, Debug, Default)]
pub struct ProjectImages(Vec<(Arc<Definitions>, Images)>);

impl ProjectImages {
    /// Those of one of its levels.
    pub fn of(&self, level: &Level) -> Option<&Images> {
        self.0
            .iter()
            .find(|(definitions, _)| Arc::ptr_eq(definitions, &level.definitions))
            .map(|(_, images)| images)
    }
}

/// Adds the faults of the levels that an import read to those of its files.
pub fn check_levels(mut read: Import) -> Import {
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
            &at.layer,
            at.cell.map(|cell| (cell.y, cell.x)),
            fault.code,
            &fault.message,
        )
    }
    diagnostics
        .sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.location.level.cmp(&b.location.level)));
    // A world names the map that a fault belongs to, and the map alone does not.
    diagnostics.dedup_by(|later, first| {
        key(later) == key(first)
            && later.location.level.as_ref().is_none_or(|level| first.concerns(level))
    });
}
