//! Pixels to paint on. Like the editors, it blends in sRGB and takes the nearest texel.

use glam::{Affine2, BVec2, DAffine2, DVec2, IVec2, UVec2, Vec2};
use image::RgbaImage;
use resvg::tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};
use tilewright_level::{CellRect, Color, PixelRect};

use crate::Outline;

/// The part of a scene to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The scene's point at the top left of the whole picture.
    pub origin: Vec2,
    /// The picture's pixels for each of the scene's.
    pub scale: f32,
    /// The picture's pixels to make, so that a large one can be made in bands.
    pub pixels: CellRect,
}

impl View {
    fn transform(self) -> DAffine2 {
        let scale = DVec2::splat(self.scale.into());
        DAffine2::from_scale_angle_translation(
            scale,
            0.0,
            -self.origin.as_dvec2() * scale - self.pixels.min.as_dvec2(),
        )
    }
}

/// A rectangle of an image, as it is to be painted.
pub(crate) struct Stamp<'a> {
    pub image: &'a RgbaImage,
    pub corner: UVec2,
    pub size: UVec2,
    pub repeat: BVec2,
    pub tint: Color,
    pub opacity: f32,
}

impl<'a> Stamp<'a> {
    pub(crate) fn of(image: &'a RgbaImage) -> Self {
        Self {
            image,
            corner: UVec2::ZERO,
            size: image.dimensions().into(),
            repeat: BVec2::FALSE,
            tint: Color::WHITE,
            opacity: 1.0,
        }
    }

    /// What a coordinate along one axis adds to the place of a texel, if it is in the picture.
    fn offset(&self, axis: usize, at: f64) -> Option<usize> {
        let size = i64::from(self.size[axis]);
        let earlier = (at - TIE).floor() as i64;
        let at = match self.repeat.test(axis) {
            true => earlier.checked_rem_euclid(size)?,
            false => earlier + i64::from(at.abs() <= TIE),
        };
        let (width, height) = self.image.dimensions();
        let place = (0..size).contains(&at).then(|| at as u64 + u64::from(self.corner[axis]))?;
        (place < [width, height][axis].into()).then(|| place as usize * [1, width as usize][axis])
    }
}

pub(crate) struct Canvas {
    pub pixels: RgbaImage,
    view: View,
    /// From the pixels of the layer that is being painted.
    transform: DAffine2,
    clip: CellRect,
}

/// As in Tiled, a pixel whose middle lies on an edge belongs to what is left of it or above, and
/// takes the earlier of two texels.
const TIE: f64 = 1e-4;

impl Canvas {
    pub(crate) fn new(view: View) -> Self {
        let size = view.pixels.size();
        Self {
            pixels: RgbaImage::new(size.x as u32, size.y as u32),
            view,
            transform: view.transform(),
            clip: CellRect::new(IVec2::ZERO, size),
        }
    }

    /// Goes on to paint a layer that lies here in the scene. Returns the layer's pixels in view.
    pub(crate) fn enter(&mut self, placement: Affine2, clip: Option<PixelRect>) -> PixelRect {
        self.transform = self.view.transform() * placement.as_daffine2();
        let all = CellRect::new(IVec2::ZERO, self.view.pixels.size());
        self.clip = all;
        self.clip = clip.map_or(all, |clip| self.covered(self.transform, clip));
        let back = self.transform.inverse();
        PixelRect {
            min: back.transform_point2(DVec2::ZERO).as_vec2(),
            max: back.transform_point2(all.max.as_dvec2()).as_vec2(),
        }
    }

    /// The canvas's pixels whose sample points may lie in `area`.
    fn covered(&self, transform: DAffine2, area: PixelRect) -> CellRect {
        let corners = area.corners().map(|corner| transform.transform_point2(corner.as_dvec2()));
        let [min, max] = [DVec2::min, DVec2::max].map(|pick| {
            (corners.into_iter().fold(corners[0], pick) - (0.5 - TIE)).ceil().as_ivec2()
        });
        CellRect {
            min: min.clamp(self.clip.min, self.clip.max.max(self.clip.min)),
            max: max.clamp(self.clip.min, self.clip.max.max(self.clip.min)),
        }
    }

    fn rows(&mut self, block: CellRect) -> impl Iterator<Item = (i32, &mut [[u8; 4]])> {
        let (width, height) = (
            self.pixels.width().max(1) as usize,
            if block.is_empty() { 0 } else { block.size().y as usize },
        );
        let rows = self
            .pixels
            .as_chunks_mut()
            .0
            .chunks_exact_mut(width)
            .skip(block.min.y as usize)
            .take(height);
        (block.min.y..)
            .zip(rows.map(move |row| &mut row[block.min.x as usize..block.max.x as usize]))
    }

    pub(crate) fn fill(&mut self, area: PixelRect, color: Color, opacity: f32) {
        for (_, row) in self.rows(self.covered(self.transform, area)) {
            row.iter_mut().for_each(|pixel| blend(pixel, color.to_array(), opacity));
        }
    }

    /// `placement` leads from the stamp's pixels to the layer's.
    pub(crate) fn stamp(&mut self, stamp: &Stamp, placement: Affine2) {
        self.stamp_onto(stamp, self.transform * placement.as_daffine2());
    }

