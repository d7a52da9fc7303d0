//! The GPU's picture beside the software renderer's.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use bevy::{
    camera::{CompositingSpace, RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};
use bevy_tilewright::{ErrorPanel, Paint, SpawnedLevel};
use image::RgbaImage;
use tilewright_draw::{Decoder, Look, Scene, SceneOptions, View};
use tilewright_import::{Disk, Levels, block_on};
use tilewright_level::CellRect;
use tilewright_rules::LiveLevel;
use tilewright_tests::{
    corpus, corpus_levels, example_copy, feature_levels, field_tmx, first_level, mismatch,
    sketch_tmx, skip, tile_color,
};

use crate::{
    game::Game,
    screen::{self, frame, show, wait_for_change},
};

const SIZE: UVec2 = UVec2::new(600, 440);
const CLEAR: [u8; 4] = [10, 60, 20, 255];

pub struct Screen {
    pub app: App,
    pub camera: Entity,
    pub canvas: Handle<Image>,
    folder: PathBuf,
}

impl Screen {
    pub fn new(folder: &Path) -> Option<Self> {
        let made = std::panic::catch_unwind(|| screen::app(folder, SIZE)).inspect_err(|panic| {
            let message = panic.downcast_ref::<String>().map_or("", String::as_str);
            assert!(message.contains("Unable to find a GPU"), "{message}");
            skip("a GPU");
        });
        let (mut app, camera, canvas) = made.ok()?;
        app.insert_resource(ClearColor(Srgba::from_u8_array(CLEAR).into()))
            .insert_resource(ErrorPanel::Off)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        Some(Self { app, camera, canvas, folder: folder.to_owned() })
    }

    /// The very first frame from a new place, so that a late chunk would show.
    pub fn shot(&mut self, center: Vec2, scale: f32) -> RgbaImage {
        let eye =
            Transform::from_xyz(center.x, -center.y, 0.0).with_scale(Vec3::new(scale, scale, 1.0));
        self.app.world_mut().entity_mut(self.camera).insert(eye);
        let (sender, captured) = mpsc::channel();
        let deliver = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
        self.app.world_mut().spawn(Screenshot::image(self.canvas.clone())).observe(deliver);
        loop {
            frame(&mut self.app);
            if let Ok(image) = captured.try_recv() {
                return image.try_into_dynamic().unwrap().into_rgba8();
            }
        }
    }

    /// How the level that is shown differs from the software renderer's picture of its file.
    fn compare(&mut self, file: &Path, share: Vec2) -> Option<String> {
        let (read, images) = block_on(tilewright_check::load(
            &mut Disk::default(),
            file,
            Levels::All,
            &Decoder::default(),
        ));
        let level = first_level(&read);
        let center = (level.header.bounds.min + level.header.bounds.size() * share).round();

        let shot = self.shot(center, 1.0);

        let time = self.app.world().resource::<Time>().elapsed();
        let (live, mut scene) = (LiveLevel::new(&level), Scene::default());
        scene.add_level(
            live.level(),
            images.of(&level).unwrap(),
            Vec2::ZERO,
            &SceneOptions { look: Look::Game, time, view_center: Some(center), ..default() },
        );
        let view = View {
            origin: center - SIZE.as_vec2() / 2.0,
            scale: 1.0,
            pixels: CellRect::new(IVec2::ZERO, SIZE.as_ivec2()),
        };
        let mut expected = scene.render(view);
        for pixel in expected.pixels_mut() {
            let alpha = f32::from(pixel[3]) / 255.0;
            pixel.0 = std::array::from_fn(|channel| {
                (f32::from(pixel[channel]) * alpha + f32::from(CLEAR[channel]) * (1.0 - alpha))
                    .round() as u8
            });
            pixel[3] = 255;
        }
        keep(file, [("gpu.png", &shot), ("cpu.png", &expected)]);
        mismatch(&shot, &expected).map(|how| format!("{}: {how}", file.display()))
    }

