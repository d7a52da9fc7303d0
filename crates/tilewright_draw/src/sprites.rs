//! What objects and image layers draw.

use std::time::Duration;

use glam::Vec2;
use tilewright_level::{
    Art, Content, Fit, Flip, Layer, Level, Located, Object, ObjectOrder, Orientation, Picture,
};

use crate::tiles::frame_at;

/// A picture that is scaled and turned freely, with its owner's position as the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteDraw {
    /// Its pixels.
    pub picture: Picture,
    /// Its size in the level's pixels.
    pub size: Vec2,
    /// Where the origin is, as a fraction of the size from the top left.
    pub pivot: Vec2,
    /// How it is mirrored.
    pub flip: Flip,
    /// Its own opacity. The layer's comes on top.
    pub opacity: f32,
    /// When an animation next changes it.
    pub valid_until: Option<Duration>,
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

/// What the game draws for an object at `time`. Shapes, text and markers draw nothing.
pub fn object_sprite(level: &Level, object: &Object, time: Duration) -> Option<SpriteDraw> {
    let plain = |picture| SpriteDraw {
        picture,
        size: object.size,
        pivot: object.pivot,
        flip: Flip::NONE,
        opacity: object.opacity,
        valid_until: None,
    };
    let sprite = match object.art.filter(|_| level.header.orientation == Orientation::Orthogonal)? {
        Art::Tile(tile) => {
            let tileset = level
                .definitions
                .tilesets
                .get(tile.tileset())
                .filter(|tileset| !tileset.markers)?;
            let (id, valid_until) = frame_at(tileset, tile.id(), time);
            let picture = tileset.picture(id)?;
            let pivot = object.pivot - tileset.draw_offset.as_vec2() / picture.size.as_vec2();
            SpriteDraw { pivot, flip: tile.flip(), valid_until, ..plain(picture) }
        }
        Art::Picture(picture, fit) => {
            let natural = picture.size.as_vec2();
            let size = match fit {
                Fit::Stretch => object.size,
                Fit::Inside => natural * (object.size / natural).min_element(),
                Fit::Original => natural,
            };
            SpriteDraw { size, ..plain(picture) }
        }
    };
    (sprite.picture.size.min_element() > 0).then_some(sprite)
}

/// What an image layer draws, from its offset.
pub fn image_layer_sprite(layer: &Layer) -> Option<SpriteDraw> {
    let Content::Image(image) = &layer.content else { return None };
    let picture = image.picture?;
    let size = picture.size.as_vec2() * image.scale;
    Some(SpriteDraw {
        picture,
        size,
        pivot: Vec2::ZERO,
        flip: Flip::NONE,
        opacity: 1.0,
        valid_until: None,
    })
}
