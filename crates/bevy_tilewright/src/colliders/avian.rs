//! Gives each [`LevelCollider`] Avian's components.

mod seams;

use std::sync::Arc;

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
#[derive(Component, Clone, Default)]
struct Given {
    body: bool,
    collider: Option<Collider>,
    sensor: bool,
}

impl Given {
    /// The game can have put another in its place since.
    fn is(&self, collider: &Collider) -> bool {
        self.collider.as_ref().is_some_and(|own| Arc::ptr_eq(&own.shape().0, &collider.shape().0))
    }
}

fn add_collider(
    inserted: On<Insert, LevelCollider>,
    mut commands: Commands,
    colliders: Query<(
        &LevelCollider,
        Option<&Given>,
        Has<RigidBody>,
        Option<&Collider>,
        Has<Sensor>,
    )>,
    _: If<Res<Gravity>>,
) {
    let Ok((own, given, has_body, present, has_sensor)) = colliders.get(inserted.entity) else {
        return;
    };
    let Some(collider) = collider_of(&own.shapes) else { return };
    let (was, mut entity) = (given.cloned().unwrap_or_default(), commands.entity(inserted.entity));
    let is_wanted = present.is_none_or(|present| was.is(present));
    if own.is_sensor {
        entity.try_insert((Sensor, CollisionEventsEnabled));
    } else if was.sensor {
        entity.try_remove::<Sensor>();
    }
    let now = Given {
        body: was.body || !has_body,
        collider: is_wanted.then(|| collider.clone()),
        sensor: own.is_sensor && (was.sensor || !has_sensor),
    };
    entity
        .try_insert_if_new(RigidBody::Static)
        .try_insert(now)
        .try_insert_if(collider, || is_wanted);
}

fn remove_collider(
    removed: On<Remove, LevelCollider>,
    mut commands: Commands,
    given: Query<(&Given, Option<&RigidBody>, Option<&Collider>)>,
) {
    let Ok((given, body, collider)) = given.get(removed.entity) else { return };
    let mut entity = commands.entity(removed.entity);
    if collider.is_some_and(|collider| given.is(collider)) {
        entity.try_remove::<Collider>();
        // Avian mixes colliders up if one loses its body, and gives a new body any old position.
        if given.body && body == Some(&RigidBody::Static) {
            entity.try_remove::<RigidBody>().try_remove::<(Position, Rotation)>();
        }
    }
    if given.sensor {
        entity.try_remove::<Sensor>();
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
