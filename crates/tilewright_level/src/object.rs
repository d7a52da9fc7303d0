use glam::Vec2;

use crate::{Key, Picture, Properties, Tile};

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its identity within the level. References name its [`Key::id`].
    pub key: Key,
    /// Its name in Tiled, or nothing.
    pub name: String,
    /// Its class in Tiled, or its identifier in LDtk.
    pub class: String,
    /// Where its pivot is, in its layer's pixels.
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
    /// What is drawn for it.
    pub art: Option<Art>,
    /// Its tags in LDtk.
    pub tags: Vec<String>,
    /// Its custom properties or fields.
    pub properties: Properties,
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
    Text(String),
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
    /// It keeps its size.
    Original,
}
