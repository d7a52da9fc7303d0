//! How a level's entity follows its asset, and the file of its own that a level can have.

use std::sync::Arc;

use bevy::{asset::LoadState, prelude::*};
use tilewright_draw::Images;
use tilewright_level::{Code, Diagnostic, Editor, Level, LevelSlot, Patch, Project, Source};
use tilewright_rules::LiveLevel;

use crate::{
    LevelAsset, LevelFaults, LevelReady, LevelReloaded, LevelRoot, SelectLevel, SpawnedLevel,
    asset::{Index, load_part},
    contents::{LevelId, catch_up},
    depths::Sorting,
    spawned::Report,
    steps::Step,
    world::InWorld,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stop_showing).add_systems(Step::Load, follow_assets);
}

/// What an entity asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    pub asset: AssetId<LevelAsset>,
    pub level: Option<SelectLevel>,
}

/// The last version that was looked at.
#[derive(Component, Default)]
pub(crate) struct Following(Option<Picked>);

impl Following {
    /// The level's own file, where it has one.
    pub(crate) fn part(&self) -> Option<&Handle<LevelAsset>> {
        self.0.as_ref()?.part.as_ref()
    }
}

/// What one version of a project says about the chosen level.
struct Picked {
    choice: Choice,
    revision: u64,
    slot: Option<LevelSlot>,
    images: Option<Images>,
    faults: Vec<Diagnostic>,
    /// The top and bottom of its world, in its own pixels.
    world_span: [f32; 2],
    part: Option<Handle<LevelAsset>>,
    /// Absent while the part has not been looked at since the project was.
    part_revision: Option<u64>,
    /// The version of the part that was last offered.
    offered: Option<(AssetId<LevelAsset>, u64)>,
}

/// A version of a level, to be shown.
struct Version {
    level: Arc<Level>,
    images: Images,
    /// Only what is around it has changed.
    is_known: bool,
}

fn stop_showing(removed: On<Remove, LevelRoot>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .try_remove::<SpawnedLevel>()
        .try_insert((Following::default(), LevelFaults::default()));
}

pub(crate) fn follow_assets(
    mut commands: Commands,
    assets: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
    mut roots: Query<(
        Entity,
        &LevelRoot,
        Option<&SelectLevel>,
        &mut Following,
        &mut LevelFaults,
        Option<&mut SpawnedLevel>,
        Option<&mut InWorld>,
    )>,
) {
    for (entity, root, select, mut following, mut faults, spawned, in_world) in &mut roots {
        let choice = Choice { asset: root.0.id(), level: select.cloned() };
        let spawned = spawned.filter(|spawned| spawned.choice == choice);
        let earlier = following.0.as_ref().filter(|picked| picked.choice == choice);
        let news = assets
            .get(&root.0)
            .filter(|asset| asset.made.is_none())
            .filter(|asset| earlier.is_none_or(|picked| picked.revision < asset.revision));
        if let Some(asset) = news {
            let offered = earlier.and_then(|picked| picked.offered);
            following.0 = Some(Picked {
                offered,
                ..pick(asset, root, choice.clone(), spawned.as_deref(), &server)
            });
        }
        let picked = following.0.as_mut().filter(|picked| picked.choice == choice);
        let handles = [Some(&root.0), picked.as_ref().and_then(|picked| picked.part.as_ref())];
        let failure = handles.into_iter().flatten().find_map(|handle| failure_of(handle, &server));
        if let Some(failure) = failure {
            faults.report(vec![failure]);
            // Whichever file comes back, the level is looked at again.
            if let Some(picked) = picked {
                picked.part_revision = None;
            }
            continue;
        }
        let Some(picked) = picked else { continue };
        let Some((version, found)) = picked.offer(&assets) else { continue };
        let sound = !found.iter().any(Diagnostic::is_error);
        faults.report(found);
        let Some(Version { level, images, is_known }) = version else { continue };
        let world_span = in_world.is_some().then_some(picked.world_span);

        match spawned {
            Some(spawned) if spawned.sound && !sound => {}
            Some(mut spawned) => {
                let mut patch = spawned.live.reload(&level);
                let sorting = Sorting::of(spawned.level(), world_span);
                patch.layout |= sorting != spawned.sorting;
                // Edits from earlier in this very schedule can name layers that have just gone.
                if patch.touches_everything() {
                    spawned.pending.layers.retain(|changed| changed.index < level.layers.len());
                }
                (spawned.images, spawned.sound, spawned.sorting) = (images, sound, sorting);
                if !is_known || !patch.is_empty() {
                    commands.queue(move |world: &mut World| announce_reload(world, entity, patch));
                }
            }
            None => {
                let mut live = LiveLevel::new(&level);
                if let Some(edits) = in_world.and_then(|mut in_world| in_world.edits.take()) {
                    live.restore(&edits);
                }
                let project =
                    root.0.path().map_or_else(|| format!("{:?}", root.0.id()), ToString::to_string);
                commands.entity(entity).try_insert(SpawnedLevel {
                    entity,
                    identity: LevelId { project, level: level.header.key.id().to_owned() },
                    sorting: Sorting::of(live.level(), world_span),
                    live,
                    pending: Patch::default(),
                    images,
                    colliders: None,
                    view_center: None,
                    choice,
                    sound,
                });
                commands.queue(move |world: &mut World| {
                    if catch_up(world, entity, None).is_some() {
                        world.trigger(LevelReady { entity });
                    }
                });
            }
        }
    }
}

