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
mod centered;
mod editing;
mod enemies;
#[cfg(feature = "error_panel")]
mod error_panel;
mod objects;
mod registration;
mod space;
mod spawned;
mod textures;
mod view;

pub use asset::LevelAsset;
use bevy::{
    asset::{AssetEventSystems, AssetTrackingSystems},
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    prelude::*,
};
pub use centered::Centered;
pub use editing::LevelEdited;
pub use enemies::{
    Enemies, Enemy, EnemyAppeared, EnemyArrived, EnemyChangedLayer, EnemyEntered, EnemyFreed,
    EnemyHid, EnemyLook, EnemySpawned, EnemySpawner, EnemyStuck, Facing, Target, WaveCleared,
    WaveStarted, Waves, WavesCleared,
};
#[cfg(feature = "error_panel")]
pub use error_panel::ErrorPanel;
pub use objects::LevelObject;
pub use registration::TilewrightApp;
pub use space::{local_to_pixel, pixel_to_local};
pub use spawned::{LevelFaults, LevelReady, LevelReloaded, LevelRoot, SelectLevel, SpawnedLevel};
pub use tilewright_check as check;
pub use tilewright_draw as draw;
pub use tilewright_import as import;
pub use tilewright_level as level;
pub use tilewright_rules as rules;

/// What most games need.
pub mod prelude {
    pub use tilewright_level::{CellRect, PathRole, Spot};
    pub use tilewright_rules::{CutOff, EditError, Edits, Forks, Paint, Patrol, Place};

    pub use crate::{
        Centered, Enemies, Enemy, EnemyAppeared, EnemyArrived, EnemyChangedLayer, EnemyEntered,
        EnemyFreed, EnemyHid, EnemyLook, EnemySpawned, EnemySpawner, EnemyStuck, Facing,
        LevelAsset, LevelEdited, LevelFaults, LevelObject, LevelReady, LevelReloaded, LevelRoot,
        SelectLevel, SpawnedLevel, Target, TilewrightApp, TilewrightPlugin, TilewrightSystems,
        WaveCleared, WaveStarted, Waves, WavesCleared,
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
    /// In `PostUpdate`: tiles are spawned where the cameras now look.
    Draw,
}

impl Plugin for TilewrightPlugin {
    fn build(&self, app: &mut App) {
        app.configure_sets(PreUpdate, TilewrightSystems::Load.after(AssetTrackingSystems))
            .configure_sets(
                PostUpdate,
                TilewrightSystems::Draw
                    .after(CameraUpdateSystems)
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::VisibilityPropagate),
            )
            .add_plugins((
                asset::plugin,
                spawned::plugin,
                editing::plugin,
                centered::plugin,
                textures::plugin,
                view::plugin,
                objects::plugin,
                enemies::plugin,
            ));
        #[cfg(feature = "error_panel")]
        app.add_plugins(error_panel::plugin);
    }
}
