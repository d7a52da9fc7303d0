//! How large a level may be. Input past a limit is refused before memory is spent on it.

use tilewright_level::{Code, Diagnostic, Source};

/// Bytes in one file.
pub const FILE_BYTES: u64 = 1 << 30;
/// Cells in all layers of one file: 4096×4096 in 16 layers.
pub const CELLS: u64 = 1 << 28;
/// How far a cell may lie from the origin, on each axis.
pub const COORDINATE: u32 = 1 << 20;
/// Pixels along one side of a cell or tile.
pub const TILE_SIDE: u32 = 1 << 14;
/// Values in the defaults of one of Tiled's classes, with those of the classes in it.
pub const CLASS_VALUES: usize = 10_000;
/// Terrains in one of Tiled's terrain sets, as in the editor.
pub const TERRAINS: usize = 254;
/// The lists and rule maps of one map's AutoMapping rules.
pub const RULE_FILES: usize = 4096;
/// Elements, objects or classes inside each other.
pub const NESTING: usize = 64;

pub(crate) fn exceeded(source: &Source, what: &str, limit: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::OverLimit, source, format!("{what} is past the limit of {limit}"))
}

/// A cell's or tile's side, which everything else divides by.
pub(crate) fn tile_side(pixels: i64, source: &Source) -> Result<u32, Diagnostic> {
    match u32::try_from(pixels) {
        Ok(side @ 1..=TILE_SIDE) => Ok(side),
        _ if pixels < 1 => Err(Diagnostic::new(
            Code::Syntax,
            source,
            format!("a tile size of {pixels} is impossible"),
        )),
        _ => Err(exceeded(source, &format!("a tile size of {pixels}"), TILE_SIDE)),
    }
}
