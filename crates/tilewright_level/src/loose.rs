use std::sync::Arc;

use glam::{I16Vec2, IVec2};
use rustc_hash::FxHashMap;

use crate::{CellRect, CellSet, Tile, grid::chunks_within};

/// Smaller than a grid's chunks, since an edit copies a whole one and these tiles are large.
const SIDE: i32 = 8;

fn chunk_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.trailing_zeros()
}

fn block_of(chunk: IVec2) -> CellRect {
    CellRect::new(chunk * SIDE, IVec2::splat(SIDE))
}

/// A tile that is stacked, shifted or translucent, or that one of LDtk's rules placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseTile {
    /// The cell that it lies on.
    pub cell: IVec2,
    /// Its shift from that cell in pixels, at most half a cell.
    pub offset: I16Vec2,
    /// The tile.
    pub tile: Tile,
    /// From 0 to 1.
    pub opacity: f32,
    /// Tiles of a higher order are drawn later.
    pub order: u64,
    to_origin: I16Vec2,
}

impl LooseTile {
    /// The tile with its top left at a pixel of its layer, whose cells have this size.
    #[inline]
    pub fn at_pixel(pixel: IVec2, cell_size: IVec2, tile: Tile, opacity: f32, order: u64) -> Self {
        let cell = (pixel + cell_size / 2).div_euclid(cell_size);
        let offset = (pixel - cell * cell_size).as_i16vec2();
        Self { cell, offset, tile, opacity, order, to_origin: I16Vec2::ZERO }
    }

    /// The same tile, as the output of a rule that matched at `origin`.
    #[inline]
    #[must_use]
    pub fn placed_from(self, origin: IVec2) -> Self {
        let far = IVec2::splat(i16::MAX.into());
        Self { to_origin: (origin - self.cell).clamp(-far, far).as_i16vec2(), ..self }
    }

    /// The cell at which a rule placed it, or else its own.
    #[inline]
    pub fn origin(&self) -> IVec2 {
        self.cell + self.to_origin.as_ivec2()
    }

    fn sort_key(&self) -> (i32, i32, u64) {
        (self.cell.y, self.cell.x, self.order)
    }
}

/// A layer's [`LooseTile`]s, by chunk.
#[derive(Clone, Debug, Default)]
pub struct LooseTiles {
    /// Each list is sorted by row, column and order, and none is empty.
    chunks: FxHashMap<IVec2, Arc<Vec<LooseTile>>>,
    /// No tile lies farther from its origin than this.
    reach: i32,
    extent: CellRect,
}

/// Where the tiles of a block's rows are in a chunk's list.
fn rows_in(tiles: &[LooseTile], block: CellRect) -> std::ops::Range<usize> {
    let [start, end] = [block.min.y, block.max.y.max(block.min.y)]
        .map(|row| tiles.partition_point(|loose| loose.cell.y < row));
    start..end
}

impl LooseTiles {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Those of one cell, lowest first.
    pub fn at(&self, cell: IVec2) -> &[LooseTile] {
        let chunk = self.in_chunk(chunk_of(cell));
        let start = chunk.partition_point(|loose| loose.sort_key() < (cell.y, cell.x, 0));
        let count = chunk[start..].iter().take_while(|loose| loose.cell == cell).count();
        &chunk[start..start + count]
    }

