//! Decides what a Tilewright level draws, where and in which order.
//!
//! Flips, offsets, opacity and order are settled here, so that a renderer only has to put
//! rectangles of images on the screen.

mod art;
mod batch;
mod images;
mod sprites;
mod tiles;

pub use art::{ENEMY_FRAME_SIZE, ENEMY_FRAMES, enemy_sheet};
pub use batch::batches;
pub use image::RgbaImage;
pub use images::{Decoder, Images, MAX_IMAGE_PIXELS, cut};
pub use sprites::{SpriteDraw, image_layer_sprite, object_sprite, objects_in_draw_order};
pub use tiles::{DrawList, Quad, TilePainter};
