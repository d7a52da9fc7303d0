//! Draws what the cameras see, and nothing else. What is drawn is a cache of the level's data.

mod chunk;
mod far;
mod material;
mod near;
mod removal;
mod tilemap;

use std::time::Duration;

use bevy::{camera::visibility::RenderLayers, math::Affine2, prelude::*};
use tilewright_draw::{Look, Painter};
use tilewright_level::{Layer, Parallax, PixelRect};

use self::{
    chunk::ChunkDrawer,
    far::{Detail, Far},
    near::Near,
};
use crate::{
    SpawnedLevel,
    contents::Contents,
    pixel_to_local,
    render_layers::layers_within,
    sight::{Cameras, View},
    spawned::LevelChanged,
    steps::{Phase, Step},
};

/// A view shows reduced images once it has more than this many cells, if they are small.
const MOST_SMALL_CELLS: f32 = 8192.0;
/// In logical pixels, with some room for rounding. The second is for art at its own size or larger.
const SMALLEST_CELLS: [f32; 2] = [7.99, 3.99];
const EVERYWHERE: PixelRect = PixelRect { min: Vec2::splat(-1e30), max: Vec2::splat(1e30) };

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((material::plugin, removal::plugin))
        .register_required_components::<SpawnedLevel, LayerViews>()
        .add_observer(mark_stale_chunks)
        .add_systems(Step::Draw, draw_what_cameras_see.in_set(Phase::Views));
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
    near: Near,
    far: Far,
}

/// A layer that is being drawn.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    spawned: &'a SpawnedLevel,
    index: usize,
    /// The parent of what is drawn.
    entity: Entity,
    painter: Painter,
    now: Duration,
}

impl<'a> Drawing<'a> {
    fn layer(&self) -> &'a Layer {
        &self.spawned.level().layers[self.index]
    }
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
            view.mark_stale(EVERYWHERE);
        }
        return;
    };
    for changed in &patch.layers {
        let view = &mut views.0[changed.index];
        let painters = [
            std::mem::replace(&mut view.painter, Painter::new(level, changed.index, Look::Game)),
            view.painter,
        ];
        if changed.look {
            view.mark_stale(EVERYWHERE);
            continue;
        }
        for painter in painters.into_iter().flatten() {
            changed.cells.iter().for_each(|&cells| view.mark_stale(painter.reach(level, cells)));
        }
    }
}

fn draw_what_cameras_see(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut SpawnedLevel, &Contents, &mut LayerViews)>,
    cameras: Cameras,
    render_layers: Query<(Option<&RenderLayers>, Option<&ChildOf>)>,
    visibilities: Query<&Visibility>,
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
                view.erase(&mut drawer);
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
            let is_hidden = visibilities.get(entity) == Ok(&Visibility::Hidden);
            let Some(painter) = view.painter.filter(|_| !is_hidden) else {
                view.erase(&mut drawer);
                continue;
            };
            let own_layers = layers_within(entity, &render_layers);
            let drawing =
                Drawing { spawned: &spawned, index, entity, painter, now: time.elapsed() };
            view.draw(
                &mut drawer,
                &drawing,
                placement,
                all.iter().filter(|view| view.sees(own_layers)),
            );
        }
    }
    drawer.end_frame();
}

impl LayerView {
    fn mark_stale(&mut self, pixels: PixelRect) {
        self.near.mark_stale(pixels);
        self.far.mark_stale(pixels);
    }

    fn erase(&mut self, drawer: &mut ChunkDrawer) {
        self.near.erase(drawer);
        self.far.erase(drawer);
    }

    /// `placement` leads from the layer's pixels to the level's.
    fn draw<'a>(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        placement: Affine2,
        views: impl Iterator<Item = &'a View<'a>>,
    ) {
        let (layer, to_layer) = (drawing.layer(), placement.inverse());
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for view in views {
            let area = PixelRect {
                min: to_layer.transform_point2(view.area.min),
                max: to_layer.transform_point2(view.area.max),
            };
            let zoom = view.zoom * layer.style.parallax.scale;
            let cell_pixels = layer.geometry.cell_size.as_vec2().element_product() * zoom * zoom;
            let smallest = SMALLEST_CELLS[usize::from(zoom > 0.99)];
            let is_far = cell_pixels < smallest.powi(2).min(view.screen_pixels / MOST_SMALL_CELLS);
            if is_far && layer.cells().is_some() {
                far.push((Detail::at_zoom(zoom * view.density), area));
            } else {
                near.push(area);
            }
        }
        let tiled = self.near.draw(drawer, drawing, &near, !far.is_empty());
        self.far.draw(drawer, drawing, &far, tiled);
    }
}
