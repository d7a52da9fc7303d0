use glam::Vec2;
use tiled::ObjectShape;
use tilewright_level::{KeyMaker, Located, Object, Shape};

use super::{
    gids::Gids,
    notes::{ObjectNote, Xml},
    properties,
};

/// `tiled` merges a template into its instances, but picks the wrong tile for it.
pub(super) struct Template {
    pub xml: Xml,
    pub gid: Option<u32>,
    pub gids: Gids,
}

/// Everything but the tile.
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
        ObjectShape::Text { text, width, height, .. } => {
            (Shape::Text(text.clone()), Vec2::new(*width, *height))
        }
        ObjectShape::Polyline { points } => (Shape::Polyline(corners(points)), Vec2::ZERO),
        ObjectShape::Polygon { points } => (Shape::Polygon(corners(points)), Vec2::ZERO),
        ObjectShape::Point(..) => (Shape::Point, Vec2::ZERO),
    };
    let value = Object {
        key: keys
            .next(&note.id.map_or_else(|| format!("name:{}", object.name), |id| id.to_string())),
        name: object.name.clone(),
        class: object.user_type.clone(),
        position: Vec2::new(object.x, object.y),
        size,
        pivot: Vec2::ZERO,
        rotation: object.rotation,
        visible: object.visible,
        opacity: object.opacity.clamp(0.0, 1.0),
        shape,
        art: None,
        tags: Vec::new(),
        properties: properties::convert(&object.properties),
    };
    Located { value, source: note.source.clone() }
}
