use tilewright_draw::{Look, Painter};
use tilewright_level::{
    AutotileRule, CellRect, Code, Flip, IVec2, Level, Pattern, Spot, Tiling, Vec2,
};
use tilewright_rules::{EditError, LiveLevel, Paint};
use tilewright_tests::{check, files_of, first_level, sketch, sketch_tmx};

use crate::paths::random_layers;

fn piece(live: &LiveLevel, layer: usize, x: i32, y: i32) -> Option<(u32, Flip)> {
    let tile = live.level().layers[layer].cells()?.pieces.main.get(IVec2::new(x, y))?;
    Some((tile.id(), tile.flip()))
}

/// Tiled's manual: 90° clockwise is the diagonal and the horizontal flip.
fn clockwise(degrees: u32) -> Flip {
    Flip {
        diagonal: degrees % 180 == 90,
        horizontal: matches!(degrees, 90 | 180),
        vertical: degrees >= 180,
        hex_turn: false,
    }
}

#[test]
fn roads_pick_and_turn_their_pieces() {
    let live = LiveLevel::new(&sketch(&["+++++.+ +.+.+.. +++++.S +.+.+.+ +++++.E"]));
    let (single, end, straight, corner, junction, cross) = (16, 17, 18, 19, 20, 21);
    for (x, y, id, degrees) in [
        (6, 0, single, 0),
        (6, 4, end, 0),
        (6, 2, end, 180),
        (0, 1, straight, 0),
        (1, 0, straight, 90),
        (0, 4, corner, 0),
        (0, 0, corner, 90),
        (4, 0, corner, 180),
        (4, 4, corner, 270),
        (0, 2, junction, 0),
        (2, 0, junction, 90),
        (4, 2, junction, 180),
        (2, 4, junction, 270),
        (2, 2, cross, 0),
    ] {
        assert_eq!(piece(&live, 0, x, y), Some((id, clockwise(degrees))), "({x}, {y})");
    }
    assert_eq!(piece(&live, 0, 1, 1), None);
}

#[test]
fn walls_use_sixteen_tiles_and_ignore_roads() {
    let live = LiveLevel::new(&sketch(&["###+ .#.."]));
    let (north, east, south, west) = (1, 2, 4, 8);
    for (x, y, sides) in [(0, 0, east), (1, 0, east + south + west), (2, 0, west), (1, 1, north)] {
        assert_eq!(piece(&live, 0, x, y), Some((32 + sides, Flip::NONE)));
    }
}

#[test]
fn a_road_runs_on_across_ramps() {
    let live = LiveLevel::new(&sketch(&["SU...+E", "..++D.."]));
    for (layer, x) in [(0, 1), (1, 2), (1, 4), (0, 5)] {
        assert_eq!(piece(&live, layer, x, 0), Some((18, clockwise(90))), "{x}");
    }
}

#[test]
fn any_series_of_reloads_ends_as_a_fresh_load_and_the_patch_covers_the_change() {
    let tiles = b"......+++++UD###SE";
    let mut random = fastrand::Rng::with_seed(3);
    let mut layers = random_layers(&mut random, 6, tiles);
    let level = |layers: &[String]| sketch(&layers.iter().map(String::as_str).collect::<Vec<_>>());
    let mut live = LiveLevel::new(&level(&layers));
    for _ in 0..200 {
        let (layer, at) = (random.usize(..3), random.usize(..6) * 7 + random.usize(..6));
        layers[layer]
            .replace_range(at..=at, &char::from(tiles[random.usize(..tiles.len())]).to_string());
        let (before, saved) = (live.level().clone(), level(&layers));
        let patch = live.reload(&saved);
        let fresh = LiveLevel::new(&saved);
        assert_eq!(live.paths().route_steps(), fresh.paths().route_steps());
        for index in 0..3 {
            let pieces = |level: &Level| level.layers[index].cells().unwrap().pieces.main.clone();
            assert_eq!(pieces(live.level()), pieces(fresh.level()), "{layers:#?}");
            let (old, new) = (pieces(&before), pieces(live.level()));
            let blocks: Vec<_> = patch
                .layers
                .iter()
                .filter(|layer| layer.index == index)
                .flat_map(|layer| &layer.cells)
                .collect();
            for cell in CellRect::new(IVec2::ZERO, IVec2::splat(6))
                .cells()
                .filter(|&cell| old.get(cell) != new.get(cell))
            {
                assert!(
                    blocks.iter().any(|block| block.contains(cell)),
                    "{cell} is not in {patch:?}"
                );
            }
        }
    }
}

