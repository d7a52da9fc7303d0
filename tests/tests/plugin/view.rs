use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use serde_json::json;
use tilewright_tests::{Strain, field_tmx, ldtk_with_rules, sketch_tmx};

use crate::game::{Game, TICK};

#[test]
fn a_level_sixteen_times_as_large_scrolls_with_as_many_tiles() {
    let counts = |side| {
        let mut game = Game::of(&field_tmx(side));
        let scroll = |step| {
            game.move_camera(step as f32 * 53.0, step as f32 * -59.0);
            game.all::<TilePos>().len()
        };
        (0..60).map(scroll).collect::<Vec<_>>()
    };
    let small = counts(256);
    assert_eq!(counts(1024), small);
    // The view has 40×23 cells with 1.65 tiles each. At most 4×3 chunks of 256 ground tiles are
    // kept, 3×2 of 256 details, 3×2 of 410 walls, and a few spare ones.
    assert!(small.iter().all(|count| (1500..8000).contains(count)), "{small:?}");
}

#[test]
fn a_jump_is_drawn_in_the_same_frame() {
    let mut game = Game::of(&field_tmx(256));
    assert!(game.drawn_at(200, 200).is_empty());
    game.move_camera(3000.0, -3000.0);
    assert!(!game.drawn_at(200, 200).is_empty() && game.drawn_at(0, 0).is_empty());
    game.move_camera(-1e12, 1e12);
    assert!(game.shown_tiles().is_empty());
    game.play(30, TICK);
    assert!(game.all::<TilePos>().is_empty());
}

#[test]
fn the_view_follows_a_moved_and_scaled_level() {
    let mut game = Game::of(&field_tmx(256));
    game.app
        .world_mut()
        .entity_mut(game.root)
        .insert(Transform::from_xyz(-3200.0, 3200.0, 0.0).with_scale(Vec3::splat(2.0)));
    game.app.update();
    assert!(
        !game.drawn_at(100, 100).is_empty()
            && !game.drawn_at(119, 110).is_empty()
            && game.drawn_at(140, 100).is_empty()
    );
}

#[test]
fn a_hidden_layer_has_no_tiles_until_the_game_shows_it() {
    let mut game =
        Game::of(&sketch_tmx(&["a", "b"]).replace(r#"name="l1""#, r#"name="l1" visible="0""#));
    assert_eq!(game.drawn_at(0, 0), [9]);
    for layer in game.all::<bevy_tilewright::LevelLayer>() {
        game.app.world_mut().get_mut::<Visibility>(layer).unwrap().toggle_inherited_hidden();
    }
    game.play(1, TICK);
    assert_eq!(game.drawn_at(0, 0), [10]);
}

#[test]
fn a_bare_intgrid_has_roles_and_neither_entities_nor_a_texture_and_hides_nothing() {
    let spawned = |side: usize| {
        let mut project = ldtk_with_rules(&vec!["1".repeat(side); side].join(" "), Vec::new());
        let layers = project["levels"][0]["layerInstances"].as_array_mut().unwrap();
        layers[0]["gridTiles"] = json!([{"px": [0, 0], "t": 9, "f": 0}]);
        layers[1]["__tilesetDefUid"] = json!(null);
        layers.reverse();
        let folder = Game::folder_with("");
        std::fs::write(folder.path().join("game.ldtk"), project.to_string()).unwrap();
        let mut game = Game::unwatched(folder, "game.ldtk", |_| {});
        game.wait_until_shown();
        assert!(game.level().cell("grid", IVec2::ONE).unwrap().has("wall"));
        assert_eq!((game.drawn_at(0, 0), game.all::<TilePos>().len()), (vec![9], 1));
        let images = game.app.world().resource::<Assets<Image>>();
        let pixels: u32 = images.iter().map(|(_, image)| image.size().element_product()).sum();
        (game.all::<Transform>().len(), pixels)
    };
    assert_eq!([spawned(44), spawned(256)], [spawned(2); 2]);
}

#[test]
fn both_frames_of_an_animation_are_shown_in_turn() {
    let frames = r#"<tile id="9"><animation><frame tileid="9" duration="100"/><frame tileid="10" duration="100"/></animation></tile></tileset>"#;
    let mut game = Game::of(&sketch_tmx(&["a"]).replace("</tileset>", frames));
    game.play(5, TICK);
    for id in [9, 10, 9, 10] {
        assert_eq!(game.drawn_at(0, 0), [id]);
        game.play(10, TICK);
    }
}

#[test]
fn scrolling_uses_its_tiles_again() {
    let mut game = Game::of(&field_tmx(512));
    let mut ever = BTreeSet::new();
    for step in 0..150 {
        game.move_camera(step as f32 * 48.0, step as f32 * -48.0);
        ever.extend(game.all::<TilePos>());
    }
    // About 50,000 tiles have been in view.
    assert!(ever.len() < 15_000, "{}", ever.len());
}

#[test]
fn entities_and_textures_are_bounded_at_any_zoom() {
    let sky = r#"<imagelayer id="9" repeatx="1" repeaty="1"><image source="sheet.png"/></imagelayer></map>"#;
    let mut game = Game::of(&field_tmx(600).replace("</map>", sky));
    game.move_camera(4800.0, -4800.0);
    for width in (0..30).map(|step| 2600.0 * 1.7f32.powi(step)) {
        game.set_view(Rect::from_center_size(Vec2::ZERO, Vec2::new(width, width * 9.0 / 16.0)));
        game.play(32, TICK);
        let images = game.app.world().resource::<Assets<Image>>().iter();
        let texels: u32 = images.map(|(_, image)| image.size().element_product()).sum();
        let tiles = game.all::<TilePos>().len();
        // Without a window, the screen counts as 1280×720.
        assert!(
            (1..200).contains(&tiles) && texels < 3 * 4 * 1280 * 720,
            "{width}: {tiles}, {texels}"
        );
    }
}

#[test]
fn sparse_and_sorted_layers_need_few_tilemaps() {
    // Each is a draw call. Squares of 16 cells would be 180 and 170.
    for (strain, most) in [(Strain::Layers, 50), (Strain::Sorted, 80)] {
        let tilemaps = Game::of(&strain.versions(128)[0]).all::<TileStorage>().len();
        assert!(tilemaps < most, "{strain:?}: {tilemaps}");
    }
}

#[test]
fn a_vast_image_and_a_far_offset_are_drawn_from_any_distance() {
    let sky = r#"<imagelayer id="9" repeatx="1"><image source="sky.png"/></imagelayer></map>"#;
    let folder = Game::folder_with(&field_tmx(200).replace("</map>", sky).replacen(
        "<layer ",
        "<layer offsetx='1e10' ",
        1,
    ));
    image::RgbaImage::new(9000, 2).save(folder.path().join("sky.png")).unwrap();
    let mut game = Game::unwatched(folder, "level.tmx", |_| {});
    game.wait_until_shown();
    for (x, width) in [(0.0, 1e4), (0.0, 1e7), (0.0, 1e20), (1e10, 5000.0)] {
        game.set_view(Rect::from_center_size(Vec2::ZERO, Vec2::splat(width)));
        game.move_camera(x, 0.0);
        assert!(x > 0.0 || !game.shown_tiles().is_empty(), "{width}");
    }
}
