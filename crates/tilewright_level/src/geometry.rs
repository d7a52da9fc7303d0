//! Cell to pixel and back, for each orientation.

use glam::{IVec2, Mat2, UVec2, Vec2};

use crate::{CellRect, Direction, PixelRect, Side};

/// The shape and arrangement of a level's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    /// Rectangles in rows and columns.
    #[default]
    Orthogonal,
    /// Diamonds whose rows run diagonally.
    Isometric {
        /// The map's height, which puts the left corner of its last row at pixel 0.
        rows: u32,
    },
    /// Diamonds in shifted rows or columns.
    Staggered(Stagger),
    /// Hexagons in shifted rows or columns, with flat sides of this many pixels along the shift's axis.
    Hexagonal(Stagger, u32),
    /// Sheared rectangles.
    Oblique {
        /// How far each row is shifted right of the one above, and each column below the one before.
        skew: IVec2,
    },
}

impl Orientation {
    /// Tiled's word for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Orthogonal => "orthogonal",
            Self::Isometric { .. } => "isometric",
            Self::Staggered(_) => "staggered",
            Self::Hexagonal(..) => "hexagonal",
            Self::Oblique { .. } => "oblique",
        }
    }
}

/// Which cells are shifted by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stagger {
    /// Columns are shifted down. Otherwise rows are shifted right.
    pub columns: bool,
    /// The even ones are shifted. Otherwise the odd ones are.
    pub even: bool,
}

/// The order in which the cells of an orthogonal or oblique layer are painted.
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
    /// The shape of the cells.
    pub orientation: Orientation,
    /// The size of the box around a cell, in pixels.
    pub cell_size: UVec2,
    /// The layer's shift in pixels.
    pub offset: Vec2,
}

/// Either a grid under a linear map, or shifted rows or columns.
enum Layout {
    Linear { origin: Vec2, axes: Mat2 },
    Shifted(Shifted),
}

struct Shifted {
    stagger: Stagger,
    /// Tiled rounds a cell's box down, so that its slopes are whole pixels.
    size: Vec2,
    pitch: Vec2,
    /// The width and height of a slanted edge.
    slope: Vec2,
}

impl Shifted {
    fn shift(&self) -> Vec2 {
        self.pitch / 2.0 * if self.stagger.columns { Vec2::Y } else { Vec2::X }
    }

    fn corner(&self, cell: IVec2) -> Vec2 {
        let line = if self.stagger.columns { cell.x } else { cell.y };
        let shifted = (line % 2 == 0) == self.stagger.even;
        cell.as_vec2() * self.pitch + self.shift() * f32::from(shifted)
    }

    /// At most 0 for a point in the cell.
    fn distance_outside(&self, cell: IVec2, pixel: Vec2) -> f32 {
        let beyond = (pixel - self.corner(cell) - self.size / 2.0).abs() - self.size / 2.0;
        (1.0 + (beyond / self.slope.max(Vec2::splat(1e-3))).element_sum()).max(beyond.max_element())
    }
}

impl Geometry {
    /// Rectangular cells of this size, starting at the level's corner.
    pub const fn new(cell_size: UVec2) -> Self {
        Self { orientation: Orientation::Orthogonal, cell_size, offset: Vec2::ZERO }
    }

    /// Rectangles of the same size and offset, to divide the screen by whatever the orientation.
    #[must_use]
    pub const fn squared(self) -> Self {
        Self { orientation: Orientation::Orthogonal, ..self }
    }

    /// The point that the bottom left of a cell's tile stands on.
    #[inline]
    pub fn foot(&self, cell: IVec2) -> Vec2 {
        let (size, at) = (self.cell_size.as_vec2(), cell.as_vec2());
        self.offset
            + match (self.orientation, self.layout()) {
                (_, Layout::Shifted(shifted)) => shifted.corner(cell) + shifted.size * Vec2::Y,
                (Orientation::Isometric { .. }, Layout::Linear { origin, axes }) => {
                    let top = origin + axes * at;
                    // Tiled halves odd sizes in whole pixels.
                    Vec2::new(
                        (top.x - size.x / 2.0).ceil(),
                        top.y + size.y + (size.y / 2.0).fract(),
                    )
                }
                (_, Layout::Linear { origin, axes }) => origin + axes * (at + Vec2::Y),
            }
    }

