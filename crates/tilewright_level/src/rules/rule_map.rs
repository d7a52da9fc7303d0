use glam::IVec2;

use crate::{CellRect, CellSet, Flip, Grid, Key, Located, Object, Properties, Tile};

/// One of Tiled's AutoMapping rule maps, with its tiles numbered as in the level that it serves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleMap {
    /// Its identity among the level's rule maps.
    pub key: Key,
    /// Its `input` and `inputnot` layers.
    pub inputs: Vec<RuleInput>,
    /// Its `output` layers.
    pub outputs: Vec<RuleOutput>,
    /// What its `regions` layers mark as input. A map that has some follows the rules from before
    /// Tiled 1.9.
    pub input_region: Option<CellSet>,
    /// What they mark as output.
    pub output_region: Option<CellSet>,
    /// The output layers are cleared first, wherever an input layer has a tile.
    pub delete_tiles: bool,
    /// Widens the area that it is called on, in cells.
    pub radius: i32,
    /// What its rules see beyond the level's edge, if the map says.
    pub border: Option<Border>,
    /// Each match sees the output of the ones before.
    pub in_order: bool,
    /// The options of all its rules.
    pub options: RuleOptions,
    /// Other options for the rules that lie wholly in some blocks.
    pub option_areas: Vec<(CellRect, RuleOptions)>,
}

/// What a layer's name makes it in a rule map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleLayer<'a> {
    /// `//…`, which is no part of the rules.
    Comment,
    /// `regions…`
    Regions {
        /// It marks [`RuleMap::input_region`].
        input: bool,
        /// It marks [`RuleMap::output_region`].
        output: bool,
    },
    /// `rule_options`
    Options,
    /// `inputINDEX_TARGET` or `inputnotINDEX_TARGET`
    Input {
        /// See [`RuleInput::negated`].
        negated: bool,
        /// See [`RuleInput::index`].
        index: &'a str,
        /// The name of the layer that it looks at.
        target: &'a str,
    },
    /// `outputINDEX_TARGET`
    Output {
        /// See [`RuleOutput::index`].
        index: &'a str,
        /// The name of the layer that it writes to.
        target: &'a str,
    },
}

impl<'a> RuleLayer<'a> {
    /// `None` for a name that means nothing to AutoMapping. Letter case does not matter.
    pub fn named(name: &'a str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        if lower.starts_with("//") {
            return Some(Self::Comment);
        }
        if lower.starts_with("regions") {
            let marks = |side| lower == "regions" || lower.ends_with(side);
            return Some(Self::Regions { input: marks("input"), output: marks("output") });
        }
        if lower == "rule_options" {
            return Some(Self::Options);
        }
        let (head, target) = name.split_once('_')?;
        let kind =
            ["inputnot", "input", "output"].into_iter().find(|kind| lower.starts_with(kind))?;
        let index = &head[kind.len()..];
        Some(match kind {
            "output" => Self::Output { index, target },
            _ => Self::Input { negated: kind == "inputnot", index, target },
        })
    }

    /// Whether some layers' names hold an input and an output, as those of every rule map do.
    pub fn has_both_sides(names: impl IntoIterator<Item = &'a str>) -> bool {
        let kinds = Vec::from_iter(names.into_iter().filter_map(Self::named));
        kinds.iter().any(|kind| matches!(kind, Self::Input { .. }))
            && kinds.iter().any(|kind| matches!(kind, Self::Output { .. }))
    }
}

/// What a cell of a rule map stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleCell {
    /// No tile.
    #[default]
    Blank,
    /// An ordinary tile.
    Tile(Tile),
    /// An empty cell.
    Empty,
    /// Any tile.
    NonEmpty,
    /// Anything that the rule does not name on this layer.
    Other,
    /// Turns this cell's condition round.
    Negate,
    /// Only holds a rule together.
    Ignore,
}

/// An `input` or `inputnot` layer.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleInput {
    /// The name of the layer that it looks at.
    pub target: String,
    /// Inputs of one index make one condition, and a rule matches when any condition does.
    pub index: String,
    /// It lists what must not be there.
    pub negated: bool,
    /// Its blank cells stand for empty ones.
    pub auto_empty: bool,
    /// The flips that make no difference to a match.
    pub ignored_flips: Flip,
    /// Its cells.
    pub cells: Grid<RuleCell>,
}

/// An `output` layer of tiles or objects.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleOutput {
    /// Its identity within the rule map.
    pub key: Key,
    /// The level's layer that it writes to.
    pub target: Key,
    /// One index is picked for each match. Outputs without one are always written.
    pub index: String,
    /// Its index's share of the picks, if it says.
    pub probability: Option<f64>,
    /// Copied to the target.
    pub properties: Properties,
    /// Its cells.
    pub cells: Grid<RuleCell>,
    /// Its objects, each with the cells that it counts as lying on.
    pub objects: Vec<(CellRect, Located<Object>)>,
}

/// What AutoMapping sees beyond the edge of a finite level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// Empty cells.
    Empty,
    /// Copies of the nearest cell inside.
    Nearest,
    /// The far side of the level, which it also writes to.
    Wrap,
}

/// The options of AutoMapping rules. What is `None` is not set here.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RuleOptions {
    /// The chance that a match is used.
    pub probability: Option<f64>,
    /// A rule is tried in every so many columns and rows.
    pub modulo: [Option<i32>; 2],
    /// The first of those.
    pub phase: [Option<i32>; 2],
    /// A rule never writes over its own output.
    pub no_overlap: Option<bool>,
    /// A rule does not run.
    pub disabled: Option<bool>,
    /// A rule writes to locked layers too.
    pub ignore_lock: Option<bool>,
}

impl RuleOptions {
    /// These, with `base` for what they leave unset.
    #[must_use]
    pub fn or(self, base: Self) -> Self {
        Self {
            probability: self.probability.or(base.probability),
            modulo: [0, 1].map(|axis| self.modulo[axis].or(base.modulo[axis])),
            phase: [0, 1].map(|axis| self.phase[axis].or(base.phase[axis])),
            no_overlap: self.no_overlap.or(base.no_overlap),
            disabled: self.disabled.or(base.disabled),
            ignore_lock: self.ignore_lock.or(base.ignore_lock),
        }
    }

    /// The step between the places where a rule is tried, and the first of them from `start` on.
    pub fn lattice(self, start: IVec2) -> (IVec2, IVec2) {
        let step = IVec2::from(self.modulo.map(|step| step.unwrap_or(1).clamp(1, 1 << 24)));
        let phase = IVec2::from(self.phase.map(Option::unwrap_or_default)).rem_euclid(step);
        (step, start + (phase - start).rem_euclid(step))
    }
}
