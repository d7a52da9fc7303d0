//! A game's own entities as enemies.

use std::time::Duration;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_tilewright::prelude::*;
use tilewright_tests::{named_sketch, sketch_tmx};

use crate::game::{Game, TICK};

#[derive(Resource, Default)]
struct Diary(Vec<String>);

fn quiet(tmx: &str) -> Game {
    let folder = Game::folder_with(tmx);
    let roles = "[tilesets.sheet]\nroles = { path_teleport = [9], path = [10], trap = [10] }";
    std::fs::write(folder.path().join("tilewright.toml"), roles).unwrap();
    let mut game = Game::loading_with(folder, "level.tmx", |app| {
        app.init_resource::<Diary>().add_path_role("wall", PathRole::speed(0.25));
        macro_rules! note {
            ($($event:ty: $words:expr;)*) => {$(
                app.add_observer(|event: On<$event>, mut diary: ResMut<Diary>| {
                    let words: fn(&$event) -> String = $words;
                    diary.0.push(words(&event));
                });
            )*};
        }
        note! {
            EnemySpawned: |event| if event.is_restored { "restored" } else { "spawned" }.into();
            EnemyEntered: |event| format!("{} {}", event.role, event.place.cell.x);
            EnemyChangedLayer: |event| format!("{} to {}", event.from, event.to);
            EnemyHid: |_| "hid".into();
            EnemyAppeared: |_| "appeared".into();
            EnemyStuck: |_| "stuck".into();
            EnemyFreed: |_| "freed".into();
            EnemyArrived: |_| "arrived".into();
        }
    });
    game.app.world_mut().entity_mut(game.root).insert(EnemySpawner::OFF);
    game.wait_until_shown();
    game
}

fn spawn(game: &mut Game, bundle: impl Bundle) -> Entity {
    game.app.world_mut().spawn(bundle).id()
}

fn diary(game: &mut Game) -> String {
    std::mem::take(&mut game.app.world_mut().resource_mut::<Diary>().0).join(", ")
}

fn drawn(game: &Game, entity: Entity) -> Vec2 {
    (game.app.world().get::<Transform>(entity).unwrap().translation.xy() * 100.0).round() / 100.0
}

#[test]
fn the_fastest_enemy_tells_all_in_order_within_one_tick() {
    let mut game = quiet(&sketch_tmx(&["SHU..ba.a#E", "...HD......"]));
    assert_eq!(game.errors(), [""; 0], "the check knows the game's role");
    let enemy = spawn(&mut game, Enemy::new(1e5));
    game.play(1, TICK);
    let story = "spawned, path_start 0, path_hide 1, hid, path_up 2, 0 to 1, path_hide 3, appeared, \
        path_down 4, 1 to 0, trap 5, path_teleport 6, path_teleport 8, wall 9, path_end 10, arrived";
    assert_eq!(diary(&mut game), story);
    assert!(game.app.world().get_entity(enemy).is_err());
}

#[test]
fn a_trap_stops_or_kills_in_the_middle_of_a_tick() {
    let mut game = quiet(&sketch_tmx(&["S+b+b+E"]));
    game.app.add_observer(
        |entered: On<EnemyEntered>, mut commands: Commands, mut enemies: Query<&mut Enemy>| {
            match entered.place.cell.x {
                2 => enemies.get_mut(entered.entity).unwrap().speed = 0.0,
                4 => commands.entity(entered.entity).despawn(),
                _ => {}
            }
        },
    );
    let enemy = spawn(&mut game, Enemy::new(1e5));
    game.play(5, TICK);
    assert_eq!(drawn(&game, enemy), Vec2::new(40.0, -8.0));
    game.app.world_mut().get_mut::<Enemy>(enemy).unwrap().speed = 1e5;
    game.play(1, TICK);
    assert_eq!(diary(&mut game), "spawned, path_start 0, trap 2, trap 4");
}

