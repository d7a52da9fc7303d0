//! The checks of a level that was read. Faults in the files themselves come from the importer.

mod autotile_no_tileset;
mod path_broken;
mod path_ends_hidden;
mod path_no_end;
mod path_no_start;
mod path_spur;
mod path_unreached;
mod track;
mod unsupported;

use tilewright_level::{Diagnostic, Level};
use tilewright_rules::Paths;

use self::track::Track;

pub(crate) fn run(level: &Level, faults: &mut Vec<Diagnostic>) {
    faults.extend(unsupported::check(level));
    // Whatever followed would be a guess.
    if level.definitions.lacks_roles {
        return;
    }
    faults.extend(autotile_no_tileset::check(level));

    let track = Track { level, paths: &Paths::new(level) };
    let mut errors: Vec<_> =
        [path_no_start::check(track), path_no_end::check(track)].into_iter().flatten().collect();
    if errors.is_empty() {
        errors = path_broken::check(track);
    }
    // A broken track leaves spurs and unreached cells, which are not faults of their own.
    if errors.is_empty() {
        let walk = track.walk_from_starts();
        faults.extend(path_spur::check(track, &walk));
        faults.extend(path_unreached::check(track, &walk));
        faults.extend(path_ends_hidden::check(track));
    }
    faults.extend(errors);
}