    /// Those of a block of cells.
    pub fn within(&self, block: CellRect) -> impl Iterator<Item = &LooseTile> {
        chunks_within(&self.chunks, SIDE, block)
            .into_iter()
            .flat_map(move |(_, tiles)| &tiles[rows_in(tiles, block)])
            .filter(move |loose| block.contains(loose.cell))
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &LooseTile> {
        self.chunks.values().flat_map(|chunk| chunk.iter())
    }

    /// A block that holds them all.
    pub fn extent(&self) -> CellRect {
        self.extent
    }

    /// The chunks that hold them, as blocks of cells.
    pub fn blocks(&self) -> impl Iterator<Item = CellRect> {
        self.chunks.keys().map(|&chunk| block_of(chunk))
    }

    /// Puts `tiles` in place of all whose [origin](LooseTile::origin) is one of `origins`, and
    /// returns the cells whose tiles are now others.
    pub fn replace(&mut self, origins: &CellSet, tiles: Vec<LooseTile>) -> CellSet {
        // For each chunk, where its old tiles can lie, and its new ones.
        let mut work = FxHashMap::<IVec2, (CellRect, Vec<LooseTile>)>::default();
        for block in origins.blocks().map(|block| block.grown(self.reach)) {
            for (chunk, _) in chunks_within(&self.chunks, SIDE, block) {
                let (span, _) = work.entry(chunk).or_default();
                *span = span.union(block);
            }
        }
        for run in tiles.chunk_by(|a, b| chunk_of(a.cell) == chunk_of(b.cell)) {
            let (span, new) = work.entry(chunk_of(run[0].cell)).or_default();
            for loose in run {
                *span = span.union(CellRect::of_cell(loose.cell));
                self.reach = self.reach.max(loose.to_origin.abs().max_element().into());
            }
            self.extent = self.extent.union(block_of(chunk_of(run[0].cell)));
            new.extend_from_slice(run);
        }
        drop(tiles);

        let mut changed = CellSet::default();
        for (chunk, (span, mut new)) in work {
            new.sort_by_key(LooseTile::sort_key);
            let list = self.chunks.entry(chunk).or_default();
            let rows = rows_in(list, span);
            let goes =
                |loose: &LooseTile| span.contains(loose.cell) && origins.contains(loose.origin());
            let (old, mut kept): (Vec<_>, Vec<_>) =
                list[rows.clone()].iter().copied().partition(goes);
            if old != new {
                mark_differences(&old, &new, &mut changed);
                kept.append(&mut new);
                // Two sorted runs, which this sort merges in one pass.
                kept.sort_by_key(LooseTile::sort_key);
                Arc::make_mut(list).splice(rows, kept);
            }
            if list.is_empty() {
                self.chunks.remove(&chunk);
            }
        }
        changed
    }

    /// Ignores `order`, which one new tile renumbers across the whole layer.
    pub(crate) fn differences(&self, other: &Self) -> Vec<CellRect> {
        let unordered = |loose: &LooseTile| LooseTile { order: 0, ..*loose };
        let only_in_other = other.chunks.keys().filter(|chunk| !self.chunks.contains_key(chunk));
        let differs = |&chunk: &IVec2| {
            let [ours, theirs] = [self, other].map(|tiles| tiles.in_chunk(chunk));
            !std::ptr::eq(ours, theirs)
                && !ours.iter().map(unordered).eq(theirs.iter().map(unordered))
        };
        self.chunks.keys().chain(only_in_other).copied().filter(differs).map(block_of).collect()
    }

    fn in_chunk(&self, chunk: IVec2) -> &[LooseTile] {
        self.chunks.get(&chunk).map_or(&[], |tiles| tiles)
    }
}

/// Adds the cells on which two sorted lists of one chunk differ.
fn mark_differences(mut old: &[LooseTile], mut new: &[LooseTile], changed: &mut CellSet) {
    let mut rows = [0u32; SIDE as usize];
    let Some(corner) = old.iter().chain(new).next().map(|any| block_of(chunk_of(any.cell)).min)
    else {
        return;
    };
    loop {
        let odd = match (old.first(), new.first()) {
            (None, None) => break,
            (Some(a), Some(b)) if a == b => {
                (old, new) = (&old[1..], &new[1..]);
                continue;
            }
            (Some(a), b) if b.is_none_or(|b| a.sort_key() < b.sort_key()) => old.split_off_first(),
            _ => new.split_off_first(),
        };
        if let Some(inside) = odd.map(|loose| loose.cell - corner) {
            rows[inside.y as usize] |= 1 << inside.x;
        }
    }
    for (y, row) in (0..).zip(rows) {
        changed.insert_row(corner + IVec2::Y * y, row.into());
    }
}

impl PartialEq for LooseTiles {
    fn eq(&self, other: &Self) -> bool {
        let same = |(chunk, ours): (&IVec2, &Arc<Vec<LooseTile>>)| {
            other
                .chunks
                .get(chunk)
                .is_some_and(|theirs| Arc::ptr_eq(ours, theirs) || ours == theirs)
        };
        self.chunks.len() == other.chunks.len() && self.chunks.iter().all(same)
    }
}

impl FromIterator<LooseTile> for LooseTiles {
    fn from_iter<I: IntoIterator<Item = LooseTile>>(tiles: I) -> Self {
        let (mut lists, mut reach) = (FxHashMap::<IVec2, Vec<LooseTile>>::default(), 0);
        for loose in tiles {
            reach = reach.max(loose.to_origin.abs().max_element().into());
            lists.entry(chunk_of(loose.cell)).or_default().push(loose);
        }
        let extent =
            lists.keys().map(|&chunk| block_of(chunk)).fold(CellRect::default(), CellRect::union);
        let chunks = lists.into_iter().map(|(chunk, mut list)| {
            list.sort_by_key(LooseTile::sort_key);
            list.shrink_to_fit();
            (chunk, list.into())
        });
        Self { chunks: chunks.collect(), reach, extent }
    }
}
