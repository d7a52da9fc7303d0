use std::time::Duration;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use tilewright_tests::named_sketch;

use crate::game::{Game, TICK};

#[derive(Resource, Default)]
struct Diary(Vec<String>);

fn level(waves: &str) -> String {
    let properties = format!(
        r#"<properties><property name="forks" value="alternate"/><property name="waves">{waves}</property></properties>"#
    );
    named_sketch(&[("road", ".+++. .+.+. S+++E")], &properties)
}

fn game(waves: &str) -> Game {
    let mut game = Game::of(&level(waves));
    let note = |diary: &mut Diary, time: &Time<Fixed>, words: &str| {
        diary.0.push(format!("{:.1} {words}", time.elapsed_secs()))
    };
    game.app
        .init_resource::<Diary>()
        .add_observer(
            move |wave: On<WaveStarted>, mut diary: ResMut<Diary>, time: Res<Time<Fixed>>| {
                note(&mut diary, &time, &format!("wave {}", wave.wave))
            },
        )
        .add_observer(
            move |_: On<WavesCleared>, mut diary: ResMut<Diary>, time: Res<Time<Fixed>>| {
                note(&mut diary, &time, "cleared")
            },
        )
        .add_observer(
            move |arrived: On<EnemyArrived>,
                  enemies: Query<&Enemy>,
                  mut diary: ResMut<Diary>,
                  time: Res<Time<Fixed>>| {
                note(&mut diary, &time, enemies.get(arrived.entity).unwrap().kind());
            },
        );
    game
}

fn diary(game: &mut Game) -> String {
    std::mem::take(&mut game.app.world_mut().resource_mut::<Diary>().0).join(", ")
}

#[test]
fn waves_play_the_same_at_any_frame_rate() {
    for frame in [3, 50, 200] {
        let mut game = game("kind=rat count=2 delay=1 speed=2\nkind=bat delay=0.5 speed=4");
        game.play(9000 / frame, Duration::from_millis(frame.into()));
        // The branches have 4 and 8 steps, and are taken in turn.
        assert_eq!(
            diary(&mut game),
            "1.0 wave 1, 2.5 wave 2, 3.0 rat, 3.5 bat, 6.0 rat, 6.0 cleared"
        );
    }
}

#[test]
fn a_save_changes_the_waves_to_come() {
    let mut game = game("kind=rat speed=1\nkind=bat delay=50");
    game.play(100, TICK);
    let rat = game.all::<Enemy>();
    game.save_and_wait("level.tmx", level("kind=rat speed=1\nkind=ogre delay=2 speed=8"));
    assert_eq!(game.all::<Enemy>(), rat);
    game.play(400, TICK);
    assert_eq!(diary(&mut game), "0.0 wave 1, 2.0 wave 2, 3.0 ogre, 4.0 rat, 4.0 cleared");

    game.save("level.tmx", level("kind=rat sped=1"));
    game.wait_until("the slip is reported", |game| game.errors() == ["bad-wave"]);
}

#[test]
fn a_game_pauses_calls_and_saves_waves_and_brings_its_own_sprite() {
    let mut game = game("kind=rat delay=50 speed=1\nkind=bat delay=1 speed=1");
    game.app.add_observer(|spawned: On<EnemySpawned>, mut commands: Commands| {
        commands.entity(spawned.entity).insert(Sprite::from_color(Color::BLACK, Vec2::ONE));
    });
    game.app.world_mut().entity_mut(game.root).insert(Waves::paused());
    game.play(10, TICK);
    let mut waves = game.app.world_mut().get_mut::<Waves>(game.root).unwrap();
    assert_eq!(
        (waves.progress().waves, waves.progress().next_in),
        (2, Some(Duration::from_secs(50)))
    );
    waves.call_next();
    game.play(50, TICK);
    let rat = game.all::<Enemy>().pop_first().unwrap();
    assert_eq!(game.app.world().get::<Sprite>(rat).unwrap().rect, None);

    let saved = serde_json::to_string(game.app.world().get::<Waves>(game.root).unwrap()).unwrap();
    let mut loaded = Game::loading(
        Game::folder_with(&level("kind=rat delay=50\nkind=bat delay=1")),
        "level.tmx",
    );
    loaded
        .app
        .world_mut()
        .entity_mut(loaded.root)
        .insert(serde_json::from_str::<Waves>(&saved).unwrap());
    loaded.wait_until_shown();
    loaded.play(60, TICK);
    let enemies = loaded
        .all::<Enemy>()
        .into_iter()
        .map(|enemy| loaded.app.world().get::<Enemy>(enemy).unwrap().kind());
    assert_eq!(Vec::from_iter(enemies), ["bat"]);
}

#[test]
fn rounds_wait_to_be_called() {
    let mut game = game("kind=rat speed=4\nkind=bat speed=8");
    game.app.add_observer(|cleared: On<WaveCleared>, mut diary: ResMut<Diary>| {
        diary.0.push(format!("over {}", cleared.wave))
    });
    game.app.world_mut().entity_mut(game.root).insert(Waves::on_call());
    for _ in 0..2 {
        game.play(200, TICK);
        game.app.world_mut().get_mut::<Waves>(game.root).unwrap().call_next();
    }
    game.play(200, TICK);
    assert_eq!(
        diary(&mut game),
        "2.0 wave 1, 3.0 rat, over 1, 4.0 wave 2, 5.0 bat, over 2, 5.0 cleared"
    );
}
