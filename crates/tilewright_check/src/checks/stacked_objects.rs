use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_level::{Code, Diagnostic, Key, Level, Object};

use super::owners::objects_of;

/// A paste that was not moved cannot be seen in the editor, and spawns two of everything.
pub(super) fn check(level: &Level) -> Vec<Diagnostic> {
    let mut spots = FxHashMap::<_, Vec<_>>::default();
    for placed in objects_of(level) {
        let spot = (&placed.layer.key, placed.object.position.to_array().map(f32::to_bits));
        spots.entry(spot).or_default().push(placed);
    }
    let mut faults = Vec::new();
    for pile in spots.into_values().filter(|pile| pile.len() > 1) {
        // Floats have no hash, and comparing each pair of a tall pile would take long.
        let mut seen = FxHashSet::default();
        let content =
            |object: &Object| format!("{:?}", Object { key: Key::default(), ..object.clone() });
        for placed in pile.into_iter().filter(|placed| !seen.insert(content(placed.object))) {
            faults.push(placed.fault(
                Code::StackedObjects,
                format!("{} lies exactly on an identical object", placed.name()),
            ));
        }
    }
    faults
}
