use tilewright_level::{Code, Diagnostic, Level, Value};

use super::owners::{ObjectIndex, owners_in};

/// Deleting an object leaves the references to it behind.
pub(super) fn check<'a>(level: &'a Level, objects: &ObjectIndex<'a>) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for owner in owners_in(level) {
        for (name, value) in owner.class_and_properties().1 {
            for value in value.flatten() {
                if let Value::Object { id, level: theirs } = value
                    && objects.find(level, id).is_none()
                    && !theirs.as_ref().is_some_and(|theirs| objects.is_unread(theirs))
                {
                    let message = format!(
                        "`{name}` of {} refers to object {id}, which does not exist",
                        owner.name()
                    );
                    faults.push(Diagnostic::new(
                        Code::DanglingReference,
                        owner.location(),
                        message,
                    ));
                }
            }
        }
    }
    faults
}
