//! Keeps tiles spawned around the cameras, and nowhere else. They are a cache of the level's data.

mod chunk;
mod material;
mod removal;

use std::time::Duration;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_draw::TilePainter;
use tilewright_level::{CellRect, Geometry, PixelRect};

use self::chunk::{Chunk, ChunkDrawer};
use crate::{SpawnedLevel, TilewrightSystems, local_to_pixel, spawned::LevelChanged};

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
    painter: Option<TilePainter>,
    chunks: FxHashMap<IVec2, Chunk>,
}

fn area_of(chunk: IVec2, geometry: Geometry) -> PixelRect {
    geometry.pixels_of(CellRect::new(chunk * CHUNK_CELLS, IVec2::splat(CHUNK_CELLS)))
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
            view.painter = TilePainter::new(level, index);
            view.chunks.values_mut().for_each(Chunk::mark_stale);
        }
        return;
    };
    for changed in &patch.layers {
        let view = &mut views.0[changed.index];
        let painters = [
            std::mem::replace(&mut view.painter, TilePainter::new(level, changed.index)),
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
    mut levels: Query<(Entity, &SpawnedLevel, &mut LayerViews)>,
    cameras: Query<(Entity, &Camera, &Projection), With<Camera2d>>,
    transforms: TransformHelper,
    time: Res<Time>,
    mut drawer: ChunkDrawer,
) {
    let now: Duration = time.elapsed();
    for (root, spawned, mut views) in &mut levels {
        let active = cameras.iter().filter(|(_, camera, _)| camera.is_active);
        let seen: Vec<_> = active
            .filter_map(|(camera, _, projection)| seen_by(camera, projection, root, &transforms))
            .collect();
        for (index, LayerView { painter, chunks }) in views.0.iter_mut().enumerate() {
            let Some((painter, layer)) = painter.as_ref().zip(spawned.level().layers.get(index))
            else {
                chunks.drain().for_each(|(_, chunk)| drawer.erase(chunk));
                continue;
            };
            let painted = layer.geometry.cells_under(painter.extent());
            let around = |margin| {
                seen.iter().map(move |&area| {
                    layer
                        .geometry
                        .cells_under(area)
                        .grown(margin)
                        .intersection(painted)
                        .in_blocks_of(CHUNK_CELLS)
                })
            };
            for (_, chunk) in
                chunks.extract_if(|&at, _| !around(KEPT_MARGIN).any(|kept| kept.contains(at)))
            {
                drawer.erase(chunk);
            }
            for at in around(0).flat_map(CellRect::cells) {
                let chunk = chunks.entry(at).or_default();
                if chunk.is_stale(now) {
                    let area = area_of(at, layer.geometry);
                    drawer.draw(
                        chunk,
                        root,
                        spawned,
                        index,
                        area,
                        &painter.paint(spawned.level(), area, now),
                    );
                }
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
    let corners = [area.min, area.max, area.min.with_x(area.max.x), area.max.with_x(area.min.x)];
    let corners = corners
        .map(|corner| local_to_pixel(to_level.transform_point3(corner.extend(0.0)).truncate()));
    let seen = corners
        .into_iter()
        .map(|corner| PixelRect::new(corner, Vec2::ZERO))
        .reduce(PixelRect::union);
    seen.filter(|_| corners.iter().all(|corner| corner.is_finite()))
}
