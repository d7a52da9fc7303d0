//! Keeps tiles spawned around the cameras, and nowhere else. They are a cache of the level's data.

mod chunk;
mod material;
mod removal;

use std::time::Duration;

use bevy::{math::Affine2, prelude::*};
use rustc_hash::FxHashMap;
use tilewright_draw::{Look, Painter};
use tilewright_level::{CellRect, Geometry, Parallax, PixelRect};

use self::chunk::{Chunk, ChunkDrawer};
use crate::{
    SpawnedLevel, TilewrightSystems, local_to_pixel, objects::LayerEntities, pixel_to_local,
    spawned::LevelChanged,
};

/// The side of a drawn chunk, in cells.
const CHUNK_CELLS: i32 = 16;
/// How far out of view a chunk is kept, in cells, so that a shaking camera respawns nothing.
const KEPT_MARGIN: i32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((material::plugin, removal::plugin))
        .register_required_components::<SpawnedLevel, LayerViews>()
        .add_observer(mark_stale_chunks)
        .add_systems(PostUpdate, draw_what_cameras_see.in_set(TilewrightSystems::Draw));
}

/// By the level's layers.
#[derive(Component, Default)]
struct LayerViews(Vec<LayerView>);

#[derive(Default)]
struct LayerView {
    /// Absent for a layer that shows no tiles.
    painter: Option<Painter>,
    /// Where parallax last put the layer's entity.
    placed: Option<(Entity, Affine2)>,
    chunks: FxHashMap<IVec2, Chunk>,
}

fn area_of(chunk: IVec2, geometry: Geometry) -> PixelRect {
    geometry.squared().pixels_of(CellRect::new(chunk * CHUNK_CELLS, IVec2::splat(CHUNK_CELLS)))
}

fn mark_stale_chunks(
    change: On<LevelChanged>,
    mut levels: Query<(&SpawnedLevel, &mut LayerViews)>,
) {
    let Ok((spawned, mut views)) = levels.get_mut(change.entity) else { return };
    let level = spawned.level();
    let Some(patch) = change.patch.as_ref().filter(|patch| !patch.touches_everything()) else {
        // The views of deleted layers stay, without a painter, until their chunks are gone.
        let count = level.layers.len().max(views.0.len());
        views.0.resize_with(count, default);
        for (index, view) in views.0.iter_mut().enumerate() {
            view.painter = Painter::new(level, index, Look::Game);
            view.chunks.values_mut().for_each(Chunk::mark_stale);
        }
        return;
    };
    for changed in &patch.layers {
        let view = &mut views.0[changed.index];
        let painters = [
            std::mem::replace(&mut view.painter, Painter::new(level, changed.index, Look::Game)),
            view.painter,
        ];
        let reaches: Vec<_> = changed
            .cells
            .iter()
            .flat_map(|&cells| {
                painters.iter().flatten().map(move |painter| painter.reach(level, cells))
            })
            .collect();
        for (&at, chunk) in &mut view.chunks {
            let area = area_of(at, level.layers[changed.index].geometry);
            if changed.look || reaches.iter().any(|reach| reach.overlaps(area)) {
                chunk.mark_stale();
            }
        }
    }
}

