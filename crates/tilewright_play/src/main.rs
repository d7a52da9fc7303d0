//! The `tilewright-play` program: any level, with no game code.

mod camera;
mod desk;
mod screenshot;
mod source;
mod startup_failure;

use std::{io::Write, path::PathBuf, process::ExitCode};

use bevy::{
    asset::{AssetMetaCheck, UnapprovedPathMode},
    log::LogPlugin,
    prelude::*,
};
use bevy_tilewright::{level::printable, prelude::*};
use clap::{CommandFactory, Parser};

const VIEW_SIZE: UVec2 = UVec2::new(1280, 720);

/// Plays a Tiled or LDtk level, and shows each save at once.
///
/// The window lists its keys. Tab switches levels, 1 to 9 switch layers, and N jumps to each fault.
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
    #[arg(long, value_name = "OUT.png", value_parser = screenshot::name_parser())]
    screenshot: Option<PathBuf>,
    /// How many frames of 1/60 s to play before the picture
    #[arg(long, value_name = "N", default_value_t = 0, requires = "screenshot")]
    frames: u32,
    /// Print the script that completes these options in a shell, and exit
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,
}

fn main() -> ExitCode {
    startup_failure::explain_panics();
    let arguments = Arguments::parse();
    match arguments.completions.map_or_else(|| play(arguments), write_completions) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(_)) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {}", printable(&message));
            ExitCode::FAILURE
        }
    }
}

fn write_completions(shell: clap_complete::Shell) -> Result<AppExit, String> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tilewright-play", &mut script);
    std::io::stdout().write_all(&script).map_err(|error| error.to_string())?;
    Ok(AppExit::Success)
}

fn play(arguments: Arguments) -> Result<AppExit, String> {
    let (mut app, has_window) = (App::new(), arguments.screenshot.is_none());
    let file = match &arguments.file {
        Some(file) => source::serve_disk(&mut app, file)
            .map_err(|error| format!("cannot open `{}`: {error}", file.display()))?,
        None => source::serve_example(&mut app),
    };
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            watch_for_changes_override: Some(arguments.file.is_some() && has_window),
            // The user's own files are played wherever they lie.
            unapproved_path_mode: UnapprovedPathMode::Allow,
            meta_check: AssetMetaCheck::Never,
            ..default()
        })
        .set(LogPlugin { filter: "error,bevy_tilewright=warn".to_owned(), ..default() });

    match arguments.screenshot {
        Some(out) => screenshot::set_up(&mut app, plugins, out, arguments.frames),
        None => {
            let window = Window { resolution: VIEW_SIZE.into(), ..default() };
            app.add_plugins(
                plugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            );
        }
    }
    app.add_plugins((TilewrightPlugin, camera::plugin))
        .insert_resource(Overlays { routes: arguments.paths, diagnostics: true, ..default() })
        .add_systems(Startup, set_pen_and_font)
        .add_observer(play_waves_again);
    if has_window {
        app.add_plugins(desk::plugin);
    }

    let root = source::open(app.world().resource(), &file);
    let mut root = app.world_mut().spawn(root);
    if let Some(name) = arguments.level {
        root.insert(SelectLevel(name));
    }
    Ok(app.run())
}

/// Bevy's own font has only ASCII, and names in levels have more.
fn set_pen_and_font(mut gizmos: ResMut<GizmoConfigStore>, mut fonts: ResMut<Assets<Font>>) {
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 3.0;
    _ = fonts.insert(AssetId::default(), Font::from_bytes(dejavu::sans::regular().to_vec()));
}

fn play_waves_again(cleared: On<WavesCleared>, mut commands: Commands) {
    commands.entity(cleared.entity).insert(Waves::default());
}
