//! Whether two sides drew the same.

use std::path::Path;

use bevy::color::{ColorToPacked, LinearRgba, Srgba};
use image::{GenericImageView, RgbaImage};

use crate::Result;

/// The side of the squares whose mean colours are compared, in pixels.
const SQUARE: u32 = 20;
/// Out of 255. A mean of 400 single texels strays from the true one by about 4.
const MOST_OFF: u8 = 20;

pub fn open(file: &Path) -> Result<RgbaImage> {
    Ok(image::open(file)?.into_rgba8())
}

/// For a far view, where a peer shows one texel of each pixel's many, and Tilewright their mean.
pub fn blurred_mismatch(ours: &RgbaImage, theirs: &RgbaImage) -> Option<String> {
    let [ours, theirs] = [ours, theirs].map(blurred);
    let worst = ours.iter().zip(theirs.iter()).map(|(a, b)| a.abs_diff(*b)).max()?;
    (worst > MOST_OFF).then(|| format!("the colour of a square is off by {worst}"))
}

/// The mean light of each square.
fn blurred(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width() / SQUARE, picture.height() / SQUARE, |x, y| {
        let square = picture.view(x * SQUARE, y * SQUARE, SQUARE, SQUARE);
        let light =
            square.pixels().map(|(.., pixel)| LinearRgba::from(Srgba::from_u8_array(pixel.0)));
        let sum = light.fold(LinearRgba::NONE, |sum, light| sum + light);
        Srgba::from(sum / SQUARE.pow(2) as f32).to_u8_array().into()
    })
}
