//! The Bevy-free crates, beside the parsers that they are built on.

use std::{io::Cursor, path::Path};

use divan::Bencher;
use tilewright_import::{Levels, block_on, import};
use tilewright_rules::LiveLevel;
use tilewright_tests::{ROAD_RULES, check, field_ldtk, field_tmx, files_of, first_level};

fn main() {
    divan::main();
}

#[divan::bench(args = [64, 1024], sample_count = 20)]
fn import_tmx(bencher: Bencher, side: u32) {
    let mut files = files_of(&field_tmx(side));
    bencher.bench_local(|| {
        first_level(&block_on(import(&mut files, "level.tmx".as_ref(), Levels::All)))
    });
}

#[divan::bench(args = [64, 1024], sample_count = 20)]
fn import_tmx_with_tiled_alone(bencher: Bencher, side: u32) {
    let tmx = field_tmx(side).into_bytes();
    let read = |_: &Path| std::io::Result::Ok(Cursor::new(tmx.clone()));
    bencher.bench_local(|| tiled::Loader::with_reader(read).load_tmx_map("level.tmx").unwrap());
}

#[divan::bench(args = [64, 512], sample_count = 20)]
fn import_ldtk(bencher: Bencher, side: u32) {
    let mut files = files_of("").with("game.ldtk", field_ldtk(side));
    bencher.bench_local(|| {
        first_level(&block_on(import(&mut files, "game.ldtk".as_ref(), Levels::All)))
    });
}

#[divan::bench(args = [64, 512], sample_count = 20)]
fn import_ldtk_with_ldtk_rust_alone(bencher: Bencher, side: u32) {
    #[derive(serde::Deserialize)]
    struct Project {
        levels: Vec<Level>,
    }
    #[derive(serde::Deserialize)]
    struct Level {
        #[serde(rename = "layerInstances")]
        layers: Vec<ldtk_rust::LayerInstance>,
    }
    let json = field_ldtk(side).into_bytes();
    bencher.bench_local(|| {
        serde_json::from_slice::<Project>(&json.clone()).unwrap().levels.remove(0).layers
    });
}

#[divan::bench(args = [64, 1024], sample_count = 20)]
fn autotile(bencher: Bencher, side: u32) {
    let level = first_level(&check(
        files_of(&field_tmx(side)).with("tilewright.toml", ROAD_RULES),
        "level.tmx",
    ));
    bencher.bench_local(|| LiveLevel::new(&level));
}

#[divan::bench(args = [64, 1024], sample_count = 20)]
fn reload_one_wall(bencher: Bencher, side: u32) {
    let tmx = field_tmx(side);
    let versions = [tmx.replacen(",9,0,", ",0,0,", 1), tmx];
    let versions = versions.map(|tmx| {
        first_level(&check(files_of(&tmx).with("tilewright.toml", ROAD_RULES), "level.tmx"))
    });
    let (mut live, mut saves) = (LiveLevel::new(&versions[1]), versions.iter().cycle());
    bencher.bench_local(|| live.reload(saves.next().unwrap()));
}
