use std::time::Duration;

use serde_json::json;
use tilewright_draw::{DrawList, Look, Painter, batches};
use tilewright_level::{Level, PixelRect, Vec2};
use tilewright_rules::LiveLevel;
use tilewright_tests::{files_of, sketch_tmx};

use crate::{
    ldtk,
    tmx::{clean, with_data},
};

const CORNER: PixelRect = PixelRect { min: Vec2::ZERO, max: Vec2::splat(64.0) };

fn paint(level: &Level, layer: usize, area: PixelRect, milliseconds: u64) -> DrawList {
    Painter::new(level, layer, Look::Game)
        .map(|painter| painter.paint(level, area, Duration::from_millis(milliseconds)))
        .unwrap_or_default()
}

pub fn paint_corner(level: &Level) {
    let live = LiveLevel::new(level);
    (0..level.layers.len()).for_each(|layer| drop(paint(live.level(), layer, CORNER, 0)));
}

/// Each quad's tile id in the 8-column sheet, and its top left.
fn tiles(list: &DrawList) -> Vec<(u32, [f32; 2])> {
    list.quads
        .iter()
        .map(|quad| {
            (quad.picture.corner.y / 16 * 8 + quad.picture.corner.x / 16, quad.area.min.into())
        })
        .collect()
}

#[test]
fn markers_are_not_drawn_and_other_art_is() {
    let tmx = sketch_tmx(&["S+E"]);
    assert_eq!(paint(&clean(files_of(&tmx), "level.tmx"), 0, CORNER, 0).quads.len(), 3);
    let markers = tmx.replace(
        "<image",
        r#"<properties><property name="markers" type="bool" value="true"/></properties><image"#,
    );
    assert_eq!(paint(&clean(files_of(&markers), "level.tmx"), 0, CORNER, 0).quads, []);
}

#[test]
fn a_large_tile_stands_on_its_cell_and_shows_in_the_next_area() {
    let tmx = with_data(r#"<data encoding="csv">0,0,0,1</data>"#).replace(
        r#"sheet" tilewidth="16" tileheight="16""#,
        r#"sheet" tilewidth="32" tileheight="48""#,
    );
    let above = PixelRect::new(Vec2::new(32.0, -16.0), Vec2::splat(16.0));
    assert_eq!(
        tiles(&paint(&clean(files_of(&tmx), "level.tmx"), 0, above, 0)),
        [(0, [16.0, -16.0])]
    );
}

#[test]
fn frames_come_in_any_order_and_length() {
    let frames = r#"<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="5" duration="300"/><frame tileid="2" duration="100"/></animation></tile></tileset>"#;
    let level = clean(
        files_of(
            &with_data(r#"<data encoding="csv">1,0,0,0</data>"#).replace("</tileset>", frames),
        ),
        "level.tmx",
    );
    for (now, id, until) in
        [(0, 0, 100), (100, 5, 400), (399, 5, 400), (450, 2, 500), (1020, 0, 1100)]
    {
        let list = paint(&level, 0, CORNER, now);
        assert_eq!((tiles(&list)[0].0, list.valid_until), (id, Some(Duration::from_millis(until))));
    }
}

#[test]
fn overlapping_ldtk_tiles_keep_the_files_order_even_in_batches() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..50 {
        let mut place = || random.i32(0..3) * 16 + [0, 0, 0, 5, 11][random.usize(..5)];
        let listed: Vec<_> =
            (0..20).map(|id| json!({"px": [place(), place()], "t": id, "f": 0})).collect();
        let level = clean(ldtk::files(&ldtk::with_tiles(json!(listed))), "game.ldtk");
        let list = paint(&level, 2, CORNER, 0);
        let groups = batches(&list.quads, CORNER, level.layers[2].geometry, |quad| {
            quad.picture.corner.x / 16 % 3
        });
        let batched = DrawList {
            quads: groups.into_iter().flat_map(|(_, quads)| quads).collect(),
            ..list.clone()
        };
        for drawn in [tiles(&list), tiles(&batched)] {
            assert_eq!(drawn.len(), 20);
            for (index, &(id, [x, y])) in drawn.iter().enumerate() {
                assert_eq!(listed[id as usize]["px"], json!([x as i32, y as i32]));
                let mut beneath = drawn[..index].iter().filter(|(_, other)| {
                    (other[0] - x).abs() < 16.0 && (other[1] - y).abs() < 16.0
                });
                assert!(beneath.all(|&(other, _)| other < id), "{drawn:?}");
            }
        }
    }
}

#[test]
fn parallax_is_at_rest_at_its_origin_and_lags_beyond() {
    let tmx = sketch_tmx(&["a"])
        .replace("<map ", "<map parallaxoriginx='-40' ")
        .replace("<layer ", "<layer parallaxx='0.25' ");
    let parallax = clean(files_of(&tmx), "level.tmx").layers[0].style.parallax;
    assert_eq!(
        [40.0, 140.0].map(|x| parallax.placement(Vec2::new(x, 9.0)).translation.to_array()),
        [[0.0, 0.0], [75.0, 0.0]]
    );
}
