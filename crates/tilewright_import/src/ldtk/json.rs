//! The parts of LDtk's JSON that are used, and no more, so that unknown fields and values pass.
//!
//! A `RawValue` is a slice of the file, and so knows its line.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Version {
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
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    /// Before 0.8, values count from 1 in the order of the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    #[serde(default)]
    pub color: String,
    pub tile: Option<serde_json::Value>,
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
    /// The values before 0.8.
    #[serde(default)]
    pub int_grid: Vec<OldValue>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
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

#[derive(Deserialize)]
pub(super) struct Tile {
    pub px: [i32; 2],
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(rename = "f")]
    pub flips: u8,
    #[serde(rename = "a", default = "opaque")]
    pub alpha: f32,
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
