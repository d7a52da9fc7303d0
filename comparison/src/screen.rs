//! An app that renders to an image, and whose frames are run by hand.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use bevy::{
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        render_resource::{
            BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo,
            TexelCopyBufferLayout, TextureFormat, TextureUsages,
        },
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use image::RgbaImage;

use crate::{Result, side::Side};

/// A row of it is a multiple of 256 bytes, as a copy from the GPU needs.
pub const SIZE: UVec2 = UVec2::new(640, 360);

pub struct Screen {
    pub app: App,
    camera: Entity,
    canvas: Handle<Image>,
}

impl Screen {
    /// Its clock stands still.
    pub fn new(side: Side, assets: &Path) -> Self {
        let file_path = assets.display().to_string();
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() })
            .set(ImagePlugin::default_nearest())
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        side.add_plugin(&mut app);
        app.finish();
        app.cleanup();
        let mut canvas =
            Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
        canvas.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
        let camera = (Camera2d, Msaa::Off, RenderTarget::from(canvas.clone()));
        Self { camera: app.world_mut().spawn(camera).id(), app, canvas }
    }

    /// `scale` is the level's pixels for each of the screen's.
    pub fn look_at(&mut self, point: Vec2, scale: f32) {
        let eye =
            Transform::from_translation(point.extend(0.0)).with_scale(Vec3::new(scale, scale, 1.0));
        self.app.world_mut().entity_mut(self.camera).insert(eye);
    }

    /// Runs a frame, and returns how long it took with the GPU's work.
    pub fn frame(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.app.update();
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        Ok(start.elapsed())
    }

    /// What the last frame drew. Bevy's screenshots come frames later.
    pub fn picture(&self) -> Result<RgbaImage> {
        let world = self.app.sub_app(RenderApp).world();
        let device = world.resource::<RenderDevice>();
        let canvas = world.resource::<RenderAssets<GpuImage>>().get(&self.canvas);
        let texture = &canvas.ok_or("nothing was drawn")?.texture;
        let buffer = device.create_buffer(&BufferDescriptor {
            label: None,
            size: u64::from(SIZE.element_product()) * 4,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(SIZE.x * 4), ..default() };
        let mut copy = device.create_command_encoder(&default());
        copy.copy_texture_to_buffer(
            texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        world.resource::<RenderQueue>().submit([copy.finish()]);
        buffer.slice(..).map_async(MapMode::Read, drop);
        device.poll(PollType::wait_indefinitely())?;
        let bytes = buffer.slice(..).get_mapped_range().to_vec();
        Ok(RgbaImage::from_raw(SIZE.x, SIZE.y, bytes).ok_or("the picture is too small")?)
    }
}
