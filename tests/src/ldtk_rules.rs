//! LDtk projects with auto-layer rules.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};
use tilewright_import::Disk;
use tilewright_level::{CellRect, Grid, IVec2, Level, LooseTiles, PixelRect};
use tilewright_rules::with_fresh_auto_layers;

use crate::{check, first_level};

/// The first level of a project, repeated to a square of `side` cells and evaluated afresh.
pub fn repeated_level(project: &Path, side: i32) -> Level {
    let mut level = Level::clone(&first_level(&check(Disk::default(), project)));
    let area = CellRect::new(IVec2::ZERO, IVec2::splat(side));
    level.header.cells = area;
    level.header.bounds =
        PixelRect::new(Default::default(), level.header.cell_size.as_vec2() * side as f32);
    for cells in level.layers.iter_mut().filter_map(|layer| layer.cells_mut()) {
        let size = std::mem::replace(&mut cells.area, area).size();
        if let Some(values) = &mut cells.values {
            let original = std::mem::take(&mut values.grid);
            area.cells().for_each(|cell| values.grid.set(cell, original.get(cell % size)));
        }
        (cells.tiles, cells.loose) = (Grid::default(), LooseTiles::default());
    }
    with_fresh_auto_layers(&level).unwrap()
}

/// A JSON file.
pub fn read_json(path: impl AsRef<Path>) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Says how a project breaks the schema that LDtk publishes, if it does.
pub fn ldtk_schema_fault(corpus: &Path, project: &Json) -> Option<String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler
        .add_resource("urn:ldtk", read_json(corpus.join("ldtk/docs/JSON_SCHEMA.json")))
        .unwrap();
    let schema = compiler.compile("urn:ldtk", &mut schemas).unwrap();
    schemas.validate(project, schema).err().map(|error| format!("{error:#}"))
}

/// A rule that always runs and gives one tile, with `changes` on top.
pub fn ldtk_rule(uid: u32, pattern: &[i32], tile: u32, changes: Json) -> Json {
    let mut rule = json!({
        "uid": uid, "active": true, "size": pattern.len().isqrt(), "pattern": pattern, "chance": 1,
        "tileRectsIds": [[tile]], "breakOnMatch": true, "xModulo": 1, "yModulo": 1, "checker": "None",
    });
    rule.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    rule
}

/// A project on `sheet.png` with an IntGrid `grid`, whose rows of digits are separated by spaces,
/// and a tile layer `hand` over it. Values 1 and 2 are `wall` and `water`, and 2 and 3 are group 1.
pub fn ldtk_with_rules(rows: &str, rules: Vec<Json>) -> Json {
    let values: Vec<_> = rows.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let height = rows.split_whitespace().count();
    let width = values.len() / height;
    let mut project: Json = serde_json::from_str(&crate::field_ldtk(1)).unwrap();
    project["defs"]["layers"] = json!([{"__type": "Tiles", "uid": 3, "identifier": "hand"}, {
        "__type": "IntGrid", "uid": 2, "identifier": "grid", "tilesetDefUid": 1,
        "intGridValues": [
            {"value": 1, "identifier": "wall"}, {"value": 2, "identifier": "water", "groupUid": 1},
            {"value": 3, "groupUid": 1},
        ],
        "autoRuleGroups": [{"uid": 4, "active": true, "rules": rules}],
    }]);
    let layer = |name, kind, uid, values: &[u32]| {
        json!({
            "__identifier": name, "__type": kind, "__cWid": width, "__cHei": height, "__gridSize": 16,
            "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": 1,
            "layerDefUid": uid, "seed": 1234, "intGridCsv": values, "autoLayerTiles": [], "gridTiles": [],
        })
    };
    let level = &mut project["levels"][0];
    level["layerInstances"] =
        json!([layer("hand", "Tiles", 3, &[]), layer("grid", "IntGrid", 2, &values)]);
    (level["pxWid"], level["pxHei"]) = (json!(width * 16), json!(height * 16));
    project
}
