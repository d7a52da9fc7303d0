//! Neighbour rules as LDtk's own, so that the editor follows edits as the game does.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use serde_json::{Value, json};
use tilewright_level::{
    AutotileRule, Definitions, Layer, Legend, LegendEntry, Outside, Role, Tile, Tiling,
};
use tilewright_rules::{Arrangement, arrangements};

use super::{sheet::Sheet, skeleton::PATH_GROUP};
use crate::ExportError;

/// In a pattern: a value of the group of paths.
const ANY_PATH: i64 = (PATH_GROUP + 1) * tilewright_level::Values::GROUP_STEP as i64;

/// One neighbour rule.
pub(super) struct Group {
    name: String,
    /// It belongs on a layer above the IntGrid's own tiles.
    pub over: bool,
    outside: Option<u32>,
    rules: Vec<Rule>,
}

struct Rule {
    size: i32,
    pattern: Vec<i64>,
    /// Each as often as it weighs, since the editor picks evenly.
    tiles: Vec<Tile>,
}

/// Some of an IntGrid's values, which can include 0.
type Values = BTreeSet<u32>;

fn values_where(legend: &Legend, holds: impl Fn(&LegendEntry) -> bool) -> Values {
    legend.entries.iter().filter(|(_, entry)| holds(entry)).map(|(&value, _)| value).collect()
}

/// The rules that can match on a layer with this legend.
pub(super) fn groups(
    layer: &Layer,
    legend: &Legend,
    definitions: &Definitions,
) -> Result<Vec<Group>, ExportError> {
    let all: Values = legend.entries.keys().copied().chain([0]).collect();
    let with = |roles: &[Role]| {
        let is_asked = |own: &Role| roles.iter().any(|role| definitions.covers(role, own));
        values_where(legend, |entry| entry.roles.iter().any(is_asked))
    };
    let (mut groups, mut unclaimed) = (Vec::new(), all.clone());
    for rule in definitions.autotile.iter().filter(|rule| rule.applies_to(layer)) {
        let mut middle = all.clone();
        if rule.spares_other_art {
            let own = definitions.tileset_named(&rule.tileset);
            let is_own = |tile: Tile| {
                Some(tile.tileset()) == own || definitions.tilesets[tile.tileset()].markers
            };
            middle = &middle & &values_where(legend, |entry| entry.tile.is_some_and(is_own));
        }
        let mut rules = Vec::new();
        for Arrangement { terms, tiles } in arrangements(rule, definitions) {
            let mut allowed = BTreeMap::from([([0, 0], middle.clone())]);
            for (offset, roles, present) in terms {
                let (values, having) =
                    (allowed.entry(offset.to_array()).or_insert(all.clone()), with(&roles));
                values.retain(|value| having.contains(value) == present);
            }
            let is_reached = rule.draws_over() || !allowed[&[0, 0]].is_disjoint(&unclaimed);
            if is_reached && allowed.values().all(|values| !values.is_empty()) {
                let (size, pattern) =
                    pattern(&allowed, &all, legend).ok_or_else(|| inexpressible(rule))?;
                let repeat = |(tile, weight): (Tile, f64)| {
                    std::iter::repeat_n(tile, weight.clamp(1.0, 100.0) as usize)
                };
                rules.push(Rule {
                    size,
                    pattern,
                    tiles: tiles.into_iter().flat_map(repeat).collect(),
                });
            }
        }
        if rules.is_empty() {
            continue;
        } else if !rule.beneath.0.is_empty() || matches!(rule.tiling, Tiling::Corners(_)) {
            return Err(inexpressible(rule));
        }
        let own = with(std::slice::from_ref(&rule.role));
        // A preset has a piece for every case, so its cells never reach a later rule.
        if !rule.draws_over() && !matches!(rule.tiling, Tiling::Pattern(_)) {
            unclaimed = &unclaimed - &(&own & &middle);
        }
        let outside = match &rule.outside {
            Outside::Empty => Some(0),
            Outside::Nearest => own.first().copied(),
            Outside::Role(role) => with(std::slice::from_ref(role)).first().copied(),
            Outside::NoMatch => None,
        };
        groups.push(Group { name: rule.role.to_string(), over: rule.draws_over(), outside, rules });
    }
    Ok(groups)
}

fn inexpressible(rule: &AutotileRule) -> ExportError {
    ExportError::Unwritable(format!("LDtk has no rule like the one for `{}`", rule.role))
}

/// The side and the entries of the pattern that allows just these values at each offset.
fn pattern(
    allowed: &BTreeMap<[i32; 2], Values>,
    all: &Values,
    legend: &Legend,
) -> Option<(i32, Vec<i64>)> {
    let paths = values_where(legend, |entry| entry.roles.first().and_then(Role::marker).is_some());
    let name = |values: &Values| match values.first() {
        Some(0) | None => None,
        Some(&only) if values.len() == 1 => Some(i64::from(only)),
        _ if values.len() + 1 == all.len() => Some(tilewright_level::Values::ANYTHING.into()),
        _ => (*values == paths).then_some(ANY_PATH),
    };
    let radius = allowed.keys().flatten().map(|offset| offset.abs()).max()?;
    let size = 2 * radius + 1;
    let entries = (0..size * size).map(|place| {
        let offset = IVec2::new(place % size, place / size) - radius;
        match allowed.get(&offset.to_array()).filter(|values| *values != all) {
            Some(values) => name(values).or_else(|| Some(-name(&(all - values))?)),
            None => Some(0),
        }
    });
    Some((size, entries.collect::<Option<_>>()?))
}

impl Group {
    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.rules.iter().flat_map(|rule| rule.tiles.iter().copied())
    }

    pub(super) fn to_json(&self, sheet: &Sheet, new_uid: &mut impl FnMut() -> i64) -> Value {
        let rules = Vec::from_iter(self.rules.iter().map(|rule| {
            let tiles = Vec::from_iter(rule.tiles.iter().map(|&tile| [sheet.place_of(tile).0]));
            json!({
                "uid": new_uid(), "active": true, "size": rule.size, "tileRectsIds": tiles, "alpha": 1,
                "chance": 1, "breakOnMatch": true, "pattern": rule.pattern, "flipX": false,
                "flipY": false, "xModulo": 1, "yModulo": 1, "xOffset": 0, "yOffset": 0,
                "tileXOffset": 0, "tileYOffset": 0, "tileRandomXMin": 0, "tileRandomXMax": 0,
                "tileRandomYMin": 0, "tileRandomYMax": 0, "checker": "None", "tileMode": "Single",
                "pivotX": 0, "pivotY": 0, "outOfBoundsValue": self.outside, "invalidated": false,
                "perlinActive": false, "perlinSeed": 0, "perlinScale": 0.2, "perlinOctaves": 2,
            })
        }));
        json!({
            "uid": new_uid(), "name": self.name, "color": null, "icon": null, "active": true,
            "isOptional": false, "rules": rules, "usesWizard": false, "requiredBiomeValues": [],
            "biomeRequirementMode": 0,
        })
    }
}
