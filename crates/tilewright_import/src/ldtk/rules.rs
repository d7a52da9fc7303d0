//! Auto-layer rules, and which of them run in a level.

use std::sync::Arc;

use glam::{BVec2, DVec2, IVec2};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tilewright_level::{
    AutoLayer, AutoRule, Checker, Code, Diagnostic, Key, MAX_PATTERN_RADIUS, Noise, Source, Value,
    ValueTerm, Values,
};

use super::{Version, json, schema::FieldDef};
use crate::limits;

/// Further octaves are too faint to change a 64-bit sum.
const MOST_OCTAVES: u32 = 64;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Group {
    uid: i64,
    active: bool,
    is_optional: bool,
    required_biome_values: Vec<String>,
    biome_requirement_mode: u8,
    rules: Vec<Rule>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    uid: i64,
    active: bool,
    size: i32,
    pattern: Vec<Option<i32>>,
    out_of_bounds_value: Option<u32>,
    flip_x: bool,
    flip_y: bool,
    x_modulo: i32,
    y_modulo: i32,
    x_offset: i32,
    y_offset: i32,
    checker: Checker,
    chance: f64,
    perlin_active: bool,
    perlin_seed: f64,
    perlin_scale: f64,
    perlin_octaves: f64,
    tile_mode: String,
    /// Projects are found with a null among these.
    tile_rects_ids: Option<Vec<Vec<Option<u32>>>>,
    /// Before 1.5.
    tile_ids: Option<Vec<Option<u32>>>,
    pivot_x: f64,
    pivot_y: f64,
    tile_x_offset: i32,
    tile_y_offset: i32,
    tile_random_x_min: i32,
    tile_random_x_max: i32,
    tile_random_y_min: i32,
    tile_random_y_max: i32,
    alpha: Option<f64>,
    break_on_match: bool,
}

/// By a group's uid, its values, which all patterns that name it share.
type GroupMembers = FxHashMap<u32, Arc<[u32]>>;

/// The rules of one layer definition.
pub(super) struct LayerRules {
    rules: Arc<[AutoRule]>,
    /// The place of each in `rules`, by uid.
    pub places: FxHashMap<i64, usize>,
    groups: Vec<Group>,
    source: Key,
    veto: Option<Key>,
    /// The name of the level field that picks groups.
    biome_field: Option<String>,
}

impl LayerRules {
    /// Nothing for a layer without rules or without an IntGrid to read.
    pub(super) fn new(
        layer: &json::LayerDef,
        groups: Vec<Group>,
        defs: (&[json::LayerDef], &[FieldDef]),
        version: Version,
        at: &Source,
    ) -> Result<Option<Self>, Diagnostic> {
        let (layers, level_fields) = defs;
        let source = match layer.kind.as_str() {
            "IntGrid" => Some(layer),
            "AutoLayer" => {
                layers.iter().find(|other| Some(other.uid) == layer.auto_source_layer_def_uid)
            }
            _ => None,
        };
        let count = groups.iter().map(|group| group.rules.len()).sum();
        let (Some(source), 1..) = (source, count) else { return Ok(None) };
        if count > AutoLayer::MAX_RULES {
            return Err(limits::exceeded(at, "the number of rules", AutoLayer::MAX_RULES));
        }
        if source.int_grid_values.len() > limits::INT_GRID_VALUES {
            return Err(limits::exceeded(
                at,
                "the number of IntGrid values",
                limits::INT_GRID_VALUES,
            ));
        }
        let mut members = GroupMembers::default();
        let rules = groups.iter().flat_map(|group| &group.rules);
        let rules: Arc<[_]> = rules
            .map(|rule| convert(rule, source, &mut members, version, at))
            .collect::<Result<_, _>>()?;
        let biome_field =
            level_fields.iter().find(|field| Some(field.uid) == layer.biome_field_uid);
        Ok(Some(Self {
            places: rules.iter().map(|rule| rule.uid).zip(0..).collect(),
            rules,
            groups,
            source: Key::new(&source.uid.to_string()),
            veto: layer.auto_tiles_killed_by_other_layer_uid.map(|uid| Key::new(&uid.to_string())),
            biome_field: biome_field.map(|field| field.identifier.clone()),
        }))
    }

