//! `[check]` and `[[require]]` in `tilewright.toml`.

use std::collections::BTreeSet;

use serde_json::Value;
use tilewright_level::Code;
use tilewright_tests::{example_levels, named_sketch};

use crate::project::Project;

/// A spur in `level.tmx`, and a gap in `drafts/gap.tmx`.
fn spur_and_gap(toml: &str) -> Vec<String> {
    let gap = named_sketch(&[("ground", "S.E")], "").replace("sheet.png", "../sheet.png");
    Project::sketch("S+E .+.").with("drafts/gap.tmx", gap).configured(toml).faults()
}

#[test]
fn codes_are_allowed_and_denied_for_the_project_and_by_path() {
    let [gap, mild_gap] = ["error", "warning"].map(|s| format!("{s} path-broken drafts/gap.tmx"));
    let [grave_spur, spur] = ["error", "warning"].map(|s| format!("{s} path-spur level.tmx"));
    let drafts = |paths: &str| format!("[[check.override]]\npaths = ['{paths}']\nwarn = ['all']\n");
    for (toml, expected) in [
        (String::new(), vec![&gap, &spur]),
        ("[check]\nallow = ['path-spur']".to_owned(), vec![&gap]),
        ("[check]\ndeny = ['path-spur']".to_owned(), vec![&gap, &grave_spur]),
        ("[check]\nallow = ['all']\nwarn = ['path-broken']".to_owned(), vec![&mild_gap]),
        (drafts("drafts"), vec![&mild_gap, &spur]),
        (drafts(r".\Drafts\*.tmx"), vec![&mild_gap, &spur]),
        (drafts("gap.*"), vec![&mild_gap, &spur]),
        (drafts("/gap.tmx"), vec![&gap, &spur]),
        (drafts("drafts") + &drafts("*.tmx").replace("warn", "allow"), vec![]),
    ] {
        assert_eq!(Vec::from_iter(&spur_and_gap(&toml)), expected, "{toml}");
    }
}

#[test]
fn patterns_count_from_the_configuration_and_not_from_the_working_folder() {
    let gap = named_sketch(&[("ground", "S.E")], "").replace("sheet.png", "../sheet.png");
    let project = Project::new()
        .with("drafts/gap.tmx", gap)
        .configured("[[check.override]]\npaths = ['/drafts']\nallow = ['all']");
    let mut inside = project.command("check gap.tmx");
    assert!(inside.current_dir(project.path().join("drafts")).output().unwrap().status.success());
}

#[test]
fn a_slip_in_the_configuration_gets_a_suggestion() {
    for (toml, meant) in [
        ("[check]\nalow = []", "`allow`"),
        ("[check]\nallow = ['path-spurs']", "`path-spur`"),
        ("[[require]]\nobjects = 'Coin'\nnot_in_walls = true", "`not_in_wall`"),
        ("[[autotile]]\nrole = 'wall'\ntilset = 'sheet'", "`tileset`"),
        ("[[require]]\ncount = 1", "need `objects`"),
        ("[[require]]\nobjects = 'Coin'", "requires nothing"),
        ("[[require]]\nroute = { min = 5, max = 4 }", "greater than"),
    ] {
        let run = Project::sketch("a").configured(toml).run("check .");
        let said = run.out.contains("error[bad-config]") && run.out.contains(meant);
        assert!(run.code == 1 && said, "{}", run.out);
    }
}

#[test]
fn a_requirement_holds_only_for_its_paths_and_levels() {
    for (scope, count) in
        [("", 1), ("paths = ['menus']", 0), ("levels = ['lev*']", 1), ("levels = ['boss*']", 0)]
    {
        let toml = format!("[[require]]\nlayers = ['things']\n{scope}");
        assert_eq!(Project::sketch("a").configured(&toml).faults().len(), count, "{scope}");
    }
}

#[test]
fn other_roles_can_block_the_way() {
    let objects = [r#"name="Player" x="8" y="8""#, r#"name="Exit" x="40" y="8""#];
    for (more, count) in [("", 0), ("blocked_by = ['water']", 1)] {
        let toml = format!(
            "[tilesets.sheet.roles]\nwater = [10]\n\
             [[require]]\nobjects = 'Exit'\nreachable_from = 'Player'\n{more}"
        );
        assert_eq!(Project::with_objects("aba", &objects).configured(&toml).faults().len(), count);
    }
}

#[test]
fn a_flood_is_summarised() {
    let objects = Vec::from_iter((0..30).map(|row| format!(r#"x="900" y="{row}""#)));
    let objects = Vec::from_iter(objects.iter().map(String::as_str));
    let out = Project::with_objects("a", &objects).run("check .").out;
    assert_eq!(out.matches("[object-outside]").count(), 5);
    assert!(out.contains("(and 25 more of this kind here)"), "{out}");
}

fn schema() -> Value {
    Project::new().json("schema")
}

#[test]
fn the_schema_takes_the_examples_and_the_manual_and_refuses_a_slip() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:config", schema()).unwrap();
    let schema = compiler.compile("urn:config", &mut schemas).unwrap();
    let fits = |text: &str| schemas.validate(&toml::from_str(text).unwrap(), schema).is_ok();
    assert!(fits(&std::fs::read_to_string(example_levels().join("tilewright.toml")).unwrap()));
    let docs = [
        include_str!("../../../../docs/checks.md"),
        include_str!("../../../../docs/configuration.md"),
    ];
    for doc in docs {
        let blocks = doc.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        assert!(blocks.inspect(|block| assert!(fits(block), "{block}")).count() > 0);
    }
    assert!(!fits("[check]\nalow = []") && !fits("[check]\nallow = ['spur']"));
    assert!(Code::ALL.iter().all(|code| fits(&format!("[check]\ndeny = ['{}']", code.name()))));
}

/// The reader lists a table's keys when it meets an unknown one.
#[test]
fn the_schema_has_the_keys_that_the_reader_has() {
    let schema = schema();
    for (table, pointer) in [
        ("", ""),
        ("[check]", "/properties/check"),
        ("[[check.override]]", "/properties/check/properties/override/items"),
        ("[[require]]", "/properties/require/items"),
        ("[[autotile]]", "/properties/autotile/items"),
        ("[tilesets.sheet]", "/properties/tilesets/additionalProperties"),
    ] {
        let project = Project::sketch("a").configured(&format!("{table}\nzzz = 1"));
        let report = project.json("check . --format json");
        let message = report["diagnostics"][0]["message"].as_str().unwrap();
        let read = BTreeSet::from_iter(message.split('`').skip(3).step_by(2));
        let listed = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        assert_eq!(read, listed.keys().map(String::as_str).collect(), "{table}");
    }
}
