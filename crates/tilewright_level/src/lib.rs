//! The level model that Tiled and LDtk files are read into.
//!
//! A [`Project`] holds [`Definitions`] and a list of levels, each of which can be loaded alone.
//! A [`Level`] is flat data: its [`Layer`]s are chunked [`Grid`]s that copies share. Two versions
//! of a level differ by a [`Patch`].
//!
//! Cells and pixels are the editor's: x right, y down, from 0 at the top left.

mod cells;
mod color;
mod diagnostic;
mod direction;
mod geometry;
mod grid;
mod key;
mod layer;
mod object;
mod patch;
mod project;
mod property;
mod rect;
mod role;
mod settings;
mod source;
mod tile;
mod tileset;

pub use cells::{Cells, IntGrid, LooseTile, LooseTiles};
pub use color::Color;
pub use diagnostic::{Code, Diagnostic, Location, Severity, printable};
pub use direction::Direction;
pub use geometry::{Geometry, Orientation, RenderOrder, Stagger};
pub use glam::{IVec2, UVec2, Vec2};
pub use grid::{CHUNK_SIDE, Grid};
pub use key::{Key, KeyMaker};
pub use layer::{Content, ImageLayer, Layer, ObjectOrder, Objects, Parallax, Style};
pub use object::{Align, Art, Fit, Object, Shape, Text};
pub use patch::{LayerPatch, Patch};
pub use project::{
    Definitions, Editor, Enumeration, Legend, LegendEntry, Level, LevelHeader, LevelSlot,
    Neighbour, Project,
};
pub use property::{Properties, Value};
pub use rect::{CellRect, PixelRect};
pub use role::{Marker, Role};
pub use settings::{AutotileRule, EdgeTiles, Pieces, Settings};
pub use source::{Located, Source};
pub use tile::{Flip, Tile};
pub use tileset::{Frame, ImageFile, ImageId, Picture, Sheet, TileInfo, Tileset};
