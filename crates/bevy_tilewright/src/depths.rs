//! The z of all that a level shows.

use bevy::prelude::*;
use tilewright_level::{Level, PixelRect};

use crate::pixel_to_local;

/// The z of something in a layer. `height` runs from 0 to 1 within the layer.
pub(crate) fn art_z(layer: usize, height: f32) -> f32 {
    layer as f32 + 0.4 * height
}

/// How a level sorts what stands in it.
#[derive(Debug, PartialEq)]
pub(crate) struct Sorting {
    runs: Vec<Option<usize>>,
    /// The top and the bottom of all that is sorted together: the level, or its world.
    span: [f32; 2],
}

impl Sorting {
    pub(crate) fn of(level: &Level, world_span: Option<[f32; 2]>) -> Self {
        let PixelRect { min, max } = level.header.bounds;
        let [top, bottom] = world_span.unwrap_or([min.y, max.y]);
        Self { runs: level.y_sort_runs(), span: [top.min(min.y), bottom.max(max.y)] }
    }

    pub(crate) fn depths(&self) -> Depths<'_> {
        let [top, bottom] = self.span;
        Depths { runs: &self.runs, top, per_pixel: 1.0 / (bottom - top).max(1.0) }
    }
}

/// The one formula that puts what is lower on the screen in front: tiles, objects, enemies and a
/// game's own sprites.
#[derive(Clone, Copy)]
pub(crate) struct Depths<'a> {
    runs: &'a [Option<usize>],
    top: f32,
    per_pixel: f32,
}

impl Depths<'_> {
    pub(crate) fn is_sorted(self, layer: usize) -> bool {
        self.runs.get(layer).is_some_and(Option::is_some)
    }

    /// How many layers below it are sorted together with it.
    pub(crate) fn rank(self, layer: usize) -> usize {
        layer - self.runs.get(layer).copied().flatten().unwrap_or(layer)
    }

    /// Of a layer that is drawn as one picture. It is behind all that stands in the layer.
    pub(crate) fn flattened(self, layer: usize) -> f32 {
        let rank = self.rank(layer);
        art_z(layer - rank, rank as f32 / (rank as f32 + 1.0))
    }

    /// The topmost layer that is sorted by y.
    pub(crate) fn top_sorted(self) -> Option<usize> {
        self.runs.iter().rposition(Option::is_some)
    }

    /// Of something on a layer whose foot is at a y in pixels. It is over all flat art of that layer.
    #[inline]
    pub(crate) fn z(self, layer: usize, y: f32) -> f32 {
        let layer = self.runs.get(layer).copied().flatten().unwrap_or(layer);
        art_z(layer, ((y - self.top) * self.per_pixel).clamp(0.0, 1.0)) + 0.5
    }

    #[inline]
    pub(crate) fn standing(self, layer: usize, pixel: Vec2) -> Vec3 {
        pixel_to_local(pixel).extend(self.z(layer, pixel.y))
    }
}
