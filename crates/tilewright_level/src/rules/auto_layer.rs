use std::sync::Arc;

use glam::{BVec2, DVec2, IVec2};

use crate::Key;

/// How LDtk fills one layer of one level from an IntGrid.
#[derive(Clone, Debug, PartialEq)]
pub struct AutoLayer {
    /// All rules of the layer's definition, the highest priority first.
    pub rules: Arc<[AutoRule]>,
    /// For each rule, whether it runs in this level.
    pub enabled: Vec<bool>,
    /// The IntGrid layer that the rules read, which can be this one.
    pub source: Key,
    /// A layer whose tiles keep the rules out of their cells.
    pub veto: Option<Key>,
    /// The layer's own seed.
    pub seed: i64,
    /// The place of its tileset in [`Definitions::tilesets`](crate::Definitions).
    pub tileset: usize,
}

/// One of LDtk's auto-layer rules.
#[derive(Clone, Debug, PartialEq)]
pub struct AutoRule {
    /// Its id in the project, which is part of its seed.
    pub uid: i64,
    /// What it asks of the cells around.
    pub terms: Vec<ValueTerm>,
    /// What cells beyond the edge hold. Without it, the rule does not match where it looks there.
    pub outside: Option<u32>,
    /// Along which axes it is also tried mirrored.
    pub mirrors: BVec2,
    /// Only the first mirror image that matches gives tiles.
    pub one_mirror: bool,
    /// Each mirror image makes its own random picks, as since LDtk 1.3.4.
    pub picks_by_mirror: bool,
    /// It runs in every so many columns and rows; at least 1.
    pub modulo: IVec2,
    /// The first of those.
    pub phase: IVec2,
    /// Shifts every other one.
    pub checker: Checker,
    /// From 0 to 1.
    pub chance: f64,
    /// Keeps it to patches of the level.
    pub noise: Option<Noise>,
    /// Lists of tile ids, of which one is picked.
    pub choices: Vec<Vec<u32>>,
    /// Lays a list out as in the tileset, around this fraction of its size. Without it they stack.
    pub stamp_pivot: Option<DVec2>,
    /// Shifts its tiles, in pixels.
    pub shift: IVec2,
    /// The least and the greatest random shift on top of that.
    pub jitter: [IVec2; 2],
    /// The opacity of its tiles.
    pub opacity: f64,
    /// Later rules skip a cell that it matched.
    pub breaks: bool,
}

/// What an LDtk rule asks of one cell.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueTerm {
    /// From the middle of the pattern.
    pub offset: IVec2,
    /// The values that it is about.
    pub values: Values,
    /// Whether the cell must hold one of them, or must not.
    pub present: bool,
}

/// Some values of an IntGrid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Values {
    /// All but 0.
    Any,
    /// One value, or those of a group.
    Listed(Arc<[u32]>),
}

impl Values {
    /// In a pattern of LDtk: any value but 0.
    pub const ANYTHING: u32 = 1_000_001;
    /// In a pattern of LDtk, group `g` is this times `g + 1`.
    pub const GROUP_STEP: u32 = 1000;

    /// Whether this is one of them.
    pub fn contains(&self, value: u32) -> bool {
        match self {
            Self::Any => value != 0,
            Self::Listed(values) => values.contains(&value),
        }
    }
}

/// Which lines of a rule's modulo are shifted in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub enum Checker {
    /// Rows.
    Horizontal,
    /// Columns.
    Vertical,
    /// Neither.
    #[default]
    #[serde(other)]
    None,
}

/// The Perlin noise that a rule is filtered by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// Added to the layer's seed.
    pub seed: i64,
    /// Lattice units for each cell.
    pub scale: f64,
    /// Layers of detail.
    pub octaves: u32,
}

impl AutoLayer {
    /// The most rules in a layer.
    pub const MAX_RULES: usize = 1 << 14;

    /// The [`LooseTile::order`](crate::LooseTile) of the `nth` tile that a rule gave to a cell. The
    /// editor draws the last rule first, and within a rule in reading order.
    pub fn order(rule: usize, cell: IVec2, nth: usize) -> u64 {
        let rank = (Self::MAX_RULES - 1).saturating_sub(rule) as u64;
        let cell = cell.clamp(IVec2::ZERO, IVec2::splat((1 << 20) - 1)).as_u64vec2();
        rank << 50 | cell.y << 30 | cell.x << 10 | nth.min(1023) as u64
    }

    /// The rule that an [`order`](Self::order) was made for.
    pub fn rule_of(&self, order: u64) -> Option<&AutoRule> {
        self.rules.get(Self::MAX_RULES - 1 - (order >> 50) as usize)
    }
}
