//! Worlds, and the custom types of a project.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::json;
use tilewright_import::{Levels, Memory, block_on, import};
use tilewright_level::{Color, IVec2, Properties, Value};
use tilewright_tests::{check, files_of, sheet_png, sketch_tmx, summary};

use crate::tmx::{TILESET, clean, map};

fn project() -> String {
    let member = |name, kind, custom: Option<&str>, value| json!({"name": name, "type": kind, "propertyType": custom, "value": value});
    json!({"propertyTypes": [
        {"name": "Door", "type": "class", "members": [
            member("lock", "class", Some("Lock"), json!({"pins": 6})),
            member("side", "int", Some("Side"), json!(1)),
            member("role", "string", None, json!("solid")),
        ]},
        {"name": "Lock", "type": "class", "members": [
            member("pins", "float", None, json!(4)),
            member("glow", "color", None, json!("")),
            member("keys", "int", Some("Keys"), json!(0)),
        ]},
        {"name": "Side", "type": "enum", "storageType": "int", "values": ["Left", "Right"]},
        {"name": "Keys", "type": "enum", "storageType": "int", "values": ["Red", "Green", "Blue"], "valuesAsFlags": true},
    ]})
    .to_string()
}

fn door(glow: Value, keys: &[&str]) -> Properties {
    let member =
        |kind: &str, member: &str| Value::Enum { kind: kind.into(), member: member.into() };
    let keys = Value::List(keys.iter().map(|key| member("Keys", key)).collect());
    let lock =
        [("pins".into(), Value::Float(6.0)), ("glow".into(), glow), ("keys".into(), keys)].into();
    [
        ("lock".into(), Value::Class { name: "Lock".into(), members: lock }),
        ("side".into(), member("Side", "Right")),
        ("role".into(), Value::String("solid".into())),
    ]
    .into()
}

