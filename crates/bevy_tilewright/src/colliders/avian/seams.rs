//! Keeps a box that slides along a level's surface from catching on the ends of its other shapes.
//!
//! Avian's segments have two sides and no neighbours. A box that rises along a wall would hit the
//! end of the wall's top from below, and one on a floor the seam between two rectangles.

use avian2d::prelude::*;
use bevy::prelude::*;

use crate::LevelCollider;

/// How far in a surface the end of another shape is passed over, in units of the world.
const DEPTH: f32 = 1.0;
/// What sticks out by less than this is level with the surface.
const FLUSH: f32 = 0.05;
/// Normals whose dot product is less than this are across each other.
const ACROSS: f32 = 0.3;
/// A contact that is so far away pushes nothing.
const FAR: f32 = 1e6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PhysicsSchedule,
        pass_over_seams
            .after(PhysicsStepSystems::NarrowPhase)
            .before(PhysicsStepSystems::Solver)
            // Avian refuses ambiguities, and a game cannot order its own systems against this one.
            .ambiguous_with_all(),
    );
}

/// Where something touches a level.
struct Touch {
    other: Entity,
    pair: usize,
    manifold: usize,
    /// Out of the level's shape.
    normal: Vec2,
    /// On the level's shape.
    ends: [Vec2; 2],
}

impl Touch {
    fn lies_in(&self, surface: &Self) -> bool {
        let height = |point: Vec2| (point - surface.ends[0]).dot(surface.normal);
        self.normal.dot(surface.normal).abs() < ACROSS
            && self.ends.iter().all(|&end| (-DEPTH..FLUSH).contains(&height(end)))
    }
}

fn pass_over_seams(
    mut contacts: ResMut<ContactGraph>,
    level: Query<&RigidBody, (With<LevelCollider>, Without<Sensor>)>,
) {
    let (pairs, mut touches) = (contacts.active_pairs_mut(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        let is_level = |own| level.get(own).is_ok_and(RigidBody::is_static);
        let (other, sign) = match [pair.collider1, pair.collider2].map(is_level) {
            [true, false] => (pair.collider2, 1.0),
            [false, true] => (pair.collider1, -1.0),
            _ => continue,
        };
        touches.extend(pair.manifolds.iter().enumerate().filter_map(|(manifold, own)| {
            let normal = own.normal * sign;
            // Avian's points are halfway between the two shapes.
            let ends = [own.points.first()?, own.points.last()?]
                .map(|end| end.point + normal * end.penetration / 2.0);
            Some(Touch { other, pair: index, manifold, normal, ends })
        }));
    }
    touches.sort_by_key(|touch| touch.other);
    for all in touches.chunk_by(|a, b| a.other == b.other) {
        // On the very tip of a corner, each of two touches lies in the other, and both count.
        let is_seam = |touch: &&Touch| {
            all.iter().any(|surface| touch.lies_in(surface) && !surface.lies_in(touch))
        };
        for touch in all.iter().filter(is_seam) {
            for point in &mut pairs[touch.pair].manifolds[touch.manifold].points {
                (
                    point.penetration,
                    point.warm_start_normal_impulse,
                    point.warm_start_tangent_impulse,
                ) = (-FAR, 0.0, 0.0);
            }
        }
    }
}
