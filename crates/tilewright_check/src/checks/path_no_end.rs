use tilewright_level::{Code, Diagnostic};

use super::Track;

/// Without an end, enemies have nowhere to go.
pub(super) fn check(track: Track) -> Option<Diagnostic> {
    let place = track.paths.ends().is_empty().then(|| track.loose_end())??;
    Some(track.fault(Code::PathNoEnd, place, "the level has path cells, but no end"))
}
