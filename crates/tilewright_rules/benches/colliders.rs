//! Collision shapes of a whole level, and after one edit of a small and of a large one.

use std::sync::Arc;

use divan::Bencher;
use tilewright_level::{IVec2, Level};
use tilewright_rules::{Colliders, CollisionSettings, LiveLevel, Paint, Solids};
use tilewright_tests::{check, field_tmx, files_of, first_level};

const BOTH: [Solids; 2] = [Solids::Outlines, Solids::Rectangles];

fn main() {
    divan::main();
}

fn field(side: u32) -> Arc<Level> {
    first_level(&check(files_of(&field_tmx(side)), "level.tmx"))
}

fn build(level: &Level, solids: Solids) -> Colliders {
    Colliders::new(level, CollisionSettings { solids, ..CollisionSettings::default() })
}

#[divan::bench(args = BOTH, sample_count = 10)]
fn all_of_1024(bencher: Bencher, solids: Solids) {
    let level = field(1024);
    bencher.bench_local(|| build(&level, solids));
}

/// A random cell becomes a wall, or stops being one. The edit itself is counted too.
#[divan::bench(consts = [64, 1024], args = BOTH, sample_count = 500)]
fn one_edit<const SIDE: i32>(bencher: Bencher, solids: Solids) {
    let mut live = LiveLevel::new(&field(SIDE as u32));
    let (mut colliders, mut random) = (build(live.level(), solids), fastrand::Rng::with_seed(1));
    let paints = [Paint::role("wall"), Paint::Erase];
    bencher.bench_local(|| {
        let cell = IVec2::new(random.i32(0..SIDE), random.i32(0..SIDE));
        let mut patches = paints.iter().map(|paint| live.set("walls", cell, paint).unwrap());
        let patch = patches.find(|patch| !patch.is_empty()).unwrap();
        colliders.update(live.level(), &patch)
    });
}
