//! The route from each start.

use std::io::{self, Write};

use serde::Serialize;
use tilewright_level::{Level, Marker, pair, printable};
use tilewright_rules::{Forks, Line, Paths, Step, roles_at};

use super::{Arguments, rounded};
use crate::{
    Format,
    output::{count, write_json},
};

/// How many enemies of a start are asked for their way.
const SAMPLE: u64 = 32;

#[derive(Serialize, Default)]
struct Report<'a> {
    routes: Vec<Route<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lines: Vec<LineEntry<'a>>,
}

#[derive(Serialize)]
struct Route<'a> {
    #[serde(rename = "level")]
    name: &'a str,
    #[serde(skip)]
    level: &'a Level,
    #[serde(skip)]
    forks: Forks,
    /// Where enemies spread, the other ways of the first few, in words.
    #[serde(skip)]
    others: Vec<String>,
    steps: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    cell: [i32; 2],
    layer: &'a str,
    role: &'a str,
    visible: bool,
    time: f64,
    #[serde(skip)]
    step: Step,
}

#[derive(Serialize)]
struct LineEntry<'a> {
    level: &'a str,
    name: &'a str,
    layer: &'a str,
    length: f64,
    patrol: &'static str,
    corners: Vec<[f32; 2]>,
}

impl<'a> Entry<'a> {
    fn new(level: &'a Level, step: Step) -> Self {
        let layer = &level.layers[step.place.layer];
        let own_role = || {
            let mut roles = roles_at(level, layer, step.place.cell).into_iter();
            roles.find(|role| {
                role.marker().is_none() && level.definitions.path_roles.contains_key(role)
            })
        };
        let main = step.markers.main();
        let own = (main == Marker::Path && !step.markers.is_plain()).then(own_role).flatten();
        Self {
            cell: step.place.cell.into(),
            layer: &layer.name,
            role: own.map_or(main.name(), |role| role.name()),
            visible: step.visible,
            time: rounded(step.time),
            step,
        }
    }
}

impl<'a> LineEntry<'a> {
    fn new(level: &'a Level, line: &'a Line) -> Self {
        Self {
            level: &level.header.name,
            name: &line.name,
            layer: &level.layers[line.layer].name,
            length: (line.length() * 1e4).round() / 1e4,
            patrol: line.patrol.name(),
            corners: line.corners.iter().map(|corner| corner.to_array()).collect(),
        }
    }
}

pub(super) fn write(
    levels: &[(&Level, Paths)],
    arguments: &Arguments,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut report = Report::default();
    for (level, paths) in levels {
        report.routes.extend(paths.starts().iter().filter_map(|&start| {
            let forks = arguments.forks.unwrap_or(paths.forks_at(start));
            let steps =
                Vec::from_iter(paths.route_of(start, forks, 0).map(|step| Entry::new(level, step)));
            let is_asked = forks.spreads() && matches!(arguments.format, Format::Human);
            let ways = (0..if is_asked { SAMPLE } else { 0 })
                .map(|number| Vec::from_iter(paths.route_of(start, forks, number)));
            let mut others = Vec::new();
            for way in ways.filter_map(|way| summary(level, &way)) {
                others.extend((!others.contains(&way)).then_some(way));
            }
            (!steps.is_empty()).then(|| Route {
                level,
                name: &level.header.name,
                forks,
                others: others.into_iter().skip(1).collect(),
                steps,
            })
        }));
        report.lines.extend(paths.start_lines().map(|line| LineEntry::new(level, line)));
    }
    match arguments.format {
        Format::Json => write_json(&report, out),
        Format::Human if report.routes.is_empty() && report.lines.is_empty() => {
            writeln!(out, "No routes.")
        }
        Format::Human => {
            report.routes.iter().try_for_each(|route| describe(route, out))?;
            report.lines.iter().try_for_each(|line| describe_line(line, out))
        }
    }
}

fn describe_line(line: &LineEntry, out: &mut impl Write) -> io::Result<()> {
    let [level, name, layer] = [line.level, line.name, line.layer].map(printable);
    let (length, corners, patrol) = (line.length, count(line.corners.len(), "corner"), line.patrol);
    writeln!(
        out,
        "{level}: line `{name}`, {corners}, {length:.2} cells, {length:.2} s at one cell a second, on {layer}, patrol: {patrol}"
    )
}

/// A way's ends, length, time and layers.
fn summary(level: &Level, steps: &[Step]) -> Option<String> {
    let (first, last) = (steps.first()?, steps.last()?);
    let layers = steps.chunk_by(|a, b| a.place.layer == b.place.layer);
    let layers = Vec::from_iter(layers.map(|run| level.layers[run[0].place.layer].name.as_str()));
    Some(format!(
        "{} to {}, {}, {:.2} s at one cell a second, on {}",
        pair(first.place.cell),
        pair(last.place.cell),
        count(last.distance as usize, "step"),
        last.time,
        printable(&layers.join(" > ")),
    ))
}

/// Leaves out the cells in the middle of a straight run of one role.
fn describe(route: &Route, out: &mut impl Write) -> io::Result<()> {
    let way = summary(route.level, &Vec::from_iter(route.steps.iter().map(|entry| entry.step)));
    let forks = if route.forks == Forks::Shortest {
        String::new()
    } else {
        format!(", forks: {}", route.forks)
    };
    writeln!(out, "{}: {}{forks}", printable(route.name), way.unwrap_or_default())?;
    let layer_width = route.steps.iter().map(|step| step.layer.len()).max().unwrap_or(0).min(40);
    for (index, step) in route.steps.iter().enumerate() {
        if let Some([before, _, after]) = route.steps.get(index.saturating_sub(1)..index + 2) {
            let straight = step.step.arrival.is_some() && step.step.arrival == after.step.arrival;
            let same = before.role == step.role && step.role == after.role;
            if straight && before.layer == step.layer && (same || step.role == Marker::Path.name())
            {
                continue;
            }
        }
        let hidden = if step.visible { "" } else { ", hidden" };
        writeln!(
            out,
            "  {:>8.2} s  {:<10} {:<layer_width$}  {}{hidden}",
            step.time,
            pair(step.cell),
            printable(step.layer),
            printable(step.role)
        )?;
    }
    route.others.iter().try_for_each(|way| writeln!(out, "  or {way}"))
}
