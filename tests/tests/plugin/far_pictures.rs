//! The GPU's picture from so far away that it shows reduced images.

use std::time::Duration;

use bevy::{
    camera::{CompositingSpace, RenderTarget},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_ecs_tilemap::tiles::TileVisible;
use bevy_tilewright::prelude::*;
use image::RgbaImage;
use tilewright_tests::{Strain, blurred_mismatch, corpus, field_tmx, mismatch, tile_color};

use crate::{
    game::Game,
    pictures::{Screen, keep},
    screen::{frame, show},
};

/// At this scale, the screen's 600×440 pixels hold 8,192 cells of 16 pixels.
const SWITCH: f32 = 2.8185;

fn tiles(screen: &mut Screen) -> usize {
    let world = screen.app.world_mut();
    world.query::<&TileVisible>().iter(world).len()
}

/// The same view in tiles and in images.
fn around_the_switch(screen: &mut Screen, name: &str, cell: f32) -> Option<String> {
    let root = show(&mut screen.app, name);
    let middle =
        screen.app.world().get::<SpawnedLevel>(root).unwrap().level().header.bounds.center();
    let near = screen.shot(middle, SWITCH * cell / 16.0 * 0.999);
    let many = tiles(screen);
    let far = screen.shot(middle, SWITCH * cell / 16.0 * 1.001);
    (0..40).for_each(|_| frame(&mut screen.app));
    assert!(tiles(screen) * 10 < many, "{name}: {many} tiles, and then {}", tiles(screen));
    screen.app.world_mut().despawn(root);
    keep(name.as_ref(), [("near.png", &near), ("far.png", &far)]);
    blurred_mismatch(&far, &near).map(|how| format!("{name}: {how}"))
}

#[test]
fn the_change_from_tiles_to_images_keeps_the_picture() {
    let folder = Game::folder_with("");
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    for (strain, cell) in
        [(Strain::Field, 16.0), (Strain::Sorted, 16.0), (Strain::Isometric, 512f32.sqrt())]
    {
        let name = format!("{strain:?}.tmx");
        for (file, content) in strain
            .images()
            .into_iter()
            .chain([(name.clone(), strain.versions(90)[0].clone().into())])
        {
            std::fs::write(folder.path().join(file), content).unwrap();
        }
        assert_eq!(around_the_switch(&mut screen, &name, cell), None);
    }
}

#[test]
fn the_change_keeps_the_picture_of_real_levels() {
    let Some(mut screen) = corpus().and_then(|corpus| Screen::new(&corpus)) else { return };
    // Bevy's default, in which layers mix as their light does.
    screen.app.world_mut().entity_mut(screen.camera).insert(CompositingSpace::Linear);
    for name in ["themanaworld/maps/001-2.tmx", "themanaworld/maps/008-1.tmx"] {
        assert_eq!(around_the_switch(&mut screen, name, 32.0), None);
    }
}

#[test]
fn a_far_view_shows_edits_and_animations() {
    let folder = Game::folder_with(&Strain::Water.versions(128)[0]);
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    let root = show(&mut screen.app, "level.tmx");
    let (middle, scale) = (Vec2::splat(1024.0), 4.0);
    let first = screen.shot(middle, scale);
    let mut level = screen.app.world_mut().get_mut::<SpawnedLevel>(root).unwrap();
    level
        .fill("walls", CellRect::new(IVec2::splat(62), IVec2::splat(4)), &Paint::role("wall"))
        .unwrap();
    let edited = screen.shot(middle, scale);
    // A cell is 4 pixels wide, and its black mark is in the first row.
    let changed = first.enumerate_pixels().filter(|&(x, y, pixel)| edited[(x, y)] != *pixel);
    assert!(
        changed.into_iter().all(|(x, y, _)| (292..308).contains(&x) && (212..228).contains(&y))
    );
    assert!((0..16).all(|at| edited[(294 + at % 4 * 4, 214 + at / 4 * 4)].0 == tile_color(8)));

    let after = |screen: &mut Screen, milliseconds| {
        screen.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            milliseconds,
        )));
        frame(&mut screen.app);
        screen.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        screen.shot(middle, scale)
    };
    assert!(mismatch(&after(&mut screen, 200), &edited).is_some());
    assert_eq!(mismatch(&after(&mut screen, 200), &edited), None);
}

#[test]
fn a_minimap_and_a_near_camera_each_keep_their_picture() {
    // Without its ground, so that anything that is drawn twice or blurred would show.
    let folder = Game::folder_with(
        &field_tmx(300)
            .replace("name=\"ground\"", "name=\"ground\" visible=\"0\"")
            .replace("name=\"walls\"", "name=\"walls\" opacity=\"0.5\""),
    );
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    show(&mut screen.app, "level.tmx");
    let views =
        [(Vec2::new(2100.0, 1900.0), 1.0), (Vec2::splat(2400.0), 3.1), (Vec2::splat(2400.0), 13.0)];
    let alone: [RgbaImage; 3] = views.map(|(middle, scale)| screen.shot(middle, scale));
    for (middle, scale) in views {
        let canvas =
            screen.app.world().resource::<Assets<Image>>().get(&screen.canvas).unwrap().clone();
        let canvas = screen.app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
        let eye =
            Transform::from_xyz(middle.x, -middle.y, 0.0).with_scale(Vec3::new(scale, scale, 1.0));
        screen.app.world_mut().spawn((Camera2d, RenderTarget::from(canvas), eye));
    }
    let together = views.map(|(middle, scale)| screen.shot(middle, scale));
    keep("minimap".as_ref(), [("alone.png", &alone[2]), ("together.png", &together[2])]);
    assert_eq!(mismatch(&together[0], &alone[0]), None);
    assert_eq!([1, 2].map(|view| blurred_mismatch(&together[view], &alone[view])), [None, None]);
}
