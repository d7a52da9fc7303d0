//! From settings to a level in play, in built-in art.

use tilewright_generate::{Dungeon, Maze, Terrain};
use tilewright_level::UVec2;
use tilewright_rules::LiveLevel;

fn main() {
    divan::main();
}

fn dungeon(side: u32) -> Dungeon {
    Dungeon { seed: divan::black_box(1), size: UVec2::splat(side), ..Dungeon::default() }
}

#[divan::bench(sample_count = 20, args = [64, 1024])]
fn dungeon_generated(side: u32) -> tilewright_level::Level {
    dungeon(side).generate().unwrap()
}

#[divan::bench(sample_count = 20, args = [64, 1024])]
fn dungeon_generated_and_autotiled(side: u32) -> LiveLevel {
    LiveLevel::new(&dungeon(side).generate().unwrap())
}

#[divan::bench(sample_count = 20, args = [64, 1024])]
fn track_generated_and_autotiled(side: u32) -> LiveLevel {
    let maze = Maze { size: UVec2::splat(side), track: true, ..Maze::default() };
    LiveLevel::new(&maze.generate().unwrap())
}

#[divan::bench(sample_count = 20, args = [150, 15_000])]
fn terrain_generated_and_autotiled(width: u32) -> LiveLevel {
    LiveLevel::new(&Terrain { width, ..Terrain::default() }.generate().unwrap())
}
