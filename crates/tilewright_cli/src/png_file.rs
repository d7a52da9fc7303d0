//! Draws a scene into a PNG file of any size.

use std::{
    error::Error,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use clap::builder::{PathBufValueParser, TypedValueParser};
use rayon::prelude::*;
use tilewright_draw::{Scene, View};
use tilewright_import::{has_extension, write_atomically};
use tilewright_level::{CellRect, IVec2, PixelRect, Vec2};

/// The most pixels in a picture: 65536×65536.
const MOST_PIXELS: f64 = (1u64 << 32) as f64;
const LONGEST_SIDE: f64 = (1 << 20) as f64;
/// A picture is made in bands of about this many pixels, so that memory does not grow with it.
const BAND_PIXELS: i32 = 1 << 19;

/// Takes only a PNG's name, so that a slip cannot put a picture in place of a level.
pub(crate) fn name_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|file| {
        has_extension(&file, &["png"]).then_some(file).ok_or("it has to end in `.png`")
    })
}

pub(crate) fn write(
    scene: &Scene,
    area: PixelRect,
    scale: f32,
    file: &Path,
) -> Result<(), Box<dyn Error>> {
    // Through text, for the scale as it was typed: 0.7 as an `f32` makes 640 pixels 447, not 448.
    let size = (area.size().floor().as_dvec2() * scale.to_string().parse::<f64>()?)
        .floor()
        .max(Vec2::ONE.as_dvec2());
    if size.element_product() > MOST_PIXELS
        || size.max_element() > LONGEST_SIDE
        || !size.is_finite()
    {
        return Err(format!(
            "a picture of {}x{} pixels is too large; use `--scale` or `--level`",
            size.x, size.y
        )
        .into());
    }
    let view = View {
        origin: area.min.floor(),
        scale,
        pixels: CellRect::new(IVec2::ZERO, size.as_ivec2()),
    };
    write_atomically(file, |out| encode(scene, view, BufWriter::new(out)))
        .map_err(|error| format!("cannot write `{}`: {error}", file.display()).into())
}

/// Compresses one set of bands while the next is drawn.
fn encode(scene: &Scene, view: View, out: impl Write) -> std::io::Result<()> {
    let size = view.pixels.size();
    let mut encoder = png::Encoder::new(out, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Rgba);
    // The quickest setting that finds repeated tiles.
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::Up);
    let mut file = encoder.write_header()?;
    let mut rows = file.stream_writer_with_size(1 << 16)?;

    let height = (BAND_PIXELS / size.x).max(16);
    let band = |top| {
        CellRect::new(IVec2::new(0, top), IVec2::new(size.x, height)).intersection(view.pixels)
    };
    let bands: Vec<_> = (0..size.y).step_by(height as usize).map(band).collect();
    let (sender, drawn) = std::sync::mpsc::sync_channel(1);
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let draw = |bands: &[CellRect]| {
                bands
                    .par_iter()
                    .map(|&pixels| scene.render(View { pixels, ..view }))
                    .collect::<Vec<_>>()
            };
            bands
                .chunks(rayon::current_num_threads())
                .try_for_each(|bands| sender.send(draw(bands)))
        });
        drawn.into_iter().flatten().try_for_each(|band| rows.write_all(&band))
    })?;
    rows.finish()?;
    Ok(file.finish()?)
}
