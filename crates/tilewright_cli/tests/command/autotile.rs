//! What `autotile` must neither miss nor spoil in a map.

use tilewright_tests::named_sketch;

use crate::project::Project;

/// `level.tmx` with more XML, and a rule that turns its one tile from gid 10 into 11.
fn with_a_rule(more: &str) -> Project {
    Project::new()
        .with("level.tmx", named_sketch(&[("ground", "a")], more))
        .with("rules.txt", "rules.tmx")
        .with("rules.tmx", named_sketch(&[("input_ground", "a"), ("output_ground", "b")], ""))
}

fn autotiled(project: &Project) -> String {
    let run = project.run("autotile level.tmx -o out.tmx");
    assert_eq!((run.code, run.err.as_str()), (0, "Wrote out.tmx: 1 rule map.\n"));
    assert_eq!(project.run("check out.tmx").code, 0);
    let text = project.read("out.tmx");
    assert!(text.contains("\n11\n"), "{text}");
    text
}

#[test]
fn only_the_names_of_layers_make_a_rule_map() {
    for more in [
        r#"<properties><property name="input_mode" value="output_port"/></properties>"#,
        r#"<objectgroup name="input_pipes"><object id="1" name="output_a"/></objectgroup>"#,
        r#"<group name="input_a"/><imagelayer name="output_a"/>"#,
    ] {
        autotiled(&with_a_rule(more));
    }
    let grouped = r#"<objectgroup name="input_a"/><group><objectgroup name="Output2_a"/></group>"#;
    assert!(with_a_rule(grouped).run("autotile level.tmx -o out.tmx").err.contains("no rules"));
}

#[test]
fn numbers_that_are_not_finite_stay_readable() {
    let float = |value| {
        format!(
            r#"<properties><property name="{value}" type="float" value="{value}"/></properties><data"#
        )
    };
    let project = with_a_rule("").edited("<data", &float("nan"));
    // An output layer gives its properties to the map's.
    let rules = project.read("rules.tmx").replace("<data", &float("-inf"));
    let text = autotiled(&project.with("rules.tmx", rules));
    assert!(text.contains(r#"value="nan""#) && text.contains(r#"value="-inf""#), "{text}");
}

#[test]
fn a_map_in_utf_16_is_copied_as_utf_8() {
    let project = with_a_rule("");
    let declaration = "\u{feff}<?xml version='1.0' encoding='UTF-16'?>\n";
    let text = declaration.to_owned() + &project.read("level.tmx");
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let copy = autotiled(&project.with("level.tmx", bytes));
    assert_eq!(copy.lines().next(), Some("<?xml version='1.0' encoding='UTF-8'?>"));
}

#[test]
fn a_background_keeps_its_alpha() {
    for color in ["#80112233", "#112233"] {
        let map = format!("background = '{color}'\n[layer a]\n##\n");
        let project = Project::new().with("a.txt", map);
        assert_eq!(project.run("autotile a.txt -o a.tmx").code, 0);
        assert!(project.read("a.tmx").contains(&format!("backgroundcolor=\"{color}\"")));
        assert_eq!(project.run("generate maze --seed 1 --like a.txt -o b.txt").code, 0);
        assert!(project.read("b.txt").contains(&format!("background = \"{color}\"")));
    }
}

#[test]
fn a_tiled_project_is_found_in_any_letter_case() {
    let project = with_a_rule("")
        .with("all.txt", "rules.tmx")
        .with("Game.Tiled-Project", r#"{"automappingRulesFile": "all.txt"}"#);
    std::fs::remove_file(project.path().join("rules.txt")).unwrap();
    autotiled(&project);
}
