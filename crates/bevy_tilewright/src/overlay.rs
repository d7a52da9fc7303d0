//! Lines over the levels that show what the game knows of them.

use bevy::{camera::CompositingSpace, prelude::*};
use tilewright_draw::{Outline, fault_outline, grid_outlines, role_outlines, route_outlines};
use tilewright_level::PixelRect;

use crate::{
    LevelCollider, LevelFaults, SpawnedLevel, local_to_pixel, pixel_to_local, sight::Cameras,
    space::to_world,
};

/// Past this many cells in view, a grid is only a haze.
const MOST_CELLS: u64 = 1 << 15;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Overlays>();
    // Without a renderer there are no gizmos.
    if app.world().contains_resource::<GizmoConfigStore>() {
        let is_on = |overlays: Res<Overlays>| *overlays != Overlays::default();
        app.add_systems(PostUpdate, draw_overlays.run_if(is_on).after(TransformSystems::Propagate));
    }
}

/// What is drawn over every level, for debugging. By default, nothing.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlays {
    /// The sides of the cells.
    pub grid: bool,
    /// A mark for each role of a cell, in a colour of its own.
    pub roles: bool,
    /// The ways of enemies.
    pub routes: bool,
    /// Each [`LevelCollider`]: green where it blocks, and yellow where it senses.
    pub colliders: bool,
    /// A box on the cell of each fault: red for an error, and orange for a warning.
    pub diagnostics: bool,
}

fn draw_overlays(
    overlays: Res<Overlays>,
    levels: Query<(Entity, &SpawnedLevel, &LevelFaults, &GlobalTransform)>,
    colliders: Query<(&LevelCollider, &GlobalTransform)>,
    cameras: Cameras,
    spaces: Query<&CompositingSpace>,
    mut gizmos: Gizmos,
) {
    // Gizmos ignore a camera's sRGB compositing, so there their numbers reach the screen as they are.
    let is_raw = spaces.iter().any(|space| *space == CompositingSpace::Srgb);
    let mut draw =
        |points: &mut dyn Iterator<Item = Vec2>, place: &GlobalTransform, color: [u8; 4]| {
            let color: Color = if is_raw {
                LinearRgba::from_u8_array(color).into()
            } else {
                Srgba::from_u8_array(color).into()
            };
            gizmos.linestrip_2d(points.map(|point| to_world(place, point)), color);
        };
    for (root, spawned, faults, place) in &levels {
        let (level, mut lines) = (spawned.level(), Vec::<Outline>::new());
        let views = Vec::from_iter(cameras.views_of(place).map(|view| view.area));
        for &view in &views {
            let area = view.intersection(level.header.bounds);
            let is_near = level.header.geometry().cells_under(area).count() <= MOST_CELLS;
            lines.extend(
                (overlays.grid && is_near)
                    .then(|| grid_outlines(level, area))
                    .into_iter()
                    .flatten(),
            );
            lines.extend(
                (overlays.roles && is_near)
                    .then(|| role_outlines(level, area))
                    .into_iter()
                    .flatten(),
            );
            lines.extend(
                overlays
                    .routes
                    .then(|| route_outlines(level, spawned.paths(), view))
                    .into_iter()
                    .flatten(),
            );
        }
        lines.extend(
            faults
                .iter()
                .filter(|_| overlays.diagnostics)
                .filter_map(|fault| fault_outline(level, fault)),
        );
        for line in lines {
            draw(&mut line.points.into_iter().map(pixel_to_local), place, line.color.to_array());
        }
        for (collider, own_place) in
            colliders.iter().filter(|(collider, _)| overlays.colliders && collider.level == root)
        {
            let to_level = place.affine().inverse() * own_place.affine();
            let is_seen = |line: &Vec<Vec2>| {
                let pixels = line.iter().map(|&point| {
                    local_to_pixel(to_level.transform_point3(point.extend(0.0)).truncate())
                });
                let around =
                    pixels.map(|pixel| PixelRect::new(pixel, Vec2::ZERO)).reduce(PixelRect::union);
                around.is_some_and(|around| {
                    views.iter().any(|view| view.overlaps(around.grown(Vec2::ONE)))
                })
            };
            let color = if collider.is_sensor { [255, 230, 40, 255] } else { [40, 255, 120, 255] };
            for line in collider.shapes.iter().flat_map(|shape| shape.lines()).filter(is_seen) {
                draw(&mut line.into_iter(), own_place, color);
            }
        }
    }
}
