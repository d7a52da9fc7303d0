use std::sync::Arc;

use glam::Vec2;

use crate::{CellRect, Color, Geometry, Key, Picture, PixelRect, Properties, Tile};

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its identity within the level. References name its [`Key::id`].
    pub key: Key,
    /// Its name in Tiled, or nothing.
    pub name: String,
    /// Its class in Tiled, or its identifier in LDtk.
    pub class: String,
    /// Where its pivot is, in the editor's units. See [`Geometry::project`](crate::Geometry::project).
    pub position: Vec2,
    /// Width and height in pixels.
    pub size: Vec2,
    /// The pivot as a fraction of the size: (0, 0) is top left.
    pub pivot: Vec2,
    /// Degrees clockwise around the pivot.
    pub rotation: f32,
    /// Whether the editor shows it.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Its outline.
    pub shape: Shape,
    /// The colour of its outline in the editor.
    pub color: Color,
    /// What is drawn for it.
    pub art: Option<Art>,
    /// Its tags in LDtk.
    pub tags: Vec<String>,
    /// Its custom properties or fields.
    pub properties: Properties,
}

impl Object {
    /// Its name, or else its class.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.class } else { &self.name }
    }

    /// The box of its size around its pivot, before its rotation.
    pub fn own_box(&self) -> PixelRect {
        PixelRect::new(-self.size * self.pivot, self.size)
    }

    /// The level's pixels around it, on a layer of this geometry.
    pub fn bounds(&self, geometry: Geometry) -> PixelRect {
        let own = match &self.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => {
                let dots = points.iter().map(|&point| PixelRect::new(point, Vec2::ZERO));
                dots.reduce(PixelRect::union).unwrap_or_default()
            }
            _ => self.own_box(),
        };
        PixelRect::around(own.corners().map(|corner| self.pixel_of(corner, geometry)))
    }

    /// The level's pixel in the middle of its [bounds](Object::bounds).
    pub fn middle(&self, geometry: Geometry) -> Vec2 {
        self.bounds(geometry).center()
    }

    /// The level's pixel of a point that is relative to its position, on a layer of this geometry.
    pub fn pixel_of(&self, point: Vec2, geometry: Geometry) -> Vec2 {
        let pivot = geometry.project(self.position);
        // Pictures stand upright, where shapes lie on the ground.
        let placed = match self.art {
            Some(_) => point,
            None => geometry.project(self.position + point) - pivot,
        };
        pivot + Vec2::from_angle(self.rotation.to_radians()).rotate(placed)
    }

    /// The cells that Tiled's AutoMapping counts it as lying on: those of its unturned box, or of
    /// its position if it has no size.
    pub fn cells(&self, geometry: Geometry) -> CellRect {
        let up = if matches!(self.art, Some(Art::Tile(_))) { Vec2::Y } else { Vec2::ZERO };
        let area = PixelRect::new(self.position - self.size * up, self.size);
        let cells = Geometry::new(geometry.object_step().as_uvec2()).cells_under(area);
        CellRect { max: cells.max.max(cells.min + 1), ..cells }
    }
}

/// An object's outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Fills the object's size.
    Rectangle,
    /// Fits the object's size.
    Ellipse,
    /// Fits the object's size.
    Capsule,
    /// The object's position.
    Point,
    /// Closed, with corners relative to the object's position.
    Polygon(Vec<Vec2>),
    /// Open, with corners relative to the object's position.
    Polyline(Vec<Vec2>),
    /// Words in a box of the object's size.
    Text(Arc<Text>),
}

/// The content and style of a text object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    /// The words, with `\n` between lines.
    pub content: String,
    /// The font that the editor asks its system for.
    pub font_family: String,
    /// The font's size in pixels.
    pub size: u32,
    /// The letters' colour.
    pub color: Color,
    /// Whether lines break at the box's edge.
    pub wrap: bool,
    /// Thicker letters.
    pub bold: bool,
    /// Slanted letters.
    pub italic: bool,
    /// A line under the letters.
    pub underline: bool,
    /// A line through the letters.
    pub strikeout: bool,
    /// Where lines sit across the box.
    pub horizontal: Align,
    /// Where the lines sit down the box.
    pub vertical: Align,
}

/// Where text sits in its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    /// Left or top.
    Start,
    /// In the middle.
    Center,
    /// Right or bottom.
    End,
    /// Wrapped lines fill the width.
    Justify,
}

/// What is drawn for an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Art {
    /// A tile, stretched to the object's size.
    Tile(Tile),
    /// Any part of an image.
    Picture(Picture, Fit),
}

/// How a picture meets an object of another size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It takes the object's size.
    Stretch,
    /// It keeps its proportions, as large as fits.
    Inside,
    /// It keeps its proportions and fills the object, and the rest is cut off.
    Cover,
    /// It keeps its size.
    Original,
    /// It keeps its size, and what sticks out is cut off.
    Cropped,
    /// Its middle repeats between borders of these widths: top, right, bottom and left.
    Tiled([u32; 4]),
}
