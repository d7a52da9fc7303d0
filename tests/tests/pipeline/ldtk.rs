use std::fs;

use serde_json::{Value as Json, json};
use tilewright_import::{Levels, Memory, block_on, import};
use tilewright_level::{Color, Flip, IVec2, Key, Neighbour, Tile, Value, Vec2};
use tilewright_rules::roles_at;
use tilewright_tests::{
    check, example_levels, field_ldtk, field_tmx, files_of, first_level, sheet_png, summary,
};

use crate::tmx::clean;

/// A 4×4 project whose top layer, `walls`, has these tiles.
pub fn with_tiles(tiles: Json) -> Json {
    let mut project: Json = serde_json::from_str(&field_ldtk(4)).unwrap();
    project["levels"][0]["layerInstances"][0]["gridTiles"] = tiles;
    project
}

pub fn files(project: &Json) -> Memory {
    Memory::default()
        .with("game.ldtk", serde_json::to_vec_pretty(project).unwrap())
        .with("sheet.png", sheet_png())
}

#[test]
fn both_editors_reach_one_model() {
    let tiled = clean(files_of(&field_tmx(40)), "level.tmx");
    let ldtk =
        clean(files_of("").with("game.ldtk", format!("\u{feff}{}", field_ldtk(40))), "game.ldtk");
    assert_eq!((tiled.header.bounds, tiled.layers.len()), (ldtk.header.bounds, ldtk.layers.len()));
    for (ours, theirs) in tiled.layers.iter().zip(&ldtk.layers) {
        assert_eq!(
            (&ours.name, &ours.cells().unwrap().tiles),
            (&theirs.name, &theirs.cells().unwrap().tiles)
        );
    }
}

#[test]
fn stacked_tiles_keep_flips_and_give_roles() {
    let level = clean(
        files(&with_tiles(
            json!([{"px": [16, 0], "t": 3, "f": 1}, {"px": [16, 0], "t": 8, "f": 2, "a": 0.5}]),
        )),
        "game.ldtk",
    );
    let walls = level.layer("walls").unwrap();
    let expected =
        [(3, Flip { horizontal: true, ..Flip::NONE }), (8, Flip { vertical: true, ..Flip::NONE })];
    assert!(
        walls
            .cells()
            .unwrap()
            .tiles_at(IVec2::X)
            .eq(expected.map(|(id, flip)| Tile::new(0, id, flip).unwrap()))
    );
    assert!(roles_at(&level, walls, IVec2::X)[0].is_wall());
}

#[test]
fn entities_and_fields() {
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value, "defUid": 1, "realEditorValues": []});
    let mut project = with_tiles(json!([]));
    let layer = &mut project["levels"][0]["layerInstances"][0];
    layer["__type"] = json!("Entities");
    layer["entityInstances"] = json!([{
        "__identifier": "Chest", "__grid": [1, 1], "__pivot": [0.5, 1], "__tags": ["loot"], "__smartColor": "#ffffff",
        "iid": "c1", "defUid": 5, "px": [24, 32], "width": 16, "height": 8,
        "fieldInstances": [
            field("n", "Int", json!(2)), field("f", "Float", json!(2)), field("none", "String", Json::Null),
            field("c", "Color", json!("#102030")), field("p", "Point", json!({"cx": 1, "cy": 2})),
            field("items", "Array<LocalEnum.Item>", json!(["Key", null])), field("file", "FilePath", json!("sheet.png")),
            field("door", "EntityRef", json!({"entityIid": "d1", "levelIid": "cellar"})),
        ],
    }]);
    project["levels"][0]["__neighbours"] = json!([{"levelIid": "cellar", "dir": "sw"}]);
    let read = check(files(&project), "game.ldtk");
    assert_eq!(summary(&read), ["dangling-reference game.ldtk:58 walls (1,1)"]);
    let level = first_level(&read);
    let chest = &level.layers[2].objects()[0];
    assert_eq!(
        (chest.class.as_str(), chest.position, chest.pivot),
        ("Chest", Vec2::new(24.0, 32.0), Vec2::new(0.5, 1.0))
    );
    let expected = [
        ("n", Value::Int(2)),
        ("f", Value::Float(2.0)),
        ("none", Value::Unset),
        ("c", Value::Color(Color::from_array([0x10, 0x20, 0x30, 255]))),
        ("p", Value::Cell(IVec2::new(1, 2))),
        (
            "items",
            Value::List(vec![
                Value::Enum { kind: "Item".into(), member: "Key".into() },
                Value::Unset,
            ]),
        ),
        ("file", Value::File("sheet.png".into())),
        ("door", Value::Object { id: "d1".into(), level: Some("cellar".into()) }),
    ];
    assert_eq!(chest.properties, expected.map(|(name, value)| (name.to_owned(), value)).into());
    assert_eq!(
        level.header.neighbours,
        [Neighbour { level: Key::new("cellar"), side: IVec2::new(-1, 1), depth: 0 }]
    );
}

