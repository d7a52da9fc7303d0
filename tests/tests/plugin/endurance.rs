//! Long series of saves and switches.

use std::{alloc::System, fs, process::Command};

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use cap::Cap;
use tilewright_tests::{ROAD_RULES, named_sketch, village_copy};

use crate::game::{Game, TICK};

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, usize::MAX);

#[derive(Component, Reflect, Default, Debug)]
struct Door {
    keys: u8,
    to: Option<Entity>,
}

#[derive(Component, Reflect, Default, Debug)]
struct Brick;

fn set_up(app: &mut App) {
    app.register_object::<Door>("Door").register_layer::<Door>("l1").register_cell::<Brick>("wall");
}

fn start(tmx: &str) -> Game {
    let folder = Game::folder_with(tmx);
    fs::write(folder.path().join("tilewright.toml"), ROAD_RULES).unwrap();
    let mut game = Game::unwatched(folder, "level.tmx", set_up);
    game.app.world_mut().entity_mut(game.root).insert(LevelColliders::On(default()));
    game.wait_until_shown();
    game
}

/// Its size, layers, tilesets, objects and their order all vary.
fn random_level(random: &mut fastrand::Rng) -> String {
    let (width, height) = ([3, 5, 34][random.usize(..3)], random.usize(2..4));
    let mut names = vec!["l0", "l1", "l2"];
    random.shuffle(&mut names);
    names.truncate(random.usize(1..=3));
    let mut rows = || {
        let mut row =
            || String::from_iter((0..width).map(|_| char::from(b"..#ab"[random.usize(..5)])));
        Vec::from_iter((0..height).map(|_| row())).join(" ")
    };
    let grids = Vec::from_iter(names.iter().map(|_| rows()));
    let mut groups = [String::new(), String::new()];
    for id in (1..6).filter(|_| random.u8(..4) > 0).collect::<Vec<_>>() {
        let class = ["Door", "Door", "wall", ""][random.usize(..4)];
        let [x, keys, to, gid] = [3, 3, 6, 3].map(|most| random.u8(..most));
        let picture = if gid > 0 { format!("gid='{}'", gid + 9) } else { String::new() };
        let keys = if keys > 0 {
            format!("<property name='keys' type='int' value='{keys}'/>")
        } else {
            String::new()
        };
        groups[random.usize(..2)] += &format!(
            "<object id='{id}' type='{class}' {picture} x='{x}' y='{}' width='16' height='16' visible='{}'><properties>{keys}<property name='to' type='object' value='{to}'/></properties></object>",
            16 + x,
            random.u8(..5).min(1),
        );
    }
    let sorted = format!(
        "<properties><property name='y_sort' type='bool' value='{}'/></properties>",
        random.bool()
    );
    let group = |(id, objects): (u8, &String)| {
        format!("<objectgroup id='{id}'>{sorted}{objects}</objectgroup>")
    };
    let groups =
        String::from_iter((8..).zip(&groups).filter(|(_, objects)| !objects.is_empty()).map(group));
    let mut tmx = named_sketch(
        &Vec::from_iter(names.iter().copied().zip(grids.iter().map(String::as_str))),
        &groups,
    );
    for (place, name) in (1..).zip(&names) {
        tmx = tmx.replace(
            &format!(r#"id="{place}" name="{name}""#),
            &format!(r#"id="1{}" name="{name}""#, &name[1..]),
        );
    }
    if random.bool() {
        // Another tileset takes the first place, and the tiles of the first keep their numbers.
        let other = r#"<tileset firstgid="100" name="other" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset><tileset"#;
        tmx = tmx.replacen("<tileset", other, 1);
    }
    tmx
}

/// All that a level has spawned, without entity ids.
fn snapshot(game: &mut Game) -> Vec<String> {
    let mut lines = Vec::from_iter(
        CellRect::new(IVec2::ZERO, IVec2::new(6, 3))
            .cells()
            .map(|cell| format!("{cell} {:?}", game.drawn_at(cell.x, cell.y))),
    );
    let parts = [
        game.all::<LevelObject>(),
        game.all::<LevelLayer>(),
        game.all::<LevelCell>(),
        game.all::<LevelCollider>(),
    ];
    let world = game.app.world();
    let key = |entity| world.get::<LevelObject>(entity).map(|object| object.key.to_string());
    lines.extend(parts.into_iter().flatten().map(|entity| {
        let entity = world.entity(entity);
        let mut above =
            std::iter::successors(entity.get::<ChildOf>(), |child| world.get(child.parent()));
        let parent = above.find_map(|child| Some(world.get::<LevelLayer>(child.parent())?.index));
        let door = entity.get::<Door>().map(|door| (door.keys, door.to.map(key)));
        let sprite = entity.get::<Sprite>().map(|sprite| (sprite.rect, sprite.custom_size));
        let (cell, collider) = (
            entity.get::<LevelCell>().map(|cell| cell.cell),
            entity.get::<LevelCollider>().map(|own| &own.shapes),
        );
        let place = entity.get::<GlobalTransform>().unwrap().translation();
        let rest = (
            entity.get::<LevelLayer>(),
            entity.get::<Visibility>(),
            entity.get::<YSort>(),
            entity.get::<Brick>(),
        );
        format!(
            "{:?} {parent:?} {place} {door:?} {sprite:?} {cell:?} {collider:?} {rest:?}",
            entity.get::<LevelObject>()
        )
    }));
    lines.sort();
    lines
}

/// Every fifth is cut off.
fn save(game: &mut Game, random: &mut fastrand::Rng, tmx: &str) {
    if random.u8(..5) == 0 {
        game.save("level.tmx", &tmx[..random.usize(..tmx.len() - 8)]);
        game.app.world().resource::<AssetServer>().reload("level.tmx");
        game.wait_until("the save is refused", |game| !game.errors().is_empty());
    }
    game.reload("level.tmx", tmx);
}

#[test]
fn any_series_of_reloads_ends_as_a_fresh_load() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut game = start(&random_level(&mut random));
    for _ in 0..60 {
        let tmx = random_level(&mut random);
        save(&mut game, &mut random, &tmx);
        let (reloaded, fresh) = (snapshot(&mut game), snapshot(&mut start(&tmx)));
        assert_eq!(reloaded.iter().zip(&fresh).find(|(a, b)| a != b), None, "{tmx}");
        assert_eq!(reloaded.len(), fresh.len(), "{tmx}");
    }
}

/// Memory is counted for the whole process, so the test runs again in one of its own.
fn alone(test: &str) -> bool {
    if std::env::var_os("TILEWRIGHT_TEST_IS_ALONE").is_some() {
        return true;
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let run = again
        .args(["--exact", &format!("endurance::{test}")])
        .env("TILEWRIGHT_TEST_IS_ALONE", "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(report.contains("1 passed"), "{report}");
    false
}

/// Plays 1,000 rounds after 200 that warm caches up, and compares the same level before and after.
fn assert_flat(game: &mut Game, mut round: impl FnMut(&mut Game, usize)) {
    let mut after = |rounds: std::ops::Range<usize>| {
        for number in rounds {
            round(game, number);
            // Bevy keeps its messages until time has passed.
            game.play(1, TICK);
        }
        game.play(20, TICK);
        (game.app.world().iter_entities().count(), MEMORY.allocated())
    };
    let (before, after) = (after(0..200), after(200..1200));
    assert!(
        after.0 == before.0 && after.1 < before.1 + 64_000,
        "entities and bytes: {before:?} to {after:?}"
    );
}

#[test]
fn a_thousand_reloads_leave_entities_and_memory_flat() {
    if alone("a_thousand_reloads_leave_entities_and_memory_flat") {
        let mut random = fastrand::Rng::with_seed(2);
        let versions = Vec::from_iter((0..50).map(|_| random_level(&mut random)));
        assert_flat(&mut start(&versions[0]), |game, round| {
            save(game, &mut random, &versions[round % 50])
        });
    }
}

#[test]
fn a_thousand_switches_leave_entities_and_memory_flat() {
    if alone("a_thousand_switches_leave_entities_and_memory_flat") {
        let mut game = Game::unwatched(village_copy(), "village.ldtk", set_up);
        game.app.world_mut().entity_mut(game.root).insert(LevelColliders::On(default()));
        game.set_view(Rect::new(0.0, -32.0, 32.0, 0.0));
        assert_flat(&mut game, |game, round| {
            let name = ["green", "market", "pond", "ruins"][round % 4];
            game.app.world_mut().entity_mut(game.root).insert(SelectLevel(name.into()));
            game.wait_until("it is shown", |game| {
                game.app
                    .world()
                    .get::<SpawnedLevel>(game.root)
                    .is_some_and(|own| own.level().header.name == name)
            });
        });
    }
}
