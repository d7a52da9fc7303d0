//! Images that have no file of their own, as the built-in art.

use std::{io::Cursor, sync::Arc};

use image::{ImageFormat, ImageResult, RgbaImage, imageops};
use tilewright_level::{ImageFile, Level, Located};

use crate::ExportError;

/// Larger cells keep small art, and leave the scaling to Tiled.
const LARGEST_SIDE: u32 = 256;

/// The content of an image that is part of another file.
pub(crate) fn embedded(image: &Located<ImageFile>) -> Option<&Arc<[u8]>> {
    image.bytes.as_ref().filter(|_| image.path.parent() == Some(&image.source.file))
}

pub(crate) fn png(pixels: &RgbaImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    pixels.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).map(|()| bytes)
}

/// A copy whose built-in art has the size of its cells. LDtk, and Tiled before 1.9, cannot scale it.
pub(crate) fn at_cell_size(level: &Level) -> Result<Level, ExportError> {
    let (mut copy, cell) = (level.clone(), level.header.cell_size);
    let definitions = Arc::make_mut(&mut copy.definitions);
    for Located { value: tileset, .. } in &mut definitions.tilesets {
        let misfits = tileset.fills_cell && tileset.tile_size != cell;
        let sheet =
            tileset.sheet.filter(|sheet| misfits && sheet.margin == 0 && sheet.spacing == 0);
        let Some((sheet, id)) = sheet.and_then(|sheet| Some((sheet, sheet.image?))) else {
            continue;
        };
        let image = &mut definitions.images[id.0];
        let is_small = cell.max_element() <= LARGEST_SIDE && sheet.grid.max_element() <= 16;
        let Some(bytes) = embedded(image).filter(|_| is_small) else { continue };
        let size = sheet.grid * cell;
        let scaled = image::load_from_memory(bytes).and_then(|pixels| {
            png(&imageops::resize(&pixels.into_rgba8(), size.x, size.y, imageops::Nearest))
        });
        let scaled = scaled.map_err(|error| ExportError::Unwritable(error.to_string()))?;
        let stem = image.path.file_stem().unwrap_or_default().to_string_lossy();
        let path = image.path.with_file_name(format!("{stem}_{}x{}.png", cell.x, cell.y));
        image.value = ImageFile {
            path: path.into(),
            size,
            bytes: Some(scaled.into()),
            ..image.value.clone()
        };
        tileset.tile_size = cell;
    }
    Ok(copy)
}
