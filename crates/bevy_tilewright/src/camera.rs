use bevy::{camera::visibility::RenderLayers, prelude::*};

use crate::{
    Cursor, SpawnedLevel, WorldLevels,
    sight::{meet, seen},
    space::{local_rect, nearest, to_local},
    steps::{Phase, Step},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step::Camera, move_cameras.in_set(Phase::Views));
}

/// A camera that follows a target, or else scrolls by the arrow keys, WASD and dragging. Its view
/// stays inside the level or the world, and is centred on one that is smaller.
#[derive(Component, Clone, Debug)]
#[require(Camera2d, Motion)]
pub struct LevelCamera {
    /// What it follows. Without one, that is the entity with a [`CameraTarget`], if there is one.
    pub target: Option<Entity>,
    /// Seconds in which it makes up about two thirds of the way to its target. At 0 it keeps up.
    pub lag: f32,
    /// In heights of the view a second. At 0 the keys do nothing.
    pub key_speed: f32,
    /// The buttons that drag the level.
    pub drag: Vec<MouseButton>,
    /// What it stays inside.
    pub bounds: CameraBounds,
}

impl Default for LevelCamera {
    fn default() -> Self {
        let drag = vec![MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        Self { target: None, lag: 0.1, key_speed: 1.0, drag, bounds: default() }
    }
}

/// What a [`LevelCamera`] follows unless it has a target of its own.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct CameraTarget;

/// What a [`LevelCamera`] stays inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraBounds {
    /// The nearest world, or level outside a world, on its render layers.
    #[default]
    Nearest,
    /// The nearest level, also in a world: it moves from room to room.
    Room,
    /// The level or world of this entity.
    Of(Entity),
    /// Nothing.
    Free,
}

#[derive(Component, Default)]
struct Motion {
    /// It jumps to a new target.
    followed: Option<Entity>,
    /// Where the cursor was in the last frame of a drag.
    grip: Option<Vec2>,
}

type Areas<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        AnyOf<(&'static SpawnedLevel, &'static WorldLevels)>,
        Option<&'static RenderLayers>,
        Has<crate::world::InWorld>,
    ),
>;

fn move_cameras(
    mut cameras: Query<(Entity, &LevelCamera, &Projection, Option<&RenderLayers>, &mut Motion)>,
    mut transforms: ParamSet<(TransformHelper, Query<(&mut Transform, Option<&ChildOf>)>)>,
    targets: Query<Entity, With<CameraTarget>>,
    areas: Areas,
    (keys, buttons): (Option<Res<ButtonInput<KeyCode>>>, Option<Res<ButtonInput<MouseButton>>>),
    cursor: Cursor,
    time: Res<Time<Real>>,
) {
    let seconds = time.delta_secs().min(0.1);
    for (entity, camera, projection, layers, mut motion) in &mut cameras {
        let helper = transforms.p0();
        let place_of = |entity| helper.compute_global_transform(entity).ok();
        let (Some(eye), Projection::Orthographic(OrthographicProjection { area, .. })) =
            (place_of(entity), projection)
        else {
            continue;
        };
        let target = camera
            .target
            .or(targets.iter().next())
            .and_then(|target| Some((target, place_of(target)?)));
        let is_new = std::mem::replace(&mut motion.followed, target.map(|(target, _)| target))
            != motion.followed;
        let here = eye.translation().truncate();

        let wanted = target.map_or_else(
            || {
                let held = keys.as_deref().map_or(Vec2::ZERO, held_keys)
                    * camera.key_speed
                    * area.height()
                    * seconds;
                let dragged = buttons
                    .as_deref()
                    .and_then(|buttons| drag(&mut motion, camera, buttons, &cursor, entity));
                here + eye.affine().transform_vector3(held.extend(0.0)).truncate()
                    + dragged.unwrap_or_default()
            },
            |(_, target)| target.translation().truncate(),
        );
        let bounds = bounds_for(camera.bounds, layers, wanted, &areas, place_of);
        let confined = bounds.and_then(|(bounds, place)| {
            let view = local_rect(seen(projection, &eye, &place)?);
            let center = view.center() + to_local(&place, wanted) - to_local(&place, here);
            let room = (bounds.half_size() - view.half_size()).max(Vec2::ZERO);
            let allowed = center.max(bounds.center() - room).min(bounds.center() + room);
            Some(
                wanted
                    + place.affine().transform_vector3((allowed - center).extend(0.0)).truncate(),
            )
        });
        let share = if target.is_none() || is_new || camera.lag <= 0.0 {
            1.0
        } else {
            1.0 - (-seconds / camera.lag).exp()
        };
        let shift = (confined.unwrap_or(wanted) - here) * share;

        let parent =
            transforms.p1().get(entity).ok().and_then(|(_, parent)| parent.map(ChildOf::parent));
        let outer = parent
            .and_then(|parent| transforms.p0().compute_global_transform(parent).ok())
            .unwrap_or_default();
        if let Ok((mut transform, _)) = transforms.p1().get_mut(entity)
            && shift.is_finite()
            && shift.length_squared() > 1e-6
        {
            transform.translation += outer.affine().inverse().transform_vector3(shift.extend(0.0));
        }
    }
}

fn held_keys(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let axis = |less: [KeyCode; 2], more: [KeyCode; 2]| {
        f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less))
    };
    Vec2::new(axis([ArrowLeft, KeyA], [ArrowRight, KeyD]), axis([ArrowDown, KeyS], [ArrowUp, KeyW]))
}

/// How far the view has to move for the same spot to stay under the cursor.
fn drag(
    motion: &mut Motion,
    camera: &LevelCamera,
    buttons: &ButtonInput<MouseButton>,
    cursor: &Cursor,
    entity: Entity,
) -> Option<Vec2> {
    let own = || camera.drag.iter().copied();
    let begins = buttons.any_just_pressed(own()) && cursor.camera() == Some(entity);
    let is_held = buttons.any_pressed(own()) && (begins || motion.grip.is_some());
    let now = cursor.in_window_of(entity).filter(|_| is_held);
    let before = std::mem::replace(&mut motion.grip, now)?;
    Some(cursor.through(entity, before)? - cursor.through(entity, now?)?)
}

/// The area in the space of its entity, and that entity's place.
fn bounds_for(
    bounds: CameraBounds,
    layers: Option<&RenderLayers>,
    point: Vec2,
    areas: &Areas,
    place_of: impl Fn(Entity) -> Option<GlobalTransform>,
) -> Option<(Rect, GlobalTransform)> {
    let found = areas.iter().filter_map(|(entity, (level, world), own_layers, in_world)| {
        let counts = match bounds {
            CameraBounds::Nearest => !in_world && meet(layers, own_layers),
            CameraBounds::Room => level.is_some() && meet(layers, own_layers),
            CameraBounds::Of(chosen) => entity == chosen,
            CameraBounds::Free => false,
        };
        let area =
            counts.then(|| level.map(SpawnedLevel::bounds).or_else(|| world?.bounds()))??;
        Some((area, place_of(entity)?))
    });
    nearest(found, |&area| area, point)
}
