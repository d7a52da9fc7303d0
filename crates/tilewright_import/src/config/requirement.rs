//! A `[[require]]` table: one of the team's own rules.

use std::fmt;

use serde::Deserialize;
use tilewright_level::{Role, Scope};

use super::policy::Patterns;

/// What the team asks of its levels, or of one kind of object in them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Requirement {
    /// The files that it holds for, or all.
    pub paths: Option<Patterns>,
    /// The names of the levels that it holds for, or all.
    pub levels: Option<Patterns>,
    /// Layers that have to exist.
    pub layers: Vec<String>,
    /// The steps that each route may have.
    pub route: Option<Bounds>,
    /// The class or name of the objects that the rest is about.
    pub objects: Option<String>,
    /// What each of the objects has to have, or without `objects` the level.
    pub properties: Vec<String>,
    /// How many there have to be.
    pub count: Option<Bounds>,
    /// What `count` counts within.
    pub per: Scope,
    /// None may have its middle in a wall.
    pub not_in_wall: bool,
    /// The class or name of objects from which one can walk to each of them.
    pub reachable_from: Option<String>,
    /// Roles that count as walls, besides the usual ones.
    pub blocked_by: Vec<Role>,
}

/// The least and the most of something.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(from = "Written")]
pub struct Bounds(pub usize, pub Option<usize>);

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a number, or `{ min = 1, max = 4 }`")]
enum Written {
    Exactly(usize),
    Between { min: Option<usize>, max: Option<usize> },
}

impl From<Written> for Bounds {
    fn from(written: Written) -> Self {
        match written {
            Written::Exactly(number) => Self(number, Some(number)),
            Written::Between { min, max } => Self(min.unwrap_or(0), max),
        }
    }
}

impl Bounds {
    /// Whether a number lies within them.
    pub fn hold(self, number: usize) -> bool {
        number >= self.0 && self.1.is_none_or(|most| number <= most)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(least, None) => write!(out, "at least {least}"),
            Self(least, Some(most)) if least == most => write!(out, "exactly {least}"),
            Self(0, Some(most)) => write!(out, "at most {most}"),
            Self(least, Some(most)) => write!(out, "{least} to {most}"),
        }
    }
}

impl Requirement {
    /// Refuses one that could never fail, or never pass.
    pub(super) fn verify(&self) -> Result<(), String> {
        let of_objects = self.count.is_some() || self.not_in_wall || self.reachable_from.is_some();
        let of_levels = !self.layers.is_empty() || self.route.is_some();
        let impossible = |bounds: &Bounds| !bounds.hold(bounds.0);
        Err(match () {
            () if of_objects && self.objects.is_none() => {
                "`count`, `not_in_wall` and `reachable_from` need `objects`"
            }
            () if !of_objects && !of_levels && self.properties.is_empty() => {
                "this table requires nothing"
            }
            () if self.count.iter().chain(&self.route).any(impossible) => {
                "`min` is greater than `max`"
            }
            () => return Ok(()),
        }
        .to_owned())
    }
}
