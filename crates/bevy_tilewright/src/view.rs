//! Keeps tiles spawned around the cameras, and nowhere else. They are a cache of the level's data.

mod chunk;
mod material;
mod removal;

use std::time::Duration;

use bevy::{camera::visibility::RenderLayers, math::Affine2, prelude::*};
use rustc_hash::FxHashMap;
use tilewright_draw::{Look, Painter};
use tilewright_level::{CellRect, Geometry, Parallax, PixelRect};

use self::chunk::{Chunk, ChunkDrawer};
use crate::{
    SpawnedLevel, TilewrightSystems,
    contents::Contents,
    pixel_to_local,
    render_layers::layers_within,
    space::{Cameras, View},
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
    mut levels: Query<(Entity, &mut SpawnedLevel, &Contents, &mut LayerViews)>,
    cameras: Cameras,
    render_layers: Query<(Option<&RenderLayers>, Option<&ChildOf>)>,
    time: Res<Time>,
    mut drawer: ChunkDrawer,
) {
    for (root, mut spawned, contents, mut views) in &mut levels {
        let all = cameras
            .place_of(root)
            .map(|place| Vec::from_iter(cameras.views_of(&place)))
            .unwrap_or_default();
        // A layer has one place, so its parallax follows the camera whose order is nearest to 0.
        let leader =
            all.iter().find(|view| view.sees(layers_within(root, &render_layers))).or(all.first());
        spawned.bypass_change_detection().view_center = leader.map(|view| view.area.center());
        for (index, view) in views.0.iter_mut().enumerate() {
            let entity =
                contents.layers.get(index).filter(|&&entity| commands.get_entity(entity).is_ok());
            let Some((layer, &entity)) = spawned.level().layers.get(index).zip(entity) else {
                view.chunks.drain().for_each(|(_, chunk)| drawer.erase(chunk));
                continue;
            };
            let placement = spawned.parallax(index);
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
            let own_layers = layers_within(entity, &render_layers);
            let seen =
                all.iter().filter(|view| view.sees(own_layers)).map(|View { area, .. }| {
                    PixelRect {
                        min: to_layer.transform_point2(area.min),
                        max: to_layer.transform_point2(area.max),
                    }
                });
            view.draw(&mut drawer, &spawned, index, entity, seen, time.elapsed());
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
