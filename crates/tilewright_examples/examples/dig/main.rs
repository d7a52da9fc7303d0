//! Dig and build with the mouse, and the art follows the rules that the designer made.
//!
//! The same two calls paint a Tiled terrain set, an LDtk auto-layer and a text map. Save any of the
//! three while it runs: your digging stays.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

const LEVELS: [(KeyCode, &str); 3] =
    [(KeyCode::Digit1, "cave.tmx"), (KeyCode::Digit2, "cave.ldtk"), (KeyCode::Digit3, "cave.txt")];
const HELP: &str = "Left button: dig   Right button: build   1: Tiled   2: LDtk   3: text   \
                    S: save   L: load   U: undo all";

fn main() {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/dig/assets").to_owned();
    App::new()
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path, ..default() }), TilewrightPlugin))
        .add_systems(Startup, start)
        .add_systems(Update, (dig_and_build, save_and_load, switch_level))
        .run();
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Msaa::Off, Transform::from_scale(Vec3::new(0.5, 0.5, 1.0))));
    commands.spawn((LevelRoot(assets.load(LEVELS[0].1)), Centered));
    commands.spawn((Text::new(HELP), BackgroundColor(Color::BLACK)));
}

fn dig_and_build(
    buttons: Res<ButtonInput<MouseButton>>,
    cursor: Cursor,
    level: Single<(&mut SpawnedLevel, &GlobalTransform)>,
) {
    let paint = match buttons.get_pressed().chain(buttons.get_just_pressed()).next() {
        Some(MouseButton::Left) => Paint::terrain("floor"),
        Some(MouseButton::Right) => Paint::terrain("wall"),
        _ => return,
    };
    let (mut level, place) = level.into_inner();
    let cell = cursor.position().and_then(|point| level.cell_under("ground", place, point));
    if let Some(cell) = cell.map(|cell| cell.position())
        && let Err(error) = level.set("ground", cell, &paint)
    {
        warn!("{error}");
    }
}

/// A real game would write the edits to a file, in any `serde` format.
fn save_and_load(
    keys: Res<ButtonInput<KeyCode>>,
    mut level: Single<&mut SpawnedLevel>,
    mut saved: Local<Edits>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyS => *saved = level.edits(),
            KeyCode::KeyL => level.restore(&saved),
            KeyCode::KeyU => level.restore(&Edits::default()),
            _ => {}
        }
    }
}

fn switch_level(
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    mut root: Single<&mut LevelRoot>,
) {
    if let Some((_, file)) = LEVELS.into_iter().find(|&(key, _)| keys.just_pressed(key)) {
        root.0 = assets.load(file);
    }
}
