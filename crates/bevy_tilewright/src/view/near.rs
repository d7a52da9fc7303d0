//! A layer as tiles, in chunks around the cameras that are close to it.
//!
//! A draw call costs as much as some hundreds of quads, so a chunk is large where the layer is
//! sparse, and is split into four where it is dense.

use std::time::Duration;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Geometry, PixelRect};

use super::{
    Drawing,
    chunk::{Chunk, ChunkDrawer},
};

/// The side of the largest chunk of tiles, in cells. It is split at most twice.
const LARGEST_CHUNK: i32 = 64;
const MOST_QUADS: usize = 512;
/// How far out of view a chunk is kept, in cells, so that a shaking camera respawns nothing.
const KEPT_MARGIN: i32 = 4;
/// An image layer has a quad or so in a chunk of any size, so its chunks grow with the view.
const IMAGE_CHUNKS_ACROSS: i32 = 4;

#[derive(Default)]
pub(super) struct Near {
    layout: Option<Layout>,
    /// By their cells, which are rectangles whatever the orientation.
    blocks: FxHashMap<CellRect, Block>,
}

#[derive(Clone, Copy, PartialEq)]
struct Layout {
    geometry: Geometry,
    largest: i32,
    /// Into how many columns and rows a block is split.
    split: IVec2,
    /// Every block is split, and none is kept out of view.
    is_even: bool,
}

enum Block {
    Split,
    Drawn {
        chunk: Chunk,
        /// It shows what the level holds.
        is_current: bool,
        /// When an animation next changes it.
        valid_until: Option<Duration>,
    },
}

impl Near {
    pub(super) fn mark_stale(&mut self, pixels: PixelRect) {
        let Some(reached) = self.layout.map(|layout| layout.geometry.cells_under(pixels)) else {
            return;
        };
        for (_, block) in self.blocks.iter_mut().filter(|(cells, _)| cells.overlaps(reached)) {
            if let Block::Drawn { is_current, .. } = block {
                *is_current = false;
            }
        }
    }

    pub(super) fn erase(&mut self, drawer: &mut ChunkDrawer) {
        self.blocks.drain().for_each(|(_, block)| block.erase(drawer));
    }

    /// With `is_even`, it draws all of the pixels that it returns, and no others.
    pub(super) fn draw(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        seen: &[PixelRect],
        is_even: bool,
    ) -> Vec<PixelRect> {
        let geometry = drawing.layer().geometry.squared();
        let painted = geometry.cells_under(drawing.painter.extent());
        let seen = seen.iter().map(|&area| geometry.cells_under(area));
        let layout = Layout::new(drawing, seen.clone(), is_even);
        if self.layout.replace(layout) != Some(layout) {
            self.erase(drawer);
        }
        let is_kept = |cells: CellRect, block: &Block| {
            // A stale one is redrawn only if it is in view, so it cannot be kept outside.
            let is_stale = matches!(block, Block::Drawn { is_current: false, .. });
            let margin = if is_even || is_stale { 0 } else { KEPT_MARGIN };
            seen.clone().any(|view| view.grown(margin).intersection(painted).overlaps(cells))
        };
        self.blocks
            .extract_if(|&cells, block| !is_kept(cells, block))
            .for_each(|(_, block)| block.erase(drawer));

        for view in seen.clone().map(|view| view.intersection(painted)) {
            for cells in blocks_over(view, IVec2::splat(layout.largest)) {
                self.visit(drawer, drawing, layout, cells, view);
            }
        }
        let covered = |view: CellRect| {
            let size = layout.smallest();
            let places = view.in_blocks_of_size(size);
            geometry.pixels_of(CellRect { min: places.min * size, max: places.max * size })
        };
        seen.filter(|_| is_even).map(covered).collect()
    }

    fn visit(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        layout: Layout,
        cells: CellRect,
        view: CellRect,
    ) {
        let (level, area) = (drawing.spawned.level(), layout.geometry.pixels_of(cells));
        let new = || Block::Drawn { chunk: default(), is_current: false, valid_until: None };
        let block = self.blocks.entry(cells).or_insert_with(new);
        if matches!(block, Block::Drawn { is_current: false, .. })
            && cells.size() != layout.smallest()
            && (layout.is_even || drawing.painter.count_about(level, area) > MOST_QUADS)
        {
            std::mem::replace(block, Block::Split).erase(drawer);
        }
        match block {
            Block::Split => {
                for part in blocks_over(cells.intersection(view), cells.size() / layout.split) {
                    self.visit(drawer, drawing, layout, part, view);
                }
            }
            Block::Drawn { chunk, is_current, valid_until } => {
                if !*is_current || valid_until.is_some_and(|until| until <= drawing.now) {
                    let list = drawing.painter.paint(level, area, drawing.now);
                    drawer.draw(chunk, drawing, &list);
                    (*is_current, *valid_until) = (true, list.valid_until);
                }
            }
        }
    }
}

impl Block {
    fn erase(self, drawer: &mut ChunkDrawer) {
        if let Self::Drawn { chunk, .. } = self {
            drawer.erase(chunk);
        }
    }
}

impl Layout {
    fn new(drawing: &Drawing, seen: impl Iterator<Item = CellRect>, is_even: bool) -> Self {
        let (largest, split) = if drawing.layer().cells().is_none() {
            let widest = seen.map(|view| view.size().max_element()).max().unwrap_or(0);
            let wanted = (widest / IMAGE_CHUNKS_ACROSS).max(LARGEST_CHUNK).cast_unsigned();
            (wanted.next_power_of_two().cast_signed(), IVec2::ONE)
        } else if drawing.spawned.depths().is_sorted(drawing.index) {
            // Each row is a draw call of its own, so it had better be long.
            (LARGEST_CHUNK, IVec2::new(1, 4))
        } else {
            (LARGEST_CHUNK, IVec2::splat(2))
        };
        Self { geometry: drawing.layer().geometry.squared(), largest, split, is_even }
    }

    fn smallest(self) -> IVec2 {
        self.largest / (self.split * self.split)
    }
}

/// The blocks of a size, counted from cell 0,0, that hold some cells.
fn blocks_over(cells: CellRect, size: IVec2) -> impl Iterator<Item = CellRect> {
    cells.in_blocks_of_size(size).cells().map(move |place| CellRect::new(place * size, size))
}
