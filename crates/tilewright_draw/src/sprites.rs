//! What objects draw.

use std::time::Duration;

use glam::{Affine2, Vec2};
use tilewright_level::{
    Art, Content, Definitions, Fit, Flip, Layer, Located, Object, ObjectOrder, Picture, PixelRect,
    Placement, Shape, Tile,
};

use crate::{Look, Surface, quad::stretch, tiles::frame_at};

/// An object's pixels, and where they lie around its position before it is turned.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteDraw {
    /// Its pixels.
    pub surface: Surface,
    /// What they are stretched over, with the object's pivot at the origin.
    pub area: PixelRect,
    /// How it is mirrored.
    pub flip: Flip,
    /// When an animation next changes it.
    pub valid_until: Option<Duration>,
}

impl SpriteDraw {
    /// From the surface's pixels to the layer's.
    pub(crate) fn placement(&self, layer: &Layer, object: &Object) -> Affine2 {
        pose(layer, object) * stretch(self.surface.size().as_vec2(), self.flip, self.area)
    }
}

/// From around an object's pivot to its layer's pixels.
fn pose(layer: &Layer, object: &Object) -> Affine2 {
    Affine2::from_angle_translation(
        object.rotation.to_radians(),
        layer.geometry.project(object.position),
    )
}

/// A layer's objects, back to front.
pub fn objects_in_draw_order(layer: &Layer) -> Vec<&Located<Object>> {
    let mut objects: Vec<_> = layer.objects().iter().collect();
    if matches!(&layer.content, Content::Objects(objects) if objects.order == ObjectOrder::TopDown)
    {
        objects.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    }
    objects
}

/// What is drawn for an object at `time`: its tile, picture or text. A bare shape draws nothing.
pub fn object_sprite(
    definitions: &Definitions,
    object: &Object,
    look: Look,
    time: Duration,
) -> Option<SpriteDraw> {
    let still = |surface, size: Vec2| SpriteDraw {
        surface,
        area: PixelRect::new(-size * object.pivot, size),
        flip: Flip::NONE,
        valid_until: None,
    };
    let sprite = match (object.art, &object.shape) {
        (Some(Art::Tile(tile)), _) => of_tile(definitions, object, tile, look, time)?,
        (Some(Art::Picture(picture, fit)), _) => {
            let (surface, size) = fitted(picture, fit, object);
            still(surface, size)
        }
        (None, Shape::Text(text)) => {
            let room = object.size.ceil().as_uvec2();
            let inked = crate::text::inked(text, room)?;
            let surface = Surface::Text {
                text: text.clone(),
                room,
                corner: inked.min.as_uvec2(),
                size: inked.size().as_uvec2(),
            };
            SpriteDraw { area: inked, ..still(surface, object.size) }
        }
        (None, _) => return None,
    };
    let size = sprite.area.size();
    (size.is_finite() && size.cmpne(Vec2::ZERO).all() && sprite.surface.is_drawable())
        .then_some(sprite)
}

fn of_tile(
    definitions: &Definitions,
    object: &Object,
    tile: Tile,
    look: Look,
    time: Duration,
) -> Option<SpriteDraw> {
    let tileset = definitions
        .tilesets
        .get(tile.tileset())
        .filter(|tileset| !tileset.markers || look == Look::Editor)?;
    let (id, valid_until) = frame_at(tileset, tile.id(), time);
    let picture = tileset.picture(id)?;
    let Placement { area, flip, .. } =
        Placement::of_object(object, tileset, tile.flip(), picture.size.as_vec2())?;
    let surface =
        if flip.diagonal { Surface::Transposed(picture) } else { Surface::Picture(picture) };
    Some(SpriteDraw { surface, area, flip: Flip { diagonal: false, ..flip }, valid_until })
}

/// LDtk's tile render modes. What is cut off goes from the sides away from the pivot.
fn fitted(picture: Picture, fit: Fit, object: &Object) -> (Surface, Vec2) {
    let natural = picture.size.as_vec2();
    let cut_to = |kept: Vec2| {
        let kept = kept.round().max(Vec2::ONE).min(natural);
        let skipped = ((natural - kept) * object.pivot.clamp(Vec2::ZERO, Vec2::ONE)).as_uvec2();
        Surface::Picture(Picture {
            corner: picture.corner.saturating_add(skipped),
            size: kept.as_uvec2(),
            ..picture
        })
    };
    let ratio = object.size / natural;
    match fit {
        Fit::Stretch => (Surface::Picture(picture), object.size),
        Fit::Inside => (Surface::Picture(picture), natural * ratio.min_element()),
        Fit::Original => (Surface::Picture(picture), natural),
        Fit::Cover => (cut_to(object.size / ratio.max_element()), object.size),
        Fit::Cropped => (cut_to(object.size), object.size.min(natural)),
        Fit::Tiled(borders) => {
            (Surface::Tiled { picture, borders, size: object.size.as_uvec2() }, object.size)
        }
    }
}
