use std::path::Path;

use tilewright_import::Disk;
use tilewright_level::{IVec2, Level, Value};
use tilewright_tests::{
    check, corpus, corpus_levels, feature_levels, files_of, first_level, summary, tiled_program,
};

use crate::tmx::clean;

/// What Tiled keeps when it saves a map again. It renumbers things, and writes fewer digits.
fn essence(level: &Level) -> String {
    let header = &level.header;
    let mut text = format!(
        "{:?}",
        (
            header.bounds,
            header.orientation,
            header.render_order,
            header.background,
            &header.properties
        )
    );
    for layer in &level.layers {
        let mut tiles: Vec<_> = layer.cells().iter().flat_map(|cells| cells.all_tiles()).collect();
        tiles.sort_by_key(|(cell, _)| cell.to_array());
        let describe = |(cell, tile): &(IVec2, tilewright_level::Tile)| {
            (
                *cell,
                *tile,
                level.definitions.tilesets[tile.tileset()]
                    .picture(tile.id())
                    .map(|picture| (picture.corner, picture.size)),
            )
        };
        text += &format!(
            "\n{:.2?}",
            (
                &layer.name,
                layer.geometry,
                layer.style,
                &layer.properties,
                tiles.iter().map(describe).collect::<Vec<_>>()
            )
        );
        for object in layer.objects() {
            text += &format!(
                "\n{:.1?}",
                (
                    &object.name,
                    &object.class,
                    object.position,
                    object.size,
                    object.rotation,
                    &object.shape,
                    object.art,
                    &object.properties
                )
            );
        }
    }
    for tile in level
        .definitions
        .tilesets
        .iter()
        .flat_map(|tileset| tileset.tiles.values())
        .filter(|tile| !tile.animation.is_empty() || !tile.roles.is_empty())
    {
        text +=
            &format!("\n{:?}", (&tile.roles, &tile.animation, &tile.properties, tile.shapes.len()));
    }
    text
}

fn assert_same_as_json(map: &Path, folder: &Path) -> Option<()> {
    let json = folder.join("exported.tmj");
    let export = tiled_program("tiled")?
        .args(["--embed-tilesets", "--export-map", "json"])
        .arg(map)
        .arg(&json)
        .output()
        .unwrap();
    assert!(export.status.success(), "{export:?}");
    let [xml, json] = [map, &json].map(|path| essence(&first_level(&check(Disk::default(), path))));
    for (xml, json) in xml.lines().zip(json.lines()) {
        assert!(xml == json, "{map:?}\n{xml:.600}\n{json:.600}");
    }
    assert_eq!(xml.lines().count(), json.lines().count());
    Some(())
}

#[test]
fn tileds_own_json_gives_the_level_of_its_xml() {
    let (folder, features) = feature_levels();
    features
        .iter()
        .filter(|feature| feature.in_tiled_1_8)
        .try_for_each(|feature| assert_same_as_json(&feature.path, folder.path()));
}

#[test]
fn so_it_does_for_real_games() {
    let (Some(corpus), folder) = (corpus(), tempfile::tempdir().unwrap()) else { return };
    let maps = corpus_levels(&corpus.join("tuxemon"))
        .into_iter()
        .filter(|path| path.extension().unwrap() == "tmx");
    maps.step_by(3).try_for_each(|map| assert_same_as_json(&map, folder.path()));
}

const MAP: &str = r#"{"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "source": "set.tsj"}],
"layers": [{"type": "tilelayer", "name": "art", "width": 2, "height": 2, "data": [
1, 2,
0, 64]},
{"type": "objectgroup", "name": "things", "objects": [{"id": 1, "template": "chest.tj", "x": 4, "y": 5}]}]}"#;
const TILESET: &str = r#"{"name": "set", "image": "sheet.png", "tilewidth": 16, "tileheight": 16,
"tiles": {"1": {"type": "wall"}}, "tileproperties": {"1": {"hp": 3}, "2": {"role": "ice"}}, "tilepropertytypes": {"1": {"hp": "float"}}}"#;
const TEMPLATE: &str = r#"{"type": "template", "tileset": {"firstgid": 5, "source": "set.tsj"}, "object": {"gid": 6, "name": "chest"}}"#;

#[test]
fn json_templates_and_the_tilesets_of_1_0() {
    let level = clean(
        files_of("").with("a.json", MAP).with("set.tsj", TILESET).with("chest.tj", TEMPLATE),
        "a.json",
    );
    let chest = &level.layers[1].objects()[0];
    assert_eq!(
        (chest.name.as_str(), chest.class.as_str(), &chest.properties["hp"]),
        ("chest", "wall", &Value::Float(3.0))
    );
    assert_eq!(level.definitions.tilesets[0].tiles[&2].roles, ["ice".into()]);
}

#[test]
fn faults_in_json_have_their_lines() {
    let deep = format!(
        r#"{{"type": "map", "layers": {}{}}}"#,
        r#"[{"type": "group", "layers": "#.repeat(5000) + "[]",
        "}]".repeat(5000)
    );
    for (map, expected) in [
        (MAP.replace("64", "65"), "tile-out-of-range a.tmj:5 art (1,1)"),
        (MAP.replace("0, 64", "0"), "wrong-cell-count a.tmj:5 art"),
        (MAP.replace("\"x\": 4", "\"x\": \"left\""), "syntax a.tmj:6"),
        (MAP.replace("1, 2,", "1, 2,,"), "syntax a.tmj:4"),
        (MAP.replace("chest.tj", "gone.tj"), "missing-file a.tmj:6"),
        (deep, "over-limit a.tmj:1"),
    ] {
        assert_eq!(
            summary(&check(
                files_of("").with("a.tmj", map).with("set.tsj", TILESET).with("chest.tj", TEMPLATE),
                "a.tmj"
            )),
            [expected]
        );
    }
}
