use tilewright_generate::{Materials, Maze, MazeMode};

use super::*;

/// The rule of the walk: the new cell and the five beside and ahead of it are uncarved.
fn has_room(floor: &Set, size: UVec2, from: IVec2) -> bool {
    SIDES.into_iter().any(|step| {
        let (new, side) = (from + step, IVec2::new(step.y, step.x));
        let around = [IVec2::ZERO, side, -side, step, step + side, step - side];
        let inside = new.min_element() >= 1 && new.cmple(size.as_ivec2()).all();
        inside && around.iter().all(|&offset| !floor.contains(&(new + offset)))
    })
}

#[test]
fn a_filled_maze_is_a_tree_that_leaves_no_room() {
    for (seed, size, start) in cases(1) {
        let level = Maze { seed, size, start, ..Maze::default() }.generate().unwrap();
        let floor = floor(&level, size);
        assert_connected_with_a_way_to_the_far_end(&level, &floor, start);
        assert_eq!((loops(&floor), open_blocks(&floor, 2)), (0, 0), "{seed}");
        assert!(floor.iter().all(|&cell| !has_room(&floor, size, cell)), "{seed}");
    }
}

#[test]
fn a_corridor_never_forks_and_ends_where_it_is_stuck() {
    for (seed, size, start) in cases(1) {
        let maze = Maze { seed, size, start, mode: MazeMode::Corridor, ..Maze::default() };
        let level = maze.generate().unwrap();
        let (floor, way) = (floor(&level, size), walked(&level));
        assert_eq!(Set::from_iter(way.clone()), floor);
        assert_eq!((loops(&floor), open_blocks(&floor, 2)), (0, 0), "{seed}");
        assert!(!has_room(&floor, size, *way.last().unwrap()), "{seed}");
    }
}

#[test]
fn the_first_step_goes_each_way_as_often() {
    let mut counts = HashMap::<IVec2, u32>::new();
    for seed in 0..400 {
        let maze =
            Maze { seed, start: UVec2::splat(2), mode: MazeMode::Corridor, ..Maze::default() };
        *counts.entry(walked(&maze.generate().unwrap())[1]).or_default() += 1;
    }
    // 100 each, with a standard deviation of 8.7.
    assert!(
        counts.len() == 4 && counts.values().all(|count| count.abs_diff(100) < 35),
        "{counts:?}"
    );
}

/// Recorded once. If it fails, players' saved seeds give other levels.
#[test]
fn seeds_keep_their_mazes() {
    let drawn = |seed| drawing(&Maze { seed, ..Maze::default() }.generate().unwrap());
    assert_eq!(
        [drawn(1), drawn(u64::MAX)],
        [
            "####### #.##..# #..##.# ##....# #####.# #.....# #######",
            "####### #.#.#.# #.#...# #.###.# #.....# #.#.#.# #######"
        ]
    );
}

#[test]
fn tile_size_and_scale_make_it_larger() {
    let materials = Materials { scale: Some(3), ..Materials::default() };
    let plain = Maze::default().generate().unwrap();
    let level = Maze { tile_size: 10, materials, ..Maze::default() }.generate().unwrap();
    assert_eq!(level.header.bounds.size().as_ivec2(), IVec2::splat(7 * 3 * 10));
    let (small, large) = (cells(&plain, "ground", "floor"), cells(&level, "ground", "floor"));
    assert!(large.len() == 9 * small.len() && large.iter().all(|cell| small.contains(&(cell / 3))));
    assert_eq!(walked(&level).len() - 1, 3 * (walked(&plain).len() - 1));
}

#[test]
fn impossible_settings_say_why() {
    let sized = |x, y| Maze { size: UVec2::new(x, y), ..Maze::default() };
    let scaled = |scale| Materials { scale: Some(scale), ..Materials::default() };
    for (maze, words) in [
        (sized(0, 5), "0x5 has no room"),
        (sized(1, 1), "1x1 has no room"),
        (sized(4095, 4095), "4097x4097 is past the limit"),
        (sized(u32::MAX, u32::MAX), "past the limit"),
        (Maze { start: UVec2::new(0, 5), ..Maze::default() }, "0,5 lies outside the grid of 5x5"),
        (Maze { tile_size: 0, ..Maze::default() }, "between 1 and 256"),
        (Maze { track: true, ..sized(7, 30) }, "at least 8x8"),
        (Maze { materials: scaled(0), ..Maze::default() }, "at least 1"),
        (Maze { materials: scaled(u32::MAX), ..Maze::default() }, "past the limit"),
    ] {
        let message = refusal(maze.generate());
        assert!(message.contains(words), "{message}");
    }
}
