//! The `tilewright` command.

mod autotile;
mod check;
mod diff;
mod explain;
mod generate;
mod info;
mod input;
mod new;
mod output;
mod paths;
mod png_file;
mod render;

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use tilewright_import::CONFIG_SCHEMA;
use tilewright_level::Code;

/// Starts, checks, draws, describes, autotiles and generates Tiled and LDtk levels and text maps.
///
/// Exits with 0 when all is well, 1 on a faulty level and 2 on wrong usage.
#[derive(Parser)]
#[command(name = "tilewright", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter level, with its art, rules and CI workflow
    New(new::Arguments),
    /// Find what is wrong with levels: files, paths, objects and the team's own rules
    Check(check::Arguments),
    /// Explain one of `check`'s codes, or list them all
    Explain { code: Option<Code> },
    /// Print the JSON schema of tilewright.toml
    Schema,
    /// Say what changed between two versions of a level
    Diff(diff::Arguments),
    /// Draw a level, or a whole world, to a PNG file
    Render(render::Arguments),
    /// List the route that enemies take from each start, or play the waves
    Paths(paths::Arguments),
    /// Describe levels, layers, tilesets and roles
    Info {
        /// A level (.tmx, .tmj, .world, .ldtk, .txt)
        file: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Run all autotile rules afresh, and write the result for the editor
    Autotile(autotile::Arguments),
    /// Generate a maze, a dungeon or terrain as a new level
    #[command(subcommand)]
    Generate(generate::Generator),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

/// Whether a command did its job.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    Faulty,
    Misused,
}

impl Outcome {
    fn faulty_if(faulty: bool) -> Self {
        if faulty { Self::Faulty } else { Self::Done }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(output::UntilClosed(anstream::stdout()));
    let outcome = match command {
        Command::New(arguments) => Ok(new::run(&arguments)),
        Command::Completions { shell } => write_completions(shell, &mut out),
        Command::Check(arguments) => check::run(&arguments, &mut out),
        Command::Explain { code } => explain::run(code, &mut out).map(|()| Outcome::Done),
        Command::Schema => write!(out, "{CONFIG_SCHEMA}").map(|()| Outcome::Done),
        Command::Diff(arguments) => Ok(diff::run(&arguments, &mut out)),
        Command::Autotile(arguments) => Ok(autotile::run(&arguments)),
        Command::Generate(generator) => Ok(generate::run(&generator)),
        Command::Render(arguments) => Ok(render::run(&arguments)),
        Command::Paths(arguments) => paths::run(&arguments, &mut out),
        Command::Info { file, format } => input::read(&file)
            .project
            .map_or(Ok(Outcome::Faulty), |project| info::run(&project, format, &mut out)),
    };
    match outcome.and_then(|outcome| out.flush().map(|()| outcome)) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Misused) => ExitCode::from(2),
        Ok(Outcome::Faulty) => ExitCode::FAILURE,
        Err(error) => {
            anstream::eprintln!("error: the result cannot be written: {error}");
            ExitCode::FAILURE
        }
    }
}

fn write_completions(shell: clap_complete::Shell, out: &mut impl Write) -> io::Result<Outcome> {
    // The generator panics on a failed write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tilewright", &mut script);
    out.write_all(&script).map(|()| Outcome::Done)
}
