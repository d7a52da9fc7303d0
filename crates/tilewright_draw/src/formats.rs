//! The image formats that the editors accept.

use std::error::Error;

use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};
use tilewright_level::ImageFile;

use crate::{MAX_IMAGE_PIXELS, canvas::from_pixmap};

type Decoded = Result<RgbaImage, Box<dyn Error>>;

pub(crate) fn decode(bytes: &[u8], file: &ImageFile) -> Decoded {
    let extension = file.path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("aseprite" | "ase") => aseprite(bytes),
        Some("svg") => svg(bytes, file),
        _ => Ok(image::load_from_memory(bytes)?.into_rgba8()),
    }
}

/// The visible layers of the first frame, as LDtk shows them.
fn aseprite(bytes: &[u8]) -> Decoded {
    let sprite = AsepriteFile::load(bytes)?;
    let cels = &sprite.frames().first().ok_or("it has no frame")?.cels;
    // `render_frame` panics on a cel that does not decode.
    for (index, cel) in cels.iter().map(|cel| (cel.image_index, &sprite.images[cel.image_index])) {
        let pixels = usize::from(cel.width) * usize::from(cel.height);
        let rgba = sprite.file.header.color_depth.pixel_size() == Some(4);
        if pixels as u64 > MAX_IMAGE_PIXELS
            || (rgba && !cel.compressed && cel.data.len() != pixels * 4)
        {
            return Err("a cel has an impossible size".into());
        }
        sprite.load_image(index, &mut vec![0; pixels * 4])?;
    }
    // The crate shows the layers of a hidden group.
    let mut hidden_below = None;
    let shown = sprite.layers().iter().zip(&sprite.file.layers).map(|(layer, chunk)| {
        hidden_below = hidden_below
            .filter(|&level| chunk.child_level > level)
            .or((!layer.visible).then_some(chunk.child_level));
        hidden_below.is_none()
    });
    let shown = LayerSelection::Mask(shown.collect());
    let mut pixels = RgbaImage::new(sprite.size().0.into(), sprite.size().1.into());
    sprite.render_frame(0, &mut pixels, &shown)?;
    Ok(pixels)
}

fn svg(bytes: &[u8], file: &ImageFile) -> Decoded {
    let mut resolvers = usvg::Resolvers::default();
    // A drawing may not pull in other files.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let drawing = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)?;
    let mut pixmap = tiny_skia::Pixmap::new(file.size.x, file.size.y).ok_or("it has no size")?;
    let scale =
        file.size.as_vec2() / glam::Vec2::new(drawing.size().width(), drawing.size().height());
    resvg::render(
        &drawing,
        tiny_skia::Transform::from_scale(scale.x, scale.y),
        &mut pixmap.as_mut(),
    );
    Ok(from_pixmap(&pixmap))
}