#[test]
fn an_art_edit_keeps_the_paths_and_patches_one_cell() {
    let mut live = LiveLevel::new(&sketch(&["aaa aaa", "S+E"]));
    let paths = live.paths().clone();
    let patch = live.reload(&sketch(&["aaa aba", "S+E"]));
    assert!(std::sync::Arc::ptr_eq(&paths, live.paths()) && !patch.touches_everything());
    let changed: Vec<_> =
        patch.layers.iter().map(|layer| (layer.index, layer.cells.clone(), layer.look)).collect();
    assert_eq!(changed, [(0, vec![CellRect::of_cell(IVec2::ONE)], false)]);
}

fn tiled_by(rule: &str, rows: &str) -> LiveLevel {
    let config = format!("[[autotile]]\nrole = \"wall\"\ntileset = \"sheet\"\n{rule}");
    let read = check(files_of(&sketch_tmx(&[rows])).with("tilewright.toml", config), "level.tmx");
    assert!(
        !read.diagnostics.iter().any(|fault| fault.code == Code::BadConfig),
        "{:?}",
        read.diagnostics
    );
    LiveLevel::new(&first_level(&read))
}

fn shown(live: &LiveLevel, x: i32, y: i32) -> Vec<(u32, Flip)> {
    live.cell(0, IVec2::new(x, y)).unwrap().shown().map(|tile| (tile.id(), tile.flip())).collect()
}

fn shown_ids(live: &LiveLevel, x: i32, y: i32) -> Vec<u32> {
    shown(live, x, y).into_iter().map(|(id, _)| id).collect()
}

#[test]
fn wall_corners_turn_clockwise_over_the_floor() {
    let (floor, corner, dead_end) = ((9, Flip::NONE), 20, 21);
    let room = tiled_by("wall_corners = { corner = 20 }", "##### #aaa# #aaa# #aaa# #####");
    for (x, y, degrees) in [(1, 1, 0), (3, 1, 90), (3, 3, 180), (1, 3, 270)] {
        assert_eq!(shown(&room, x, y), [floor, (corner, clockwise(degrees))]);
    }
    assert_eq!((shown(&room, 2, 1), shown_ids(&room, 0, 0)), (vec![floor], vec![8]));

    let cross = "##### ##a## #aaa# ##a## #####";
    let with = tiled_by("wall_corners = { corner = 20, dead_end = 21 }", cross);
    let without = tiled_by("wall_corners = { corner = 20 }", cross);
    for (x, y, degrees, first_corner) in
        [(2, 1, 0, 0), (3, 2, 90, 90), (2, 3, 180, 180), (1, 2, 270, 0)]
    {
        assert_eq!(shown(&with, x, y), [floor, (dead_end, clockwise(degrees))]);
        assert_eq!(shown(&without, x, y), [floor, (corner, clockwise(first_corner))]);
    }
    // Its neighbour to the east does not exist.
    assert_eq!(shown(&tiled_by("wall_corners = { corner = 20 }", "## #a #a"), 1, 1), [floor]);
}

#[test]
fn a_blob_has_the_47_cases_of_the_usual_table() {
    // The sums that are left when each corner needs both of its sides.
    let usual = [
        0, 1, 4, 5, 7, 16, 17, 20, 21, 23, 28, 29, 31, 64, 65, 68, 69, 71, 80, 81, 84, 85, 87, 92,
        93, 95, 112, 113, 116, 117, 119, 124, 125, 127, 193, 197, 199, 209, 213, 215, 221, 223,
        241, 245, 247, 253, 255,
    ];
    let mut live = tiled_by(&format!("blob = {:?}", Vec::from_iter(10..57)), "... .#. ...");
    for around in 0..=255u8 {
        let has = |bit: usize| around >> (bit % 8) & 1 == 1;
        for (bit, spot) in Spot::ALL.into_iter().enumerate() {
            let paint = if has(bit) { Paint::role("wall") } else { Paint::Erase };
            live.set(0, IVec2::ONE + spot.step(), &paint).unwrap();
        }
        let counts =
            |bit: &usize| has(*bit) && (bit.is_multiple_of(2) || (has(bit - 1) && has(bit + 1)));
        let sum: u32 = (0..8).filter(counts).map(|bit| 1 << bit).sum();
        assert_eq!(
            shown_ids(&live, 1, 1),
            [10 + usual.iter().position(|&case| case == sum).unwrap() as u32]
        );
    }
}

#[test]
fn a_dual_grid_has_a_tile_on_each_corner() {
    let live = tiled_by(&format!("corners = {:?}", Vec::from_iter(32..48)), "## a#");
    let pieces = &live.level().layers[0].cells().unwrap().pieces;
    let corners = CellRect::new(IVec2::ZERO, IVec2::splat(3)).cells();
    let sums: Vec<_> = corners
        .map(|corner| pieces.corners[0].get(corner).map_or(0, |tile| tile.id() - 32))
        .collect();
    let (ne, se, sw, nw) = (1, 2, 4, 8);
    assert_eq!(sums, [se, se + sw, sw, ne, nw + ne + se, nw + sw, 0, ne, nw]);
    assert_eq!((shown_ids(&live, 0, 0), shown_ids(&live, 0, 1)), (vec![32 + se], vec![9, 32 + ne]));

    let painter = Painter::new(live.level(), 0, Look::Game).unwrap();
    let quads = painter.paint(live.level(), painter.extent(), Default::default()).quads;
    assert_eq!(
        (quads.len(), quads[1].area.min, quads[8].area.max),
        (9, Vec2::splat(-8.0), Vec2::splat(40.0))
    );
}

