//! `tilewright check` on a folder of 1,000 maps, from the start of the program to its end.

use std::{fs, path::Path, process::Command};

use divan::Bencher;
use tilewright_tests::{example_copy, field_tmx, sheet_png};

const MAPS: usize = 1000;

fn main() {
    divan::main();
}

fn check(bencher: Bencher, folder: &Path, name: &str, level: &[u8]) {
    (0..MAPS).for_each(|number| fs::write(folder.join(format!("{number}{name}")), level).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    command.arg("check").arg(folder);
    bencher.bench_local(|| assert!(command.output().unwrap().status.success()));
}

/// 40×22 cells in 12 layers, with paths, objects, three shared tilesets and a configuration.
#[divan::bench(sample_count = 10, args = ["meadow.tmx", "meadow.ldtk"])]
fn copies_of_the_example(bencher: Bencher, name: &str) {
    let folder = example_copy();
    check(bencher, folder.path(), name, &fs::read(folder.path().join(name)).unwrap());
}

#[divan::bench(sample_count = 10)]
fn fields_of_100_cells_a_side(bencher: Bencher) {
    let folder = tempfile::TempDir::new().unwrap();
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
    check(bencher, folder.path(), ".tmx", field_tmx(100).as_bytes());
}
