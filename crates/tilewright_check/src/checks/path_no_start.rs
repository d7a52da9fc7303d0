use tilewright_level::{Code, Diagnostic};

use super::Track;

/// Without a start, no enemy ever appears.
pub(super) fn check(track: Track) -> Option<Diagnostic> {
    let place = track.paths.starts().is_empty().then(|| track.loose_end())??;
    Some(track.fault(Code::PathNoStart, place, "the level has path cells, but no start"))
}
