//! The changes, for a person.

use std::io::{self, Write};

use tilewright_level::{pair, printable};

use super::{
    changes::{Detail, LayerChange, LevelChange},
    pairs::Status,
};
use crate::output::count;

/// Of a layer's cells, and of a level's objects.
const LISTED: [usize; 2] = [10, 50];

pub(super) fn describe(levels: &[LevelChange], out: &mut impl Write) -> io::Result<()> {
    let lines =
        levels.iter().flat_map(level).chain(levels.is_empty().then(|| "No changes.".to_owned()));
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(&line)))
}

fn status(status: Status) -> &'static str {
    match status {
        Status::Added => " added",
        Status::Removed => " removed",
        Status::Changed => "",
    }
}

fn arrow(old: &Option<String>, new: &Option<String>) -> String {
    let [old, new] = [old, new].map(|side| side.as_deref().unwrap_or("nothing"));
    format!("{old} -> {new}")
}

fn details(details: &[Detail], indent: &str) -> Vec<String> {
    details
        .iter()
        .map(|Detail { what, old, new }| format!("{indent}{what}: {}", arrow(old, new)))
        .collect()
}

fn level(level: &LevelChange) -> Vec<String> {
    let mut lines = vec![format!("level `{}`{}", level.name, status(level.status))];
    lines.extend(details(&level.details, "  "));
    lines.extend(level.layers.iter().flat_map(layer));
    for object in level.objects.iter().take(LISTED[1]) {
        let name =
            if object.name.is_empty() { String::new() } else { format!(" `{}`", object.name) };
        lines.push(format!(
            "  object {}{name}{} at {} in `{}`",
            object.id,
            status(object.status),
            pair(object.cell),
            object.layer
        ));
        lines.extend(details(&object.details, "    "));
    }
    lines.extend(
        level
            .objects
            .len()
            .checked_sub(LISTED[1] + 1)
            .map(|more| format!("  and {}", count(more + 1, "more object"))),
    );
    for route in &level.routes {
        let [old, new] = [route.old, route.new]
            .map(|steps| steps.map_or("no way".to_owned(), |steps| count(steps as usize, "step")));
        let length = match route.status {
            Status::Added => new,
            Status::Removed => old,
            Status::Changed => format!("{old} -> {new}"),
        };
        lines.push(format!("  route from {}{}: {length}", pair(route.start), status(route.status)));
    }
    lines
}

fn layer(layer: &LayerChange) -> Vec<String> {
    let (cells, mut heading) =
        (&layer.cells, format!("  layer `{}`{}", layer.name, status(layer.status)));
    let counts = [(cells.painted, "painted"), (cells.erased, "erased"), (cells.changed, "changed")];
    let total: usize = counts.iter().map(|(cells, _)| cells).sum();
    let counts = counts
        .iter()
        .filter(|(cells, _)| *cells > 0)
        .map(|&(cells, verb)| format!("{} {verb}", count(cells, "cell")));
    heading.extend((total > 0).then(|| format!(": {}", Vec::from_iter(counts).join(", "))));
    let mut lines = [vec![heading], details(&layer.details, "    ")].concat();
    if layer.status == Status::Changed {
        let listed = cells.list.iter().take(LISTED[0]);
        lines.extend(
            listed.map(|cell| format!("    {}: {}", pair(cell.cell), arrow(&cell.old, &cell.new))),
        );
        let (first, last) = (cells.all.extent().min, cells.all.extent().max - 1);
        lines.extend((total > LISTED[0]).then(|| {
            format!(
                "    and {} more, all from {} to {}",
                total - LISTED[0],
                pair(first),
                pair(last)
            )
        }));
    }
    lines
}
