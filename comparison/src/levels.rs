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
        strain
            .images()
            .into_iter()
            .try_for_each(|(name, png)| fs::write(folder.join(name), png))?;
    }
    for side in [64, 1024] {
        write(format!("field-{side}.tmx"), Strain::Field.versions(side))?;
    }
    write("field-512.tmx".into(), [with_regions(512).tmx(), with_regions(512).edited().tmx()])?;
    for side in [64, 256, 512] {
        let [level, edited] = [Field::new(side), Field::new(side).edited()]
            .map(|field| ldtk::completed(&field.ldtk()));
        write(format!("field-{side}.ldtk"), [level?, edited?])?;
    }
    Ok(())
}

/// Its ground changes along uneven bands, so that a far view of it can be told from a wrong one.
fn with_regions(side: u32) -> Field {
    let mut field = Field::new(side);
    for (cell, gid) in (0..).zip(&mut field.layers[0].1) {
        *gid += (cell % side * (cell / side + 100) / 30_000 % 3) * 24;
    }
    field
}
