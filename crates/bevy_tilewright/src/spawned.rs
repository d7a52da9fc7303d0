//! A level on an entity, and how it follows its asset.

use std::sync::Arc;

use bevy::{asset::LoadState, prelude::*};
use tilewright_draw::Images;
use tilewright_level::{CellRect, Code, Diagnostic, Level, Patch, Role, Source};
use tilewright_rules::{LiveLevel, Paths, WhichLayer, roles_at};

use crate::{
    EnemySpawner, LevelAsset, TilewrightSystems, local_to_pixel, pixel_to_local, space::Depths,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stop_showing)
        .add_systems(PreUpdate, follow_assets.in_set(TilewrightSystems::Load));
}

/// Shows a level on this entity. Its tiles, objects and enemies are the entity's descendants, so
/// they move and despawn with it. Changing the handle changes the level, and
/// removing the component removes it.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, LevelFaults, EnemySpawner, Following)]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// Picks a level of an LDtk project by name or iid, or a map of a Tiled world by name.
/// Without it, a [`LevelRoot`] shows the first.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct SelectLevel(pub String);

/// The level that a [`LevelRoot`] shows. It is there from [`LevelReady`] on.
#[derive(Component, Debug)]
pub struct SpawnedLevel {
    pub(crate) entity: Entity,
    pub(crate) live: LiveLevel,
    /// What edits have changed since they were last announced.
    pub(crate) pending: Patch,
    pub(crate) images: Images,
    choice: Choice,
    /// It had no errors, so it is worth keeping over a version that has.
    sound: bool,
}

impl SpawnedLevel {
    /// Its layers, objects and tilesets.
    pub fn level(&self) -> &Level {
        self.live.level()
    }

    /// Whether it is the level that its entity asks for, and not one that is about to be replaced.
    pub(crate) fn is_chosen_by(&self, root: &LevelRoot, select: Option<&SelectLevel>) -> bool {
        self.choice.asset == root.0.id() && self.choice.level.as_ref() == select
    }

    /// Its starts, ends and routes.
    pub fn paths(&self) -> &Arc<Paths> {
        self.live.paths()
    }

    /// What it covers, in its entity's space.
    pub fn bounds(&self) -> Rect {
        let bounds = self.level().header.bounds;
        Rect::from_corners(pixel_to_local(bounds.min), pixel_to_local(bounds.max))
    }

    /// The place, in its entity's space, for something that stands in the middle of a cell or a
    /// block. It sorts among the enemies of that layer.
    pub fn standing_on<'n>(
        &self,
        layer: impl Into<WhichLayer<'n>>,
        cells: impl Into<CellRect>,
    ) -> Option<Transform> {
        let (level, cells) = (self.level(), cells.into());
        let layer = layer.into().find(level)?;
        let [first, last] = [cells.min, cells.max.saturating_sub(IVec2::ONE)]
            .map(|cell| level.layers[layer].geometry.center(cell));
        Some(Transform::from_translation(Depths::of(level).standing(layer, first.midpoint(last))))
    }

    /// The roles of all layers at a point in its entity's space, bottom layer first.
    pub fn roles_at(&self, point: Vec2) -> impl Iterator<Item = &Role> {
        let level = self.level();
        level.layers.iter().flat_map(move |layer| {
            roles_at(level, layer, layer.geometry.cell_at(local_to_pixel(point)))
        })
    }
}

/// What is wrong with the latest save of a [`LevelRoot`]'s level. Each fault is logged once too.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct LevelFaults(Vec<Diagnostic>);

impl LevelFaults {
    /// Those that keep a save from being shown.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().filter(|fault| fault.is_error())
    }
}

/// Fires when an entity first shows a level, and when it changes to another one. Its
/// [`SpawnedLevel`] and objects exist by then. It does not fire for a file that cannot be read.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelReady {
    /// The [`LevelRoot`].
    pub entity: Entity,
}

/// Fires when a save has been taken on. It does not fire for one that was refused for its errors.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelReloaded {
    /// The [`LevelRoot`].
    pub entity: Entity,
    /// What changed.
    pub patch: Patch,
}

/// Tells the plugin's own parts to catch up, before the game is told.
#[derive(EntityEvent)]
pub(crate) struct LevelChanged {
    pub entity: Entity,
    /// Absent when the level is another one.
    pub patch: Option<Patch>,
}

