use rustc_hash::FxHashMap;
use tilewright_level::{Code, Diagnostic, Location, Project};

use super::owners::objects_of;

/// LDtk's iids have to differ across a whole project, which a merge or a copied level file can
/// break. Repeats within one level come from the importer.
pub(super) fn check(project: &Project) -> Vec<Diagnostic> {
    let headers =
        project.slots.iter().map(|slot| &slot.header).filter(|header| header.key.is_repeat());
    let mut faults = Vec::from_iter(headers.map(|header| {
        let message = format!("an earlier level has the iid {} too", header.key.id());
        Diagnostic::new(Code::DuplicateId, Location::of_level(header), message)
    }));
    let mut first_level = FxHashMap::default();
    for placed in project.levels().flat_map(|level| objects_of(level)) {
        let key = &placed.object.key;
        if let Some(other) = first_level.get(key).filter(|_| !key.is_repeat() && !key.is_made_up())
        {
            faults.push(placed.fault(
                Code::DuplicateId,
                format!("an entity in level `{other}` has the iid {} too", key.id()),
            ));
        }
        first_level.entry(key).or_insert(&placed.level.header.name);
    }
    faults
}
