//! A level that has no file yet, such as a generated one.

use std::path::Path;

use tilewright_import::{has_extension, limits};
use tilewright_level::{Editor, Level};
use tilewright_rules::LiveLevel;

use crate::{ExportError, Output, art, ldtk, relocation::Relocation, text_map, tiled};

/// The level whose layers, tilesets and rules a new one was made with.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    /// Where it came from.
    pub editor: Editor,
    /// The file that it was imported from.
    pub file: &'a Path,
    /// As the importer gave it.
    pub level: &'a Level,
}

/// The extensions that [`write_new`] takes for a model from this editor, or for built-in art.
/// One editor's rules mean nothing to the other.
pub fn new_file_extensions(model: Option<Editor>) -> &'static [&'static str] {
    match model {
        None => &["tmx", "tmj", "ldtk", "txt"],
        Some(Editor::Text) => &["tmx", "tmj", "txt"],
        Some(Editor::Tiled) => &["tmx", "tmj"],
        Some(Editor::Ldtk) => &["ldtk"],
    }
}

/// Makes a new file for a generated level, in the format that the extension of `out` names.
/// Without a `model`, the level has to be in built-in art, which is written beside it.
///
/// The file holds what the rules chose, for its editor to show, and leads to the rules again.
pub fn write_new(level: &Level, model: Option<Model>, out: &Path) -> Result<Output, ExportError> {
    let in_place = Relocation::new(out, out)?;
    in_place.expect_extension(new_file_extensions(model.map(|model| model.editor)))?;
    let mut companions = Vec::new();
    let text = if has_extension(out, &["txt"]) {
        text_map::write(level, &in_place)?
    } else if !has_extension(out, &["ldtk"]) {
        let tiled = LiveLevel::new(&art::at_cell_size(level)?);
        tiled::new_map(tiled.level(), &in_place, &mut companions)?
    } else if let Some(model) = model {
        ldtk::like_model(level, model, &Relocation::new(model.file, out)?, &mut companions)?
    } else {
        ldtk::new_project(&art::at_cell_size(level)?, &in_place, &mut companions)?
    };
    if text.len() as u64 > limits::FILE_BYTES {
        let reason = format!("its file is past the limit of {} bytes", limits::FILE_BYTES);
        return Err(ExportError::Unwritable(reason));
    }
    Ok(Output { path: out.to_owned(), text, companions })
}
