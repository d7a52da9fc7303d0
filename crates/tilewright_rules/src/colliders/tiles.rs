//! The collision shapes that a tile has in its tileset.

use glam::{Affine2, IVec2, Vec2};
use tilewright_level::{
    CellShape, Definitions, Geometry, Orientation, Placement, Role, Tile, Tileset,
};

use super::{CollisionShape, figure, polygon};

/// How far a shape's corner may be from its cell's, in pixels, for the two to count as the same.
const SLACK: f32 = 0.01;

/// A tile's shapes, laid down as its picture is.
#[derive(Clone, Debug, Default)]
pub(super) struct TileShapes {
    pub(super) solid: Vec<CollisionShape>,
    pub(super) sensors: Vec<CollisionShape>,
}

impl TileShapes {
    /// `place` lays down a picture of the given size. A tile whose shapes are only points or empty
    /// has none.
    pub(super) fn new(
        definitions: &Definitions,
        tile: Tile,
        place: impl Fn(&Tileset, Vec2) -> Option<Placement>,
    ) -> Option<Self> {
        let tileset = definitions.tilesets.get(tile.tileset())?;
        let objects = &definitions.tile_info(tile)?.shapes;
        let size = tileset.picture(tile.id()).map_or(tileset.tile_size, |picture| picture.size);
        let to_picture = place(tileset, size.as_vec2())?.transform(size.as_vec2());
        let grid = match tileset.shape_grid {
            // Tiled stands the diamond in the bottom left of the picture.
            Some(grid) if grid.orientation != Orientation::Orthogonal => {
                Geometry { offset: Vec2::Y * (size.y as f32 - grid.cell_size.y as f32), ..grid }
            }
            _ => Geometry::new(size),
        };
        let mut shapes = Self::default();
        for object in objects {
            let to = to_picture
                * Affine2::from_translation(grid.project(object.position))
                * figure::rotation(object.rotation)
                * figure::projection(grid);
            let is_sensor = super::names_a_sensor(&Role::new(&object.class));
            let list = if is_sensor { &mut shapes.sensors } else { &mut shapes.solid };
            list.extend(figure::shapes_of(object, to));
        }
        (!shapes.solid.is_empty() || !shapes.sensors.is_empty()).then_some(shapes)
    }

    /// Whether its only solid shape, measured from a cell's foot, is that whole cell.
    pub(super) fn fills_cell(&self, cell: &CellShape) -> bool {
        let own = match &self.solid[..] {
            [CollisionShape::Rectangle(area)] => area.corners().into(),
            [CollisionShape::Convex(corners)] => corners.clone(),
            _ => return false,
        };
        let (foot, corners) = (cell.geometry.foot(IVec2::ZERO), cell.corners(IVec2::ZERO));
        let has = |corner: &Vec2| own.iter().any(|own| own.abs_diff_eq(corner - foot, SLACK));
        let extra = polygon::area(&own) - polygon::area(&corners).abs();
        corners.iter().all(has) && extra < 1.0
    }
}
