//! An app that renders to an image, and whose frames are run by hand.

use std::path::Path;

use bevy::{
    camera::{CompositingSpace, RenderTarget},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_tilewright::prelude::*;

#[derive(Resource, Default)]
struct Changes(u32);

/// The app, its camera and the image. It panics where there is no GPU.
pub fn app(assets: &Path, size: UVec2) -> (App, Entity, Handle<Image>) {
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            file_path: assets.display().to_string(),
            watch_for_changes_override: Some(false),
            ..default()
        })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<WinitPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, TilewrightPlugin))
        .init_resource::<Changes>()
        .add_observer(|_: On<LevelReady>, mut changes: ResMut<Changes>| changes.0 += 1)
        .add_observer(|_: On<LevelReloaded>, mut changes: ResMut<Changes>| changes.0 += 1);
    app.finish();
    app.cleanup();
    let canvas = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
    let camera = app
        .world_mut()
        .spawn((Camera2d, Msaa::Off, CompositingSpace::Srgb, RenderTarget::from(canvas.clone())))
        .id();
    (app, camera, canvas)
}

/// Includes the GPU's work.
pub fn frame(app: &mut App) {
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
}

/// Spawns a level, and runs frames until it is drawn.
pub fn show(app: &mut App, name: &str) -> Entity {
    let level = app.world().resource::<AssetServer>().load(name.to_owned());
    let root = app.world_mut().spawn((LevelRoot(level), EnemySpawner::OFF)).id();
    wait_for_change(app);

    root
}

pub fn wait_for_change(app: &mut App) {
    let (before, start) = (app.world().resource::<Changes>().0, std::time::Instant::now());
    while app.world().resource::<Changes>().0 == before {
        assert!(start.elapsed().as_secs() < 120, "the level never came");
        frame(app);
    }
}
