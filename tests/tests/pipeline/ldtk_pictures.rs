use std::{fs, path::Path};

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};
use tilewright_draw::{Decoder, Images, Look, Scene, SceneOptions, View};
use tilewright_import::{Disk, Files, Import, Levels, block_on};
use tilewright_level::{CellRect, IVec2, Level, Vec2};
use tilewright_rules::with_fresh_auto_layers;
use tilewright_tests::{
    corpus, corpus_levels, first_level, ldtk_rule, ldtk_with_rules, mismatch, tile_color,
};

use crate::ldtk;

fn load(mut files: impl Files, path: &Path) -> (Import, tilewright_check::ProjectImages) {
    block_on(tilewright_check::load(&mut files, path, Levels::All, &Decoder::default()))
}

fn draw(level: &Level, images: &Images, look: Look) -> RgbaImage {
    let mut scene = Scene::default();
    scene.add_level(level, images, Vec2::ZERO, &SceneOptions { look, ..Default::default() });
    scene.render(View {
        origin: Vec2::ZERO,
        scale: 1.0,
        pixels: CellRect::new(IVec2::ZERO, level.header.bounds.size().as_ivec2()),
    })
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// Pastes each baked tile's `src` at its `px`.
fn paste(layer: &Json, sheet: &RgbaImage, side: u32, (width, height): (u32, u32)) -> RgbaImage {
    let mut canvas = RgbaImage::new(width, height);
    let number = |json: &Json| json.as_i64().unwrap();
    for tile in list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"])) {
        let mut pixels = RgbaImage::new(side, side);
        imageops::replace(&mut pixels, sheet, -number(&tile["src"][0]), -number(&tile["src"][1]));
        if number(&tile["f"]) & 1 != 0 {
            imageops::flip_horizontal_in_place(&mut pixels);
        }
        if number(&tile["f"]) & 2 != 0 {
            imageops::flip_vertical_in_place(&mut pixels);
        }
        let alpha = tile["a"].as_f64().unwrap_or(1.0) * layer["__opacity"].as_f64().unwrap();
        pixels
            .pixels_mut()
            .for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * alpha).round() as u8);
        let (x, y) = (
            number(&tile["px"][0]) + number(&layer["__pxTotalOffsetX"]),
            number(&tile["px"][1]) + number(&layer["__pxTotalOffsetY"]),
        );
        imageops::overlay(&mut canvas, &pixels, x, y);
    }
    canvas
}

#[test]
fn every_tile_layer_of_every_version_is_its_tiles_pasted() {
    let Some(corpus) = corpus() else { return };
    let (mut compared, mut found) = (0, Vec::new());
    for path in corpus_levels(&corpus)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|kind| kind == "ldtk"))
    {
        let json = |name: &Path| {
            serde_json::from_slice::<Json>(&fs::read(path.with_file_name("").join(name)).unwrap())
                .unwrap()
        };
        let (project, (read, images)) = (json(&path), load(Disk::default(), &path));
        let listed = list(&project["levels"])
            .iter()
            .chain(list(&project["worlds"]).iter().flat_map(|world| list(&world["levels"])));
        for (listed, level) in listed.zip(read.project.as_ref().unwrap().levels()) {
            let listed = listed["externalRelPath"]
                .as_str()
                .map_or_else(|| listed.clone(), |name| json(name.as_ref()));
            for layer in list(&listed["layerInstances"]) {
                let tilesets =
                    list(&project["defs"]["tilesets"]).iter().zip(&level.definitions.tilesets);
                let Some((tileset, ours)) = tilesets
                    .into_iter()
                    .find(|(tileset, _)| tileset["uid"] == layer["__tilesetDefUid"])
                else {
                    continue;
                };
                let images = images.of(level).unwrap();
                let Some(sheet) = ours.sheet.and_then(|sheet| images.get(sheet.image?)) else {
                    continue;
                };
                let mut alone = Level {
                    layers: vec![
                        level.layer(layer["__identifier"].as_str().unwrap()).unwrap().clone(),
                    ],
                    ..(**level).clone()
                };
                (alone.layers[0].style.visible, alone.header.background) = (true, None);
                let drawn = draw(&alone, images, Look::Game);
                let pasted = paste(
                    layer,
                    sheet,
                    tileset["tileGridSize"].as_u64().unwrap() as u32,
                    drawn.dimensions(),
                );
                found.extend(mismatch(&drawn, &pasted).map(|how| {
                    format!("{path:?} {} {}: {how}", level.header.name, alone.layers[0].name)
                }));
                compared += 1;
            }
        }
    }
    assert!(found.is_empty() && compared > 250, "{compared} layers: {found:#?}");
}

/// The editor notes which tiles of its own decoding have no transparency.
#[test]
fn aseprite_tilesets_decode_as_in_the_editor() {
    let Some(corpus) = corpus() else { return };
    for name in
        ["ldtk/app/extraFiles/samples/WorldMap_Free_layout.ldtk", "ldtk/tests/grassAndDirt.ldtk"]
    {
        let project: Json = serde_json::from_slice(&fs::read(corpus.join(name)).unwrap()).unwrap();
        let place = list(&project["defs"]["tilesets"])
            .iter()
            .position(|tileset| {
                tileset["relPath"].as_str().is_some_and(|path| path.ends_with(".aseprite"))
            })
            .unwrap();
        let (read, images) = load(Disk::default(), &corpus.join(name));
        let level = first_level(&read);
        let tileset = &level.definitions.tilesets[place];
        let opaque = |id| {
            let pixels = tilewright_draw::Surface::Picture(tileset.picture(id).unwrap()).bake(
                images.of(&level).unwrap(),
                tilewright_level::Color::WHITE,
                999,
            );
            if pixels.unwrap().pixels().all(|pixel| pixel[3] == 255) { '1' } else { '0' }
        };
        assert_eq!(
            (0..tileset.tile_count()).map(opaque).collect::<String>(),
            project["defs"]["tilesets"][place]["cachedPixelData"]["opaqueTiles"]
        );
    }
}

