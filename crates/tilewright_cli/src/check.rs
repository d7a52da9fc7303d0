use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use tilewright_draw::Decoder;
use tilewright_import::{Disk, Files, Format, block_on, normalize};
use tilewright_level::{Code, Diagnostic, Source};

use crate::{Outcome, report};

pub(crate) fn run(
    paths: &[PathBuf],
    format: report::Format,
    deny_warnings: bool,
    out: &mut impl Write,
) -> io::Result<Outcome> {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() {
            search(path, &mut files, &mut faults);
        } else {
            files.push(normalize(path));
        }
    }
    files.sort();
    files.dedup();

    let (disk, decoder) = (Disk::default(), Decoder::default());
    faults.par_extend(files.par_iter().flat_map_iter(|file| {
        block_on(tilewright_check::check(&mut disk.clone(), file, &decoder)).diagnostics
    }));
    tilewright_check::sort(&mut faults);
    report::write(&faults, files.len(), format, out)?;
    Ok(Outcome::faulty_if(faults.iter().any(|fault| deny_warnings || fault.is_error())))
}

/// Finds the levels in a folder, passing over hidden and ignored files and LDtk's backups.
fn search(folder: &Path, files: &mut Vec<PathBuf>, faults: &mut Vec<Diagnostic>) {
    let unreadable =
        |message: String| Diagnostic::new(Code::UnreadableFile, &Source::file(folder), message);
    let is_ldtk_backups = |path: &Path| {
        path.ends_with("backups")
            && path.parent().is_some_and(|project| project.with_added_extension("ldtk").is_file())
    };
    let before = files.len();
    for entry in ignore::WalkBuilder::new(folder)
        .filter_entry(move |entry| !is_ldtk_backups(entry.path()))
        .build()
    {
        match entry {
            Ok(entry) if holds_levels(entry.path()) => files.push(normalize(entry.path())),
            Ok(_) => {}
            Err(error) => faults.push(unreadable(error.to_string())),
        }
    }
    if files.len() == before {
        faults.push(unreadable(
            "the folder holds no level of Tiled or LDtk, and no text map".to_owned(),
        ));
    }
}

fn holds_levels(path: &Path) -> bool {
    if Format::depends_on_content(path) {
        let content = block_on(Disk::default().read(path));
        return content.is_ok_and(|content| Format::of(path, &content).is_some());
    }
    Format::by_name(path).is_some() && !path.is_dir()
}
