//! The plugin with a renderer and a 640×360 view: loading, frames, scrolling and reloading.
//!
//! `cargo bench --bench plugin [-- FILE...]`. A file is reloaded from its `.edit` twin, such as
//! `a.edit.tmx`, if it has one.

#[path = "../tests/plugin/screen.rs"]
mod screen;

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_ecs_tilemap::tiles::TilePos;

use tilewright_tests::{field_ldtk, field_tmx, sheet_png};

use self::screen::{frame, show, wait_for_change};

const FRAMES: u32 = 200;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, content: &[u8]| fs::write(folder.path().join(name), content).unwrap();
    save("sheet.png", &sheet_png());
    save("warm-up.tmx", field_tmx(8).as_bytes());
    let mut levels: Vec<(String, Vec<u8>, Vec<u8>)> = Vec::new();
    for file in
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).map(PathBuf::from)
    {
        let twin = file.with_extension("edit").with_added_extension(file.extension().unwrap());
        let content = fs::read(&file).unwrap();
        levels.push((
            file.file_name().unwrap().display().to_string(),
            content.clone(),
            fs::read(twin).unwrap_or(content),
        ));
        for image in file
            .with_file_name(".")
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|kind| kind == "png"))
        {
            fs::copy(image.path(), folder.path().join(image.file_name())).unwrap();
        }
    }
    if levels.is_empty() {
        let tiled = [64, 256, 1024]
            .map(|side| (format!("field-{side}.tmx"), field_tmx(side), (",10,", ",11,")));
        let ldtk = [64, 256]
            .map(|side| (format!("field-{side}.ldtk"), field_ldtk(side), ("\"t\":10", "\"t\":11")));
        levels.extend(tiled.into_iter().chain(ldtk).map(|(name, text, (old, new))| {
            (name, text.clone().into(), text.replacen(old, new, 1).into())
        }));
    }

    let (mut app, ..) = screen::app(folder.path(), UVec2::new(640, 360));
    let warm_up = show(&mut app, "warm-up.tmx");
    (0..10).for_each(|_| frame(&mut app));
    app.world_mut().despawn(warm_up);
    println!(
        "| level | load | still frame | scrolling frame | most tile entities | reload |\n|---|---|---|---|---|---|"
    );
    for (name, content, edited) in levels {
        save(&name, &content);
        look_at(&mut app, 0.0);
        let mut root = Entity::PLACEHOLDER;
        let load = time(|| root = show(&mut app, &name));
        let still = time(|| (0..FRAMES).for_each(|_| frame(&mut app))) / FRAMES;
        let mut tiles = 0;
        let scrolling = time(|| {
            // Back and forth at a cell a frame, within the smallest level.
            for step in 0..FRAMES {
                look_at(&mut app, (step % 48).abs_diff(24) as f32 * 16.0);
                tiles = tiles.max(app.world_mut().query::<&TilePos>().iter(app.world()).len());
            }
        }) / FRAMES;
        look_at(&mut app, 0.0);
        save(&name, &edited);
        let reload = time(|| {
            app.world().resource::<AssetServer>().reload(name.clone());
            wait_for_change(&mut app);
        });
        println!(
            "| {name} | {load:.0?} | {still:.1?} | {scrolling:.1?} | {tiles} | {reload:.0?} |"
        );
        app.world_mut().despawn(root);
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn look_at(app: &mut App, shift: f32) {
    let mut cameras = app.world_mut().query_filtered::<&mut Transform, With<Camera>>();
    cameras.single_mut(app.world_mut()).unwrap().translation =
        Vec3::new(320.0 + shift, -180.0 - shift, 0.0);
    frame(app);
}
