use tilewright_import::Requirement;
use tilewright_level::{Code, Diagnostic};

use super::Track;

/// A shortcut that was drawn by mistake unbalances a level without breaking it.
pub(super) fn check(track: Track, rule: &Requirement) -> Vec<Diagnostic> {
    let Some(allowed) = rule.route else { return Vec::new() };
    let fault = |&start| {
        let steps = track.paths.steps_from(start)? as usize;
        let message = format!("the route from this start needs {allowed} steps, and has {steps}");
        (!allowed.hold(steps)).then(|| track.fault(Code::RouteLength, start, message))
    };
    track.paths.starts().iter().filter_map(fault).collect()
}
