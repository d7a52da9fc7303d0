use tilewright_level::{Code, Diagnostic, Marker};
use tilewright_rules::Place;

use super::{Track, track::Walk};

/// Enemies take another way, so the bridge or tunnel that it was meant for stays empty.
pub(super) fn check(track: Track, walk: &Walk) -> impl Iterator<Item = Diagnostic> {
    walk.dead_ends.iter().filter(move |&&place| track.paths.markers(place).is_ramp()).map(
        move |&ramp| {
            let (cause, help) = describe(track, ramp);
            track.fault(Code::PathDeadRamp, ramp, cause).with_help(help)
        },
    )
}

/// Why there is no way on from a ramp, and how to make one.
pub(super) fn describe(track: Track, ramp: Place) -> (String, String) {
    match track.paths.layer_after(ramp).map(|layer| &track.level.layers[layer].name) {
        Some(layer) => (
            format!("this ramp has no landing on layer `{layer}`"),
            format!(
                "paint a path cell beside the ramp on `{layer}`, but not on the side that enemies come from"
            ),
        ),
        None => {
            let side = if track.paths.markers(ramp).has(Marker::Up) { "above" } else { "below" };
            (
                format!("this ramp has no path layer {side} it"),
                format!("go on with the path on a layer {side}, or remove the ramp"),
            )
        }
    }
}
