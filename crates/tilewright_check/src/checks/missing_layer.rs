use tilewright_import::Requirement;
use tilewright_level::{Code, Diagnostic, Level, Location, nearest};

pub(super) fn check(level: &Level, rule: &Requirement) -> impl Iterator<Item = Diagnostic> {
    let names = || level.layers.iter().map(|layer| layer.name.as_str());
    let lacking = rule.layers.iter().filter(move |wanted| level.layer(wanted).is_none());
    lacking.map(move |wanted| Diagnostic {
        help: nearest(wanted, names())
            .map(|name| format!("rename layer `{name}`, if that is the one")),
        ..Diagnostic::new(
            Code::MissingLayer,
            Location::of_level(&level.header),
            format!("the level has no layer `{wanted}`"),
        )
    })
}
