//! The `tilewright` command.

mod autotile;
mod check;
mod diff;
mod explain;
mod failure;
mod generate;
mod info;
mod input;
mod new;
mod output;
mod paths;
mod png_file;
mod render;

use std::{
    error::Error,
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
    let outcome = run(command, &mut out).and_then(|outcome| Ok(out.flush().map(|()| outcome)?));
    match outcome.unwrap_or_else(|error| failure::report(&*error)) {
        Outcome::Done => ExitCode::SUCCESS,
        Outcome::Faulty => ExitCode::FAILURE,
        Outcome::Misused => ExitCode::from(2),
    }
}

fn run(command: Command, out: &mut impl Write) -> Result<Outcome, Box<dyn Error>> {
    match command {
        Command::Check(arguments) => return Ok(check::run(&arguments, out)?),
        Command::Paths(arguments) => return paths::run(&arguments, out),
        Command::Info { file, format } => {
            let Some(project) = input::read(&file).project else { return Ok(Outcome::Faulty) };
            return Ok(info::run(&project, format, out)?);
        }
        Command::New(arguments) => new::run(&arguments)?,
        Command::Completions { shell } => write_completions(shell, out)?,
        Command::Explain { code } => explain::run(code, out)?,
        Command::Schema => write!(out, "{CONFIG_SCHEMA}")?,
        Command::Diff(arguments) => diff::run(&arguments, out)?,
        Command::Autotile(arguments) => autotile::run(&arguments)?,
        Command::Generate(generator) => generate::run(&generator)?,
        Command::Render(arguments) => render::run(&arguments)?,
    }
    Ok(Outcome::Done)
}

fn write_completions(shell: clap_complete::Shell, out: &mut impl Write) -> io::Result<()> {
    // The generator panics on a failed write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tilewright", &mut script);
    out.write_all(&script)
}
