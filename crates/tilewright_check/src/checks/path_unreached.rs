use tilewright_level::{Code, Diagnostic};

use super::{Track, track::Walk};

/// Path that no enemy can get to is usually a stray click, or a branch with a gap.
pub(super) fn check(track: Track, walk: &Walk) -> Vec<Diagnostic> {
    let places =
        track.paths.places().map(|(place, _)| place).filter(|&place| !walk.has_reached(place));
    track.summarize(Code::PathUnreached, places.collect(), "no start leads to this path cell")
}
