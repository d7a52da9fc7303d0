//! Keys, the mouse, and the line that explains them.

use bevy::{
    input::{
        keyboard::Key,
        mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    },
    prelude::*,
};
use bevy_tilewright::prelude::*;

use crate::{
    camera::{Fitted, allowed_scale},
    overlay::ShowPaths,
};

/// In view pixels a second.
const KEY_PAN_SPEED: f32 = 700.0;
const ZOOM_STEP: f32 = 1.25;
const HINTS: &str = "drag/arrows: pan   wheel/+/-: zoom   0: fit   space: pause   P: paths";

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_status)
        .add_systems(Update, (toggle, pan_and_zoom, show_status).chain());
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
    mut paths: ResMut<ShowPaths>,
) {
    match (keys.just_pressed(Key::Space), time.is_paused()) {
        (true, true) => time.unpause(),
        (true, false) => time.pause(),
        (false, _) => {}
    }
    paths.0 ^= typed(&keys, "pP");
    if typed(&keys, "0") {
        commands.entity(*camera).insert(Fitted);
    }
}

fn pan_and_zoom(
    mut commands: Commands,
    (keys, characters): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<Key>>),
    (buttons, scroll): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    window: Single<&Window>,
    level: Single<&SpawnedLevel>,
    camera: Single<(Entity, &mut Transform), With<Camera2d>>,
    time: Res<Time<Real>>,
    mut grabbed: Local<Option<Vec2>>,
) {
    use KeyCode::*;
    let axis = |less: [KeyCode; 2], more: [KeyCode; 2]| {
        f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less))
    };
    let held = Vec2::new(
        axis([ArrowLeft, KeyA], [ArrowRight, KeyD]),
        axis([ArrowDown, KeyS], [ArrowUp, KeyW]),
    );

    // From the middle of the view, with y up.
    let cursor = window
        .cursor_position()
        .map(|cursor| (cursor - window.size() / 2.0) * Vec2::new(1.0, -1.0));
    let grip = cursor.filter(|_| buttons.get_pressed().next().is_some());
    let dragged = std::mem::replace(&mut *grabbed, grip)
        .zip(grip)
        .map_or(Vec2::ZERO, |(before, now)| before - now);
    let pan = held * KEY_PAN_SPEED * time.delta_secs().min(0.1) + dragged;

    let wheel = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    };
    let steps = wheel + f32::from(typed(&characters, "+=")) - f32::from(typed(&characters, "-"));
    if pan == Vec2::ZERO && steps == 0.0 {
        return;
    }

    let (entity, mut transform) = camera.into_inner();
    let before = transform.scale.x;
    let scale = allowed_scale(before * ZOOM_STEP.powf(-steps), before, &level, window.size());
    let fixed_point = cursor.filter(|_| wheel != 0.0).unwrap_or_default();
    transform.translation += (pan * scale + fixed_point * (before - scale)).extend(0.0);
    transform.scale = Vec3::new(scale, scale, 1.0);
    commands.entity(entity).remove::<Fitted>();
}
