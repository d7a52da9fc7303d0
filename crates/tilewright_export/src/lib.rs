//! Writes what rules made of a level into a copy of its file, and generated levels into new files.
//!
//! In a copy, only the parts that changed are written anew. All other text is copied as it is, so
//! fields that Tilewright does not know survive, and a diff shows just the new tiles.

mod art;
mod baked;
mod game_types;
mod json;
mod ldtk;
mod new_file;
mod output;
mod relocation;
mod splice;
mod text_map;
mod tiled;

use std::path::{Path, PathBuf};

pub use game_types::{game_types_json, tiled_types_json};
pub use new_file::{Model, new_file_extensions, write_new};
pub use output::{ExportError, Output, add_files};
use tilewright_level::{Editor, Level};

use crate::relocation::Relocation;

/// A level as it was read, and as it should be written.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// As the importer gave it.
    pub before: &'a Level,
    /// With the same layers and definitions.
    pub after: &'a Level,
}

/// Makes the copy of `file` that is to be saved as `out`, with its references valid from there.
/// `changes` has every level of the file, in order. A text map becomes a Tiled map.
///
/// Pieces of neighbour rules go into layers of their own, unless they can replace a tile without
/// changing its cell's roles.
pub fn rewrite(
    editor: Editor,
    file: &Path,
    changes: &[Change],
    out: &Path,
) -> Result<Output, ExportError> {
    let relocation = Relocation::new(file, out)?;
    let mut companions = Vec::<(PathBuf, Vec<u8>)>::new();
    let text = match (editor, changes) {
        (Editor::Ldtk, _) => {
            relocation.expect_extension(&["ldtk", "json"])?;
            ldtk::rewrite(&output::read(file)?, changes, &relocation, &mut companions)?
        }
        (Editor::Tiled, [change]) => {
            tiled::rewrite(&output::read(file)?, *change, &relocation, &mut companions)?
        }
        (Editor::Text, [change]) => tiled::new_map(change.after, &relocation, &mut companions)?,
        _ => return Err(ExportError::Unreadable("it does not hold exactly one map".into())),
    };
    Ok(Output { path: out.to_owned(), text, companions })
}
