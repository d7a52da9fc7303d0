//! An asset folder with just what one level needs, and a small level that shares no file with it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tilewright_import::{Disk, Levels, block_on, import};

use crate::{Result, Run, levels::twin_of};

#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    pub assets: PathBuf,
    /// Within `assets`, as is the next.
    pub level: PathBuf,
    pub warm_up: PathBuf,
    /// What the level is before a save, and after. Without a twin, they are the same.
    pub versions: [PathBuf; 2],
    /// How the names of its pictures begin.
    pub pictures: PathBuf,
}

impl Stage {
    pub fn new(run: &Run, file: &Path) -> Result<Self> {
        let pictures = run.folder.join(file.file_name().ok_or("the level has no name")?);
        let assets = pictures.with_added_extension("assets");
        let small =
            run.folder.join("field-64").with_extension(if is_ldtk(file) { "ldtk" } else { "tmx" });
        let twin = Some(twin_of(file)).filter(|twin| twin.exists());
        Ok(Self {
            level: copy_with_its_files(file, &assets, "level")?,
            warm_up: copy_with_its_files(&small, &assets, "warm-up")?,
            versions: [file.to_owned(), twin.unwrap_or(file.to_owned())],
            assets,
            pictures,
        })
    }
}

pub fn is_ldtk(file: &Path) -> bool {
    tilewright_import::has_extension(file, &["ldtk"])
}

/// Returns the copy's path within `assets`.
fn copy_with_its_files(level: &Path, assets: &Path, folder: &str) -> Result<PathBuf> {
    let mut disk = Disk::default();
    block_on(import(&mut disk, level, Levels::All));
    let files = Vec::from_iter(disk.files_asked_for().into_iter().filter(|file| file.is_file()));
    let holds_all = |above: &&Path| files.iter().all(|file| file.starts_with(above));
    let top =
        level.ancestors().skip(1).find(holds_all).ok_or("the level's files share no folder")?;
    for file in &files {
        let copy = assets.join(folder).join(file.strip_prefix(top)?);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(Path::new(folder).join(level.strip_prefix(top)?))
}
