//! Cameras, conversions, render layers and sorting.

use std::time::Duration;

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_tests::{field_tmx, named_sketch, sketch_tmx};

use crate::game::Game;

/// The view is 200×100.
fn with_camera(tmx: &str, camera: LevelCamera) -> Game {
    let mut game = Game::of(tmx);
    game.set_view(Rect::new(-100.0, -50.0, 100.0, 50.0));
    game.app.world_mut().entity_mut(game.camera).insert(camera);
    game
}

fn eye(game: &mut Game) -> Vec2 {
    game.app.update();
    game.get::<Transform>(game.camera).translation.xy().round()
}

#[test]
fn it_follows_its_target_inside_the_level_however_that_lies() {
    let mut game = with_camera(&field_tmx(32), LevelCamera { lag: 0.0, ..default() });
    let target = game.app.world_mut().spawn(CameraTarget).id();
    let mut follow = |level: Transform, x, y| {
        game.app.world_mut().entity_mut(game.root).insert(level);
        game.app.world_mut().entity_mut(target).insert(Transform::from_xyz(x, y, 0.0));
        eye(&mut game).to_array()
    };
    assert_eq!(follow(default(), 300.0, -200.0), [300.0, -200.0]);
    assert_eq!(follow(default(), 5.0, -600.0), [100.0, -462.0]);
    assert_eq!(
        follow(Transform::from_xyz(8.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)), 5e3, 5e3),
        [932.0, -50.0]
    );
    let upright = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    assert_eq!(follow(upright, 5e3, 5e3), [412.0, 462.0]);
}

#[test]
fn a_small_level_is_centred_and_keys_scroll_a_wide_one() {
    assert_eq!(
        eye(&mut with_camera(&sketch_tmx(&["aaaa aaaa"]), default())),
        Vec2::new(32.0, -16.0)
    );
    let mut game = with_camera(&sketch_tmx(&[&"a".repeat(40)]), default());
    assert_eq!(eye(&mut game), Vec2::new(100.0, -8.0));
    let mut keys = ButtonInput::default();
    keys.press(KeyCode::ArrowRight);
    keys.press(KeyCode::KeyW);
    game.app.insert_resource(keys);
    game.play(10, Duration::from_millis(100));
    assert_eq!(eye(&mut game), Vec2::new(200.0, -8.0));
}

#[test]
fn lag_does_not_depend_on_the_frame_rate() {
    let after = |frames, each| {
        let mut game = with_camera(&field_tmx(64), LevelCamera { lag: 0.5, ..default() });
        let target = game
            .app
            .world_mut()
            .spawn((CameraTarget, Transform::from_xyz(200.0, -200.0, 0.0)))
            .id();
        assert_eq!(eye(&mut game).x, 200.0, "it jumps to a new target");
        game.app.world_mut().get_mut::<Transform>(target).unwrap().translation.x = 300.0;
        game.play(frames, Duration::from_millis(each));
        eye(&mut game).x
    };
    assert_eq!([after(5, 100), after(50, 10)], [263.0; 2]);
}

#[test]
fn cells_and_points_convert_on_every_orientation_however_the_level_lies() {
    let place = Transform::from_xyz(30.0, 7.0, 5.0).with_scale(Vec3::new(2.0, -3.0, 1.0));
    let place = GlobalTransform::from(
        place.with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
    );
    let shifted = r#"hexsidelength="8" staggeraxis="y" staggerindex="odd""#;
    // The middle of cell (1, 1) in pixels, from Tiled's manual.
    for (orientation, middle) in [
        ("orthogonal", [24.0, 24.0]),
        ("isometric", [24.0, 24.0]),
        ("staggered", [32.0, 16.0]),
        ("hexagonal", [32.0, 20.0]),
    ] {
        let tmx = sketch_tmx(&["aaa a#a aaa"])
            .replace(r#""orthogonal""#, &format!(r#""{orientation}" {shifted}"#));
        let game = Game::of(&tmx);
        let (level, point) =
            (game.level(), Vec2::new(30.0 - 3.0 * middle[1], 7.0 + 2.0 * middle[0]));
        assert!(
            level.cell_to_world(0, &place, IVec2::ONE).unwrap().abs_diff_eq(point, 1e-3),
            "{orientation}"
        );
        assert!(level.cell_under(0, &place, point + 3.0).unwrap().has("wall"));
        for cell in CellRect::of_cell(IVec2::ZERO).grown(4).cells() {
            assert_eq!(
                level.world_to_cell(0, &place, level.cell_to_world(0, &place, cell).unwrap()),
                Some(cell)
            );
        }
    }
}

#[test]
fn a_level_is_drawn_only_for_the_cameras_on_its_render_layers() {
    let object =
        "<objectgroup><object id='1' gid='10' width='16' height='16'/></objectgroup></map>";
    let mut game = Game::of(&field_tmx(128).replace("</map>", object));
    let (own, object) = (RenderLayers::layer(2), game.object("1"));
    game.app.world_mut().entity_mut(game.root).insert(own.clone());
    let view = game.get::<Projection>(game.camera).clone();
    game.app.world_mut().spawn((
        Camera2d,
        view,
        own.clone(),
        Transform::from_xyz(1300.0, -1300.0, 0.0),
    ));
    (0..2).for_each(|_| game.app.update());
    assert!(game.drawn_at(0, 0).is_empty() && !game.drawn_at(90, 90).is_empty());
    assert!(
        game.all::<TileStorage>()
            .into_iter()
            .chain([object])
            .all(|drawn| *game.get::<RenderLayers>(drawn) == own)
    );

    game.app.world_mut().entity_mut(game.root).remove::<RenderLayers>();
    (0..2).for_each(|_| game.app.update());
    assert!(!game.drawn_at(0, 0).is_empty() && game.all::<RenderLayers>().len() == 1);
}

#[test]
fn a_player_sorts_between_two_pots_and_an_object_of_the_next_layer() {
    let sorted = r#"<properties><property name="y_sort" type="bool" value="true"/></properties>"#;
    let things = format!(
        "<objectgroup id='9' name='things'>{sorted}<object id='1' gid='12' y='30' width='16' height='16'/></objectgroup>"
    );
    let tmx = named_sketch(&[("ground", "c c c"), ("pots", "a . b")], &things);
    let mut game = Game::of(&tmx.replace(
        "height=\"3\"><data encoding=\"csv\">\n10",
        &format!("height=\"3\">{sorted}<data encoding=\"csv\">\n10"),
    ));
    let (object, player) =
        (game.object("1"), game.app.world_mut().spawn(YSort::with_foot(10.0)).id());
    let body = game.app.world_mut().spawn(Transform::default()).add_child(player).id();
    let mut order = |y: f32| {
        game.app.world_mut().get_mut::<Transform>(body).unwrap().translation.y = -y;
        game.app.update();
        let mut tiles = game.app.world_mut().query::<(&TileTextureIndex, &TilemapId)>();
        let z = |entity| game.get::<GlobalTransform>(entity).translation().z;
        let tiles = tiles.iter(game.app.world()).map(|(texel, tilemap)| {
            (z(tilemap.0), char::from(b'a' - 1 + (texel.0 % 4096 / 16) as u8))
        });
        let mut all = Vec::from_iter(tiles.chain([(z(object), 'O'), (z(player), 'P')]));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        String::from_iter(all.into_iter().map(|(_, name)| name))
    };
    assert_eq!(
        [-5.0, 10.0, 25.0, 35.0].map(&mut order),
        ["cccPaOb", "cccaPOb", "cccaOPb", "cccaObP"]
    );
}
