//! Objects, cell entities, colliders and worlds, with no renderer.
//!
//! `cargo bench --bench contents [-- PART_OF_A_NAME]`

use std::{
    fs,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use serde_json::json;
use tilewright_tests::{field_tmx, named_sketch, sheet_png};

#[derive(Component, Reflect, Default)]
struct Door {
    keys: u8,
    to: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
struct Brick;

#[derive(Resource, Default)]
struct Changes(usize);

fn main() {
    println!("| Level | Load | Frame | Edit | Save |\n|---|---|---|---|---|");
    for count in [1, 1000, 10_000] {
        let versions = [0, 1].map(|keys| with_doors(count, keys));
        measure(
            &format!("{count} objects with components, sorted by y"),
            "level.tmx",
            versions,
            (),
            |_| {},
        );
    }
    for side in [64, 256, 1024] {
        let versions =
            || [field_tmx(side), field_tmx(side).replacen("<layer ", "<layer opacity='0.5' ", 1)];
        let colliders = LevelColliders::On(default());
        measure(
            &format!("A field of {side}² with colliders"),
            "level.tmx",
            versions(),
            colliders,
            |_| {},
        );
        measure(
            &format!("A field of {side}² with an entity for each wall"),
            "level.tmx",
            versions(),
            (),
            |app| {
                app.register_cell::<Brick>("wall");
            },
        );
    }
    for count in [50, 500, 5000] {
        let versions = [world_of(count), world_of(count).replace("\"0.tmx", "\"1.tmx")];
        measure(&format!("A world of {count} maps"), "all.world", versions.clone(), (), |_| {});
        measure(
            &format!("A world of {count} maps, all spawned"),
            "all.world",
            versions,
            Streaming::all(),
            |_| {},
        );
    }
}

fn with_doors(count: u32, first_keys: u32) -> String {
    let door = |id: u32| {
        let (keys, x, y) = (if id == 1 { first_keys } else { 3 }, id % 100 * 16, id / 100 * 16);
        format!(
            "<object id='{id}' type='Door' gid='10' x='{x}' y='{y}' width='16' height='16'><properties><property name='keys' type='int' value='{keys}'/><property name='to' type='object' value='1'/></properties></object>\n"
        )
    };
    let sorted = "<properties><property name='y_sort' type='bool' value='true'/></properties>";
    let doors = String::from_iter((1..=count).map(door));
    named_sketch(
        &[("walls", "aa aa")],
        &format!("<objectgroup id='9'>{sorted}{doors}</objectgroup>"),
    )
}

fn world_of(count: u32) -> String {
    let map = |at| json!({"fileName": format!("{at}.tmx"), "x": at % 50 * 512 , "y": at / 50 * 512, "width": 512, "height": 512});
    json!({"type": "world", "maps": Vec::from_iter((0..count).map(map))}).to_string()
}

fn measure(
    name: &str,
    file: &'static str,
    versions: [String; 2],
    settings: impl Bundle,
    set_up: fn(&mut App),
) {
    if !std::env::args().skip(1).all(|word| word.starts_with("--") || name.contains(&word)) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let save = |file: &str, bytes: &[u8]| fs::write(folder.path().join(file), bytes).unwrap();
    save("sheet.png", &sheet_png());
    save(file, versions[0].as_bytes());
    let map = field_tmx(32);
    (0..versions[0].matches("fileName").count())
        .for_each(|at| save(&format!("{at}.tmx"), map.as_bytes()));

    let (mut app, file_path) = (App::new(), folder.path().to_str().unwrap().to_owned());
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, TilewrightPlugin))
        .register_object::<Door>("Door")
        .init_resource::<Changes>()
        .add_observer(|_: On<LevelReady>, mut changes: ResMut<Changes>| changes.0 += 1)
        .add_observer(|_: On<LevelReloaded>, mut changes: ResMut<Changes>| changes.0 += 1);
    set_up(&mut app);
    app.world_mut().spawn(StreamingAnchor::default());
    app.update();

    let load = until_changed(&mut app, |world| {
        let handle = world.resource::<AssetServer>().load(file);
        match file.ends_with("world") {
            true => world.spawn((LevelWorld(handle), settings)),
            false => world.spawn((LevelRoot(handle), settings)),
        };
    });
    let frame = median_frame(&mut app, |_, _| {});
    let edit = median_frame(&mut app, |world, turn| {
        let paint = if turn % 2 == 0 { Paint::role("wall") } else { Paint::Erase };
        let mut level = world.query::<&mut SpawnedLevel>().iter_mut(world).next().unwrap();
        level.set("walls", IVec2::ONE, &paint).unwrap();
    });
    save(file, versions[1].as_bytes());
    let saved = until_changed(&mut app, |world| world.resource::<AssetServer>().reload(file));
    println!("| {name} | {load:.1?} | {frame:.2?} | {edit:.2?} | {saved:.1?} |");
}

fn until_changed(app: &mut App, cause: impl FnOnce(&mut World)) -> Duration {
    let (before, start) = (app.world().resource::<Changes>().0, Instant::now());
    cause(app.world_mut());
    let mut waiting =
        app.world_mut().query_filtered::<(), (With<LevelRoot>, Without<SpawnedLevel>)>();
    while app.world().resource::<Changes>().0 == before || waiting.iter(app.world()).len() > 0 {
        assert!(start.elapsed().as_secs() < 60, "nothing changed");
        app.update();
    }
    start.elapsed()
}

fn median_frame(app: &mut App, before: impl Fn(&mut World, usize)) -> Duration {
    let mut frames = Vec::from_iter((0..200).map(|turn| {
        let start = Instant::now();
        before(app.world_mut(), turn);
        app.update();
        start.elapsed()
    }));
    frames.sort();
    frames[100]
}
