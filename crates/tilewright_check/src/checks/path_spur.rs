use tilewright_level::{Code, Diagnostic};

use super::{Track, track::Walk};

/// Enemies never take a branch that leads nowhere, so it is either unfinished or unneeded.
pub(super) fn check(track: Track, walk: &Walk) -> Vec<Diagnostic> {
    let ends =
        walk.dead_ends.iter().copied().filter(|&place| !track.paths.markers(place).is_ramp());
    track.summarize(Code::PathSpur, ends.collect(), "a branch of the path stops here")
}
