use tilewright_generate::{Dungeon, Maze};

use super::*;

#[test]
fn all_floor_is_connected_whatever_the_settings() {
    for (seed, size, start) in cases(1) {
        let mut random = fastrand::Rng::with_seed(seed);
        let min_room = random.u32(2..6);
        let dungeon = Dungeon {
            seed,
            size,
            start,
            min_room,
            max_room: min_room + random.u32(..9),
            room_percent: random.u32(..=100),
            loop_percent: random.u32(..=100) * random.u32(..2),
            ..Dungeon::default()
        };
        let level = dungeon.generate().unwrap();
        assert_connected_with_a_way_to_the_far_end(&level, &floor(&level, size), start);
    }
}

#[test]
fn without_rooms_and_loops_it_is_the_maze() {
    let dungeon = Dungeon { seed: 3, room_percent: 0, loop_percent: 0, ..Dungeon::default() };
    let maze = Maze { seed: 3, size: dungeon.size, ..Maze::default() };
    assert_eq!(drawing(&dungeon.generate().unwrap()), drawing(&maze.generate().unwrap()));
}

#[test]
fn rooms_cover_their_share() {
    let size = UVec2::splat(100);
    let dungeon =
        Dungeon { size, room_percent: 25, min_room: 5, max_room: 5, ..Dungeon::default() };
    // A quarter of 100×100 cells, in rooms of 25. A door can widen one by chance.
    let rooms = open_blocks(&floor(&dungeon.generate().unwrap(), size), 5);
    assert!((100..105).contains(&rooms), "{rooms}");
}

#[test]
fn the_share_of_loops_is_that_of_the_walls_between_two_cells() {
    let size = UVec2::splat(150);
    let with = |loop_percent| {
        let dungeon = Dungeon { size, room_percent: 0, loop_percent, ..Dungeon::default() };
        floor(&dungeon.generate().unwrap(), size)
    };
    let maze = with(0);
    let is_between = |cell: IVec2| {
        let sides = Vec::from_iter(neighbours(&maze, cell));
        !maze.contains(&cell) && sides.len() == 2 && sides[0] + sides[1] == 2 * cell
    };
    let all = tilewright_level::CellRect::new(IVec2::ONE, size.as_ivec2());
    let walls = all.cells().filter(|&cell| is_between(cell)).count() as f64;
    let joined = with(10);
    assert!(joined.is_superset(&maze) && open_blocks(&joined, 2) == 0);
    // A little under the share, since a wall beside an opened one stays.
    let share = loops(&joined) as f64 / walls;
    assert!((0.08..0.11).contains(&share), "{share}");
}

/// Recorded once. If it fails, players' saved seeds give other levels.
#[test]
fn seeds_keep_their_dungeons() {
    let dungeon = Dungeon { seed: 2, size: UVec2::new(14, 8), max_room: 4, ..Dungeon::default() };
    assert_eq!(
        drawing(&dungeon.generate().unwrap()),
        "################ #..##...#.###### ##.#..#........# ##.##.##.##....# #...####.##....# \
         ###......##....# #.###....#####.# #..##......###.# ##.......#.....# ################"
    );
}

#[test]
fn impossible_settings_say_why() {
    for (dungeon, words) in [
        (Dungeon { loop_percent: 101, ..Dungeon::default() }, "loops has to lie between 0 and 100"),
        (Dungeon { room_percent: 101, ..Dungeon::default() }, "rooms has to lie between 0 and 100"),
        (Dungeon { min_room: 10, ..Dungeon::default() }, "they are 10 and 9"),
        (Dungeon { min_room: 0, ..Dungeon::default() }, "they are 0 and 9"),
    ] {
        let message = refusal(dungeon.generate());
        assert!(message.contains(words), "{message}");
    }
}
