//! Draws the routes over the level, and marks the cell of each error.

use bevy::prelude::*;
use bevy_tilewright::{
    draw::route_outlines, level::PixelRect, local_to_pixel, pixel_to_local, prelude::*,
};

pub(crate) fn plugin(app: &mut App) {
    app.world_mut()
        .resource_mut::<GizmoConfigStore>()
        .config_mut::<DefaultGizmoConfigGroup>()
        .0
        .line
        .width = 3.0;
    let shown = |show: Res<ShowPaths>| show.0;
    app.add_systems(
        Update,
        (draw_routes.run_if(shown), mark_errors).after(TilewrightSystems::Walk),
    );
}

#[derive(Resource)]
pub(crate) struct ShowPaths(pub bool);

/// Gizmos ignore the camera's sRGB compositing, so their numbers reach the screen as they are.
fn raw([red, green, blue]: [u8; 3]) -> LinearRgba {
    LinearRgba::from_u8_array_no_alpha([red, green, blue])
}

fn draw_routes(
    level: Single<&SpawnedLevel>,
    camera: Single<(&Camera, &Transform)>,
    mut gizmos: Gizmos,
) {
    let (camera, eye) = *camera;
    let size = camera.logical_viewport_size().unwrap_or_default() * eye.scale.truncate();
    let view = PixelRect::new(local_to_pixel(eye.translation.truncate()) - size / 2.0, size);
    for line in route_outlines(level.level(), level.paths(), view) {
        gizmos.linestrip_2d(
            line.points.into_iter().map(pixel_to_local),
            raw([line.color.red, line.color.green, line.color.blue]),
        );
    }
}

fn mark_errors(level: Single<(&SpawnedLevel, &LevelFaults)>, mut gizmos: Gizmos) {
    let (spawned, faults) = *level;
    for at in faults.errors().map(|error| &error.location) {
        let layer = at.layer.as_ref().and_then(|name| spawned.level().layer(name));
        if let Some((layer, cell)) = layer.zip(at.cell) {
            gizmos.rect_2d(
                pixel_to_local(layer.geometry.center(cell)),
                layer.geometry.cell_size.as_vec2(),
                raw([255, 30, 30]),
            );
        }
    }
}
