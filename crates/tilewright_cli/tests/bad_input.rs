//! Small files that ask for huge work, and what the fuzzer found.

use std::{fs, process::Command, sync::Arc};

use serde_json::{Value as Json, json};
use tilewright_import::{Import, Memory};
use tilewright_level::{IVec2, Values};
use tilewright_rules::{EditError, LiveLevel, with_fresh_auto_layers};
use tilewright_tests::{
    check, files_of, first_level, ldtk_rule, ldtk_with_rules, named_sketch, read_json, sheet_png,
    summary,
};

/// A map of one cell in a layer `ground`, with more XML from line 6 on.
fn map_with(more: &str) -> String {
    named_sketch(&[("ground", "a")], more)
}

fn faults(files: Memory) -> Vec<String> {
    summary(&check(files, "level.tmx"))
}

fn check_ldtk(project: &Json) -> Import {
    check(files_of("").with("a.ldtk", project.to_string()), "a.ldtk")
}

#[test]
fn thin_layers_count_in_whole_chunks() {
    // Each takes an eighth of the limit, and `ground` one chunk.
    let column = "<layer width='1' height='1048576'><data encoding='csv'>1</data></layer>\n";
    assert_eq!(faults(files_of(&map_with(&column.repeat(9)))), ["over-limit level.tmx:13"]);

    let text = Memory::default().with("a.txt", "[layer a]\n#\n".repeat(4097));
    assert_eq!(summary(&check(text, "a.txt")), ["over-limit a.txt:8193"]);
}

