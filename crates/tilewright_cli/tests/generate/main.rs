//! `tilewright generate`, with its output imported again, read by Tiled and held against LDtk's
//! schema.

mod built_in;
mod like;

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use image::RgbaImage;
use tempfile::TempDir;
use tilewright_import::Disk;
use tilewright_level::{IVec2, Level, Marker, UVec2};
use tilewright_rules::{LiveLevel, Paint, cells_with_role};
use tilewright_tests::{
    check, corpus, first_level, ldtk_schema_fault, mismatch, read_json, summary, tiled_program,
};

/// The exit code and stderr.
fn run(words: &str, like: Option<&Path>, out: &Path) -> (i32, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    program.arg("generate").args(words.split(' ')).arg("-o").arg(out);
    program.args(like.into_iter().flat_map(|like| [Path::new("--like"), like]));
    let output = program.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The level that is read from a new file, in which `check` has to find nothing.
fn generate(words: &str, like: Option<&Path>, out: &Path) -> Level {
    let (code, errors) = run(words, like, out);
    assert_eq!(code, 0, "{words}: {errors}");
    let read = check(Disk::default(), out);
    assert_eq!(summary(&read), [""; 0], "{words} {like:?}");
    Level::clone(&first_level(&read))
}

fn picture(file: &Path, options: &[&str]) -> RgbaImage {
    let out = file.with_extension("render.png");
    let mut program = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    let output = program.arg("render").arg(file).arg("-o").arg(&out).args(options).output();
    assert!(output.unwrap().status.success());
    image::open(out).unwrap().into_rgba8()
}

/// Tiled has to draw a map as we do, and an LDtk project has to fit the editor's schema.
fn assert_its_editor_takes(file: &Path) {
    match file.extension().unwrap().to_str().unwrap() {
        "ldtk" => {
            assert_eq!(
                corpus().and_then(|corpus| ldtk_schema_fault(&corpus, &read_json(file))),
                None
            )
        }
        "tmx" | "tmj" => {
            let Some(mut rasterizer) = tiled_program("tmxrasterizer") else { return };
            let out = file.with_extension("tiled.png");
            assert!(rasterizer.arg(file).arg(&out).output().unwrap().status.success(), "{file:?}");
            let theirs = image::open(out).unwrap().into_rgba8();
            assert_eq!(mismatch(&picture(file, &[]), &theirs), None, "{file:?}");
        }
        _ => {}
    }
}

/// Each cell with a role that generators give, as its layer, role, column and row.
fn roles(level: &Level) -> BTreeSet<(String, &'static str, [i32; 2])> {
    let names = ["wall", "floor", "bridge_end"].into_iter().chain(Marker::ALL.map(Marker::name));
    let pairs = names.flat_map(|role| level.layers.iter().map(move |layer| (layer, role)));
    let found = pairs.flat_map(|(layer, role)| {
        let cells = cells_with_role(level, layer, &role.into());
        cells.into_iter().map(move |cell| (layer.name.clone(), role, cell.to_array()))
    });
    found.collect()
}

fn walls(level: &Level) -> BTreeSet<[i32; 2]> {
    roles(level).into_iter().filter(|(_, role, _)| *role == "wall").map(|(.., cell)| cell).collect()
}

/// The cells that an enemy passes.
fn way(level: &Level) -> Vec<IVec2> {
    let live = LiveLevel::new(level);
    let routes = live.paths().starts().iter().flat_map(|&start| live.paths().route(start));
    routes.map(|step| step.place.cell).collect()
}

/// The ids of all tiles and pieces that a cell has, on all layers.
fn tile_ids(live: &LiveLevel, cell: IVec2) -> Vec<u32> {
    let layers = live.level().layers.iter().filter_map(|layer| layer.cells());
    let tiles = layers.flat_map(|cells| cells.tiles_at(cell).chain(cells.pieces.at(cell)));
    tiles.map(|tile| tile.id()).collect()
}

/// Building a wall on the first cell after the start changes the look of a wall beside it.
fn assert_rules_follow_edits(level: &Level, layer: &str) {
    let (mut live, cell) = (LiveLevel::new(level), way(level)[1]);
    let walls = walls(level);
    let around = tilewright_level::CellRect::of_cell(cell).grown(1);
    let look = |live: &LiveLevel| {
        let near = around.cells().filter(|cell| walls.contains(&cell.to_array()));
        Vec::from_iter(near.map(|cell| tile_ids(live, cell)))
    };
    let before = look(&live);
    live.set(layer, cell, &Paint::terrain("wall")).unwrap();
    assert_ne!(look(&live), before);
}
