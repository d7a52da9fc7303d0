//! The plugin beside `bevy_ecs_tiled` and `bevy_ecs_ldtk`, each in a process of its own.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use image::RgbaImage;
use tilewright_tests::{blurred_mismatch, mismatch};

use crate::{
    Result, Run,
    game::{Job, Measures, Motion, View},
    parsers,
    process::Process,
    side::Side,
    stage::Stage,
    table::{Both, Table, medians},
};

const CASES: [(&str, View); 12] = [
    ("field-64.tmx", View::Near),
    ("field-256.tmx", View::Near),
    ("field-1024.tmx", View::Near),
    ("field-64.ldtk", View::Near),
    ("field-256.ldtk", View::Near),
    ("field-512.tmx", View::Whole),
    ("layers-256.tmx", View::Near),
    ("tilesets-256.tmx", View::Near),
    ("water-256.tmx", View::Near),
    ("objects-256.tmx", View::Near),
    ("isometric-256.tmx", View::Near),
    ("sorted-256.tmx", View::Near),
];

/// The frames of the first are the measure for those of the second.
const SMALLEST_AND_LARGEST: [&str; 2] = ["field-64.tmx", "field-1024.tmx"];
/// In a round, games take turns at running frames this often, or for this long.
const TURNS: (usize, Duration) = (6, Duration::from_secs(4));

pub fn compare(run: &Run, table: &mut Table) -> Result<()> {
    for (name, view) in CASES {
        if let Some(file) = run.level(name) {
            compare_level(run, table, &file, view)?;
        }
    }
    compare_sizes(run, table)
}

pub fn compare_level(run: &Run, table: &mut Table, file: &Path, view: View) -> Result<()> {
    let name = &file.file_name().unwrap_or_default().display().to_string();
    let jobs =
        [job(run, Side::Tilewright, file, view)?, job(run, Side::peer_for(file), file, view)?];
    let (mut measures, mut frames) = (Vec::new(), Vec::new());
    for _ in 0..run.rounds {
        let ((ours, our_measures), (theirs, their_measures)) =
            (Process::start(&jobs[0])?, Process::start(&jobs[1])?);
        measures.push([our_measures, their_measures]);
        frames.extend(frames_in_turns([ours, theirs])?);
    }
    let title = if view == View::Whole { format!("{name}, all in view") } else { name.into() };
    add_measures(table, &title, &measures);
    table.add_times(&title, "Still frame", medians(&frames, |frames| frames.still));
    table.add_times(&title, "Scrolling frame", medians(&frames, |frames| frames.scrolling));
    add_pictures(table, name, &jobs)
}

fn compare_sizes(run: &Run, table: &mut Table) -> Result<()> {
    let [smallest, largest] = SMALLEST_AND_LARGEST;
    let Some(large) = run.level(largest) else { return Ok(()) };
    let start = |file: &Path| Process::start(&job(run, Side::Tilewright, file, View::Near)?);
    let mut frames = Vec::new();
    for _ in 0..run.rounds {
        frames.extend(frames_in_turns([start(&large)?.0, start(&run.folder.join(smallest))?.0])?);
    }
    let title = format!("{largest}, where the peer is Tilewright on {smallest}");
    table.add_times(&title, "Still frame", medians(&frames, |frames| frames.still));
    table.add_times(&title, "Scrolling frame", medians(&frames, |frames| frames.scrolling));
    Ok(())
}

fn job(run: &Run, side: Side, file: &Path, view: View) -> Result<Job> {
    let size = parsers::read(file)?.header.bounds.size().to_array();
    Ok(Job { side, stage: Stage::new(run, file)?, size, view })
}

struct Frames {
    still: Duration,
    scrolling: Duration,
}

/// Short turns, so that what else the machine does slows both alike.
fn frames_in_turns(mut games: Both<Process>) -> Result<Vec<Both<Frames>>> {
    let start = Instant::now();
    let turn = |game: &mut Process| -> Result<Frames> {
        Ok(Frames {
            still: game.mean_frame(Motion::Still)?,
            scrolling: game.mean_frame(Motion::Scrolling)?,
        })
    };
    let turns = (0..TURNS.0).take_while(|_| start.elapsed() < TURNS.1);
    turns.map(|_| Ok([turn(&mut games[0])?, turn(&mut games[1])?])).collect()
}

fn add_measures(table: &mut Table, title: &str, rounds: &[Both<Measures>]) {
    table.add_times(title, "Load", medians(rounds, |it| it.load));
    table.add_times(title, "Reload", medians(rounds, |it| it.reload));
    let longest = medians(rounds, |it| {
        (it.longest_reload_frame.div_duration_f64(it.usual_frame) * 100.0) as u64
    });
    table.add(
        title,
        "Longest frame of it, in usual frames",
        longest.map(|hundredths| hundredths as f64 / 100.0),
        "",
    );
    let bytes = medians(rounds, |it| it.added_bytes);
    table.add(title, "Memory added", bytes.map(|bytes| bytes as f64 / 1e6), " MB");
}

fn add_pictures(table: &mut Table, name: &str, jobs: &Both<Job>) -> Result<()> {
    let is_near = jobs[0].view == View::Near;
    let differs = if is_near { mismatch } else { blurred_mismatch };
    let mut earlier: Option<Both<RgbaImage>> = None;
    for moment in Job::MOMENTS {
        let [ours, theirs] = jobs.each_ref().map(|job| image::open(job.picture(moment)));
        let both @ [ours, theirs] = &[ours?.into_rgba8(), theirs?.into_rgba8()];
        let is_blank = ours.pixels().all(|pixel| *pixel == ours[(0, 0)]);
        // One tile can be too small for a mismatch.
        let changed = earlier
            .replace(both.clone())
            .map(|earlier| [0, 1].map(|side| earlier[side] != both[side]));
        let fault = match changed {
            _ if is_blank => Some("nothing is drawn".to_owned()),
            Some([ours, theirs]) if is_near && ours != theirs => {
                Some("only one side changed".to_owned())
            }
            _ => differs(ours, theirs),
        };
        table.add_picture(&format!("{name}, {moment}"), fault);
    }
    Ok(())
}
