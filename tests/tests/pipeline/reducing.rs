//! Reduced layers beside the mean of their whole picture.

use std::{path::Path, time::Duration};

use tilewright_draw::{Decoder, Images, Look, Painter, Reduced, Scene, SceneOptions, View};
use tilewright_import::{Disk, Levels, block_on};
use tilewright_level::{CellRect, IVec2, Level, Vec2};
use tilewright_rules::LiveLevel;
use tilewright_tests::{
    Strain, corpus, corpus_levels, feature_levels, files_of, first_level, mean_light, sketch_tmx,
};

use crate::tmx::{clean, with_data};

fn reduce(level: &Level, images: &Images, texels: CellRect, halvings: u8) -> Reduced {
    Painter::new(level, 0, Look::Game).unwrap().reduce(
        level,
        images,
        texels,
        halvings,
        Duration::ZERO,
    )
}

fn images_of(level: &Level) -> Images {
    Decoder::default().decode(&level.definitions, &mut Vec::new())
}

/// For each number of halvings, how far the light of a texel is off on average in the worst layer.
fn errors(file: &Path) -> [f32; 4] {
    let (read, images) = block_on(tilewright_check::load(
        &mut Disk::default(),
        file,
        Levels::All,
        &Decoder::default(),
    ));
    let base = first_level(&read);
    let (live, images) = (LiveLevel::new(&base), images.of(&base).unwrap());
    let middle = base.header.bounds.center().as_ivec2() / 32 * 32;
    let pixels = CellRect::of_cell(middle).grown(128).intersection(CellRect {
        min: (base.header.bounds.min / 32.0).ceil().as_ivec2() * 32,
        max: (base.header.bounds.max / 32.0).floor().as_ivec2() * 32,
    });
    let pixels = CellRect::new(pixels.min, pixels.size() / 32 * 32);
    let mut worst = [0.0f32; 4];
    for layer in live.level().layers.iter().filter(|layer| layer.cells().is_some()) {
        let mut alone = Level { layers: vec![layer.clone()], ..live.level().clone() };
        (alone.header.background, alone.layers[0].style.visible) = (None, true);
        if pixels.is_empty() || Painter::new(&alone, 0, Look::Game).is_none() {
            continue;
        }
        let mut scene = Scene::default();
        scene.add_level(
            &alone,
            images,
            Vec2::ZERO,
            &SceneOptions { look: Look::Game, ..Default::default() },
        );
        let whole = scene.render(View { origin: Vec2::ZERO, scale: 1.0, pixels });
        for (worst, halvings) in worst.iter_mut().zip([0, 1, 3, 5]) {
            let ours = reduce(&alone, images, pixels.in_blocks_of(1 << halvings), halvings);
            let (ours, expected) = (mean_light(&ours.pixels, 1), mean_light(&whole, 1 << halvings));
            assert_eq!(ours.dimensions(), expected.dimensions());
            let off: f32 = ours.iter().zip(expected.iter()).map(|(a, b)| (a - b).abs()).sum();
            *worst = worst.max(off / ours.len() as f32);
        }
    }
    worst
}

fn assert_close(files: impl IntoIterator<Item = std::path::PathBuf>, most: [f32; 4]) {
    let all = files.into_iter().map(|file| (errors(&file), file));
    let far_off = Vec::from_iter(
        all.filter(|(errors, _)| errors.iter().zip(most).any(|(&error, most)| error > most)),
    );
    assert!(
        far_off.is_empty(),
        "{}",
        String::from_iter(far_off.iter().map(|it| format!("{it:.3?}\n")))
    );
}

#[test]
fn every_feature_keeps_its_light() {
    let (_folder, features) = feature_levels();
    // Their tiles overlap at random, and within a texel it is not known which parts do.
    assert_close(features.into_iter().map(|feature| feature.path), [0.02, 0.03, 0.06, 0.09]);
}

#[test]
fn real_levels_keep_their_light() {
    let Some(corpus) = corpus() else { return };
    let folders = ["tiled/examples", "ldtk/app", "sunnyland"];
    assert_close(
        folders.into_iter().flat_map(|folder| corpus_levels(&corpus.join(folder))),
        [0.002, 0.005, 0.015, 0.04],
    );
}

#[test]
fn diamonds_that_touch_leave_no_seam() {
    let level = clean(Strain::Isometric.files(128), "level.tmx");
    for halvings in 0..8 {
        let middle = level.header.bounds.center().as_ivec2() >> halvings;
        let reduced = reduce(
            &level,
            &images_of(&level),
            CellRect::new(middle - 2, IVec2::splat(4)),
            halvings,
        );
        assert!(reduced.pixels.pixels().all(|pixel| pixel[3] == 255), "{halvings}: {reduced:?}");
    }
}

#[test]
fn a_texel_has_the_share_of_its_cells_and_is_filled_where_the_level_ends() {
    let level = clean(files_of(&sketch_tmx(&["a.a ..a a.."])), "level.tmx");
    let reduced =
        reduce(&level, &images_of(&level), CellRect::new(IVec2::ZERO, IVec2::splat(2)), 5);
    assert_eq!(Vec::from_iter(reduced.pixels.pixels().map(|pixel| pixel[3])), [64, 255, 128, 0]);
}

#[test]
fn parts_make_the_whole() {
    let level = clean(Strain::Isometric.files(32), "level.tmx");
    let (images, all) = (images_of(&level), CellRect::new(IVec2::splat(-3), IVec2::splat(140)));
    let mut joined = Reduced::blank(all);
    for part in all.in_blocks_of(37).cells() {
        joined.paste(&reduce(
            &level,
            &images,
            CellRect::new(part * 37, IVec2::splat(37)).intersection(all),
            3,
        ));
    }
    assert!(joined.pixels == reduce(&level, &images, all, 3).pixels && !joined.is_blank());
}

#[test]
fn a_texel_of_many_chunks_counts_each_tile_once_and_empty_space_costs_nothing() {
    let island = |x: i32| {
        format!(
            r#"<chunk x="{x}" y="{x}" width="128" height="64">{}</chunk>"#,
            ["10"; 128 * 64].join(",")
        )
    };
    let islands = String::from_iter([-1_024_000, 0, 1_024_000].map(island));
    let tmx = with_data(&format!(r#"<data encoding="csv">{islands}</data>"#));
    // Shifted, so that tiles lie across the parts that are painted.
    let tmx = tmx
        .replace("<map ", r#"<map infinite="1" "#)
        .replace("<layer ", r#"<layer offsetx="5" offsety="3" "#);
    let level = clean(files_of(&tmx), "level.tmx");
    let reduced = reduce(&level, &images_of(&level), CellRect::default().grown(2000), 12);
    let inked =
        Vec::from_iter(reduced.pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0));
    // The middle island is an eighth of a texel of 256×256 cells.
    assert!(matches!(inked[..], [(2000, 2000, pixel)] if pixel[3] == 32), "{inked:?}");
}
