mod report;
mod search;
mod watch;

use std::{
    collections::HashSet,
    io::{self, Write},
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use tilewright_draw::Decoder;
use tilewright_import::{Disk, Import, block_on};
use tilewright_level::Diagnostic;

use self::{report::Report, search::Found};
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Levels (.tmx, .tmj, .world, .ldtk, .txt), tilesets, or folders to search for them
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: report::Format,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<Outcome> {
    let mut once = || {
        let (found, disk) = (Found::under(&arguments.paths), Disk::default());
        let report = check(&found, &disk, arguments.format);
        report.write(arguments.format, out)?;
        out.flush()?;
        let faulty = report.faults.iter().any(|fault| arguments.deny_warnings || fault.is_error());
        Ok((Outcome::faulty_if(faulty), found, disk))
    };
    if arguments.watch {
        watch::run(|| once().map(|(_, found, disk)| (found.folders, disk.files_asked_for())))?;
    }
    Ok(once()?.0)
}

fn check(found: &Found, disk: &Disk, format: report::Format) -> Report {
    // It shows only on a terminal.
    let style = ProgressStyle::with_template("Checking {pos}/{len} {wide_bar}");
    let progress = ProgressBar::new(found.levels.len() as u64)
        .with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let decoder = Decoder::default();
    let with_maps = |read: Import| {
        progress.inc(1);
        let maps = matches!(format, report::Format::Human).then(|| report::maps_of(&read));
        (read.diagnostics, maps.unwrap_or_default())
    };
    let level = |file: &PathBuf| {
        with_maps(block_on(tilewright_check::check(&mut disk.clone(), file, &decoder)))
    };
    let mut results: Vec<_> = found.levels.par_iter().map(level).collect();

    // The others have been checked with their levels.
    let used: HashSet<_> = disk.files_asked_for().into_iter().collect();
    let unused: Vec<&Path> =
        found.tilesets.iter().filter(|file| !used.contains(*file)).map(AsRef::as_ref).collect();
    progress.inc_length(unused.len() as u64);
    results.par_extend(unused.par_iter().map(|file| {
        with_maps(block_on(tilewright_check::check_tileset(&mut disk.clone(), file, &decoder)))
    }));
    progress.finish_and_clear();

    let (faults, maps): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let mut faults: Vec<Diagnostic> =
        faults.into_iter().flatten().chain(found.faults.clone()).collect();
    tilewright_check::sort(&mut faults);
    Report {
        files: found.levels.len() + unused.len(),
        faults,
        maps: maps.into_iter().flatten().collect(),
    }
}
