//! Many levels side by side, of which those nearby are spawned.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use rustc_hash::FxHashMap;
use tilewright_level::{Code, Diagnostic, Key, LevelHeader, PixelRect};
use tilewright_rules::Edits;

use crate::{
    EnemySpawner, LevelAsset, LevelFaults, LevelRoot, SelectLevel, SpawnedLevel, Waves,
    editing::announce_edits,
    following::{failure_of, follow_assets, source_of},
    local_to_pixel, pixel_to_local,
    sight::Cameras,
    space::{local_rect, to_local},
    spawned::Report,
    steps::{Phase, Step},
};

/// The z from one of LDtk's depths to the next, which leaves room for as many layers.
const DEPTH_STEP: f32 = 100.0;
/// A level stays until it is this much farther than it came, in pixels.
const LINGER: f32 = 64.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(despawn_levels)
        .add_systems(
            Step::Load,
            (follow_projects, stream_levels.run_if(any_match_filter::<Changed<WorldLevels>>))
                .chain()
                .after(announce_edits)
                .before(follow_assets),
        )
        // Once the cameras have moved, so that a jump to a level that is in memory has no blank frame.
        .add_systems(
            Step::Draw,
            (stream_levels, follow_assets.run_if(any_match_filter::<Added<InWorld>>))
                .chain()
                .in_set(Phase::Levels),
        );
}

/// Shows the levels of a Tiled world or an LDtk project, each at its place. Each is a child with a
/// [`LevelRoot`], from when [`Streaming`] wants it until it is far again. What the game has painted
/// in a level is kept while that is away. Each level starts with a copy of the world's
/// [`EnemySpawner`] and [`Waves`], if it has them.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, LevelFaults, Streaming, WorldLevels)]
pub struct LevelWorld(pub Handle<LevelAsset>);

/// Which levels of a [`LevelWorld`] are spawned, besides those near a [`StreamingAnchor`].
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Streaming {
    /// Those within this many pixels of what a camera sees. `None` takes no notice of cameras.
    pub around_cameras: Option<f32>,
    /// Those with these names or ids, wherever they are.
    pub always: Vec<String>,
    /// Every one.
    pub all: bool,
    /// The world of an LDtk project that has several, instead of the first.
    pub world: Option<String>,
    /// Only LDtk's levels at this depth.
    pub depth: Option<i32>,
}

impl Streaming {
    /// Every level, at all times.
    pub fn all() -> Self {
        Self { all: true, ..default() }
    }

    /// Just these, and those near an anchor.
    pub fn only<'a>(levels: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            around_cameras: None,
            always: levels.into_iter().map(str::to_owned).collect(),
            ..default()
        }
    }
}

impl Default for Streaming {
    fn default() -> Self {
        Self {
            around_cameras: Some(256.0),
            always: Vec::new(),
            all: false,
            world: None,
            depth: None,
        }
    }
}

/// Keeps the levels around an entity spawned, with their colliders, wherever the cameras look.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct StreamingAnchor {
    /// In the world's pixels.
    pub radius: f32,
}

impl Default for StreamingAnchor {
    fn default() -> Self {
        Self { radius: 128.0 }
    }
}

/// The levels of a [`LevelWorld`], spawned or not.
#[derive(Component, Debug, Default)]
pub struct WorldLevels {
    /// What `levels` was read from.
    seen: Option<(AssetId<LevelAsset>, u64, Option<String>)>,
    levels: Vec<WorldLevel>,
}

/// One level of a world.
#[derive(Debug)]
pub struct WorldLevel {
    /// Its name, place and neighbours. A Tiled world knows no more of a map than that.
    pub header: LevelHeader,
    /// Its [`LevelRoot`], while it is wanted.
    pub entity: Option<Entity>,
    /// What it covered when it was last spawned. A Tiled world's figures can be old or missing.
    measured: Option<PixelRect>,
    edits: Option<Edits>,
}

impl WorldLevel {
    /// What it covers, in the space of the world's entity.
    pub fn bounds(&self) -> Rect {
        local_rect(self.area())
    }

    fn area(&self) -> PixelRect {
        self.measured.unwrap_or(self.header.bounds).moved(self.header.world_position.as_vec2())
    }

    fn translation(&self) -> Vec3 {
        pixel_to_local(self.header.world_position.as_vec2())
            .extend(self.header.world_depth as f32 * DEPTH_STEP)
    }
}

impl WorldLevels {
    /// In the editor's order.
    pub fn iter(&self) -> impl Iterator<Item = &WorldLevel> {
        self.levels.iter()
    }

    /// The one with this name or id.
    pub fn named(&self, name: &str) -> Option<&WorldLevel> {
        self.iter().find(|level| level.header.is_called(name))
    }

    /// The first that covers a point of the world. `place` is that of the world's entity.
    pub fn at(&self, place: &GlobalTransform, point: Vec2) -> Option<&WorldLevel> {
        self.iter().find(|level| level.bounds().contains(to_local(place, point)))
    }

    /// What they all cover, in the space of the world's entity.
    pub fn bounds(&self) -> Option<Rect> {
        self.iter().map(WorldLevel::bounds).reduce(|all, one| all.union(one))
    }
}

/// On the entity of a world's level.
#[derive(Component)]
pub(crate) struct InWorld {
    /// From its last time, until it is spawned.
    pub edits: Option<Edits>,
}

fn despawn_levels(
    removed: On<Remove, LevelWorld>,
    mut commands: Commands,
    mut worlds: Query<&mut WorldLevels>,
) {
    let all =
        worlds.get_mut(removed.entity).map(|mut all| std::mem::take(&mut *all)).unwrap_or_default();
    all.iter()
        .filter_map(|level| level.entity)
        .for_each(|level| commands.entity(level).try_despawn());
}