#[test]
fn class_defaults_reach_maps_layers_tiles_and_objects() {
    let lock = |member: &str| {
        format!(
            "<properties><property name='lock' type='class' propertytype='Lock'><properties>{member}</properties></property></properties>"
        )
    };
    let template = format!(
        "<template><object type='Door'>{}</object></template>",
        lock("<property name='glow' type='color' value='#ff0000'/>")
    );
    let object = format!(
        "<object template='door.tx'>{}</object>",
        lock("<property name='keys' type='int' propertytype='Keys' value='5'/>")
    );
    let tileset = TILESET.replace("</tileset>", "<tile id='0' class='Door'/></tileset>");
    let tmx = map(&format!("{tileset}<objectgroup class='Door'>{object}</objectgroup>"))
        .replace("<map ", "<map class='Door' ");
    let files = Memory::default()
        .with("maps/a.tmx", tmx)
        .with("maps/sheet.png", sheet_png())
        .with("maps/door.tx", template);
    let named = files
        .clone()
        .with("elsewhere/game.tiled-project", project())
        .with("tilewright.toml", r#"tiled_project = 'elsewhere\game.tiled-project'"#);
    for files in [files.with("game.tiled-project", project()), named] {
        let level = clean(files, "maps/a.tmx");
        let tile = &level.definitions.tilesets[0].tiles[&0];
        assert_eq!(
            [&level.header.properties, &level.layers[0].properties, &tile.properties],
            [&door(Value::Unset, &[]); 3]
        );
        assert_eq!(
            level.layers[0].objects()[0].properties,
            door(Value::Color(Color::from_array([255, 0, 0, 255])), &["Red", "Blue"])
        );
        assert!(tile.roles.iter().any(|role| role.is_wall()));
    }
}

#[test]
fn the_project_gives_json_members_their_types() {
    let lock = json!({"name": "lock", "type": "class", "propertytype": "Lock", "value": {"glow": "#00ff00", "keys": 2}});
    let tmj = json!({"type": "map", "class": "Door", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "properties": [lock]});
    let level = clean(
        Memory::default().with("a.tmj", tmj.to_string()).with("game.tiled-project", project()),
        "a.tmj",
    );
    assert_eq!(
        level.header.properties,
        door(Value::Color(Color::from_array([0, 255, 0, 255])), &["Green"])
    );
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let files = files_of(&map("")).with(
        "game.tiled-project",
        project().replace(r#""propertyType":"Lock""#, r#""propertyType":"Door""#),
    );
    assert_eq!(summary(&check(files, "level.tmx")), ["over-limit game.tiled-project"]);
}

#[test]
fn what_tiled_alone_refuses_or_misreads() {
    let embedded = format!(
        r#"<image format="png"><data encoding="base64">{}</data></image>"#,
        STANDARD.encode(sheet_png())
    );
    let tileset = TILESET.replace(
        r#"<image source="sheet.png"/>"#,
        &format!(r#"<grid orientation="isometric" width="32" height="16"/>{embedded}<tile id="1" probability="0"/><tile id="2"/>"#),
    );
    let content = format!(
        r#"<properties><property name="big" type="int" value="5000000000"/><property name="e" propertytype="Side" value="Left"/></properties>
        <layer width="2" height="2"><data encoding="csv">3,0,0,102</data></layer>{tileset}<tileset firstgid="100" source=":/automap-tiles.tsx"/>"#
    );
    let level = clean(
        Memory::default().with("a.tmx", map(&content).replace("<map ", "<map infinite='1' ")),
        "a.tmx",
    );
    assert_eq!(level.header.properties["big"], Value::Int(5_000_000_000));
    assert_eq!(
        level.header.properties["e"],
        Value::Enum { kind: "Side".into(), member: "Left".into() }
    );
    let grid = level.definitions.tilesets[0].shape_grid.unwrap();
    assert_eq!((grid.orientation.name(), grid.cell_size.to_array()), ("isometric", [32, 16]));
    let info = |cell| {
        level
            .definitions
            .tile_info(level.layers[0].cells().unwrap().tiles.get(cell).unwrap())
            .unwrap()
    };
    assert_eq!(
        (info(IVec2::ZERO).probability, level.definitions.tilesets[0].tiles[&1].probability),
        (1.0, 0.0)
    );
    assert_eq!(info(IVec2::ONE).properties["MatchType"], Value::String("NonEmpty".into()));
}

fn world(content: serde_json::Value) -> Memory {
    let maps = ["w/m-1-2.tmx", "w/m-x-3.tmx", "w/cave.tmx"].into_iter();
    let files = maps.fold(Memory::default(), |files, path| files.with(path, sketch_tmx(&["S+E"])));
    files.with("w/sheet.png", sheet_png()).with("w/a.world", format!("\u{feff}{content:#}"))
}

#[test]
fn a_world_places_listed_and_matched_maps() {
    let pattern = json!({"regexp": r"m-(\w+)-(\d+)\.tmx", "multiplierX": 100, "multiplierY": -50, "offsetY": 7, "mapWidth": 90});
    let mut files =
        world(json!({"maps": [{"fileName": "cave.tmx", "x": -3, "y": 4}], "patterns": [pattern]}));
    let read = check(files.clone(), "w/a.world");
    let places: Vec<_> = read
        .project
        .as_ref()
        .unwrap()
        .levels()
        .map(|level| (level.header.name.as_str(), level.header.world_position.to_array()))
        .collect();
    assert_eq!(
        (places, summary(&read)),
        (vec![("cave", [-3, 4]), ("m-1-2", [100, -93]), ("m-x-3", [0, -143])], vec![])
    );

    let one =
        block_on(import(&mut files, "w/a.world".as_ref(), Levels::Named("m-1-2"))).project.unwrap();
    assert_eq!(
        one.slots.iter().map(|slot| slot.level.is_some()).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(one.slots[2].header.bounds.size().to_array(), [90.0, 50.0]);
}

#[test]
fn a_worlds_faults() {
    for (content, expected) in [
        (json!({"maps": [{"fileName": "gone.tmx"}]}), "missing-file w/a.world:3"),
        (json!({"maps": [{"fileName": "a.world"}]}), "syntax w/a.world:1"),
        (json!({"patterns": [{"regexp": "m-("}]}), "syntax w/a.world:3"),
        (
            json!({"patterns": [{"regexp": r"m-(\d)-(\d)", "multiplierY": 2_000_000_000}]}),
            "over-limit w/a.world:3",
        ),
    ] {
        assert_eq!(summary(&check(world(content), "w/a.world")), [expected]);
    }
}

#[test]
fn the_maps_of_a_world_share_a_tileset_whatever_its_place() {
    let shared = r#"<tileset firstgid="100" source="set.tsx"/>"#;
    let listed = json!({"maps": [{"fileName": "one.tmx", "x": 0.0}, {"fileName": "two.tmx"}]});
    let files = world(listed)
        .with("w/one.tmx", map(shared))
        .with("w/two.tmx", map(&format!("{TILESET}{shared}")));
    let read = check(
        files
            .with("w/set.tsx", TILESET.replace("sheet.png", "own.png"))
            .with("w/own.png", sheet_png()),
        "w/a.world",
    );
    let [one, two] = read.project.unwrap().definitions.try_into().unwrap();
    assert!(std::sync::Arc::ptr_eq(&one.tilesets[0].tiles, &two.tilesets[1].tiles));
    assert!(two.images[two.tilesets[1].picture(0).unwrap().image.0].path.ends_with("own.png"));
}
