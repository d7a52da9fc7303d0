//! Colliders, with Avian.

use avian2d::prelude::*;
use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_tilewright::prelude::*;
use tilewright_tests::{named_sketch, sketch_tmx};

use crate::game::{Game, TICK};

/// The camera looks elsewhere.
fn game(tmx: &str, level: impl Bundle) -> Game {
    let mut game = Game::unwatched(Game::folder_with(tmx), "level.tmx", |app| {
        app.add_plugins(PhysicsPlugins::default().with_length_unit(16.0))
            .insert_resource(Gravity(Vec2::NEG_Y * 500.0));
        // A game's own reader of contacts must not clash with the plugin's.
        let between = (|_: Collisions| {})
            .after(PhysicsStepSystems::NarrowPhase)
            .before(PhysicsStepSystems::Solver);
        app.add_systems(PhysicsSchedule, between).finish();
    });
    game.app.world_mut().entity_mut(game.root).insert(level);
    game.move_camera(-1e5, 1e5);
    game.wait_until_shown();
    game
}

fn drop_box(game: &mut Game, x: f32, y: f32) -> Entity {
    let body = (RigidBody::Dynamic, Collider::rectangle(8.0, 8.0), LockedAxes::ROTATION_LOCKED);
    let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    game.app.world_mut().spawn((body, slippery, Transform::from_xyz(x, y, 0.0))).id()
}

fn place(game: &Game, body: Entity) -> Vec2 {
    game.get::<Position>(body).0.round()
}

#[test]
fn a_box_slides_over_a_floor_of_many_chunks_without_catching() {
    let mut game = game(&sketch_tmx(&[&format!(". {0} {0}", "#".repeat(130))]), ());
    let body = drop_box(&mut game, 8.0, -8.0);
    game.play(50, TICK);
    game.app.world_mut().entity_mut(body).insert(LinearVelocity(Vec2::X * 200.0));
    game.play(1000, TICK);
    assert!(
        place(&game, body).abs_diff_eq(Vec2::new(2008.0, -12.0), 1.0),
        "{}",
        place(&game, body)
    );
}

#[test]
fn a_contact_names_its_brick_on_a_scaled_level_and_the_box_falls_once_that_is_gone() {
    for solids in [Solids::Outlines, Solids::Rectangles] {
        let settings = LevelColliders::On(CollisionSettings { solids, ..default() });
        let mut game = game(
            &sketch_tmx(&["..... ##### ..... #####"]),
            (settings, Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::splat(2.0))),
        );
        let body = drop_box(&mut game, 212.0, -20.0);
        game.play(300, TICK);
        assert_eq!(place(&game, body), Vec2::new(212.0, -28.0));

        let brick = move |collisions: Collisions,
                          colliders: Query<&LevelCollider>,
                          level: Single<(&SpawnedLevel, &GlobalTransform)>| {
            let pair = collisions.collisions_with(body).next().unwrap();
            let collider = colliders.get(pair.collider1).or(colliders.get(pair.collider2)).unwrap();
            level
                .0
                .cell_at_contact(collider, level.1, pair.manifolds[0].points[0].point, Vec2::Y)
                .map(|cell| cell.position())
        };
        let brick =
            game.app.world_mut().run_system_once::<_, Option<IVec2>, _>(brick).unwrap().unwrap();
        assert_eq!(brick, IVec2::new(3, 1));
        game.level_mut().set(0, brick, &Paint::Erase).unwrap();
        game.play(200, TICK);
        assert_eq!(place(&game, body), Vec2::new(212.0, -92.0), "{solids:?}");
    }
}

#[test]
fn objects_sense_and_block_and_follow_a_save() {
    #[derive(Resource, Default)]
    struct Entered(Vec<Entity>);
    let objects = |y| {
        let objects = format!(
            "<object id='1' type='trigger' y='20' width='40' height='8'/><object id='2' type='wall' y='{y}'><polyline points='0,0 40,0'/></object>"
        );
        named_sketch(
            &[("sky", &"aaa ".repeat(8))],
            &format!("<objectgroup>{objects}</objectgroup>"),
        )
    };
    let mut game = game(&objects(60), ());
    game.app.init_resource::<Entered>().add_observer(
        |contact: On<CollisionStart>, mut entered: ResMut<Entered>| {
            entered.0.push(contact.collider1)
        },
    );
    let body = drop_box(&mut game, 20.0, 0.0);
    game.play(100, TICK);
    let sensor = game.object("1");
    assert_eq!(
        (place(&game, body).y, &game.app.world().resource::<Entered>().0),
        (-56.0, &vec![sensor])
    );
    game.reload("level.tmx", objects(100));
    game.play(100, TICK);
    assert_eq!(place(&game, body).y, -96.0);

    game.app.world_mut().entity_mut(game.root).insert(LevelColliders::Off);
    game.app.update();
    assert_eq!((game.all::<LevelCollider>().len(), game.all::<Collider>().len()), (0, 1));
}

#[test]
fn without_a_physics_engine_colliders_are_data_on_request() {
    let mut game = Game::of(&sketch_tmx(&["### ###"]));
    assert!(game.all::<LevelCollider>().is_empty());
    game.app
        .world_mut()
        .entity_mut(game.root)
        .insert(LevelColliders::On(CollisionSettings { solids: Solids::Rectangles, ..default() }));
    game.app.update();
    let collider = game.all::<LevelCollider>().pop_first().unwrap();
    let [CollisionShape::Rectangle(area)] = game.get::<LevelCollider>(collider).shapes[..] else {
        panic!("they did not merge")
    };
    assert_eq!(
        (area.min, area.max, game.all::<Collider>().len()),
        (Vec2::new(0.0, -32.0), Vec2::new(48.0, 0.0), 0)
    );
}

/// Its velocity across the surface is forced, as a game's controls do.
fn slide(rows: &str, solids: Solids, from: Vec2, velocity: Vec2, ticks: u32) -> Vec2 {
    let mut game =
        game(&sketch_tmx(&[rows]), LevelColliders::On(CollisionSettings { solids, ..default() }));
    game.app.insert_resource(Gravity::ZERO);
    let body = drop_box(&mut game, from.x, from.y);
    for _ in 0..ticks {
        game.app.world_mut().entity_mut(body).insert(LinearVelocity(velocity));
        game.play(1, TICK);
    }
    place(&game, body)
}

#[test]
fn a_box_that_is_pressed_to_a_surface_passes_its_corners_and_seams_and_stops_at_walls() {
    for solids in [Solids::Outlines, Solids::Rectangles] {
        // Up a wall, along a floor to its end, and into a corner.
        let up = slide(
            ".#.. .##. .### .###",
            solids,
            Vec2::new(12.0, -56.0),
            Vec2::new(130.0, 200.0),
            40,
        );
        assert!((22.0..=24.0).contains(&up.y), "{solids:?} {up}");
        let off = slide(
            ".... ###. #.#. #.#.",
            solids,
            Vec2::new(8.0, -12.0),
            Vec2::new(200.0, -60.0),
            30,
        );
        assert!((66.0..=68.0).contains(&off.x), "{solids:?} {off}");
        let stopped =
            slide("...# ####", solids, Vec2::new(8.0, -12.0), Vec2::new(200.0, -60.0), 60);
        assert_eq!(stopped, Vec2::new(44.0, -12.0), "{solids:?}");
    }
}
