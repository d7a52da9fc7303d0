//! What the cameras see of a level or a world.

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};
use tilewright_level::PixelRect;

use crate::space::{local_to_pixel, to_local, to_world};

/// Stands in where a camera has nothing to draw on. It is the size of Bevy's default window.
const UNKNOWN_SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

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
