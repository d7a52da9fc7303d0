//! The cells of a maze or dungeon while they are carved.

use glam::{IVec2, UVec2};

use crate::{
    GenerateError,
    error::{require, require_room},
};

/// North, east, south and west.
pub(crate) const STEPS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// A value for each cell of a level.
#[derive(Clone)]
pub(crate) struct Plan<T> {
    pub size: IVec2,
    cells: Vec<T>,
}

/// Whether each cell is carved. The outermost ones never are.
pub(crate) type Floor = Plan<bool>;

impl<T: Copy + Default> Plan<T> {
    pub(crate) fn new(size: IVec2) -> Self {
        Self { size, cells: vec![T::default(); size.element_product() as usize] }
    }

    /// The default beyond the edge.
    #[inline]
    pub(crate) fn get(&self, cell: IVec2) -> T {
        if self.contains(cell) { self.cells[self.place(cell)] } else { T::default() }
    }

    #[inline]
    pub(crate) fn set(&mut self, cell: IVec2, value: T) {
        let place = self.place(cell);
        self.cells[place] = value;
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.size.x as usize)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// Whether a cell lies within the outer wall.
    #[inline]
    pub(crate) fn is_inner(&self, cell: IVec2) -> bool {
        cell.cmpgt(IVec2::ZERO).all() && cell.cmplt(self.size - 1).all()
    }

    #[inline]
    fn place(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}

impl Floor {
    /// An uncarved grid with a wall around it, and the start's place in it.
    pub(crate) fn walled(size: UVec2, start: UVec2) -> Result<(Self, IVec2), GenerateError> {
        let UVec2 { x: width, y: height } = size;
        require(size.as_u64vec2().element_product() > 1, || {
            format!("a grid of {width}x{height} has no room for a start and an end")
        })?;
        require_room(size.as_u64vec2() + 2)?;
        require(start.cmplt(size).all(), || {
            format!("the start {},{} lies outside the grid of {width}x{height}", start.x, start.y)
        })?;
        Ok((Self::new(size.as_ivec2() + 2), start.as_ivec2() + 1))
    }
}
