//! Reloads a level when a file that it lacked appears. Bevy only watches files that were read.

use std::time::Duration;

use bevy::{prelude::*, tasks::IoTaskPool, time::common_conditions::on_real_timer};

use super::{LevelAsset, files::reader_of};

const INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    let watching = |server: Res<AssetServer>| server.watching_for_changes();
    app.add_systems(Last, look_for_missing_files.run_if(watching).run_if(on_real_timer(INTERVAL)));
}

fn look_for_missing_files(levels: Res<Assets<LevelAsset>>, server: Res<AssetServer>) {
    for (id, level) in levels.iter().filter(|(_, level)| !level.missing.is_empty()) {
        let Some(path) = server.get_path(id).map(|path| path.into_owned()) else { continue };
        let (server, missing) = (server.clone(), level.missing.clone());
        let search = async move {
            for file in &missing {
                let Ok(reader) = reader_of(&server, file) else { continue };
                let Ok(mut opened) = reader.read(file.path()).await else { continue };
                if opened.read_to_end(&mut Vec::new()).await.is_ok() {
                    return server.reload(path);
                }
            }
        };
        IoTaskPool::get().spawn(search).detach();
    }
}
