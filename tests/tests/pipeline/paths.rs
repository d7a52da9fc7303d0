use std::collections::{HashSet, VecDeque};

use tilewright_level::IVec2;
use tilewright_rules::Paths;
use tilewright_tests::{check, files_of, first_level, sketch, sketch_tmx};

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

pub fn random_layers(random: &mut fastrand::Rng, side: usize, tiles: &[u8]) -> Vec<String> {
    let mut row =
        || (0..side).map(|_| char::from(tiles[random.usize(..tiles.len())])).collect::<String>();
    (0..3).map(|_| (0..side).map(|_| row()).collect::<Vec<_>>().join(" ")).collect()
}

/// The contract, word for word: breadth first from the start, trying east, north, west, south.
fn plain_search(layers: &[Vec<&str>], start: (usize, IVec2)) -> Vec<(usize, IVec2)> {
    let at = |layer: usize, cell: IVec2| {
        layers[layer]
            .get(cell.y as usize)
            .and_then(|row| row.chars().nth(cell.x as usize))
            .unwrap_or('.')
    };
    let used: Vec<_> = (0..layers.len())
        .filter(|&layer| layers[layer].iter().any(|row| row.contains(|c| c != '.')))
        .collect();
    let (mut queue, mut seen) = (VecDeque::from([vec![start]]), HashSet::new());
    while let Some(way) = queue.pop_front() {
        let (layer, cell) = way[way.len() - 1];
        let layer = match at(layer, cell) {
            'E' => return way,
            'U' => used.iter().copied().find(|&other| other > layer),
            'D' => used.iter().copied().rfind(|&other| other < layer),
            _ => Some(layer),
        };
        let Some(layer) = layer else { continue };
        for next in [IVec2::X, IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y].map(|step| cell + step) {
            let back = way.len() > 1 && way[way.len() - 2].1 == next;
            if !back && at(layer, next) != '.' && seen.insert((layer, next, cell)) {
                queue.push_back([way.as_slice(), &[(layer, next)]].concat());
            }
        }
    }
    Vec::new()
}

#[test]
fn random_tracks_agree_with_a_plain_search() {
    let (mut random, mut long_routes) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..150 {
        let layers = random_layers(
            &mut random,
            7,
            b"..................++++++++++++++++++++++++UUUDDDHFLSSE",
        );
        let paths = Paths::new(&sketch(&layers.iter().map(String::as_str).collect::<Vec<_>>()));
        let rows: Vec<Vec<_>> = layers.iter().map(|layer| layer.split(' ').collect()).collect();
        for &start in paths.starts() {
            let found: Vec<_> =
                paths.route(start).map(|step| (step.place.layer, step.place.cell)).collect();
            assert_eq!(found, plain_search(&rows, (start.layer, start.cell)), "{layers:#?}");
            long_routes += usize::from(found.len() > 8);
        }
    }
    assert!(long_routes > 50, "the random tracks are too easy: {long_routes}");
}