fn draw_what_cameras_see(
    mut commands: Commands,
    mut levels: Query<(Entity, &SpawnedLevel, &LayerEntities, &mut LayerViews)>,
    cameras: Query<(Entity, &Camera, &Projection), With<Camera2d>>,
    transforms: TransformHelper,
    time: Res<Time>,
    mut drawer: ChunkDrawer,
) {
    let mut cameras: Vec<_> = cameras.iter().filter(|(_, camera, _)| camera.is_active).collect();
    cameras.sort_by_key(|&(entity, camera, _)| (camera.order.unsigned_abs(), entity));
    for (root, spawned, entities, mut views) in &mut levels {
        let seen: Vec<_> = cameras
            .iter()
            .filter_map(|&(camera, _, projection)| seen_by(camera, projection, root, &transforms))
            .collect();
        for (index, view) in views.0.iter_mut().enumerate() {
            let Some((layer, &entity)) =
                spawned.level().layers.get(index).zip(
                    entities.0.get(index).filter(|&&entity| commands.get_entity(entity).is_ok()),
                )
            else {
                view.chunks.drain().for_each(|(_, chunk)| drawer.erase(chunk));
                continue;
            };
            // A layer has one place, so its parallax follows the camera whose order is nearest to 0.
            let placement = seen
                .first()
                .map_or(Affine2::IDENTITY, |view| layer.style.parallax.placement(view.center()));
            let moves = (layer.style.parallax.factor, layer.style.parallax.scale)
                != (Parallax::NONE.factor, Parallax::NONE.scale);
            let placed = moves.then_some((entity, placement));
            if std::mem::replace(&mut view.placed, placed) != placed {
                let scale = Vec3::new(layer.style.parallax.scale, layer.style.parallax.scale, 1.0);
                commands.entity(entity).try_insert(
                    Transform::from_translation(pixel_to_local(placement.translation).extend(0.0))
                        .with_scale(scale),
                );
            }
            let to_layer = placement.inverse();
            let seen = seen.iter().map(|area| PixelRect {
                min: to_layer.transform_point2(area.min),
                max: to_layer.transform_point2(area.max),
            });
            view.draw(&mut drawer, spawned, index, entity, seen, time.elapsed());
        }
    }
}

impl LayerView {
    fn draw(
        &mut self,
        drawer: &mut ChunkDrawer,
        spawned: &SpawnedLevel,
        index: usize,
        entity: Entity,
        seen: impl Iterator<Item = PixelRect> + Clone,
        now: Duration,
    ) {
        let level = spawned.level();
        let geometry = level.layers[index].geometry;
        let painted = self.painter.map_or_else(CellRect::default, |painter| {
            geometry.squared().cells_under(painter.extent())
        });
        let around = |margin| {
            seen.clone().map(move |area| {
                geometry
                    .squared()
                    .cells_under(area)
                    .grown(margin)
                    .intersection(painted)
                    .in_blocks_of(CHUNK_CELLS)
            })
        };
        // One that a reload made stale is redrawn only if it is in view, so it cannot be kept outside.
        let margin = |chunk: &Chunk| if chunk.is_stale(Duration::ZERO) { 0 } else { KEPT_MARGIN };
        for (_, chunk) in self
            .chunks
            .extract_if(|&at, chunk| !around(margin(chunk)).any(|kept| kept.contains(at)))
        {
            drawer.erase(chunk);
        }
        let Some(painter) = self.painter else { return };
        for at in around(0).flat_map(CellRect::cells) {
            let chunk = self.chunks.entry(at).or_default();
            if chunk.is_stale(now) {
                drawer.draw(
                    chunk,
                    spawned,
                    index,
                    entity,
                    &painter.paint(level, area_of(at, geometry), now),
                );
            }
        }
    }
}

/// The level's pixels that a camera will see in this frame, whose transforms are not yet
/// propagated.
fn seen_by(
    camera: Entity,
    projection: &Projection,
    root: Entity,
    transforms: &TransformHelper,
) -> Option<PixelRect> {
    let Projection::Orthographic(OrthographicProjection { area, .. }) = projection else {
        return None;
    };
    let [camera, root] =
        [camera, root].map(|entity| transforms.compute_global_transform(entity).ok());
    let to_level = root?.affine().inverse() * camera?.affine();
    let on_level =
        |corner: Vec2| local_to_pixel(to_level.transform_point3(corner.extend(0.0)).truncate());
    let corners = PixelRect { min: area.min, max: area.max }.corners().map(on_level);
    corners.iter().all(|corner| corner.is_finite()).then(|| PixelRect::around(corners))
}
