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
        (drafts("."), vec![&mild_gap, &spur]),
        (drafts("drafts/*', '!drafts/gap.tmx"), vec![&gap, &spur]),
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
fn what_counts_as_reached() {
    let faults = |project: Project| {
        project
            .configured("[[require]]\nobjects = 'Exit'\nreachable_from = 'Player'")
            .faults()
            .len()
    };
    let to = |rows, exit: &str| {
        Project::with_objects(
            rows,
            &[r#"name="Player" x="8" y="8""#, &format!("name='Exit' {exit}")],
        )
    };
    let deep_door = "x='16' y='0' width='48' height='16'";
    assert_eq!(faults(to("a###", deep_door)), 0);
    let at_the_edge = "x='0' y='16' width='16' height='16'";
    assert_eq!(faults(to("a#", at_the_edge)), 0);
    let wide_behind_a_wall = "x='16' y='0' width='48' height='16'";
    assert_eq!(faults(to("a#aa", wide_behind_a_wall)), 1);

    let shifted = |project: Project, offset| {
        project.edited(r#"name="ground""#, &format!("name='ground' {offset}"))
    };
    assert_eq!(faults(shifted(to("#aaa aaaa", "x='8' y='24'"), "offsetx='48'")), 0);
    // Below the level there is no way around.
    assert_eq!(faults(shifted(to("a#a a#a", "x='40' y='8'"), "offsety='4'")), 1);
}

#[test]
fn a_slip_in_a_blocking_role_is_found() {
    let toml = "[tilesets.sheet.roles]\nwater = [10]\n\
                [[require]]\nobjects = 'Coin'\nnot_in_wall = true\nblocked_by = ['watre']";
    assert_eq!(
        Project::sketch("b").configured(toml).faults(),
        ["warning misspelt-role tilewright.toml"]
    );
}

#[test]
fn a_map_keeps_its_own_configuration_in_a_world() {
    let map = named_sketch(&[("ground", "S+b .+.")], "").replace("sheet.png", "../sheet.png");
    let project = Project::new()
        .with("maps/a.tmx", map)
        .with(
            "maps/tilewright.toml",
            "[tilesets.sheet.roles]\npath_end = [10]\n[check]\ndeny = ['path-spur']",
        )
        .with("all.world", r#"{"maps": [{"fileName": "maps/a.tmx", "x": 0, "y": 0}]}"#);
    assert_eq!(project.faults(), ["error path-spur maps/a.tmx"]);
    assert_eq!(project.run("check all.world").code, 1);
}

#[test]
fn a_requirement_can_name_an_external_level() {
    let project = Project::with_external_levels();
    let project = project.configured("[[require]]\npaths = ['b.ldtkl']\nlayers = ['things']");
    let report = project.json("check --format json");
    assert_eq!(
        (&report["diagnostics"][0]["level"], &report["diagnostics"][1]),
        (&"b".into(), &Value::Null)
    );
    assert_eq!(Project::with_external_levels().run("check game/gone.ldtkl").code, 1);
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

#[test]
fn walls_on_a_layer_with_parallax_are_in_nobodys_way() {
    let objects = [r#"name="Player" x="8" y="8""#, r#"name="Coin" x="40" y="8""#];
    let project = Project::with_objects("##a", &objects).configured(
        "[[require]]\nobjects = 'Player'\nnot_in_wall = true\n\
             [[require]]\nobjects = 'Coin'\nreachable_from = 'Player'",
    );
    assert!(project.faults().contains(&"error object-in-wall level.tmx".to_owned()));
    assert_eq!(project.edited("<layer ", "<layer parallaxx='0.5' ").faults(), [""; 0]);
}

#[test]
fn a_required_property_of_only_spaces_is_missing() {
    let door = r#"name="Door"><properties><property name="to" value=" "/></properties>"#;
    let project = Project::with_objects("a", &[door])
        .configured("[[require]]\nobjects = 'Door'\nproperties = ['to']");
    assert_eq!(project.faults(), ["error missing-property level.tmx"]);
}
