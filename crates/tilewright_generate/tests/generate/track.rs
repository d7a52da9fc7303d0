use tilewright_generate::{Dungeon, MIN_TRACK_SIDE, Materials, Maze, MazeMode};

use super::*;

/// Enemies pass every marker once, and meet their own way just under the middle of each bridge.
fn assert_crosses_itself(level: &Level) {
    let (road, bridges) = (cells(level, "path", "path"), cells(level, "bridge", "path"));
    let (way, floor) = (walked(level), cells(level, "ground", "floor"));
    assert_eq!(way.len(), road.len() + bridges.len());
    let crossings = road.intersection(&bridges).count();
    assert!(crossings > 0);
    assert_eq!(
        (way.len() - Set::from_iter(way.clone()).len(), bridges.len()),
        (crossings, 3 * crossings)
    );
    assert!(way.iter().all(|cell| floor.contains(cell)));
    assert_eq!(distances(&floor, way[0]).len(), floor.len());
}

#[test]
fn a_track_crosses_itself_in_every_grid_that_is_allowed() {
    for (seed, size, start) in cases(MIN_TRACK_SIDE) {
        let mode = [MazeMode::Filled, MazeMode::Corridor][(seed % 2) as usize];
        let materials = Materials { scale: Some(1 + (seed % 3) as u32), ..Materials::default() };
        let maze = Maze { seed, size, start, mode, track: true, materials, ..Maze::default() };
        assert_crosses_itself(&maze.generate().unwrap());
        let dungeon = Dungeon { seed, size, start, track: true, ..Dungeon::default() };
        assert_crosses_itself(&dungeon.generate().unwrap());
    }
}

/// Recorded once. If it fails, players' saved seeds give other levels.
#[test]
fn seeds_keep_their_tracks() {
    let maze = Maze { seed: 5, size: UVec2::splat(9), track: true, ..Maze::default() };
    assert_eq!(
        drawing(&maze.generate().unwrap()),
        "########### #.#...#...# #.#.#.#.#.# #.#.....#.# #.###.###.# #...#.#...# ###.#.#.### \
         #...#.#.#.# #.###.#.#.# #.....#...# ###########"
    );
}
