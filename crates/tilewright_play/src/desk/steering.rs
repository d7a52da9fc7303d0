//! Panning, zooming and pausing.

use bevy::{
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_tilewright::prelude::*;

use super::{DeskSystems, actions::Action, layout::Panels};
use crate::camera::{Covered, Fitted, allowed_scale};

const ZOOM_STEP: f32 = 1.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (pause, steer).in_set(DeskSystems::Act));
}

pub(super) fn wheel_steps(scroll: &AccumulatedMouseScroll) -> f32 {
    match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    }
}

fn pause(mut actions: MessageReader<Action>, mut time: ResMut<Time<Virtual>>) {
    actions.read().filter(|action| **action == Action::Pause).for_each(|_| time.toggle());
}

fn steer(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    buttons: Res<ButtonInput<MouseButton>>,
    (scroll, cursor): (Res<AccumulatedMouseScroll>, Cursor),
    (window, covered): (Single<&Window>, Res<Covered>),
    panels: Panels,
    level: Single<&SpawnedLevel>,
    camera: Single<(Entity, &mut Transform, &mut LevelCamera)>,
) {
    let (entity, mut transform, mut camera) = camera.into_inner();
    let is_on_level = !panels.have_the_mouse();
    if buttons.get_just_pressed().len() > 0 {
        camera.drag = if is_on_level { LevelCamera::default().drag } else { Vec::new() };
    }
    let wheel = if is_on_level { wheel_steps(&scroll) } else { 0.0 };
    let mut steps = wheel;
    for action in actions.read() {
        match action {
            Action::Zoom(more) => steps += more,
            Action::Fit => _ = commands.entity(entity).insert(Fitted::default()),
            _ => {}
        }
    }
    if steps == 0.0 {
        return;
    }
    let (before, eye) = (transform.scale.x, transform.translation.truncate());
    let scale = allowed_scale(before * ZOOM_STEP.powf(-steps), before, &level, window.size());
    let fixed_point =
        cursor.position().filter(|_| wheel != 0.0).unwrap_or(covered.middle(&transform));
    transform.translation += ((fixed_point - eye) * (1.0 - scale / before)).extend(0.0);
    transform.scale = Vec3::new(scale, scale, 1.0);
}
