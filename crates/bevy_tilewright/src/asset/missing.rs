//! Reloads a level when a file that it lacked appears. Bevy only watches files that were read, and
//! can miss one that is written into a folder that was just made.

use std::time::Duration;

use bevy::{
    asset::AssetPath,
    platform::time::Instant,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};

use super::{LevelAsset, files::peek, folders::Folders};
use crate::{LevelRoot, LevelWorld, following::Following};

const INTERVAL: Duration = Duration::from_millis(500);
/// Listing the folders rests for this many times as long as it took, which matters for huge ones.
const REST: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    let watching = |server: Res<AssetServer>| server.watching_for_changes();
    let looking = (look_for_missing_files, look_into_folders);
    app.add_systems(Last, looking.run_if(watching).run_if(on_real_timer(INTERVAL)));
}

fn look_for_missing_files(
    levels: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
    roots: Query<(&LevelRoot, &Following)>,
    worlds: Query<&LevelWorld>,
) {
    let in_use =
        roots.iter().flat_map(|(root, following)| [Some(&root.0), following.part()]).flatten();
    let failed = in_use
        .chain(worlds.iter().map(|world| &world.0))
        .filter(|&handle| server.load_state(handle).is_failed());
    let unread = failed.filter_map(Handle::path).map(|path| (path.clone(), vec![path.clone()]));
    let lacking = levels
        .iter()
        .filter(|(_, level)| !level.missing.is_empty())
        .filter_map(|(id, level)| Some((server.get_path(id)?.into_owned(), level.missing.clone())));
    for (path, missing) in unread.chain(lacking) {
        IoTaskPool::get().spawn(reload_if_found(server.clone(), path, missing)).detach();
    }
}

async fn reload_if_found(
    server: AssetServer,
    path: AssetPath<'static>,
    missing: Vec<AssetPath<'static>>,
) {
    for file in &missing {
        if peek(&server, file).await.is_some() {
            return server.reload(path);
        }
    }
}

fn look_into_folders(
    levels: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
    folders: Res<Folders>,
    mut looking: Local<Option<Task<Instant>>>,
    mut rested: Local<Option<Instant>>,
) {
    if let Some(task) = looking.as_mut() {
        let Some(next) = check_ready(task) else { return };
        (*looking, *rested) = (None, Some(next));
    }
    if rested.is_some_and(|rested| Instant::now() < rested) {
        return;
    }
    let listed = levels.iter().filter(|(_, level)| !level.listings.is_empty());
    let listed = Vec::from_iter(listed.filter_map(|(id, level)| {
        Some((server.get_path(id)?.into_owned(), level.listings.clone()))
    }));
    let (server, folders) = (server.clone(), folders.clone());
    *looking = Some(IoTaskPool::get().spawn(async move {
        let start = Instant::now();
        folders.list_all_again(&server).await;
        for (path, listings) in listed {
            if listings.iter().any(|listing| folders.has_changed(listing)) {
                server.reload(path);
            }
        }
        Instant::now() + start.elapsed() * REST
    }));
}
