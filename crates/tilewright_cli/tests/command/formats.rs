//! The report for machines, and users' text in each format.

use serde_json::json;
use tilewright_tests::sketch_tmx;

use crate::project::Project;

#[test]
fn a_gap_in_each_format() {
    let project = Project::sketch("S+.E");
    let (message, help) = (
        "the path stops here, so enemies from the start at (0, 0) reach no end",
        "paint a path cell at (2, 0)",
    );
    let place = "level `level`, layer `ground`, cell (1, 0)";
    let entry = json!({
        "code": "path-broken", "severity": "error", "message": message, "help": help,
        "file": "level.tmx", "line": 4, "level": "level", "layer": "ground", "cell": [1, 0],
    });
    assert_eq!(project.json("check . --format json"), json!({"diagnostics": [entry]}));

    assert_eq!(
        project.run("check . --format github").out.lines().next().unwrap(),
        format!("::error file=level.tmx,line=4,title=path-broken::{message}%0A{place}%0A{help}")
    );

    let log = project.json("check . --format sarif");
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!([&log["version"], &rule["id"], &result["level"]], ["2.1.0", "path-broken", "error"]);
    assert_eq!(result["message"]["text"], format!("{message}\n{place}\n{help}"));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "level.tmx"}, "region": {"startLine": 4}})
    );
}

#[test]
fn names_from_a_level_stay_text() {
    let name = "&#27;[2J&#10;::error::100%&#x202e;";
    let project = Project::sketch("S.E").edited("ground", name).with("old.tmx", sketch_tmx(&["a"]));
    let checks = ["human", "github", "json", "sarif"].map(|to| format!("check . --format {to}"));
    for arguments in
        checks.iter().map(String::as_str).chain(["info level.tmx", "diff old.tmx level.tmx"])
    {
        let run = project.run(arguments);
        let all = run.out + &run.err;
        let is_text = !all.contains('\u{1b}') && !all.contains("\n::error::");
        assert!(all.contains("[2J") && is_text, "{all}");
        assert!(all.starts_with('{') || !all.contains('\u{202e}'), "{all}");
    }
}

#[test]
fn a_source_line_stays_text() {
    let out = Project::sketch("a").edited("</data>", "\u{1b}[2J</date>").run("check .").out;
    assert!(out.contains("[2J</date>") && !out.contains('\u{1b}'), "{out}");
}

#[test]
fn sarif_makes_no_link_of_a_name_and_encodes_a_path() {
    let tmx = sketch_tmx(&["S.E"]).replace("l0", "[x](y){0}");
    let log = Project::new().with("a b#.tmx", tmx).json("check . --format sarif");
    let result = &log["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[x\](y){{0}}"));
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "a%20b%23.tmx");
}
