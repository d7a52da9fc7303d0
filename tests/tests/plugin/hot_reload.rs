use std::{fs, time::Duration};

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_tests::{ROAD_RULES, example_copy, field_tmx, sheet_png, sketch_tmx};

use crate::game::Game;

const TENTH: Duration = Duration::from_millis(100);
const TRACK: &str = "S+++++++++++++++++++++++++E";

fn enemy_places(game: &mut Game) -> Vec<(Entity, f32)> {
    game.all::<Enemy>()
        .into_iter()
        .map(|enemy| (enemy, game.app.world().get::<Transform>(enemy).unwrap().translation.x))
        .collect()
}

#[test]
fn an_edit_then_a_broken_save_then_a_mended_one() {
    let mut game = Game::of(&sketch_tmx(&["aaa", TRACK]));
    game.play(25, TENTH);
    let enemies = enemy_places(&mut game);
    assert_eq!((enemies.len(), game.drawn_at(1, 0)), (3, vec![9, 0]));

    game.save_and_wait("level.tmx", sketch_tmx(&["aba", TRACK]));
    assert_eq!(game.drawn_at(1, 0), [10, 0]);
    assert_eq!(enemy_places(&mut game), enemies);

    let gap = sketch_tmx(&["aca", &TRACK.replace("++E", ".+E")]);
    for (broken, code) in [(&gap[..gap.len() / 2], "syntax"), (&gap, "path-broken")] {
        game.save("level.tmx", broken);
        game.wait_until("the error is reported", |game| game.errors() == [code]);
        assert_eq!(game.drawn_at(1, 0), [10, 0], "the last good level is kept");
        assert!(game.panel_text().unwrap().contains(code));
    }
    assert!(game.panel_text().unwrap().contains("layer `l1`, cell (23, 0)"));
    game.play(1, TENTH);

    game.save_and_wait("level.tmx", sketch_tmx(&["aca", TRACK]));
    assert_eq!(
        (game.drawn_at(1, 0), game.errors(), game.panel_text()),
        (vec![11, 0], vec![], None)
    );
    let walked_on = enemy_places(&mut game);
    assert_eq!(walked_on.len(), 3);
    for ((before, from), (after, to)) in enemies.into_iter().zip(walked_on) {
        assert!(before == after && (to - from - 4.8).abs() < 1e-3, "{from} to {to}");
    }
}

#[test]
fn only_the_changed_tile_is_redrawn() {
    let row = |first: &str| format!("{first}{}", "a".repeat(39));
    let mut game = Game::of(&sketch_tmx(&[&row("a"), &row("a")]));
    let (before, start) = (game.all::<TilePos>(), game.app.world_mut().increment_change_tick());
    game.save_and_wait("level.tmx", sketch_tmx(&[&row("b"), &row("a")]));
    let world = game.app.world_mut();
    let now = world.change_tick();
    let mut tiles = world.query::<Ref<TileTextureIndex>>();
    let changed = tiles.iter(world).filter(|tile| tile.last_changed().is_newer_than(start, now));
    assert_eq!((changed.count(), game.drawn_at(0, 0)), (1, vec![10, 9]));
    assert_eq!(game.all::<TilePos>(), before);
}

#[test]
fn files_that_came_or_went_just_before_a_save_count() {
    let with_file =
        r#"<properties><property name="music" type="file" value="tune.ogg"/></properties><tileset"#;
    let folder = Game::folder_with(&sketch_tmx(&["a"]));
    fs::write(folder.path().join("game.tiled-project"), "{}").unwrap();
    let mut game = Game::unwatched(folder, "level.tmx", |_| {});
    game.wait_until_shown();
    game.save("tune.ogg", "");
    game.reload("level.tmx", sketch_tmx(&["b"]).replace("<tileset", with_file));
    assert_eq!(game.faults(), [""; 0]);
    fs::remove_file(game.folder.path().join("tune.ogg")).unwrap();
    game.reload("level.tmx", sketch_tmx(&["a"]).replace("<tileset", with_file));
    assert!(matches!(game.faults()[..], [fault] if fault.contains("tune.ogg")));
    fs::remove_file(game.folder.path().join("game.tiled-project")).unwrap();
    game.reload("level.tmx", sketch_tmx(&["c"]));
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_new_tiled_project_is_noticed() {
    let mut game = Game::of(&sketch_tmx(&["a"]));
    game.save("game.tiled-project", "{");
    game.wait_until("it is read", |game| {
        game.play(1, TENTH);
        game.errors() == ["syntax"]
    });
}

#[test]
fn a_save_by_renaming_a_temporary_file_counts() {
    let mut game = Game::of(&sketch_tmx(&["a"]));
    game.save("level.tmx.tmp", sketch_tmx(&["b"]));
    fs::rename(game.folder.path().join("level.tmx.tmp"), game.folder.path().join("level.tmx"))
        .unwrap();
    game.wait_until("the new tile is drawn", |game| game.drawn_at(0, 0) == [10]);
}

#[test]
fn a_saved_tileset_or_image_counts_in_both_editors() {
    for file in ["meadow.tmx", "meadow.ldtk"] {
        let mut game = Game::loading(example_copy(), file);
        game.wait_until_shown();
        game.play(15, TENTH);
        let (enemies, towers) = (game.all::<Enemy>(), game.all::<LevelObject>());
        let textures = game.app.world().resource::<Assets<Image>>().len();
        let red = |game: &mut Game| {
            let images = game.app.world().resource::<Assets<Image>>();
            images.iter().any(|(_, image)| {
                image.width() == 512 && image.data.as_ref().unwrap()[..4] == [255, 0, 0, 255]
            })
        };
        assert!(!red(&mut game));

        let path = game.folder.path().join("meadow.png");
        let mut pixels = image::open(&path).unwrap().into_rgba8();
        pixels.put_pixel(0, 0, [255, 0, 0, 255].into());
        pixels.save(path).unwrap();
        game.wait_until("the new pixels are a texture", red);
        game.wait_until("the old texture is freed", |game| {
            game.app.world().resource::<Assets<Image>>().len() == textures
        });

        if file.ends_with("tmx") {
            let tileset = fs::read_to_string(game.folder.path().join("meadow.tsx")).unwrap();
            game.save("meadow.tsx", tileset.replace("\"wall\"", "\"hedge\""));
            game.wait_until("walls are hedges", |game| {
                game.level()
                    .roles_at(Vec2::new(37.5, -20.5) * 16.0)
                    .any(|role| role.name() == "hedge")
            });
        }
        assert_eq!(
            (enemies.len(), towers.len(), game.all::<Enemy>(), game.all::<LevelObject>()),
            (4, 6, enemies, towers)
        );
    }
}

#[test]
fn files_that_appear_later_are_noticed() {
    let folder = Game::folder_with(&sketch_tmx(&["S+E"]));
    fs::remove_file(folder.path().join("sheet.png")).unwrap();
    let mut game = Game::loading(folder, "level.tmx");
    game.app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(TENTH));
    game.wait_until("the image is missed", |game| game.errors() == ["missing-file"]);
    game.save("sheet.png", sheet_png());
    game.wait_until("the level is drawn", |game| {
        game.errors().is_empty() && game.drawn_at(1, 0) == [0]
    });
    game.save("tilewright.toml", ROAD_RULES);
    game.wait_until("the road is autotiled", |game| game.drawn_at(1, 0) == [18]);
    game.save_and_wait("tilewright.toml", "");
    assert_eq!(game.drawn_at(1, 0), [0]);
}