#[test]
fn the_empty_part_of_a_finite_map_counts() {
    let faults_at =
        |size| faults(files_of(&map_with("").replacen(r#"width="1" height="1""#, size, 1)));
    assert_eq!(faults_at("width='16384' height='16384'"), [""; 0]);
    assert_eq!(faults_at("width='16384' height='16385'"), ["over-limit level.tmx:3"]);
    assert_eq!(faults_at("width='16384' height='16385' infinite='1'"), [""; 0]);
}

#[test]
fn blocks_that_share_a_chunk_count_once() {
    let blocks = "<chunk width='1' height='1048576'>1</chunk>".repeat(9);
    let map = map_with(&format!(
        "<layer name='a' width='1' height='1'><data encoding='csv'>{blocks}</data></layer>"
    ));
    assert_eq!(faults(files_of(&map)), ["wrong-cell-count level.tmx:6 a"]);
}

#[test]
fn an_ldtk_level_has_the_limits_of_a_map() {
    let faults_with = |key, value| {
        let mut project = ldtk_with_rules("1", Vec::new());
        project["levels"][0]["layerInstances"][0][key] = value;
        summary(&check_ldtk(&project))
    };
    let far_apart =
        (0..=1 << 18).map(|n| json!({"px": [n % 512 * 512, n / 512 * 512], "t": 0, "f": 0}));
    assert_eq!(faults_with("gridTiles", far_apart.collect()), ["over-limit a.ldtk:1"]);
    assert_eq!(faults_with("__cWid", json!((1 << 20) + 1)), ["over-limit a.ldtk:1"]);
}

#[test]
fn copies_from_templates_tiles_and_classes_are_limited() {
    let long = "1,1 ".repeat(1 << 18);
    let properties = format!("<properties><property name='p' value='{long}'/></properties>");
    let class = json!({"name": "c", "members": [{"name": "p", "type": "string", "value": long}]});
    let faults_with = |object: &str, count| {
        let map = map_with(&format!("<objectgroup>{}</objectgroup>", object.repeat(count)));
        let map =
            map.replace("</tileset>", &format!("<tile id='20'>{properties}</tile></tileset>"));
        let files = files_of(&map)
            .with("text.tx", format!("<template><object>{properties}</object></template>"))
            .with(
                "shape.tx",
                format!("<template><object><polygon points='{long}'/></object></template>"),
            )
            .with("a.tiled-project", json!({"propertyTypes": [class]}).to_string());
        faults(files)
    };
    for gift in ["template='text.tx'", "template='shape.tx'", "gid='21'", "type='c'"] {
        let object = format!("<object {gift}/>");
        assert_eq!(faults_with(&object, 1), [""; 0], "{gift}");
        assert_eq!(faults_with(&object, 300), ["over-limit level.tmx:6"], "{gift}");
    }
}

/// A level whose `rules.txt` lists one rule map some times.
fn with_rule_map(rules: &str, times: usize) -> Memory {
    files_of(&map_with(""))
        .with("tilewright.toml", "automap = true")
        .with("rules.txt", "rules.tmx\n".repeat(times))
        .with("rules.tmx", rules)
}

#[test]
fn the_cells_of_rule_maps_are_limited() {
    let placing = |side: &str| {
        let object = format!("<object width='{side}' height='{side}'/>");
        named_sketch(
            &[("input_ground", "a")],
            &format!("<objectgroup name='output_things'>{object}</objectgroup>"),
        )
    };
    assert_eq!(faults(with_rule_map(&placing("1e9"), 1)), ["over-limit rules.tmx:6"]);
    assert_eq!(faults(with_rule_map(&placing("16000"), 1)), [""; 0]);
    assert_eq!(faults(with_rule_map(&placing("16000"), 2)), ["over-limit rules.tmx:6"]);

    let wide = named_sketch(&[("input_ground", &"a".repeat(1024)), ("output_ground", "b")], "");
    assert_eq!(faults(with_rule_map(&wide, 1024)), ["over-limit rules.tmx:6"]);
}

#[test]
fn deep_json_is_refused_and_brackets_in_strings_are_not() {
    let faults_at = |depth| {
        let name = json!(format!("\\\"{}", "[".repeat(200)));
        let (open, close) = (r#"{"type":"group","layers":["#.repeat(depth), "]}".repeat(depth));
        faults(files_of(&format!(
            r#"{{"orientation":"orthogonal","width":1,"height":1,"tilewidth":16,"tileheight":16,
            "layers":[{open}{{"type":"group","name":{name}}}{close}]}}"#
        )))
    };
    assert_eq!(faults_at(62), [""; 0]);
    assert_eq!(faults_at(63), ["over-limit level.tmx:2"]);
    assert_eq!(faults_at(100_000), ["over-limit level.tmx:2"]);
}

#[test]
fn the_pixels_of_all_images_are_limited() {
    let layer = |key| {
        format!(
            "<imagelayer><image source='a.svg' width='16384' height='8192' trans='{key:06x}'/></imagelayer>\n"
        )
    };
    let files = files_of(&map_with(&(0..100).map(layer).collect::<String>()));
    let files =
        files.with("a.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>");
    assert_eq!(faults(files), ["over-limit level.tmx:13"]);
}

#[test]
fn the_size_of_lists_of_rules_is_limited() {
    assert_eq!(faults(with_rule_map("", 200_000)), ["over-limit rules.txt"]);
    let repeating = with_rule_map("", 0).with("rules.txt", "more.txt\n".repeat(4000));
    assert_eq!(faults(repeating.with("more.txt", "[*x]\n".repeat(1000))), ["over-limit more.txt"]);
}

#[test]
fn the_patterns_and_maps_of_a_world_are_limited() {
    let faults_with = |regexp, count| {
        let world = json!({"patterns": vec![json!({"regexp": regexp}); count]});
        let files =
            (0..300).fold(Memory::default(), |files, n| files.with(format!("m{n}.tmx"), ""));
        summary(&check(files.with("a.world", world.to_string()), "a.world"))
    };
    assert_eq!(faults_with("(x)(y)", 257), ["over-limit a.world"]);
    assert_eq!(faults_with("(m)(.)", 256), ["over-limit a.world"]);
    assert_eq!(faults_with("((?:a{1000}){200})(b)", 1), ["syntax a.world:1"]);
}

#[test]
fn ldtk_patterns_share_the_values_of_a_group() {
    let mut project = ldtk_with_rules("1", vec![ldtk_rule(7, &[2000; 9], 0, json!({}))]);
    let level = first_level(&check_ldtk(&project));
    let terms = &level.layers[0].cells().unwrap().auto.as_ref().unwrap().rules[0].terms;
    let [Values::Listed(first), Values::Listed(last)] = [&terms[0].values, &terms[8].values] else {
        panic!("{terms:?}")
    };
    assert!(**first == [2, 3] && Arc::ptr_eq(first, last));

    project["defs"]["layers"][1]["intGridValues"] =
        (1..=4097).map(|n| json!({"value": n})).collect();
    assert_eq!(summary(&check_ldtk(&project)), ["over-limit a.ldtk:1"]);
}

#[test]
fn a_repeated_ldtk_layer_runs_its_rules_once() {
    let mut project = ldtk_with_rules("1", vec![ldtk_rule(7, &[1], 0, json!({}))]);
    let layers = &mut project["levels"][0]["layerInstances"];
    *layers = json!(vec![&layers[1]; 3]);
    let level = first_level(&check_ldtk(&project));
    let has_rules = level.layers.iter().map(|layer| layer.cells().unwrap().auto.is_some());
    assert_eq!(Vec::from_iter(has_rules), [false, false, true]);
}

#[test]
fn the_tiles_of_fresh_auto_layers_are_limited() {
    let rule = ldtk_rule(7, &[0], 0, json!({"breakOnMatch": false}));
    let mut project = ldtk_with_rules("1", vec![rule; 100]);
    let layer = &mut project["levels"][0]["layerInstances"][1];
    (layer["__cWid"], layer["__cHei"], layer["intGridCsv"]) = (json!(8192), json!(8192), json!([]));
    let level = first_level(&check_ldtk(&project));
    assert_eq!(with_fresh_auto_layers(&level).err(), Some(EditError::TooManyTiles));
}

#[test]
fn roles_work_in_many_tilesets_with_high_ids() {
    let tileset = |n: u32| {
        let tile = "<tile id='262143' type='wall'><image source='sheet.png'/></tile>";
        format!("<tileset firstgid='{}' name='t{n}'>{tile}</tileset>", n << 18)
    };
    let last_gid = (1001 << 18) - 1;
    let layer = format!(
        "<layer name='far' width='1' height='1'><data encoding='csv'>{last_gid}</data></layer>"
    );
    let map = map_with(&((1..=1000).map(tileset).collect::<String>() + &layer));
    let rule = "[[autotile]]\nrole = 'wall'\ntileset = 'sheet'\ntile = 40";
    let level = first_level(&check(files_of(&map).with("tilewright.toml", rule), "level.tmx"));
    let live = LiveLevel::new(&level);
    let shown = live.cell("far", IVec2::ZERO).unwrap().shown().map(|tile| tile.id());
    assert_eq!(Vec::from_iter(shown), [40]);
}

#[test]
fn a_repeated_ldtk_layer_is_written_once() {
    let mut project = ldtk_with_rules("1", vec![ldtk_rule(7, &[1], 0, json!({}))]);
    let layers = &mut project["levels"][0]["layerInstances"];
    *layers = json!(vec![&layers[1]; 3]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ldtk"), project.to_string()).unwrap();
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    command.current_dir(&folder).args(["autotile", "a.ldtk", "-o", "b.ldtk"]).output().unwrap();
    let layers = &read_json(folder.path().join("b.ldtk"))["levels"][0]["layerInstances"];
    let tiles = [0, 1, 2].map(|layer| layers[layer]["autoLayerTiles"].as_array().unwrap().len());
    assert_eq!(tiles, [1, 0, 0]);
}

#[test]
fn what_classes_give_to_tiles_and_properties_is_limited() {
    let members = (0..5000).map(|n| json!({"name": format!("m{n}"), "type": "int", "value": 1}));
    let project = json!({"propertyTypes": [{"name": "c", "members": Json::from_iter(members)}]});
    let faults_of =
        |map: String| faults(files_of(&map).with("a.tiled-project", project.to_string()));
    let tiles = String::from_iter((100..600).map(|id| format!("<tile id='{id}' type='c'/>")));
    assert_eq!(
        faults_of(map_with("").replace("</tileset>", &(tiles + "</tileset>"))),
        ["over-limit level.tmx:2"]
    );
    let properties = String::from_iter(
        (0..500).map(|n| format!("<property name='p{n}' type='class' propertytype='c'/>")),
    );
    assert_eq!(
        faults_of(map_with(&format!("<properties>{properties}</properties>"))),
        ["over-limit level.tmx:1"]
    );
}

#[test]
fn the_cells_of_a_whole_world_are_limited() {
    // 32,768 chunks, an eighth of the limit.
    let tall = map_with("").replace(r#"height="1""#, "height='1048576'");
    let tall = tall.replace("\n10\n", &format!("\n{}10\n", "10,".repeat((1 << 20) - 1)));
    let world = json!({"maps": vec![json!({"fileName": "level.tmx", "x": 0, "y": 0}); 200]});
    let files = files_of(&tall).with("a.world", world.to_string());
    assert_eq!(summary(&check(files, "a.world")), ["over-limit a.world"]);
}

#[test]
fn path_cells_and_neighbour_rules_are_limited() {
    let row = "S".repeat(2049) + " ";
    assert_eq!(
        faults(files_of(&named_sketch(&[("ground", &row.repeat(2048))], ""))),
        ["over-limit level.tmx:1"]
    );
    let rules = "[[autotile]]\nrole = 'wall'\ntileset = 'sheet'\ntile = 1\n".repeat(1025);
    assert_eq!(
        faults(files_of(&map_with("")).with("tilewright.toml", rules)),
        ["over-limit tilewright.toml:4097"]
    );
}
