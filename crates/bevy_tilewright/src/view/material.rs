//! The material of every tilemap.
//!
//! It holds the tileset's texture itself. `bevy_ecs_tilemap` would keep each version of a reloaded
//! image for ever, and its array textures cannot hold large tilesets.

use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    ecs::system::SystemParam,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_asset::prepare_assets,
        render_resource::{
            AsBindGroup, BlendState, Extent3d, RenderPipelineDescriptor, ShaderType,
            TextureDimension, TextureFormat, TextureUsages,
        },
        texture::GpuImage,
    },
    shader::ShaderRef,
};
use bevy_ecs_tilemap::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    steps::{Phase, Step},
    textures::is_shared,
};

const SHADER: &str = "embedded://bevy_tilewright/view/tiles.wgsl";

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some() {
        embedded_asset!(app, "tiles.wgsl");
        if !app.is_plugin_added::<TilemapPlugin>() {
            app.add_plugins(TilemapPlugin);
        }
        app.add_plugins(MaterialTilemapPlugin::<TileMaterial>::default());
        let early = upload_images
            .after(RenderSystems::ExtractCommands)
            .before(RenderSystems::PrepareAssets);
        app.sub_app_mut(RenderApp).add_systems(Render, early);
    } else {
        app.init_asset::<TileMaterial>();
    }
    app.init_resource::<Placeholder>()
        .init_resource::<Cache>()
        .add_systems(Step::Draw, forget_unused.in_set(Phase::Tidying));
}

/// The crate does not order its materials after their textures, so a new one would be blank for a frame.
fn upload_images(world: &mut World) {
    _ = world.run_system_cached(prepare_assets::<GpuImage>);
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug, Default)]
#[bind_group_data(Quads)]
pub(super) struct TileMaterial {
    #[texture(0)]
    page: Handle<Image>,
    #[uniform(1)]
    style: QuadStyle,
    quads: Quads,
}

/// Picks one of two shaders, since the short one fills pixels a fifth faster on a software GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Quads {
    #[default]
    Plain,
    /// They may be turned, repeat, or reach out of their image.
    Unusual,
}

impl From<&TileMaterial> for Quads {
    fn from(material: &TileMaterial) -> Self {
        material.quads
    }
}

/// What the quads of a tilemap share. See `tiles.wgsl`.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub(super) struct QuadStyle {
    pub size: Vec2,
    pub repeat: Vec2,
}

impl MaterialTilemap for TileMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(descriptor: &mut RenderPipelineDescriptor, key: MaterialTilemapKey<Self>) {
        // A level that is mirrored by its transform stays visible.
        descriptor.primitive.cull_mode = None;
        let Some(fragment) = &mut descriptor.fragment else { return };
        for target in fragment.targets.iter_mut().flatten() {
            target.blend = Some(BlendState::ALPHA_BLENDING);
        }
        if key.bind_group_data == Quads::Unusual {
            descriptor.vertex.shader_defs.push("UNUSUAL".into());
            fragment.shader_defs.push("UNUSUAL".into());
        }
        // The key lacks the camera's `CompositingSpace`, but `Srgb` is what selects this format.
        if key.tilemap_pipeline_key.target_format == TextureFormat::Rgba8Unorm {
            fragment.shader_defs.push("SRGB_OUTPUT".into());
        }
    }
}

/// Stands in for the texture that the crate insists on.
#[derive(Resource)]
pub(super) struct Placeholder(Handle<Image>);

impl Placeholder {
    pub(super) fn texture(&self) -> TilemapTexture {
        TilemapTexture::TextureContainer(self.0.clone())
    }
}

impl FromWorld for Placeholder {
    fn from_world(world: &mut World) -> Self {
        let two_layers = Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let mut image = Image::new_fill(
            two_layers,
            TextureDimension::D2,
            &[0; 4],
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        Self(world.resource_mut::<Assets<Image>>().add(image))
    }
}

#[derive(Resource, Default)]
struct Cache {
    by_look: FxHashMap<(AssetId<Image>, [u32; 4], Quads), Handle<TileMaterial>>,
}

fn forget_unused(mut cache: ResMut<Cache>) {
    cache.by_look.retain(|_, handle| is_shared(handle));
}

#[derive(SystemParam)]
pub(super) struct Materials<'w> {
    cache: ResMut<'w, Cache>,
    assets: ResMut<'w, Assets<TileMaterial>>,
}

impl Materials<'_> {
    pub(super) fn get(
        &mut self,
        page: Handle<Image>,
        style: QuadStyle,
        quads: Quads,
    ) -> Handle<TileMaterial> {
        let look =
            (page.id(), Vec4::from((style.size, style.repeat)).to_array().map(f32::to_bits), quads);
        self.cache
            .by_look
            .entry(look)
            .or_insert_with(|| self.assets.add(TileMaterial { page, style, quads }))
            .clone()
    }
}
