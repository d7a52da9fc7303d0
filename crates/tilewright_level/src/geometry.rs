//! Cell to pixel and back.

use glam::{IVec2, UVec2, Vec2};

/// The shape and arrangement of a level's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    /// Rectangles in rows and columns. Only these levels are drawn.
    #[default]
    Orthogonal,
    /// Diamonds whose rows run diagonally.
    Isometric,
    /// Diamonds in shifted rows or columns.
    Staggered,
    /// Hexagons in shifted rows or columns.
    Hexagonal,
    /// Sheared rectangles.
    Oblique,
}

impl Orientation {
    /// Tiled's word for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Orthogonal => "orthogonal",
            Self::Isometric => "isometric",
            Self::Staggered => "staggered",
            Self::Hexagonal => "hexagonal",
            Self::Oblique => "oblique",
        }
    }
}

/// The order in which a layer's cells are painted, which shows where tiles overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RenderOrder {
    /// Each row runs from right to left.
    pub leftwards: bool,
    /// The bottom row comes first.
    pub upwards: bool,
}

/// Places a layer's cells in its level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    /// A cell's size in pixels.
    pub cell_size: UVec2,
    /// The pixel at which cell (0, 0) starts.
    pub offset: Vec2,
}

impl Geometry {
    /// Cells of this size, starting at the level's corner.
    pub const fn new(cell_size: UVec2) -> Self {
        Self { cell_size, offset: Vec2::ZERO }
    }

    /// A cell's top left pixel.
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        self.offset + cell.as_vec2() * self.cell_size.as_vec2()
    }

    /// A cell's middle.
    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.corner(cell) + self.cell_size.as_vec2() / 2.0
    }

    /// The cell under a pixel.
    pub fn cell_at(&self, pixel: Vec2) -> IVec2 {
        whole_cells(self.in_cells(pixel).floor())
    }

    /// The pixels that these cells cover.
    pub fn pixels_of(&self, cells: CellRect) -> PixelRect {
        PixelRect { min: self.corner(cells.min), max: self.corner(cells.max) }
    }

    /// The cells that these pixels touch.
    pub fn cells_under(&self, area: PixelRect) -> CellRect {
        CellRect { min: self.cell_at(area.min), max: whole_cells(self.in_cells(area.max).ceil()) }
    }

    fn in_cells(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.offset) / self.cell_size.as_vec2()
    }
}

/// Stays far from the ends of `i32`, so that arithmetic on any cell is safe.
fn whole_cells(cells: Vec2) -> IVec2 {
    const FAR: IVec2 = IVec2::splat(1 << 28);
    cells.as_ivec2().clamp(-FAR, FAR)
}

/// A way from a cell to a neighbour. North is up on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards larger x.
    East,
    /// Towards smaller y.
    North,
    /// Towards smaller x.
    West,
    /// Towards larger y.
    South,
}

impl Direction {
    /// In the order that breaks ties between routes.
    pub const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    /// What one step adds to a cell.
    pub const fn step(self) -> IVec2 {
        match self {
            Self::East => IVec2::X,
            Self::North => IVec2::NEG_Y,
            Self::West => IVec2::NEG_X,
            Self::South => IVec2::Y,
        }
    }

    /// The way back.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// A block of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellRect {
    /// The top left cell.
    pub min: IVec2,
    /// One past the bottom right cell.
    pub max: IVec2,
}

impl CellRect {
    /// The block of this size with `min` at its top left.
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    /// One cell.
    pub fn of_cell(cell: IVec2) -> Self {
        Self::new(cell, IVec2::ONE)
    }

    /// Columns and rows.
    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    /// Whether it holds no cell.
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// Whether it holds this cell.
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// The smallest block that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    /// The cells in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// With a border of this many cells.
    #[must_use]
    pub fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, max: self.max + cells }
    }

    /// The squares of `side` cells that this block touches, counted in squares.
    #[must_use]
    pub fn in_blocks_of(self, side: i32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let side = IVec2::splat(side);
        Self { min: self.min.div_euclid(side), max: (self.max - 1).div_euclid(side) + 1 }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

/// A rectangle in a level's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PixelRect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl PixelRect {
    /// The rectangle of this size with `min` at its top left.
    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the two share more than an edge.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
