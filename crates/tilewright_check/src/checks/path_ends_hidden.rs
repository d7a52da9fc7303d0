use tilewright_level::{Code, Diagnostic, Marker};

use super::Track;

/// An enemy that arrives unseen has usually missed the `path_hide` at a tunnel's exit.
pub(super) fn check(track: Track) -> Vec<Diagnostic> {
    let ends = track
        .paths
        .route_steps()
        .iter()
        .filter(|step| step.markers.has(Marker::End) && !step.visible);
    track.summarize(
        Code::PathEndsHidden,
        ends.map(|step| step.place).collect(),
        "enemies reach this end invisible",
    )
}
