mod routes;
mod simulation;

use std::{error::Error, io::Write, path::PathBuf};

use tilewright_level::{Code, Level};
use tilewright_rules::{Forks, Paths};

use crate::{Format, Outcome, failure::Misuse};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A level (.tmx, .tmj, .world, .ldtk, .txt)
    file: PathBuf,
    /// Play the waves, and list when each enemy arrives
    #[arg(long)]
    simulate: bool,
    /// Choose at forks by this rule instead of the level's: shortest, quickest, alternate, first,
    /// random or "random SEED"
    #[arg(long, value_name = "RULE")]
    forks: Option<Forks>,
    /// Only this level of a project or world
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Lists what exists. It fails when a route or a wave is missing, or its level cannot be read.
pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Outcome, Box<dyn Error>> {
    let read = crate::input::read(&arguments.file);
    let Some(project) = &read.project else { return Ok(Outcome::Faulty) };
    let slots = match &arguments.level {
        None => &project.slots[..],
        Some(name) => std::slice::from_ref(project.expect_slot(name).map_err(Misuse)?),
    };
    let levels = slots.iter().filter_map(|slot| slot.level.as_deref());
    // Half of a level's waves would give wrong times.
    let bad_waves =
        Vec::from_iter(read.diagnostics.iter().filter(|fault| fault.code == Code::BadWave));
    let levels = levels.filter(|level| {
        !arguments.simulate || !bad_waves.iter().any(|fault| fault.concerns(&level.header.name))
    });
    let levels = Vec::from_iter(levels.map(|level| (level, Paths::new(level))));
    let is_incomplete = |(level, paths): &(&Level, Paths)| {
        level.definitions.lacks_roles
            || paths.starts().iter().any(|&start| !paths.reaches_end(start))
    };
    let mut faulty = levels.len() < slots.len() || levels.iter().any(is_incomplete);
    match arguments.simulate {
        true => faulty |= simulation::write(&levels, arguments, out)? == Outcome::Faulty,
        false => routes::write(&levels, arguments, out)?,
    }
    Ok(Outcome::faulty_if(faulty))
}

/// Thirds of a second add up to 1.9999999999999998 otherwise.
fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}
