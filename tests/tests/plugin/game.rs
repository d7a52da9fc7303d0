use std::{
    collections::BTreeSet,
    fs,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilewright::prelude::*;
use tempfile::TempDir;
use tilewright_tests::sheet_png;

pub const TICK: Duration = Duration::from_millis(10);

/// An app on a folder of its own, with Bevy's real file watcher. Its time only passes in `play`.
pub struct Game {
    pub app: App,
    pub folder: TempDir,
    pub root: Entity,
    pub camera: Entity,
}

#[derive(Resource, Default)]
pub struct Reloads(pub usize, ObjectChanges);

impl Game {
    /// `level.tmx` with this text, shown.
    pub fn of(tmx: &str) -> Self {
        let mut game = Self::loading(Self::folder_with(tmx), "level.tmx");
        game.wait_until_shown();
        game
    }

    pub fn folder_with(tmx: &str) -> TempDir {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("level.tmx"), tmx).unwrap();
        fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
        folder
    }

    /// The camera sees the level's top left 640×360 pixels.
    pub fn loading(folder: TempDir, file: &'static str) -> Self {
        Self::loading_with(folder, file, |_| {})
    }

    pub fn loading_with(
        folder: TempDir,
        file: &'static str,
        set_up: impl FnOnce(&mut App),
    ) -> Self {
        Self::new(folder, file, true, set_up)
    }

    /// It takes on saves only in [`Game::reload`], which is quicker.
    pub fn unwatched(folder: TempDir, file: &'static str, set_up: impl FnOnce(&mut App)) -> Self {
        Self::new(folder, file, false, set_up)
    }

    fn new(
        folder: TempDir,
        file: &'static str,
        watches: bool,
        set_up: impl FnOnce(&mut App),
    ) -> Self {
        let file_path = folder.path().canonicalize().unwrap().to_str().unwrap().to_owned();
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AssetPlugin { file_path, watch_for_changes_override: Some(watches), ..default() },
            TilewrightPlugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .init_resource::<Reloads>()
        .add_observer(|reload: On<LevelReloaded>, mut reloads: ResMut<Reloads>| {
            *reloads = Reloads(reloads.0 + 1, reload.objects.clone())
        });
        set_up(&mut app);
        let level = app.world().resource::<AssetServer>().load(file);
        let root = app.world_mut().spawn(LevelRoot(level)).id();
        let camera = app.world_mut().spawn(Camera2d).id();
        let mut game = Self { app, folder, root, camera };
        game.set_view(Rect::new(0.0, -360.0, 640.0, 0.0));
        game
    }

    pub fn save(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(file), content).unwrap();
    }

    /// Saves, and waits until the level has taken it on and is drawn.
    pub fn save_and_wait(&mut self, file: &str, content: impl AsRef<[u8]>) {
        let before = self.reloads();
        self.save(file, content);
        self.wait_until("the save is taken on", |game| game.reloads() > before);
    }

    /// Saves a file, and has the level read again at once.
    pub fn reload(&mut self, file: &str, content: impl AsRef<[u8]>) -> ObjectChanges {
        let before = self.reloads();
        self.save(file, content);
        self.app
            .world()
            .resource::<AssetServer>()
            .reload(self.get::<LevelRoot>(self.root).0.path().unwrap());
        self.wait_until("the save is taken on", |game| game.reloads() > before);
        self.app.world().resource::<Reloads>().1.clone()
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.app.world().get(entity).unwrap()
    }

    pub fn object(&mut self, id: &str) -> Entity {
        self.all::<LevelObject>()
            .into_iter()
            .find(|&entity| self.get::<LevelObject>(entity).key.id() == id)
            .unwrap()
    }

    pub fn level_mut(&mut self) -> Mut<'_, SpawnedLevel> {
        self.app.world_mut().get_mut(self.root).unwrap()
    }

    pub fn faults(&self) -> Vec<&str> {
        self.get::<LevelFaults>(self.root).iter().map(|fault| fault.message.as_str()).collect()
    }

    /// What the camera sees around its position.
    pub fn set_view(&mut self, area: Rect) {
        let view = OrthographicProjection { area, ..OrthographicProjection::default_2d() };
        self.app.world_mut().entity_mut(self.camera).insert(Projection::Orthographic(view));
    }

    pub fn reloads(&self) -> usize {
        self.app.world().resource::<Reloads>().0
    }

    pub fn wait_until_shown(&mut self) {
        self.wait_until("the level is shown", |game| {
            game.app.world().get::<SpawnedLevel>(game.root).is_some()
        });
    }

    pub fn wait_until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "waited in vain until {what}: {:?}",
                self.errors()
            );
            std::thread::sleep(Duration::from_micros(300));
            self.app.update();
        }
        (0..3).for_each(|_| self.app.update());
    }

    pub fn play(&mut self, frames: u32, each: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(each));
        (0..frames).for_each(|_| self.app.update());
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    pub fn move_camera(&mut self, x: f32, y: f32) {
        self.app.world_mut().entity_mut(self.camera).insert(Transform::from_xyz(x, y, 0.0));
        self.app.update();
    }

    pub fn level(&self) -> &SpawnedLevel {
        self.app.world().get(self.root).unwrap()
    }

    pub fn errors(&self) -> Vec<&'static str> {
        self.app
            .world()
            .get::<LevelFaults>(self.root)
            .unwrap()
            .errors()
            .map(|fault| fault.code.name())
            .collect()
    }

    pub fn all<T: Component>(&mut self) -> BTreeSet<Entity> {
        self.app.world_mut().query_filtered::<Entity, With<T>>().iter(self.app.world()).collect()
    }

    pub fn panel_text(&mut self) -> Option<String> {
        self.app
            .world_mut()
            .query::<&Text>()
            .iter(self.app.world())
            .next()
            .map(|text| text.0.clone())
    }

    /// The tile entities that are not hidden.
    pub fn shown_tiles(&mut self) -> Vec<Entity> {
        let is_shown = |game: &Self, tile| {
            game.get::<TileVisible>(tile).0
                && game.get::<Visibility>(game.get::<TilemapId>(tile).0) != Visibility::Hidden
        };
        self.all::<TilePos>().into_iter().filter(|&tile| is_shown(self, tile)).collect()
    }

    /// The ids in the 8-column sheet of the tile entities that are drawn at a cell, lowest first.
    pub fn drawn_at(&mut self, x: i32, y: i32) -> Vec<u32> {
        let shown = self.shown_tiles();
        let mut tiles = self.app.world_mut().query::<(&TileTextureIndex, &TileColor, &TilemapId)>();
        let world = self.app.world();
        let mut found: Vec<_> = (tiles.iter_many(world, shown))
            .filter_map(|(texel, place, tilemap)| {
                let (chunk, place) =
                    (world.get::<Transform>(tilemap.0)?.translation, place.0.to_linear());
                let here = Vec2::new(chunk.x + place.red, place.green - chunk.y)
                    == IVec2::new(x, y).as_vec2() * 16.0;
                here.then_some((chunk.z, texel.0 / 4096 / 16 * 8 + texel.0 % 4096 / 16))
            })
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, id)| id).collect()
    }
}
