//! The line that says what is under the cursor.

use bevy::prelude::*;
use bevy_tilewright::{
    level::{CellShape, pair, printable},
    local_to_pixel, pixel_to_local,
    prelude::*,
};

use super::{DeskSystems, layout::Panels};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            describe.in_set(DeskSystems::Describe),
            frame_cell.run_if(resource_exists::<GizmoConfigStore>).in_set(DeskSystems::Show),
        ),
    );
}

#[derive(Component)]
pub(super) struct StatusLine;

/// The point of the level under the cursor.
fn hovered(cursor: &Cursor, panels: &Panels) -> Option<Vec2> {
    cursor.position().filter(|_| !panels.have_the_mouse())
}

fn cell_at(level: &SpawnedLevel, point: Vec2) -> IVec2 {
    level.level().header.geometry().cell_at(local_to_pixel(point))
}

/// The cell, then each layer that has roles there, from the top. A layer with a grid or an offset
/// of its own names its own cell.
pub(super) fn in_words(level: &SpawnedLevel, point: Vec2) -> String {
    let main = cell_at(level, point);
    let mut parts = vec![format!("cell {}", pair(main))];
    for index in (0..level.level().layers.len()).rev() {
        let Some(cell) = level.cell_under(index, &GlobalTransform::IDENTITY, point) else {
            continue;
        };
        let roles = Vec::from_iter(cell.roles().into_iter().map(|role| role.name()));
        let own = (cell.position() != main).then(|| format!(" {}", pair(cell.position())));
        parts.extend((!roles.is_empty()).then(|| {
            format!("{}{}: {}", cell.layer().name, own.unwrap_or_default(), roles.join(", "))
        }));
    }
    printable(&parts.join("     ")).into()
}

fn describe(
    level: Option<Single<&SpawnedLevel>>,
    (cursor, panels): (Cursor, Panels),
    time: Res<Time<Virtual>>,
    mut line: Single<&mut Text, With<StatusLine>>,
) {
    let words = level.zip(hovered(&cursor, &panels)).map(|(level, point)| in_words(&level, point));
    let paused = if time.is_paused() { "PAUSED     " } else { "" };
    line.set_if_neq(Text(format!("{paused}{}", words.unwrap_or_default())));
}

fn frame_cell(level: Single<&SpawnedLevel>, cursor: Cursor, panels: Panels, mut gizmos: Gizmos) {
    if let Some(point) = hovered(&cursor, &panels) {
        let shape = CellShape::new(level.level().header.geometry());
        let corners = shape.corners(cell_at(&level, point)).into_iter().map(pixel_to_local);
        gizmos.lineloop_2d(corners, Color::WHITE.with_alpha(0.7));
    }
}
