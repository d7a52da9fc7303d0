//! The material of every tilemap.
//!
//! It holds the tileset's texture itself. `bevy_ecs_tilemap` would keep each version of a reloaded
//! image for ever, and its array textures cannot hold large tilesets.

use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    ecs::system::SystemParam,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{
            AsBindGroup, BlendState, Extent3d, RenderPipelineDescriptor, ShaderType,
            TextureDimension, TextureFormat, TextureUsages,
        },
    },
    shader::ShaderRef,
};
use bevy_ecs_tilemap::prelude::*;
use rustc_hash::FxHashMap;

use crate::textures::is_shared;

const SHADER: &str = "embedded://bevy_tilewright/view/tiles.wgsl";
/// A material waits a frame for its texture when the renderer prepares it first.
const FRAMES_TO_PREPARE: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some() {
        embedded_asset!(app, "tiles.wgsl");
        if !app.is_plugin_added::<TilemapPlugin>() {
            app.add_plugins(TilemapPlugin);
        }
        app.add_plugins(MaterialTilemapPlugin::<TileMaterial>::default());
    } else {
        app.init_asset::<TileMaterial>();
    }
    app.init_resource::<Cache>().add_systems(Last, age_materials);
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug, Default)]
pub(super) struct TileMaterial {
    #[texture(0)]
    page: Handle<Image>,
    #[uniform(1)]
    style: QuadStyle,
}

/// What the quads of a tilemap share. See `tiles.wgsl`.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub(super) struct QuadStyle {
    pub tint: Vec4,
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
        // The key lacks the camera's `CompositingSpace`, but `Srgb` is what selects this format.
        if key.tilemap_pipeline_key.target_format == TextureFormat::Rgba8Unorm {
            fragment.shader_defs.push("SRGB_OUTPUT".into());
        }
    }
}

#[derive(Resource)]
struct Cache {
    /// Stands in for the texture that the crate insists on.
    placeholder: Handle<Image>,
    by_look: FxHashMap<(AssetId<Image>, [[u32; 4]; 2]), Handle<TileMaterial>>,
    /// Frames until the renderer surely has each new material.
    preparing: FxHashMap<AssetId<TileMaterial>, u32>,
}

impl FromWorld for Cache {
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
        Self {
            placeholder: world.resource_mut::<Assets<Image>>().add(image),
            by_look: default(),
            preparing: default(),
        }
    }
}

fn age_materials(mut cache: ResMut<Cache>) {
    let Cache { by_look, preparing, .. } = &mut *cache;
    by_look.retain(|_, handle| preparing.contains_key(&handle.id()) || is_shared(handle));
    preparing.retain(|_, frames| {
        *frames -= 1;
        *frames > 0
    });
}

#[derive(SystemParam)]
pub(super) struct Materials<'w> {
    cache: ResMut<'w, Cache>,
    assets: ResMut<'w, Assets<TileMaterial>>,
}

impl Materials<'_> {
    pub(super) fn get(&mut self, page: Handle<Image>, style: QuadStyle) -> Handle<TileMaterial> {
        let Cache { by_look, preparing, .. } = &mut *self.cache;
        let look = (
            page.id(),
            [style.tint, (style.size, style.repeat).into()]
                .map(|numbers| numbers.to_array().map(f32::to_bits)),
        );
        let make = || {
            let handle = self.assets.add(TileMaterial { page, style });
            preparing.insert(handle.id(), FRAMES_TO_PREPARE);
            handle
        };
        by_look.entry(look).or_insert_with(make).clone()
    }

    pub(super) fn is_ready(&self, material: &Handle<TileMaterial>) -> bool {
        !self.cache.preparing.contains_key(&material.id())
    }

    pub(super) fn placeholder(&self) -> TilemapTexture {
        TilemapTexture::TextureContainer(self.cache.placeholder.clone())
    }
}