#[test]
fn frames_between_ticks_are_even_and_never_between_teleports() {
    let mut game = quiet(&sketch_tmx(&["S+a....a+++E"]));
    let enemy = spawn(&mut game, Enemy::new(25.0));
    game.play(1, TICK);
    let mut columns = Vec::from_iter((0..48).map(|_| {
        game.play(1, TICK / 4);
        drawn(&game, enemy).x
    }));
    assert_eq!(columns[..8], [9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0]);
    assert!(
        columns.iter().all(|&x| x <= 40.0 || x >= 120.0) && columns.pop() > Some(120.0),
        "{columns:?}"
    );
}

#[test]
fn it_faces_its_way() {
    let mut game = quiet(&sketch_tmx(&["++S +.. E.."]));
    let mirrored = spawn(&mut game, (Enemy::new(1.0), Sprite::default()));
    let mut turning = Enemy::new(1.0);
    (turning.facing, turning.despawns_at_end) = (Facing::Rotate, false);
    let turning = spawn(&mut game, turning);
    game.play(300, TICK);
    assert!(game.app.world().get::<Sprite>(mirrored).unwrap().flip_x);
    game.play(200, TICK);
    let ahead = game.app.world().get::<Transform>(turning).unwrap().rotation * Vec3::X;
    assert!(ahead.abs_diff_eq(Vec3::NEG_Y, 1e-5), "{ahead}");
    assert_eq!((game.all::<Enemy>().len(), drawn(&game, turning)), (1, Vec2::new(8.0, -40.0)));
}

#[test]
fn a_block_is_asked_about_and_then_told_of() {
    let mut game = quiet(&sketch_tmx(&["S+++E +...+ +++++"]));
    spawn(&mut game, Enemy::new(1.0));
    game.play(200, TICK);
    let ask = |game: &mut Game, x| {
        let system = move |level: Single<&SpawnedLevel>, enemies: Query<&Enemy>| {
            level.would_cut_off("l0", IVec2::new(x, 0), enemies)
        };
        game.app
            .world_mut()
            .run_system_once::<_, Result<Option<CutOff>, EditError>, _>(system)
            .unwrap()
            .unwrap()
    };
    let edit = |game: &mut Game, x, blocked| {
        let mut level = game.app.world_mut().get_mut::<SpawnedLevel>(game.root).unwrap();
        if blocked {
            level.block("l0", IVec2::new(x, 0))
        } else {
            level.unblock("l0", IVec2::new(x, 0))
        }
        .unwrap();
        game.play(1, TICK);
    };
    assert!(matches!((ask(&mut game, 3), ask(&mut game, 4)), (None, Some(CutOff::Start(_)))));
    edit(&mut game, 1, true);
    assert!(matches!(ask(&mut game, 3), Some(CutOff::Walker(_))));
    edit(&mut game, 3, true);
    edit(&mut game, 1, false);
    assert_eq!(diary(&mut game), "spawned, path_start 0, stuck, freed");
}

#[test]
fn towers_find_and_foresee_enemies_on_a_moved_level() {
    let mut game =
        quiet(&named_sketch(&[("road", "SU...+ .....E"), ("Bridge", "..++D. ......")], ""));
    let place = Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::splat(2.0));
    game.app.world_mut().entity_mut(game.root).insert(place);
    let [slow, fast] = [0.5, 3.0].map(|speed| spawn(&mut game, Enemy::new(speed)));
    game.play(100, TICK);
    let look = move |enemies: Enemies| {
        let ids = |targets: &mut dyn Iterator<Item = Target>| {
            Vec::from_iter(targets.map(|target| target.entity))
        };
        let tower = Vec2::new(160.0, -16.0);
        assert_eq!(ids(&mut enemies.within(tower, 30.0)), [slow]);
        assert_eq!(ids(&mut enemies.within_on(tower, 99.0, &["bridge"])), [fast]);
        let first = Target::first(enemies.within(tower, 99.0)).unwrap();
        assert_eq!(
            (first.entity, Target::last(enemies.within(tower, 99.0)).unwrap().entity),
            (fast, slow)
        );
        assert!((first.time_left().unwrap() - 1.0).abs() < 1e-6);
        assert!(first.position_after(2.5 / 3.0).abs_diff_eq(Vec2::new(276.0, -32.0), 1e-2));
    };
    game.app.world_mut().run_system_once(look).unwrap();
}

