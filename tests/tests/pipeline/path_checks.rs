use tilewright_tests::{check, files_of, sketch_tmx};

/// Each fault as `code layer x,y`.
fn faults(layers: &[&str]) -> Vec<String> {
    let found =
        check(files_of(&sketch_tmx(layers)), "level.tmx").diagnostics.into_iter().map(|fault| {
            let cell = fault.location.cell.unwrap();
            format!("{} {} {},{}", fault.code.name(), fault.location.layer.unwrap(), cell.x, cell.y)
        });
    found.collect()
}

#[test]
fn a_bridge_on_one_branch_of_a_fork_is_no_spur() {
    let read =
        check(files_of(&sketch_tmx(&["SU..++ +....+ ++++++ .....E", "..+D.."])), "level.tmx");
    assert_eq!(read.diagnostics, []);
}

#[test]
fn each_fault_gives_one_diagnostic_at_its_cell() {
    let cases: [(&str, &[&str], &str); 16] = [
        (
            "gap in a wide road, with a spur",
            &["S+++..+++E ++++..++++ .+........ .+........ .+........"],
            "path-broken l0 3,0",
        ),
        (
            "stray cell near a spur",
            &["S++++...++E .+......... ........... .+........."],
            "path-broken l0 4,0",
        ),
        ("gap", &["S++.+E"], "path-broken l0 2,0"),
        (
            "gap after a longer spur",
            &["S++.+E .+.... .+.... .+.... .+.... .+...."],
            "path-broken l0 2,0",
        ),
        ("gap beside a fork", &["S++++++++ ......... .+....... .E......."], "path-broken l0 1,0"),
        ("diagonal", &["S+.. ..+E"], "path-broken l0 1,0"),
        ("two starts, one gap", &["S++.E S+..."], "path-broken l0 2,0"),
        ("start alone", &["S.....+E"], "path-broken l0 0,0"),
        ("ramp without a layer", &["S+U+E"], "path-broken l0 2,0"),
        ("ramp without a landing", &["S+U...", "....+E"], "path-broken l0 2,0"),
        ("forgotten ramp", &["SU...E", "..+++."], "path-broken l1 4,0"),
        ("no start", &["+++E"], "path-no-start l0 0,0"),
        ("no end", &["S+++"], "path-no-end l0 3,0"),
        ("spur", &["S++E .+.. .+.."], "path-spur l0 1,2"),
        ("stray cells", &["S+E.. ....+ ....+"], "path-unreached l0 4,1"),
        ("one hide", &["SH+E"], "path-ends-hidden l0 3,0"),
    ];
    for (name, layers, expected) in cases {
        assert_eq!(faults(layers), [expected], "{name}");
    }
}

#[test]
fn a_closed_ring_is_broken() {
    assert_eq!(faults(&["S+++.E .+.+.. .+++.."]), ["path-broken l0 3,0"]);
}

#[test]
fn separate_breaks_are_separate_errors() {
    assert_eq!(faults(&["S+.E .... .... S+.E"]), ["path-broken l0 1,0", "path-broken l0 1,3"]);
}

#[test]
fn sound_tracks_are_clean() {
    for layers in [
        &["S+E"][..],
        &["S++ +++ ++E"],
        &["S++S ..+. ..E."],
        &["S+++E .+.+. .+++."],
        &["SU..E", "..+D."],
        &["aaa"],
    ] {
        assert_eq!(faults(layers), [""; 0], "{layers:?}");
    }
}

#[test]
fn a_gap_is_on_its_rows_line_and_the_help_names_it() {
    let fault = &check(files_of(&sketch_tmx(&["S.. +.. ... E.."])), "level.tmx").diagnostics[0];
    assert_eq!(
        (fault.location.line, fault.help.as_deref()),
        (Some(5), Some("paint a path cell at (0, 2)"))
    );
}

#[test]
fn a_gap_under_a_bridge_is_not_blamed_on_the_bridge() {
    let read = check(
        files_of(&sketch_tmx(&["..S.. ..+.. ..... ..+.. ..E..", "..... ..... S+++E"])),
        "level.tmx",
    );
    assert_eq!(read.diagnostics[0].help.as_deref(), Some("paint a path cell at (2, 2)"));
}
