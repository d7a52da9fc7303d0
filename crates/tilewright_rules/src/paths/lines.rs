//! Paths that are drawn as objects: Tiled's polylines and polygons, and LDtk's lists of points.

use std::str::FromStr;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tilewright_level::{Geometry, Key, Layer, Level, Object, PlainProperties, Role, Shape, Value};

/// A corner that is nearer than this many cells to the one before is left out.
const SHORTEST_LEG: f32 = 1.0 / 64.0;

/// What a walker does at the last corner of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Patrol {
    /// It has arrived.
    #[default]
    Once,
    /// It goes straight on to the first corner, for ever.
    Loop,
    /// It turns round, and again at the first corner, for ever.
    BackAndForth,
}

impl Patrol {
    /// Its word in an editor.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Loop => "loop",
            Self::BackAndForth => "back_and_forth",
        }
    }
}

impl FromStr for Patrol {
    /// Says what is allowed.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut all = [Self::Once, Self::Loop, Self::BackAndForth].into_iter();
        all.find(|patrol| Role::new(patrol.name()) == Role::new(text)).ok_or_else(|| {
            format!("`patrol` has to be `once`, `loop` or `back_and_forth`, and is `{text}`")
        })
    }
}

/// An object that can be walked along.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The object's.
    pub key: Key,
    /// The object's name, or else its class.
    pub name: String,
    /// Its layer's place in [`Level::layers`].
    pub layer: usize,
    /// In the level's pixels. There is at least one.
    pub corners: Vec<Vec2>,
    /// From the object's `patrol` property. Without one, what the editor draws closed is a loop.
    pub patrol: Patrol,
    /// From the first corner to the pivot of an LDtk entity, which can lie anywhere in its cell.
    pub to_pivot: Vec2,
    pub(crate) geometry: Geometry,
}

impl Line {
    pub(super) fn of(level: &Level, index: usize, layer: &Layer, object: &Object) -> Option<Self> {
        let geometry = layer.geometry;
        let (mut corners, is_ring, to_pivot) = match &object.shape {
            Shape::Polyline(points) | Shape::Polygon(points) => {
                let corners = points.iter().map(|&point| object.pixel_of(point, geometry));
                (Vec::from_iter(corners), matches!(object.shape, Shape::Polygon(_)), Vec2::ZERO)
            }
            _ => {
                let (field, points) = object.properties.iter().find_map(|(name, value)| {
                    let Value::List(items) = value else { return None };
                    items.iter().any(|item| matches!(item, Value::Cell(_))).then_some((name, items))
                })?;
                let class = level.definitions.schema.classes.get(&object.class);
                let mut fields = class.into_iter().flat_map(|class| &class.fields);
                let is_ring = fields.any(|known| known.name == *field && known.is_ring);
                // A pivot on the right or bottom edge still belongs to the entity's own cell.
                let pivot = geometry.project(object.position);
                let own = geometry.cell_at(pivot - Vec2::from(object.pivot.cmpge(Vec2::ONE)));
                let cells = points.iter().filter_map(|point| match point {
                    Value::Cell(cell) => Some(*cell),
                    _ => None,
                });
                let corners = [own].into_iter().chain(cells).map(|cell| geometry.center(cell));
                (corners.collect(), is_ring, pivot - geometry.center(own))
            }
        };
        corners.retain(|corner| corner.is_finite());
        corners.dedup_by(|corner, before| geometry.in_steps(*corner - *before) < SHORTEST_LEG);
        let own = object.properties.text("patrol");
        let unsaid = if is_ring { Patrol::Loop } else { Patrol::Once };
        (!corners.is_empty()).then(|| Self {
            key: object.key.clone(),
            name: object.label().to_owned(),
            layer: index,
            corners,
            patrol: own.and_then(|text| text.parse().ok()).unwrap_or(unsaid),
            to_pivot,
            geometry,
        })
    }

    /// The cells from its first corner to its last, and back to the first if it loops.
    pub fn length(&self) -> f64 {
        let back = self.corners.first().filter(|_| self.patrol == Patrol::Loop);
        let legs = self.corners.iter().zip(self.corners.iter().skip(1).chain(back));
        legs.map(|(&from, &to)| f64::from(self.geometry.in_steps(to - from))).sum()
    }
}
