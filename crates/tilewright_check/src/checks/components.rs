use tilewright_level::{Diagnostic, Level, Location};
use tilewright_rules::{ComponentReader, Reading};

use super::owners::{Owner, owners_in};

/// A value that does not fit leaves the game's default in its place, and nobody would notice.
pub(super) fn check(level: &Level) -> Vec<Diagnostic> {
    if level.definitions.game_types.components.is_empty() {
        return Vec::new();
    }
    let (reader, mut faults) =
        (ComponentReader::new(level, &level.definitions.game_types), Vec::new());
    let mut note = |reading: Reading, at: &dyn Fn() -> Location| {
        let problems = reading.problems.into_iter();
        faults.extend(problems.map(|problem| Diagnostic::new(problem.code, at(), problem.message)));
    };
    for owner in owners_in(level) {
        let reading = match owner {
            Owner::Level(_) => reader.level(),
            Owner::Layer(_, layer) => reader.layer(layer),
            Owner::Object(placed) => reader.object(placed.layer, placed.object),
        };
        note(reading, &|| owner.location());
    }
    for tile in level.definitions.tilesets.iter().flat_map(|tileset| tileset.tiles.values()) {
        note(reader.tile(tile), &|| (&tile.source).into());
    }
    faults
}
