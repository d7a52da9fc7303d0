//! The level model that Tiled and LDtk files are read into.
//!
//! A [`Project`] holds [`Definitions`] and a list of levels, each of which can be loaded alone.
//! A [`Level`] is flat data: its [`Layer`]s are chunked [`Grid`]s that copies share. Two versions
//! of a level differ by a [`Patch`].
//!
//! Cells and pixels are the editor's: x right, y down, from 0 at the top left.

mod cell_set;
mod cell_shape;
mod cells;
mod color;
mod definitions;
mod diagnostic;
mod direction;
mod game_types;
mod geometry;
mod grid;
mod key;
mod layer;
mod loose;
mod object;
mod patch;
mod pieces;
mod placement;
mod project;
mod property;
mod rect;
mod role;
mod rules;
mod schema;
mod source;
mod spelling;
mod tile;
mod tileset;

pub use cell_set::{CellSet, ones};
pub use cell_shape::CellShape;
pub use cells::{Cells, IntGrid};
pub use color::Color;
pub use definitions::{Definitions, Legend, LegendEntry};
pub use diagnostic::{Code, Diagnostic, Location, Severity, pair, printable};
pub use direction::{Direction, Side};
pub use game_types::{ComponentType, Datum, FieldType, GameTypes, Holder, TypedField};
pub use geometry::{Geometry, Orientation, RenderOrder, Stagger};
pub use glam::{IVec2, UVec2, Vec2};
pub use grid::{CHUNK_SIDE, Grid, chunk_of};
pub use key::{Key, KeyMaker};
pub use layer::{Content, ImageLayer, Layer, ObjectOrder, Objects, Parallax, Style};
pub use loose::{LooseTile, LooseTiles};
pub use object::{Align, Art, Fit, Object, Shape, Text};
pub use patch::{LayerPatch, Patch};
pub use pieces::Pieces;
pub use placement::Placement;
pub use project::{Editor, Level, LevelHeader, LevelSlot, Neighbour, Project};
pub use property::{PlainProperties, Properties, Value};
pub use rect::{CellRect, PixelRect};
pub use role::{Marker, PathRole, Role};
pub use rules::*;
pub use schema::{Class, Field, Kind, Schema, Scope, Targets};
pub use source::{Located, Source};
pub use spelling::{is_one_letter_off, is_slip, looks_like, nearest};
pub use tile::{Flip, Tile};
pub use tileset::{Frame, ImageFile, ImageId, Picture, Sheet, TileInfo, Tileset};
