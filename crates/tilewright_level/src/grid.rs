use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::CellRect;

/// The side of a grid's chunks, in cells.
pub const CHUNK_SIDE: i32 = 32;
const SIDE: usize = CHUNK_SIDE as usize;

type Chunk<T> = [T; SIDE * SIDE];

/// An unbounded field of small cells, where `T::default()` means empty.
///
/// It costs what is painted, and a clone shares every chunk until one of the two changes it.
#[derive(Clone, Debug, Default)]
pub struct Grid<T> {
    chunks: FxHashMap<IVec2, Arc<Chunk<T>>>,
}

/// The chunk that holds a cell.
#[inline]
pub fn chunk_of(cell: IVec2) -> IVec2 {
    cell >> CHUNK_SIDE.trailing_zeros()
}

pub(crate) fn block_of(chunk: IVec2) -> CellRect {
    CellRect::new(chunk * CHUNK_SIDE, IVec2::splat(CHUNK_SIDE))
}

/// The chunks that touch a block of cells, in reading order, by the shorter of two searches.
pub(crate) fn chunks_within<C>(
    chunks: &FxHashMap<IVec2, C>,
    side: i32,
    block: CellRect,
) -> Vec<(IVec2, &C)> {
    let wanted = block.in_blocks_of(side);
    if wanted.count() <= chunks.len() as u64 {
        return wanted.cells().filter_map(|at| Some((at, chunks.get(&at)?))).collect();
    }
    let mut found: Vec<_> = chunks
        .iter()
        .map(|(&at, chunk)| (at, chunk))
        .filter(|&(at, _)| wanted.contains(at))
        .collect();
    found.sort_unstable_by_key(|(at, _)| (at.y, at.x));
    found
}

fn slot_of(cell: IVec2) -> usize {
    let inside = cell & (CHUNK_SIDE - 1);
    inside.y as usize * SIDE + inside.x as usize
}

fn cell_of(chunk: IVec2, slot: usize) -> IVec2 {
    chunk * CHUNK_SIDE + IVec2::new((slot % SIDE) as i32, (slot / SIDE) as i32)
}

impl<T: Copy + Default + PartialEq> Grid<T> {
    /// What a cell holds.
    #[inline]
    pub fn get(&self, cell: IVec2) -> T {
        self.chunks.get(&chunk_of(cell)).map_or_else(T::default, |chunk| chunk[slot_of(cell)])
    }

    /// Reads cells from `start` eastwards.
    pub fn read_row(&self, mut start: IVec2, mut values: &mut [T]) {
        while !values.is_empty() {
            let slot = slot_of(start);
            let (run, rest) = values.split_at_mut(values.len().min(SIDE - slot % SIDE));
            match self.chunks.get(&chunk_of(start)) {
                Some(chunk) => run.copy_from_slice(&chunk[slot..slot + run.len()]),
                None => run.fill(T::default()),
            }
            start.x += run.len() as i32;
            values = rest;
        }
    }

    /// Every cell of a block, in reading order.
    pub fn read_block(&self, block: CellRect) -> Vec<T> {
        let mut values = vec![T::default(); block.count() as usize];
        for (y, row) in (block.min.y..).zip(values.chunks_mut(block.size().x.max(1) as usize)) {
            self.read_row(block.min.with_y(y), row);
        }
        values
    }

    /// Fills a cell.
    pub fn set(&mut self, cell: IVec2, value: T) {
        self.set_row(cell, &[value]);
    }

    /// Fills cells from `start` eastwards.
    pub fn set_row(&mut self, mut start: IVec2, mut values: &[T]) {
        while !values.is_empty() {
            let slot = slot_of(start);
            let (run, rest) = values.split_at(values.len().min(SIDE - slot % SIDE));
            let slots = slot..slot + run.len();
            match self.chunks.get_mut(&chunk_of(start)) {
                Some(chunk) if chunk[slots.clone()] == *run => {}
                Some(chunk) => Arc::make_mut(chunk)[slots].copy_from_slice(run),
                None if run.iter().all(|value| *value == T::default()) => {}
                None => {
                    let mut chunk = [T::default(); SIDE * SIDE];
                    chunk[slots].copy_from_slice(run);
                    self.chunks.insert(chunk_of(start), Arc::new(chunk));
                }
            }
            start.x += run.len() as i32;
            values = rest;
        }
    }

