mod files;
mod missing;

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, UnapprovedPathMode, io::Reader},
    prelude::*,
};
use tilewright_check::ProjectImages;
use tilewright_draw::Decoder;
use tilewright_import::{Format, Levels, import};
use tilewright_level::{Diagnostic, Project};

use self::files::AssetFiles;
use crate::registration::Registered;

pub(super) fn plugin(app: &mut App) {
    let asset_plugins = app.get_added_plugins::<AssetPlugin>();
    let confined = !asset_plugins
        .iter()
        .any(|assets| matches!(assets.unapproved_path_mode, UnapprovedPathMode::Allow));
    let server = app.world().resource::<AssetServer>().clone();
    let registered = app.world_mut().get_resource_or_init::<Registered>().clone();
    app.init_asset::<LevelAsset>()
        .register_asset_loader(LevelLoader {
            server,
            registered,
            confined,
            decoder: Decoder::default(),
            loads: AtomicU64::new(0),
        })
        .add_plugins(missing::plugin);
}

/// A Tiled map or world, an LDtk project or a text map, with its tilesets and images, read and checked.
///
/// A faulty file still loads, and carries its faults: Bevy watches an asset's dependencies only
/// after a load has succeeded.
#[derive(Asset, TypePath, Debug)]
pub struct LevelAsset {
    project: Option<Project>,
    diagnostics: Vec<Diagnostic>,
    pub(crate) images: ProjectImages,
    /// Higher for a load that began later, whichever ends first.
    pub(crate) revision: u64,
    /// Files that could not be read.
    missing: Vec<AssetPath<'static>>,
}

impl LevelAsset {
    /// What could be read.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// The faults of all its levels: the same as `tilewright check` reports.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

#[derive(TypePath)]
struct LevelLoader {
    server: AssetServer,
    registered: Registered,
    /// Levels may not read outside the asset root.
    confined: bool,
    decoder: Decoder,
    loads: AtomicU64,
}

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<LevelAsset> {
        let revision = self.loads.fetch_add(1, Ordering::Relaxed);
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path().path().to_owned();
        let is_rule_map = Format::is_rule_map(&bytes);
        let mut files = AssetFiles {
            loader: self,
            context,
            level: Some(bytes),
            is_rule_map,
            missing: Vec::new(),
        };
        let mut read = import(&mut files, &path, Levels::All).await;
        self.registered.add_to(&mut read);
        let (read, images) = tilewright_check::decode_and_check(read, &self.decoder);
        Ok(LevelAsset {
            project: read.project,
            diagnostics: read.diagnostics,
            images,
            revision,
            missing: files.missing,
        })
    }

    fn extensions(&self) -> &[&str] {
        &Format::EXTENSIONS
    }
}
