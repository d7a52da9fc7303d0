//! A layer as tiles, in chunks around the cameras that are close to it.

use std::time::Duration;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Content, Geometry, PixelRect};

use super::{
    Drawing,
    chunk::{Chunk, ChunkDrawer},
};

/// The side of a chunk, in cells.
const CHUNK_CELLS: u32 = 16;
/// How far out of view a chunk is kept, in cells, so that a shaking camera respawns nothing.
const KEPT_MARGIN: f32 = 4.0;
/// An image layer has a quad or so in a chunk of any size, so its chunks grow with the view.
const IMAGE_CHUNKS_ACROSS: f32 = 4.0;
const LARGEST_CHUNK_PIXELS: u32 = 1 << 24;

#[derive(Default)]
pub(super) struct Near {
    /// Its cells are the chunks.
    grid: Option<Geometry>,
    chunks: FxHashMap<IVec2, Drawn>,
}

#[derive(Default)]
struct Drawn {
    chunk: Chunk,
    /// It shows what the level holds.
    is_current: bool,
    /// When an animation next changes it.
    valid_until: Option<Duration>,
}

impl Near {
    pub(super) fn mark_stale(&mut self, pixels: PixelRect) {
        let Some(grid) = self.grid else { return };
        let reached = grid.cells_under(pixels);
        for (_, drawn) in self.chunks.iter_mut().filter(|(at, _)| reached.contains(**at)) {
            drawn.is_current = false;
        }
    }

    pub(super) fn erase(&mut self, drawer: &mut ChunkDrawer) {
        self.chunks.drain().for_each(|(_, drawn)| drawer.erase(drawn.chunk));
    }

    /// Returns the pixels that have their tiles. With `exact`, no others have.
    pub(super) fn draw(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        seen: &[PixelRect],
        exact: bool,
    ) -> Vec<PixelRect> {
        let grid = chunk_grid(drawing, seen);
        if self.grid.replace(grid) != Some(grid) {
            self.erase(drawer);
        }
        let painted = grid.cells_under(drawing.painter.extent());
        let around = |margin: f32| {
            let margin = drawing.layer().geometry.cell_size.as_vec2() * margin;
            seen.iter().map(move |area| grid.cells_under(area.grown(margin)).intersection(painted))
        };
        // A stale one is redrawn only if it is in view, so it cannot be kept outside.
        let margin = |drawn: &Drawn| if drawn.is_current && !exact { KEPT_MARGIN } else { 0.0 };
        for (_, drawn) in self
            .chunks
            .extract_if(|&at, drawn| !around(margin(drawn)).any(|kept| kept.contains(at)))
        {
            drawer.erase(drawn.chunk);
        }
        for at in around(0.0).flat_map(CellRect::cells) {
            let drawn = self.chunks.entry(at).or_default();
            if !drawn.is_current || drawn.valid_until.is_some_and(|until| until <= drawing.now) {
                let list = drawing.painter.paint(
                    drawing.spawned.level(),
                    grid.pixels_of(at.into()),
                    drawing.now,
                );
                drawer.draw(&mut drawn.chunk, drawing, &list);
                (drawn.is_current, drawn.valid_until) = (true, list.valid_until);
            }
        }
        around(0.0)
            .filter(|chunks| !chunks.is_empty())
            .map(|chunks| grid.pixels_of(chunks))
            .collect()
    }
}

fn chunk_grid(drawing: &Drawing, seen: &[PixelRect]) -> Geometry {
    let geometry = drawing.layer().geometry.squared();
    let mut size = geometry.cell_size * CHUNK_CELLS;
    if matches!(drawing.layer().content, Content::Image(_)) {
        let widest = seen.iter().map(|area| area.size().max_element()).fold(0.0, f32::max);
        let wanted = ((widest / IMAGE_CHUNKS_ACROSS) as u32).min(LARGEST_CHUNK_PIXELS);
        size = size.max(UVec2::splat(wanted.next_power_of_two()));
    }
    Geometry { cell_size: size, ..geometry }
}
