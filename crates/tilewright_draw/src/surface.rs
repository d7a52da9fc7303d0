use std::sync::Arc;

use glam::{UVec2, Vec2Swizzles};
use image::{Rgba, RgbaImage};
use tilewright_level::{Color, ImageId, Picture, Text};

use crate::{Images, canvas::tinted, text};

/// The most pixels in an object whose picture has to be made: 4096×4096.
pub const MAX_SURFACE_PIXELS: u64 = 1 << 24;

/// A recipe for an object's pixels. Equal recipes give equal pixels, so it can key a cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// Part of an image.
    Picture(Picture),
    /// Part of an image, with x and y swapped.
    Transposed(Picture),
    /// A picture whose middle is repeated up to a size.
    Tiled {
        /// The pattern.
        picture: Picture,
        /// What is not repeated: top, right, bottom and left.
        borders: [u32; 4],
        /// The size of the result.
        size: UVec2,
    },
    /// The part of a text object's box that has letters in it.
    Text {
        /// The words and their style.
        text: Arc<Text>,
        /// The size of the box.
        room: UVec2,
        /// The part's top left, in the box.
        corner: UVec2,
        /// The part's size.
        size: UVec2,
    },
}

impl Surface {
    /// The image that it is made from.
    pub fn image(&self) -> Option<ImageId> {
        match self {
            Self::Picture(picture) | Self::Transposed(picture) | Self::Tiled { picture, .. } => {
                Some(picture.image)
            }
            Self::Text { .. } => None,
        }
    }

    /// Its size in pixels.
    pub fn size(&self) -> UVec2 {
        match *self {
            Self::Transposed(picture) => picture.size.yx(),
            Self::Picture(Picture { size, .. })
            | Self::Tiled { size, .. }
            | Self::Text { size, .. } => size,
        }
    }

    pub(crate) fn is_drawable(&self) -> bool {
        let most = if matches!(self, Self::Picture(_)) {
            crate::MAX_IMAGE_PIXELS
        } else {
            MAX_SURFACE_PIXELS
        };
        (1..=most).contains(&self.size().as_u64vec2().element_product())
    }

    /// Makes its pixels, under a tint. A side that is longer than `longest` is scaled down to it.
    pub fn bake(&self, images: &Images, tint: Color, longest: u32) -> Option<RgbaImage> {
        let size = self.is_drawable().then(|| self.size())?;
        let mut pixels = match self {
            Self::Text { text, room, corner, .. } => text::draw(text, *room, *corner, size)?,
            Self::Transposed(picture) => sample(images, *picture, size, |at| at.yx())?,
            Self::Picture(picture) if is_whole(images, picture) => {
                RgbaImage::clone(images.get(picture.image)?)
            }
            Self::Picture(picture) => sample(images, *picture, size, |at| at)?,
            Self::Tiled { picture, borders: [top, right, bottom, left], .. } => {
                sample(images, *picture, size, |at| {
                    UVec2::new(
                        sliced(at.x, size.x, picture.size.x, *left, *right),
                        sliced(at.y, size.y, picture.size.y, *top, *bottom),
                    )
                })?
            }
        };
        if tint != Color::WHITE {
            pixels.pixels_mut().for_each(|pixel| pixel.0 = tinted(pixel.0, tint));
        }
        if size.max_element() > longest {
            pixels = image::imageops::thumbnail(&pixels, size.x.min(longest), size.y.min(longest));
        }
        Some(pixels)
    }
}

fn is_whole(images: &Images, picture: &Picture) -> bool {
    let size = images.get(picture.image).map(|image| UVec2::from(image.dimensions()));
    picture.corner == UVec2::ZERO && size == Some(picture.size)
}

/// What lies outside the image is transparent.
fn sample(
    images: &Images,
    picture: Picture,
    size: UVec2,
    texel: impl Fn(UVec2) -> UVec2,
) -> Option<RgbaImage> {
    let source = images.get(picture.image)?;
    Some(RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = picture.corner.saturating_add(texel(UVec2::new(x, y)));
        source.get_pixel_checked(at.x, at.y).copied().unwrap_or(Rgba([0; 4]))
    }))
}

/// Along one axis: which of a picture's `natural` pixels shows at `at` out of `length`.
fn sliced(at: u32, length: u32, natural: u32, start: u32, end: u32) -> u32 {
    let middle = natural.saturating_sub(start).saturating_sub(end).max(1);
    match length - at {
        from_end if from_end <= end => natural.saturating_sub(from_end),
        _ if at < start => at,
        _ => start + (at - start) % middle,
    }
}
