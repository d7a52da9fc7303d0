use tilewright_level::PathRole;
use tilewright_rules::{LiveLevel, Paths};
use tilewright_tests::{check, files_of, first_level, sketch, sketch_tmx, sketch_with};

use crate::plain_track::OWN_ROLES;

/// Each step as `x,y@layer`.
fn route(layers: &[&str]) -> String {
    let paths = Paths::new(&sketch(layers));
    let steps = paths
        .route(paths.starts()[0])
        .map(|step| format!("{},{}@{}", step.place.cell.x, step.place.cell.y, step.place.layer));
    steps.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_bridge_crosses_the_road_below() {
    let ground = "..S.. ..+.. U.+.E +.+.. +++..";
    let bridge = "..... ..... .++D. ..... .....";
    assert_eq!(
        route(&[ground, bridge]),
        "2,0@0 2,1@0 2,2@0 2,3@0 2,4@0 1,4@0 0,4@0 0,3@0 0,2@0 1,2@1 2,2@1 3,2@1 4,2@0"
    );
}

#[test]
fn a_ramp_skips_layers_without_path_cells() {
    assert_eq!(route(&["SU..", "aaaa", "..+E"]), "0,0@0 1,0@0 2,0@2 3,0@2");
}

#[test]
fn never_steps_straight_back_even_on_another_layer() {
    assert_eq!(route(&["SU.", "E.."]), "");
    assert_eq!(route(&["SU. ...", "E.. ++."]), "0,0@0 1,0@0 1,1@1 0,1@1 0,0@1");
}

#[test]
fn a_ramp_leaves_its_own_layer() {
    assert_eq!(route(&["SU+E", "...+"]), "");
}

#[test]
fn ties_break_east_north_west_south() {
    assert_eq!(route(&[".E. ESE .E."]), "1,1@0 2,1@0");
    assert_eq!(route(&[".E. ES. .E."]), "1,1@0 1,0@0");
    assert_eq!(route(&["... ES. .E."]), "1,1@0 0,1@0");
    assert_eq!(route(&["S++ +++ ++E"]), "0,0@0 1,0@0 2,0@0 2,1@0 2,2@0");
}

#[test]
fn fewest_steps_win_over_speed() {
    assert_eq!(route(&["FFFF SLLE"]), "0,1@0 1,1@0 2,1@0 3,1@0");
}

#[test]
fn times_and_visibility() {
    let paths = Paths::new(&sketch(&["SFLH+HE"]));
    let steps: Vec<_> = paths
        .route(paths.starts()[0])
        .map(|step| ((step.time * 3.0).round() as u32, step.visible))
        .collect();
    let thirds =
        [(0, true), (2, true), (8, true), (11, false), (14, false), (17, true), (20, true)];
    assert_eq!(steps, thirds);
}

#[test]
fn hidden_layers_keep_their_roles() {
    let tmx = sketch_tmx(&["S+E"]).replace(r#"name="l0""#, r#"name="l0" visible="0""#);
    assert_eq!(Paths::new(&first_level(&check(files_of(&tmx), "level.tmx"))).starts().len(), 1);
}

#[test]
fn no_paths_unless_a_start_is_declared() {
    let read = check(files_of(&sketch_tmx(&["+++"]).replace("path_start", "door")), "level.tmx");
    assert!(Paths::new(&first_level(&read)).is_empty());
    assert_eq!(read.diagnostics, []);
}

#[test]
fn own_roles_are_path_and_change_speed_and_cost() {
    let ends = |config: &str, track| {
        let paths = Paths::new(&sketch_with(&[track], &format!("{OWN_ROLES}{config}")));
        paths.route(paths.starts()[0]).last().map(|end| (end.distance, end.time))
    };
    assert_eq!(ends("", "ScE"), Some((2.0, 5.0)));
    assert_eq!(ends("", "SccE ++++"), Some((5.0, 5.0)), "two cells of mud count as six");
    assert_eq!(
        ends("[roles.Path-Fast]\nspeed = 4\n[roles.path_slow]\ncost = 9", "SFLE"),
        Some((3.0, 3.25))
    );

    let mut level = LiveLevel::new(&sketch_with(&["S#E"], ""));
    assert!(level.set_path_role("wall", PathRole::speed(0.0)).is_err());
    level.set_path_role("wall", PathRole::speed(0.5)).unwrap();
    level.reload(&sketch_with(&["S##E"], ""));
    assert_eq!(level.paths().route_steps().last().unwrap().time, 5.0);
}

#[test]
fn teleports_pair_up_by_role_or_else_by_tile_and_take_no_time() {
    let times = |config: &str, track| {
        let paths = Paths::new(&sketch_with(&[track], config));
        Vec::from_iter(
            paths.route(paths.starts()[0]).map(|step| (step.place.cell.x, step.time as u32)),
        )
    };
    let two_pairs = [(0, 0), (1, 1), (6, 1), (7, 2), (8, 3), (3, 3), (4, 4)];
    assert_eq!(times(OWN_ROLES, "Sa.bE.a+b"), two_pairs);
    assert_eq!(times(OWN_ROLES, "Sa.bE"), [(0, 0), (1, 1), (3, 1), (4, 2)]);
    let named =
        "[tilesets.sheet]\nroles = { path_teleport_red = [9, 11], path_teleport_blue = [10] }";
    assert_eq!(times(named, "Sa.bE.c+b"), two_pairs);
    assert_eq!(times(OWN_ROLES, "SaaaE").len(), 5, "three are no pair");
}

#[test]
fn shifted_and_isometric_levels_use_their_own_neighbours() {
    let cells = |orientation: &str, layers: &[&str]| {
        let tmx = sketch_tmx(layers).replace(r#"orientation="orthogonal""#, orientation);
        let paths = Paths::new(&first_level(&check(files_of(&tmx), "level.tmx")));
        Vec::from_iter(paths.route(paths.starts()[0]).map(|step| step.place.cell.to_array()))
    };
    let shifted = |kind, axis| {
        format!(r#"orientation="{kind}" hexsidelength="8" staggeraxis="{axis}" staggerindex="odd""#)
    };
    let field = ["S++ +++ ++E"];
    assert_eq!(cells(&shifted("hexagonal", "y"), &field), [[0, 0], [1, 0], [1, 1], [2, 2]]);
    assert_eq!(cells(&shifted("hexagonal", "x"), &field), [[0, 0], [1, 0], [2, 1], [2, 2]]);
    assert_eq!(cells(&shifted("staggered", "y"), &field), [[0, 0], [0, 1], [1, 2], [1, 1], [2, 2]]);
    assert!(
        cells(&shifted("staggered", "y"), &["S+E"]).is_empty(),
        "diamonds of a row share no side"
    );
    assert_eq!(
        cells(&shifted("hexagonal", "y"), &["S. U. ..", ".. .. .E"]),
        [[0, 0], [0, 1], [1, 2]]
    );
    assert_eq!(cells(r#"orientation="isometric""#, &field).len(), 5);
}

pub fn random_layers(random: &mut fastrand::Rng, side: usize, tiles: &[u8]) -> Vec<String> {
    let mut row =
        || (0..side).map(|_| char::from(tiles[random.usize(..tiles.len())])).collect::<String>();
    (0..3).map(|_| (0..side).map(|_| row()).collect::<Vec<_>>().join(" ")).collect()
}
