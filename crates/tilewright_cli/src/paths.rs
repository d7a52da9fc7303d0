use std::io::{self, Write};

use serde::Serialize;
use tilewright_level::{Level, Marker, Project, printable};
use tilewright_rules::{Paths, Step};

use crate::{
    Format, Outcome,
    output::{count, write_json},
};

#[derive(Serialize)]
struct Report<'a> {
    routes: Vec<Route<'a>>,
}

#[derive(Serialize)]
struct Route<'a> {
    level: &'a str,
    steps: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    cell: [i32; 2],
    layer: &'a str,
    role: &'static str,
    visible: bool,
    time: f64,
}

impl<'a> Entry<'a> {
    fn new(level: &'a Level, step: Step) -> Self {
        Self {
            cell: step.place.cell.into(),
            layer: &level.layers[step.place.layer].name,
            role: step.markers.main().name(),
            visible: step.visible,
            // Thirds of a second add up to 1.9999999999999998 otherwise.
            time: (step.time * 1e9).round() / 1e9,
        }
    }
}

/// Lists the routes that exist. It fails when a route is missing, or its level cannot be read.
pub(crate) fn run(project: &Project, format: Format, out: &mut impl Write) -> io::Result<Outcome> {
    let mut incomplete = project.slots.iter().any(|slot| slot.level.is_none())
        || project.definitions.iter().any(|definitions| definitions.lacks_roles);
    let mut routes = Vec::new();
    for level in project.levels() {
        let paths = Paths::new(level);
        for &start in paths.starts() {
            let steps: Vec<_> = paths.route(start).map(|step| Entry::new(level, step)).collect();
            incomplete |= steps.is_empty();
            routes
                .extend((!steps.is_empty()).then_some(Route { level: &level.header.name, steps }));
        }
    }
    match format {
        Format::Json => write_json(&Report { routes }, out)?,
        Format::Human if routes.is_empty() => writeln!(out, "No routes.")?,
        Format::Human => routes.iter().try_for_each(|route| describe(route, out))?,
    }
    Ok(Outcome::faulty_if(incomplete))
}

/// Leaves out the cells in the middle of a straight run of one role.
fn describe(route: &Route, out: &mut impl Write) -> io::Result<()> {
    let (Some(first), Some(last)) = (route.steps.first(), route.steps.last()) else {
        return Ok(());
    };
    let pair = |step: &Entry| format!("({}, {})", step.cell[0], step.cell[1]);
    let steps = count(route.steps.len() - 1, "step");
    writeln!(
        out,
        "{}: {} to {}, {steps}, {:.2} s at one cell a second",
        printable(route.level),
        pair(first),
        pair(last),
        last.time
    )?;
    let layer_width = route.steps.iter().map(|step| step.layer.len()).max().unwrap_or(0).min(40);
    for (index, step) in route.steps.iter().enumerate() {
        if let Some([before, _, after]) = route.steps.get(index.saturating_sub(1)..index + 2) {
            let straight = before.cell[0] == after.cell[0] || before.cell[1] == after.cell[1];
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
            pair(step),
            printable(step.layer),
            step.role
        )?;
    }
    Ok(())
}
