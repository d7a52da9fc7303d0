//! The `tilewright-play` program: any level, with no game code.

mod camera;
mod controls;

mod screenshot;
mod source;

use std::{path::PathBuf, process::ExitCode};

use bevy::{
    asset::{AssetMetaCheck, AssetPath, UnapprovedPathMode},
    log::LogPlugin,
    prelude::*,
};
use bevy_tilewright::{level::printable, prelude::*};
use clap::Parser;

const VIEW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Plays a Tiled or LDtk level, and shows each save at once.
///
/// Drag, or use the arrow keys or WASD, to pan. The wheel, + and - zoom. Space pauses, and 0 fits
/// the view again. P, G, R and C show the paths, the grid, the roles and the colliders.
#[derive(Parser)]
#[command(name = "tilewright-play", version)]
struct Arguments {
    /// A level (.tmx, .tmj, .world, .ldtk, .txt). Without one, the example plays
    file: Option<PathBuf>,
    /// The level of a project or world to play, instead of the first
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Start with the paths shown
    #[arg(long)]
    paths: bool,
    /// Save a picture and exit, without opening a window
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// How many frames of 1/60 s to play before the picture
    #[arg(long, value_name = "N", default_value_t = 0, requires = "screenshot")]
    frames: u32,
}

fn main() -> ExitCode {
    match play(Arguments::parse()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(_)) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {}", printable(&message));
            ExitCode::FAILURE
        }
    }
}

fn play(arguments: Arguments) -> Result<AppExit, String> {
    let mut app = App::new();
    let file = match &arguments.file {
        Some(file) => source::serve_disk(&mut app, file)
            .map_err(|error| format!("cannot open `{}`: {error}", file.display()))?,
        None => source::serve_example(&mut app),
    };
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            watch_for_changes_override: Some(
                arguments.file.is_some() && arguments.screenshot.is_none(),
            ),
            // The user's own files are played wherever they lie.
            unapproved_path_mode: UnapprovedPathMode::Allow,
            meta_check: AssetMetaCheck::Never,
            ..default()
        })
        .set(LogPlugin { filter: "error,bevy_tilewright=warn".to_owned(), ..default() });
    match arguments.screenshot {
        Some(out) => screenshot::set_up(&mut app, plugins, out, arguments.frames),
        None => {
            refuse_without_display()?;
            let title = format!("{} - Tilewright", file.file_name().unwrap_or_default().display());
            let window = Window { title, resolution: VIEW_SIZE.into(), ..default() };
            app.add_plugins((
                plugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
                controls::plugin,
            ));
        }
    }
    app.add_plugins((TilewrightPlugin, camera::plugin))
        .insert_resource(Overlays { routes: arguments.paths, diagnostics: true, ..default() })
        .add_observer(play_waves_again);

    app.world_mut()
        .resource_mut::<GizmoConfigStore>()
        .config_mut::<DefaultGizmoConfigGroup>()
        .0
        .line
        .width = 3.0;
    let level = app
        .world()
        .resource::<AssetServer>()
        .load(AssetPath::from_path_buf(file).with_source(source::NAME));
    let mut root = app.world_mut().spawn(LevelRoot(level));
    if let Some(name) = arguments.level {
        root.insert(SelectLevel(name));
    }
    Ok(app.run())
}

fn play_waves_again(cleared: On<WavesCleared>, mut commands: Commands) {
    commands.entity(cleared.entity).insert(Waves::default());
}

fn refuse_without_display() -> Result<(), String> {
    if cfg!(target_os = "linux")
        && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty())
    {
        return Err(
            "there is no display to open a window on; `--screenshot OUT.png` needs none".to_owned()
        );
    }
    Ok(())
}
