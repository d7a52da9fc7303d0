//! The checks of a project that was read. Faults in the files themselves come from the importer.

mod autotile_gap;
mod autotile_no_tileset;
mod components;
mod dangling_reference;
mod duplicate_id;
mod field_constraint;
mod levels_overlap;
mod missing_layer;
mod missing_property;
mod misspelt_role;
mod object_count;
mod object_in_wall;
mod object_outside;
mod object_unreachable;
mod owners;
mod path_broken;
mod path_dead_ramp;
mod path_ends_hidden;
mod path_lone_teleport;
mod path_no_end;
mod path_no_start;
mod path_spur;
mod path_unreached;
mod property_type;
mod route_length;
mod stacked_objects;
mod track;
mod unsupported;
mod walls;

use std::{collections::BTreeMap, path::Path, sync::Arc};

use tilewright_import::{Policy, Requirement, limits};
use tilewright_level::{Definitions, Diagnostic, Editor, Level, Project, RuleLayer};
use tilewright_rules::Paths;

use self::{owners::ObjectIndex, track::Track};
use crate::verdict::{Judge, files_of};

pub(crate) fn run(project: &Project, file: &Path, judge: &Judge) -> Vec<Diagnostic> {
    // AutoMapping rules are scraps of a level, and nobody plays them.
    let levels: Vec<&Level> =
        project.levels().map(|level| &**level).filter(|level| !is_rule_map(level)).collect();
    let objects = ObjectIndex::new(project);
    let mut faults = levels_overlap::check(project, file);
    if project.editor == Editor::Ldtk {
        faults.extend(duplicate_id::check(project));
        faults.extend(field_constraint::check(&levels, &objects));
    }
    if project.slots.is_empty() {
        for definitions in &project.definitions {
            faults.extend(check_definitions(definitions, project.editor, judge.policy_of(file)));
        }
    }
    judge.weigh(&mut faults, Some(judge.policy_of(file)));

    // The maps of a world can each have their own `tilewright.toml`.
    let mut groups = BTreeMap::<_, (_, Vec<_>)>::new();
    for level in levels {
        let policy = judge.policy_of(&level.header.source.file);
        groups.entry(policy.folder()).or_insert((policy, Vec::new())).1.push(level);
    }
    for (policy, levels) in groups.into_values() {
        let mut found = check_under(policy, &levels, project, &objects);
        judge.weigh(&mut found, Some(policy));
        faults.extend(found);
    }
    faults
}

fn check_under<'a>(
    policy: &Policy,
    levels: &[&'a Level],
    project: &Project,
    objects: &ObjectIndex<'a>,
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for sharing in levels.chunk_by(|a, b| Arc::ptr_eq(&a.definitions, &b.definitions)) {
        faults.extend(check_definitions(&sharing[0].definitions, project.editor, policy));
    }
    let holds_for = |rule: &Requirement, level: &Level| {
        let covers = |paths| files_of(level).iter().any(|file| policy.covers(paths, file));
        rule.paths.iter().all(covers)
            && rule.levels.as_ref().is_none_or(|names| names.match_name(&level.header.name))
    };
    for rule in &policy.requirements {
        let bound: Vec<_> = levels.iter().copied().filter(|level| holds_for(rule, level)).collect();
        faults.extend(object_count::check(project, &bound, rule));
    }
    for level in levels {
        let rules = policy.requirements.iter().map(|rule| &rule.value);
        let rules = Vec::from_iter(rules.filter(|rule| holds_for(rule, level)));
        faults.extend(dangling_reference::check(level, objects));
        if project.editor == Editor::Tiled {
            faults.extend(property_type::check(level));
        }
        check_level(level, &rules, &mut faults);
    }
    faults
}

fn check_definitions(
    definitions: &Definitions,
    editor: Editor,
    policy: &Policy,
) -> Vec<Diagnostic> {
    let mut faults = misspelt_role::check(definitions, policy);
    if editor != Editor::Ldtk {
        faults.extend(property_type::check_tilesets(definitions));
    }
    faults
}

/// It has `input_…` and `output_…` layers, and no cells that are not part of the rules.
fn is_rule_map(level: &Level) -> bool {
    let mut of_cells = level.layers.iter().filter(|layer| layer.cells().is_some());
    RuleLayer::has_both_sides(level.layers.iter().map(|layer| layer.name.as_str()))
        && of_cells.all(|layer| RuleLayer::named(&layer.name).is_some())
}

fn check_level(level: &Level, rules: &[&Requirement], faults: &mut Vec<Diagnostic>) {
    faults.extend(unsupported::check(level));
    faults.extend(components::check(level));
    faults.extend(stacked_objects::check(level));
    faults.extend(object_outside::check(level));
    for rule in rules {
        faults.extend(missing_layer::check(level, rule));
        faults.extend(missing_property::check(level, rule));
    }
    // Whatever followed would be a guess.
    if level.definitions.lacks_roles {
        return;
    }
    let Some((ref paths, bad_waves)) = Paths::checked(level, limits::PATH_CELLS) else {
        let fault =
            limits::exceeded(&level.header.source, "the number of path cells", limits::PATH_CELLS);
        return faults.push(fault);
    };
    faults.extend(autotile_no_tileset::check(level));
    faults.extend(autotile_gap::check(level));

    let track = Track { level, paths };
    faults.extend(bad_waves);
    faults.extend(path_lone_teleport::check(track));
    for rule in rules {
        faults.extend(object_in_wall::check(level, rule));
        faults.extend(object_unreachable::check(level, rule));
        faults.extend(route_length::check(track, rule));
    }
    let mut errors: Vec<_> =
        [path_no_start::check(track), path_no_end::check(track)].into_iter().flatten().collect();
    if errors.is_empty() {
        errors = path_broken::check(track);
    }
    // A broken track leaves spurs and unreached cells, which are not faults of their own.
    if errors.is_empty() {
        let walk = track.walk_from_starts();
        faults.extend(path_dead_ramp::check(track, &walk));
        faults.extend(path_spur::check(track, &walk));
        faults.extend(path_unreached::check(track, &walk));
        faults.extend(path_ends_hidden::check(track));
    }
    faults.extend(errors);
}
