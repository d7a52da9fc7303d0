use std::collections::BTreeSet;

use tilewright_level::{IVec2, Level};
use tilewright_rules::{Departure, Forks, Paths, WalkEvent, Walker};
use tilewright_tests::{check, files_of, first_level, named_sketch, sketch};

/// The way of each of a start's first enemies, as `ENWS` for each step.
fn ways_in(level: &Level, start: usize, forks: Option<Forks>, enemies: u64) -> Vec<String> {
    let paths = Paths::new(level);
    let way = |number| {
        let (mut walker, mut way) = (
            Walker::new(&paths, Departure { forks, number, ..paths.starts()[start].into() }),
            String::new(),
        );
        walker.advance(&paths, 1.0, 1e4, |event| {
            if let WalkEvent::Entered(step) = event {
                way.extend(step.arrival.map(|side| char::from(b"ENWS"[usize::from(side.0)])));
            }
        });
        assert!(walker.has_arrived(), "{way}");
        way
    };
    (0..enemies).map(way).collect()
}

fn ways(track: &str, forks: Forks, enemies: u64) -> Vec<String> {
    ways_in(&sketch(&[track]), 0, Some(forks), enemies)
}

const UNEQUAL: &str = ".+++. .+.+. S+++E";

#[test]
fn alternating_takes_branches_of_any_length_in_turn() {
    assert_eq!(ways(UNEQUAL, Forks::Alternate, 4), ["EEEE", "ENNEESSE", "EEEE", "ENNEESSE"]);
    assert_eq!(ways("E+S+++E", Forks::Alternate, 2), ["EEEE", "WW"]);
}

#[test]
fn each_fork_alternates_by_itself() {
    let in_a_row = ways(".+++.+++. .+.+.+.+. S+++++++E", Forks::Alternate, 3);
    assert_eq!(in_a_row, ["EEEEEEEE", "ENNEESSEENNEESSE", "EEEEEEEE"]);
    let nested = ways("E.... +++E. +.... S+++E", Forks::Alternate, 6);
    assert_eq!(nested, ["EEEE", "NNEEE", "EEEE", "NNN", "EEEE", "NNEEE"]);
}

#[test]
fn first_takes_the_first_side_that_leads_to_an_end() {
    assert_eq!(ways("S++ +.+ E++", Forks::First, 1), ["EESSWW"]);
    assert_eq!(ways("S++ +.. E..", Forks::First, 1), ["SS"], "east is a spur");
    assert_eq!(ways("..+++ S++.+ .++++ .E...", Forks::First, 1), ["EENEESSWWWS"]);
}

#[test]
fn quickest_goes_round_mud() {
    assert_eq!(ways("FFFF SLLE", Forks::Quickest, 1), ["NEEES"]);
}

#[test]
fn one_seed_gives_one_sequence_and_both_branches_get_their_share() {
    let [first, again, other] = [1, 1, 2].map(|seed| ways(UNEQUAL, Forks::Random(seed), 400));
    assert!(first == again && first != other);
    let straight = first.iter().filter(|way| *way == "EEEE").count();
    assert!((170..230).contains(&straight), "{straight}");
}

#[test]
fn nobody_wanders_on_a_wide_road_or_into_a_wide_spur() {
    let road = "..+++.. ..+++.. ++++++E +++++++ S++++++";
    for forks in [Forks::Alternate, Forks::Random(1), Forks::First] {
        assert!(ways(road, forks, 50).iter().all(|way| way.len() == 8), "{forks}");
    }
    assert!(BTreeSet::from_iter(ways(road, Forks::Random(1), 50)).len() > 5, "they use all lanes");
}

#[test]
fn a_wide_detour_counts_as_a_branch() {
    let ways = ways(".++++++. .++++++. .++..++. .++..++. ++++++++ S++++++E", Forks::Alternate, 8);
    let lengths = BTreeSet::from_iter(ways.iter().map(String::len));
    assert_eq!(lengths, [7, 15].into(), "{ways:?}");
}

#[test]
fn nobody_goes_back_up_a_merge_or_round_a_ring_again() {
    for forks in [Forks::Alternate, Forks::Random(5), Forks::First] {
        let ring = BTreeSet::from_iter(ways("..E.. .+++. S+.+. .+++. ..E..", forks, 40));
        let expected = ["ENEN", "ESES", "ENEESSWS", "ESEENNWN"].map(String::from);
        assert!(ring.is_subset(&expected.into()), "{forks}: {ring:?}");
        assert_eq!(ways("S++++E ..+... ..S...", forks, 3), ["EEEEE"; 3]);
        assert_eq!(
            ways(".+++. .+.+. .+++. ..+.. S+++E", forks, 3),
            ["EEEE"; 3],
            "a ring on a stick"
        );
    }
}

#[test]
fn an_enemys_rule_beats_its_starts_and_that_the_levels() {
    let forks =
        |rule| format!(r#"<properties><property name="Forks" value="{rule}"/></properties>"#);
    let on_start = format!(
        r#"<objectgroup name="o"><object id="1" x="8" y="72">{}<point/></object></objectgroup>"#,
        forks("Shortest")
    );
    let track = "S++ +.+ E++ ... S++ +.+ E++";
    let tmx = named_sketch(&[("road", track)], &(on_start + &forks("first")));
    let read = check(files_of(&tmx), "level.tmx");
    assert_eq!(read.diagnostics, []);
    let level = first_level(&read);
    assert_eq!(Paths::new(&level).starts()[1].cell, IVec2::new(0, 4));
    let way = |start, forks| ways_in(&level, start, forks, 1).remove(0);
    assert_eq!(
        [way(0, None), way(1, None), way(1, Some(Forks::First))],
        ["EESSWW", "SS", "EESSWW"]
    );
}

#[test]
fn a_side_entrance_leaves_the_other_start_its_branches() {
    let level = sketch(&["..S.... .+++++. .+...+. .+...+. S+++++E"]);
    assert_eq!(ways_in(&level, 1, Some(Forks::Alternate), 2), ["EEEEEE", "ENNNEEEESSSE"]);
}