    /// A cell's middle.
    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.offset
            + match self.layout() {
                Layout::Linear { origin, axes } => origin + axes * (cell.as_vec2() + 0.5),
                Layout::Shifted(shifted) => shifted.corner(cell) + shifted.size / 2.0,
            }
    }

    /// From a cell's middle to its corner that lies towards the column and the row before it. On
    /// shifted rows or columns, that is the top left of the box around it.
    pub fn to_corner(&self) -> Vec2 {
        match self.layout() {
            Layout::Linear { axes, .. } => axes * Vec2::splat(-0.5),
            Layout::Shifted(shifted) => shifted.size / -2.0,
        }
    }

    /// How many sides a cell has: six on a hexagonal layer, and otherwise four.
    pub const fn sides(&self) -> u8 {
        if matches!(self.orientation, Orientation::Hexagonal(..)) { 6 } else { 4 }
    }

    /// The cells that share a side with this one, by [`Side`].
    pub fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let geometry = *self;
        Side::all(self.sides()).map(move |side| geometry.neighbour(cell, side))
    }

    /// The cell beyond one side.
    #[inline]
    pub fn neighbour(&self, cell: IVec2, side: Side) -> IVec2 {
        let side = usize::from(side.0 % self.sides());
        let (Orientation::Staggered(stagger) | Orientation::Hexagonal(stagger, _)) =
            self.orientation
        else {
            return cell + Direction::ALL[side].step();
        };
        // The two cells that touch it in the next line are `far - 1` and `far` along that line.
        let line = if stagger.columns { cell.x } else { cell.y };
        let far = i32::from((line % 2 == 0) == stagger.even);
        let near = far - 1;
        let [north_east, north_west, south_west, south_east] = match stagger.columns {
            true => [(1, near), (-1, near), (-1, far), (1, far)],
            false => [(far, -1), (near, -1), (near, 1), (far, 1)],
        };
        cell + IVec2::from(match (self.sides(), stagger.columns) {
            (4, _) => [south_east, north_east, north_west, south_west][side],
            (_, true) => [south_east, north_east, (0, -1), north_west, south_west, (0, 1)][side],
            (_, false) => [(1, 0), north_east, north_west, (-1, 0), south_west, south_east][side],
        })
    }

    /// The cell under a pixel.
    pub fn cell_at(&self, pixel: Vec2) -> IVec2 {
        let rough = whole_cells(self.in_cells(pixel).floor());
        let Layout::Shifted(shifted) = self.layout() else { return rough };
        let outside = |cell: &IVec2| shifted.distance_outside(*cell, pixel - self.offset);
        CellRect::new(rough - 1, IVec2::splat(2))
            .cells()
            .min_by(|a, b| outside(a).total_cmp(&outside(b)))
            .unwrap_or(rough)
    }

    /// The pixel of an object's position, which an isometric or oblique map measures along its
    /// own axes.
    pub fn project(&self, position: Vec2) -> Vec2 {
        let size = self.cell_size.as_vec2();
        self.offset
            + match (self.orientation, self.layout()) {
                (Orientation::Isometric { .. }, Layout::Linear { origin, axes }) => {
                    origin + axes * (position / size.y)
                }
                (Orientation::Oblique { .. }, Layout::Linear { origin, axes }) => {
                    origin + axes * (position / size)
                }
                _ => position,
            }
    }

    /// What a step to the next column, and to the next row, adds to an object's position.
    pub fn object_step(&self) -> Vec2 {
        match (self.orientation, self.layout()) {
            (Orientation::Isometric { .. }, _) => Vec2::splat(self.cell_size.y as f32),
            (_, Layout::Shifted(shifted)) => shifted.pitch,
            _ => self.cell_size.as_vec2(),
        }
    }

    /// How many steps from cell to cell a way across the screen is long.
    pub fn in_steps(&self, way: Vec2) -> f32 {
        match self.layout() {
            Layout::Linear { axes, .. } => (axes.inverse_or_zero() * way).length(),
            Layout::Shifted(_) => {
                let first = self.neighbour(IVec2::ZERO, Side(1));
                way.length() / self.center(first).distance(self.center(IVec2::ZERO))
            }
        }
    }

    /// The rectangle around these cells.
    pub fn pixels_of(&self, cells: CellRect) -> PixelRect {
        let block = PixelRect { min: cells.min.as_vec2(), max: cells.max.as_vec2() };
        let area = match self.layout() {
            Layout::Linear { origin, axes } => {
                PixelRect::around(block.corners().map(|corner| origin + axes * corner))
            }
            Layout::Shifted(shifted) => {
                let last = (block.max - 1.0) * shifted.pitch;
                let lines = if shifted.stagger.columns { cells.size().x } else { cells.size().y };
                PixelRect {
                    min: block.min * shifted.pitch,
                    max: last + shifted.size + shifted.shift() * f32::from(lines > 1),
                }
            }
        };
        area.moved(self.offset)
    }

    /// A block that holds every cell that these pixels touch. On an orthogonal layer it is exact.
    pub fn cells_under(&self, area: PixelRect) -> CellRect {
        let reach = PixelRect::around(area.corners().map(|corner| self.in_cells(corner)));
        let block =
            CellRect { min: whole_cells(reach.min.floor()), max: whole_cells(reach.max.ceil()) };
        if self.orientation == Orientation::Orthogonal { block } else { block.grown(1) }
    }

    /// Sorts cells into the order in which Tiled paints them.
    pub fn paint_order(&self, cell: IVec2, order: RenderOrder) -> impl Ord + use<> {
        let along =
            |backwards: bool, place: i32| if backwards { -i64::from(place) } else { place.into() };
        match self.orientation {
            Orientation::Orthogonal | Orientation::Oblique { .. } => {
                (along(order.upwards, cell.y), along(order.leftwards, cell.x))
            }
            _ => {
                let half_pixels = ((self.foot(cell) - self.offset) * 2.0).round().as_i64vec2();
                (half_pixels.y, half_pixels.x)
            }
        }
    }

    fn in_cells(&self, pixel: Vec2) -> Vec2 {
        match self.layout() {
            Layout::Linear { .. } if self.orientation == Orientation::Orthogonal => {
                (pixel - self.offset) / self.cell_size.as_vec2()
            }
            Layout::Linear { origin, axes } => {
                axes.inverse_or_zero() * (pixel - self.offset - origin)
            }
            Layout::Shifted(shifted) => (pixel - self.offset) / shifted.pitch,
        }
    }

    #[inline]
    fn layout(&self) -> Layout {
        let size = self.cell_size.as_vec2();
        let linear = |origin, x: (f32, f32), y: (f32, f32)| Layout::Linear {
            origin,
            axes: Mat2::from_cols(x.into(), y.into()),
        };
        let shifted = |stagger: Stagger, side: u32| {
            let flat = side as f32 * if stagger.columns { Vec2::X } else { Vec2::Y };
            let slope = ((size - flat) / 2.0).trunc();
            let half_pitch = (slope + flat).max(Vec2::ONE);
            let pitch = half_pitch
                * if stagger.columns { Vec2::new(1.0, 2.0) } else { Vec2::new(2.0, 1.0) };
            Layout::Shifted(Shifted { stagger, size: half_pitch + slope, pitch, slope })
        };
        match self.orientation {
            Orientation::Orthogonal => linear(Vec2::ZERO, (size.x, 0.0), (0.0, size.y)),
            Orientation::Isometric { rows } => {
                let half = size / 2.0;
                linear(
                    Vec2::X * (rows as f32 * half.x).floor(),
                    (half.x, half.y),
                    (-half.x, half.y),
                )
            }
            Orientation::Oblique { skew } => {
                linear(Vec2::ZERO, (size.x, skew.y as f32), (skew.x as f32, size.y))
            }
            Orientation::Staggered(stagger) => shifted(stagger, 0),
            Orientation::Hexagonal(stagger, side) => shifted(stagger, side),
        }
    }
}

