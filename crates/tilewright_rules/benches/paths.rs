//! Routes, the question before a tower, and walkers. `cargo bench -p tilewright_rules --bench paths`.

use std::sync::Arc;

use divan::Bencher;
use tilewright_level::{CellRect, IVec2, Level};
use tilewright_rules::{Crowd, Forks, LiveLevel, Paths, Walker};
use tilewright_tests::sketch_with;

fn main() {
    divan::main();
}

/// From the top left to the bottom right.
fn level(side: usize, tile: impl FnMut(IVec2) -> char) -> Arc<Level> {
    let area = CellRect::new(IVec2::ZERO, IVec2::splat(side as i32));
    let mut cells = Vec::from_iter(area.cells().map(tile));
    (cells[0], cells[side * side - 1]) = ('S', 'E');
    sketch_with(&[&Vec::from_iter(cells.chunks(side).map(String::from_iter)).join(" ")], "")
}

fn open_field(side: usize) -> Arc<Level> {
    level(side, |_| '+')
}

/// A fifth is rock, and a fifth fast or slow.
fn rough_field(side: usize) -> Arc<Level> {
    let mut random = fastrand::Rng::with_seed(1);
    level(side, |cell| {
        if cell.min_element() == 0 { '+' } else { b"..FL++++++"[random.usize(..10)].into() }
    })
}

/// Walls with one gap each, at alternate sides, so the way winds through the whole field.
fn switchbacks(side: usize) -> Arc<Level> {
    let last = side as i32 - 1;
    level(side, |cell| match (cell.y % 8, cell.x) {
        _ if cell.y == last => '+',
        (3, x) if x != last => '.',
        (7, x) if x != 0 => '.',
        _ => '+',
    })
}

fn length(paths: &Paths, forks: Forks) -> usize {
    let steps = paths.route_of(paths.starts()[0], forks, 0).count();
    assert!(steps > 0);
    steps
}

#[divan::bench(args = [128, 1024], sample_count = 20)]
fn routes_in_an_open_field(bencher: Bencher, side: usize) {
    let level = open_field(side);
    bencher.bench_local(|| length(&Paths::new(&level), Forks::Shortest));
}

#[divan::bench(args = [Forks::Shortest, Forks::Quickest, Forks::Alternate], sample_count = 10)]
fn routes_in_a_rough_field_of_1024(bencher: Bencher, forks: Forks) {
    let level = rough_field(1024);
    bencher.bench_local(|| length(&Paths::new(&level), forks));
}

#[divan::bench(args = [128, 1024], sample_count = 20)]
fn block_and_route_again(bencher: Bencher, side: usize) {
    let (mut level, mut random) = (LiveLevel::new(&open_field(side)), fastrand::Rng::with_seed(1));
    bencher.bench_local(|| {
        level
            .block(0, IVec2::new(random.i32(2..side as i32 - 2), random.i32(2..side as i32 - 2)))
            .unwrap();
        length(level.paths(), Forks::Shortest)
    });
}

fn crowd(paths: &Paths, count: usize) -> Vec<Walker> {
    let (mut walker, route) =
        (Walker::new(paths, paths.starts()[0]), length(paths, Forks::Shortest));
    let mut walkers = Vec::from_iter((0..count).map(|_| {
        walker.advance(paths, 1.0, route as f64 * 0.7 / count as f64, |_| {});
        walker.clone()
    }));
    fastrand::Rng::with_seed(1).shuffle(&mut walkers);
    walkers
}

/// With 200 enemies under way, for a tower of 2×2 cells.
fn ask(
    bencher: Bencher,
    level: &Level,
    cuts: bool,
    mut corner: impl FnMut(&mut fastrand::Rng) -> IVec2,
) {
    let (level, mut random) = (LiveLevel::new(level), fastrand::Rng::with_seed(1));
    let walkers = crowd(level.paths(), 200);
    bencher.bench_local(|| {
        let tower = CellRect::new(corner(&mut random), IVec2::splat(2));
        assert!(level.would_cut_off(0, tower, &walkers).unwrap().is_some() || !cuts);
    });
}

#[divan::bench(args = [128, 1024])]
fn would_cut_off_in_an_open_field(bencher: Bencher, side: i32) {
    ask(bencher, &open_field(side as usize), false, |random| {
        IVec2::new(random.i32(2..side - 3), random.i32(2..side - 3))
    });
}

#[divan::bench(args = [128, 1024])]
fn would_cut_off_in_a_rough_field(bencher: Bencher, side: i32) {
    ask(bencher, &rough_field(side as usize), false, |random| {
        IVec2::new(random.i32(2..side - 3), random.i32(2..side - 3))
    });
}

/// The worst case: the answer is yes, and nearly all of the field lies behind the gap.
#[divan::bench(args = [128, 1024])]
fn would_cut_off_at_the_first_gap(bencher: Bencher, side: i32) {
    ask(bencher, &switchbacks(side as usize), true, |_| IVec2::new(side - 2, 2));
}

#[divan::bench(sample_count = 500)]
fn tick_of_100_000_walkers(bencher: Bencher) {
    let paths = Paths::new(&switchbacks(128));
    let mut walkers = crowd(&paths, 100_000);
    bencher.bench_local(|| {
        walkers.iter_mut().for_each(|walker| walker.advance(&paths, 3.0, 1.0 / 64.0, |_| {}))
    });
}

#[divan::bench(sample_count = 20)]
fn route_100_000_walkers_again(bencher: Bencher) {
    let mut level = LiveLevel::new(&switchbacks(128));
    let (mut walkers, mut column) = (crowd(level.paths(), 100_000), 10..);
    bencher.bench_local(|| {
        level.block(0, IVec2::new(column.next().unwrap(), 125)).unwrap();
        walkers.iter_mut().for_each(|walker| walker.follow(level.paths()));
    });
}

#[divan::bench(sample_count = 20)]
fn sort_100_000_walkers_and_ask_for_200_towers(bencher: Bencher) {
    let walkers = crowd(&Paths::new(&switchbacks(128)), 100_000);
    bencher.bench_local(|| {
        let crowd = Crowd::new(32.0, walkers.iter().enumerate());
        (0..200)
            .map(|tower| {
                crowd.within(IVec2::new(tower % 20 * 100, tower / 20 * 200).as_vec2(), 64.0).count()
            })
            .sum::<usize>()
    });
}