    /// Whether no cell is filled.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Every filled cell, in an order that is unspecified but the same on each run.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, T)> {
        self.chunks.iter().flat_map(|(&chunk, values)| {
            let filled = values.iter().enumerate().filter(|(_, value)| **value != T::default());
            filled.map(move |(slot, &value)| (cell_of(chunk, slot), value))
        })
    }

    /// The filled cells of a block, in reading order. Empty space in the block costs nothing.
    pub fn within(&self, block: CellRect) -> Vec<(IVec2, T)> {
        let mut found = Vec::new();
        for band in
            chunks_within(&self.chunks, CHUNK_SIDE, block).chunk_by(|(a, _), (b, _)| a.y == b.y)
        {
            let rows = block_of(band[0].0).intersection(block);
            for (y, &(at, chunk)) in
                (rows.min.y..rows.max.y).flat_map(|y| band.iter().map(move |chunk| (y, chunk)))
            {
                let columns = block_of(at).intersection(block);
                let cells = (columns.min.x..columns.max.x).map(|x| IVec2::new(x, y));
                found.extend(
                    cells
                        .map(|cell| (cell, chunk[slot_of(cell)]))
                        .filter(|(_, value)| *value != T::default()),
                );
            }
        }
        found
    }

    /// How many cells of a block are filled.
    pub fn count_within(&self, block: CellRect) -> usize {
        let in_chunk = |(at, chunk): (IVec2, &Arc<Chunk<T>>)| {
            let part = block_of(at).intersection(block);
            let row = |y| &chunk[slot_of(part.min.with_y(y))..][..part.size().x as usize];
            (part.min.y..part.max.y).flat_map(row).filter(|value| **value != T::default()).count()
        };
        chunks_within(&self.chunks, CHUNK_SIDE, block).into_iter().map(in_chunk).sum()
    }

    /// The chunks that may hold a filled cell, as blocks of cells.
    pub fn blocks(&self) -> impl Iterator<Item = CellRect> {
        self.chunks.keys().map(|&chunk| block_of(chunk))
    }

    /// A block, aligned to chunks, outside which every cell is empty.
    pub fn extent(&self) -> CellRect {
        self.blocks().fold(CellRect::default(), CellRect::union)
    }

    /// The grid of `convert`'s results for the filled cells.
    pub fn map<U: Copy + Default + PartialEq>(&self, mut convert: impl FnMut(T) -> U) -> Grid<U> {
        self.map_cells(|_, value| convert(value))
    }

    /// As [`Grid::map`], where `convert` is also told the cell.
    #[inline]
    pub fn map_cells<U: Copy + Default + PartialEq>(
        &self,
        mut convert: impl FnMut(IVec2, T) -> U,
    ) -> Grid<U> {
        let chunks = self.chunks.iter().filter_map(|(&at, chunk)| {
            let mut mapped = [U::default(); SIDE * SIDE];
            for (slot, (new, &value)) in mapped.iter_mut().zip(chunk.iter()).enumerate() {
                if value != T::default() {
                    *new = convert(cell_of(at, slot), value);
                }
            }
            mapped.iter().any(|value| *value != U::default()).then(|| (at, Arc::new(mapped)))
        });
        Grid { chunks: chunks.collect() }
    }

    /// Where two grids differ: for each chunk, the smallest block around its differing cells.
    pub fn differences(&self, other: &Self) -> Vec<CellRect> {
        let empty = [T::default(); SIDE * SIDE];
        let only_in_other = other.chunks.keys().filter(|at| !self.chunks.contains_key(at));
        let mut blocks = Vec::new();
        for &at in self.chunks.keys().chain(only_in_other) {
            let [ours, theirs] =
                [self, other].map(|grid| grid.chunks.get(&at).map_or(&empty, |chunk| chunk));
            // Without an early exit, the comparison is vectorised.
            if std::ptr::eq(ours, theirs)
                || ours.iter().zip(theirs).fold(true, |same, (a, b)| same & (a == b))
            {
                continue;
            }
            let differing = (0..SIDE * SIDE).filter(|&slot| ours[slot] != theirs[slot]);
            blocks.extend(
                differing.map(|slot| CellRect::of_cell(cell_of(at, slot))).reduce(CellRect::union),
            );
        }
        blocks
    }
}

impl<T: Copy + Default + PartialEq> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.differences(other).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_plain_map() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut grid, mut plain) = (Grid::<u8>::default(), HashMap::new());
        for _ in 0..500 {
            let start = IVec2::new(random.i32(-70..70), random.i32(-70..70));
            let row: Vec<u8> = (0..random.usize(..80)).map(|_| random.u8(..3)).collect();
            grid.set_row(start, &row);
            plain.extend((0..).map(|x| start + IVec2::new(x, 0)).zip(row));
        }
        plain.retain(|_, value| *value != 0);
        assert_eq!(grid.iter().collect::<HashMap<_, _>>(), plain);
        for block in [
            CellRect::new(IVec2::new(-40, 5), IVec2::splat(50)),
            CellRect::of_cell(IVec2::ZERO).grown(400),
        ] {
            let in_order = block.cells().filter_map(|cell| Some((cell, *plain.get(&cell)?)));
            let in_order = Vec::from_iter(in_order);
            assert_eq!((grid.count_within(block), grid.within(block)), (in_order.len(), in_order));
        }
        assert!(
            plain
                .iter()
                .all(|(&cell, &value)| grid.get(cell) == value && grid.extent().contains(cell))
        );
    }

    #[test]
    fn a_copy_differs_only_where_it_was_edited() {
        let mut base = Grid::<u8>::default();
        base.set_row(IVec2::ZERO, &[1; 100]);
        let mut edited = base.clone();
        edited.set(IVec2::new(40, 0), 2);
        edited.set(IVec2::new(-1, -1), 2);
        let mut found = base.differences(&edited);
        found.sort_by_key(|block| block.min.x);
        assert_eq!(found, [IVec2::new(-1, -1), IVec2::new(40, 0)].map(CellRect::of_cell));
        assert_eq!(base.get(IVec2::new(40, 0)), 1);
    }

    #[test]
    fn empty_rows_cost_nothing() {
        let mut grid = Grid::<u8>::default();
        grid.set_row(IVec2::ZERO, &[0; 1000]);
        assert!(grid.extent().is_empty());
    }
}
