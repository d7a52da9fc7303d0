//! Decoded images as Bevy's textures, shared by all levels.

use std::sync::{Arc, Weak};

use bevy::{
    asset::RenderAssetUsages,
    ecs::system::SystemParam,
    image::ImageSampler,
    prelude::*,
    render::{
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        renderer::RenderDevice,
    },
};
use rustc_hash::FxHashMap;
use tilewright_draw::{Images, RgbaImage};
use tilewright_level::Picture;

/// The longest side of a texture of tiles: a place in it has to fit the 24 exact bits of an `f32`.
pub(crate) const PAGE_SIDE: u32 = 4096;

pub(super) fn plugin(app: &mut App) {
    if !app.world().contains_resource::<Assets<Image>>() {
        app.init_asset::<Image>();
    }
    app.init_resource::<Cache>().add_systems(Last, forget_unused);
}

/// By the address of the pixels, which the `Weak` keeps from being used again.
#[derive(Resource, Default)]
struct Cache(FxHashMap<usize, (Weak<RgbaImage>, FxHashMap<URect, Handle<Image>>)>);

fn forget_unused(mut cache: ResMut<Cache>) {
    cache.0.retain(|_, (pixels, _)| pixels.strong_count() > 0);
}

#[derive(SystemParam)]
pub(crate) struct Textures<'w> {
    cache: ResMut<'w, Cache>,
    assets: ResMut<'w, Assets<Image>>,
    device: Option<Res<'w, RenderDevice>>,
}

impl Textures<'_> {
    /// A texture of one picture alone, so that nothing beside it can bleed in.
    pub(crate) fn of_picture(
        &mut self,
        images: &Images,
        picture: Picture,
    ) -> Option<Handle<Image>> {
        let pixels = images.get(picture.image)?;
        // A picture can claim any size, but only what is in its image needs memory.
        let size = picture.size.min(UVec2::from(pixels.dimensions()));
        Some(
            self.cut(
                pixels,
                URect::from_corners(picture.corner, picture.corner.saturating_add(size)),
            ),
        )
    }

    /// The part of an image to draw a tile from: all of it, unless that is too large for a page.
    pub(crate) fn page_of(&self, images: &Images, picture: Picture) -> Option<URect> {
        let whole = UVec2::from(images.get(picture.image)?.dimensions());
        let side = self.longest_side().min(PAGE_SIDE);
        // Pages overlap by half, so one of them holds any tile of up to half a page.
        let aligned = picture.corner / (side / 2) * (side / 2);
        let far = picture.corner.saturating_add(picture.size);
        let min = UVec2::select(
            far.cmple(aligned.saturating_add(UVec2::splat(side))),
            aligned,
            picture.corner,
        );
        let min = UVec2::select(whole.cmple(UVec2::splat(side)), UVec2::ZERO, min);
        picture.corner.cmplt(whole).all().then(|| URect { min, max: (min + side).min(whole) })
    }

    pub(crate) fn cut(&mut self, pixels: &Arc<RgbaImage>, part: URect) -> Handle<Image> {
        let longest = self.longest_side();
        let (_, parts) = self
            .cache
            .0
            .entry(Arc::as_ptr(pixels).addr())
            .or_insert_with(|| (Arc::downgrade(pixels), default()));
        let make = || {
            self.assets.add(texture(tilewright_draw::cut(pixels, part.min, part.size(), longest)))
        };
        parts.entry(part).or_insert_with(make).clone()
    }

    /// Anything longer would be a validation error, and Bevy quits on those.
    fn longest_side(&self) -> u32 {
        self.device.as_ref().map_or(PAGE_SIDE, |device| device.limits().max_texture_dimension_2d)
    }
}

pub(crate) fn texture(pixels: RgbaImage) -> Image {
    let size =
        Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let image = Image::new(
        size,
        TextureDimension::D2,
        pixels.into_raw(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    Image { sampler: ImageSampler::nearest(), ..image }
}
