//! A level's waves, played with nothing in their way.

use std::{
    io::{self, Write},
    time::Duration,
};

use serde::Serialize;
use tilewright_level::{Level, pair, printable};
use tilewright_rules::{Departure, Due, Paths, Start, Walker, Wave};

use super::Arguments;
use crate::{
    Format, Outcome,
    output::{count, write_json},
};

/// In one level.
const MOST_ENEMIES: u64 = 1_000_000;

#[derive(Serialize)]
struct Report<'a> {
    enemies: Vec<Journey<'a>>,
}

#[derive(Serialize)]
struct Journey<'a> {
    level: &'a str,
    wave: usize,
    kind: &'a str,
    start: [i32; 2],
    line: Option<&'a str>,
    leaves: f64,
    arrives: Option<f64>,
    end: Option<[i32; 2]>,
    length: Option<f64>,
}

impl<'a> Journey<'a> {
    fn play(level: &'a Level, paths: &'a Paths, due: Due<'a>, arguments: &Arguments) -> Self {
        let line = match &due.departure.start {
            Start::Line(key) => paths.line(key).map(|line| line.name.as_str()),
            Start::Cell(_) => None,
        };
        let forks = arguments.forks.or(due.departure.forks);
        let walker = Walker::new(paths, Departure { forks, ..due.departure });
        let (leaves, end) = (due.time.as_secs_f64(), walker.destination(paths));
        // A speed of 0.1 is not quite that as an `f32`.
        let arrives = walker
            .time_left(paths, due.wave.speed)
            .map(|time| ((leaves + time) * 1e4).round() / 1e4);
        Self {
            level: &level.header.name,
            wave: due.wave_number,
            kind: &due.wave.kind,
            start: walker.last_step().place.cell.into(),
            line,
            leaves: (leaves * 1e6).round() / 1e6,
            arrives,
            end: end.map(|end| end.place.cell.into()),
            length: end.map(|end| (end.distance * 1e4).round() / 1e4),
        }
    }
}

/// A level without waves sends one enemy from each `path_start`.
pub(super) fn write(
    levels: &[(&Level, Paths)],
    arguments: &Arguments,
    out: &mut impl Write,
) -> io::Result<Outcome> {
    let (usual, mut enemies, mut outcome) = (Wave::default(), Vec::new(), Outcome::Done);
    for (level, paths) in levels {
        if paths.waves().enemies() > MOST_ENEMIES {
            let name = printable(&level.header.name);
            anstream::eprintln!(
                "error: the number of enemies in `{name}` is past the limit of {MOST_ENEMIES}"
            );
            outcome = Outcome::Faulty;
            continue;
        }
        let mut all = paths.waves().between(Duration::ZERO, Duration::MAX);
        if paths.waves().is_empty() {
            all.extend(paths.starts().iter().map(|&start| start.into()).map(|departure| Due {
                time: Duration::ZERO,
                wave: &usual,
                wave_number: 1,
                departure,
            }));
        }
        let mut played =
            Vec::from_iter(all.into_iter().map(|due| Journey::play(level, paths, due, arguments)));
        let arrival = |journey: &Journey| journey.arrives.unwrap_or(f64::INFINITY);
        played.sort_by(|a, b| arrival(a).total_cmp(&arrival(b)));
        enemies.push(played);
    }
    match arguments.format {
        Format::Json => {
            write_json(&Report { enemies: enemies.into_iter().flatten().collect() }, out)?
        }
        Format::Human if enemies.iter().all(Vec::is_empty) => writeln!(out, "No enemies.")?,
        Format::Human => enemies.iter().try_for_each(|played| describe(played, out))?,
    }
    Ok(outcome)
}

fn describe(played: &[Journey], out: &mut impl Write) -> io::Result<()> {
    let Some(first) = played.first() else { return Ok(()) };
    let waves = count(played.iter().map(|journey| journey.wave).max().unwrap_or(0), "wave");
    let enemies =
        if played.len() == 1 { "1 enemy".to_owned() } else { format!("{} enemies", played.len()) };
    let last = played.iter().rev().find_map(|journey| journey.arrives);
    let last = last.map(|time| format!(", the last arrives after {time:.2} s")).unwrap_or_default();
    writeln!(out, "{}: {enemies} in {waves}{last}", printable(first.level))?;
    let width =
        played.iter().map(|journey| journey.kind.chars().count()).max().unwrap_or(0).clamp(4, 40);
    writeln!(out, "   arrives    leaves  wave  {:<width$}   cells  way", "kind")?;
    for journey in played {
        let number = |number: Option<f64>, unit| {
            number.map_or("never".to_owned(), |number| format!("{number:.2}{unit}"))
        };
        let from =
            journey.line.map_or(pair(journey.start), |name| format!("line `{}`", printable(name)));
        let to = journey.end.map(|end| format!(" to {}", pair(end))).unwrap_or_default();
        writeln!(
            out,
            "{:>10}{:>10}{:>6}  {:<width$}{:>8}  {from}{to}",
            number(journey.arrives, " s"),
            number(Some(journey.leaves), " s"),
            journey.wave,
            printable(journey.kind),
            journey.length.map(|cells| format!("{cells:.1}")).unwrap_or_default(),
        )?;
    }
    Ok(())
}
