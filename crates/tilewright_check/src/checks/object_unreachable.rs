use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use tilewright_import::Requirement;
use tilewright_level::{
    CellRect, CellSet, Code, Diagnostic, IVec2, Level, LevelHeader, Location, PixelRect, Vec2,
};
use tilewright_rules::MAX_AREA;

use super::{
    owners::{Placed, objects_called},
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
    let grids = walls.0.iter().map(|(geometry, _)| *geometry);
    let finest = grids.min_by_key(|grid| (grid.cell_size.x, grid.offset != Vec2::ZERO));
    let Some(grid) = finest else { return Vec::new() };
    let cells = |objects: &[Placed]| {
        Vec::from_iter(objects.iter().map(|&placed| grid.cell_at(foothold(placed))))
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
        area = area.intersection(grid.cells_under(level.header.bounds));
    }
    if area.count() > MAX_AREA {
        let message = format!("the area to search for a way is past the limit of {MAX_AREA} cells");
        return vec![Diagnostic::new(Code::OverLimit, Location::of_level(&level.header), message)];
    }

    let is_inside = |&cell: &IVec2| area.contains(cell) && lies_in(level, grid.center(cell));
    let mut wanted = FxHashSet::from_iter(to.iter().copied());
    let (mut reached, mut queue) = (CellSet::from_iter(from.iter().copied()), VecDeque::from(from));
    while let Some(cell) = queue.pop_front().filter(|_| !wanted.is_empty()) {
        wanted.remove(&cell);
        for next in grid.neighbours(cell).filter(is_inside) {
            // A wall can be walked up to, so a door in one counts as reached.
            if !reached.contains(next) {
                reached.insert(next);
                queue.extend((!walls.cover(grid.center(next))).then_some(next));
            }
        }
    }
    let is_touched = |goal: Placed| {
        let bounds = goal.object.bounds(goal.layer.geometry);
        // What stands behind a wall is not reached by the part of its picture that covers the wall.
        let counts =
            |pixel| holds(bounds, pixel) && (walls.cover(goal.middle()) || !walls.cover(pixel));
        let mut under = grid.cells_under(bounds).intersection(area).cells();
        under.any(|cell| reached.contains(cell) && counts(grid.center(cell)))
    };
    let cut_off = goals
        .into_iter()
        .zip(to)
        .filter(|&(goal, cell)| !reached.contains(cell) && !is_touched(goal));
    let fault = |goal: Placed| {
        let message = format!("{} cannot be reached on foot from `{origin}`", goal.name());
        goal.fault(Code::ObjectUnreachable, message)
    };
    cut_off.map(|(goal, _)| fault(goal)).collect()
}

fn holds(area: PixelRect, pixel: Vec2) -> bool {
    pixel.cmpge(area.min).all() && pixel.cmple(area.max).all()
}

fn lies_in(level: &Level, pixel: Vec2) -> bool {
    let LevelHeader { cells, bounds, infinite, .. } = level.header;
    let own = level.header.geometry();
    infinite || (holds(bounds, pixel) && cells.contains(own.cell_at(pixel)))
}

/// An object's middle, or for one that only touches the level's edge, the nearest pixel inside.
fn foothold(placed: Placed) -> Vec2 {
    let header = &placed.level.header;
    let touches =
        placed.object.bounds(placed.layer.geometry).grown(Vec2::ONE).overlaps(header.bounds);
    match touches && !header.infinite {
        true => placed.middle().min(header.bounds.max - 0.5).max(header.bounds.min),
        false => placed.middle(),
    }
}
