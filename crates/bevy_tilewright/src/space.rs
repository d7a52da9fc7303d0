//! Between a level's pixels, with y down, and its entity's space, with y up.

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};
use tilewright_level::{Level, PixelRect};

/// Moves pictures right and down, in pixels, so that an edge on a pixel's middle rounds as in Tiled.
pub(crate) const EDGE_NUDGE: f32 = 1.0 / 128.0;
/// Makes a pixel between two texels take the earlier one, as in Tiled.
pub(crate) const TEXEL_BIAS: f32 = 1.0 / 256.0;

/// Stands in where a camera has nothing to draw on. It is the size of Bevy's default window.
const UNKNOWN_SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

/// A level's pixel as a point in its entity's space.
pub fn pixel_to_local(pixel: Vec2) -> Vec2 {
    Vec2::new(pixel.x, -pixel.y)
}

/// A point in a level entity's space as a pixel of the level.
pub fn local_to_pixel(point: Vec2) -> Vec2 {
    pixel_to_local(point)
}

pub(crate) fn local_rect(pixels: PixelRect) -> Rect {
    Rect::from_corners(pixel_to_local(pixels.min), pixel_to_local(pixels.max))
}

/// A point of the world in the space of an entity that has this place.
pub(crate) fn to_local(place: &GlobalTransform, point: Vec2) -> Vec2 {
    place.affine().inverse().transform_point3(point.extend(place.translation().z)).truncate()
}

/// A point in the space of an entity that has this place, in the world.
pub(crate) fn to_world(place: &GlobalTransform, point: Vec2) -> Vec2 {
    place.transform_point(point.extend(0.0)).truncate()
}

/// The one whose area is nearest to a point of the world. Each area is in the space of its place.
pub(crate) fn nearest<T>(
    all: impl Iterator<Item = (T, GlobalTransform)>,
    area_of: impl Fn(&T) -> Rect,
    point: Vec2,
) -> Option<(T, GlobalTransform)> {
    let distance = |(own, place): &(T, GlobalTransform)| {
        let (area, local) = (area_of(own), to_local(place, point));
        local.distance_squared(local.max(area.min).min(area.max))
    };
    all.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The z of something in a layer. `height` runs from 0 to 1 within the layer.
pub(crate) fn art_z(layer: usize, height: f32) -> f32 {
    layer as f32 + 0.4 * height
}

/// How a level sorts what stands in it.
#[derive(Debug, PartialEq)]
pub(crate) struct Sorting {
    runs: Vec<Option<usize>>,
    /// The top and the bottom of all that is sorted together: the level, or its world.
    span: [f32; 2],
}

impl Sorting {
    pub(crate) fn of(level: &Level, world_span: Option<[f32; 2]>) -> Self {
        let PixelRect { min, max } = level.header.bounds;
        let [top, bottom] = world_span.unwrap_or([min.y, max.y]);
        Self { runs: level.y_sort_runs(), span: [top.min(min.y), bottom.max(max.y)] }
    }

    pub(crate) fn depths(&self) -> Depths<'_> {
        let [top, bottom] = self.span;
        Depths { runs: &self.runs, top, per_pixel: 1.0 / (bottom - top).max(1.0) }
    }
}

/// The one formula that puts what is lower on the screen in front: tiles, objects, enemies and a
/// game's own sprites.
#[derive(Clone, Copy)]
pub(crate) struct Depths<'a> {
    runs: &'a [Option<usize>],
    top: f32,
    per_pixel: f32,
}

