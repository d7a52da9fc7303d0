//! Plays Tiled and LDtk levels in Bevy, with hot reload.
//!
//! Add [`TilewrightPlugin`] after Bevy's own plugins, and spawn a [`LevelRoot`]:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tilewright::prelude::*;
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, TilewrightPlugin)).add_systems(Startup, start).run();
//! }
//!
//! fn start(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(LevelRoot(assets.load("meadow.tmx")));
//!     commands.spawn((Camera2d, Transform::from_xyz(320.0, -176.0, 0.0)));
//! }
//! ```
//!
//! The level's top left corner is at its entity's origin, one pixel is one unit, and layer `n` is
//! at z = `n`. [`SpawnedLevel`] holds its data, on or off screen.

mod asset;
mod camera;
mod centered;
mod colliders;
mod components;
mod contents;
mod cursor;
mod depths;
mod editing;
mod enemies;
#[cfg(feature = "error_panel")]
mod error_panel;
mod following;
#[cfg(feature = "overlays")]
mod overlay;
mod registration;
mod render_layers;
mod sight;
mod space;
mod spawned;
mod steps;
mod textures;
mod view;
mod world;
mod y_sort;

use bevy::prelude::*;
pub use tilewright_check as check;
pub use tilewright_draw as draw;
pub use tilewright_generate as generate;
pub use tilewright_import as import;
pub use tilewright_level as level;
pub use tilewright_rules as rules;

pub use self::{
    prelude::*,
    registration::LevelComponent,
    space::{local_to_pixel, pixel_to_local},
    world::WorldLevel,
};

/// What most games need.
pub mod prelude {
    pub use tilewright_level::{CellRect, PathRole, PlainProperties, Spot};
    pub use tilewright_rules::{
        CollisionSettings, CollisionShape, CutOff, EditError, Edits, Forks, Paint, Patrol, Place,
        Solids,
    };

    #[cfg(feature = "error_panel")]
    pub use crate::error_panel::ErrorPanel;
    #[cfg(feature = "overlays")]
    pub use crate::overlay::Overlays;
    pub use crate::{
        TilewrightPlugin, TilewrightSystems,
        asset::LevelAsset,
        camera::{CameraBounds, CameraTarget, LevelCamera},
        centered::Centered,
        colliders::{LevelCollider, LevelColliders},
        contents::{LevelCell, LevelLayer, LevelObject, ObjectChanges, Persistent},
        cursor::Cursor,
        editing::LevelEdited,
        enemies::*,
        registration::TilewrightApp,
        spawned::{LevelFaults, LevelReady, LevelReloaded, LevelRoot, SelectLevel, SpawnedLevel},
        world::{LevelWorld, Streaming, StreamingAnchor, WorldLevels},
        y_sort::YSort,
    };
}

/// Loads, draws and reloads levels, and walks their enemies.
///
/// It needs `AssetPlugin` to have been added. Without a renderer, as under `MinimalPlugins`,
/// everything works but nothing is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct TilewrightPlugin;

/// The plugin's work in each frame, for a game's systems to be ordered against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TilewrightSystems {
    /// In `PreUpdate`: levels appear and take on what was saved.
    Load,
    /// In `FixedUpdate`: enemies walk, leave and appear. In `Update`: they are drawn between the
    /// last two ticks.
    Walk,
    /// In `PostUpdate`: each [`LevelCamera`] moves.
    Camera,
    /// In `PostUpdate`: tiles are spawned where the cameras now look.
    Draw,
}

impl Plugin for TilewrightPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(steps::plugin)
            .add_plugins((
                textures::plugin,
                registration::plugin,
                asset::plugin,
                following::plugin,
                world::plugin,
                editing::plugin,
            ))
            .add_plugins((contents::plugin, colliders::plugin, enemies::plugin, centered::plugin))
            .add_plugins((view::plugin, y_sort::plugin, render_layers::plugin, camera::plugin));
        #[cfg(feature = "overlays")]
        app.add_plugins(overlay::plugin);
        #[cfg(feature = "error_panel")]
        app.add_plugins(error_panel::plugin);
    }
}
