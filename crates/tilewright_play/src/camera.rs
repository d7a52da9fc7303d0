use bevy::{camera::CompositingSpace, prelude::*};
use bevy_tilewright::prelude::*;

/// A larger level starts at its top left, with this many cells across the view.
const FIRST_VIEW_CELLS: f32 = 64.0;
/// Zooming out ends at this many cells across, or where a level fills half of the view.
const WIDEST_VIEW_CELLS: f32 = 256.0;
const NARROWEST_VIEW_CELLS: f32 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(24, 26, 32))).add_systems(Update, fit_view);
    // The editors blend in sRGB, and have no smooth edges.
    let camera = LevelCamera { bounds: CameraBounds::Free, ..default() };
    app.world_mut().spawn((camera, CompositingSpace::Srgb, Msaa::Off, IsDefaultUiCamera, Fitted));
}

/// The view follows the level's and the window's size, until the user moves it.
#[derive(Component)]
pub(crate) struct Fitted;

fn fit_view(level: Single<&SpawnedLevel>, camera: Single<(&Camera, &mut Transform), With<Fitted>>) {
    let (camera, mut transform) = camera.into_inner();
    let Some(view) = camera.logical_viewport_size().filter(|view| view.min_element() > 0.0) else {
        return;
    };
    let (bounds, cell) = (level.bounds(), level.level().header.cell_size.as_vec2());
    let large = level.level().header.cells.size().max_element() as f32 > FIRST_VIEW_CELLS;
    let whole = (bounds.size().max(cell) / view).max_element();
    let scale = if large { whole.min(FIRST_VIEW_CELLS * cell.x / view.x) } else { whole };
    let half = (view * scale).min(bounds.size()) / 2.0;
    let center = Vec2::new(bounds.min.x + half.x, bounds.max.y - half.y);
    transform.set_if_neq(
        Transform::from_translation(center.extend(0.0)).with_scale(Vec3::new(scale, scale, 1.0)),
    );
}

/// The nearest allowed zoom, in level pixels for each pixel of the view.
pub(crate) fn allowed_scale(wanted: f32, current: f32, level: &SpawnedLevel, view: Vec2) -> f32 {
    let one_cell = level.level().header.cell_size.x as f32 / view.x.max(1.0);
    let half_filled = 2.0 * (level.bounds().size() / view.max(Vec2::ONE)).max_element();
    wanted
        .min(current.max(one_cell * WIDEST_VIEW_CELLS).max(half_filled))
        .max(current.min(one_cell * NARROWEST_VIEW_CELLS))
}
