use tilewright_import::Requirement;
use tilewright_level::{Code, Diagnostic, Level, nearest};

use super::owners::level_location;

pub(super) fn check(level: &Level, rule: &Requirement) -> impl Iterator<Item = Diagnostic> {
    let names = || level.layers.iter().map(|layer| layer.name.as_str());
    let lacking = rule.layers.iter().filter(move |wanted| level.layer(wanted).is_none());
    lacking.map(move |wanted| Diagnostic {
        help: nearest(wanted, names())
            .map(|name| format!("rename layer `{name}`, if that is the one")),
        ..Diagnostic::new(
            Code::MissingLayer,
            level_location(level),
            format!("the level has no layer `{wanted}`"),
        )
    })
}
