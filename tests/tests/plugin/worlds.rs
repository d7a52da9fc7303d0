//! Streamed worlds, and levels in files of their own.

use std::{fs, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tilewright::prelude::*;
use serde_json::json;
use tilewright_tests::{ldtk_with_rules, read_json, sketch_tmx, village_copy};

use crate::{components::Lever, game::Game};

const EDITORS: [&str; 2] = ["village.world", "village.ldtk"];

#[derive(Component, Reflect, Default)]
#[require(Persistent)]
struct Player {
    gold: u32,
}

/// The camera sees 16×9 pixels.
fn streamed(mut game: Game) -> Game {
    let LevelRoot(handle) = game.app.world_mut().entity_mut(game.root).take().unwrap();
    game.app.world_mut().despawn(game.root);
    game.root = game
        .app
        .world_mut()
        .spawn((LevelWorld(handle), Streaming { around_cameras: Some(0.0), ..default() }))
        .id();
    game.set_view(Rect::new(0.0, -9.0, 16.0, 0.0));
    game
}

fn village(file: &'static str) -> Game {
    streamed(Game::unwatched(village_copy(), file, |app| {
        _ = app.register_object::<Player>("Player").register_object::<Lever>("Lever")
    }))
}

fn shown(game: &mut Game) -> Vec<String> {
    let mut names = Vec::from_iter(
        game.all::<SpawnedLevel>().into_iter().map(|root| game.get::<Name>(root).to_string()),
    );
    names.sort();
    names
}

fn go(game: &mut Game, x: f32, y: f32, expected: &[&str]) {
    game.move_camera(x, y);
    game.wait_until(&format!("{expected:?} are shown"), |game| shown(game) == expected);
}

fn level(game: &Game, name: &str) -> Entity {
    game.get::<WorldLevels>(game.root).named(name).unwrap().entity.unwrap()
}

#[test]
fn only_levels_nearby_are_loaded_and_despawning_leaves_nothing() {
    for file in EDITORS {
        let mut game = village(file);
        let assets = |game: &Game| game.app.world().resource::<Assets<LevelAsset>>().len();
        go(&mut game, 100.0, -100.0, &["green"]);
        go(&mut game, 760.0, -400.0, &["ruins", "yard"]);
        assert_eq!(
            game.get::<GlobalTransform>(level(&game, "ruins")).translation(),
            Vec3::new(768.0, -256.0, 0.0)
        );
        game.wait_until("the first level's file is freed", |game| assets(game) == 3);

        let anchor = game
            .app
            .world_mut()
            .spawn((StreamingAnchor { radius: 8.0 }, Transform::from_xyz(500.0, -50.0, 0.0)))
            .id();
        go(&mut game, 1000.0, -400.0, &["market", "ruins"]);
        game.app.world_mut().despawn(anchor);
        game.app.world_mut().entity_mut(game.root).insert(Streaming::only(["pond"]));
        go(&mut game, 1000.0, -400.0, &["pond"]);
        game.app.world_mut().entity_mut(game.root).insert(Streaming::all());
        game.wait_until("all are shown", |game| shown(game).len() == 6);

        game.app.world_mut().despawn(game.root);
        game.wait_until("all is freed", |game| {
            assets(game) == 0 && game.app.world().resource::<Assets<Image>>().len() == 2
        });
        assert!(game.all::<Name>().is_empty(), "{file}");
    }
}

#[test]
fn a_player_and_the_games_edits_outlive_their_level() {
    for file in EDITORS {
        let mut game = village(file);
        go(&mut game, 100.0, -100.0, &["green"]);
        let (player, green, pot) = (game.all::<Player>(), level(&game, "green"), IVec2::new(7, 6));
        let hero = *player.first().unwrap();
        game.app.world_mut().get_mut::<Player>(hero).unwrap().gold = 3;
        game.app.world_mut().get_mut::<Transform>(hero).unwrap().translation.x = 900.0;
        game.app
            .world_mut()
            .get_mut::<SpawnedLevel>(green)
            .unwrap()
            .set("props", pot, &Paint::Erase)
            .unwrap();

        go(&mut game, 1000.0, -400.0, &["ruins"]);
        go(&mut game, 100.0, -100.0, &["green"]);
        assert_eq!((game.all::<Player>(), game.get::<Player>(hero).gold), (player, 3));
        assert_eq!(game.get::<GlobalTransform>(hero).translation().xy(), Vec2::new(900.0, -160.0));
        assert_eq!(
            game.get::<SpawnedLevel>(level(&game, "green")).cell("props", pot).unwrap().tile(),
            None
        );
    }
}

#[test]
fn a_reference_into_another_level_holds_while_that_is_spawned() {
    let folder = village_copy();
    let file = |name| folder.path().join(format!("village/{name}.ldtkl"));
    let lever_of = |level: &mut serde_json::Value| {
        let entities = level["layerInstances"][0]["entityInstances"].as_array_mut().unwrap();
        entities.iter().position(|entity| entity["__identifier"] == "Lever").unwrap()
    };
    let [mut green, mut ruins] = ["green", "ruins"].map(|name| read_json(file(name)));
    let [near, far] = [&mut green, &mut ruins].map(lever_of);
    green["layerInstances"][0]["entityInstances"][near]["fieldInstances"] =
        ruins["layerInstances"][0]["entityInstances"][far]["fieldInstances"].take();
    fs::write(file("green"), green.to_string()).unwrap();

    let mut game = streamed(Game::unwatched(folder, "village.ldtk", |app| {
        _ = app.register_object::<Lever>("Lever")
    }));
    game.app.world_mut().get_mut::<Streaming>(game.root).unwrap().always = vec!["green".into()];
    go(&mut game, 100.0, -100.0, &["green"]);
    let lever = game.all::<Lever>().pop_first().unwrap();
    assert_eq!(game.get::<Lever>(lever).gate, None);
    go(&mut game, 1000.0, -400.0, &["green", "ruins"]);
    assert!(
        game.get::<GlobalTransform>(game.get::<Lever>(lever).gate.unwrap()).translation().x > 768.0
    );
    go(&mut game, 100.0, -100.0, &["green"]);
    assert_eq!(game.get::<Lever>(lever).gate, None);
}

#[test]
fn a_level_that_is_selected_before_its_project_is_ready_once() {
    #[derive(Resource, Default)]
    struct Ready(usize);
    for file in EDITORS {
        let mut game = Game::unwatched(village_copy(), file, |app| {
            app.init_resource::<Ready>()
                .add_observer(|_: On<LevelReady>, mut ready: ResMut<Ready>| ready.0 += 1);
        });
        let project = game
            .app
            .world_mut()
            .entity_mut(game.root)
            .insert(SelectLevel("pond".into()))
            .take::<LevelRoot>()
            .unwrap();
        (0..5).for_each(|_| game.app.update());
        game.app.world_mut().entity_mut(game.root).insert(project);
        game.wait_until_shown();
        assert_eq!(
            (game.level().level().header.name.as_str(), game.app.world().resource::<Ready>().0),
            ("pond", 1)
        );
        assert_eq!(
            game.app.world().resource::<Assets<LevelAsset>>().len(),
            2,
            "no other level is read"
        );
    }
}

#[test]
fn ldtks_save_deletes_and_rewrites_its_levels() {
    let mut game = Game::loading(village_copy(), "village.ldtk");
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    game.wait_until_shown();
    let (objects, folder) = (game.all::<LevelObject>(), game.folder.path().join("village"));
    let text = fs::read_to_string(folder.join("green.ldtkl")).unwrap();

    fs::remove_dir_all(&folder).unwrap();
    game.save("village.ldtk", fs::read(game.folder.path().join("village.ldtk")).unwrap());
    game.wait_until("the level is missed", |game| game.errors() == ["unreadable-file"]);
    fs::create_dir(&folder).unwrap();
    game.save("village/green.ldtkl", &text[..text.len() / 2]);
    game.wait_until("half a level is refused", |game| game.errors() == ["syntax"]);
    assert_eq!(game.all::<LevelObject>(), objects);

    game.save("village/green.ldtkl", text.replace("Pull the lever", "Push the lever"));
    game.wait_until("the new words are there", |game| {
        let signs = game
            .all::<LevelObject>()
            .into_iter()
            .filter_map(|sign| game.get::<LevelObject>(sign).properties.text("text"));
        signs.into_iter().any(|text| text.starts_with("Push"))
    });
    assert_eq!((game.all::<LevelObject>(), game.errors()), (objects, vec![]));
}

#[test]
fn a_world_its_project_and_a_template_each_count_the_first_time() {
    let folder = village_copy();
    let edit = |folder: &std::path::Path, file: &str, old: &str, new: &str| {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        assert!(text.contains(old), "{old}");
        fs::write(folder.join(file), text.replacen(old, new, 1)).unwrap();
    };
    edit(
        folder.path(),
        "village/green.tmx",
        " </objectgroup>",
        "<object id='99' template='../a.tx'/></objectgroup>",
    );
    fs::write(folder.path().join("a.tx"), "<template><object name='old'/></template>").unwrap();
    let mut game = streamed(Game::loading(folder, "village.world"));
    go(&mut game, 100.0, -100.0, &["green"]);
    let (folder, green) = (game.folder.path().to_owned(), level(&game, "green"));
    let [player, made] = ["12", "99"].map(|id| game.object(id));

    edit(&folder, "a.tx", "old", "new");
    game.wait_until("the template counts", |game| game.get::<LevelObject>(made).name == "new");
    edit(&folder, "village.tiled-project", "70", "55");
    game.wait_until("the project counts", |game| {
        game.get::<LevelObject>(player).properties.number("speed") == Some(55.0)
    });
    let mut world = read_json(folder.join("village.world"));
    world["maps"][0]["x"] = json!(16);
    game.save("village.world", world.to_string());
    game.wait_until("the world counts", |game| game.get::<Transform>(green).translation.x == 16.0);

    game.save("village.world", "{");
    game.wait_until("a broken world is refused", |game| game.errors() == ["syntax"]);
    game.save("village.world", world.to_string());
    game.wait_until("it is mended", |game| {
        game.errors().is_empty() && game.get::<LevelFaults>(green).is_empty()
    });
    assert_eq!((level(&game, "green"), game.object("12")), (green, player));
}

#[test]
fn a_new_map_that_fits_a_worlds_pattern_appears() {
    let folder = Game::folder_with("");
    let pattern = json!({"patterns": [{"regexp": r"m(\d+)_(\d+)\.tmx", "multiplierX": 16, "multiplierY": 16}]});
    fs::write(folder.path().join("a.world"), pattern.to_string()).unwrap();
    fs::write(folder.path().join("m0_0.tmx"), sketch_tmx(&["a"])).unwrap();
    let mut game = streamed(Game::loading(folder, "a.world"));
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    go(&mut game, 8.0, 0.0, &["m0_0"]);
    game.save("m1_0.tmx", sketch_tmx(&["b"]));
    go(&mut game, 8.0, 0.0, &["m0_0", "m1_0"]);
}

#[test]
fn a_camera_that_jumps_late_in_the_frame_finds_an_inline_level_drawn() {
    let mut project = ldtk_with_rules("1", Vec::new());
    let mut far = project["levels"][0].clone();
    (far["identifier"], far["iid"], far["uid"], far["worldX"]) =
        (json!("far"), json!("far"), json!(77), json!(5000));
    far["layerInstances"][0]["gridTiles"] = json!([{"px": [0, 0], "t": 9, "f": 0}]);
    project["levels"].as_array_mut().unwrap().push(far);
    let folder = Game::folder_with("");
    fs::write(folder.path().join("game.ldtk"), project.to_string()).unwrap();
    let mut game = streamed(Game::unwatched(folder, "game.ldtk", |_| {}));
    game.wait_until("the first is shown", |game| shown(game).len() == 1);
    assert!(game.drawn_at(0, 0).is_empty());
    game.app
        .world_mut()
        .entity_mut(game.camera)
        .insert(LevelCamera { bounds: CameraBounds::Free, ..default() });
    game.app.world_mut().spawn((CameraTarget, Transform::from_xyz(5000.0, 0.0, 0.0)));
    game.app.update();
    assert_eq!(game.drawn_at(0, 0), [9]);
}

#[test]
fn a_worlds_spawner_holds_for_its_levels() {
    for (spawner, enemies) in [(EnemySpawner::default(), 1), (EnemySpawner::OFF, 0)] {
        let mut game = streamed(Game::unwatched(
            Game::folder_with(&sketch_tmx(&["S++E"])),
            "level.tmx",
            |_| {},
        ));
        game.app.world_mut().entity_mut(game.root).insert(spawner);
        go(&mut game, 0.0, 0.0, &["level"]);
        game.play(20, crate::game::TICK);
        assert_eq!(game.all::<Enemy>().len(), enemies);
    }
}
