//! The software renderer.

use std::time::Duration;

use glam::{Affine2, Vec2};
use image::RgbaImage;
use rustc_hash::FxHashSet;
use tilewright_level::{Color, Content, Flip, Layer, Level, Picture, PixelRect};

use crate::{
    Images, Look, Outline, Painter, Surface, View,
    canvas::{Canvas, Stamp},
    object_sprite, objects_in_draw_order,
    outlines::object_outline,
    quad::stretch,
};

/// What a [`Scene`] shows.
#[derive(Clone, Debug, Default)]
pub struct SceneOptions {
    /// The editor's picture or the game's. For the game's, pass an autotiled level.
    pub look: Look,
    /// Whether objects without a picture are outlined.
    pub shapes: bool,
    /// The names of layers and groups to leave out, in any letter case.
    pub hidden_layers: Vec<String>,
    /// The clock of tile animations.
    pub time: Duration,
    /// The level's pixel that parallax is seen from. Without one, every layer is at rest.
    pub view_center: Option<Vec2>,
}

/// Levels that are ready to be drawn without a GPU. Threads can share it.
#[derive(Default)]
pub struct Scene<'a> {
    sheets: Vec<Sheet<'a>>,
}

/// What is painted under one transform.
struct Sheet<'a> {
    placement: Affine2,
    clip: Option<PixelRect>,
    tint: Color,
    opacity: f32,
    items: Vec<Item<'a>>,
}

