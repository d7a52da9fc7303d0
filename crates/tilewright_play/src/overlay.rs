//! Draws the routes over the level, and marks the cell of each error.

use bevy::prelude::*;
use bevy_tilewright::{
    level::Marker,
    pixel_to_local,
    prelude::*,
    rules::{Paths, Step},
};

/// One for each path layer, bottom first.
const LAYER_COLORS: [[u8; 3]; 5] =
    [[90, 200, 255], [255, 255, 255], [255, 214, 0], [255, 120, 230], [150, 255, 130]];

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
    let (paths, cell) = (level.paths(), level.level().header.cell_size.as_vec2());
    let (camera, eye) = *camera;
    let view = camera.logical_viewport_size().unwrap_or_default() * eye.scale.truncate();
    let view = Rect::from_center_size(eye.translation.truncate(), view + 4.0 * cell);
    for step in paths.route_steps() {
        let Some(here) =
            paths.center(step.place).map(pixel_to_local).filter(|&here| view.contains(here))
        else {
            continue;
        };
        let color = color_of(paths, step);
        if let Some(next) =
            paths.best_exit(step.place, step.arrival).and_then(|(_, next)| paths.center(next))
        {
            // Dashed where enemies cannot be seen.
            gizmos.line_2d(
                here,
                here.lerp(pixel_to_local(next), if step.visible { 1.0 } else { 0.5 }),
                color,
            );
        }
        mark(&mut gizmos, step.markers.main(), here, cell.min_element() * 0.3, color);
    }
}

fn color_of(paths: &Paths, step: &Step) -> LinearRgba {
    let layer = paths.layer_after(step.place).unwrap_or(step.place.layer);
    raw(LAYER_COLORS
        [paths.layers().take_while(|&below| below < layer).count() % LAYER_COLORS.len()])
}

fn mark(gizmos: &mut Gizmos, marker: Marker, at: Vec2, radius: f32, color: LinearRgba) {
    let mut chevron = |tip: Vec2| {
        gizmos.linestrip_2d(
            [at + tip.perp() - tip / 2.0, at + tip, at - tip.perp() - tip / 2.0],
            color,
        )
    };
    match marker {
        Marker::Path => {}
        Marker::Up => chevron(Vec2::Y * radius),
        Marker::Down => chevron(Vec2::NEG_Y * radius),
        Marker::Start => _ = gizmos.circle_2d(at, radius * 1.4, raw([60, 255, 90])),
        Marker::End => _ = gizmos.circle_2d(at, radius * 1.4, raw([255, 50, 50])),
        Marker::Hide => gizmos.rect_2d(at, Vec2::splat(radius * 2.0), color),
        Marker::Fast => _ = gizmos.circle_2d(at, radius / 2.0, raw([255, 130, 0])),
        Marker::Slow => _ = gizmos.circle_2d(at, radius / 2.0, raw([60, 110, 255])),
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
