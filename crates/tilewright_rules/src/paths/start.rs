//! Where and how a walker sets out.

use serde::{Deserialize, Serialize};
use tilewright_level::{Key, Layer, Level, Object, Vec2};

use super::{Forks, Line, Paths, Patrol, Place};

/// Where a walker sets out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Start {
    /// A `path_start`, or any other path cell.
    Cell(Place),
    /// The first corner of the [`Line`] with this key.
    Line(Key),
}

impl From<Place> for Start {
    fn from(place: Place) -> Self {
        Self::Cell(place)
    }
}

impl From<&Line> for Start {
    fn from(line: &Line) -> Self {
        Self::Line(line.key.clone())
    }
}

/// Where and how a walker sets out. A [`Place`], a [`Line`] and a
/// [`Start`] each turn into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Departure {
    /// Where.
    pub start: Start,
    /// Instead of the start's or the level's rule.
    pub forks: Option<Forks>,
    /// Instead of the line's own.
    pub patrol: Option<Patrol>,
    /// How many left the start before it, which decides its choices where enemies spread.
    pub number: u64,
}

impl<T: Into<Start>> From<T> for Departure {
    fn from(start: T) -> Self {
        Self { start: start.into(), forks: None, patrol: None, number: 0 }
    }
}

impl Paths {
    /// Where one of a level's objects sets out: on its own line, or else on the topmost path cell
    /// under its middle. With it comes the way from there to the object's pivot, in pixels.
    pub fn start_of(&self, level: &Level, object: &Object) -> Option<(Start, Vec2)> {
        if let Some(line) = self.line(&object.key) {
            return Some((line.into(), line.to_pivot));
        }
        let has_it = |layer: &&Layer| layer.objects().iter().any(|other| other.key == object.key);
        let geometry = level.layers.iter().find(has_it)?.geometry;
        let middle = object.middle(geometry);
        let under =
            |layer| Some(Place { layer, cell: self.graph.layer(layer)?.geometry.cell_at(middle) });
        let places = self.layers().filter_map(under);
        let place = places.filter(|&place| !self.markers(place).is_empty()).last()?;
        Some((place.into(), geometry.project(object.position) - middle))
    }
}
