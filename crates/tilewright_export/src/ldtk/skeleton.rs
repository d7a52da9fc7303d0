//! The parts of a new project, with every field that LDtk 1.5.3 asks for.

use glam::{IVec2, UVec2};
use serde_json::{Value, json};
use tilewright_level::{Legend, Marker, Role};
use twox_hash::XxHash64;

use super::sheet::Sheet;

/// The uid of the group of an IntGrid's values that have a path role.
pub(super) const PATH_GROUP: i64 = 1;

/// An id in the editor's form, which is the same on each run and with each compiler.
pub(super) fn iid(level: &str, name: &str) -> String {
    let both = format!("{level}\0{name}");
    let [high, low] = [0, 1].map(|seed| XxHash64::oneshot(seed, both.as_bytes()));
    format!(
        "{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}",
        high >> 32,
        high >> 16 & 0xffff,
        high & 0xfff,
        low >> 52,
        low & 0xffff_ffff_ffff
    )
}

/// It has no level yet.
pub(super) fn project(layers: Vec<Value>, tileset: Value, side: u32, background: &str) -> Value {
    let mut project = json!({
        "__header__": {
            "fileType": "LDtk Project JSON", "app": "LDtk", "doc": "https://ldtk.io/json",
            "schema": "https://ldtk.io/files/JSON_SCHEMA.json", "appVersion": "1.5.3",
            "appAuthor": "Sebastien 'deepnight' Benard", "url": "https://ldtk.io",
        },
        "jsonVersion": "1.5.3", "appBuildId": 473_702, "identifierStyle": "Free",
        "defaultPivotX": 0, "defaultPivotY": 0, "defaultGridSize": side,
        "defaultEntityWidth": side, "defaultEntityHeight": side, "bgColor": "#40465B",
        "defaultLevelBgColor": background, "minifyJson": false, "exportTiled": false,
        "simplifiedExport": false, "imageExportMode": "None", "exportLevelBg": true,
        "pngFilePattern": null, "backupOnSave": false, "backupLimit": 10, "backupRelPath": null,
        "levelNamePattern": "Level_%idx", "customCommands": [],
    });
    project["defs"] = json!({
        "layers": layers, "entities": [], "tilesets": [tileset], "enums": [], "externalEnums": [],
        "levelFields": [],
    });
    project
}

/// It has no name, size or place yet.
pub(super) fn level(instances: Vec<Value>, background: &str) -> Value {
    json!({
        "__bgColor": background, "bgColor": null, "bgPivotX": 0.5, "bgPivotY": 0.5,
        "__smartColor": "#ADADB5", "fieldInstances": [], "layerInstances": instances,
    })
}

/// What a tileset's definition says of a sheet.
pub(super) fn tileset(sheet: &Sheet, name: &str, uid: i64, file: &str) -> Value {
    json!({
        "identifier": name, "uid": uid, "relPath": file, "embedAtlas": null,
        "__cWid": sheet.grid.x, "__cHei": sheet.grid.y, "pxWid": sheet.size().x,
        "pxHei": sheet.size().y, "tileGridSize": sheet.side, "spacing": 0, "padding": 0, "tags": [],
        "tagsSourceEnumUid": null, "enumTags": [], "customData": [], "savedSelections": [],
        "cachedPixelData": null,
    })
}

/// The definition of a layer without rules: an IntGrid, or without a legend an auto-layer.
pub(super) fn layer(name: &str, uid: i64, side: u32, legend: Option<&Legend>) -> Value {
    let kind = if legend.is_some() { "IntGrid" } else { "AutoLayer" };
    let entries = legend.iter().flat_map(|legend| &legend.entries);
    let values = Vec::from_iter(entries.map(|(value, entry)| {
        let role = entry.roles.first();
        json!({
            "value": value, "identifier": role.map(Role::name), "color": color_of(role), "tile": null,
            "groupUid": role.and_then(Role::marker).map_or(0, |_| PATH_GROUP),
        })
    }));
    let has_paths = values.iter().any(|value| value["groupUid"] == PATH_GROUP);
    let groups =
        has_paths.then(|| json!({"uid": PATH_GROUP, "identifier": "paths", "color": null}));
    json!({
        "__type": kind, "identifier": name, "type": kind, "uid": uid, "doc": null, "uiColor": null,
        "gridSize": side, "guideGridWid": 0, "guideGridHei": 0, "displayOpacity": 1,
        "inactiveOpacity": 1, "hideInList": false, "hideFieldsWhenInactive": false,
        "canSelectWhenInactive": true, "renderInWorldView": true, "pxOffsetX": 0, "pxOffsetY": 0,
        "parallaxFactorX": 0, "parallaxFactorY": 0, "parallaxScaling": true, "requiredTags": [],
        "excludedTags": [], "autoTilesKilledByOtherLayerUid": null, "uiFilterTags": [],
        "useAsyncRender": false, "intGridValues": values, "intGridValuesGroups": groups.as_slice(),
        "autoRuleGroups": [], "autoSourceLayerDefUid": null, "tilesetDefUid": null,
        "tilePivotX": 0, "tilePivotY": 0, "biomeFieldUid": null,
    })
}

/// The colours of the marker tiles.
fn color_of(role: Option<&Role>) -> &'static str {
    match role.and_then(Role::marker) {
        Some(Marker::Path) => "#C9A66B",
        Some(Marker::Up) => "#3A78D0",
        Some(Marker::Down | Marker::Teleport) => "#8A4FC8",
        Some(Marker::Hide) => "#464656",
        Some(Marker::Start) => "#28964B",
        Some(Marker::End) => "#CD3237",
        Some(Marker::Fast) => "#1E96AA",
        Some(Marker::Slow) => "#AA781E",
        None if role.is_some_and(Role::is_wall) => "#B0A08A",
        None => "#565C70",
    }
}

/// A layer of a level, without its size and content. `image` is that of its tileset.
pub(super) fn instance(definition: &Value, image: Option<&str>) -> Value {
    json!({
        "__identifier": definition["identifier"], "__type": definition["type"],
        "__gridSize": definition["gridSize"], "__opacity": 1, "__pxTotalOffsetX": 0,
        "__pxTotalOffsetY": 0, "__tilesetDefUid": definition["tilesetDefUid"],
        "__tilesetRelPath": image, "layerDefUid": definition["uid"], "pxOffsetX": 0, "pxOffsetY": 0,
        "visible": true, "optionalRules": [], "seed": definition["uid"], "overrideTilesetUid": null,
    })
}

/// A tile that is placed by hand, on a layer with cells of `side` pixels in so many `columns`.
pub(super) fn grid_tile(
    cell: IVec2,
    (id, corner): (u32, UVec2),
    [side, columns]: [i64; 2],
) -> Value {
    let cell = cell.as_i64vec2();
    json!({"px": cell * side, "src": corner, "f": 0, "t": id, "d": [cell.x + cell.y * columns], "a": 1})
}