#[test]
fn a_first_load_that_failed_recovers() {
    let mut game = Game::loading(Game::folder_with(""), "later.tmx");
    game.wait_until("the level is missed", |game| game.errors() == ["unreadable-file"]);
    game.save("later.tmx", "<map");
    game.wait_until("it is unreadable", |game| game.errors() == ["syntax"]);
    game.save("later.tmx", sketch_tmx(&["b"]));
    game.wait_until("it is drawn", |game| game.errors().is_empty() && game.drawn_at(0, 0) == [10]);
}

#[test]
fn resizing_and_dropping_layers_ends_as_a_fresh_load() {
    let mut game = Game::of(&field_tmx(64));
    game.save_and_wait("level.tmx", sketch_tmx(&["ab"]));
    assert_eq!((game.shown_tiles().len(), game.drawn_at(1, 0)), (2, vec![10]));
}

#[test]
fn objects_keep_their_entities_and_the_games_changes() {
    let with = |objects: &str| {
        sketch_tmx(&["a"])
            .replace("</map>", &format!("<objectgroup id='9'>{objects}</objectgroup></map>"))
    };
    let mut game =
        Game::of(&with("<object id='1' x='1' y='9'/><object id='2' x='2' y='2'/><object id='3'/>"));
    let find = |game: &mut Game, id| {
        game.all::<LevelObject>()
            .into_iter()
            .find(|&entity| game.app.world().get::<LevelObject>(entity).unwrap().key.id() == id)
    };
    let [pushed, moved] = ["1", "2"].map(|id| find(&mut game, id).unwrap());
    game.app.world_mut().get_mut::<Transform>(pushed).unwrap().translation.x = 50.0;

    game.save_and_wait(
        "level.tmx",
        with("<object id='2' x='7' y='8'/><object id='1' x='1' y='9'/>"),
    );
    let place = |entity| game.app.world().get::<Transform>(entity).unwrap().translation.truncate();
    assert_eq!([place(pushed), place(moved)], [Vec2::new(50.0, -9.0), Vec2::new(7.0, -8.0)]);
    assert_eq!(find(&mut game, "3"), None);
}

#[test]
fn a_larger_grid_leaves_no_old_tiles_in_view() {
    let tmx = sketch_tmx(&[&"a".repeat(64)]);
    let mut game = Game::of(&tmx);
    game.move_camera(-150.0, 0.0);
    game.save_and_wait("level.tmx", tmx.replacen(r#"tilewidth="16""#, r#"tilewidth="32""#, 1));
    assert_eq!((game.drawn_at(20, 0), game.drawn_at(21, 0)), (vec![9], vec![]));
}

#[test]
fn trying_tints_does_not_pile_up_textures() {
    let tinted = |red: u8| {
        let layer =
            format!("<objectgroup tintcolor='#{red:02x}8080'><object gid='10'/></objectgroup>");
        sketch_tmx(&["a"]).replace("</map>", &(layer + "</map>"))
    };
    let mut game = Game::of(&tinted(0));
    let textures = |game: &Game| game.app.world().resource::<Assets<Image>>().len();
    let at_first = textures(&game);
    for red in 1..=5 {
        game.save("level.tmx", tinted(red));
        game.wait_until("the tint is taken on", |game| {
            game.level().level().layers[1].style.tint.red == red
        });
    }
    assert_eq!(textures(&game), at_first);
}
