//! Two levels on one spot, each with a camera and a render layer of its own. The right one is
//! turned. The cell under the cursor is marked in either.
//!
//! `cargo run --example views [ldtk]`

use bevy::{
    camera::{Viewport, visibility::RenderLayers},
    prelude::*,
};
use bevy_tilewright::prelude::*;
use tilewright_examples::{bevy_plugins, village, zoomed};

fn main() {
    App::new()
        .add_plugins((bevy_plugins(), TilewrightPlugin))
        .add_systems(Startup, start)
        .add_systems(Update, (split_window, mark_cell))
        .run();
}

#[derive(Component)]
struct Mark {
    level: Entity,
    camera: Entity,
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    for (side, name, degrees, zoom) in [(0, "green", 0.0_f32, 3.0), (1, "ruins", 20.0, 1.4)] {
        let layers = RenderLayers::layer(side + 1);
        let turned = Transform::from_rotation(Quat::from_rotation_z(degrees.to_radians()));
        let level = (LevelRoot(assets.load(village())), SelectLevel(name.into()), turned);
        let level = commands.spawn((level, layers.clone())).id();
        let order = Camera { order: side as isize, ..default() };
        let camera =
            commands.spawn((LevelCamera::default(), order, zoomed(zoom), layers.clone())).id();
        let square = Sprite::from_color(Color::WHITE.with_alpha(0.6), Vec2::splat(16.0));
        commands.spawn((Mark { level, camera }, square, turned, layers));
    }
}

fn split_window(window: Single<&Window>, mut cameras: Query<&mut Camera>) {
    let physical_size = (window.physical_size() / UVec2::new(2, 1)).max(UVec2::ONE);
    for mut camera in &mut cameras {
        let physical_position = UVec2::X * physical_size.x * camera.order as u32;
        camera.viewport = Some(Viewport { physical_position, physical_size, ..default() });
    }
}

fn mark_cell(
    cursor: Cursor,
    levels: Query<(&SpawnedLevel, &GlobalTransform)>,
    mut marks: Query<(&Mark, &mut Transform)>,
) {
    for (mark, mut transform) in &mut marks {
        let middle = levels.get(mark.level).ok().and_then(|(level, place)| {
            let cell = level.cell_under("ground", place, cursor.position_for(mark.camera)?)?;
            level.cell_to_world("ground", place, cell.position())
        });
        transform.translation = middle.map_or(transform.translation, |middle| middle.extend(50.0));
    }
}
