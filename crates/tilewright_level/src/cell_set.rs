use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::{
    CHUNK_SIDE, CellRect,
    grid::{block_of, chunk_of},
};

type Rows = [u32; CHUNK_SIDE as usize];

/// Some cells, as a bit each. It costs the chunks that it touches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    /// None is empty. Bit 0 of a row is its leftmost cell.
    chunks: FxHashMap<IVec2, Rows>,
}

/// The places of the bits that are set, lowest first.
pub fn ones(mut bits: u32) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as i32);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl CellSet {
    /// Whether it holds no cell.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Whether it holds this cell.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.row_from(cell) & 1 == 1
    }

    /// A bit for each cell from `start` to the east end of its chunk.
    #[inline]
    pub fn row_from(&self, start: IVec2) -> u32 {
        let inside = start & (CHUNK_SIDE - 1);
        self.chunks.get(&chunk_of(start)).map_or(0, |rows| rows[inside.y as usize] >> inside.x)
    }

    /// Adds a cell.
    pub fn insert(&mut self, cell: IVec2) {
        self.insert_row(cell, 1);
    }

    /// Adds the cells east of `start` that have a bit.
    pub fn insert_row(&mut self, start: IVec2, bits: u64) {
        let (mut chunk, inside) = (chunk_of(start), start & (CHUNK_SIDE - 1));
        let mut bits = u128::from(bits) << inside.x;
        while bits != 0 {
            if bits as u32 != 0 {
                self.chunks.entry(chunk).or_default()[inside.y as usize] |= bits as u32;
            }
            bits >>= CHUNK_SIDE;
            chunk.x += 1;
        }
    }

    /// Adds a block.
    pub fn insert_block(&mut self, block: CellRect) {
        for chunk in block.in_blocks_of(CHUNK_SIDE).cells() {
            let rows = self.chunks.entry(chunk).or_default();
            for (row, more) in rows.iter_mut().zip(rows_of(block, chunk)) {
                *row |= more;
            }
        }
    }

    /// Adds the cells of another set.
    pub fn insert_all(&mut self, other: &Self) {
        for (&chunk, more) in &other.chunks {
            for (row, more) in self.chunks.entry(chunk).or_default().iter_mut().zip(more) {
                *row |= more;
            }
        }
    }

    /// With every cell within `radius` of one of them on both axes. The radius is at most 16.
    #[must_use]
    pub fn grown(&self, radius: i32) -> Self {
        let (mut grown, radius) = (Self::default(), radius.clamp(0, 16));
        for (&chunk, rows) in &self.chunks {
            let mut tall = [0u32; 2 * CHUNK_SIDE as usize];
            for (y, row) in rows.iter().enumerate().filter(|(_, row)| **row != 0) {
                tall[y..=y + 2 * radius as usize].iter_mut().for_each(|bits| *bits |= row);
            }
            for (y, &row) in (0..).zip(&tall).filter(|(_, row)| **row != 0) {
                let wide = (0..=2 * radius).fold(0, |wide, x| wide | u64::from(row) << x);
                grown.insert_row(block_of(chunk).min - radius + IVec2::Y * y, wide);
            }
        }
        grown
    }

    /// Those that lie in a block.
    #[must_use]
    pub fn clipped(mut self, block: CellRect) -> Self {
        self.chunks.retain(|&chunk, rows| {
            rows.iter_mut().zip(rows_of(block, chunk)).for_each(|(row, kept)| *row &= kept);
            *rows != Rows::default()
        });
        self
    }

    /// For each chunk, the smallest block around its cells.
    pub fn blocks(&self) -> impl Iterator<Item = CellRect> {
        self.chunks.iter().map(|(&chunk, rows)| {
            let columns = rows.iter().fold(0, |all, row| all | row);
            let lines = (0..).zip(rows).fold(0u32, |all, (y, &row)| all | u32::from(row != 0) << y);
            let first = IVec2::from([columns, lines].map(|bits| bits.trailing_zeros() as i32));
            let spare = IVec2::from([columns, lines].map(|bits| bits.leading_zeros() as i32));
            CellRect { min: block_of(chunk).min + first, max: block_of(chunk).max - spare }
        })
    }

    /// The smallest block around them all.
    pub fn extent(&self) -> CellRect {
        self.blocks().fold(CellRect::default(), CellRect::union)
    }

    /// Every cell, in an order that is unspecified but the same on each run.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.iter().flat_map(|(&chunk, rows)| {
            let corner = block_of(chunk).min;
            let rows = (0..).zip(rows);
            rows.flat_map(move |(y, &row)| ones(row).map(move |x| corner + IVec2::new(x, y)))
        })
    }

    /// Every cell, in reading order.
    pub fn sorted(&self) -> Vec<IVec2> {
        let mut cells: Vec<_> = self.iter().collect();
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells
    }
}

/// The part of a block that lies in a chunk.
fn rows_of(block: CellRect, chunk: IVec2) -> Rows {
    let (mut rows, part) = (Rows::default(), block.intersection(block_of(chunk)));
    if !part.is_empty() {
        let (first, size) = (part.min - block_of(chunk).min, part.size());
        rows[first.y as usize..][..size.y as usize].fill(u32::MAX >> (32 - size.x) << first.x);
    }
    rows
}

impl Extend<IVec2> for CellSet {
    fn extend<I: IntoIterator<Item = IVec2>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<IVec2> for CellSet {
    fn from_iter<I: IntoIterator<Item = IVec2>>(cells: I) -> Self {
        let mut set = Self::default();
        set.extend(cells);
        set
    }
}

impl FromIterator<CellRect> for CellSet {
    fn from_iter<I: IntoIterator<Item = CellRect>>(blocks: I) -> Self {
        let mut set = Self::default();
        blocks.into_iter().for_each(|block| set.insert_block(block));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn agrees_with_a_plain_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for radius in [0, 1, 4, 16] {
            let mut block = |side| {
                let corner = IVec2::new(random.i32(-70..40), random.i32(-70..40));
                CellRect::new(corner, IVec2::new(random.i32(0..side), random.i32(0..side)))
            };
            let (blocks, clip) = ([2, 2, 2, 9, 9, 50].map(&mut block), block(90).grown(20));
            let set = blocks.into_iter().collect::<CellSet>().grown(radius).clipped(clip);
            let plain: HashSet<_> = (blocks.into_iter().filter(|block| !block.is_empty()))
                .flat_map(|block| block.grown(radius).intersection(clip).cells())
                .collect();
            assert_eq!(set.iter().collect::<HashSet<_>>(), plain);
            assert!(clip.grown(2).cells().all(|cell| set.contains(cell) == plain.contains(&cell)));
            let around = plain.iter().map(|&cell| CellRect::of_cell(cell));
            assert_eq!(set.extent(), around.fold(CellRect::default(), CellRect::union));
        }
    }
}
