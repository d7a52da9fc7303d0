use tilewright_import::Requirement;
use tilewright_level::{Code, Diagnostic, Level};

use super::{owners::objects_called, walls::Walls};

/// Its middle decides, since a character's box often touches the floor or leans on a wall.
pub(super) fn check(level: &Level, rule: &Requirement) -> Vec<Diagnostic> {
    let Some(name) = rule.objects.as_ref().filter(|_| rule.not_in_wall) else { return Vec::new() };
    let walls = Walls::new(level, rule);
    let stuck =
        objects_called(level, name).into_iter().filter(|placed| walls.cover(placed.middle()));
    stuck
        .map(|placed| {
            placed.fault(Code::ObjectInWall, format!("{} stands in a wall", placed.name()))
        })
        .collect()
}
