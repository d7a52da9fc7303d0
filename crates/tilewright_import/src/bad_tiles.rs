use glam::IVec2;
use tilewright_level::{Code, Diagnostic, Layer, Location};

/// The cells of one layer whose tile does not exist. One mistake can touch thousands, so they make
/// one diagnostic.
#[derive(Default)]
pub(crate) struct BadTiles {
    first: Option<(IVec2, String)>,
    count: usize,
}

impl BadTiles {
    pub(crate) fn add(&mut self, cell: IVec2, describe: impl FnOnce() -> String) {
        self.first.get_or_insert_with(|| (cell, describe()));
        self.count += 1;
    }

    pub(crate) fn report(self, level: &str, layer: &Layer) -> Option<Diagnostic> {
        let (cell, message) = self.first?;
        Some(bad_tile(Location::of_cell(level, layer, cell), message).first_of(self.count))
    }
}

pub(crate) fn bad_tile(at: Location, message: String) -> Diagnostic {
    Diagnostic::new(Code::TileOutOfRange, at, message)
        .with_help("use another tile, or restore the tileset's image")
}
