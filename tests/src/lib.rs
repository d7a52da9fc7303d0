//! What the tests and benchmarks of all crates share.

mod features;
mod field;
mod ldtk_rules;
mod pictures;
mod sketch;
mod strain;
mod surroundings;

use std::{path::Path, sync::Arc};

pub use features::{Feature, feature_levels};
pub use field::{Field, field_ldtk, field_tmx};
pub use ldtk_rules::{ldtk_rule, ldtk_schema_fault, ldtk_with_rules, read_json, repeated_level};
pub use pictures::{blurred_mismatch, mean_light, mismatch};
pub use sketch::{ROAD_RULES, files_of, named_sketch, sheet_png, sketch_tmx, tile_color};
pub use strain::Strain;
pub use surroundings::{
    corpus, corpus_levels, dig_levels, example_copy, example_levels, skip, tiled_program,
    village_copy,
};
use tilewright_draw::Decoder;
use tilewright_import::{Files, Import, block_on};
use tilewright_level::Level;

/// Reads and checks a level.
pub fn check(mut files: impl Files, path: impl AsRef<Path>) -> Import {
    block_on(tilewright_check::check(&mut files, path.as_ref(), &Decoder::default()))
}

/// The first level of a file.
///
/// # Panics
/// If it cannot be read.
pub fn first_level(read: &Import) -> Arc<Level> {
    let level = read.project.as_ref().and_then(|project| project.levels().next());
    level.unwrap_or_else(|| panic!("no level was read: {:#?}", read.diagnostics)).clone()
}

/// The level of some layers in [`sketch_tmx`]'s notation, with [`ROAD_RULES`].
pub fn sketch(layers: &[&str]) -> Arc<Level> {
    sketch_with(layers, ROAD_RULES)
}

/// As [`sketch`], with another `tilewright.toml`.
pub fn sketch_with(layers: &[&str], config: &str) -> Arc<Level> {
    first_level(&check(files_of(&sketch_tmx(layers)).with("tilewright.toml", config), "level.tmx"))
}

/// Each fault as `code file:line layer (x,y)`, leaving out what it lacks.
pub fn summary(read: &Import) -> Vec<String> {
    let describe = |fault: &tilewright_level::Diagnostic| {
        let at = &fault.location;
        let line = at.line.map(|line| format!(":{line}")).unwrap_or_default();
        let layer = at.layer.as_ref().map(|layer| format!(" {layer}")).unwrap_or_default();
        let cell = at.cell.map(|cell| format!(" ({},{})", cell.x, cell.y)).unwrap_or_default();
        format!("{} {}{line}{layer}{cell}", fault.code.name(), at.file.display())
    };
    read.diagnostics.iter().map(describe).collect()
}

/// Compiles the code in the docs.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/camera.md")]
#[doc = include_str!("../../docs/collision.md")]
#[doc = include_str!("../../docs/edits.md")]
#[doc = include_str!("../../docs/enemies.md")]
#[doc = include_str!("../../docs/from-bevy-ecs-ldtk.md")]
#[doc = include_str!("../../docs/from-bevy-ecs-tiled.md")]
#[doc = include_str!("../../docs/generators.md")]
#[doc = include_str!("../../docs/objects.md")]
#[doc = include_str!("../../docs/plugin.md")]
#[doc = include_str!("../../docs/worlds.md")]
struct Docs;
