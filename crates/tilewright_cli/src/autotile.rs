use std::{error::Error, path::PathBuf};

use rayon::prelude::*;
use tilewright_export::{Change, rewrite};
use tilewright_import::{Disk, Format, block_on, import_with_rule_maps, normalize};
use tilewright_level::{Code, Editor, Level, printable};
use tilewright_rules::{EditError, LiveLevel, with_fresh_auto_layers};

use crate::output::{count, mention};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A level (.tmx, .tmj, .ldtk, .txt)
    file: PathBuf,
    /// The file to write, in the same format; for a text map, a .tmx or .tmj. It can be FILE
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Decides the random choices of Tiled's AutoMapping
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(Arguments { file, output, seed }: &Arguments) -> Result<(), Box<dyn Error>> {
    if Format::by_name(file) == Some(Format::TiledWorld) {
        return Err("a world has no tiles of its own; name one of its maps".into());
    }
    let read = block_on(import_with_rule_maps(&mut Disk::default(), file));
    let read = tilewright_check::check_levels(read);
    mention(&read.diagnostics);

    // What could not be read would be missing from the copy, or be tiled wrongly.
    let lossy = read.diagnostics.iter().any(|fault| fault.code == Code::TileOutOfRange);
    let project = read.project.filter(|project| {
        let lacks_rules = |level: &Level| {
            project.editor == Editor::Tiled && level.definitions.rule_maps.is_none()
        };
        let is_whole = |level: &Level| !level.definitions.lacks_roles && !lacks_rules(level);
        !lossy && project.slots.iter().all(|slot| slot.level.as_deref().is_some_and(is_whole))
    });
    let project = project.ok_or("nothing was written")?;

    let levels: Vec<_> = project.levels().map(|level| &**level).collect();
    let tiled =
        levels.par_iter().map(|level| evaluate(level, *seed)).collect::<Result<Vec<_>, _>>()?;
    let changes =
        levels.iter().zip(&tiled).map(|(before, live)| Change { before, after: live.level() });
    let written = rewrite(project.editor, &normalize(file), &changes.collect::<Vec<_>>(), output)?;
    written.save()?;
    anstream::eprintln!(
        "Wrote {}: {}.",
        printable(&output.to_string_lossy()),
        describe_rules(&levels)
    );
    Ok(())
}

fn evaluate(level: &Level, seed: u64) -> Result<LiveLevel, EditError> {
    let mut live = LiveLevel::new(&with_fresh_auto_layers(level)?);
    if level.definitions.rule_maps.is_some() {
        live.automap(None, seed)?;
    }
    Ok(live)
}

/// Says which rules ran, so that rules that were not found do not go unnoticed.
fn describe_rules(levels: &[&Level]) -> String {
    let cells = levels.iter().flat_map(|level| &level.layers).filter_map(|layer| layer.cells());
    let auto_layers = cells.filter(|cells| cells.auto.is_some()).count();
    let (rule_maps, neighbour_rules) = levels.first().map_or((0, 0), |level| {
        let definitions = &level.definitions;
        (
            definitions.rule_maps.as_deref().map_or(0, <[_]>::len),
            definitions.usable_autotile().count(),
        )
    });
    let counts =
        [(auto_layers, "auto-layer"), (rule_maps, "rule map"), (neighbour_rules, "neighbour rule")];
    let found: Vec<_> = counts
        .into_iter()
        .filter(|&(found, _)| found > 0)
        .map(|(found, noun)| count(found, noun))
        .collect();
    if found.is_empty() {
        "it has no rules, so its tiles are as they were".into()
    } else {
        found.join(", ")
    }
}