    fn mismatches(
        &mut self,
        files: impl IntoIterator<Item = PathBuf>,
        shares: &[Vec2],
    ) -> Vec<String> {
        let mut found = Vec::new();
        for file in files {
            let root =
                show(&mut self.app, file.strip_prefix(&self.folder).unwrap().to_str().unwrap());
            for &share in shares {
                self.app.insert_resource(TimeUpdateStrategy::ManualDuration(
                    Duration::from_millis(170),
                ));
                frame(&mut self.app);
                self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
                found.extend(self.compare(&file, share));
            }
            self.app.world_mut().despawn(root);
        }
        found
    }
}

/// Saves pictures of a level, by the ends of their names, for whoever asked to see them.
pub fn keep(file: &Path, pictures: [(&str, &RgbaImage); 2]) {
    let Some(folder) = std::env::var_os("TILEWRIGHT_KEEP_PICTURES") else { return };
    let name = Path::new(&folder).join(file.file_name().unwrap());
    pictures
        .into_iter()
        .for_each(|(end, picture)| picture.save(name.with_added_extension(end)).unwrap());
}

#[test]
fn every_feature_matches_the_software_renderer() {
    let (folder, features) = feature_levels();
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    let found = screen.mismatches(
        features.into_iter().map(|feature| feature.path),
        &[Vec2::new(0.9, 0.8), Vec2::splat(0.4)],
    );
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn real_levels_match_the_software_renderer() {
    let Some(corpus) = corpus() else { return };
    let Some(mut screen) = Screen::new(&corpus) else { return };
    let folders = ["tiled/examples", "ldtk/app", "sunnyland", "bevy_ecs_tiled/assets/maps"];
    let found = screen.mismatches(
        folders.into_iter().flat_map(|folder| corpus_levels(&corpus.join(folder))),
        &[Vec2::splat(0.5)],
    );
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_reloaded_picture_is_the_new_files() {
    let folder = example_copy();
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    let (map, art) = (folder.path().join("meadow.tmx"), folder.path().join("meadow.png"));
    show(&mut screen.app, "meadow.tmx");
    let invert = || {
        let mut pixels = image::open(&art).unwrap();
        pixels.invert();
        pixels.save(&art).unwrap();
    };
    let hide_trees = || {
        std::fs::write(
            &map,
            std::fs::read_to_string(&map)
                .unwrap()
                .replace("name=\"trees\"", "name=\"trees\" visible=\"0\""),
        )
        .unwrap()
    };
    for edit in [&invert as &dyn Fn(), &hide_trees] {
        edit();
        assert!(screen.compare(&map, Vec2::splat(0.5)).is_some(), "the edit changes nothing");
        screen.app.world().resource::<AssetServer>().reload("meadow.tmx");
        wait_for_change(&mut screen.app);
        assert_eq!(screen.compare(&map, Vec2::splat(0.5)), None);
    }
}

/// Every tile is one opaque colour, between tiles of another in the sheet.
#[test]
fn no_seams_at_fractional_positions_and_zooms() {
    let tmx = field_tmx(420);
    let ground = tmx[..tmx.find("<layer id=\"2\"").unwrap()].to_owned() + "</map>";
    let folder = Game::folder_with(&(11..=16).fold(ground, |tmx, gid| {
        tmx.replace(&format!("{gid},"), "10,").replace(&format!(",{gid}\n"), ",10\n")
    }));
    let color = [200, 120, 40, 255];
    let sheet = RgbaImage::from_fn(128, 128, |x, y| {
        if (x / 16, y / 16) == (1, 1) { color } else { [0, 0, 255, 255] }.into()
    });
    sheet.save(folder.path().join("sheet.png")).unwrap();
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    show(&mut screen.app, "level.tmx");
    let mut random = fastrand::Rng::with_seed(4);
    // The second is Bevy's default camera.
    for (smoothing, space) in
        [(Msaa::Off, CompositingSpace::Srgb), (Msaa::Sample4, CompositingSpace::Linear)]
    {
        screen.app.world_mut().entity_mut(screen.camera).insert((smoothing, space));
        screen.shot(Vec2::splat(1000.0), 1.0);
        // From tiles that fill the screen to images that meet several times in it.
        for step in 0..24 {
            let (center, scale) = (
                Vec2::new(random.f32(), random.f32()) * 500.0 + 3100.0,
                0.07 + (step as f32 + random.f32()) * 0.4,
            );
            let strays = screen
                .shot(center, scale)
                .pixels()
                .filter(|pixel| pixel.0.iter().zip(color).any(|(a, b)| a.abs_diff(b) > 1))
                .count();
            assert_eq!(strays, 0, "at {center}, zoomed to {scale}, with {smoothing:?}");
        }
    }
}

#[test]
fn a_jump_to_a_tileset_that_was_never_drawn_has_no_blank_frame() {
    let other = r#"</tileset><tileset firstgid="100" name="far" tilewidth="16" tileheight="16"><image source="far.png"/></tileset>"#;
    let tmx = sketch_tmx(&[&format!("a{}b", ".".repeat(200))])
        .replace("</tileset>", other)
        .replace(",11\n", ",100\n");
    let folder = Game::folder_with(&tmx);
    RgbaImage::from_pixel(16, 16, [200, 0, 0, 255].into())
        .save(folder.path().join("far.png"))
        .unwrap();
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    show(&mut screen.app, "level.tmx");
    for _ in 0..2 {
        screen.shot(Vec2::splat(8.0), 1.0);
        assert_eq!(
            screen.shot(Vec2::new(3224.0, 8.0), 1.0).get_pixel(300, 220).0,
            [200, 0, 0, 255]
        );
    }
}

#[test]
fn a_camera_shows_only_the_level_on_its_render_layer() {
    let folder = Game::folder_with(&sketch_tmx(&["a"]));
    std::fs::write(folder.path().join("other.tmx"), sketch_tmx(&["b"])).unwrap();
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    for (layer, file) in [(1, "level.tmx"), (2, "other.tmx")] {
        let root = show(&mut screen.app, file);
        screen.app.world_mut().entity_mut(root).insert(RenderLayers::layer(layer));
        // A camera that draws elsewhere keeps its tiles spawned.
        let canvas =
            screen.app.world().resource::<Assets<Image>>().get(&screen.canvas).unwrap().clone();
        let canvas = screen.app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
        screen.app.world_mut().spawn((
            Camera2d,
            RenderTarget::from(canvas),
            RenderLayers::layer(layer),
        ));
    }
    for (layer, color) in [(1, tile_color(9)), (2, tile_color(10)), (0, CLEAR)] {
        screen.app.world_mut().entity_mut(screen.camera).insert(RenderLayers::layer(layer));
        let pixel = screen.shot(Vec2::splat(8.0), 1.0).get_pixel(300, 220).0;
        assert!(pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 1), "{layer}: {pixel:?}");
    }
}

/// The renderer files a mesh under its z, and would keep the old one.
#[test]
fn an_edit_shows_after_the_level_has_moved_in_z() {
    let folder = Game::folder_with(&sketch_tmx(&["ab"]));
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    let root = show(&mut screen.app, "level.tmx");
    screen.app.world_mut().entity_mut(root).insert(Transform::from_xyz(0.0, 0.0, 7.0));
    assert_eq!(screen.shot(Vec2::new(24.0, 8.0), 1.0)[(300, 220)].0, tile_color(10));
    let mut level = screen.app.world_mut().get_mut::<SpawnedLevel>(root).unwrap();
    level.set("l0", IVec2::X, &Paint::Erase).unwrap();
    assert_eq!(screen.shot(Vec2::new(24.0, 8.0), 1.0)[(300, 220)].0, CLEAR);
}

/// Bevy's picking takes a sprite without pixels for transparent.
#[test]
fn an_objects_pixels_can_be_read_after_it_is_drawn() {
    let object = "<objectgroup id='9'><object id='1' gid='11' x='0' y='16' width='16' height='16'/></objectgroup>";
    let folder = Game::folder_with(&tilewright_tests::named_sketch(&[("ground", "a")], object));
    let Some(mut screen) = Screen::new(folder.path()) else { return };
    show(&mut screen.app, "level.tmx");
    screen.shot(Vec2::ZERO, 1.0);
    let world = screen.app.world_mut();
    let image = world.query::<&Sprite>().single(world).unwrap().image.clone();
    let pixel = world.resource::<Assets<Image>>().get(&image).unwrap().get_color_at(12, 12);
    assert_eq!(pixel.unwrap().to_srgba().to_u8_array(), tile_color(10));
}