fn announce_reload(world: &mut World, entity: Entity, patch: Patch) {
    if let Some(objects) = catch_up(world, entity, Some(&patch)) {
        world.trigger(LevelReloaded { entity, patch, objects });
    }
}

pub(crate) fn source_of(handle: &Handle<LevelAsset>) -> Source {
    Source::file(handle.path().map_or("".as_ref(), |path| path.path()))
}

/// The fault of a file that could not be read at its latest try.
pub(crate) fn failure_of(handle: &Handle<LevelAsset>, server: &AssetServer) -> Option<Diagnostic> {
    let LoadState::Failed(error) = server.load_state(handle) else { return None };
    Some(Diagnostic::new(Code::UnreadableFile, &source_of(handle), error.to_string()))
}

fn pick(
    asset: &LevelAsset,
    root: &LevelRoot,
    choice: Choice,
    shown: Option<&SpawnedLevel>,
    server: &AssetServer,
) -> Picked {
    let mut faults = asset.diagnostics().to_vec();
    let slot = asset.project().and_then(|project| {
        choose(project, &asset.index, choice.level.as_ref(), shown, &source_of(&root.0))
            .map_err(|fault| faults = vec![fault])
            .ok()
    });
    let (mut world_span, mut part) = ([0.0; 2], None);
    if let Some((project, slot)) = asset.project().zip(slot) {
        faults.retain(|fault| fault.concerns(&slot.header.name));
        let world = asset.index.bounds.get(&slot.header.world).copied().unwrap_or_default();
        world_span = [world.min.y, world.max.y].map(|y| y - slot.header.world_position.y as f32);
        let file = slot.file.as_deref().filter(|_| slot.level.is_none()).zip(root.0.path());
        part = file.map(|(file, project_file)| {
            load_part(server, project_file, file, project.editor == Editor::Ldtk)
        });
    }
    let images = slot.and_then(|slot| asset.images.of(slot.level.as_ref()?)).cloned();
    Picked {
        choice,
        revision: asset.revision,
        slot: slot.cloned(),
        images,
        faults,
        world_span,
        part,
        part_revision: None,
        offered: None,
    }
}

fn choose<'a>(
    project: &'a Project,
    index: &Index,
    select: Option<&SelectLevel>,
    shown: Option<&SpawnedLevel>,
    file: &Source,
) -> Result<&'a LevelSlot, Diagnostic> {
    // A level that is renamed or moved in the editor stays on the screen.
    let same =
        shown.and_then(|shown| project.slots.get(*index.by_key.get(&shown.level().header.key)?));
    match select {
        Some(SelectLevel(name)) => {
            let named = index.by_name.get(name).and_then(|&place| project.slots.get(place));
            named.or(same).map_or_else(|| project.expect_slot(name), Ok)
        }
        None => same.or(project.slots.first()).ok_or_else(|| "the project has no level".to_owned()),
    }
    .map_err(|message| Diagnostic::new(Code::MissingFile, file, message))
}

impl Picked {
    /// The level and its faults, once for each version.
    fn offer(&mut self, assets: &Assets<LevelAsset>) -> Option<(Option<Version>, Vec<Diagnostic>)> {
        let Some((handle, slot)) = self.part.as_ref().zip(self.slot.as_ref()) else {
            self.part_revision.replace(0).is_none().then_some(())?;
            let level =
                self.slot.as_ref().and_then(|slot| slot.level.clone()).zip(self.images.clone());
            return Some((
                level.map(|(level, images)| Version { level, images, is_known: false }),
                self.faults.clone(),
            ));
        };
        let part = assets.get(handle).filter(|part| Some(part.revision) > self.part_revision)?;
        self.part_revision = Some(part.revision);
        let is_known = self.offered.replace((handle.id(), part.revision))
            == Some((handle.id(), part.revision));

        let own = part.diagnostics().iter().filter(|fault| fault.concerns(&slot.header.name));
        let mut faults = Vec::from_iter(self.faults.iter().chain(own).cloned());
        let level = part.project().and_then(|project| project.levels().next());
        if level.is_none() && !faults.iter().any(Diagnostic::is_error) {
            faults.push(Diagnostic::new(
                Code::UnreadableFile,
                &source_of(handle),
                "the file is not a level of this project",
            ));
        }
        tilewright_check::sort(&mut faults);
        let version = level.and_then(|level| {
            let (images, mut level) = (part.images.of(level)?.clone(), Level::clone(level));
            (level.header.key, level.header.world_position) =
                (slot.header.key.clone(), slot.header.world_position);
            Some(Version { level: level.into(), images, is_known })
        });
        Some((version, faults))
    }
}
