use rustc_hash::FxHashMap;
use tilewright_import::Requirement;
use tilewright_level::{Code, Content, Diagnostic, Level, Location, Project, Scope, nearest};

use super::owners::{Placed, objects_called, objects_of};

/// `levels` are those that the rule holds for.
pub(super) fn check(project: &Project, levels: &[&Level], rule: &Requirement) -> Vec<Diagnostic> {
    let (Some(name), Some(count)) = (&rule.objects, rule.count) else { return Vec::new() };
    let judge = |what: &str, whole: Location, found: Vec<Placed>, levels: &[&Level]| {
        if count.hold(found.len()) {
            return None;
        }
        let message = format!("the {what} needs {count} `{name}`, and has {}", found.len());
        let names = levels
            .iter()
            .flat_map(|level| objects_of(level))
            .flat_map(|placed| [&placed.object.class, &placed.object.name]);
        Some(match count.1.and_then(|most| found.get(most)) {
            Some(extra) => {
                extra.fault(Code::ObjectCount, message).with_help("delete this one, or another")
            }
            None => Diagnostic::new(Code::ObjectCount, whole, message).with_help(
                match nearest(name, names.map(String::as_str)).filter(|_| found.is_empty()) {
                    Some(similar) => format!("rename `{similar}`, if that is meant"),
                    None => format!("place an object with the class or name `{name}`"),
                },
            ),
        })
    };
    let mut faults = Vec::new();
    match rule.per {
        Scope::Level => faults.extend(levels.iter().filter_map(|&level| {
            judge("level", Location::of_level(&level.header), objects_called(level, name), &[level])
        })),
        Scope::Layer => {
            for &level in levels {
                let mut by_layer = FxHashMap::<_, Vec<_>>::default();
                for placed in objects_called(level, name) {
                    by_layer.entry(&placed.layer.key).or_default().push(placed);
                }
                for layer in
                    level.layers.iter().filter(|layer| matches!(layer.content, Content::Objects(_)))
                {
                    let found = by_layer.remove(&layer.key).unwrap_or_default();
                    faults.extend(judge(
                        "layer",
                        Location::of_layer(&level.header.name, layer),
                        found,
                        &[],
                    ));
                }
            }
        }
        // A map on its own, or a project that was read in part, does not show the whole world.
        Scope::World if project.is_world && project.levels().count() == project.slots.len() => {
            for world in levels.chunk_by(|a, b| a.header.world == b.header.world) {
                let found = world.iter().flat_map(|level| objects_called(level, name)).collect();
                faults.extend(judge("world", Location::of_level(&world[0].header), found, world));
            }
        }
        Scope::World => {}
    }
    faults
}
