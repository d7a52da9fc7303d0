//! The levels that are timed, each with a twin that differs in one tile.

mod ldtk;

use std::{
    fs,
    path::{Path, PathBuf},
};

use tilewright_tests::{Field, Strain};

use crate::Result;

pub fn twin_of(level: &Path) -> PathBuf {
    level.with_extension("edit").with_added_extension(level.extension().unwrap_or_default())
}

pub fn write_all(folder: &Path) -> Result<()> {
    let write = |name: String, [level, edited]: [String; 2]| {
        let file = folder.join(name.to_lowercase());
        fs::write(&file, level).and(fs::write(twin_of(&file), edited))
    };
    for strain in Strain::ALL {
        write(format!("{strain:?}-256.tmx"), strain.versions(256))?;
        strain.images().into_iter().try_for_each(|(name, png)| fs::write(folder.join(name), png))?;
    }
    for side in [64, 512, 1024] {
        write(format!("field-{side}.tmx"), Strain::Field.versions(side))?;
    }
    for side in [64, 256, 512] {
        let [level, edited] = [Field::new(side), Field::new(side).edited()].map(|field| ldtk::completed(&field.ldtk()));
        write(format!("field-{side}.ldtk"), [level?, edited?])?;
    }
    Ok(())
}
