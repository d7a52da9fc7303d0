use glam::UVec2;
use image::RgbaImage;

/// The size of one frame of the built-in enemy, in pixels.
pub const ENEMY_FRAME_SIZE: UVec2 = UVec2::splat(16);
/// The frames of its walk.
pub const ENEMY_FRAMES: u32 = 4;

/// The built-in enemy: a row of frames each for east, north, west and south.
pub fn enemy_sheet() -> RgbaImage {
    image::load_from_memory(include_bytes!("../art/enemy.png"))
        .expect("the built-in sheet is a PNG")
        .into_rgba8()
}
