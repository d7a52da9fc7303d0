//! What the examples share.

use avian2d::prelude::*;
use bevy::{app::PluginGroupBuilder, prelude::*};

/// Bevy's plugins, with `example_levels` as the asset folder and sharp pixels.
pub fn bevy_plugins() -> PluginGroupBuilder {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../example_levels").to_owned();
    DefaultPlugins.set(AssetPlugin { file_path, ..default() }).set(ImagePlugin::default_nearest())
}

/// Avian's plugins, for cells of 16 pixels. Bodies move smoothly between its steps.
pub fn physics_plugins() -> PluginGroupBuilder {
    PhysicsPlugins::default()
        .with_length_unit(16.0)
        .set(PhysicsInterpolationPlugin::interpolate_all())
}

/// Where the arrow keys point, from -1 to 1 on each axis.
pub fn arrows(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    Vec2::new(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp))
}

/// The village from Tiled, or from LDtk if the example was given the argument `ldtk`.
pub fn village() -> &'static str {
    match std::env::args().any(|argument| argument == "ldtk") {
        true => "village/village.ldtk",
        false => "village/village.world",
    }
}

/// A line of text across the top of the window.
pub fn caption(words: &str) -> impl Bundle + use<> {
    let node = Node { width: percent(100), padding: px(6).all(), ..default() };
    let look = (TextFont::from_font_size(16.0), BackgroundColor(Color::BLACK.with_alpha(0.85)));
    (Text::new(words), Node { align_self: AlignSelf::Start, ..node }, look)
}

/// A camera's transform that shows each pixel this many times as large.
pub fn zoomed(factor: f32) -> Transform {
    Transform::from_scale(Vec3::new(1.0 / factor, 1.0 / factor, 1.0))
}
