//! Decides what a Tilewright level draws, where and in which order.
//!
//! Flips, offsets, opacity and order are settled here, so that a renderer only has to put
//! rectangles of images on the screen. [`Scene`] is such a renderer, without a GPU.

mod art;
mod batch;
mod canvas;
mod formats;
mod image_layer;
mod images;
mod inspection;
mod outlines;
mod painter;
mod quad;
mod reduced;
mod routes;
mod scene;
mod sprites;
mod surface;
mod text;
mod tiles;

pub use art::{ENEMY_FRAME_SIZE, ENEMY_FRAMES, enemy_sheet};
pub use batch::batches;
pub use canvas::View;
pub use image::RgbaImage;
pub use images::{Decoder, Images, MAX_IMAGE_PIXELS};
pub use inspection::{fault_outline, grid_outlines, role_outlines};
pub use outlines::Outline;
pub use painter::{DrawList, Look, Painter};
pub use quad::{MAX_QUAD_SIDE, Quad};
pub use reduced::Reduced;
pub use routes::route_outlines;
pub use scene::{Scene, SceneOptions, canvas_of};
pub use sprites::{SpriteDraw, object_sprite, objects_in_draw_order};
pub use surface::{MAX_SURFACE_PIXELS, Surface};
pub use text::font_suits;
