//! From a file to the model, beside the parsers, which build only their own types.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use tilewright_import::{Disk, Levels, block_on, import};

use crate::{
    Result, Run,
    stage::Stage,
    table::{Table, in_turns},
};

/// `ldtk_rust`'s own project type refuses current files.
#[derive(serde::Deserialize)]
struct Project {
    levels: Vec<Level>,
}

#[derive(serde::Deserialize)]
struct Level {
    #[serde(rename = "layerInstances")]
    _layers: Vec<ldtk_rust::LayerInstance>,
}

pub fn compare(run: &Run, table: &mut Table) -> Result<()> {
    let turns = 7 * usize::from(run.rounds);
    // The compressed one is there only if `--levels` has it.
    for name in ["field-64.tmx", "field-1024.tmx", "field-1024-zlib.tmx", "objects-256.tmx"] {
        let Some(file) = staged(run, name)? else { continue };
        let theirs = || Ok(tiled::Loader::new().load_tmx_map(&file)?);
        table.add_times(
            name,
            "File to model, beside `tiled`",
            in_turns(turns, || read(&file), theirs)?,
        );
    }
    for name in ["field-64.ldtk", "field-512.ldtk"] {
        let Some(file) = staged(run, name)? else { continue };
        let theirs = || Ok(serde_json::from_slice::<Project>(&fs::read(&file)?)?.levels);
        let times = in_turns(turns, || read(&file), theirs)?;
        table.add_times(name, "File to model, beside `ldtk_rust`", times);
    }
    Ok(())
}

fn staged(run: &Run, name: &str) -> Result<Option<PathBuf>> {
    let stage = run.level(name).map(|file| Stage::new(run, &file)).transpose()?;
    Ok(stage.map(|stage| stage.assets.join(stage.level)))
}

pub fn read(file: &Path) -> Result<Arc<bevy_tilewright::level::Level>> {
    let read = block_on(import(&mut Disk::default(), file, Levels::All));
    let level = read.project.as_ref().and_then(|project| project.levels().next());
    Ok(level.ok_or_else(|| format!("{}: {:?}", file.display(), read.diagnostics))?.clone())
}
