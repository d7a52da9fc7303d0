//! Surfaces as Bevy's textures, shared by all levels.

use std::{
    collections::hash_map::Entry,
    sync::{Arc, Weak},
};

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
use tilewright_draw::{Images, MAX_QUAD_SIDE, RgbaImage, Surface};
use tilewright_level::{Color, Picture};

use crate::{
    LevelReloaded,
    steps::{Phase, Step},
};

/// The longest side of a texture of tiles: a place in it has to fit the 24 exact bits of an `f32`.
pub(crate) const PAGE_SIDE: u32 = MAX_QUAD_SIDE;

pub(super) fn plugin(app: &mut App) {
    if !app.world().contains_resource::<Assets<Image>>() {
        app.init_asset::<Image>();
    }
    app.init_resource::<Cache>()
        .add_observer(forget_unused_parts)
        .add_systems(Step::Draw, forget_unused.in_set(Phase::Tidying));
}

/// What a texture is drawn on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    /// Only the GPU keeps its pixels.
    Tiles,
    /// Bevy's picking reads its pixels, and takes a sprite without any for transparent.
    Sprite,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    surface: Surface,
    tint: Color,
    usage: Usage,
}

#[derive(Resource, Default)]
struct Cache {
    /// Parts of images, by the image's address, which the `Weak` keeps taken. They stay while out of
    /// view, so that scrolling and animations make none twice.
    parts: FxHashMap<usize, (Weak<RgbaImage>, FxHashMap<Recipe, Handle<Image>>)>,
    /// What was made for an object lives while it is shown.
    made: FxHashMap<(Option<usize>, Recipe), (Option<Weak<RgbaImage>>, Handle<Image>)>,
}

fn forget_unused(mut cache: ResMut<Cache>) {
    cache.parts.retain(|_, (pixels, _)| pixels.strong_count() > 0);
    cache.made.retain(|_, (_, texture)| is_shared(texture));
}

/// A save can leave a tint or a crop that nothing will ask for again.
fn forget_unused_parts(_: On<LevelReloaded>, mut cache: ResMut<Cache>) {
    for (_, parts) in cache.parts.values_mut() {
        parts.retain(|_, texture| is_shared(texture));
    }
}

/// Whether anything but a cache holds this handle.
pub(crate) fn is_shared<A: Asset>(handle: &Handle<A>) -> bool {
    matches!(handle, Handle::Strong(users) if Arc::strong_count(users) > 1)
}

#[derive(SystemParam)]
pub(crate) struct Textures<'w> {
    cache: ResMut<'w, Cache>,
    assets: ResMut<'w, Assets<Image>>,
    device: Option<Res<'w, RenderDevice>>,
}

impl Textures<'_> {
    /// A texture of one surface alone, so that nothing beside it can bleed in. The tint is part of
    /// it, because the editors tint in sRGB and a sprite's colour does not.
    pub(crate) fn get(
        &mut self,
        images: &Images,
        surface: &Surface,
        tint: Color,
        usage: Usage,
    ) -> Option<Handle<Image>> {
        let (longest, recipe) =
            (self.longest_side(), Recipe { surface: surface.clone(), tint, usage });
        let mut make =
            || Some(self.assets.add(texture(surface.bake(images, tint, longest)?, usage)));
        let source = surface.image().and_then(|image| images.get(image));
        let address = source.map(|pixels| Arc::as_ptr(pixels).addr());
        if let (Surface::Picture(_), Some((pixels, address))) = (surface, source.zip(address)) {
            let (_, parts) = self
                .cache
                .parts
                .entry(address)
                .or_insert_with(|| (Arc::downgrade(pixels), default()));
            return Some(match parts.entry(recipe) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(place) => place.insert(make()?).clone(),
            });
        }
        Some(match self.cache.made.entry((address, recipe)) {
            Entry::Occupied(known) => known.get().1.clone(),
            Entry::Vacant(place) => place.insert((source.map(Arc::downgrade), make()?)).1.clone(),
        })
    }

    /// A texture that is not cached.
    pub(crate) fn add(&mut self, pixels: RgbaImage) -> Handle<Image> {
        self.assets.add(texture(pixels, Usage::Tiles))
    }

    /// The part of an image to draw a tile from: all of it, unless that is too large for a page.
    pub(crate) fn page_of(&self, images: &Images, picture: Picture) -> Option<Picture> {
        let whole = UVec2::from(images.get(picture.image)?.dimensions());
        let side = self.longest_side().min(PAGE_SIDE);
        // Pages overlap by half, so one of them holds any tile of up to half a page.
        let aligned = picture.corner / (side / 2) * (side / 2);
        let far = picture.corner.saturating_add(picture.size);
        let corner = UVec2::select(
            far.cmple(aligned.saturating_add(UVec2::splat(side))),
            aligned,
            picture.corner,
        );
        let corner = UVec2::select(whole.cmple(UVec2::splat(side)), UVec2::ZERO, corner);
        picture.corner.cmplt(whole).all().then(|| Picture {
            corner,
            size: (whole - corner).min(UVec2::splat(side)),
            ..picture
        })
    }

    /// Anything longer would be a validation error, and Bevy quits on those.
    fn longest_side(&self) -> u32 {
        self.device.as_ref().map_or(PAGE_SIDE, |device| device.limits().max_texture_dimension_2d)
    }
}

pub(crate) fn texture(pixels: RgbaImage, usage: Usage) -> Image {
    let size =
        Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let image = Image::new(
        size,
        TextureDimension::D2,
        pixels.into_raw(),
        TextureFormat::Rgba8UnormSrgb,
        match usage {
            Usage::Tiles => RenderAssetUsages::RENDER_WORLD,
            Usage::Sprite => RenderAssetUsages::default(),
        },
    );
    Image { sampler: ImageSampler::nearest(), ..image }
}
