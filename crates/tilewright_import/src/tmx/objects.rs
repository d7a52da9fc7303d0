use glam::Vec2;
use tiled::{HorizontalAlignment, ObjectShape, VerticalAlignment};
use tilewright_level::{Align, Color, KeyMaker, Located, Object, Shape, Text};

use super::{
    gids::Gids,
    notes::{ObjectNote, Xml},
    properties,
};

/// `tiled` merges a template into its instances, apart from the tile and the properties.
pub(super) struct Template {
    pub xml: Xml,
    pub object: ObjectNote,
    pub gids: Gids,
}

/// Tiled's colour for objects whose layer has none.
pub(super) const PLAIN_COLOR: Color = Color::from_array([160, 160, 164, 255]);

/// Everything but the tile and what is inherited.
pub(super) fn convert(
    object: &tiled::ObjectData,
    note: &ObjectNote,
    keys: &mut KeyMaker,
) -> Located<Object> {
    let corners = |points: &[(f32, f32)]| points.iter().copied().map(Vec2::from).collect();
    let (shape, size) = match &object.shape {
        ObjectShape::Rect { width, height } => (Shape::Rectangle, Vec2::new(*width, *height)),
        ObjectShape::Ellipse { width, height } => (Shape::Ellipse, Vec2::new(*width, *height)),
        ObjectShape::Capsule { width, height } => (Shape::Capsule, Vec2::new(*width, *height)),
        ObjectShape::Text {
            text,
            width,
            height,
            font_family,
            pixel_size,
            wrap,
            color,
            bold,
            italic,
            underline,
            strikeout,
            halign,
            valign,
            ..
        } => {
            let text = Text {
                content: text.clone(),
                font_family: font_family.clone(),
                size: u32::try_from(*pixel_size).unwrap_or(u32::MAX),
                color: properties::color(*color),
                wrap: *wrap,
                bold: *bold,
                italic: *italic,
                underline: *underline,
                strikeout: *strikeout,
                horizontal: match halign {
                    HorizontalAlignment::Left => Align::Start,
                    HorizontalAlignment::Center => Align::Center,
                    HorizontalAlignment::Right => Align::End,
                    HorizontalAlignment::Justify => Align::Justify,
                },
                vertical: match valign {
                    VerticalAlignment::Top => Align::Start,
                    VerticalAlignment::Center => Align::Center,
                    VerticalAlignment::Bottom => Align::End,
                },
            };
            (Shape::Text(text.into()), Vec2::new(*width, *height))
        }
        ObjectShape::Polyline { points } => (Shape::Polyline(corners(points)), Vec2::ZERO),
        ObjectShape::Polygon { points } => (Shape::Polygon(corners(points)), Vec2::ZERO),
        ObjectShape::Point(..) => (Shape::Point, Vec2::ZERO),
    };
    let value = Object {
        key: keys.next_or_named(note.id, &object.name),
        name: object.name.clone(),
        class: object.user_type.clone(),
        position: Vec2::new(object.x, object.y),
        size,
        pivot: Vec2::ZERO,
        rotation: object.rotation,
        visible: object.visible,
        opacity: object.opacity.clamp(0.0, 1.0),
        shape,
        color: PLAIN_COLOR,
        art: None,
        tags: Vec::new(),
        properties: note.properties.clone(),
    };
    Located { value, source: note.source.clone() }
}
