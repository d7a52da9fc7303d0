use tilewright_level::{Code, Diagnostic, Marker};

use super::Track;

/// Enemies walk over it as over any path cell.
pub(super) fn check(track: Track) -> impl Iterator<Item = Diagnostic> {
    let teleports = track.paths.places().filter(|(_, markers)| markers.main() == Marker::Teleport);
    let lone =
        teleports.map(|(place, _)| place).filter(|&place| track.paths.partner(place).is_none());
    let message = "this teleport is not one of exactly two of its kind";
    track.summarize(Code::PathLoneTeleport, lone.collect(), message).into_iter().map(|fault| {
        fault.with_help("give each pair a tile of its own, or a role such as `path_teleport_red`")
    })
}
