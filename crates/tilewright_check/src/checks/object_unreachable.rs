use std::collections::VecDeque;

use tilewright_import::Requirement;
use tilewright_level::{CellRect, CellSet, Code, Diagnostic, Geometry, Level};
use tilewright_rules::MAX_AREA;

use super::{
    owners::{Placed, level_location, objects_called},
    walls::Walls,
};

/// Walking is from cell to cell across their sides, as seen from above.
pub(super) fn check(level: &Level, rule: &Requirement) -> Vec<Diagnostic> {
    let (Some(name), Some(origin)) = (&rule.objects, &rule.reachable_from) else {
        return Vec::new();
    };
    let (goals, starts) = (objects_called(level, name), objects_called(level, origin));
    let Some(first) = goals.first() else { return Vec::new() };
    if starts.is_empty() {
        let message = format!("the level has no `{origin}` from which to reach {}", first.name());
        return vec![
            first
                .fault(Code::ObjectUnreachable, message)
                .with_help(format!("place an object with the class or name `{origin}`")),
        ];
    }
    let walls = Walls::new(level, rule);
    // On the finest grid, so that no gap and no thin wall is missed.
    let finest =
        walls.0.iter().map(|(geometry, _)| *geometry).min_by_key(|geometry| geometry.cell_size.x);
    let Some(grid) = finest else { return Vec::new() };
    let cells = |objects: &[Placed]| {
        Vec::from_iter(objects.iter().map(|placed| grid.cell_at(placed.middle())))
    };
    let (from, to) = (cells(&starts), cells(&goals));

    // Beyond all walls and objects, one ring of cells is as good as the rest.
    let things = walls
        .0
        .iter()
        .map(|(geometry, cells)| grid.cells_under(geometry.pixels_of(cells.extent())));
    let things = things.chain(from.iter().chain(&to).map(|&cell| CellRect::of_cell(cell)));
    let mut area = things.fold(CellRect::default(), CellRect::union).grown(2);
    if !level.header.infinite {
        let whole =
            Geometry { offset: Default::default(), ..grid }.cells_under(level.header.bounds);
        area = area.intersection(if grid.cell_size == level.header.cell_size {
            level.header.cells
        } else {
            whole
        });
    }
    if area.count() > MAX_AREA {
        let message = format!("the area to search for a way is past the limit of {MAX_AREA} cells");
        return vec![Diagnostic::new(Code::OverLimit, level_location(level), message)];
    }

    let (mut reached, mut queue) = (CellSet::from_iter(from.iter().copied()), VecDeque::from(from));
    while let Some(cell) = queue.pop_front() {
        for next in grid.neighbours(cell).filter(|&next| area.contains(next)) {
            // A wall can be walked up to, so a door in one counts as reached.
            if !reached.contains(next) {
                reached.insert(next);
                queue.extend((!walls.cover(grid.center(next))).then_some(next));
            }
        }
    }
    let cut_off = goals.into_iter().zip(to).filter(|&(_, cell)| !reached.contains(cell));
    cut_off
        .map(|(goal, _)| {
            goal.fault(
                Code::ObjectUnreachable,
                format!("{} cannot be reached on foot from `{origin}`", goal.name()),
            )
        })
        .collect()
}
