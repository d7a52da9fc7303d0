//! The properties that steer AutoMapping. Tiled takes them in any letter case and of any type.

use tilewright_level::{Properties, RuleOptions, Value};

use crate::tmx::properties::named;

#[derive(Clone, Copy)]
pub(super) struct Options<'a>(pub &'a Properties);

impl Options<'_> {
    pub(super) fn flag(self, name: &str) -> Option<bool> {
        named(self.0, name).next().map(|value| match value {
            Value::Bool(flag) => *flag,
            Value::String(text) => {
                !matches!(text.to_ascii_lowercase().as_str(), "" | "0" | "false")
            }
            _ => self.number(name).is_some_and(|number| number != 0.0),
        })
    }

    pub(super) fn is_on(self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub(super) fn number(self, name: &str) -> Option<f64> {
        named(self.0, name).next()?.number().filter(|number| number.is_finite())
    }

    pub(super) fn of_rules(self) -> RuleOptions {
        let whole = |name| self.number(name).map(|number| number as i32);
        RuleOptions {
            probability: self.number("Probability"),
            modulo: ["ModX", "ModY"].map(whole),
            phase: ["OffsetX", "OffsetY"].map(whole),
            no_overlap: self.flag("NoOverlappingOutput").or(self.flag("NoOverlappingRules")),
            disabled: self.flag("Disabled"),
            ignore_lock: self.flag("IgnoreLock"),
        }
    }
}
