//! What the view holds.

use bevy::{camera::CompositingSpace, prelude::*};
use bevy_tilewright::prelude::*;

/// A larger level starts at its top left, with this many cells across the view.
const FIRST_VIEW_CELLS: f32 = 64.0;
/// Zooming out ends at this many cells across, or where a level fills half of the view.
const WIDEST_VIEW_CELLS: f32 = 256.0;
const NARROWEST_VIEW_CELLS: f32 = 2.0;
const CLOSE_VIEW_CELLS: f32 = 32.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(24, 26, 32)))
        .init_resource::<Covered>()
        .add_observer(look_at)
        .add_systems(PostUpdate, fit_view.before(TilewrightSystems::Camera));
    // The editors blend in sRGB, and have no smooth edges.
    let camera = LevelCamera { bounds: CameraBounds::Free, ..default() };
    app.world_mut().spawn((
        camera,
        CompositingSpace::Srgb,
        Msaa::Off,
        IsDefaultUiCamera,
        Fitted::default(),
    ));
}

/// The view follows the level's and the window's size, until the user moves it.
#[derive(Component, Default)]
pub(crate) struct Fitted {
    last: Option<Transform>,
}

/// The logical pixels along the view's sides in which something hides the level.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Covered {
    pub left: f32,
    pub bottom: f32,
}

impl Covered {
    fn size(self) -> Vec2 {
        Vec2::new(self.left, self.bottom)
    }

    fn free_view(self, camera: &Camera) -> Option<Vec2> {
        Some(camera.logical_viewport_size()? - self.size()).filter(|view| view.min_element() > 0.0)
    }

    /// The point in the middle of the rest of the view.
    pub(crate) fn middle(self, eye: &Transform) -> Vec2 {
        eye.translation.truncate() + self.size() / 2.0 * eye.scale.x
    }

    fn eye_for(self, middle: Vec2, scale: f32) -> Transform {
        Transform::from_translation((middle - self.size() / 2.0 * scale).extend(0.0))
            .with_scale(Vec3::new(scale, scale, 1.0))
    }
}

/// Brings a point of the level into the middle of the view, near enough to make out its cell.
#[derive(Event)]
pub(crate) struct LookAt(pub Vec2);

fn look_at(
    point: On<LookAt>,
    mut commands: Commands,
    (level, covered): (Single<&SpawnedLevel>, Res<Covered>),
    camera: Single<(Entity, &Camera, &mut Transform)>,
) {
    let (entity, camera, mut transform) = camera.into_inner();
    let close = CLOSE_VIEW_CELLS * level.level().header.cell_size.x as f32;
    let now = transform.scale.x;
    let scale = covered.free_view(camera).map_or(now, |view| now.min(close / view.x));
    *transform = covered.eye_for(point.0, scale);
    commands.entity(entity).remove::<Fitted>();
}

fn fit_view(
    (level, covered): (Single<&SpawnedLevel>, Res<Covered>),
    camera: Single<(Entity, &Camera, &mut Transform, &mut Fitted)>,
    mut commands: Commands,
) {
    let (entity, camera, mut transform, mut fitted) = camera.into_inner();
    if fitted.last.is_some_and(|last| last != *transform) {
        commands.entity(entity).remove::<Fitted>();
        return;
    }
    let Some(view) = covered.free_view(camera) else { return };
    let (bounds, cell) = (level.bounds(), level.level().header.cell_size.as_vec2());
    let large = level.level().header.cells.size().max_element() as f32 > FIRST_VIEW_CELLS;
    let whole = (bounds.size().max(cell) / view).max_element();
    let scale = if large { whole.min(FIRST_VIEW_CELLS * cell.x / view.x) } else { whole };
    let half = (view * scale).min(bounds.size()) / 2.0;
    let center = Vec2::new(bounds.min.x + half.x, bounds.max.y - half.y);
    transform.set_if_neq(*fitted.last.insert(covered.eye_for(center, scale)));
}

/// The nearest allowed zoom, in level pixels for each pixel of the view.
pub(crate) fn allowed_scale(wanted: f32, current: f32, level: &SpawnedLevel, view: Vec2) -> f32 {
    let one_cell = level.level().header.cell_size.x as f32 / view.x.max(1.0);
    let half_filled = 2.0 * (level.bounds().size() / view.max(Vec2::ONE)).max_element();
    wanted
        .min(current.max(one_cell * WIDEST_VIEW_CELLS).max(half_filled))
        .max(current.min(one_cell * NARROWEST_VIEW_CELLS))
}
