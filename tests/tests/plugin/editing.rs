use std::fs;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_tests::{ROAD_RULES, ldtk_rule, ldtk_with_rules, named_sketch, sketch_tmx};

use crate::game::Game;

#[derive(Resource, Default)]
struct Announced(usize);

fn shown(files: &[(&'static str, &str)]) -> Game {
    let folder = Game::folder_with("");
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut game = Game::loading(folder, files[0].0);
    game.wait_until_shown();
    game
}

fn edit(game: &mut Game, change: impl FnOnce(&mut SpawnedLevel) -> Result<(), EditError>) {
    change(&mut game.app.world_mut().get_mut::<SpawnedLevel>(game.root).unwrap()).unwrap();
    game.app.update();
}

#[test]
fn edits_are_drawn_and_announced_in_the_same_frame() {
    let mut game = shown(&[("level.tmx", &sketch_tmx(&["#aa"])), ("tilewright.toml", ROAD_RULES)]);
    let dig = |mut level: Single<&mut SpawnedLevel>| {
        (1..3).for_each(|x| level.set("l0", IVec2::new(x, 0), &Paint::role("wall")).unwrap());
    };
    game.app
        .init_resource::<Announced>()
        .add_observer(|_: On<LevelEdited>, mut announced: ResMut<Announced>| announced.0 += 1)
        .add_systems(Update, dig)
        .update();
    assert_eq!([0, 1, 2].map(|x| game.drawn_at(x, 0)), [[34], [42], [40]]);
    game.app.update();
    assert_eq!(game.app.world().resource::<Announced>().0, 1);
}

#[test]
fn ldtk_rules_follow_an_edit_and_a_save_keeps_it() {
    let project = |tile| {
        ldtk_with_rules(
            "000",
            vec![ldtk_rule(7, &[0, 0, 0, 1, 0, 0, 0, 0, 0], tile, serde_json::json!({}))],
        )
        .to_string()
    };
    let mut game = shown(&[("game.ldtk", &project(5))]);
    edit(&mut game, |level| level.set("grid", IVec2::ZERO, &Paint::terrain("wall")));
    assert_eq!(game.drawn_at(1, 0), [5]);
    game.save_and_wait("game.ldtk", project(6));
    assert_eq!(game.drawn_at(1, 0), [6]);
}

#[test]
fn rule_maps_run_when_called_and_reload() {
    let rules = |to| named_sketch(&[("input_set", "a"), ("output_top", to)], "");
    let mut game = shown(&[
        ("level.tmx", &named_sketch(&[("set", "a#")], "")),
        ("tilewright.toml", "automap = true"),
        ("rules.txt", "rules.tmx"),
        ("rules.tmx", &rules("b")),
    ]);
    assert_eq!((game.errors().len(), game.drawn_at(0, 0)), (0, vec![9]));
    edit(&mut game, |level| level.automap(None, 0));
    assert_eq!(game.drawn_at(0, 0), [9, 10]);
    game.save_and_wait("rules.tmx", rules("c"));
    assert_eq!(game.drawn_at(0, 0), [9, 10]);
    edit(&mut game, |level| level.automap(None, 0));
    assert_eq!(game.drawn_at(0, 0), [9, 11]);
}

#[test]
fn a_text_map_is_centred_and_reloads() {
    let mut game = shown(&[("room.txt", "####\n#..#\n")]);
    game.app
        .world_mut()
        .entity_mut(game.root)
        .insert((Centered, Transform::from_scale(Vec3::splat(2.0))));
    game.app.update();
    let under = |game: &Game, x, y| {
        let place = game.app.world().get::<GlobalTransform>(game.root).unwrap();
        game.level().cell_under("ground", place, Vec2::new(x, y)).map(|cell| cell.position())
    };
    assert_eq!(
        (under(&game, 1.0, -1.0), under(&game, -63.0, 31.0)),
        (Some(IVec2::new(2, 1)), Some(IVec2::ZERO))
    );
    assert_eq!(under(&game, 65.0, 0.0), None);
    game.save_and_wait("room.txt", "######\n#....#\n");
    assert_eq!(under(&game, 1.0, -1.0), Some(IVec2::new(3, 1)));
}
