use std::time::Duration;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use serde_json::{Value, json};
use tilewright_tests::{example_copy, field_ldtk, sketch_tmx};

use crate::game::Game;

#[test]
fn despawning_leaves_nothing_behind() {
    let mut game = Game::loading(example_copy(), "meadow.tmx");
    game.wait_until_shown();
    game.play(20, Duration::from_millis(100));
    game.app.world_mut().despawn(game.root);
    (0..10).for_each(|_| game.app.update());
    assert!(game.all::<ChildOf>().is_empty());
    assert_eq!(
        game.app.world().resource::<Assets<Image>>().len(),
        2,
        "only the built-in enemy and the placeholder stay"
    );
}

#[test]
fn objects_exist_when_the_level_is_ready() {
    #[derive(Resource)]
    struct Towers(usize);
    let mut game = Game::loading(example_copy(), "meadow.ldtk");
    game.app.add_observer(
        |_: On<LevelReady>, objects: Query<&LevelObject, With<Sprite>>, mut commands: Commands| {
            commands.insert_resource(Towers(
                objects.iter().filter(|object| object.class == "Tower").count(),
            ));
        },
    );
    game.wait_until_shown();
    assert_eq!(game.app.world().resource::<Towers>().0, 6);
}

#[test]
fn a_level_is_picked_by_name_and_others_faults_do_not_stop_it() {
    let mut project: Value = serde_json::from_str(&field_ldtk(4)).unwrap();
    let mut second = project["levels"][0].clone();
    (second["identifier"], second["iid"]) = (json!("cellar"), json!("cellar"));
    project["levels"][0]["layerInstances"][0]["gridTiles"] =
        json!([{"px": [0, 0], "t": 99, "f": 0}]);
    project["levels"].as_array_mut().unwrap().push(second);
    let folder = Game::folder_with("");
    std::fs::write(folder.path().join("game.ldtk"), project.to_string()).unwrap();

    let mut game = Game::loading(folder, "game.ldtk");
    game.wait_until_shown();
    assert_eq!(
        (game.level().level().header.name.as_str(), game.errors()),
        ("field", vec!["tile-out-of-range"])
    );
    for (name, errors) in [("cellar", vec![]), ("attic", vec!["missing-file"])] {
        game.app.world_mut().entity_mut(game.root).insert(SelectLevel(name.to_owned()));
        game.app.update();
        assert_eq!((game.level().level().header.name.as_str(), game.errors()), ("cellar", errors));
    }
}

#[test]
fn a_level_reads_neither_outside_the_assets_nor_itself() {
    let outside = Game::folder_with("");
    let absolute = outside.path().join("sheet.png");
    let relative = format!("../{}/sheet.png", outside.path().file_name().unwrap().display());
    for image in [absolute.to_str().unwrap(), &relative, "level.tmx"] {
        let game = Game::of(&sketch_tmx(&["a"]).replace("sheet.png", image));
        assert_eq!(game.errors(), ["unreadable-file"], "{image}");
    }
}

#[test]
fn removing_the_component_removes_the_level_and_it_can_come_back() {
    let mut game = Game::of(&sketch_tmx(&["S+++++++E"]));
    game.play(5, Duration::from_millis(100));
    let level = game.app.world_mut().entity_mut(game.root).take::<LevelRoot>().unwrap();
    game.play(20, Duration::from_millis(100));
    assert!(game.all::<ChildOf>().is_empty());
    game.app.world_mut().entity_mut(game.root).insert(level);
    game.wait_until("it is drawn again", |game| game.drawn_at(1, 0) == [0]);
}

#[test]
fn a_layer_that_the_game_despawned_stays_gone() {
    let mut game = Game::of(&tilewright_tests::field_tmx(128));
    game.app.world_mut().entity_mut(game.root).despawn_related::<Children>();
    game.move_camera(1000.0, -1000.0);
    assert!(game.all::<bevy_ecs_tilemap::tiles::TilePos>().is_empty());
}

#[test]
fn a_world_shows_its_maps_and_follows_their_files() {
    let folder = Game::folder_with(&sketch_tmx(&["a"]));
    std::fs::write(folder.path().join("all.world"), r#"{"maps": [{"fileName": "level.tmx"}]}"#)
        .unwrap();
    let mut game = Game::loading(folder, "all.world");
    game.wait_until_shown();
    game.save_and_wait("level.tmx", sketch_tmx(&["b"]));
    assert_eq!(game.drawn_at(0, 0), [10]);
}

#[test]
fn a_generated_level_is_drawn_and_walked_and_the_next_takes_its_place() {
    let mut game = Game::of(&sketch_tmx(&["a"]));
    for seed in [1, 2] {
        let maze = bevy_tilewright::generate::Maze { seed, ..default() }.generate().unwrap();
        let handle = game.app.world_mut().resource_mut::<Assets<LevelAsset>>().add(maze);
        game.app.world_mut().entity_mut(game.root).insert(LevelRoot(handle));
        game.play(20, crate::game::TICK);
        assert_eq!(
            (game.level().bounds().size(), game.faults()),
            (Vec2::splat(7.0 * 16.0), vec![])
        );
        assert!(
            game.level().cell("ground", IVec2::ZERO).unwrap().has("wall")
                && !game.drawn_at(6, 6).is_empty()
        );
        assert_eq!(
            (game.all::<Enemy>().len(), game.app.world().resource::<Assets<LevelAsset>>().len()),
            (1, 1)
        );
    }
}

#[test]
fn a_level_that_is_made_at_run_time_is_checked_with_the_games_roles() {
    let mut game = Game::unwatched(Game::folder_with(&sketch_tmx(&["a"])), "level.tmx", |app| {
        app.add_path_role("wall", PathRole::speed(0.5));
    });
    let made = LevelAsset::from((*tilewright_tests::sketch_with(&["S#E"], "")).clone());
    assert_eq!(made.diagnostics()[0].code.name(), "path-broken");
    let handle = game.app.world_mut().resource_mut::<Assets<LevelAsset>>().add(made);
    game.app.world_mut().entity_mut(game.root).insert(LevelRoot(handle));
    game.play(20, crate::game::TICK);
    assert_eq!((game.all::<Enemy>().len(), game.faults()), (1, vec![]));
}
