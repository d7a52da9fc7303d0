use std::time::Duration;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_tests::sketch_tmx;

use crate::game::Game;

const HUNDREDTH: Duration = Duration::from_millis(10);

fn one_enemy(layers: &[&str]) -> (Game, Entity) {
    let mut game = Game::of(&sketch_tmx(layers));
    let spawner =
        EnemySpawner { interval: Some(Duration::from_secs(1000)), speed: 1.0, look: None };
    game.app.world_mut().entity_mut(game.root).insert(spawner);
    // Frames lag a tick behind.
    game.play(51, HUNDREDTH);
    let enemy = game.all::<Enemy>().pop_first().unwrap();
    (game, enemy)
}

#[test]
fn over_a_bridge_through_a_tunnel_and_out() {
    #[derive(Resource)]
    struct Arrived(IVec2);
    let (mut game, enemy) = one_enemy(&["SU..H+HE", "..+D...."]);
    game.app.add_observer(|arrived: On<EnemyArrived>, mut commands: Commands| {
        commands.insert_resource(Arrived(arrived.end.cell))
    });
    for (x, layer, seen) in [
        (16, 0, true),
        (32, 1, true),
        (48, 1, true),
        (64, 1, true),
        (80, 0, false),
        (96, 0, false),
        (112, 0, true),
    ] {
        let enemy = game.app.world().entity(enemy);
        let at = enemy.get::<Transform>().unwrap().translation;
        assert!(at.truncate().abs_diff_eq(Vec2::new(x as f32, -8.0), 1e-2), "{at}");
        assert_eq!(
            (at.z as i32, enemy.get::<Visibility>() != Some(&Visibility::Hidden)),
            (layer, seen),
            "{x}"
        );
        assert!(at.z.fract() >= 0.5, "it is over its layer's art");
        game.play(100, HUNDREDTH);
    }
    assert!(game.app.world().get_entity(enemy).is_err());
    assert_eq!(game.app.world().resource::<Arrived>().0, IVec2::new(7, 0));
}

#[test]
fn playback_follows_speed() {
    let frames_in_four_seconds = |track: &str| {
        let (mut game, enemy) = one_enemy(&[track]);
        let mut frames: Vec<_> = (0..400)
            .map(|_| {
                game.play(1, HUNDREDTH);
                game.app.world().get::<Sprite>(enemy).unwrap().rect
            })
            .collect();
        frames.dedup();
        frames.len() - 1
    };
    assert_eq!(["SLLLLLLLLE", "S++++++++E", "SFFFFFFFFE"].map(frames_in_four_seconds), [6, 12, 18]);
}

#[test]
fn the_frame_rate_changes_nothing() {
    let places = |frames, each| {
        let mut game = Game::of(&sketch_tmx(&["S+F+L+++++++++++E"]));
        game.play(frames, each);
        game.play(1, HUNDREDTH);
        let mut places: Vec<_> = game
            .all::<Enemy>()
            .iter()
            .map(|&enemy| {
                game.app.world().get::<Transform>(enemy).unwrap().translation.x.round() as i32
            })
            .collect();
        places.sort();
        places
    };
    // 0.5, 1.5 and 2.5 s at 3 cells a second are 1.75, 3.92 and 6.83 cells.
    assert_eq!(places(250, HUNDREDTH), [36, 71, 117]);
    assert_eq!(places(10, 25 * HUNDREDTH), [36, 71, 117]);
}

#[test]
fn a_game_can_turn_them_off() {
    let mut game = Game::of(&sketch_tmx(&["S+++++E"]));
    game.app.world_mut().entity_mut(game.root).insert(EnemySpawner::OFF);
    game.play(150, HUNDREDTH);
    assert!(game.all::<Enemy>().is_empty());
}

#[test]
fn a_game_can_hide_one() {
    let (mut game, enemy) = one_enemy(&["S++++E"]);
    game.app.world_mut().entity_mut(enemy).insert(Visibility::Hidden);
    game.play(100, HUNDREDTH);
    assert_eq!(game.app.world().get::<Visibility>(enemy), Some(&Visibility::Hidden));
}
