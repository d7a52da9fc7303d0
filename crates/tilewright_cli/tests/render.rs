//! `tilewright render` beside `tmxrasterizer`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use image::RgbaImage;
use rayon::prelude::*;
use tempfile::TempDir;
use tilewright_import::Disk;
use tilewright_level::{Content, Layer};
use tilewright_tests::{
    check, corpus, corpus_levels, example_copy, example_levels, feature_levels, mismatch,
    tiled_program,
};

/// The corpus's sound maps that Tiled 1.8.2 cannot draw as today's editor does.
const EXCEPTIONS: [(&str, &str); 6] = [
    ("tiled_oblique.tmx", "oblique maps came with 1.12"),
    ("forest/forest.tmx", "sub-rectangles came with 1.9"),
    ("inputnot/rules.tmx", "it has no SVG reader"),
    ("match-type/rules.tmx", "it has no SVG reader"),
    (
        "sticker-knight.world",
        "it leaves out templates, and a world cannot be exported without them",
    ),
    ("infinite_diamond.tmx", "it shifts an infinite isometric map off the middle of the canvas"),
];

fn run(file: &Path, out: &Path, options: &[String]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tilewright"))
        .arg("render")
        .arg(file)
        .arg("-o")
        .arg(out)
        .args(options)
        .output()
        .unwrap()
}

fn open(path: &Path) -> RgbaImage {
    let mut reader = image::ImageReader::open(path).unwrap();
    reader.no_limits();
    reader.decode().unwrap().into_rgba8()
}

