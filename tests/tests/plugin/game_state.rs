//! What the game did to a level's entities, through saves.

use avian2d::prelude::*;
use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_tilewright::prelude::*;
use tilewright_tests::named_sketch;

use crate::game::{Game, TICK};

#[derive(Component, Reflect, Default)]
#[require(CameraTarget, Sensor, Collider::circle(3.0))]
struct Hero {
    friends: Vec<Entity>,
}

#[derive(Component, Reflect, Default)]
#[require(CameraTarget)]
struct Watched;

#[derive(Component, Reflect, Default)]
#[require(Persistent)]
struct Pet;

fn level(rows: &str, objects: &str) -> String {
    let frames = r#"<tile id="20"><animation><frame tileid="9" duration="50"/><frame tileid="10" duration="50"/></animation></tile></tileset>"#;
    named_sketch(&[("ground", rows)], &format!("<objectgroup id='9'>{objects}</objectgroup>"))
        .replace("</tileset>", frames)
}

fn object(id: u8, class: &str, x: u8, properties: &[(&str, &str)]) -> String {
    let property =
        |(name, value): &(&str, &str)| format!("<property name='{name}' value='{value}'/>");
    let properties = String::from_iter(properties.iter().map(property));
    format!(
        "<object id='{id}' type='{class}' gid='21' x='{x}' y='16' width='16' height='16'><properties>{properties}</properties></object>"
    )
}

fn game(tmx: &str, level: impl Bundle) -> Game {
    let mut game = Game::unwatched(Game::folder_with(tmx), "level.tmx", |app| {
        app.register_object::<Hero>("Hero")
            .register_object::<Watched>("Watched")
            .register_object::<Pet>("Pet");
        app.add_plugins(PhysicsPlugins::default()).finish();
    });
    game.app.world_mut().entity_mut(game.root).insert(level);
    game.wait_until_shown();
    game
}

#[test]
fn a_place_a_depth_and_an_edit_outlast_a_new_neighbour_and_a_new_left_column() {
    let mut game = game(&level("a##b", &object(2, "", 0, &[])), ());
    let own = game.object("2");
    game.app.world_mut().entity_mut(own).insert(Transform::from_xyz(40.0, -3.0, 10.0));
    game.level_mut().set(0, IVec2::new(2, 0), &Paint::Erase).unwrap();
    game.reload("level.tmx", level("ca##b", &(object(1, "", 0, &[]) + &object(2, "", 16, &[]))));
    assert_eq!(game.get::<GlobalTransform>(own).translation(), Vec3::new(56.0, -3.0, 10.0));
    assert_eq!([2, 3].map(|x| game.drawn_at(x, 0)), [vec![8], vec![]]);

    game.reload("level.tmx", level("ca##bcc", &object(2, "", 16, &[])));
    assert_eq!(game.get::<GlobalTransform>(own).translation(), Vec3::new(56.0, -3.0, 10.0));
    assert_eq!([2, 3].map(|x| game.drawn_at(x, 0)), [vec![8], vec![]]);
}

#[test]
fn required_components_beat_the_levels_and_go_with_the_last_that_needs_them() {
    let version = |class, watched| {
        level("a", &object(1, class, 0, &[("collider", "solid"), ("watched", watched)]))
    };
    let mut game = game(&version("Hero", "true"), ());
    let own = game.object("1");
    assert!(game.get::<Collider>(own).shape().as_ball().is_some());
    let counts = |game: &mut Game| {
        [game.all::<Sensor>().len(), game.all::<Watched>().len(), game.all::<CameraTarget>().len()]
    };
    assert_eq!(counts(&mut game), [1, 1, 1]);
    game.reload("level.tmx", version("", "true"));
    assert_eq!(counts(&mut game), [0, 1, 1]);
    assert!(game.get::<Collider>(own).shape().as_ball().is_none());
    game.reload("level.tmx", version("", "false"));
    assert_eq!((counts(&mut game), game.object("1")), ([0, 0, 0], own));
}

#[test]
fn a_list_of_ids_is_filled_and_then_left_to_the_game() {
    let version = |others: &[u8]| {
        let others = String::from_iter(others.iter().map(|&id| object(id, "", 0, &[])));
        level("a", &(object(1, "Hero", 0, &[("friends", "2, 3, 4")]) + &others))
    };
    let mut game = game(&version(&[2]), ());
    game.reload("level.tmx", version(&[2, 3]));
    let [hero, second, third] = ["1", "2", "3"].map(|id| game.object(id));
    assert_eq!(game.get::<Hero>(hero).friends, [second, third]);
    game.app.world_mut().get_mut::<Hero>(hero).unwrap().friends.pop();
    game.reload("level.tmx", version(&[2, 3, 4]));
    assert_eq!(game.get::<Hero>(hero).friends, [second]);
}

#[test]
fn its_own_sprite_on_an_animated_object_stays() {
    let mut game = game(&level("a", &object(1, "", 0, &[])), ());
    let own = game.object("1");
    game.app.world_mut().entity_mut(own).insert(Sprite::default());
    game.play(20, TICK);
    game.reload("level.tmx", level("b", &object(1, "", 4, &[])));
    assert_eq!(game.get::<Sprite>(own).image, Handle::default());
}

#[test]
fn a_survivor_has_its_levels_render_layers_and_finds_its_level_again() {
    let mut game =
        game(&level("a", &object(1, "Pet", 0, &[("collider", "solid")])), RenderLayers::layer(3));
    let (pet, root) = (game.object("1"), game.get::<LevelRoot>(game.root).clone());
    assert_eq!(*game.get::<RenderLayers>(pet), RenderLayers::layer(3));
    game.app.world_mut().despawn(game.root);
    game.root = game.app.world_mut().spawn(root).id();
    game.wait_until_shown();
    assert_eq!(game.get::<LevelCollider>(pet).level, game.root);
}

#[test]
fn a_collider_that_it_inserts_later_stays() {
    let version = |collider| level("a", &object(1, "", 0, &[("collider", collider)]));
    let mut game = game(&version("solid"), ());
    let own = game.object("1");
    game.app.world_mut().entity_mut(own).insert(Collider::circle(3.0));
    for collider in ["sensor", "none"] {
        game.reload("level.tmx", version(collider));
        game.play(3, TICK);
        assert!(game.get::<Collider>(own).shape().as_ball().is_some(), "{collider}");
    }
}

#[test]
fn one_save_can_move_a_solid_object_and_change_its_class() {
    let version = |class, x| level("a", &object(1, class, x, &[("collider", "solid")]));
    let mut game = game(&version("", 0), ());
    game.play(3, TICK);
    game.reload("level.tmx", version("Watched", 50));
    game.play(3, TICK);
    let own = game.object("1");
    assert_eq!([game.get::<Position>(own).x, game.get::<Transform>(own).translation.x], [50.0; 2]);
}