impl Depths<'_> {
    pub(crate) fn is_sorted(self, layer: usize) -> bool {
        self.runs.get(layer).is_some_and(Option::is_some)
    }

    /// How many layers below it are sorted together with it.
    pub(crate) fn rank(self, layer: usize) -> usize {
        layer - self.runs.get(layer).copied().flatten().unwrap_or(layer)
    }

    /// Of a layer that is drawn as one picture. It is behind all that stands in the layer.
    pub(crate) fn flattened(self, layer: usize) -> f32 {
        let rank = self.rank(layer);
        art_z(layer - rank, rank as f32 / (rank as f32 + 1.0))
    }

    /// The topmost layer that is sorted by y.
    pub(crate) fn top_sorted(self) -> Option<usize> {
        self.runs.iter().rposition(Option::is_some)
    }

    /// Of something on a layer whose foot is at a y in pixels. It is over all flat art of that layer.
    #[inline]
    pub(crate) fn z(self, layer: usize, y: f32) -> f32 {
        let layer = self.runs.get(layer).copied().flatten().unwrap_or(layer);
        art_z(layer, ((y - self.top) * self.per_pixel).clamp(0.0, 1.0)) + 0.5
    }

    #[inline]
    pub(crate) fn standing(self, layer: usize, pixel: Vec2) -> Vec3 {
        pixel_to_local(pixel).extend(self.z(layer, pixel.y))
    }
}

pub(crate) fn color(color: tilewright_level::Color) -> Srgba {
    Srgba::from_u8_array(color.to_array())
}

/// What the active cameras will see in this frame, whose transforms are not yet propagated.
#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    cameras: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static Projection, Option<&'static RenderLayers>),
        With<Camera2d>,
    >,
    transforms: TransformHelper<'w, 's>,
}

/// What one camera sees of a level or a world.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    /// In its pixels.
    pub area: PixelRect,
    /// The logical pixels of the screen that one of its own is wide.
    pub zoom: f32,
    /// The physical pixels for each logical one.
    pub density: f32,
    /// The number of logical pixels in the view.
    pub screen_pixels: f32,
    layers: Option<&'a RenderLayers>,
}

impl View<'_> {
    pub(crate) fn sees(&self, layers: Option<&RenderLayers>) -> bool {
        meet(self.layers, layers)
    }
}

pub(crate) fn meet(a: Option<&RenderLayers>, b: Option<&RenderLayers>) -> bool {
    a.unwrap_or_default().intersects(b.unwrap_or_default())
}

impl Cameras<'_, '_> {
    pub(crate) fn place_of(&self, entity: Entity) -> Option<GlobalTransform> {
        self.transforms.compute_global_transform(entity).ok()
    }

    /// The camera whose order is nearest to 0 comes first.
    pub(crate) fn views_of(&self, place: &GlobalTransform) -> impl Iterator<Item = View<'_>> {
        let mut active =
            Vec::from_iter(self.cameras.iter().filter(|(_, camera, ..)| camera.is_active));
        active.sort_by_key(|&(entity, camera, ..)| (camera.order.unsigned_abs(), entity));
        let place = *place;
        active.into_iter().filter_map(move |(entity, camera, projection, layers)| {
            let corners @ [origin, across, _, down] =
                corners_seen(projection, &self.place_of(entity)?, &place)?;
            // An empty viewport keeps its last projection.
            let screen = camera.logical_viewport_size().filter(|size| size.min_element() > 0.0);
            let screen_pixels = screen.unwrap_or(UNKNOWN_SCREEN).element_product();
            Some(View {
                area: PixelRect::around(corners),
                zoom: (screen_pixels / (across - origin).perp_dot(down - origin).abs()).sqrt(),
                density: camera.target_scaling_factor().unwrap_or(1.0),
                screen_pixels,
                layers,
            })
        })
    }
}

/// The pixels of something at `place` that are around a camera's view.
pub(crate) fn seen(
    projection: &Projection,
    camera: &GlobalTransform,
    place: &GlobalTransform,
) -> Option<PixelRect> {
    corners_seen(projection, camera, place).map(PixelRect::around)
}

fn corners_seen(
    projection: &Projection,
    camera: &GlobalTransform,
    place: &GlobalTransform,
) -> Option<[Vec2; 4]> {
    let Projection::Orthographic(OrthographicProjection { area, .. }) = projection else {
        return None;
    };
    let on_level = |corner: Vec2| local_to_pixel(to_local(place, to_world(camera, corner)));
    let corners = PixelRect { min: area.min, max: area.max }.corners().map(on_level);
    corners.iter().all(|corner| corner.is_finite()).then_some(corners)
}
