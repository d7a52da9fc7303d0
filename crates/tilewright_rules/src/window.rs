//! Matches patterns against a whole row of cells at once.
//!
//! Each question that the patterns ask of a cell is a *plane*, with a bit for each cell of a small
//! block. A pattern is then a few shifts and ANDs for a row of up to 32 cells.

use glam::IVec2;
use tilewright_level::{CHUNK_SIDE, CellRect, Grid, MAX_PATTERN_RADIUS};

const LONGEST_SIDE: usize = (CHUNK_SIDE + 2 * MAX_PATTERN_RADIUS) as usize;

/// What a pattern asks of one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub plane: usize,
    pub offset: IVec2,
    pub present: bool,
    pub beyond: Beyond,
}

/// What comes of a term whose cell lies outside the layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Passes,
    Fails,
    /// The same as for the nearest cell inside.
    Nearest,
}

impl Beyond {
    pub(crate) fn passes_if(passes: bool) -> Self {
        if passes { Self::Passes } else { Self::Fails }
    }
}

/// How far some terms look.
pub(crate) fn radius_of<'a>(terms: impl Iterator<Item = &'a Term>) -> i32 {
    terms.map(|term| term.offset.abs().max_element()).max().unwrap_or(0)
}

/// The planes of a block of at most one chunk, and of the cells around it.
pub(crate) struct Window {
    frame: CellRect,
    radius: i32,
    /// The part of `frame` that the layer has.
    inside: CellRect,
    /// The rows of one plane after another. Bit 0 is the frame's leftmost cell.
    rows: Vec<u64>,
}

impl Window {
    pub(crate) fn new(block: CellRect, radius: i32, planes: usize, layer: CellRect) -> Self {
        let frame = block.grown(radius);
        let rows = vec![0; planes * frame.size().y as usize];
        Self { frame, radius, inside: frame.intersection(layer), rows }
    }

    /// The cells that have to be marked.
    pub(crate) fn inside(&self) -> CellRect {
        self.inside
    }

    /// Whether no cell is on any plane.
    pub(crate) fn is_blank(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    /// Puts a cell on some planes.
    #[inline]
    pub(crate) fn mark(&mut self, cell: IVec2, planes: &[usize]) {
        if self.inside.contains(cell) {
            self.mark_run(cell, 1, planes);
        }
    }

    #[inline]
    fn mark_run(&mut self, start: IVec2, bits: u64, planes: &[usize]) {
        let (at, height) = (start - self.frame.min, self.frame.size().y as usize);
        for plane in planes {
            self.rows[plane * height + at.y as usize] |= bits << at.x;
        }
    }

    /// Puts each filled cell of a grid on the planes that its content belongs to.
    pub(crate) fn mark_grid<'p, T: Copy + Default + PartialEq>(
        &mut self,
        grid: &Grid<T>,
        planes_of: impl Fn(T) -> &'p [usize],
    ) {
        let mut row = [T::default(); LONGEST_SIDE];
        let row = &mut row[..self.inside.size().x as usize];
        for y in self.inside.min.y..self.inside.max.y {
            let mut start = self.inside.min.with_y(y);
            grid.read_row(start, row);
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] != T::default() {
                    self.mark_run(start, (1 << run.len()) - 1, planes_of(run[0]));
                }
                start.x += run.len() as i32;
            }
        }
    }

    /// Copies the layer's outermost cells outwards, for [`Beyond::Nearest`].
    pub(crate) fn extend_edges(&mut self) {
        if self.inside == self.frame || self.inside.is_empty() {
            return;
        }
        let (first, last) =
            (self.inside.min - self.frame.min, self.inside.max - 1 - self.frame.min);
        for plane in self.rows.chunks_mut(self.frame.size().y as usize) {
            for y in first.y..=last.y {
                let row = &mut plane[y as usize];
                let [west, east] = [first.x, last.x].map(|x| (*row >> x & 1).wrapping_neg());
                *row |= west & ((1 << first.x) - 1) | east << last.x;
            }
            for y in 0..plane.len() {
                plane[y] = plane[y.clamp(first.y as usize, last.y as usize)];
            }
        }
    }

    /// Those of the `open` cells in row `y` at which all terms hold. Bit 0 is the block's leftmost.
    #[inline]
    pub(crate) fn matches(&self, terms: &[Term], y: i32, mut open: u32) -> u32 {
        let height = self.frame.size().y as usize;
        for term in terms {
            if open == 0 {
                break;
            }
            let y = y + term.offset.y;
            let row = self.rows[term.plane * height + (y - self.frame.min.y) as usize];
            let mut holds = if term.present { row } else { !row };
            if self.inside != self.frame {
                holds = match term.beyond {
                    Beyond::Passes => holds | !self.inside_row(y),
                    Beyond::Fails => holds & self.inside_row(y),
                    Beyond::Nearest => holds,
                };
            }
            open &= (holds >> (self.radius + term.offset.x)) as u32;
        }
        open
    }

    /// The cells of the block's row `y` that the layer has.
    pub(crate) fn cells_in_row(&self, y: i32) -> u32 {
        let width = self.frame.size().x - 2 * self.radius;
        (self.inside_row(y) >> self.radius & ((1 << width) - 1)) as u32
    }

    fn inside_row(&self, y: i32) -> u64 {
        if !self.inside.contains(self.inside.min.with_y(y)) {
            return 0;
        }
        ((1 << self.inside.size().x) - 1) << (self.inside.min.x - self.frame.min.x)
    }
}
