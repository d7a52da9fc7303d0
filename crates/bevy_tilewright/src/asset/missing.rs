//! Reloads a level when a file that it lacked appears. Bevy only watches files that were read, and
//! can miss one that is written into a folder that was just made.

use std::time::Duration;

use bevy::{
    asset::AssetPath, prelude::*, tasks::IoTaskPool, time::common_conditions::on_real_timer,
};

use super::{
    LevelAsset,
    files::{Listing, peek},
};
use crate::{LevelRoot, LevelWorld, following::Following};

const INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    let watching = |server: Res<AssetServer>| server.watching_for_changes();
    app.add_systems(Last, look_for_missing_files.run_if(watching).run_if(on_real_timer(INTERVAL)));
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
    let unread =
        failed.filter_map(Handle::path).map(|path| (path.clone(), vec![path.clone()], Vec::new()));
    let waiting =
        levels.iter().filter(|(_, level)| !level.missing.is_empty() || !level.listings.is_empty());
    let lacking = waiting.filter_map(|(id, level)| {
        Some((server.get_path(id)?.into_owned(), level.missing.clone(), level.listings.clone()))
    });
    for (path, missing, listings) in unread.chain(lacking) {
        IoTaskPool::get().spawn(reload_if_found(server.clone(), path, missing, listings)).detach();
    }
}

async fn reload_if_found(
    server: AssetServer,
    path: AssetPath<'static>,
    missing: Vec<AssetPath<'static>>,
    listings: Vec<Listing>,
) {
    for file in &missing {
        if peek(&server, file).await.is_some() {
            return server.reload(path);
        }
    }
    for listing in &listings {
        if listing.has_changed(&server).await {
            return server.reload(path);
        }
    }
}