fn render(file: &Path, options: &str) -> RgbaImage {
    let out = TempDir::new().unwrap();
    let out = out.path().join("out.png");
    let run = run(file, &out, &options.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
    assert!(run.status.success(), "{run:?}");
    open(&out)
}

/// `tmxrasterizer` 1.8.2 outlines shapes, and reads no `repeatx` from JSON.
fn is_left_out(layer: &Layer) -> bool {
    let json = layer.source.file.extension().is_some_and(|kind| kind == "tmj");
    layer.objects().iter().any(|object| object.art.is_none())
        || matches!(&layer.content, Content::Image(image) if json && image.repeat.any())
}

fn compare(file: &Path, scale: &str) -> Option<String> {
    let (folder, read) = (TempDir::new().unwrap(), check(Disk::default(), file));
    let layers =
        read.project.iter().flat_map(|project| project.levels()).flat_map(|level| &level.layers);
    let hidden = layers
        .filter(|layer| is_left_out(layer))
        .flat_map(|layer| ["--hide-layer".to_owned(), layer.name.clone()]);
    let options: Vec<_> = hidden.chain(["--scale".to_owned(), scale.to_owned()]).collect();
    let [ours, theirs, mut map] =
        ["ours.png", "theirs.png", "detached.tmx"].map(|name| folder.path().join(name));
    // It cannot read templates, but the editor can write them out.
    if fs::read_to_string(file).unwrap().contains(" template=") {
        assert!(
            tiled_program("tiled")?
                .args(["--detach-templates", "--export-map"])
                .arg(file)
                .arg(&map)
                .output()
                .unwrap()
                .status
                .success()
        );
    } else {
        map = file.to_owned();
    }
    assert!(
        tiled_program("tmxrasterizer")?
            .arg("--no-smoothing")
            .args(&options)
            .arg(map)
            .arg(&theirs)
            .output()
            .unwrap()
            .status
            .success(),
        "{file:?}"
    );
    assert!(run(file, &ours, &options).status.success(), "{file:?}");
    mismatch(&open(&ours), &open(&theirs))
        .map(|how| format!("{} at scale {scale}: {how}", file.display()))
}

#[test]
fn the_corpus_looks_as_in_tiled() {
    let Some(corpus) = corpus().filter(|_| tiled_program("tmxrasterizer").is_some()) else {
        return;
    };
    let comparable = |path: &PathBuf| {
        let read = check(Disk::default(), path);
        let sound = !read.diagnostics.iter().any(|fault| fault.is_error());
        sound
            && read.project.unwrap().editor == tilewright_level::Editor::Tiled
            && !EXCEPTIONS.iter().any(|(name, _)| path.ends_with(name))
    };
    let maps: Vec<_> = corpus_levels(&corpus).into_par_iter().filter(comparable).collect();
    let found: Vec<_> = maps.par_iter().filter_map(|map| compare(map, "1")).collect();
    assert!(found.is_empty() && maps.len() == 216, "{} maps: {found:#?}", maps.len());
}

#[test]
fn every_feature_looks_as_in_tiled() {
    let (_folder, features) = feature_levels();
    if tiled_program("tmxrasterizer").is_some() {
        let found: Vec<_> = features
            .par_iter()
            .filter(|feature| feature.in_tiled_1_8)
            .filter_map(|feature| compare(&feature.path, "1"))
            .collect();
        assert!(found.is_empty(), "{found:#?}");
    }
}

#[test]
fn scales_as_tiled_does() {
    let map = example_levels().join("meadow.tmx");
    if tiled_program("tmxrasterizer").is_some() {
        assert_eq!(["3", "0.5"].map(|scale| compare(&map, scale)), [None, None]);
    }
    assert_eq!(render(&map, "--scale 0.3").dimensions(), (192, 105));
}

#[test]
fn the_games_picture_is_one_for_both_editors() {
    let [tiled, ldtk] = ["meadow.tmx", "meadow.ldtk"].map(|name| example_levels().join(name));
    assert!(render(&tiled, "--game") == render(&ldtk, "--game"));
    assert!(render(&tiled, "--game") != render(&tiled, ""));
}

#[test]
fn shapes_and_paths_are_drawn_on_request() {
    let folder = example_copy();
    let map = folder.path().join("meadow.tmx");
    let shape = r##"<objectgroup color="#ff0000"><object x="100" y="100" width="50" height="30"><ellipse/></object></objectgroup></map>"##;
    fs::write(&map, fs::read_to_string(&map).unwrap().replace("</map>", shape)).unwrap();
    let (red, white) = ([255, 0, 0, 255], [255; 4]);
    let (on_ellipse, on_route) = ((124, 100), (14 * 16 + 8, 14 * 16));
    let drawn = |options| {
        let picture = render(&map, options);
        [(on_ellipse, red), (on_route, white)].map(|((x, y), color)| {
            picture.get_pixel(x, y).0.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 20)
        })
    };
    assert_eq!(
        ["", "--shapes", "--paths"].map(drawn),
        [[false, false], [true, false], [false, true]]
    );
}

#[test]
fn a_world_or_one_of_its_levels() {
    let folder = example_copy();
    fs::copy(folder.path().join("meadow.tmx"), folder.path().join("east.tmx")).unwrap();
    let world = folder.path().join("both.world");
    fs::write(&world, r#"{"maps": [{"fileName": "meadow.tmx", "x": -40}, {"fileName": "east.tmx", "x": 600, "y": 100}]}"#).unwrap();
    let (both, east) = (render(&world, ""), render(&world, "--level east"));
    assert_eq!((both.dimensions(), both.get_pixel(700, 50)[3]), ((1280, 452), 0));
    assert!(image::imageops::crop_imm(&both, 640, 100, 640, 352).to_image() == east);
}

#[test]
fn a_failure_leaves_the_old_picture() {
    let folder = example_copy();
    let (map, out) = (folder.path().join("meadow.tmx"), folder.path().join("out.png"));
    fs::write(&out, "old").unwrap();
    for (options, code) in [("--level=attic", 2), ("--scale=1e9", 1), ("--scale=0", 2)] {
        assert_eq!(run(&map, &out, &[options.to_owned()]).status.code(), Some(code), "{options}");
    }
    assert_eq!(fs::read_to_string(out).unwrap(), "old");
}