fn picture_of(project: &Json, look: Look) -> RgbaImage {
    let (read, images) = load(ldtk::files(project), "game.ldtk".as_ref());
    let level = first_level(&read);
    draw(&level, images.of(&level).unwrap(), look)
}

fn only_layer(changes: Json) -> Json {
    let mut project = ldtk::with_tiles(json!([]));
    let mut layer = project["levels"][0]["layerInstances"][0].take();
    layer.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    project["levels"][0]["layerInstances"] = json!([layer]);
    project
}

/// Tiles 0 and 1 of the sheet, side by side, on an entity whose pivot is its bottom right.
#[test]
fn tile_render_modes() {
    let (clear, mark, first, second) = ([0; 4], [0, 0, 0, 255], tile_color(0), tile_color(1));
    let cases: [(&str, [u32; 2], &[(u32, u32, [u8; 4])]); 7] = [
        ("Stretch", [64, 64], &[(11, 11, mark), (12, 12, first), (32, 63, second)]),
        ("FitInside", [64, 64], &[(20, 31, clear), (11, 37, mark), (32, 63, second)]),
        ("Cover", [64, 64], &[(23, 11, mark), (0, 63, second)]),
        ("Repeat", [64, 64], &[(33, 17, mark), (40, 63, first), (63, 63, second)]),
        (
            "FullSizeCropped",
            [20, 64],
            &[(43, 63, clear), (44, 63, first), (48, 48, mark), (50, 47, clear)],
        ),
        ("FullSizeUncropped", [8, 8], &[(31, 63, clear), (32, 48, mark), (63, 63, second)]),
        // The 8 columns and 4 rows after the borders repeat, and hold no mark.
        (
            "NineSlice",
            [64, 64],
            &[(0, 0, mark), (33, 0, first), (47, 20, first), (48, 0, mark), (48, 40, second)],
        ),
    ];
    for (mode, [width, height], samples) in cases {
        let tile = json!({"tilesetUid": 1, "x": 0, "y": 0, "w": 32, "h": 16});
        let entity = json!({"__identifier": "E", "defUid": 5, "px": [64, 64], "__pivot": [1, 1], "width": width, "height": height, "__tile": tile});
        let mut project = only_layer(json!({"__type": "Entities", "entityInstances": [entity]}));
        project["defs"]["entities"] =
            json!([{"uid": 5, "tileRenderMode": mode, "nineSliceBorders": [8, 16, 4, 8]}]);
        let picture = picture_of(&project, Look::Editor);
        for &(x, y, color) in samples {
            assert_eq!(picture.get_pixel(x, y).0, color, "{mode} at {x}, {y}");
        }
    }
}

#[test]
fn a_bare_intgrid_shows_only_in_the_editors_picture() {
    let mut project = only_layer(
        json!({"__type": "IntGrid", "__tilesetDefUid": null, "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 7]}),
    );
    project["defs"]["layers"] = json!([{"uid": 10, "identifier": "walls", "intGridValues": [{"value": 7, "color": "#102030"}]}]);
    let at = |look, x| picture_of(&project, look).get_pixel(x, 0).0;
    assert_eq!(
        [at(Look::Editor, 15), at(Look::Editor, 16), at(Look::Game, 16)],
        [[0; 4], [0x10, 0x20, 0x30, 255], [0; 4]]
    );
}

#[test]
fn a_background_is_cropped_scaled_and_placed() {
    let mut project = only_layer(json!({}));
    project["levels"][0]["bgRelPath"] = json!("sheet.png");
    project["levels"][0]["__bgPos"] =
        json!({"topLeftPx": [10, 0], "scale": [2, 2], "cropRect": [16, 16, 16, 16]});
    let picture = picture_of(&project, Look::Editor);
    assert_eq!(
        [9, 10, 41, 42].map(|x| picture.get_pixel(x, 20).0),
        [[0; 4], tile_color(9), tile_color(9), [0; 4]]
    );
}

#[test]
fn a_stamp_with_a_centred_pivot_lies_half_a_cell_to_each_side() {
    let stamp = json!({"tileMode": "Stamp", "tileRectsIds": [[2, 3]], "pivotX": 0.5});
    let project = ldtk_with_rules("010", vec![ldtk_rule(7, &[1], 0, stamp)]);
    let (read, images) = load(ldtk::files(&project), "game.ldtk".as_ref());
    let level = first_level(&read);
    let picture =
        draw(&with_fresh_auto_layers(&level).unwrap(), images.of(&level).unwrap(), Look::Game);
    assert_eq!(
        [7, 8, 23, 24, 39, 40].map(|x| picture.get_pixel(x, 12).0),
        [[0; 4], tile_color(2), tile_color(2), tile_color(3), tile_color(3), [0; 4]]
    );
}
