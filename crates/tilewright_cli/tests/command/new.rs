//! The starter levels.

use std::fs;

use serde_json::{Value, json};
use tilewright_tests::{corpus, ldtk_schema_fault, mismatch, read_json, tiled_program};

use crate::project::Project;

const STARTERS: [(&str, &str); 2] = [("tiled", "assets/level.tmx"), ("ldtk", "assets/level.ldtk")];

fn started(editor: &str) -> Project {
    let project = Project::new();
    let run = project.run(&format!("new . --editor {editor}"));
    assert_eq!((run.code, &*run.out), (0, ""), "{}", run.err);
    project
}

#[test]
fn both_pass_check_and_have_the_same_route() {
    for (editor, level) in STARTERS {
        let project = started(editor);
        assert_eq!(project.faults(), [""; 0]);
        let routes = project.json(&format!("paths {level} --format json"));
        let steps = routes["routes"][0]["steps"].as_array().unwrap();
        let on_bridge = steps.iter().filter(|step| step["layer"] == "bridge").count();
        // Counted on the level: 56 steps, of which 4 are fast and 2 are slow.
        assert_eq!((steps.len(), on_bridge, &steps[56]["cell"]), (57, 3, &json!([22, 8])));
        let time = steps[56]["time"].as_f64().unwrap();
        assert!((time - (50.0 + 4.0 / 1.5 + 2.0 / 0.5)).abs() < 1e-3, "{time}");
    }
}

#[test]
fn both_rule_sets_draw_the_same_game_but_for_the_ramps() {
    let [tiled, ldtk] = STARTERS.map(|(editor, level)| {
        let project = started(editor);
        assert_eq!(project.run(&format!("render {level} --game -o out.png")).code, 0);
        image::open(project.path().join("out.png")).unwrap().into_rgba8()
    });
    let differing = tiled.enumerate_pixels().filter(|&(x, y, pixel)| ldtk[(x, y)] != *pixel);
    let mut cells = Vec::from_iter(differing.map(|(x, y, _)| [x / 16, y / 16]));
    cells.dedup();
    // LDtk's rules cannot look at another layer, so its road does not join across a ramp.
    assert_eq!(cells, [[11, 5], [11, 7], [11, 9]]);
}

#[test]
fn the_rule_in_the_comments_works() {
    let project = started("tiled");
    let config = project.read("assets/tilewright.toml");
    let config =
        config.replace("# [[require]]\n# route = { min = 30", "[[require]]\nroute = { min = 57");
    let faults = project.with("assets/tilewright.toml", config).faults();
    assert_eq!(faults, ["error route-length assets/level.tmx"]);
}

#[test]
fn no_file_is_replaced() {
    let project = Project::new().with("assets/towers.png", "mine");
    let run = project.run("new . --editor tiled");
    assert!(run.code == 1 && run.err.contains("towers.png"), "{}", run.err);
    assert_eq!(project.read("assets/towers.png"), "mine");
    assert_eq!(fs::read_dir(project.path().join("assets")).unwrap().count(), 1);

    let project = started("ldtk");
    assert_eq!(project.run("new . --editor LDtk").code, 0);
    let project = project.with("assets/level.ldtk", "edited");
    assert_eq!(project.run("new . --editor ldtk").code, 1);
    assert_eq!(project.read("assets/level.ldtk"), "edited");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_not_replaced() {
    let project = Project::new().with("assets/other", "");
    let link = project.path().join("assets/art.png");
    std::os::unix::fs::symlink("elsewhere.png", &link).unwrap();
    assert_eq!((project.run("new . --editor tiled").code, link.is_symlink()), (1, true));
}

#[test]
fn tiled_draws_its_starter_as_render_does() {
    let Some(mut rasterizer) = tiled_program("tmxrasterizer") else { return };
    let project = started("tiled");
    rasterizer.current_dir(project.path()).args(["--no-smoothing", "assets/level.tmx", "a.png"]);
    assert!(rasterizer.status().unwrap().success());
    assert_eq!(project.run("render assets/level.tmx -o b.png").code, 0);
    let [theirs, ours] =
        ["a.png", "b.png"].map(|name| image::open(project.path().join(name)).unwrap().into_rgba8());
    assert_eq!(mismatch(&ours, &theirs), None);
}

#[test]
fn the_ldtk_starter_fits_the_schema_and_its_tiles_are_fresh() {
    let project = started("ldtk");
    assert_eq!(project.run("autotile assets/level.ldtk -o assets/again.ldtk").code, 0);
    let [level, again]: [Value; 2] = ["level", "again"]
        .map(|name| read_json(project.path().join(format!("assets/{name}.ldtk"))));
    assert!(level == again);
    let Some(corpus) = corpus() else { return };
    assert_eq!(ldtk_schema_fault(&corpus, &level), None);
}

#[test]
fn completions_know_the_commands_and_their_values() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().run(&format!("completions {shell}")).out;
        assert!(script.contains("autotile") && script.contains("deny-warnings"), "{shell}");
    }
}
