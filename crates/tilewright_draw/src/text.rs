//! Text objects. Tiled uses the system's fonts; here every machine gets DejaVu Sans.

use glam::{UVec2, Vec2};
use image::RgbaImage;
use resvg::tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};
use tilewright_level::{Align, Color, PixelRect, Text};
use ttf_parser::{Face, OutlineBuilder};

use crate::canvas::from_pixmap;

const ITALIC_SLANT: f32 = 0.2;
/// In ems.
const BOLD_STROKE: f32 = 0.05;
const RULE_THICKNESS: f32 = 0.06;

fn font() -> Option<Face<'static>> {
    Face::parse(dejavu::sans::regular(), 0).ok()
}

/// Whether a text asks for nothing but a plain sans-serif font, and this one has all its letters.
pub fn font_suits(text: &Text) -> bool {
    let plain = ["sans-serif", "sans serif", "dejavu sans"]
        .contains(&text.font_family.to_lowercase().as_str());
    plain
        && font().is_some_and(|font| {
            text.content
                .chars()
                .all(|letter| letter.is_control() || font.glyph_index(letter).is_some())
        })
}

struct Typesetter<'a> {
    font: Face<'static>,
    text: &'a Text,
    /// Pixels for each unit of the font.
    scale: f32,
}

impl Typesetter<'_> {
    fn advance(&self, letter: char) -> f32 {
        let glyph = self
            .font
            .glyph_index(if letter.is_control() { ' ' } else { letter })
            .unwrap_or_default();
        let bold = if self.text.bold { BOLD_STROKE * self.text.size as f32 } else { 0.0 };
        f32::from(self.font.glyph_hor_advance(glyph).unwrap_or(0)) * self.scale + bold
    }

    fn width(&self, words: &str) -> f32 {
        words.chars().map(|letter| self.advance(letter)).sum()
    }

    /// Each line, and whether it was broken off a longer one.
    fn lines(&self, width: f32) -> Vec<(String, bool)> {
        let mut lines = Vec::new();
        for paragraph in self.text.content.split('\n') {
            let (mut line, mut used) = (String::new(), 0.0);
            for word in paragraph.split_inclusive(' ') {
                if self.text.wrap && !line.is_empty() && used + self.width(word.trim_end()) > width
                {
                    lines.push((std::mem::take(&mut line).trim_end().to_owned(), true));
                    used = 0.0;
                }
                line += word;
                used += self.width(word);
            }
            lines.push((line, false));
        }
        lines
    }
}

struct Pen<'a> {
    path: &'a mut PathBuilder,
    origin: Vec2,
    scale: f32,
    slant: f32,
}

impl Pen<'_> {
    fn at(&self, x: f32, y: f32) -> Vec2 {
        self.origin + Vec2::new(x + y * self.slant, -y) * self.scale
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(control.x, control.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// The outlines of the letters, and of the lines under and through them.
fn typeset(text: &Text, room: UVec2) -> Option<[Option<Path>; 2]> {
    let (font, em, room) = (font()?, em_of(text), room.as_vec2());
    let setter = Typesetter { scale: em / f32::from(font.units_per_em()), font, text };
    let [ascent, line_height] = [setter.font.ascender(), setter.font.height()]
        .map(|units| (f32::from(units) * setter.scale).round());
    let share = |align| match align {
        Align::Start | Align::Justify => 0.0,
        Align::Center => 0.5,
        Align::End => 1.0,
    };
    let lines = setter.lines(room.x);
    let mut baseline =
        ((room.y - line_height * lines.len() as f32) * share(text.vertical)).round() + ascent;
    let (mut letters, mut rules) = (PathBuilder::new(), PathBuilder::new());
    for (line, broken) in lines {
        let spare = room.x - setter.width(&line);
        let widening = if broken && text.horizontal == Align::Justify {
            spare / line.matches(' ').count().max(1) as f32
        } else {
            0.0
        };
        let left = spare * share(text.horizontal);
        let slant = if text.italic { ITALIC_SLANT } else { 0.0 };
        let mut pen = Pen {
            path: &mut letters,
            origin: Vec2::new(left, baseline),
            scale: setter.scale,
            slant,
        };
        for letter in line.chars() {
            if !letter.is_control() {
                setter
                    .font
                    .outline_glyph(setter.font.glyph_index(letter).unwrap_or_default(), &mut pen);
            }
            pen.origin.x += setter.advance(letter) + if letter == ' ' { widening } else { 0.0 };
        }
        for (_, height) in [(text.underline, -0.08), (text.strikeout, 0.3)]
            .into_iter()
            .filter(|&(wanted, _)| wanted)
        {
            let rule = Rect::from_xywh(
                left,
                (baseline - height * em).round(),
                pen.origin.x - left,
                (RULE_THICKNESS * em).ceil(),
            );
            rule.into_iter().for_each(|rule| rules.push_rect(rule));
        }
        baseline += line_height;
    }

    Some([letters.finish(), rules.finish()])
}

fn em_of(text: &Text) -> f32 {
    text.size.min(4096) as f32
}

/// The whole pixels of a box that a text leaves marks on.
pub(crate) fn inked(text: &Text, room: UVec2) -> Option<PixelRect> {
    let bounds = typeset(text, room)?.into_iter().flatten().map(|path| path.bounds());
    let ink = bounds.map(|ink| PixelRect {
        min: Vec2::new(ink.left(), ink.top()),
        max: Vec2::new(ink.right(), ink.bottom()),
    });
    let ink = ink.reduce(PixelRect::union)?.grown(Vec2::splat(BOLD_STROKE * em_of(text)));
    Some(
        PixelRect { min: ink.min.floor(), max: ink.max.ceil() }
            .intersection(PixelRect::new(Vec2::ZERO, room.as_vec2())),
    )
}

/// Draws part of a text's box.
pub(crate) fn draw(text: &Text, room: UVec2, corner: UVec2, size: UVec2) -> Option<RgbaImage> {
    let (mut pixmap, paint) = (Pixmap::new(size.x, size.y)?, Paint::default());
    let ([letters, rules], shift) =
        (typeset(text, room)?, Transform::from_translate(-(corner.x as f32), -(corner.y as f32)));
    for path in letters.iter().chain(&rules) {
        pixmap.fill_path(path, &paint, FillRule::Winding, shift, None);
    }
    if let Some(letters) = letters.filter(|_| text.bold) {
        pixmap.stroke_path(
            &letters,
            &paint,
            &Stroke { width: BOLD_STROKE * em_of(text), ..Stroke::default() },
            shift,
            None,
        );
    }
    let mut pixels = from_pixmap(&pixmap);
    pixels.pixels_mut().for_each(|pixel| {
        pixel.0 = text.color.tinted(Color::from_array([255, 255, 255, pixel[3]])).to_array()
    });
    Some(pixels)
}
