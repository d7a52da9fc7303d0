use bevy::prelude::*;
use tilewright_level::{Key, Patch};

use crate::{
    SpawnedLevel, local_to_pixel,
    space::{nearest, to_local},
    spawned::LevelChanged,
    steps::{Phase, Step},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LevelsMoved>()
        .add_observer(note_new_layout)
        .add_systems(Step::Draw, sort_by_y.in_set(Phase::Views));
}

/// Sets an entity's z from its y, so that it sorts among the tiles and objects of the layers that
/// have `y_sort`. Objects on such a layer have it already.
///
/// It joins the topmost such layer of the level that it is a descendant of, or else of the nearest.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct YSort {
    /// How far its feet are below its origin, in the level's pixels.
    pub foot: f32,
    pub(crate) layer: Option<Key>,
}

impl YSort {
    /// For a picture whose feet are some pixels below its origin: half its height, if it is centred.
    pub fn with_foot(foot: f32) -> Self {
        Self { foot, layer: None }
    }
}

#[derive(Resource, Default)]
struct LevelsMoved(bool);

fn note_new_layout(change: On<LevelChanged>, mut moved: ResMut<LevelsMoved>) {
    moved.0 |= change.patch.as_ref().is_none_or(Patch::touches_everything);
}

type Moved = Or<(Changed<Transform>, Changed<ChildOf>)>;

fn sort_by_y(
    mut transforms: ParamSet<(
        (
            Query<(Entity, Ref<YSort>, Ref<Transform>, Option<&ChildOf>)>,
            Query<(), Moved>,
            TransformHelper,
        ),
        Query<&mut Transform>,
    )>,
    levels: Query<(Entity, &SpawnedLevel)>,
    parents: Query<&ChildOf>,
    mut moved: ResMut<LevelsMoved>,
) {
    let (all, (sorted, changed, helper)) = (std::mem::take(&mut moved.0), transforms.p0());
    let place_of = |entity| helper.compute_global_transform(entity).ok();
    let stale = sorted.iter().filter(|(entity, own, transform, _)| {
        // An object of a layer moves with its level, and so keeps its depth in it.
        let is_carried = || {
            changed.contains(*entity)
                || parents.iter_ancestors(*entity).any(|above| changed.contains(above))
        };
        all || own.is_changed() || transform.is_changed() || (own.layer.is_none() && is_carried())
    });
    let depths = Vec::from_iter(stale.filter_map(|(entity, own, transform, parent)| {
        let outer = parent.and_then(|parent| place_of(parent.parent())).unwrap_or_default();
        let point = outer.transform_point(transform.translation).truncate();
        let placed = |(root, level)| Some((level, place_of(root)?));
        let above =
            parents.iter_ancestors(entity).find_map(|ancestor| placed(levels.get(ancestor).ok()?));
        let (level, place) = above
            .or_else(|| nearest(levels.iter().filter_map(placed), |level| level.bounds(), point))?;

        let (depths, local) = (level.depths(), to_local(&place, point));
        let named = own.layer.as_ref().and_then(|key| level.level().index_of(key));
        let layer = named.filter(|&layer| depths.is_sorted(layer)).or(depths.top_sorted())?;
        let z = depths.z(layer, local_to_pixel(local).y + own.foot);
        Some((
            entity,
            outer.affine().inverse().transform_point3(place.transform_point(local.extend(z))).z,
        ))
    }));
    for (entity, z) in depths.into_iter().filter(|(_, z)| z.is_finite()) {
        if let Ok(transform) = transforms.p1().get_mut(entity) {
            transform.map_unchanged(|transform| &mut transform.translation.z).set_if_neq(z);
        }
    }
}
