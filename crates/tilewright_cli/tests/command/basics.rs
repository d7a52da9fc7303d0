//! Exit codes, `paths` and `info`.

use std::fs;

use serde_json::{Value, json};
use tilewright_tests::{example_copy, example_levels, sheet_png, sketch_tmx};

use crate::project::{Run, run};

fn run_on(tmx: &str, arguments: &str) -> Run {
    let folder = example_copy();
    fs::write(folder.path().join("a.tmx"), tmx).unwrap();
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
    fs::remove_file(folder.path().join("tilewright.toml")).unwrap();
    run(folder.path(), arguments)
}

#[test]
fn the_example_is_clean() {
    let run = run(&example_levels(), "check . --deny-warnings");
    assert_eq!(
        (run.code, run.out.as_str(), run.err.as_str()),
        (0, "Checked 12 files: 0 errors, 0 warnings.\n", "")
    );
}

#[test]
fn exit_codes() {
    let (spur, gap) = (sketch_tmx(&["S+E .+."]), sketch_tmx(&["S.E"]));
    for (tmx, arguments, code) in [
        (&spur, "check a.tmx", 0),
        (&spur, "check a.tmx --deny-warnings", 1),
        (&spur, "check gone.tmx", 1),
        (&spur, "check sheet.png", 1),
        (&spur, "paths a.tmx", 0),
        (&gap, "paths a.tmx", 1),
        (&gap, "info a.tmx", 0),
        (&gap, "info gone.tmx", 1),
        (&gap, "check", 1),
        (&gap, "paths", 2),
        (&gap, "paths a.tmx --format xml", 2),
    ] {
        assert_eq!(run_on(tmx, arguments).code, code, "{arguments}");
    }
    assert!(run_on(&gap, "info a.tmx").err.contains("error[path-broken]"));
}

#[test]
fn a_folder_without_levels_fails() {
    let folder = example_copy();
    fs::create_dir(folder.path().join("empty")).unwrap();
    assert_eq!(run(folder.path(), "check empty").code, 1);
}

#[test]
fn the_configuration_is_found_above_the_working_directory() {
    let folder = example_copy();
    let maps = folder.path().join("maps");
    fs::create_dir(&maps).unwrap();
    fs::write(maps.join("a.tmx"), sketch_tmx(&["a"])).unwrap();
    fs::write(folder.path().join("tilewright.toml"), "colour = 1").unwrap();
    assert!(run(&maps, "check a.tmx").out.contains("../tilewright.toml:1"));
}

#[test]
fn paths_as_json() {
    let step = |x, layer, role, visible, time| json!({"cell": [x, 0], "layer": layer, "role": role, "visible": visible, "time": time});
    let steps = [
        step(0, "l0", "path_start", true, 0.0),
        step(1, "l0", "path_up", true, 1.0),
        step(2, "l1", "path_hide", false, 2.0),
        step(3, "l1", "path_slow", false, 4.0),
        step(4, "l1", "path_end", false, 5.0),
    ];
    assert_eq!(
        run_on(&sketch_tmx(&["SU", "..HLE"]), "paths a.tmx --format json").json(),
        json!({"routes": [{"level": "a", "steps": steps}]})
    );
}

#[test]
fn info_as_json() {
    let info = run_on(&sketch_tmx(&["S+E ##a"]), "info a.tmx --format json").json();
    assert_eq!(info["levels"][0]["size"], json!([3, 2]));
    assert_eq!(info["levels"][0]["layers"][0]["tiles"], 6);
    assert_eq!(
        info["levels"][0]["roles"],
        json!({"path": 1, "path_start": 1, "path_end": 1, "wall": 2})
    );
    assert_eq!(info["tilesets"][0]["tiles"], 64);
}

#[test]
fn a_folders_broken_json_level_is_found_and_other_json_is_not() {
    let folder = example_copy();
    fs::write(folder.path().join("package.json"), "{\"name\": ").unwrap();
    fs::write(folder.path().join("cave.json"), "{\"layers\": [{\"type\": \"tilelayer\"").unwrap();
    let faults = run(folder.path(), "check . --format json").json();
    assert_eq!(
        (&faults["diagnostics"][0]["file"], &faults["diagnostics"][1]),
        (&json!("cave.json"), &Value::Null)
    );
}

#[test]
fn paths_fails_when_roles_may_be_missing() {
    let folder = example_copy();
    fs::write(folder.path().join("tilewright.toml"), "[tilesets").unwrap();
    assert_eq!(run(folder.path(), "paths meadow.tmx").code, 1);
}
