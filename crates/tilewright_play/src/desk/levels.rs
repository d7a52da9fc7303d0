//! Switches between the levels of a project, and the files of a folder.

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};
use bevy_tilewright::{level::LevelSlot, prelude::*};

use super::{
    DeskSystems,
    actions::Action,
    palette::{FAINT, PLAIN},
    rows::{Row, Rows, rows_around},
};
use crate::{camera::Fitted, source};

const MOST_ROWS: usize = 7;
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Folder>()
        .add_observer(start_afresh)
        .add_systems(Startup, list_folder)
        .add_systems(PreUpdate, list_folder.run_if(on_real_timer(LOOK_INTERVAL)))
        .add_systems(
            Update,
            (
                (take_listing, open_at_end, step).chain().in_set(DeskSystems::Act),
                (describe, name_window).in_set(DeskSystems::Describe),
            ),
        );
}

#[derive(Component)]
#[require(Rows)]
pub(super) struct LevelList;

/// The level files beside the open one.
#[derive(Resource, Default)]
struct Folder {
    /// Sorted.
    files: Vec<PathBuf>,
    listed: Option<SystemTime>,
    listing: Option<Task<Vec<PathBuf>>>,
}

/// The file was reached from below, so its last level comes first.
#[derive(Component)]
struct OpensAtItsEnd;

/// The folder's files, with the levels of the open one in its place.
#[derive(SystemParam)]
struct Shelf<'w, 's> {
    folder: Res<'w, Folder>,
    assets: Res<'w, Assets<LevelAsset>>,
    root: Single<
        'w,
        's,
        (Entity, &'static LevelRoot, Option<&'static SelectLevel>, Option<&'static SpawnedLevel>),
    >,
}

enum Entry<'a> {
    File(&'a Path),
    Level(&'a LevelSlot),
}

impl Shelf<'_, '_> {
    fn file(&self) -> &Path {
        source::file_of(self.root.1)
    }

    /// All entries, and the place of the chosen one.
    fn entries(&self) -> (Vec<Entry<'_>>, usize) {
        let ((_, root, select, spawned), file) = (*self.root, self.file());
        let project = self.assets.get(&root.0).and_then(LevelAsset::project);
        let slots = project.filter(|project| project.is_world).map_or(&[][..], |own| &own.slots);
        let asked =
            select.and_then(|name| slots.iter().position(|slot| slot.header.is_called(&name.0)));
        let shown = || {
            slots.iter().position(|slot| {
                spawned.is_some_and(|own| own.level().header.key == slot.header.key)
            })
        };

        let files = self.folder.files.iter().map(PathBuf::as_path);
        let mut entries =
            Vec::from_iter(files.clone().filter(|&other| other < file).map(Entry::File));
        let chosen = entries.len() + asked.or_else(shown).unwrap_or(0);
        entries.extend(slots.iter().map(Entry::Level));
        entries.extend(slots.is_empty().then_some(Entry::File(file)));
        entries.extend(files.filter(|&other| other > file).map(Entry::File));
        (entries, chosen)
    }
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

fn list_folder(root: Single<&LevelRoot>, mut folder: ResMut<Folder>) {
    let place = source::file_of(&root).with_file_name("");
    let modified = place.metadata().and_then(|own| own.modified()).ok();
    if std::mem::replace(&mut folder.listed, modified) != modified {
        folder.listing = Some(IoTaskPool::get().spawn(async move { source::levels_in(&place) }));
    }
}

fn take_listing(mut folder: ResMut<Folder>) {
    if let Some(files) = folder.listing.as_mut().and_then(check_ready) {
        (folder.files, folder.listing) = (files, None);
    }
}

fn open_at_end(
    mut commands: Commands,
    root: Single<(Entity, &LevelRoot), With<OpensAtItsEnd>>,
    assets: Res<Assets<LevelAsset>>,
) {
    let (entity, LevelRoot(file)) = *root;
    let Some(project) = assets.get(file).and_then(LevelAsset::project) else { return };
    commands.entity(entity).remove::<OpensAtItsEnd>();
    if let [_, .., last] = &project.slots[..] {
        commands.entity(entity).insert(selection(last));
    }
}

fn selection(slot: &LevelSlot) -> SelectLevel {
    SelectLevel(slot.header.key.to_string())
}

fn step(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    shelf: Shelf,
    server: Res<AssetServer>,
) {
    let steps = actions.read().map(|action| match action {
        Action::StepLevels(steps) => *steps,
        _ => 0,
    });
    let steps = steps.sum::<isize>();
    if steps == 0 {
        return;
    }
    let ((entries, chosen), root) = (shelf.entries(), shelf.root.0);
    match entries[(chosen as isize + steps).rem_euclid(entries.len() as isize) as usize] {
        Entry::Level(slot) => _ = commands.entity(root).insert(selection(slot)),
        Entry::File(file) if file == shelf.file() => {}
        // A new entity, so that a file that cannot be read does not show the one before.
        Entry::File(file) => {
            commands.entity(root).despawn();
            commands.spawn(source::open(&server, file)).insert_if(OpensAtItsEnd, || steps == -1);
        }
    }
}

fn start_afresh(_: On<LevelReady>, mut commands: Commands, camera: Single<Entity, With<Camera2d>>) {
    commands.entity(*camera).insert(Fitted::default());
}

fn describe(shelf: Shelf, mut list: Single<&mut Rows, With<LevelList>>) {
    let (entries, chosen) = shelf.entries();
    let mut rows = vec![Row::heading(format!("Level {} of {}  (Tab)", chosen + 1, entries.len()))];
    let mut project = Some(Row::new(file_name(shelf.file()), FAINT));
    for place in rows_around(chosen, entries.len(), MOST_ROWS) {
        let text = match entries[place] {
            Entry::File(file) => file_name(file),
            Entry::Level(slot) => {
                rows.extend(project.take());
                format!("    {}", slot.header.name)
            }
        };
        let action = Some(Action::StepLevels(place as isize - chosen as isize));
        rows.push(Row { is_chosen: place == chosen, action, ..Row::new(text, PLAIN) });
    }
    list.set_if_neq(Rows(rows));
}

fn name_window(root: Single<&LevelRoot, Added<LevelRoot>>, mut window: Single<&mut Window>) {
    window.title = format!("{} - Tilewright", file_name(source::file_of(&root)));
}
