//! Towers aim ahead of the enemy that is nearest to the castle.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use crate::monsters::Hit;

const FLIGHT_SECONDS: f32 = 0.3;
/// The layers on which a cannon ball hurts.
const ON_FOOT: &[&str] = &["ground", "bridge", "field"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (shoot, fly).chain().after(TilewrightSystems::Walk));
}

pub(super) struct Kind {
    pub name: &'static str,
    pub price: u32,
    /// In pixels, as is the splash.
    pub range: f32,
    splash: Option<f32>,
    damage: f32,
    chills: bool,
    reload: f32,
}

/// In the order of their pictures.
#[rustfmt::skip]
pub(super) const KINDS: [Kind; 3] = [
    Kind { name: "archer",  price: 40, range: 76.0, splash: None,       damage: 9.0,  chills: false, reload: 0.5 },
    Kind { name: "cannon",  price: 70, range: 64.0, splash: Some(24.0), damage: 20.0, chills: false, reload: 1.3 },
    Kind { name: "crystal", price: 50, range: 60.0, splash: None,       damage: 4.0,  chills: true,  reload: 0.4 },
];

#[derive(Component)]
pub(super) struct Tower {
    /// Its place in [`KINDS`].
    pub kind: usize,
    pub cells: CellRect,
    /// Seconds until its next shot.
    pub reloading: f32,
}

#[derive(Component)]
#[require(Transform)]
struct Shot {
    kind: usize,
    target: Entity,
    from: Vec2,
    to: Vec2,
    flown: f32,
}

/// One of a row of pictures.
pub(super) fn picture(image: Handle<Image>, size: Vec2, index: usize) -> Sprite {
    let corner = Vec2::X * size.x * index as f32;
    Sprite { image, rect: Some(Rect::from_corners(corner, corner + size)), ..default() }
}

fn shoot(
    mut commands: Commands,
    mut towers: Query<(&mut Tower, &GlobalTransform)>,
    enemies: Enemies,
    assets: Res<AssetServer>,
    time: Res<Time>,
) {
    for (mut tower, place) in &mut towers {
        tower.reloading -= time.delta_secs();
        if tower.reloading > 0.0 {
            continue;
        }
        let (kind, foot) = (&KINDS[tower.kind], place.translation().xy());
        let target = match kind.splash {
            Some(_) => Target::first(enemies.within_on(foot, kind.range, ON_FOOT)),
            None => Target::first(enemies.within(foot, kind.range)),
        };
        let Some(target) = target else { continue };
        tower.reloading = kind.reload;
        let (from, to) = (foot + Vec2::Y * 18.0, target.position_after(FLIGHT_SECONDS));
        commands.spawn((
            Shot { kind: tower.kind, target: target.entity, from, to, flown: 0.0 },
            picture(assets.load("defence/shots.png"), Vec2::splat(8.0), tower.kind),
        ));
    }
}

fn fly(
    mut commands: Commands,
    mut shots: Query<(Entity, &mut Shot, &mut Transform)>,
    enemies: Enemies,
    time: Res<Time>,
) {
    for (entity, mut shot, mut transform) in &mut shots {
        shot.flown += time.delta_secs() / FLIGHT_SECONDS;
        transform.translation = shot.from.lerp(shot.to, shot.flown).extend(50.0);
        transform.rotation = Quat::from_rotation_z((shot.to - shot.from).to_angle());
        if shot.flown < 1.0 {
            continue;
        }
        let Kind { splash, damage, chills, .. } = KINDS[shot.kind];
        let struck: Vec<_> = match splash {
            Some(radius) => enemies.within_on(shot.to, radius, ON_FOOT).collect(),
            None => enemies.get(shot.target).into_iter().collect(),
        };
        for Target { entity, .. } in struck {
            commands.trigger(Hit { entity, damage, chills });
        }
        commands.entity(entity).despawn();
    }
}
