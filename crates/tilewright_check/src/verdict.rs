//! From all that was found to what is reported.

use std::path::Path;

use rustc_hash::FxHashMap;
use tilewright_import::{Import, Policy};
use tilewright_level::{Diagnostic, Level, Project};

use crate::Page;

/// Of one kind of fault in one level or file, this many are listed.
const MOST_OF_A_KIND: usize = 5;

/// Knows which `tilewright.toml` holds for each level.
pub(crate) struct Judge<'a> {
    read: &'a Import,
    /// The files of each level, by its name.
    files: FxHashMap<&'a str, Vec<&'a Path>>,
    default: Policy,
}

/// The file of a level's header, then that of its layers, which LDtk can keep apart.
pub(crate) fn files_of(level: &Level) -> Vec<&Path> {
    let layers = level.layers.iter().map(|layer| &*layer.source.file);
    let mut files = Vec::from_iter(std::iter::once(&*level.header.source.file).chain(layers));
    files.dedup();
    files
}

impl<'a> Judge<'a> {
    pub(crate) fn new(read: &'a Import) -> Self {
        let levels = read.project.iter().flat_map(Project::levels);
        let files = levels.map(|level| (level.header.name.as_str(), files_of(level))).collect();
        Self { read, files, default: Policy::default() }
    }

    /// That of the file that was read, or of a map of its world.
    pub(crate) fn policy_of(&self, file: &Path) -> &Policy {
        self.read.policies.get(&file.with_file_name("")).map_or(&self.default, AsRef::as_ref)
    }

    /// Drops the faults that are allowed, and sets the severity of the rest. Without a policy, each
    /// gets that of its level.
    pub(crate) fn weigh(&self, faults: &mut Vec<Diagnostic>, policy: Option<&Policy>) {
        faults.retain_mut(|fault| {
            let level = fault.location.level.as_deref().and_then(|name| self.files.get(name));
            let mut files = level.cloned().unwrap_or_default();
            files.extend([&*self.read.file, &fault.location.file]);
            let severity = policy.unwrap_or(self.policy_of(files[0])).severity(fault.code, &files);
            severity.map(|severity| fault.severity = severity).is_some()
        });
    }
}

/// Orders faults, summarises floods and makes sure that each has help.
pub(crate) fn summarised(mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    sort(&mut faults);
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
    for fault in &mut faults {
        fault.help.get_or_insert_with(|| Page::of(fault.code).fix());
    }
    faults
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
