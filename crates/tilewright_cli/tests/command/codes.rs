//! A failing and a passing level for each code.

use std::{env, fs, path::Path};

use serde_json::json;
use tilewright_check::Page;
use tilewright_level::Code;
use tilewright_tests::{
    ROAD_RULES, example_copy, example_levels, field_ldtk, ldtk_rule, ldtk_with_rules, named_sketch,
    read_json, sheet_png,
};

use crate::project::{Project, run};

const ROOM: &str = "##### #a#a# #####";
const PLAYER: &str = r#"type="Player" x="24" y="24""#;

/// Two projects that differ in one thing, which `broken` chooses.
fn project(code: Code, broken: bool) -> Project {
    let pick = |bad, good| -> &str { if broken { bad } else { good } };
    let track = |bad, good| Project::sketch(pick(bad, good));
    let edit = |good, bad| Project::sketch("S++E aaaa").edited(good, pick(bad, good));
    let room = |bad, good| Project::with_objects(ROOM, &[PLAYER, pick(bad, good)]);
    let door = |property: &str| {
        let door = format!(r#"type="Door" x="56" y="24"><properties>{property}</properties>"#);
        Project::with_objects(ROOM, &[PLAYER, &door])
    };
    let require = |project: Project, rule| project.configured(&format!("[[require]]\n{rule}"));
    match code {
        Code::UnreadableFile if broken => Project::sketch("a").with(
            "sheet.png",
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
        ),
        Code::BadImage if broken => Project::sketch("a").with("sheet.png", &sheet_png()[..100]),
        Code::UnreadableFile | Code::BadImage => Project::sketch("a"),
        Code::Syntax => edit("</data>", "</date>"),
        Code::MergeConflict => {
            edit("10,10,10,10", "<<<<<<< HEAD\n10,10,10,10\n=======\n9,10,10,10\n>>>>>>> walls")
        }
        Code::MissingFile => edit("sheet.png", "art/sheet.png"),
        Code::WrongCase => edit("sheet.png", "Sheet.png"),
        Code::TileOutOfRange => edit("10,10,10,10", "10,10,65,10"),
        Code::WrongCellCount => edit("10,10,10,10", "10,10,10"),
        Code::OverLimit => edit(r#"width="4""#, r#"width="2000000""#),
        Code::StaleImageSize => edit(r#"height="128""#, r#"height="144""#),
        Code::Unsupported => edit(r#"name="ground""#, r#"name="ground" mode="multiply""#),
        Code::MisspeltRole => Project::sketch("a").edited("path_slow", pick("path_solw", "mud")),
        Code::AbsolutePath => {
            let project = Project::sketch("a");
            let absolute = project.path().join("sheet.png").display().to_string();
            project.edited("sheet.png", if broken { &absolute } else { "./sheet.png" })
        }
        Code::ComponentField | Code::MisspeltComponent => {
            let (name, value) = if code == Code::ComponentField {
                ("keys", pick("two", "2"))
            } else {
                (pick("kyes", "keys"), "2")
            };
            let keys = json!({"name": "keys", "value": {"int": [0, 255]}});
            let component = json!({"on": "object", "class": "Door", "name": "Lock", "value": {"struct": {"name": "Lock", "fields": [keys]}}});
            door(&format!(r#"<property name="{name}" value="{value}"/>"#))
                .configured("game_types = 'types.json'")
                .with("types.json", json!({"components": [component]}).to_string())
        }
        Code::BadWave => {
            let map =
                format!("waves = 'kind=rat {}=3'\n[layer ground]\n5116", pick("cuont", "count"));
            Project::new().with("cave.txt", map)
        }
        Code::PathLoneTeleport => Project::new().with("cave.txt", pick("#51916#", "#519.916#")),
        Code::BadConfig => Project::sketch("a").configured(pick("[chek]", "[check]")),
        Code::UnknownCharacter => {
            Project::new().with("cave.txt", pick("####\n#.?#\n####", "####\n#..#\n####"))
        }
        Code::BadRuleMap => {
            Project::sketch("a").configured("automap = true").with("rules.txt", "rules.tmx").with(
                "rules.tmx",
                named_sketch(
                    &[
                        ("input_ground", "b"),
                        ("output_ground", "c"),
                        (pick("notes", "// notes"), "a"),
                    ],
                    "",
                ),
            )
        }
        Code::PathNoStart => track("+++E", "S++E"),
        Code::PathNoEnd => track("S+++", "S++E"),
        Code::PathBroken => track("S++## ..+.. ##... ..++E", "S++## ..+.. ##+.. ..++E"),
        Code::PathSpur => track("S++E .+.. .+..", "S++E .+.. .E.."),
        Code::PathUnreached => track("S++E .... .++.", "S++E .... .S+E"),
        Code::PathEndsHidden => track("SH++E", "SH+HE"),
        Code::PathDeadRamp => Project::new().with(
            "level.tmx",
            named_sketch(
                &[("ground", "S++E .U.."), ("bridge", pick(".... ....", ".... ..+E"))],
                "",
            ),
        ),
        Code::RouteLength => require(track("S+E", "S+++E"), "route = { min = 4 }"),
        Code::MissingLayer => require(edit("ground", "gruond"), r#"layers = ["ground"]"#),
        Code::MissingProperty => require(
            door(pick("", r#"<property name="target" value="cellar"/>"#)),
            "objects = 'Door'\nproperties = ['target']",
        ),
        Code::ObjectCount => require(
            room(r#"type="Player" x="56" y="24""#, r#"type="Coin" x="56" y="24""#),
            "objects = 'Player'\ncount = 1",
        ),
        Code::ObjectInWall => require(
            room(r#"type="Coin" x="40" y="24""#, r#"type="Coin" x="56" y="24""#),
            "objects = 'Coin'\nnot_in_wall = true",
        ),
        Code::ObjectUnreachable => require(
            Project::with_objects(
                pick(ROOM, "##### #aaa# #####"),
                &[PLAYER, r#"type="Exit" x="56" y="24""#],
            ),
            "objects = 'Exit'\nreachable_from = 'Player'",
        ),
        Code::StackedObjects => room(PLAYER, r#"type="Coin" x="24" y="24""#),
        Code::ObjectOutside => room(r#"type="Coin" x="99" y="24""#, r#"type="Coin" x="80" y="24""#),
        Code::DuplicateId => Project::with_objects(ROOM, &[PLAYER, r#"type="Coin" x="56" y="24""#])
            .edited(r#"object id="2""#, pick(r#"object id="1""#, r#"object id="3""#)),
        Code::DanglingReference => {
            door(&format!(r#"<property name="key" type="object" value="{}"/>"#, pick("7", "1")))
        }
        Code::DanglingFileProperty => door(&format!(
            r#"<property name="sound" type="file" value="{}"/>"#,
            pick("creak.ogg", "sheet.png")
        )),
        Code::PropertyType => {
            let class = json!({"id": 1, "name": "Door", "type": "class", "useAs": ["object"],
                "members": [{"name": "locked", "type": "bool", "value": false}]});
            door(&format!(
                r#"<property name="locked" type="{}" value="true"/>"#,
                pick("string", "bool")
            ))
            .with("game.tiled-project", json!({"propertyTypes": [class]}).to_string())
        }
        Code::AutotileNoTileset => {
            Project::sketch("S+E").configured(&ROAD_RULES.replace("sheet", pick("roads", "sheet")))
        }
        Code::AutotileGap => track("### aaa #aa", "### aaa ##a").configured(concat!(
            "[[autotile]]\nrole = 'wall'\ntileset = 'sheet'\ntile = 32\n",
            "pattern = '''? ? ?\n? # #\n? ? ?'''\nrotate = true",
        )),
        Code::LevelsOverlap => {
            let map = |name, x| json!({"fileName": name, "x": x, "y": 0});
            let maps = [map("level.tmx", 0), map("next.tmx", if broken { 48 } else { 64 })];
            Project::sketch("aaaa")
                .with("next.tmx", named_sketch(&[("ground", "bb")], ""))
                .with("land.world", format!("{:#}", json!({"maps": maps, "type": "world"})))
        }
        Code::FieldConstraint => {
            let mut ldtk: serde_json::Value = serde_json::from_str(&field_ldtk(2)).unwrap();
            ldtk["defs"]["levelFields"] =
                json!([{"uid": 9, "identifier": "waves", "__type": "Int", "min": 1, "max": 20}]);
            let waves = if broken { 21 } else { 20 };
            ldtk["levels"][0]["fieldInstances"] =
                json!([{"__identifier": "waves", "__type": "Int", "__value": waves, "defUid": 9}]);
            Project::new().with("level.ldtk", format!("{ldtk:#}"))
        }
        _ => panic!("{code:?} has no level"),
    }
}

#[test]
fn each_code_has_a_level_that_passes() {
    for &code in Code::ALL {
        assert_eq!(project(code, false).faults(), [""; 0], "{code:?}");
    }
}

/// `UPDATE_SNAPSHOTS=1` writes `messages.txt` anew.
#[test]
fn each_code_has_a_level_that_fails_with_it_alone() {
    let mut messages = String::new();
    for &code in Code::ALL {
        let project = project(code, true);
        let (faults, run) = (project.faults(), project.run("check ."));
        let head = format!("{} {} ", code.severity().name(), code.name());
        assert!(matches!(&faults[..], [only] if only.starts_with(&head)), "{code:?}: {}", run.out);
        assert_eq!(run.code, i32::from(head.starts_with("error")));
        let message = run.out.rsplit_once("Checked").unwrap().0;
        // The snippet of an absolute path differs from one machine to the next.
        let lines = message.split_inclusive('\n').filter(|line| {
            code != Code::AbsolutePath || !(line.contains('|') || line.contains("-->"))
        });
        messages +=
            &String::from_iter(lines).replace(&project.path().display().to_string(), "/project");
    }
    let snapshot = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/messages.txt");
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&snapshot, &messages).unwrap();
    }
    let expected = fs::read_to_string(snapshot).unwrap();
    messages.lines().zip(expected.lines()).for_each(|(line, expected)| assert_eq!(line, expected));
    assert_eq!(messages.lines().count(), expected.lines().count());
}

#[test]
fn each_code_has_a_page() {
    let project = Project::new();
    let list = project.run("explain").out;
    for &code in Code::ALL {
        let (page, fix) = (project.run(&format!("explain {}", code.name())), Page::of(code).fix());
        assert!(fix.len() > 10 && page.out.contains("\nFix: "), "{code:?}");
        assert!(
            page.out[2..].starts_with(code.name()) && list.contains(code.name()),
            "{}",
            page.out
        );
    }
    let slip = project.run("explain path-borken");
    assert!(slip.code == 2 && slip.err.contains("path-broken"), "{}", slip.err);
}

#[test]
fn faults_between_ldtk_levels() {
    let faults_of = |change: &dyn Fn(&mut serde_json::Value)| {
        let mut ldtk = read_json(example_levels().join("meadow.ldtk"));
        let mut copy = ldtk["levels"][0].clone();
        (copy["identifier"], copy["iid"], copy["worldX"]) = ("copy".into(), "c".into(), 640.into());
        let towers = copy["layerInstances"][1]["entityInstances"].as_array_mut().unwrap();
        towers.truncate(1);
        towers[0]["iid"] = "t".into();
        ldtk["levels"].as_array_mut().unwrap().push(copy);
        change(&mut ldtk["levels"]);
        let folder = example_copy();
        fs::write(folder.path().join("meadow.ldtk"), ldtk.to_string()).unwrap();
        let report = run(folder.path(), "check meadow.ldtk --format json").json();
        let words = |fault: &serde_json::Value| format!("{} {}", fault["code"], fault["level"]);
        Vec::from_iter(report["diagnostics"].as_array().unwrap().iter().map(words))
    };
    assert_eq!(faults_of(&|_| {}), [""; 0]);
    assert_eq!(
        faults_of(&|levels| levels[1]["worldX"] = 639.into()),
        [r#""levels-overlap" "copy""#]
    );
    let same_iid = |levels: &mut serde_json::Value| {
        levels[0]["layerInstances"][1]["entityInstances"][0]["iid"] = "t".into();
    };
    assert_eq!(faults_of(&same_iid), [r#""duplicate-id" "copy""#]);
}

#[test]
fn a_cell_that_ldtks_rules_leave_bare() {
    let faults_with = |drawn: i32| {
        let mut ldtk = ldtk_with_rules("1111111111", vec![ldtk_rule(5, &[1], 3, json!({}))]);
        let tiles = (0..drawn).map(|x| json!({"px": [x * 16, 0], "t": 3, "f": 0, "d": [5, x]}));
        ldtk["levels"][0]["layerInstances"][1]["autoLayerTiles"] = tiles.collect();
        Project::new().with("level.ldtk", ldtk.to_string()).faults()
    };
    assert_eq!(faults_with(9), ["warning autotile-gap level.ldtk"]);
    // With two in ten bare, that is the design.
    assert_eq!([faults_with(10), faults_with(8)].concat(), [""; 0]);
}
