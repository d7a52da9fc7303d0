//! Tiled's AutoMapping, on its own test cases and on cases worked out by hand.

use std::fs;

use tilewright_import::{Disk, Memory, block_on, import_with_rule_maps};
use tilewright_level::{CellRect, IVec2, Level, Value, Vec2};
use tilewright_rules::{Edits, LiveLevel};
use tilewright_tests::{check, corpus, files_of, first_level, named_sketch, summary};

use crate::edits::assert_same_cells;

/// Each layer's name, and its tiles by their tileset's name.
fn tiles_of(level: &Level) -> impl PartialEq + std::fmt::Debug {
    let layers = level.layers.iter().filter_map(|layer| {
        let tiles = layer.cells()?.tiles.within(level.header.cells).into_iter();
        let name = |tileset: usize| level.definitions.tilesets[tileset].name.clone();
        let tiles = tiles.map(|(cell, tile)| {
            (cell, tile.map(|tile| (name(tile.tileset()), tile.id(), tile.flip())))
        });
        Some((layer.name.clone(), tiles.collect::<Vec<_>>()))
    });
    layers.filter(|(_, tiles)| !tiles.is_empty()).collect::<Vec<_>>()
}

#[test]
fn tileds_cases_give_their_results() {
    let Some(corpus) = corpus() else { return };
    let cases = fs::read_dir(corpus.join("tiled/tests/automapping"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases: Vec<_> = cases.filter(|case| case.join("map-result.tmx").exists()).collect();
    assert_eq!(cases.len(), 14);
    for case in cases {
        let map = first_level(&block_on(import_with_rule_maps(
            &mut Disk::default(),
            &case.join("map.tmx"),
        )));
        let mut live = LiveLevel::new(&map);
        live.automap(None, 0).unwrap();
        let expected = first_level(&check(Disk::default(), case.join("map-result.tmx")));
        assert_eq!(tiles_of(live.level()), tiles_of(&expected), "{case:?}");
    }
}

fn project(map: &str, rules: &str) -> Memory {
    files_of(&named_sketch(&[("set", map)], ""))
        .with("tilewright.toml", "automap = true")
        .with("rules.txt", "rules.tmx")
        .with("rules.tmx", rules)
}

fn live(files: Memory) -> LiveLevel {
    let read = check(files, "level.tmx");
    assert_eq!(summary(&read), [""; 0]);
    LiveLevel::new(&first_level(&read))
}

fn rows(live: &LiveLevel, layer: &str) -> String {
    let cells = live.level().header.cells.cells().map(|cell| live.cell(layer, cell).unwrap());
    cells
        .map(|cell| cell.tile().map_or('.', |tile| b"+UDHSEFL#abc"[tile.id() as usize].into()))
        .collect()
}

fn mapped(map: &str, rules: &[(&str, &str)], extra: &str) -> String {
    let mut live = live(project(map, &named_sketch(rules, extra)));
    live.automap(None, 0).unwrap();
    rows(&live, "set")
}

fn option(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[test]
fn rules_match_at_once_unless_they_go_in_order() {
    let spread = [("input_set", "ba"), ("output_set", ".b")];
    assert_eq!(mapped("baaa", &spread, ""), "bbaa");
    assert_eq!(mapped("baaa", &spread, &option("matchinorder", "yes")), "bbbb");
}

#[test]
fn in_the_old_form_a_blank_is_any_other_tile() {
    let rules = [("Regions", "##"), ("Input_set", "a."), ("Output_set", "c.")];
    assert_eq!(mapped("aab.a.a#", &rules, ""), "acb.a.c#");
    let rules = [
        ("regions_input", "#."),
        ("regions_output", ".#"),
        ("input_set", "a."),
        ("output_set", "cb"),
    ];
    assert_eq!(mapped("a..a", &rules, ""), "ab.a");
}

#[test]
fn chance_follows_the_probabilities_and_the_seed() {
    let field = vec!["a".repeat(100); 100].join(" ");
    let count = |tiles: &str, symbol| tiles.matches(symbol).count();
    let sparse =
        mapped(&field, &[("input_set", "a"), ("output_set", "b")], &option("Probability", "0.2"));
    assert!((1850..2150).contains(&count(&sparse, 'b')));

    // The second rule has nothing under index 2, and so always takes index 1.
    let rules =
        named_sketch(&[("input_set", "a.#"), ("output1_set", "b.b"), ("output2_set", "c..")], "");
    let rules = rules
        .replacen("<data", "<data ", 2)
        .replace("<data encoding", &(option("Probability", "3") + "<data encoding"));
    let run = |map: &str, seed| {
        let mut live = live(project(map, &rules));
        live.automap(None, seed).unwrap();
        rows(&live, "set")
    };
    assert!((7350..7650).contains(&count(&run(&field, 1), 'c')));
    assert!(run(&field, 1) == run(&field, 1) && run(&field, 1) != run(&field, 2));
    assert_eq!(run("########", 1), "bbbbbbbb");
}

#[test]
fn it_runs_only_when_and_where_it_is_called() {
    let rules = |extra: &str| named_sketch(&[("input_set", "aa"), ("output_new", "b.")], extra);
    for (extra, expected) in
        [(String::new(), "...bb...."), (option("AutomappingRadius", "2"), ".bbbbbb..")]
    {
        let mut live = live(project("aaaaaaaaa", &rules(&extra)));
        assert_eq!(rows(&live, "new"), ".........");
        live.automap(Some(CellRect::of_cell(IVec2::new(4, 0))), 0).unwrap();
        assert_eq!(rows(&live, "new"), expected);
    }
}

#[test]
fn objects_are_copied_deleted_and_saved() {
    let objects = r#"<objectgroup name="output_things"><properties><property name="lit" value="yes"/></properties>
        <object id="1" name="torch" x="20" y="4"><point/></object>
        <object id="2" x="16" y="0" width="16" height="16"><properties><property name="of" type="object" value="1"/></properties></object>
        </objectgroup>"#;
    let rules = named_sketch(&[("input_set", ".#")], &(option("DeleteTiles", "true") + objects));
    let own = r#"<objectgroup id="9" name="things"><object id="7" x="4" y="4"/><object id="8" x="20" y="4"/></objectgroup>"#;
    let files = project("", &rules).with("level.tmx", named_sketch(&[("set", "a..#")], own));
    let mut live = live(files.clone());
    for _ in 0..2 {
        assert!(live.automap(None, 0).unwrap().layers[0].look);
        let things = live.level().layer("things").unwrap();
        let places = Vec::from_iter(things.objects().iter().map(|object| object.position));
        assert_eq!(places, [(20.0, 4.0), (52.0, 4.0), (48.0, 0.0)].map(Vec2::from));
        let torch = Value::Object { id: things.objects()[1].key.id().to_owned(), level: None };
        assert_eq!((&things.objects()[2].properties["of"], things.properties.len()), (&torch, 1));
    }
    let saved: Edits =
        serde_json::from_str(&serde_json::to_string(&live.edits()).unwrap()).unwrap();
    let mut loaded = self::live(files);
    loaded.restore(&saved);
    assert_same_cells(loaded.level(), live.level());
}

#[test]
fn copied_objects_move_when_the_level_grows_on_its_left() {
    let torch = r#"<objectgroup name="output_things"><object id="1" x="4" y="4"/></objectgroup>"#;
    let rules = named_sketch(&[("input_set", "#")], torch);
    let places = |live: &LiveLevel| {
        let things = live.level().layer("things").unwrap();
        Vec::from_iter(things.objects().iter().map(|object| object.position))
    };
    let mut live = live(project("ab#c", &rules));
    live.automap(None, 0).unwrap();
    assert_eq!(places(&live), [Vec2::new(36.0, 4.0)]);
    live.reload(&first_level(&check(project(".ab#c", &rules), "level.tmx")));
    assert_eq!(places(&live), [Vec2::new(52.0, 4.0)]);
}

#[test]
fn lists_nest_filter_and_come_from_the_project() {
    let rule = |from, to| {
        named_sketch(&[("input_set", from), ("output_set", to)], "")
            .replace("sheet.png", "../sheet.png")
    };
    let files = files_of(&named_sketch(&[("set", "a#")], ""))
        .with("tilewright.toml", "automap = true")
        .with("game.tiled-project", r#"{"automappingRulesFile": "rules/all.txt"}"#)
        .with("rules/all.txt", "\u{feff}# first\r\n\r\n .\\more.TXT \r\n[town*]\r\nnever.tmx\r\n[LEV*.tmx]\r\n// then\r\nbc.tmx")
        .with("rules/more.TXT", "ab.tmx\n[other]")
        .with("rules/ab.tmx", rule("a", "b"))
        .with("rules/bc.tmx", rule("b", "c"));
    let run = |files| {
        let mut live = live(files);
        live.automap(None, 0).unwrap();
        assert_eq!(live.level().definitions.tilesets.len(), 1);
        rows(&live, "set")
    };
    assert_eq!(run(files.clone()), "c#");
    assert_eq!(run(files.clone().with("rules.txt", "rules/ab.tmx")), "b#");
    assert_eq!(run(files.with("tilewright.toml", "automap = 'rules/bc.tmx'")), "a#");
}

#[test]
fn faults_in_rules_name_their_line() {
    let sound = named_sketch(&[("input_set", "a"), ("output_set", "b")], "");
    for (file, content, expected) in [
        ("rules.txt", "\nrules.txt".to_owned(), "bad-rule-map rules.txt:2"),
        ("rules.txt", "level.tmx".to_owned(), "bad-rule-map rules.txt:1"),
        ("rules.txt", "#\ngone.tmx".to_owned(), "missing-file rules.txt:2"),
        ("rules.tmx", sound.replace("output_set", "//output_set"), "bad-rule-map rules.tmx:1"),
        ("rules.tmx", sound.replace("output_set", "output"), "bad-rule-map rules.tmx:6 output"),
    ] {
        let files = project("a", &sound).with(file, content);
        let read = check(files.clone(), "level.tmx");
        assert_eq!(summary(&read), [expected]);
        assert!(
            read.diagnostics[0].concerns("level")
                && first_level(&read).definitions.rule_maps.is_none()
        );
        assert_eq!(summary(&check(files.with("tilewright.toml", ""), "level.tmx")), [""; 0]);
    }
}

#[test]
fn a_locked_layer_is_not_cleared() {
    let rules =
        named_sketch(&[("input_set", "a"), ("output_set", "b")], &option("DeleteTiles", "true"));
    let locked = named_sketch(&[("set", "a#")], "").replace("<layer ", "<layer locked='1' ");
    let mut live = live(project("", &rules).with("level.tmx", locked));
    live.automap(None, 0).unwrap();
    assert_eq!(rows(&live, "set"), "a#");
}
