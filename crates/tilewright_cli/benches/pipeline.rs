//! Each step from a file to a picture or another file, on each kind of field. The larger size has
//! ten times the cells.

use std::{fs, path::Path, sync::Arc, time::Duration};

use divan::Bencher;
use tilewright_draw::{Decoder, Images, Look, Painter, Scene, SceneOptions, View};
use tilewright_export::{Change, rewrite};
use tilewright_import::{Import, Levels, Memory, block_on, import};
use tilewright_level::{CellRect, Editor, IVec2, Level, Patch, PixelRect, Vec2};
use tilewright_rules::LiveLevel;
use tilewright_tests::{ROAD_RULES, Strain, field_ldtk, files_of, first_level};

const SIDES: [u32; 2] = [256, 810];

fn main() {
    divan::Divan::default().sample_count(10).config_with_args().main();
}

fn read(files: &mut Memory, name: &str) -> Import {
    block_on(import(files, Path::new(name), Levels::All))
}

fn versions(strain: Strain, side: u32) -> [Arc<Level>; 2] {
    let mut files = strain.files(side).with("tilewright.toml", ROAD_RULES);
    ["level.tmx", "edited.tmx"].map(|name| first_level(&read(&mut files, name)))
}

fn with_images(strain: Strain, side: u32) -> (Arc<Level>, Images) {
    let [level, _] = versions(strain, side);
    let images = Decoder::default().decode(&level.definitions, &mut Vec::new());
    (level, images)
}

fn painters(level: &Level) -> Vec<Painter> {
    (0..level.layers.len()).filter_map(|layer| Painter::new(level, layer, Look::Game)).collect()
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn import_tmx<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let mut files = strain.files(SIDE);
    bencher.bench_local(|| read(&mut files, "level.tmx"));
}

#[divan::bench(consts = SIDES)]
fn import_ldtk<const SIDE: u32>(bencher: Bencher) {
    let mut files = files_of("").with("game.ldtk", field_ldtk(SIDE));
    bencher.bench_local(|| read(&mut files, "game.ldtk"));
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn check<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let read = read(&mut strain.files(SIDE), "level.tmx");
    bencher.bench_local(|| tilewright_check::check_levels(read.clone()));
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn autotile<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let [level, _] = versions(strain, SIDE);
    bencher.bench_local(|| LiveLevel::new(&level));
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn compare<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let [old, new] = versions(strain, SIDE);
    bencher.bench_local(|| Patch::between(&old, &new));
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn take_on_a_save<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let versions = versions(strain, SIDE);
    let (mut live, mut saves) = (LiveLevel::new(&versions[1]), versions.iter().cycle());
    bencher.bench_local(|| live.reload(saves.next().unwrap()));
}

/// For 640×360 pixels.
#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn draw_lists<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let [level, _] = versions(strain, SIDE);
    let view = PixelRect::new(level.header.bounds.center(), Vec2::new(640.0, 360.0));
    let paint = |painter: &Painter| painter.paint(&level, view, Duration::ZERO);
    let painters = painters(&level);
    bencher.bench_local(|| Vec::from_iter(painters.iter().map(paint)));
}

/// All of it, with a texel for each 16×16 pixels.
#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn reduce<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let (level, images) = with_images(strain, SIDE);
    let texels = CellRect::new(IVec2::ZERO, level.header.bounds.size().as_ivec2() / 16);
    let reduce = |painter: Painter| painter.reduce(&level, &images, texels, 4, Duration::ZERO);
    bencher.bench_local(|| Vec::from_iter(painters(&level).into_iter().map(reduce)));
}

/// For 1920×1080 pixels.
#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn render<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let ((level, images), mut scene) = (with_images(strain, SIDE), Scene::default());
    scene.add_level(&level, &images, Vec2::ZERO, &SceneOptions::default());
    let pixels = CellRect::new(IVec2::new(-960, -540), IVec2::new(1920, 1080));
    bencher.bench_local(|| {
        scene.render(View { origin: level.header.bounds.center(), scale: 1.0, pixels })
    });
}

#[divan::bench(consts = SIDES, args = Strain::ALL)]
fn export<const SIDE: u32>(bencher: Bencher, strain: Strain) {
    let (folder, [before, _]) = (tempfile::tempdir().unwrap(), versions(strain, SIDE));
    let [file, out] = ["level.tmx", "out.tmx"].map(|name| folder.path().join(name));
    fs::write(&file, &strain.versions(SIDE)[0]).unwrap();
    let live = LiveLevel::new(&before);
    let changes = [Change { before: &before, after: live.level() }];
    bencher.bench_local(|| rewrite(Editor::Tiled, &file, &changes, &out).unwrap());
}