#[test]
fn an_external_level_loads_alone() {
    let mut project = with_tiles(json!([]));
    let level = project["levels"][0].clone();
    let header = |name: &str| {
        let mut header = level.clone();
        header["layerInstances"].take();
        (header["identifier"], header["iid"], header["externalRelPath"]) =
            (json!(name), json!(name), json!(format!("game/{name}.ldtkl")));
        header
    };
    project["levels"] = json!([header("lost"), header("here")]);
    let mut files = files(&project).with("game/here.ldtkl", level.to_string());

    let alone = block_on(import(&mut files, "game.ldtk".as_ref(), Levels::Named("here")));
    assert_eq!((alone.diagnostics.len(), first_level(&alone).layers.len()), (0, 3));
    assert_eq!(*first_level(&alone).layers[0].source.file, *"game/here.ldtkl");

    let all = check(files, "game.ldtk");
    let [fault] = all.diagnostics.as_slice() else { panic!("{:?}", all.diagnostics) };
    assert_eq!(
        (fault.code.name(), fault.location.level.as_deref()),
        ("missing-file", Some("lost"))
    );
}

#[test]
fn faults_name_layer_cell_and_line() {
    let project = with_tiles(json!([{"px": [32, 16], "t": 64, "f": 0}]));
    let line = 1 + serde_json::to_string_pretty(&project)
        .unwrap()
        .lines()
        .position(|line| line.contains(r#""__identifier": "walls""#))
        .unwrap();
    assert_eq!(
        summary(&check(files(&project), "game.ldtk")),
        [format!("tile-out-of-range game.ldtk:{line} walls (2,1)")]
    );
}

#[test]
fn a_project_cut_anywhere_is_an_error() {
    let project = fs::read(example_levels().join("meadow.ldtk")).unwrap();
    for end in (0..project.len() - 3).step_by(4999) {
        let read = check(Memory::default().with("game.ldtk", &project[..end]), "game.ldtk");
        assert_eq!(
            read.diagnostics.iter().map(|fault| fault.code.name()).collect::<Vec<_>>(),
            ["syntax"],
            "{end}"
        );
    }
}

#[test]
fn unknown_fields_and_values_pass() {
    let mut project = with_tiles(json!([{"px": [0, 0], "t": 1, "f": 0, "spin": 3}]));
    (project["jsonVersion"], project["flags"], project["worldLayout"]) =
        (json!("2.0.0"), json!(["Unheard"]), json!("Spiral"));
    let tileset = project["defs"]["tilesets"][0].as_object_mut().unwrap();
    tileset.insert("embedAtlas".into(), json!("NewIcons"));
    tileset.remove("savedSelections");
    let level = &mut project["levels"][0];
    (level["bgPos"], level["layerInstances"][0]["__type"]) = (json!("Swirl"), json!("Decals"));
    level["fieldInstances"] = json!([{"__identifier": "curve", "__type": "Spline", "__value": {"knots": 3}, "__tile": {"tilesetUid": null}}]);
    let level = clean(files(&project), "game.ldtk");
    assert_eq!(
        (level.layers[2].cells().unwrap().all_tiles().count(), &level.header.properties["curve"]),
        (1, &Value::Unset)
    );
}

#[test]
fn the_oldest_format_has_sparse_values_and_bare_entities() {
    let mut project = with_tiles(json!([]));
    project["jsonVersion"] = json!("0.6.0");
    project["defs"]["layers"] = json!([{"uid": 10, "identifier": "walls", "intGridValues": [{"identifier": "floor"}, {"identifier": "ice"}]}]);
    project["defs"]["entities"] =
        json!([{"uid": 5, "width": 8, "height": 12, "pivotX": 0.5, "pivotY": 1}]);
    let layers = &mut project["levels"][0]["layerInstances"];
    (layers[0]["__type"], layers[0]["intGrid"]) =
        (json!("IntGrid"), json!([{"coordId": 6, "v": 1}]));
    let entity = json!({"__identifier": "Bat", "defUid": 5, "px": [3, 4], "__tile": {"tilesetUid": 1, "srcRect": [16, 0, 16, 16]}});
    (layers[1]["__type"], layers[1]["entityInstances"]) =
        (json!("Entities"), json!([entity, entity]));
    let level = first_level(&check(files(&project), "game.ldtk"));
    assert_eq!(roles_at(&level, &level.layers[2], IVec2::new(2, 1)), [&"ice".into()]);
    let [first, second] = level.layers[1].objects() else { panic!() };
    assert_eq!((first.size, first.pivot), (Vec2::new(8.0, 12.0), Vec2::new(0.5, 1.0)));
    assert!(first.art.is_some() && first.key != second.key);
}

#[test]
fn worlds_have_their_own_layouts() {
    let mut project = with_tiles(json!([]));
    let mut level = project["levels"][0].take();
    (level["worldX"], level["worldY"], level["worldDepth"]) = (json!(-1), json!(-1), json!(2));
    let world =
        |name, layout| json!({"identifier": name, "worldLayout": layout, "levels": [level, level]});
    (project["levels"], project["worlds"]) = (
        json!([]),
        json!([
            world("a", "LinearHorizontal"),
            world("b", "LinearVertical"),
            world("c", "GridVania")
        ]),
    );
    let slots = check(files(&project), "game.ldtk").project.unwrap().slots;
    let places: Vec<_> = slots
        .iter()
        .map(|slot| (slot.header.world.as_deref().unwrap(), slot.header.world_position.to_array()))
        .collect();
    assert_eq!(
        places,
        [
            ("a", [0, 0]),
            ("a", [96, 0]),
            ("b", [0, 0]),
            ("b", [0, 96]),
            ("c", [-1, -1]),
            ("c", [-1, -1])
        ]
    );
    assert_eq!(slots[0].header.world_depth, 2);
}

#[test]
fn a_tileset_without_an_image_warns_only_if_it_is_drawn() {
    let mut project = with_tiles(json!([]));
    project["defs"]["tilesets"][0]["relPath"].take();
    let codes = |project: &Json| {
        check(files(project), "game.ldtk")
            .diagnostics
            .iter()
            .map(|fault| fault.code.name())
            .collect::<Vec<_>>()
    };
    assert_eq!(codes(&project), ["unsupported"]);
    project["levels"][0]["layerInstances"] = json!([]);
    assert_eq!(codes(&project), [""; 0]);
}

#[test]
fn custom_data_and_tile_fields() {
    let mut project = with_tiles(json!([]));
    project["defs"]["tilesets"][0]["customData"] = json!([{"tileId": 3, "data": "slippery"}]);
    let icon = json!({"tilesetUid": 1, "x": 16, "y": 32, "w": 8, "h": 4});
    project["levels"][0]["fieldInstances"] = json!([{"__identifier": "icon", "__type": "Tile", "__value": icon}, {"__identifier": "dark", "__type": "Bool", "__value": true}]);
    let level = clean(files(&project), "game.ldtk");
    assert_eq!(
        level.definitions.tilesets[0].tiles[&3].properties["data"],
        Value::String("slippery".into())
    );
    assert_eq!(level.header.properties["dark"], Value::Bool(true));
    assert!(
        matches!(level.header.properties["icon"], Value::Picture(picture) if (picture.corner, picture.size) == ([16, 32].into(), [8, 4].into()))
    );
}