#[derive(Clone, Debug, PartialEq)]
struct Choice {
    asset: AssetId<LevelAsset>,
    level: Option<SelectLevel>,
}

/// The last version that was looked at.
#[derive(Component, Default)]
struct Following(Option<(Choice, u64)>);

fn stop_showing(removed: On<Remove, LevelRoot>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .try_remove::<SpawnedLevel>()
        .try_insert((Following::default(), LevelFaults::default()));
}

fn follow_assets(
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
    )>,
) {
    for (entity, root, select, mut following, mut faults, spawned) in &mut roots {
        let choice = Choice { asset: root.0.id(), level: select.cloned() };
        let file = || Source::file(root.0.path().map_or("".as_ref(), |path| path.path()));
        let is_news = |asset: &&LevelAsset| {
            !following
                .0
                .as_ref()
                .is_some_and(|(seen, revision)| *seen == choice && *revision >= asset.revision)
        };
        let Some(asset) = assets.get(&root.0).filter(is_news) else {
            if let LoadState::Failed(error) = server.load_state(&root.0) {
                report(
                    &mut faults,
                    vec![Diagnostic::new(Code::UnreadableFile, &file(), error.to_string())],
                );
            }
            continue;
        };
        following.0 = Some((choice.clone(), asset.revision));

        let spawned = spawned.filter(|spawned| spawned.choice == choice);
        let (level, found) = pick(asset, select, spawned.as_deref(), &file());
        let sound = !found.iter().any(Diagnostic::is_error);
        report(&mut faults, found);
        let Some((level, images)) =
            level.and_then(|level| Some((level, asset.images.of(level)?.clone())))
        else {
            continue;
        };
        match spawned {
            Some(spawned) if spawned.sound && !sound => {}
            Some(mut spawned) => {
                let patch = spawned.live.reload(level);
                // Edits from earlier in this very schedule can name layers that have just gone.
                if patch.touches_everything() {
                    spawned.pending.layers.retain(|changed| changed.index < level.layers.len());
                }
                (spawned.images, spawned.sound) = (images, sound);
                commands.trigger(LevelChanged { entity, patch: Some(patch.clone()) });
                commands.trigger(LevelReloaded { entity, patch });
            }
            None => {
                commands.entity(entity).try_insert(SpawnedLevel {
                    entity,
                    live: LiveLevel::new(level),
                    pending: Patch::default(),
                    images,
                    choice,
                    sound,
                });
                commands.trigger(LevelChanged { entity, patch: None });
                commands.trigger(LevelReady { entity });
            }
        }
    }
}

/// The chosen level, and the faults that concern it.
fn pick<'a>(
    asset: &'a LevelAsset,
    select: Option<&SelectLevel>,
    shown: Option<&SpawnedLevel>,
    file: &Source,
) -> (Option<&'a Level>, Vec<Diagnostic>) {
    let Some(project) = asset.project() else { return (None, asset.diagnostics().to_vec()) };
    // A level that is renamed or moved in the editor stays on the screen.
    let same = shown.and_then(|shown| {
        project.slots.iter().find(|slot| slot.header.key == shown.level().header.key)
    });
    let slot = match select {
        Some(SelectLevel(name)) => project.slot(name).or(same),
        None => same.or(project.slots.first()),
    };
    let Some(slot) = slot else {
        let names: Vec<_> =
            project.slots.iter().map(|slot| format!("`{}`", slot.header.name)).collect();
        let wanted = select.map(|SelectLevel(name)| format!(" `{name}`")).unwrap_or_default();
        let fault =
            Diagnostic::new(Code::MissingFile, file, format!("the project has no level{wanted}"));
        return (None, vec![fault.with_help(format!("its levels are: {}", names.join(", ")))]);
    };
    (
        slot.level.as_deref(),
        asset
            .diagnostics()
            .iter()
            .filter(|fault| fault.concerns(&slot.header.name))
            .cloned()
            .collect(),
    )
}

fn report(faults: &mut Mut<LevelFaults>, found: Vec<Diagnostic>) {
    let known: rustc_hash::FxHashSet<_> = faults.iter().collect();
    for fault in found.iter().filter(|fault| !known.contains(fault)) {
        if fault.is_error() {
            error!("{fault}");
        } else {
            warn!("{fault}");
        }
    }
    faults.set_if_neq(LevelFaults(found));
}