    fn stamp_onto(&mut self, stamp: &Stamp, forward: DAffine2) {
        let whole = PixelRect::new(Vec2::ZERO, stamp.size.as_vec2()).grown(Vec2::select(
            stamp.repeat,
            Vec2::splat(1e12),
            Vec2::ZERO,
        ));
        let block = self.covered(forward, whole);
        if block.is_empty() || !forward.is_finite() || forward.matrix2.determinant() == 0.0 {
            return;
        }
        let back = forward.inverse();
        let texel_at = |x: i32, y: i32| back.transform_point2(IVec2::new(x, y).as_dvec2() + 0.5);
        let texels = stamp.image.as_chunks::<4>().0;
        let plain = stamp.tint == Color::WHITE;
        let paint = |pixel: &mut [u8; 4], texel: [u8; 4]| {
            blend(pixel, if plain { texel } else { tinted(texel, stamp.tint) }, stamp.opacity)
        };

        // Unless it is turned, each column and each row of the canvas has one of the picture.
        let axes = match back.matrix2.to_cols_array().map(|entry| entry == 0.0) {
            [_, true, true, _] => Some((0, 1)),
            [true, _, _, true] => Some((1, 0)),
            _ => None,
        };
        let Some((across, down)) = axes else {
            for (y, row) in self.rows(block) {
                for (at, pixel) in (block.min.x..).map(|x| texel_at(x, y)).zip(row) {
                    stamp
                        .offset(0, at.x)
                        .zip(stamp.offset(1, at.y))
                        .into_iter()
                        .for_each(|(x, y)| paint(pixel, texels[x + y]));
                }
            }
            return;
        };
        let columns: Vec<_> = (block.min.x..block.max.x)
            .map(|x| stamp.offset(across, texel_at(x, 0)[across]))
            .collect();
        let run = columns[0].filter(|&first| {
            plain
                && stamp.opacity >= 1.0
                && columns.iter().zip(first..).all(|(&column, next)| column == Some(next))
        });
        for (y, row) in self.rows(block) {
            let Some(start) = stamp.offset(down, texel_at(0, y)[down]) else { continue };
            match run.map(|first| &texels[start + first..][..row.len()]) {
                Some(run) if run.iter().fold(255, |alpha, texel| alpha & texel[3]) == 255 => {
                    row.copy_from_slice(run)
                }
                _ => row
                    .iter_mut()
                    .zip(&columns)
                    .filter_map(|(pixel, column)| Some((pixel, (*column)?)))
                    .for_each(|(pixel, column)| paint(pixel, texels[start + column])),
            }
        }
    }

    /// Two pixels wide at any scale, with a dark edge so that it shows on any art.
    pub(crate) fn outline(&mut self, outline: &Outline, opacity: f32) -> Option<()> {
        let points: Vec<_> = outline
            .points
            .iter()
            .map(|point| self.transform.transform_point2(point.as_dvec2()).as_vec2())
            .collect();
        let around = points
            .iter()
            .map(|&point| PixelRect::new(point, Vec2::ZERO))
            .reduce(PixelRect::union)?;
        let block = self.covered(DAffine2::IDENTITY, around.grown(Vec2::splat(4.0)));
        let mut pixmap = Pixmap::new(block.size().x as u32, block.size().y as u32)?;
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        let (path, shift) =
            (path.finish()?, Transform::from_translate(-block.min.x as f32, -block.min.y as f32));
        let paint = |Color { red, green, blue, .. }, alpha| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, alpha);
            paint
        };
        if outline.filled {
            pixmap.fill_path(&path, &paint(outline.color, 50), FillRule::EvenOdd, shift, None);
        }
        for (paint, width) in
            [(paint(Color::from_array([0; 4]), 140), 4.0), (paint(outline.color, 255), 2.0)]
        {
            pixmap.stroke_path(
                &path,
                &paint,
                &Stroke { width, line_join: LineJoin::Round, ..Stroke::default() },
                shift,
                None,
            );
        }
        self.stamp_onto(
            &Stamp { opacity, ..Stamp::of(&from_pixmap(&pixmap)) },
            DAffine2::from_translation(block.min.as_dvec2()),
        );
        Some(())
    }
}

/// Tiled multiplies a tint in over a transparent ground, so a faint texel takes on the tint itself.
pub(crate) fn tinted([red, green, blue, alpha]: [u8; 4], tint: Color) -> [u8; 4] {
    let over_white =
        |channel: u8| 255 - ((u16::from(255 - channel) * u16::from(alpha) + 127) / 255) as u8;
    Color { red: over_white(red), green: over_white(green), blue: over_white(blue), alpha }
        .tinted(tint)
        .to_array()
}

#[inline]
fn blend(under: &mut [u8; 4], over: [u8; 4], opacity: f32) {
    if over[3] == 0 {
        return;
    }
    if over[3] == 255 && opacity >= 1.0 {
        *under = over;
        return;
    }
    let top = f32::from(over[3]) * opacity;
    let bottom = f32::from(under[3]) * (1.0 - top / 255.0);
    let alpha = top + bottom;
    if alpha >= 0.5 {
        // Tiled keeps images premultiplied in 8 bits, which rounds the colour of a faint texel.
        let own = f32::from(over[3]) / 255.0;
        let rounded =
            |channel: usize| f32::from((f32::from(over[channel]) * own + 0.5) as u8) / own;
        let mix = |channel: usize| {
            ((rounded(channel) * top + f32::from(under[channel]) * bottom) / alpha + 0.5) as u8
        };
        *under = [mix(0), mix(1), mix(2), (alpha + 0.5) as u8];
    }
}

pub(crate) fn from_pixmap(pixmap: &Pixmap) -> RgbaImage {
    let mut pixels = RgbaImage::new(pixmap.width(), pixmap.height());
    for (pixel, color) in
        pixels.pixels_mut().zip(pixmap.pixels().iter().map(|color| color.demultiply()))
    {
        pixel.0 = [color.red(), color.green(), color.blue(), color.alpha()];
    }
    pixels
}
