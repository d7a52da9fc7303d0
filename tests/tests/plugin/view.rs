use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use tilewright_tests::{field_tmx, sketch_tmx};

use crate::game::Game;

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
    // The view has 40×23 cells with 1.65 tiles each. At most 4×3 chunks of 256 cells are kept.
    assert!(small.iter().all(|count| (1500..5300).contains(count)), "{small:?}");
}

#[test]
fn a_jump_is_drawn_in_the_same_frame() {
    let mut game = Game::of(&field_tmx(256));
    assert!(game.drawn_at(200, 200).is_empty());
    game.move_camera(3000.0, -3000.0);
    assert!(!game.drawn_at(200, 200).is_empty() && game.drawn_at(0, 0).is_empty());
    game.move_camera(-1e12, 1e12);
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
fn hidden_layers_have_no_tiles() {
    let mut game =
        Game::of(&sketch_tmx(&["a", "b"]).replace(r#"name="l1""#, r#"name="l1" visible="0""#));
    assert_eq!(game.drawn_at(0, 0), [9]);
}