    pub(super) fn in_level(
        &self,
        layer: &json::Layer,
        fields: &tilewright_level::Properties,
        tileset: usize,
    ) -> AutoLayer {
        let biome = self.biome_field.as_ref().and_then(|name| fields.get(name));
        let runs = |group: &Group| match biome {
            Some(biome) if group.active && !group.required_biome_values.is_empty() => {
                let mut required = group.required_biome_values.iter();
                let met = |name: &String| holds_member(biome, name);
                if group.biome_requirement_mode == 0 {
                    required.any(met)
                } else {
                    required.all(met)
                }
            }
            _ => (group.active && !group.is_optional) || layer.optional_rules.contains(&group.uid),
        };
        let enabled = self.groups.iter().flat_map(|group| {
            let runs = runs(group);
            group.rules.iter().map(move |rule| runs && rule.active)
        });
        AutoLayer {
            rules: self.rules.clone(),
            enabled: enabled.collect(),
            source: self.source.clone(),
            veto: self.veto.clone(),
            seed: layer.seed as i64,
            tileset,
        }
    }
}

fn holds_member(field: &Value, name: &str) -> bool {
    match field {
        Value::Enum { member, .. } => member == name,
        Value::List(items) => items.iter().any(|item| holds_member(item, name)),
        _ => false,
    }
}

fn convert(
    rule: &Rule,
    source: &json::LayerDef,
    members: &mut GroupMembers,
    version: Version,
    at: &Source,
) -> Result<AutoRule, Diagnostic> {
    let size = rule.size;
    if !(1..=2 * MAX_PATTERN_RADIUS + 1).contains(&size)
        || rule.pattern.len() > (size * size) as usize
    {
        let message = format!("the pattern of rule {} does not have a size of 1 to 9", rule.uid);
        return Err(Diagnostic::new(Code::Syntax, at, message));
    }
    let term = |(place, entry): (i32, &Option<i32>)| {
        let entry = entry.filter(|&entry| entry != 0)?;
        let values = match entry.unsigned_abs() {
            Values::ANYTHING => Values::Any,
            value @ ..Values::GROUP_STEP => Values::Listed([value].into()),
            group => {
                let uid = group / Values::GROUP_STEP - 1;
                let own = source.int_grid_values.iter().filter(|value| value.group_uid == uid);
                let list = || own.filter_map(|member| member.value).collect();
                Values::Listed(members.entry(uid).or_insert_with(list).clone())
            }
        };
        let offset = IVec2::new(place % size, place / size) - size / 2;
        Some(ValueTerm { offset, values, present: entry > 0 })
    };
    let stamp = rule.tile_mode == "Stamp";
    let tiles = |ids: &[Option<u32>]| Vec::from_iter(ids.iter().flatten().copied());
    let choices = match (&rule.tile_rects_ids, rule.tile_ids.as_deref().unwrap_or_default()) {
        (Some(choices), _) => choices.iter().map(|ids| tiles(ids)).collect(),
        (None, ids @ [_, ..]) if stamp => vec![tiles(ids)],
        (None, ids) => ids.chunks(1).map(tiles).collect(),
    };
    let far = IVec2::splat(limits::TILE_SIDE as i32);
    let pixels = |x, y| IVec2::new(x, y).clamp(-far, far);
    let modulo = IVec2::new(rule.x_modulo, rule.y_modulo).max(IVec2::ONE);
    Ok(AutoRule {
        uid: rule.uid,
        terms: (0..).zip(&rule.pattern).filter_map(term).collect(),
        outside: rule.out_of_bounds_value,
        mirrors: BVec2::new(rule.flip_x, rule.flip_y),
        one_mirror: rule.break_on_match || version < Version(1, 3, 0),
        picks_by_mirror: version >= Version(1, 3, 4),
        modulo,
        phase: IVec2::new(rule.x_offset, rule.y_offset).rem_euclid(modulo),
        checker: rule.checker,
        chance: rule.chance,
        noise: rule.perlin_active.then_some(Noise {
            seed: rule.perlin_seed as i64,
            scale: rule.perlin_scale,
            octaves: (rule.perlin_octaves as u32).min(MOST_OCTAVES),
        }),
        choices,
        stamp_pivot: stamp
            .then(|| DVec2::new(rule.pivot_x, rule.pivot_y).clamp(DVec2::ZERO, DVec2::ONE)),
        shift: pixels(rule.tile_x_offset, rule.tile_y_offset),
        jitter: [
            pixels(rule.tile_random_x_min, rule.tile_random_y_min),
            pixels(rule.tile_random_x_max, rule.tile_random_y_max),
        ],
        opacity: rule.alpha.unwrap_or(1.0).clamp(0.0, 1.0),
        breaks: rule.break_on_match,
    })
}
