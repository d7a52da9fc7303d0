//! The desk as a designer uses it, without a window.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use bevy::{
    asset::UnapprovedPathMode,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
        mouse::AccumulatedMouseScroll,
    },
    prelude::*,
};
use bevy_tilewright::prelude::*;
use tempfile::TempDir;
use tilewright_tests::{example_levels, named_sketch, sheet_png, sketch_tmx};

use super::{faults::FaultList, layers::LayerList, levels::LevelList, rows::Rows, status};
use crate::{
    camera::{self, Covered},
    source,
};

struct Desk(App);

impl Desk {
    fn open(file: &Path) -> Self {
        let mut app = App::new();
        let file = source::serve_disk(&mut app, file).unwrap();
        let assets = AssetPlugin {
            watch_for_changes_override: Some(true),
            unapproved_path_mode: UnapprovedPathMode::Allow,
            file_path: env!("CARGO_MANIFEST_DIR").to_owned(),
            ..default()
        };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, TilewrightPlugin))
            .add_plugins((camera::plugin, super::plugin))
            .add_message::<KeyboardInput>()
            .init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<ButtonInput<MouseButton>>()
            .init_resource::<AccumulatedMouseScroll>();
        let root = source::open(app.world().resource(), &file);
        app.world_mut().spawn(root);
        let mut desk = Self(app);
        desk.wait_until(|desk| desk.level().is_some());
        desk
    }

    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed().as_secs() < 60, "{:?}", self.rows::<FaultList>());
            std::thread::sleep(Duration::from_millis(2));
            self.0.update();
        }
        self.0.update();
    }

    /// The first of `places` is the key's own.
    fn press(&mut self, logical_key: Key, places: &[KeyCode]) {
        let mut held = ButtonInput::default();
        places.iter().for_each(|&place| held.press(place));
        self.0.insert_resource(held).world_mut().write_message(KeyboardInput {
            key_code: places.first().copied().unwrap_or(KeyCode::F1),
            logical_key,
            state: ButtonState::Pressed,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
        self.0.update();
        self.0.update();
    }

    fn type_in(&mut self, text: &str, places: &[KeyCode]) {
        self.press(Key::Character(text.into()), places);
    }

    fn level(&mut self) -> Option<&SpawnedLevel> {
        let world = self.0.world_mut();
        world.query::<&SpawnedLevel>().single(world).ok()
    }

    fn wait_for_level(&mut self, name: &str) {
        self.wait_until(|desk| desk.level().is_some_and(|own| own.level().header.name == name));
    }

    fn rows<List: Component>(&mut self) -> Vec<String> {
        let world = self.0.world_mut();
        let rows = world.query_filtered::<&Rows, With<List>>().single(world).unwrap();
        rows.0.iter().map(|row| row.text.clone()).collect()
    }

    fn hidden_layers(&mut self) -> Vec<String> {
        let world = self.0.world_mut();
        let mut layers = world.query::<(&LevelLayer, &Visibility)>();
        let hidden = layers.iter(world).filter(|(_, shown)| **shown == Visibility::Hidden);
        let mut names = Vec::from_iter(hidden.map(|(layer, _)| layer.name.clone()));
        names.sort();
        names
    }

    fn middle_of_view(&mut self) -> Vec2 {
        let world = self.0.world_mut();
        let eye = *world.query_filtered::<&Transform, With<Camera>>().single(world).unwrap();
        world.resource::<Covered>().middle(&eye)
    }
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn tab_goes_through_a_projects_levels_and_on_to_the_next_file() {
    let mut desk = Desk::open(&example_levels().join("village/village.ldtk"));
    desk.wait_until(|desk| desk.rows::<LevelList>()[0].contains("of 7"));
    let names =
        Vec::from_iter(desk.rows::<LevelList>()[2..].iter().map(|row| row.trim().to_owned()));
    assert_eq!((names.len(), names.last().unwrap().as_str()), (7, "village.world"));
    for name in &names[1..6] {
        desk.press(Key::Tab, &[]);
        desk.wait_for_level(name);
    }
    desk.press(Key::Tab, &[KeyCode::ShiftLeft]);
    desk.wait_for_level(&names[4]);
    desk.press(Key::Tab, &[KeyCode::AltLeft]);
    assert_eq!(desk.rows::<LevelList>()[0], "Level 5 of 7  (Tab)");

    let mut desk = Desk::open(&example_levels().join("village/village.world"));
    desk.wait_until(|desk| desk.rows::<LevelList>()[0].contains("of 7"));
    desk.press(Key::PageUp, &[]);
    desk.wait_until(|desk| desk.rows::<LevelList>()[0] == "Level 6 of 7  (Tab)");
    desk.wait_for_level(&names[5]);
}

#[test]
fn an_unreadable_neighbour_shows_its_fault_and_no_level() {
    let tmx = sketch_tmx(&["a"]);
    let folder = folder_with(&[
        ("a.tmx", &tmx),
        ("b.tmx", "<map"),
        ("c.txt", "##\n.."),
        ("notes.txt", "Some words"),
        ("._a.tmx", ""),
    ]);
    let mut desk = Desk::open(&folder.path().join("a.tmx"));
    desk.wait_until(|desk| desk.rows::<LevelList>().len() > 2);
    assert_eq!(desk.rows::<LevelList>()[1..], ["a.tmx", "b.tmx", "c.txt"]);
    desk.press(Key::Tab, &[]);
    desk.wait_until(|desk| !desk.rows::<FaultList>().is_empty());
    assert!(desk.rows::<FaultList>()[0].starts_with("b.tmx:1: error[syntax]"));
    assert!(desk.level().is_none());
    desk.press(Key::Tab, &[]);
    desk.wait_for_level("c");
    assert_eq!(desk.rows::<FaultList>(), [""; 0]);
}

#[test]
fn layers_switch_with_their_group_and_stay_so_after_a_save() {
    let group = "<group id='7' name='group'><objectgroup id='8' name='inner'/></group>\
                 <objectgroup id='9' name='secret' visible='0'/>";
    let folder = folder_with(&[("a.tmx", &named_sketch(&[("ground", "a")], group))]);
    let mut desk = Desk::open(&folder.path().join("a.tmx"));
    let rows = ["☐ 1  secret", "☑ 2  inner", "☑ 3  group", "☑ 4  ground"];
    assert_eq!(desk.rows::<LayerList>()[1..], rows);
    desk.type_in("1", &[KeyCode::Digit1]);
    desk.type_in("\"", &[KeyCode::Digit3]);
    desk.type_in("9", &[KeyCode::Digit9]);
    assert_eq!(desk.hidden_layers(), ["group", "inner"]);

    fs::write(folder.path().join("a.tmx"), named_sketch(&[("soil", "aa")], group)).unwrap();
    desk.wait_until(|desk| desk.rows::<LayerList>()[4].ends_with("soil"));
    assert_eq!(desk.hidden_layers(), ["group", "inner"]);
}

#[test]
fn n_jumps_to_each_fault_of_a_refused_save() {
    let folder = folder_with(&[("a.tmx", &sketch_tmx(&["S+++E ..... S+++E"]))]);
    let mut desk = Desk::open(&folder.path().join("a.tmx"));
    fs::write(folder.path().join("a.tmx"), sketch_tmx(&["S+.+E ..... S++.E."])).unwrap();
    desk.wait_until(|desk| !desk.rows::<FaultList>().is_empty());
    assert!(desk.rows::<FaultList>()[0].contains("the last good level plays on"));
    // The middles of the cells (1, 0) and (2, 2), at which the roads stop.
    let [upper, lower] = [Vec2::new(24.0, -8.0), Vec2::new(40.0, -40.0)];
    for (places, expected) in
        [(&[][..], upper), (&[], lower), (&[], upper), (&[KeyCode::ShiftLeft], lower)]
    {
        desk.type_in("n", places);
        assert_eq!(desk.middle_of_view(), expected);
    }
}

#[test]
fn the_status_names_the_cell_and_its_roles_from_the_top() {
    let tmx = named_sketch(&[("ground", "aa a#"), ("roof", "aa aa"), ("track", ".S .E")], "");
    let folder = folder_with(&[("a.tmx", &tmx)]);
    let mut desk = Desk::open(&folder.path().join("a.tmx"));
    let words = status::in_words(desk.level().unwrap(), Vec2::new(31.0, -17.0));
    assert_eq!(words, "cell (1, 1)     track: path_end     ground: wall");
}
