//! Times Tilewright beside its peers, and checks that both draw the same picture.

mod command;
mod game;
mod levels;
mod parsers;

mod plugins;
mod process;
mod screen;
mod side;
mod stage;
mod table;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;

use self::table::Table;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times Tilewright beside its peers. It fails if a picture differs.
#[derive(Parser)]
struct Options {
    /// Levels of your own to play, in place of the usual ones.
    files: Vec<PathBuf>,
    /// A folder with other levels to use: `field-64.tmx`, its twin `field-64.edit.tmx`, and so on.
    #[arg(long)]
    levels: Option<PathBuf>,
    /// Only the levels whose file name contains this.
    #[arg(long, default_value = "")]
    only: String,
    /// How often both sides take turns. The table has the medians.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// A folder to keep the levels and the pictures in.
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Runs one side's game, as a process of its own.
    #[arg(long, hide = true)]
    play: Option<String>,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    if let Some(job) = &options.play {
        game::play(&serde_json::from_str(job)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let temporary = tempfile::tempdir()?;
    let folder = std::path::absolute(options.keep.as_deref().unwrap_or(temporary.path()))?;
    fs::create_dir_all(&folder)?;
    match &options.levels {
        Some(own) => copy_files(own, &folder)?,
        None => levels::write_all(&folder)?,
    }
    let run = Run { folder, only: options.only, rounds: options.rounds };
    let mut table = Table::default();
    if options.files.is_empty() {
        plugins::compare(&run, &mut table)?;
        parsers::compare(&run, &mut table)?;
        command::compare(&run, &mut table)?;
    }
    for file in &options.files {
        plugins::compare_level(&run, &mut table, &file.canonicalize()?, game::View::Near)?;
    }
    print!("{table}");
    Ok(if table.pictures_agree() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What all parts of a comparison share.
struct Run {
    folder: PathBuf,
    only: String,
    rounds: u8,
}

impl Run {
    /// A level's path, if it is there and wanted.
    fn level(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.join(name)).filter(|path| name.contains(&self.only) && path.exists())
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_file() {
            fs::write(to.join(entry.file_name()), fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
