//! The generators' properties, over many seeds and sizes.

mod dungeon;
mod maze;
mod terrain;
mod track;

use std::collections::{HashMap, HashSet, VecDeque};

use tilewright_level::{IVec2, Level, UVec2};
use tilewright_rules::{LiveLevel, cells_with_role};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

type Set = HashSet<IVec2>;

/// Seeds, each with a size of at least `least` a side and a start within it.
fn cases(least: u32) -> impl Iterator<Item = (u64, UVec2, UVec2)> {
    let mut random = fastrand::Rng::with_seed(8);
    let cases = (0..300).map(move |case| {
        let most = least + [0, 3, 30][case % 3];
        let size = UVec2::new(random.u32(least..=most), random.u32(least..=most));
        (random.u64(..), size, UVec2::new(random.u32(..size.x), random.u32(..size.y)))
    });
    cases.filter(|(_, size, _)| size.element_product() > 1)
}

fn cells(level: &Level, layer: &str, role: &str) -> Set {
    cells_with_role(level, level.layer(layer).unwrap(), &role.into()).into_iter().collect()
}

/// The floor, once it is known that walls fill the rest and lie all around.
fn floor(level: &Level, size: UVec2) -> Set {
    let (floor, walls) = (cells(level, "ground", "floor"), cells(level, "ground", "wall"));
    let all = level.header.cells;
    assert_eq!(all.size(), size.as_ivec2() + 2);
    assert!(all.cells().all(|cell| floor.contains(&cell) != walls.contains(&cell)));
    assert!(floor.iter().all(|&cell| all.grown(-1).contains(cell)));
    floor
}

fn neighbours(floor: &Set, cell: IVec2) -> impl Iterator<Item = IVec2> {
    SIDES.map(|side| cell + side).into_iter().filter(|next| floor.contains(next))
}

fn distances(floor: &Set, start: IVec2) -> HashMap<IVec2, usize> {
    let (mut found, mut queue) = (HashMap::new(), VecDeque::from([(start, 0)]));
    while let Some((cell, distance)) = queue.pop_front() {
        if let std::collections::hash_map::Entry::Vacant(entry) = found.entry(cell) {
            entry.insert(distance);
            queue.extend(neighbours(floor, cell).map(|next| (next, distance + 1)));
        }
    }
    found
}

/// Of connected floor: its joins beyond those of a tree.
fn loops(floor: &Set) -> usize {
    floor.iter().map(|&cell| neighbours(floor, cell).count()).sum::<usize>() / 2 + 1 - floor.len()
}

fn open_blocks(floor: &Set, side: i32) -> usize {
    let block = |&corner: &IVec2| tilewright_level::CellRect::new(corner, IVec2::splat(side));
    floor.iter().filter(|cell| block(cell).cells().all(|cell| floor.contains(&cell))).count()
}

/// The cells that an enemy passes from the only start to an end.
fn walked(level: &Level) -> Vec<IVec2> {
    let live = LiveLevel::new(level);
    let [start] = live.paths().starts() else { panic!("there has to be one start") };
    live.paths().route(*start).map(|step| step.place.cell).collect()
}

/// All floor is connected, and enemies take a shortest way to the farthest of it.
fn assert_connected_with_a_way_to_the_far_end(level: &Level, floor: &Set, start: UVec2) {
    let start = start.as_ivec2() + 1;
    let (distances, way) = (distances(floor, start), walked(level));
    assert_eq!(distances.len(), floor.len());
    assert_eq!(way[0], start);
    assert_eq!(Some(&(way.len() - 1)), distances.values().max());
    assert!(way.iter().enumerate().all(|(steps, cell)| distances.get(cell) == Some(&steps)));
    assert_eq!(cells(level, "path", "path").len(), way.len());
}

fn drawing(level: &Level) -> String {
    let (walls, area) = (cells(level, "ground", "wall"), level.header.cells);
    let symbol = |cell| if walls.contains(&cell) { '#' } else { '.' };
    let row = |y| (0..area.max.x).map(|x| symbol(IVec2::new(x, y))).collect::<String>();
    Vec::from_iter((0..area.max.y).map(row)).join(" ")
}

fn refusal(result: Result<Level, tilewright_generate::GenerateError>) -> String {
    result.map(|level| level.header.cells).unwrap_err().to_string()
}
