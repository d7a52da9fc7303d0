//! Frames of one tick each, with many enemies and no renderer. `cargo bench --bench enemies`.

use std::{
    fs,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tilewright::prelude::*;
use tilewright_tests::{sheet_png, sketch_tmx};

const FRAMES: usize = 500;

fn main() {
    println!("| enemies | median frame | 95th percentile |\n|---|---|---|");
    measure("None", 0, false, false);
    measure("1,000", 1000, false, false);
    measure("100,000", 100_000, false, false);
    measure("100,000, and Bevy's `GlobalTransform`", 100_000, true, false);
    measure("100,000, and an animated sprite too", 100_000, true, true);
}

fn measure(name: &str, count: usize, propagates: bool, has_sprites: bool) {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..255).map(|row| match row % 4 {
        1 => format!("{:.>256}", "+"),
        3 => "+".to_owned(),
        _ => "+".repeat(256),
    });
    let road = Vec::from_iter(rows).join(" ");
    fs::write(folder.path().join("level.tmx"), sketch_tmx(&[&format!("S{} E", &road[1..])]))
        .unwrap();
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();

    let (mut app, file_path) = (App::new(), folder.path().to_str().unwrap().to_owned());
    app.add_plugins((MinimalPlugins, AssetPlugin { file_path, ..default() }, TilewrightPlugin));
    if propagates {
        app.add_plugins(TransformPlugin);
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()));
    let level = app.world().resource::<AssetServer>().load("level.tmx");
    let root = app.world_mut().spawn((LevelRoot(level), EnemySpawner::OFF)).id();
    while app.world().get::<SpawnedLevel>(root).is_none() {
        app.update();
    }
    let paths = app.world().get::<SpawnedLevel>(root).unwrap().paths().clone();
    let (route, mut random) =
        (Vec::from_iter(paths.route(paths.starts()[0])), fastrand::Rng::with_seed(1));
    let look = EnemyLook {
        image: default(),
        frame_size: UVec2::splat(16),
        frames: 4,
        frames_per_cell: 3.0,
    };
    for _ in 0..count {
        let start = route[random.usize(..route.len() - 100)].place;
        let mut enemy = app
            .world_mut()
            .spawn((Enemy::new(2.0 + 2.0 * random.f32()).starting_at(start), ChildOf(root)));
        if has_sprites {
            enemy.insert(look.clone());
        }
    }
    let frame = |_| {
        let start = Instant::now();
        app.update();
        start.elapsed()
    };
    let mut frames: Vec<Duration> = (0..FRAMES + 100).map(frame).collect::<Vec<_>>().split_off(100);
    frames.sort();
    let mut enemies = app.world_mut().query::<&Enemy>();
    assert_eq!(
        enemies.iter(app.world()).filter(|enemy| enemy.walker().distance() > 15.0).count(),
        count
    );
    println!("| {name} | {:.2?} | {:.2?} |", frames[FRAMES / 2], frames[FRAMES * 95 / 100]);
}
