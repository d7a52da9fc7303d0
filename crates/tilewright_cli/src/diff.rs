mod cells;
mod changes;
mod facts;
mod pairs;
mod picture;
mod versions;
mod words;

use std::{error::Error, io::Write, path::PathBuf};

use serde_json::json;

use crate::{Format, output::write_json, png_file};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The earlier version: a level, a copy of one from anywhere, or - for standard input
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// Also draw the changed levels, old beside new
    #[arg(short, long, value_name = "OUT.png", value_parser = png_file::name_parser())]
    output: Option<PathBuf>,
    /// Where the level lies in its project, if both versions are copies
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let versions = versions::read([&arguments.old, &arguments.new], arguments.path.as_deref())?;
    let levels = changes::between(&versions[0].levels, &versions[1].levels);
    match arguments.format {
        Format::Json => write_json(&json!({"levels": levels}), out)?,
        Format::Human => words::describe(&levels, out)?,
    }
    arguments.output.iter().try_for_each(|file| picture::draw(&versions, &levels, file))
}
