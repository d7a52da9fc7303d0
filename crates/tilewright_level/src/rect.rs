use glam::{IVec2, Vec2};

/// A block of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// How many cells it holds.
    pub fn count(self) -> u64 {
        let size = (self.max.as_i64vec2() - self.min.as_i64vec2()).max(glam::I64Vec2::ZERO);
        size.as_u64vec2().element_product()
    }

    /// Whether it holds no cell.
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// Whether it holds this cell.
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// Whether the two share a cell.
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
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

    /// At another place.
    #[must_use]
    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The squares of `side` cells that this block touches, counted in squares.
    #[must_use]
    pub fn in_blocks_of(self, side: i32) -> Self {
        self.in_blocks_of_size(IVec2::splat(side))
    }

    /// As [`CellRect::in_blocks_of`], for blocks that need not be square.
    #[must_use]
    pub fn in_blocks_of_size(self, size: IVec2) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self { min: self.min.div_euclid(size), max: (self.max - 1).div_euclid(size) + 1 }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

/// The block of one cell, however far out it lies.
impl From<IVec2> for CellRect {
    fn from(cell: IVec2) -> Self {
        Self { min: cell, max: cell.saturating_add(IVec2::ONE) }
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

    /// The smallest rectangle around some points.
    pub fn around(points: [Vec2; 4]) -> Self {
        let [min, max] =
            [Vec2::min, Vec2::max].map(|pick| points.into_iter().fold(points[0], pick));
        Self { min, max }
    }

    /// Its corners, clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    /// Its middle.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// With a border around it.
    #[must_use]
    pub fn grown(self, border: Vec2) -> Self {
        Self { min: self.min - border, max: self.max + border }
    }

    /// At another place.
    #[must_use]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// What lies in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// What a hole leaves of it, as up to four rectangles that do not overlap.
    pub fn without(self, hole: Self) -> Vec<Self> {
        if !self.overlaps(hole) {
            return vec![self];
        }
        let hole = hole.intersection(self);
        let around = [
            Self { max: self.max.with_y(hole.min.y), ..self },
            Self { min: self.min.with_y(hole.max.y), ..self },
            Self { min: hole.min.with_x(self.min.x), max: hole.max.with_x(hole.min.x) },
            Self { min: hole.min.with_x(hole.max.x), max: hole.max.with_x(self.max.x) },
        ];
        around.into_iter().filter(|part| part.size().min_element() > 0.0).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_leaves_the_parts_around_it() {
        let rect = |[left, top, right, bottom]: [u8; 4]| PixelRect {
            min: Vec2::new(left.into(), top.into()),
            max: Vec2::new(right.into(), bottom.into()),
        };
        let left_by = |hole| rect([0, 0, 4, 4]).without(rect(hole));
        assert_eq!(
            left_by([1, 1, 2, 3]),
            [[0, 0, 4, 1], [0, 3, 4, 4], [0, 1, 1, 3], [2, 1, 4, 3]].map(rect)
        );
        assert_eq!(left_by([2, 0, 9, 9]), [rect([0, 0, 2, 4])]);
        assert_eq!(left_by([4, 0, 9, 9]), [rect([0, 0, 4, 4])]);
        assert!(left_by([0, 0, 9, 9]).is_empty());
    }
}