fn follow_projects(
    mut commands: Commands,
    mut worlds: Query<(&LevelWorld, &Streaming, &mut WorldLevels, &mut LevelFaults)>,
    assets: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
) {
    for (LevelWorld(handle), streaming, mut all, mut faults) in &mut worlds {
        let same = all
            .seen
            .as_ref()
            .filter(|(id, _, world)| (*id, world) == (handle.id(), &streaming.world));
        let is_same_project = same.is_some();
        let Some(asset) = assets
            .get(handle)
            .filter(|asset| same.is_none_or(|(_, seen, _)| *seen < asset.revision))
        else {
            failure_of(handle, &server)
                .into_iter()
                .for_each(|failure| faults.report(vec![failure]));
            continue;
        };
        all.seen = Some((handle.id(), asset.revision, streaming.world.clone()));
        let mut found = Vec::from_iter(
            asset.diagnostics().iter().filter(|fault| fault.location.level.is_none()).cloned(),
        );
        let slots =
            asset.project().map(|project| project.slots_of_world(streaming.world.as_deref()));
        let slots = slots.and_then(|slots| {
            let unknown = |message| Diagnostic::new(Code::MissingFile, &source_of(handle), message);
            slots.map_err(|message| found.push(unknown(message))).ok()
        });
        let is_sound = !found.iter().any(|fault| fault.is_error());
        faults.report(found);
        if is_same_project && !is_sound && !all.levels.is_empty() {
            continue;
        }
        let mut before: FxHashMap<Key, WorldLevel> =
            all.levels.drain(..).map(|level| (level.header.key.clone(), level)).collect();
        for header in slots.into_iter().flatten().map(|slot| slot.header.clone()) {
            let kept = is_same_project.then(|| before.remove(&header.key)).flatten();
            let was_at = kept.as_ref().map(WorldLevel::translation);
            let level = match kept {
                Some(kept) => WorldLevel {
                    measured: kept.measured.filter(|_| kept.header.bounds == header.bounds),
                    header,
                    ..kept
                },
                None => WorldLevel { header, entity: None, measured: None, edits: None },
            };
            let at = level.translation();
            if let Some(Ok(mut entity)) = level
                .entity
                .filter(|_| was_at != Some(at))
                .map(|entity| commands.get_entity(entity))
            {
                entity
                    .entry::<Transform>()
                    .and_modify(move |mut transform| transform.translation = at);
            }
            all.levels.push(level);
        }
        before
            .into_values()
            .filter_map(|level| level.entity)
            .for_each(|level| commands.entity(level).try_despawn());
    }
}

fn stream_levels(
    mut commands: Commands,
    mut worlds: Query<(Entity, &LevelWorld, &Streaming, &mut WorldLevels, Option<&RenderLayers>)>,
    mut levels: Query<(Option<&SpawnedLevel>, &mut InWorld)>,
    spawners: Query<(Option<&EnemySpawner>, Option<&Waves>)>,
    anchors: Query<(Entity, &StreamingAnchor)>,
    cameras: Cameras,
) {
    for (world, LevelWorld(handle), streaming, mut all, layers) in &mut worlds {
        let Some(place) = cameras.place_of(world) else { continue };
        let views = streaming.around_cameras.into_iter().flat_map(|margin| {
            cameras
                .views_of(&place)
                .filter(|view| view.sees(layers))
                .map(move |view| view.area.grown(Vec2::splat(margin)))
        });
        let around_anchors = anchors.iter().filter_map(|(entity, anchor)| {
            let point = to_local(&place, cameras.place_of(entity)?.translation().truncate());
            Some(
                PixelRect::new(local_to_pixel(point), Vec2::ZERO)
                    .grown(Vec2::splat(anchor.radius.max(0.5))),
            )
        });
        let wanted_areas = Vec::from_iter(views.chain(around_anchors));
        for level in &mut all.bypass_change_detection().levels {
            let own = level.entity.and_then(|entity| levels.get_mut(entity).ok());
            let spawned = own.as_ref().and_then(|(spawned, _)| *spawned);
            level.measured =
                spawned.map(|spawned| spawned.level().header.bounds).or(level.measured);
            let reach =
                level.area().grown(Vec2::splat(if level.entity.is_some() { LINGER } else { 0.0 }));
            let is_unmeasured =
                level.measured.is_none() && level.header.bounds.size().min_element() <= 0.0;
            let is_wanted = streaming.depth.is_none_or(|depth| depth == level.header.world_depth)
                && (streaming.all
                    || streaming.always.iter().any(|name| level.header.is_called(name))
                    || wanted_areas.iter().any(|area| is_unmeasured || area.overlaps(reach)));
            match (level.entity, is_wanted) {
                (None, true) => {
                    let choice =
                        (LevelRoot(handle.clone()), SelectLevel(level.header.key.to_string()));
                    let (name, at) = (
                        Name::new(level.header.name.clone()),
                        Transform::from_translation(level.translation()),
                    );
                    let (spawner, waves) = spawners.get(world).unwrap_or_default();
                    let root = commands.spawn((
                        choice,
                        (spawner.cloned().unwrap_or_default(), waves.cloned().unwrap_or_default()),
                        InWorld { edits: level.edits.take() },
                        name,
                        at,
                        ChildOf(world),
                    ));
                    level.entity = Some(root.id());
                }
                (Some(entity), false) => {
                    let edits = spawned.map(SpawnedLevel::edits).or_else(|| own?.1.edits.take());
                    (level.entity, level.edits) = (None, edits.filter(|edits| !edits.is_empty()));
                    commands.entity(entity).try_despawn();
                }
                _ => {}
            }
        }
    }
}
