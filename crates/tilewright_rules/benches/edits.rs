//! One run-time edit on a small and on a large level, and whole levels, for each kind of rule.

use divan::Bencher;
use tilewright_import::{Disk, Memory, block_on, import_with_rule_maps};
use tilewright_level::{CellRect, IVec2, Level};
use tilewright_rules::{LiveLevel, Paint, with_fresh_auto_layers};
use tilewright_tests::{check, corpus, dig_levels, first_level, repeated_level};

/// The samples with the most rules, layers and stamps.
const SAMPLES: [&str; 6] = [
    "AutoLayers_3_Mosaic",
    "AutoLayers_5_Advanced",
    "AutoLayers_6_OptionalRules",
    "AutoLayers_7_Biomes",
    "Typical_2D_platformer_example",
    "WorldMap_GridVania_layout",
];

fn main() {
    divan::main();
}

/// Each edit changes a random cell within `reach` of the top left.
fn edit_within(bencher: Bencher, reach: i32, level: &Level, layer: usize, paints: [Paint; 2]) {
    let (mut live, mut random) = (LiveLevel::new(level), fastrand::Rng::with_seed(1));
    bencher.bench_local(|| {
        let cell = IVec2::new(random.i32(0..reach), random.i32(0..reach));
        paints
            .iter()
            .map(|paint| live.set(layer, cell, paint).unwrap())
            .find(|patch| !patch.is_empty())
    });
}

fn sample(name: &str, side: i32) -> Option<Level> {
    Some(repeated_level(&corpus()?.join(format!("ldtk/app/extraFiles/samples/{name}.ldtk")), side))
}

#[divan::bench(consts = [64, 1024], args = SAMPLES, sample_count = 500, sample_size = 10)]
fn ldtk_edit<const SIDE: i32>(bencher: Bencher, name: &str) {
    edit_sample(bencher, name, SIDE, SIDE);
}

/// The same edits as on 64×64, which leaves out the cost of reaching cold memory.
#[divan::bench(args = SAMPLES, sample_count = 500, sample_size = 10)]
fn ldtk_edit_in_a_corner_of_1024(bencher: Bencher, name: &str) {
    edit_sample(bencher, name, 1024, 64);
}

fn edit_sample(bencher: Bencher, name: &str, side: i32, reach: i32) {
    let Some(level) = sample(name, side) else { return };
    let sources = level.layers.iter().filter_map(|layer| layer.cells()?.auto.as_ref());
    let busiest = sources.max_by_key(|auto| auto.rules.len()).unwrap();
    edit_within(
        bencher,
        reach,
        &level,
        level.index_of(&busiest.source).unwrap(),
        [Paint::Value(1), Paint::Erase],
    );
}

#[divan::bench(args = SAMPLES, sample_count = 3)]
fn ldtk_whole_1024(bencher: Bencher, name: &str) {
    let Some(level) = sample(name, 1024) else { return };
    bencher.bench_local(|| with_fresh_auto_layers(&level));
}

fn text_cave(side: usize) -> Level {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |_| {
        (0..side).map(|_| if random.bool() { '#' } else { '.' }).chain(['\n']).collect::<String>()
    };
    let text: String = (0..side).map(row).collect();
    Level::clone(&first_level(&check(Memory::default().with("a.txt", text), "a.txt")))
}

#[divan::bench(args = [64, 1024], sample_count = 500, sample_size = 10)]
fn neighbour_edit(bencher: Bencher, side: usize) {
    edit_within(bencher, side as i32, &text_cave(side), 0, ["wall", "floor"].map(Paint::role));
}

#[divan::bench(sample_count = 5)]
fn neighbour_whole_1024(bencher: Bencher) {
    let level = text_cave(1024);
    bencher.bench_local(|| LiveLevel::new(&level));
}

/// A Tiled map, repeated to a square.
fn repeated_map(map: &Level, side: i32) -> Level {
    let (mut level, area) = (map.clone(), CellRect::new(IVec2::ZERO, IVec2::splat(side)));
    level.header.set_cells(area);
    for cells in level.layers.iter_mut().filter_map(|layer| layer.cells_mut()) {
        let (size, tiles) = (std::mem::replace(&mut cells.area, area).size(), cells.tiles.clone());
        area.cells().for_each(|cell| cells.tiles.set(cell, tiles.get(cell % size)));
    }
    level
}

fn tiled_cave(side: i32) -> Level {
    repeated_map(&first_level(&check(Disk::default(), dig_levels().join("cave.tmx"))), side)
}

#[divan::bench(args = [64, 1024], sample_count = 500, sample_size = 10)]
fn terrain_edit(bencher: Bencher, side: i32) {
    edit_within(bencher, side, &tiled_cave(side), 0, ["wall", "floor"].map(Paint::terrain));
}

#[divan::bench(sample_count = 3)]
fn terrain_whole_1024(bencher: Bencher) {
    let level = tiled_cave(1024);
    bencher.bench_local(|| {
        LiveLevel::new(&level).fill(0, level.header.cells, &Paint::terrain("floor"))
    });
}

fn sewers(side: i32) -> Option<Level> {
    let file = corpus()?.join("tiled/examples/sewer_automap/sewers.tmx");
    Some(repeated_map(
        &first_level(&block_on(import_with_rule_maps(&mut Disk::default(), &file))),
        side,
    ))
}

#[divan::bench(args = [64, 1024], sample_count = 100, sample_size = 10)]
fn automap_around_a_cell(bencher: Bencher, side: i32) {
    let Some(level) = sewers(side) else { return };
    let (mut live, mut random) = (LiveLevel::new(&level), fastrand::Rng::with_seed(1));
    live.automap(None, 0).unwrap();
    bencher.bench_local(|| {
        live.automap(
            Some(CellRect::of_cell(IVec2::new(random.i32(0..side), random.i32(0..side)))),
            0,
        )
    });
}

#[divan::bench(sample_count = 3)]
fn automap_whole_1024(bencher: Bencher) {
    let Some(level) = sewers(1024) else { return };
    bencher.bench_local(|| LiveLevel::new(&level).automap(None, 0));
}
