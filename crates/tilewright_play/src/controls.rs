//! Keys, the mouse, and the line that explains them.

use bevy::{
    input::{
        keyboard::Key,
        mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    },
    prelude::*,
};
use bevy_tilewright::prelude::*;

use crate::camera::{Fitted, allowed_scale};

const ZOOM_STEP: f32 = 1.25;
const HINTS: &str = "drag/arrows: pan   wheel/+/-: zoom   0: fit   space: pause   P: paths   G: grid   R: roles   C: colliders";

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_status).add_systems(Update, (toggle, zoom, show_status).chain());
}

#[derive(Component)]
struct Status;

fn spawn_status(mut commands: Commands) {
    commands.spawn((
        Status,
        Text::default(),
        TextFont::from_font_size(12.0),
        Node {
            position_type: PositionType::Absolute,
            bottom: px(0),
            padding: UiRect::axes(px(8), px(2)),
            ..default()
        },
        BackgroundColor(Color::BLACK.with_alpha(0.65)),
    ));
}

fn show_status(mut status: Single<&mut Text, With<Status>>, time: Res<Time<Virtual>>) {
    status.set_if_neq(Text(if time.is_paused() {
        format!("PAUSED   {HINTS}")
    } else {
        HINTS.to_owned()
    }));
}

fn typed(keys: &ButtonInput<Key>, characters: &str) -> bool {
    keys.get_just_pressed()
        .any(|key| matches!(key, Key::Character(text) if characters.contains(text.as_str())))
}

fn toggle(
    mut commands: Commands,
    keys: Res<ButtonInput<Key>>,
    camera: Single<Entity, With<Camera2d>>,
    mut time: ResMut<Time<Virtual>>,
    mut overlays: ResMut<Overlays>,
    mut colliders: Single<&mut LevelColliders>,
) {
    match (keys.just_pressed(Key::Space), time.is_paused()) {
        (true, true) => time.unpause(),
        (true, false) => time.pause(),
        (false, _) => {}
    }
    overlays.routes ^= typed(&keys, "pP");
    overlays.grid ^= typed(&keys, "gG");
    overlays.roles ^= typed(&keys, "rR");
    overlays.colliders ^= typed(&keys, "cC");
    colliders.set_if_neq(if overlays.colliders {
        LevelColliders::On(default())
    } else {
        LevelColliders::Off
    });
    if typed(&keys, "0") {
        commands.entity(*camera).insert(Fitted);
    }
}

fn zoom(
    mut commands: Commands,
    (keys, characters): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<Key>>),
    (buttons, scroll): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    (window, cursor): (Single<&Window>, Cursor),
    level: Single<&SpawnedLevel>,
    camera: Single<(Entity, &mut Transform), With<Camera2d>>,
) {
    use KeyCode::*;
    let wheel = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    };
    let steps = wheel + f32::from(typed(&characters, "+=")) - f32::from(typed(&characters, "-"));
    let pans = keys
        .any_pressed([ArrowLeft, ArrowRight, ArrowUp, ArrowDown, KeyW, KeyA, KeyS, KeyD])
        || buttons.get_pressed().len() > 0;
    if !pans && steps == 0.0 {
        return;
    }
    let (entity, mut transform) = camera.into_inner();
    let (before, middle) = (transform.scale.x, transform.translation.truncate());
    let scale = allowed_scale(before * ZOOM_STEP.powf(-steps), before, &level, window.size());
    let fixed_point = cursor.position().filter(|_| wheel != 0.0).unwrap_or(middle);
    transform.translation += ((fixed_point - middle) * (1.0 - scale / before)).extend(0.0);
    transform.scale = Vec3::new(scale, scale, 1.0);
    commands.entity(entity).remove::<Fitted>();
}
