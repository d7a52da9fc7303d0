//! Finds what is wrong with a Tiled or LDtk level, or a text map.
//!
//! The `tilewright` command and the game both come through here, so what CI accepts is what the
//! game plays.

mod checks;
mod manual;
mod verdict;

use std::{path::Path, sync::Arc};

pub use manual::Page;
use tilewright_draw::{Decoder, Images};
use tilewright_import::{Files, Import, Levels, import, import_tileset};
use tilewright_level::{Definitions, Level};
use verdict::Judge;
pub use verdict::sort;

/// Reads a file and finds all its faults, in a stable order.
pub async fn check(files: &mut impl Files, path: &Path, decoder: &Decoder) -> Import {
    check_with_images(import(files, path, Levels::All).await, decoder)
}

/// As [`check`], for one of Tiled's tileset files on its own.
pub async fn check_tileset(files: &mut impl Files, path: &Path, decoder: &Decoder) -> Import {
    check_with_images(import_tileset(files, path).await, decoder)
}

fn check_with_images(mut read: Import, decoder: &Decoder) -> Import {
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
    decode_and_check(import(files, path, levels).await, decoder)
}

/// As [`load`], for what has been imported.
pub fn decode_and_check(mut read: Import, decoder: &Decoder) -> (Import, ProjectImages) {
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

/// Adds the faults of the levels that an import read to those of its files, and weighs them all as
/// its `tilewright.toml` says.
pub fn check_levels(mut read: Import) -> Import {
    let mut faults = std::mem::take(&mut read.diagnostics);
    let judge = Judge::new(&read);
    judge.weigh(&mut faults, None);
    if let Some(project) = &read.project {
        faults.extend(checks::run(project, &read.file, &judge));
    }
    read.diagnostics = verdict::summarised(faults);
    read
}