#[test]
fn a_pattern_turns_and_mirrors_with_its_tile() {
    let rule = |more| {
        format!(
            "pattern = \"\"\"\n? p ?\n. # #\n? ? ?\n\"\"\"\nlegend = {{ p = \"path\" }}\ntile = 20\n{more}"
        )
    };
    let mirrored = |horizontal, vertical| Flip { horizontal, vertical, ..Flip::NONE };
    for (more, rows, expected) in [
        ("", ".+. .## ...", (20, Flip::NONE)),
        ("", ".+. ##. ...", (8, Flip::NONE)),
        ("flip_x = true", ".+. ##. ...", (20, mirrored(true, false))),
        ("flip_y = true", "... .## .S.", (20, mirrored(false, true))),
        ("rotate = true", "... .#+ .#.", (20, clockwise(90))),
        ("rotate = true", ".#. +#. ...", (20, clockwise(270))),
        ("rotate = true", ".+. ##. ...", (8, Flip::NONE)),
    ] {
        assert_eq!(shown(&tiled_by(&rule(more), rows), 1, 1), [expected], "{more} {rows}");
    }
}

#[test]
fn the_first_match_wins_and_can_have_a_tile_beneath() {
    let next = "\n[[autotile]]\nrole = \"wall\"\ntileset = \"sheet\"\n";
    let live = tiled_by(
        &format!(
            "pattern = \"##?\"\ntile = 20\nbeneath = 30{next}tile = 21{next}tile = 22\nover = true"
        ),
        "##",
    );
    assert_eq!((shown_ids(&live, 0, 0), shown_ids(&live, 1, 0)), (vec![21, 22], vec![30, 20, 22]));
}

#[test]
fn outside_is_what_the_rule_says() {
    // A wall between two walls, and a wall after a gap.
    for (outside, expected) in [
        ("\"empty\"", [[8, 8], [21, 8]]),
        ("\"nearest\"", [[20, 20], [8, 8]]),
        ("{ role = \"solid\" }", [[20, 20], [8, 8]]),
        ("\"no_match\"", [[8, 8], [8, 8]]),
    ] {
        for ((pattern, tile), expected) in [("###", 20), (".#?", 21)].into_iter().zip(expected) {
            let live = tiled_by(
                &format!("pattern = \"{pattern}\"\ntile = {tile}\noutside = {outside}"),
                "##",
            );
            assert_eq!([0, 1].map(|x| shown_ids(&live, x, 0)[0]), expected, "{outside} {pattern}");
        }
    }
    let along_an_empty_edge =
        tiled_by("pattern = \"#.?\"\ntile = 20\noutside = { role = \"wall\" }", "...");
    assert_eq!([0, 1].map(|x| shown_ids(&along_an_empty_edge, x, 0)), [vec![20], vec![]]);
}

#[test]
fn variants_follow_their_weights_and_the_seed() {
    let rows = vec!["#".repeat(100); 100].join(" ");
    let picks = |seed| {
        let live = tiled_by(
            &format!(
                "tile = [20, {{ tile = 21, weight = 3 }}, {{ tile = 22, weight = 0 }}]\nseed = {seed}"
            ),
            &rows,
        );
        live.level()
            .header
            .cells
            .cells()
            .map(|cell| shown_ids(&live, cell.x, cell.y)[0])
            .collect::<Vec<_>>()
    };
    let count = |id| picks(1).into_iter().filter(|&picked| picked == id).count();
    assert!((2350..2650).contains(&count(20)) && count(20) + count(21) == 10_000, "{}", count(20));
    assert!(picks(1) == picks(1) && picks(1) != picks(2));
}

#[test]
fn rules_from_code_come_first_and_outlast_a_reload() {
    let mut live = LiveLevel::new(&sketch(&["#a"]));
    let rule = |tile: u32| {
        AutotileRule::new("wall", "sheet", Tiling::Pattern(Pattern::new("?#.", &[], tile).unwrap()))
    };
    assert!(live.set_rules(vec![rule(20)]).unwrap().touches_everything());
    live.reload(&sketch(&["##"]));
    assert_eq!([0, 1].map(|x| shown_ids(&live, x, 0)), [[34], [20]]);
    assert!(matches!(live.set_rules(vec![rule(64)]), Err(EditError::BadRule(_))));
    live.set_rules(Vec::new()).unwrap();
    assert_eq!(shown_ids(&live, 1, 0), [40]);
}