enum Item<'a> {
    Fill(PixelRect, Color),
    Values(&'a Level, &'a Layer, &'a Images),
    Quads(&'a Level, Painter, &'a Images, Duration),
    Sprite { surface: Surface, images: &'a Images, placement: Affine2, opacity: f32 },
    Outline(Outline),
}

/// The pixels that `tmxrasterizer` gives a level: its own, widened by the offsets of its layers.
pub fn canvas_of(level: &Level) -> PixelRect {
    let shifted = level
        .layers
        .iter()
        .filter(|layer| layer.style.clip.is_none() && !matches!(layer.content, Content::Group));
    let reach = |layer: &Layer| {
        [layer.geometry.offset.floor(), layer.geometry.offset.ceil()]
            .map(|offset| level.header.bounds.moved(offset))
    };
    shifted.flat_map(reach).fold(level.header.bounds, PixelRect::union)
}

impl<'a> Scene<'a> {
    /// Adds a level over the earlier ones, with its corner at `position`.
    pub fn add_level(
        &mut self,
        level: &'a Level,
        images: &'a Images,
        position: Vec2,
        options: &SceneOptions,
    ) {
        if let Some(color) = level.header.background.filter(|_| options.look == Look::Game) {
            self.add_plain(position, vec![Item::Fill(level.header.bounds, color)]);
        }
        let mut hidden_groups = FxHashSet::default();
        for (index, layer) in level.layers.iter().enumerate() {
            let named = options.hidden_layers.iter().any(|name| layer.is_called(name));
            if named
                || !layer.style.visible
                || layer.group.as_ref().is_some_and(|group| hidden_groups.contains(group))
            {
                hidden_groups.insert(&layer.key);
                continue;
            }
            let mut items = Vec::new();
            items.extend(
                (options.look == Look::Editor).then_some(Item::Values(level, layer, images)),
            );
            items.extend(
                Painter::new(level, index, options.look)
                    .map(|painter| Item::Quads(level, painter, images, options.time)),
            );
            for object in objects_in_draw_order(layer).into_iter().filter(|object| object.visible) {
                let Some(sprite) =
                    object_sprite(&level.definitions, object, options.look, options.time)
                else {
                    items.extend(
                        options.shapes.then(|| Item::Outline(object_outline(layer, object))),
                    );
                    continue;
                };
                let placement = sprite.placement(layer, object);
                items.push(Item::Sprite {
                    surface: sprite.surface,
                    images,
                    placement,
                    opacity: object.opacity,
                });
            }
            let parallax = options
                .view_center
                .map_or(Affine2::IDENTITY, |center| layer.style.parallax.placement(center));
            let clip = layer.style.clip.filter(|_| layer.objects().is_empty());
            self.sheets.push(Sheet {
                placement: Affine2::from_translation(position) * parallax,
                clip,
                tint: layer.style.tint,
                opacity: layer.style.opacity,
                items,
            });
        }
    }

    /// Adds lines over everything so far, in the pixels of a level at `position`.
    pub fn add_outlines(&mut self, outlines: impl IntoIterator<Item = Outline>, position: Vec2) {
        self.add_plain(position, outlines.into_iter().map(Item::Outline).collect());
    }

    fn add_plain(&mut self, position: Vec2, items: Vec<Item<'a>>) {
        self.sheets.push(Sheet {
            placement: Affine2::from_translation(position),
            clip: None,
            tint: Color::WHITE,
            opacity: 1.0,
            items,
        });
    }

    /// Draws a view on a transparent background.
    pub fn render(&self, view: View) -> RgbaImage {
        let mut canvas = Canvas::new(view);
        for sheet in &self.sheets {
            let seen = canvas.enter(sheet.placement, sheet.clip);
            sheet.items.iter().for_each(|item| sheet.paint(item, &mut canvas, seen));
        }
        canvas.pixels
    }
}

impl Sheet<'_> {
    fn stamp<'i>(&self, image: &'i RgbaImage, part: Option<Picture>, opacity: f32) -> Stamp<'i> {
        let whole = Stamp { tint: self.tint, opacity: self.opacity * opacity, ..Stamp::of(image) };
        match part {
            Some(Picture { corner, size, .. }) => Stamp { corner, size, ..whole },
            None => whole,
        }
    }

    fn paint(&self, item: &Item, canvas: &mut Canvas, seen: PixelRect) {
        match item {
            Item::Fill(area, color) => canvas.fill(*area, *color, self.opacity),
            Item::Values(level, layer, images) => {
                _ = self.paint_values(level, layer, images, canvas, seen)
            }
            Item::Quads(level, painter, images, time) if painter.extent().overlaps(seen) => {
                for quad in painter.paint(level, seen.intersection(painter.extent()), *time).quads {
                    let Some(image) = images.get(quad.picture.image) else { continue };
                    canvas.stamp(
                        &Stamp {
                            repeat: quad.repeat,
                            ..self.stamp(image, Some(quad.picture), quad.opacity)
                        },
                        quad.placement(),
                    );
                }
            }
            Item::Quads(..) => {}
            Item::Sprite { surface: Surface::Picture(part), images, placement, opacity } => {
                images.get(part.image).into_iter().for_each(|image| {
                    canvas.stamp(&self.stamp(image, Some(*part), *opacity), *placement)
                });
            }
            // Made only when it is seen, and never kept, since a level can have many large ones.
            Item::Sprite { surface, images, placement, opacity } => {
                let corners = PixelRect::new(Vec2::ZERO, surface.size().as_vec2())
                    .corners()
                    .map(|corner| placement.transform_point2(corner));
                if let Some(image) = PixelRect::around(corners)
                    .overlaps(seen)
                    .then(|| surface.bake(images, Color::WHITE, u32::MAX))
                    .flatten()
                {
                    canvas.stamp(&self.stamp(&image, None, *opacity), *placement);
                }
            }
            Item::Outline(outline) => _ = canvas.outline(outline, self.opacity),
        }
    }

    /// An IntGrid without rules, as LDtk shows it.
    fn paint_values(
        &self,
        level: &Level,
        layer: &Layer,
        images: &Images,
        canvas: &mut Canvas,
        seen: PixelRect,
    ) -> Option<()> {
        let cells = layer.cells()?;
        let values = cells.values.as_ref()?;
        let legend = level.definitions.legend_of(cells).filter(|legend| legend.bare)?;
        for (cell, value) in values.grid.within(layer.geometry.cells_under(seen)) {
            let Some(entry) = legend.entries.get(&value) else { continue };
            let area = layer.geometry.pixels_of(tilewright_level::CellRect::of_cell(cell));
            match entry.picture.and_then(|picture| Some((picture, images.get(picture.image)?))) {
                Some((picture, image)) => canvas.stamp(
                    &self.stamp(image, Some(picture), 1.0),
                    stretch(picture.size.as_vec2(), Flip::NONE, area),
                ),
                None => {
                    entry.color.into_iter().for_each(|color| canvas.fill(area, color, self.opacity))
                }
            }
        }
        Some(())
    }
}
