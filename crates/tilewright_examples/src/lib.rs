//! What the examples share.

use bevy::{app::PluginGroupBuilder, prelude::*};

/// Bevy's plugins, with `example_levels` as the asset folder and sharp pixels.
pub fn bevy_plugins() -> PluginGroupBuilder {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../example_levels").to_owned();
    DefaultPlugins.set(AssetPlugin { file_path, ..default() }).set(ImagePlugin::default_nearest())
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
