//! From all that was found to what is reported.

use std::path::Path;

use rustc_hash::FxHashMap;
use tilewright_import::Policy;
use tilewright_level::Diagnostic;

use crate::Page;

/// Of one kind of fault in one level or file, this many are listed.
const MOST_OF_A_KIND: usize = 5;

/// Drops what is allowed, orders the rest, summarises floods and makes sure that each has help.
pub(crate) fn pass(faults: &mut Vec<Diagnostic>, policy: &Policy, checked: &Path) {
    faults.retain_mut(|fault| {
        let severity = policy.severity(fault.code, &[checked, &fault.location.file]);
        severity.map(|severity| fault.severity = severity).is_some()
    });
    sort(faults);
    let kind = |fault: &Diagnostic| {
        (fault.code, fault.location.file.clone(), fault.location.level.clone())
    };
    let mut counts = FxHashMap::<_, (usize, usize)>::default();
    faults.iter().for_each(|fault| counts.entry(kind(fault)).or_default().0 += 1);
    faults.retain_mut(|fault| {
        let (total, seen) = counts.entry(kind(fault)).or_default();
        *seen += 1;
        if *seen == MOST_OF_A_KIND && *total > *seen {
            fault.message += &format!(" (and {} more of this kind here)", *total - *seen);
        }
        *seen <= MOST_OF_A_KIND
    });
    for fault in faults {
        fault.help.get_or_insert_with(|| Page::of(fault.code).fix());
    }
}

/// Orders faults by file and line, and drops repeats, such as those of a shared tileset.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    fn key(fault: &Diagnostic) -> impl Ord {
        let at = &fault.location;
        (
            &at.file,
            at.line,
            &at.layer,
            at.cell.map(|cell| (cell.y, cell.x)),
            fault.code,
            &fault.message,
        )
    }
    diagnostics.sort_by(|a, b| (key(a), &a.location.level).cmp(&(key(b), &b.location.level)));
    // A world names the map that a fault belongs to, and the map alone does not.
    diagnostics.dedup_by(|later, first| {
        let same = key(later) == key(first)
            && later.location.level.as_ref().is_none_or(|level| first.concerns(level));
        if same {
            first.severity = first.severity.min(later.severity);
        }
        same
    });
}
