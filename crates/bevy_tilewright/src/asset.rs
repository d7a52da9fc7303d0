mod files;
mod folders;
mod index;
mod missing;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, UnapprovedPathMode, io::Reader},
    prelude::*,
};
use tilewright_check::ProjectImages;
use tilewright_draw::Decoder;
use tilewright_import::{Format, Import, Levels, has_extension, import};
use tilewright_level::{Diagnostic, Level, Project};

pub(crate) use self::index::Index;
use self::{
    files::AssetFiles,
    folders::{Folders, Listing},
};
use crate::{editing::announce_edits, registration::Registered, steps::Step};

pub(super) fn plugin(app: &mut App) {
    let asset_plugins = app.get_added_plugins::<AssetPlugin>();
    let confined = !asset_plugins
        .iter()
        .any(|assets| matches!(assets.unapproved_path_mode, UnapprovedPathMode::Allow));
    let server = app.world().resource::<AssetServer>().clone();
    let registered = app.world_mut().get_resource_or_init::<Registered>().clone();
    let folders = app.world_mut().get_resource_or_init::<Folders>().clone();
    app.init_asset::<LevelAsset>()
        .register_asset_loader(LevelLoader {
            server,
            registered,
            folders,
            confined,
            decoder: Decoder::default(),
        })
        .add_plugins(missing::plugin)
        .add_systems(Step::Load, register_made_levels.before(announce_edits));
}

/// A Tiled map or world, an LDtk project or a text map, with its tilesets and images, read and checked.
/// The maps of a world and LDtk's external levels are assets of their own, which are loaded while
/// they are shown.
///
/// A faulty file still loads, and carries its faults: Bevy watches an asset's dependencies only
/// after a load has succeeded.
#[derive(Asset, TypePath, Debug)]
pub struct LevelAsset {
    project: Option<Project>,
    diagnostics: Vec<Diagnostic>,
    pub(crate) images: ProjectImages,
    pub(crate) index: Index,
    /// Higher for a load that began later, whichever ends first.
    pub(crate) revision: u64,
    /// Files that could not be read.
    missing: Vec<AssetPath<'static>>,
    /// Folders in which a new file would matter.
    listings: Vec<Listing>,
    /// A level that was made at run time, until it has what the game registered.
    pub(crate) made: Option<Level>,
}

static LOADS: AtomicU64 = AtomicU64::new(0);

/// A level that was made at run time. Putting another in its place in `Assets` is a reload.
impl From<Level> for LevelAsset {
    fn from(level: Level) -> Self {
        let (revision, made) = (LOADS.fetch_add(1, Ordering::Relaxed), Some(level.clone()));
        Self { made, ..Self::new(revision, level.into(), &Decoder::default()) }
    }
}

/// Does for levels that were made at run time what the loader does for files.
fn register_made_levels(mut levels: ResMut<Assets<LevelAsset>>, registered: Res<Registered>) {
    let made = levels.iter().filter(|(_, asset)| asset.made.is_some());
    for id in Vec::from_iter(made.map(|(id, _)| id)) {
        let Some(asset) = levels.get_mut_untracked(id) else { continue };
        if let Some(level) = asset.made.take().filter(|_| !registered.is_empty()) {
            let mut read = Import::from(level);
            registered.add_to(&mut read);
            *asset = LevelAsset::new(asset.revision, read, &Decoder::default());
        }
    }
}

impl LevelAsset {
    fn new(revision: u64, read: Import, decoder: &Decoder) -> Self {
        let (Import { project, diagnostics, .. }, images) =
            tilewright_check::decode_and_check(read, decoder);
        let index = project.as_ref().map(Index::new).unwrap_or_default();
        Self {
            project,
            diagnostics,
            images,
            index,
            revision,
            missing: Vec::new(),
            listings: Vec::new(),
            made: None,
        }
    }

    /// What could be read.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// The faults of the file and of the levels in it: the same as `tilewright check` reports.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// Starts to load a level's own file.
pub(crate) fn load_part(
    server: &AssetServer,
    project: &AssetPath,
    file: &Path,
    needs_project: bool,
) -> Handle<LevelAsset> {
    let path =
        AssetPath::from_path_buf(file.to_owned()).with_source(project.source().clone_owned());
    let project = needs_project.then(|| project.path().to_owned());
    server
        .load_builder()
        .with_settings(move |own: &mut Option<PathBuf>| own.clone_from(&project))
        .load(path)
}

#[derive(TypePath)]
struct LevelLoader {
    server: AssetServer,
    registered: Registered,
    folders: Folders,
    /// Levels may not read outside the asset root.
    confined: bool,
    decoder: Decoder,
}

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    /// The LDtk project of an external level.
    type Settings = Option<PathBuf>;
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        project: &Option<PathBuf>,
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<LevelAsset> {
        let revision = LOADS.fetch_add(1, Ordering::Relaxed);
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path().path().to_owned();
        let is_rule_map = Format::is_rule_map(&bytes);
        // LDtk keeps a project's levels in a folder of the project's name.
        let beside_folder = || {
            Some(path.parent()?.with_added_extension("ldtk"))
                .filter(|_| has_extension(&path, &["ldtkl"]))
        };
        let project = project.clone().or_else(beside_folder);
        let (file, levels) = project
            .as_deref()
            .map_or((&*path, Levels::Inline), |project| (project, Levels::InFile(&path)));

        let mut files = AssetFiles {
            loader: self,
            context,
            level: Some(bytes),
            is_rule_map,
            project: project.as_deref(),
            missing: Vec::new(),
            listings: Vec::new(),
        };
        let mut read = import(&mut files, file, levels).await;
        self.registered.add_to(&mut read);
        Ok(LevelAsset {
            missing: files.missing,
            listings: files.listings,
            ..LevelAsset::new(revision, read, &self.decoder)
        })
    }

    fn extensions(&self) -> &[&str] {
        &["tmx", "tmj", "world", "ldtk", "ldtkl"]
    }
}
