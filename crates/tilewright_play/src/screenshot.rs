//! Plays a number of frames without a window, and saves the last.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    app::{PluginGroupBuilder, ScheduleRunnerPlugin},
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_tilewright::{
    import::{has_extension, write_atomically},
    prelude::*,
};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::VIEW_SIZE;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Frames in which time stands still, while shaders, textures and glyphs reach the renderer.
const SETTLING_FRAMES: u32 = 6;

/// So that a slip cannot put a picture in place of a level.
pub(crate) fn name_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|file| {
        has_extension(&file, &["png"]).then_some(file).ok_or("it has to end in `.png`")
    })
}

pub(crate) fn set_up(app: &mut App, plugins: PluginGroupBuilder, out: PathBuf, frames: u32) {
    let plugins = plugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<WinitPlugin>();
    app.add_plugins((plugins, ScheduleRunnerPlugin::default()));
    let canvas =
        Image::new_target_texture(VIEW_SIZE.x, VIEW_SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
    app.insert_resource(Shot { out, canvas, frames })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
        .add_systems(Startup, aim_camera)
        .add_systems(Last, count_frames);
}

#[derive(Resource)]
struct Shot {
    out: PathBuf,
    canvas: Handle<Image>,
    frames: u32,
}

fn aim_camera(mut commands: Commands, camera: Single<(Entity, &mut Camera)>, shot: Res<Shot>) {
    let (entity, mut camera) = camera.into_inner();
    commands.entity(entity).insert(RenderTarget::from(shot.canvas.clone()));
    // Only the last frames are worth drawing.
    camera.is_active = false;
}

fn count_frames(
    mut commands: Commands,
    level: Single<(&LevelFaults, Has<SpawnedLevel>)>,
    mut camera: Single<&mut Camera>,
    mut clock: ResMut<TimeUpdateStrategy>,
    shot: Res<Shot>,
    mut frame: Local<u64>,
) {
    let (faults, ready) = *level;
    if !ready {
        if faults.errors().next().is_some() {
            commands.write_message(AppExit::error());
        }
        return;
    }
    let settled = frame.checked_sub(shot.frames.into());
    *clock =
        TimeUpdateStrategy::ManualDuration(if settled.is_none() { FRAME } else { Duration::ZERO });
    camera.is_active = settled.is_some();
    if settled == Some(SETTLING_FRAMES.into()) {
        commands.spawn(Screenshot::image(shot.canvas.clone())).observe(save_and_exit);
    }
    *frame += 1;
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    shot: Res<Shot>,
    mut exit: MessageWriter<AppExit>,
) {
    exit.write(match save(captured.image.clone(), &shot.out) {
        Ok(()) => AppExit::Success,
        Err(error) => {
            eprintln!("error: cannot write `{}`: {error}", shot.out.display());
            AppExit::error()
        }
    });
}

fn save(image: Image, out: &Path) -> io::Result<()> {
    let pixels = image.try_into_dynamic().map_err(io::Error::other)?.into_rgb8();
    write_atomically(out, |file| {
        let mut writer = BufWriter::new(file);
        pixels.write_to(&mut writer, image::ImageFormat::Png).map_err(io::Error::other)?;
        writer.flush()
    })
}
