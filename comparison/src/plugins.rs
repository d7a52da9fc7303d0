//! The plugin beside `bevy_ecs_tiled` and `bevy_ecs_ldtk`, each in a process of its own.

use std::{process::Command, time::Duration};

use tilewright_tests::mismatch;

use crate::{
    Result, Run,
    command::output,
    game::{Job, Measures, View},
    parsers,
    pictures::{blurred_mismatch, open},
    side::Side,
    table::{Both, Table, median},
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

pub fn compare(run: &Run, table: &mut Table) -> Result<()> {
    for (name, view) in CASES {
        let Some(file) = run.level(name) else { continue };
        let size = parsers::read(&file)?.header.bounds.size().to_array();
        let jobs = [Side::Tilewright, Side::peer_for(&file)].map(|side| Job {
            side,
            file: file.clone(),
            size,
            view,
        });
        let rounds = (0..run.rounds).map(|_| Ok([play(&jobs[0])?, play(&jobs[1])?]));
        add_rows(table, name, view, &rounds.collect::<Result<Vec<_>>>()?);
        add_pictures(table, name, &jobs)?;
    }
    Ok(())
}

fn play(job: &Job) -> Result<Measures> {
    let mut game = Command::new(std::env::current_exe()?);
    Ok(serde_json::from_slice(&output(game.arg("--play").arg(serde_json::to_string(job)?))?)?)
}

fn add_rows(table: &mut Table, name: &str, view: View, rounds: &[Both<Measures>]) {
    let name = &if view == View::Whole { format!("{name}, all in view") } else { name.to_owned() };
    let times: [(&str, fn(&Measures) -> Duration); 5] = [
        ("Load", |measures| measures.load),
        ("Reload", |measures| measures.reload),
        ("Longest frame of a reload", |measures| measures.longest_reload_frame),
        ("Still frame", |measures| measures.still),
        ("Scrolling frame", |measures| measures.scrolling),
    ];
    for (work, time) in times {
        let of_side = |side: usize| median(rounds.iter().map(|both| time(&both[side])));
        table.add_times(name, work, [0, 1].map(of_side));
    }
    let bytes = [0, 1].map(|side| median(rounds.iter().map(|both| both[side].added_bytes)));
    table.add(name, "Memory added", bytes.map(|bytes| bytes as f64 / 1e6), "MB");
}

fn add_pictures(table: &mut Table, name: &str, jobs: &Both<Job>) -> Result<()> {
    let differs = if jobs[0].view == View::Whole { blurred_mismatch } else { mismatch };
    for moment in Job::MOMENTS {
        let [ours, theirs] = jobs.each_ref().map(|job| open(&job.picture(moment)));
        table.add_picture(&format!("{name}, {moment}"), differs(&ours?, &theirs?));
    }
    Ok(())
}
