//! Which way an enemy takes where there are several.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use tilewright_level::{IVec2, Role};

use super::{Paths, graph::Visit};
use crate::chance::mix;

/// A rule for choosing at forks. None of them leads into a spur or round a ring for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Forks {
    /// The fewest steps, where a role's cost counts as that many. Ties go east, north, west, south.
    #[default]
    Shortest,
    /// The least time.
    Quickest,
    /// Each branch in turn, from one enemy of a start to the next.
    Alternate,
    /// Any branch. One seed gives the same choices on every run and platform.
    Random(u64),
    /// The first of east, north, west and south that leads to an end.
    First,
}

impl Forks {
    /// Whether the enemies of one start can go different ways.
    pub fn spreads(self) -> bool {
        matches!(self, Self::Alternate | Self::Random(_))
    }
}

/// Reads `shortest`, `quickest`, `alternate`, `first`, `random` or `random 7`.
impl FromStr for Forks {
    /// Says what is allowed.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = Role::new(text);
        let seed = name.letters().strip_prefix("random");
        match (name.letters(), seed.map(|digits| (digits, digits.parse()))) {
            ("shortest" | "default", _) => Ok(Self::Shortest),
            ("quickest", _) => Ok(Self::Quickest),
            ("alternate", _) => Ok(Self::Alternate),
            ("first", _) => Ok(Self::First),
            (_, Some(("", _))) => Ok(Self::Random(0)),
            (_, Some((_, Ok(seed)))) => Ok(Self::Random(seed)),
            _ => Err(format!(
                "`forks` has to be `shortest`, `quickest`, `alternate`, `first`, `random` or `random` with a seed, and is `{text}`"
            )),
        }
    }
}

impl fmt::Display for Forks {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shortest => write!(out, "shortest"),
            Self::Quickest => write!(out, "quickest"),
            Self::Alternate => write!(out, "alternate"),
            Self::Random(seed) => write!(out, "random {seed}"),
            Self::First => write!(out, "first"),
        }
    }
}

/// All that one enemy's choices depend on, so that they can be foreseen and played again.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chooser {
    pub forks: Forks,
    /// How many left its start before it.
    pub number: u64,
    /// The cell of its start.
    pub start: IVec2,
}

impl Paths {
    /// Every move that some enemy makes under a rule.
    pub(super) fn choices(
        &self,
        visit: Visit,
        Chooser { forks, start, .. }: Chooser,
    ) -> impl Iterator<Item = Visit> {
        let most = match forks {
            Forks::Shortest | Forks::Quickest => 0,
            Forks::First => 1,
            Forks::Alternate | Forks::Random(_) => usize::MAX,
        };
        let branches = (most > 0).then(|| self.branches(start).moves(&self.graph, visit));
        let mut branches = branches.into_iter().flatten().take(most).peekable();
        let best = || self.field(forks).best_move(&self.graph, visit);
        branches.peek().is_none().then(best).flatten().into_iter().chain(branches)
    }

    #[inline]
    pub(super) fn choose(&self, visit: Visit, chooser: Chooser) -> Option<Visit> {
        let turn = match chooser.forks {
            Forks::Shortest | Forks::Quickest => {
                return self.field(chooser.forks).best_move(&self.graph, visit);
            }
            Forks::First => 0,
            Forks::Alternate => chooser.number / self.branches(chooser.start).stride(visit.node),
            Forks::Random(seed) => {
                let cells = [chooser.start, self.graph.place(visit.node).cell];
                let numbers = cells
                    .into_iter()
                    .flat_map(|cell| cell.to_array())
                    .map(|at| u64::from(at as u32));
                numbers.fold(mix(seed, chooser.number), mix)
            }
        };
        let count = self.choices(visit, chooser).count() as u64;
        self.choices(visit, chooser).nth(turn.checked_rem(count)? as usize)
    }
}
