//! How each plugin is set up and shows a level, with its defaults.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::{
    IntGridRendering, LdtkPlugin, LdtkSettings, LdtkWorldBundle, LevelEvent, LevelSelection,
};
use bevy_ecs_tiled::prelude::{
    MapCreated, TiledEvent, TiledMap, TiledMapLayerZOffset, TiledPlugin, TiledPluginConfig,
    TilemapAnchor,
};
use bevy_tilewright::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Side {
    Tilewright,
    BevyEcsTiled,
    BevyEcsLdtk,
}

/// How often the plugin has said that it shows a new version of a level.
#[derive(Resource, Default)]
pub struct Versions(pub usize);

impl Side {
    pub fn peer_for(file: &Path) -> Self {
        if crate::stage::is_ldtk(file) { Self::BevyEcsLdtk } else { Self::BevyEcsTiled }
    }

    pub fn add_plugin(self, app: &mut App) {
        app.init_resource::<Versions>();
        match self {
            Self::Tilewright => app
                .add_plugins(TilewrightPlugin)
                .add_observer(|_: On<LevelReady>, mut seen: ResMut<Versions>| seen.0 += 1)
                .add_observer(|_: On<LevelReloaded>, mut seen: ResMut<Versions>| seen.0 += 1),
            Self::BevyEcsTiled => app
                .add_plugins(TiledPlugin(TiledPluginConfig {
                    tiled_types_export_file: None,
                    ..default()
                }))
                .add_systems(Last, count_maps),
            // Neither side draws the colours of an IntGrid.
            Self::BevyEcsLdtk => app
                .add_plugins(LdtkPlugin)
                .insert_resource(LevelSelection::index(0))
                .insert_resource(LdtkSettings {
                    int_grid_rendering: IntGridRendering::Invisible,
                    ..default()
                })
                .add_systems(Last, count_levels),
        };
    }

    /// Spawns a level of `size` pixels with its middle on the origin.
    pub fn spawn(self, world: &mut World, name: PathBuf, size: Vec2) -> Entity {
        let server = world.resource::<AssetServer>().clone();
        match self {
            Self::Tilewright => world.spawn((LevelRoot(server.load(name)), Centered)),
            Self::BevyEcsTiled => {
                // By default, its eleventh layer from the top is out of the camera's range.
                world.spawn((
                    TiledMap(server.load(name)),
                    TilemapAnchor::Center,
                    TiledMapLayerZOffset(1.0),
                ))
            }
            Self::BevyEcsLdtk => world.spawn(LdtkWorldBundle {
                ldtk_handle: server.load(name).into(),
                transform: Transform::from_translation((-size / 2.0).extend(0.0)),
                ..default()
            }),
        }
        .id()
    }
}

fn count_maps(mut created: MessageReader<TiledEvent<MapCreated>>, mut seen: ResMut<Versions>) {
    seen.0 += created.read().count();
}

fn count_levels(mut events: MessageReader<LevelEvent>, mut seen: ResMut<Versions>) {
    seen.0 += events.read().filter(|event| matches!(event, LevelEvent::Spawned(_))).count();
}
