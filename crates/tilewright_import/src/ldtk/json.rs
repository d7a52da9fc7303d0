//! The parts of LDtk's JSON that are used, and no more, so that unknown fields and values pass.
//!
//! A `RawValue` is a slice of the file, and so knows its line.

use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::schema::FieldDef;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Versioned {
    pub json_version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project<'a> {
    pub json_version: String,
    pub default_grid_size: i64,
    #[serde(borrow)]
    pub defs: Defs<'a>,
    pub world_layout: Option<String>,
    pub levels: Vec<Level<'a>>,
    #[serde(default)]
    pub worlds: Vec<World<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World<'a> {
    pub identifier: String,
    pub world_layout: Option<String>,
    #[serde(borrow)]
    pub levels: Vec<Level<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Defs<'a> {
    #[serde(borrow)]
    pub layers: Vec<&'a RawValue>,
    pub tilesets: Vec<&'a RawValue>,
    pub entities: Vec<EntityDef>,
    #[serde(default)]
    pub level_fields: Vec<FieldDef>,
    #[serde(default)]
    pub enums: Vec<&'a RawValue>,
    #[serde(default)]
    pub external_enums: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDef {
    pub uid: i64,
    pub identifier: String,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub parallax_factor_x: f32,
    #[serde(default)]
    pub parallax_factor_y: f32,
    #[serde(default)]
    pub parallax_scaling: bool,
    /// An IntGrid with a tileset is an auto layer. Before 1.2 it has a field of its own.
    pub tileset_def_uid: Option<i64>,
    pub auto_tileset_def_uid: Option<i64>,
    #[serde(default)]
    pub tile_pivot_x: f32,
    #[serde(default)]
    pub tile_pivot_y: f32,
    #[serde(default, rename = "__type")]
    pub kind: String,
    #[serde(default)]
    pub auto_rule_groups: Vec<super::rules::Group>,
    pub auto_source_layer_def_uid: Option<i64>,
    pub auto_tiles_killed_by_other_layer_uid: Option<i64>,
    pub biome_field_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    /// Before 0.8, values count from 1 in the order of the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    #[serde(default)]
    pub color: String,
    pub tile: Option<serde_json::Value>,
    #[serde(default, rename = "groupUid")]
    pub group_uid: u32,
}

#[derive(Deserialize, Clone, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDef {
    pub uid: i64,
    pub width: i64,
    pub height: i64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub color: String,
    pub render_mode: String,
    pub tile_render_mode: String,
    pub tile_opacity: Option<f32>,
    pub nine_slice_borders: Vec<u32>,
    pub identifier: String,
    pub field_defs: Vec<FieldDef>,
    pub max_count: i64,
    pub limit_scope: serde_json::Value,
    pub allow_out_of_bounds: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level<'a> {
    #[serde(borrow)]
    pub identifier: &'a RawValue,
    /// Absent before 0.10.
    pub iid: Option<String>,
    #[serde(default)]
    pub uid: i64,
    pub px_wid: u32,
    pub px_hei: u32,
    pub world_x: i32,
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    #[serde(rename = "__bgColor")]
    pub bg_color: Option<String>,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    #[serde(rename = "__bgPos")]
    pub bg_placement: Option<BackgroundPlacement>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<&'a RawValue>,
    #[serde(default, rename = "__neighbours")]
    pub neighbours: Vec<&'a RawValue>,
    /// Top first. Absent when the level has a file of its own.
    pub layer_instances: Option<Vec<Layer<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlacement {
    pub top_left_px: [f32; 2],
    pub scale: [f32; 2],
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer<'a> {
    #[serde(borrow, rename = "__identifier")]
    pub identifier: &'a RawValue,
    #[serde(rename = "__type")]
    pub kind: LayerKind,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: i64,
    #[serde(rename = "__opacity")]
    pub opacity: f32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    #[serde(default)]
    pub seed: f64,
    #[serde(default)]
    pub optional_rules: Vec<i64>,
    /// The values before 0.8.
    #[serde(default)]
    pub int_grid: Vec<OldValue>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    /// The numbers of those two among the [lifted lists](super::tile_lists).
    #[serde(rename = "autoLayerTiles lifted")]
    pub lifted_auto_layer_tiles: Option<usize>,
    #[serde(rename = "gridTiles lifted")]
    pub lifted_grid_tiles: Option<usize>,
    #[serde(default)]
    pub entity_instances: Vec<&'a RawValue>,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerKind {
    IntGrid,
    Entities,
    #[serde(other)]
    Tiles,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Tile {
    pub px: [i32; 2],
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(rename = "f")]
    pub flips: u8,
    #[serde(rename = "a", default = "opaque")]
    pub alpha: f32,
    #[serde(rename = "d", default)]
    pub data: TileData,
}

/// For a tile that a rule placed: the rule's uid, and the number of the cell where it matched.
#[derive(Debug, Default, PartialEq)]
pub(super) struct TileData(pub [Option<i32>; 2]);

/// A list of any length, without a vector for each tile.
impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for TileData {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of whole numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut numbers: A) -> Result<Self, A::Error> {
        let mut places = self.0.iter_mut();
        while let Some(number) = numbers.next_element()? {
            places.next().into_iter().for_each(|place| *place = number);
        }
        Ok(self)
    }
}

fn opaque() -> f32 {
    1.0
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldValue {
    pub coord_id: u32,
    /// From 0, or -1 for an empty cell.
    pub v: i32,
}
