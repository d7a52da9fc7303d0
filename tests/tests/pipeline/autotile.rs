use tilewright_level::{CellRect, Flip, IVec2, Level};
use tilewright_rules::LiveLevel;
use tilewright_tests::sketch;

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
