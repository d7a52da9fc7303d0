//! Gives each [`LevelCollider`] Avian's components.

mod seams;

use avian2d::prelude::*;
use bevy::prelude::*;
use tilewright_rules::CollisionShape;

use crate::{LevelCollider, LevelObject};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(seams::plugin)
        .add_observer(add_collider)
        .add_observer(remove_collider)
        .add_observer(wake_neighbours);
}

pub(super) fn is_in_use(world: &World) -> bool {
    world.contains_resource::<Gravity>()
}

/// Which of these an entity has from its level. Any others are the game's, and stay.
#[derive(Component, Clone, Copy, Default)]
struct Given {
    body: bool,
    collider: bool,
    sensor: bool,
}

fn add_collider(
    inserted: On<Insert, LevelCollider>,
    mut commands: Commands,
    colliders: Query<(&LevelCollider, Option<&Given>, Has<RigidBody>, Has<Collider>, Has<Sensor>)>,
    physics: Option<Res<Gravity>>,
) {
    let Some((own, given, has_body, has_collider, has_sensor)) =
        colliders.get(inserted.entity).ok().filter(|_| physics.is_some())
    else {
        return;
    };
    let Some(collider) = collider_of(&own.shapes) else { return };
    let (was, mut entity) = (given.copied().unwrap_or_default(), commands.entity(inserted.entity));
    let now = Given {
        body: was.body || !has_body,
        collider: was.collider || !has_collider,
        sensor: own.is_sensor && (was.sensor || !has_sensor),
    };
    if own.is_sensor {
        entity.try_insert((Sensor, CollisionEventsEnabled));
    } else if was.sensor {
        entity.try_remove::<Sensor>();
    }
    entity
        .try_insert_if_new(RigidBody::Static)
        .try_insert(now)
        .try_insert_if(collider, || now.collider);
}

fn remove_collider(
    removed: On<Remove, LevelCollider>,
    mut commands: Commands,
    given: Query<(&Given, Option<&RigidBody>)>,
) {
    let (Ok((given, body)), mut entity) =
        (given.get(removed.entity), commands.entity(removed.entity))
    else {
        return;
    };
    if given.collider {
        entity.try_remove::<Collider>();
    }
    if given.sensor {
        entity.try_remove::<Sensor>();
    }
    if given.body && body == Some(&RigidBody::Static) {
        entity.try_remove::<RigidBody>();
    }
    entity.try_remove::<Given>();
}

/// Avian lets a body sleep on in the air when the static one under it goes or moves.
fn wake_neighbours(
    changed: On<Discard, (LevelCollider, LevelObject)>,
    mut commands: Commands,
    contacts: If<Res<ContactGraph>>,
    colliders: Query<&ColliderOf>,
) {
    for other in colliders.iter_many(contacts.entities_colliding_with(changed.entity)) {
        commands.queue_silenced(WakeBody(other.body));
    }
}

fn collider_of(shapes: &[CollisionShape]) -> Option<Collider> {
    if let [CollisionShape::Edges(edges)] = shapes {
        let indices = (0..edges.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect();
        return (!edges.is_empty()).then(|| Collider::polyline(edges.concat(), Some(indices)));
    }
    let mut parts = Vec::new();
    let mut add = |center: Vec2, part: Collider| parts.push((center, 0.0, part));
    for shape in shapes {
        match shape {
            CollisionShape::Rectangle(area) => {
                add(area.center(), Collider::rectangle(area.size().x, area.size().y))
            }
            &CollisionShape::Circle { center, radius } => add(center, Collider::circle(radius)),
            &CollisionShape::Capsule { ends: [a, b], radius } => {
                add(Vec2::ZERO, Collider::capsule_endpoints(radius, a, b))
            }
            CollisionShape::Convex(corners) => Collider::convex_hull(corners.clone())
                .into_iter()
                .for_each(|hull| add(Vec2::ZERO, hull)),
            // A compound cannot hold a polyline.
            CollisionShape::Edges(edges) => {
                edges.iter().for_each(|&[a, b]| add(Vec2::ZERO, Collider::segment(a, b)))
            }
        }
    }
    (!parts.is_empty()).then(|| Collider::compound(parts))
}