#[test]
fn a_saved_enemy_goes_on_in_another_app() {
    let tmx = sketch_tmx(&["SH+++HE"]);
    let [mut game, mut other] = [0, 1].map(|_| quiet(&tmx));
    let enemy = spawn(&mut game, Enemy::new(1.0).of_kind("rat"));
    game.play(250, TICK);
    let saved = serde_json::to_string(game.app.world().get::<Enemy>(enemy).unwrap()).unwrap();
    let twin = spawn(&mut other, serde_json::from_str::<Enemy>(&saved).unwrap());
    [&mut game, &mut other].into_iter().for_each(|game| game.play(100, TICK));
    assert_eq!(drawn(&other, twin), drawn(&game, enemy));
    let twin = other.app.world().entity(twin);
    assert_eq!(
        (twin.get::<Enemy>().unwrap().kind(), twin.get()),
        ("rat", Some(&Visibility::Hidden))
    );
    assert_eq!(diary(&mut other), "restored");
}

#[test]
fn an_object_patrols_its_own_line_and_an_early_enemy_waits_for_the_level() {
    let line = r#"<objectgroup name="o"><object id="1" name="guard" x="0" y="8"><polyline points="0,0 32,0"/></object></objectgroup>"#;
    let mut game = Game::loading_with(
        Game::folder_with(&named_sketch(&[("ground", "aaa")], line)),
        "level.tmx",
        |app| {
            app.add_observer(|added: On<Add, LevelObject>, mut commands: Commands| {
                commands
                    .entity(added.entity)
                    .insert(Enemy::new(1.0).with_patrol(Patrol::BackAndForth));
            });
        },
    );
    let early = spawn(&mut game, Enemy::new(0.5).along("Guard"));
    game.wait_until_shown();
    game.play(4, Duration::from_millis(250));
    game.play(151, TICK);
    let guard = game.all::<LevelObject>().pop_first().unwrap();
    assert_eq!(
        [guard, early].map(|enemy| drawn(&game, enemy).round()),
        [Vec2::new(24.0, -8.0), Vec2::new(20.0, -8.0)]
    );
}

#[test]
fn one_that_is_sent_off_again_or_copied_is_seen_as_it_should_be() {
    let mut game = quiet(&sketch_tmx(&["S++H++E"]));
    game.app.add_observer(|arrived: On<EnemyArrived>, mut commands: Commands| {
        commands.entity(arrived.entity).insert(Enemy::new(1.0));
    });
    let enemy = spawn(&mut game, Enemy::new(1.0));
    game.play(400, TICK);
    let copy = game.app.world().get::<Enemy>(enemy).unwrap().clone();
    let copy = spawn(&mut game, copy);
    assert_eq!(game.app.world().get(copy), Some(&Visibility::Hidden));
    game.play(300, TICK);
    assert_eq!(game.app.world().get(enemy), Some(&Visibility::Inherited));
}

#[test]
fn an_observer_finds_the_enemy_that_has_just_been_teleported() {
    let mut game = quiet(&sketch_tmx(&["Sa.......a+E"]));
    game.app.add_observer(
        |entered: On<EnemyEntered>, enemies: Enemies, mut diary: ResMut<Diary>| {
            let here = Vec2::new(entered.place.cell.x as f32 * 16.0 + 8.0, -8.0);
            assert_eq!(enemies.within(here, 4.0).count(), 1, "{here}");
            diary.0.push("found".into());
        },
    );
    spawn(&mut game, Enemy::new(30.0));
    game.play(20, TICK);
    assert_eq!(diary(&mut game).matches("found").count(), 4);
}

#[test]
fn an_object_on_the_track_keeps_its_pivot() {
    let tile = r#"<objectgroup name="o"><object id="1" gid="12" x="16" y="16" width="16" height="16"/></objectgroup>"#;
    let mut game = quiet(&named_sketch(&[("road", "S+++E")], tile));
    let object = game.all::<LevelObject>().pop_first().unwrap();
    game.app.world_mut().entity_mut(object).insert(Enemy::new(1.0));
    game.play(101, TICK);
    assert_eq!(drawn(&game, object), Vec2::new(32.0, -16.0));
}
