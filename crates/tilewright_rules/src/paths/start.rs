//! Where and how a walker sets out.

use serde::{Deserialize, Serialize};
use tilewright_level::Key;

use super::{Forks, Line, Patrol, Place};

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