/// Stays far from the ends of `i32`, so that arithmetic on any cell is safe.
fn whole_cells(cells: Vec2) -> IVec2 {
    const FAR: IVec2 = IVec2::splat(1 << 28);
    cells.as_ivec2().clamp(-FAR, FAR)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn geometry(orientation: Orientation) -> Geometry {
        Geometry { orientation, cell_size: UVec2::new(32, 24), offset: Vec2::new(3.0, -5.0) }
    }

    fn all_kinds() -> impl Iterator<Item = Geometry> {
        let staggers = [false, true]
            .into_iter()
            .flat_map(|columns| [false, true].map(|even| Stagger { columns, even }));
        let shifted = staggers.flat_map(|stagger| {
            [Orientation::Staggered(stagger), Orientation::Hexagonal(stagger, 12)]
        });
        let linear = [
            Orientation::Orthogonal,
            Orientation::Isometric { rows: 5 },
            Orientation::Oblique { skew: IVec2::new(16, -8) },
        ];
        shifted.chain(linear).map(geometry)
    }

    #[test]
    fn neighbours_share_a_side_and_run_anticlockwise() {
        for geometry in all_kinds() {
            for cell in CellRect::of_cell(IVec2::ZERO).grown(2).cells() {
                let (middle, sides) = (geometry.center(cell), geometry.sides());
                let mut angles = Vec::new();
                for side in Side::all(sides) {
                    let next = geometry.neighbour(cell, side);
                    let way = geometry.center(next) - middle;
                    let crossed = [0.45, 0.55].map(|share| geometry.cell_at(middle + way * share));
                    assert_eq!(crossed, [cell, next], "{geometry:?}");
                    assert_eq!(geometry.neighbour(next, side.opposite(sides)), cell);
                    angles.push(((-way.y).atan2(way.x).to_degrees() + 45.0).rem_euclid(360.0));
                }
                assert!(angles.is_sorted_by(|a, b| a < b), "{geometry:?}: {angles:?}");
            }
        }
    }

    #[test]
    fn a_cell_is_under_its_middle_and_near_any_pixel_in_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for geometry in all_kinds() {
            for cell in CellRect::of_cell(IVec2::ZERO).grown(3).cells() {
                assert_eq!(geometry.cell_at(geometry.center(cell)), cell, "{geometry:?}");
                let pixel = geometry.center(cell) + Vec2::new(random.f32(), random.f32()) * 40.0;
                let under = geometry.cell_at(pixel);
                assert!(
                    (geometry.center(under) - pixel).abs().cmple(Vec2::new(24.0, 16.0)).all(),
                    "{geometry:?}"
                );
                assert!(geometry.cells_under(PixelRect::new(pixel, Vec2::ONE)).contains(under));
            }
        }
    }

    #[test]
    fn the_corner_of_a_diamonds_box_belongs_to_its_neighbour() {
        let rows = geometry(Orientation::Staggered(Stagger { columns: false, even: false }));
        assert_eq!(rows.cell_at(rows.offset + Vec2::new(30.0, 22.0)), IVec2::new(0, 1));
        assert_eq!(rows.cell_at(rows.offset + Vec2::new(30.0, 12.0)), IVec2::ZERO);
    }

    #[test]
    fn an_oblique_tile_stands_on_its_cells_bottom_left_corner() {
        let oblique = geometry(Orientation::Oblique { skew: IVec2::new(16, 8) });
        assert_eq!(
            oblique.foot(IVec2::new(2, 1)) - oblique.offset,
            Vec2::new(2.0 * 32.0 + 2.0 * 16.0, 2.0 * 24.0 + 2.0 * 8.0)
        );
    }
}
