use tilewright_import::Requirement;
use tilewright_level::{Code, Diagnostic, Level, nearest};

use super::owners::{Owner, objects_called};

/// A game asks for a property by its exact name. One that is left empty is of no more use.
pub(super) fn check(level: &Level, rule: &Requirement) -> Vec<Diagnostic> {
    let owners = match &rule.objects {
        _ if rule.properties.is_empty() => Vec::new(),
        Some(name) => objects_called(level, name).into_iter().map(Owner::Object).collect(),
        None => vec![Owner::Level(level)],
    };
    let fault = |owner: Owner, wanted: &String| {
        let properties = owner.class_and_properties().1;
        let (message, help) = match properties.get(wanted) {
            None => {
                let similar = nearest(wanted, properties.keys().map(String::as_str));
                (
                    format!("{} has no property `{wanted}`", owner.name()),
                    similar.map(|name| format!("rename `{name}`, if that is the one")),
                )
            }
            Some(value) if value.is_empty() => {
                (format!("`{wanted}` of {} is empty", owner.name()), None)
            }
            Some(_) => return None,
        };
        Some(Diagnostic {
            help,
            ..Diagnostic::new(Code::MissingProperty, owner.location(), message)
        })
    };
    owners
        .into_iter()
        .flat_map(|owner| rule.properties.iter().filter_map(move |wanted| fault(owner, wanted)))
        .collect()
}
