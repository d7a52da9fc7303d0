//! Collision shapes as plain data, for any physics engine.

mod cell_shape;
mod contact;
mod figure;
mod layer;
mod objects;
mod outlines;
mod polygon;
mod rectangles;
mod shape;
mod tiles;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use tilewright_level::{CHUNK_SIDE, CellRect, Key, Layer, Level, Patch, Role};

use crate::roles::RoleTable;
use layer::LayerBodies;
pub use objects::object_body;
pub use shape::CollisionShape;

/// What solid cells merge into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solids {
    /// One segment for each straight side of a solid area. Nothing catches on a seam, but the area
    /// is hollow.
    #[default]
    Outlines,
    /// Few filled shapes, which meet in seams.
    Rectangles,
}

/// Which cells collide, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct CollisionSettings {
    /// What solid cells merge into.
    pub solids: Solids,
    /// The roles of solid cells. The default is `wall`, which covers `walls` and `solid`.
    pub roles: Vec<Role>,
    /// The roles of cells that only notice what enters them. Each merges into its own rectangles.
    pub sensor_roles: Vec<Role>,
}

impl Default for CollisionSettings {
    fn default() -> Self {
        Self { solids: Solids::default(), roles: vec![Role::new("wall")], sensor_roles: Vec::new() }
    }
}

/// Shapes that collide as one thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// At least one. [`CollisionShape::Edges`] can stand beside filled shapes.
    pub shapes: Vec<CollisionShape>,
    /// It notices what enters it, and stops nothing.
    pub is_sensor: bool,
}

/// The identity of a body of cells. It survives edits and reloads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyKey {
    /// The layer that its cells are on.
    pub layer: Key,
    chunk: Chunk,
    kind: Kind,
}

/// A square of cells, counted in squares. They sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Chunk {
    y: i32,
    x: i32,
}

impl Chunk {
    fn of(cell: IVec2) -> Self {
        Self { x: cell.x.div_euclid(CHUNK_SIDE), y: cell.y.div_euclid(CHUNK_SIDE) }
    }

    fn under(block: CellRect) -> impl Iterator<Item = Self> {
        block.in_blocks_of(CHUNK_SIDE).cells().map(|IVec2 { x, y }| Self { x, y })
    }

    fn cells(self) -> CellRect {
        CellRect::new(IVec2::new(self.x, self.y) * CHUNK_SIDE, IVec2::splat(CHUNK_SIDE))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    /// Whole cells, merged.
    Cells(Fill),
    /// The shapes that tiles have in their tileset.
    TileShapes { is_sensor: bool },
}

/// What a whole cell can count as: [`SOLID`], or else the sensor role with this number from 1.
type Fill = usize;
const SOLID: Fill = 0;

/// The bodies of a level's cells, in its pixels: a few for each layer and chunk of 32×32 cells.
///
/// Hidden layers count, and layers with parallax do not. A tile that has collision shapes in its
/// tileset uses those in place of its cell, whatever its role. For objects, see [`object_body`].
///
/// ```
/// # use tilewright_level::IVec2;
/// use tilewright_rules::{Colliders, EditError, LiveLevel, Paint};
///
/// fn dig(live: &mut LiveLevel, colliders: &mut Colliders, cell: IVec2) -> Result<(), EditError> {
///     let patch = live.set("walls", cell, &Paint::Erase)?;
///     for key in colliders.update(live.level(), &patch) {
///         println!("{key:?} is now {:?}", colliders.get(&key));
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct Colliders {
    settings: CollisionSettings,
    fills: RoleTable<Vec<Fill>>,
    layers: BTreeMap<Key, LayerBodies>,
}

impl Colliders {
    /// Builds every body.
    pub fn new(level: &Level, settings: CollisionSettings) -> Self {
        let definitions = &level.definitions;
        let fills = RoleTable::new(definitions, |roles| {
            let sensors = settings.sensor_roles.iter().map(std::slice::from_ref);
            let found = |asked: &Role| roles.iter().any(|own| definitions.covers(asked, own));
            let groups = [settings.roles.as_slice()].into_iter().chain(sensors).enumerate();
            groups.filter(|(_, asked)| asked.iter().any(found)).map(|(fill, _)| fill).collect()
        });
        let layers = level.layers.iter().filter_map(|layer| {
            Some((layer.key.clone(), LayerBodies::new(definitions, layer, &settings, &fills)?))
        });
        Self { layers: layers.collect(), settings, fills }
    }

    /// What it was built with.
    pub fn settings(&self) -> &CollisionSettings {
        &self.settings
    }

    /// Catches up with the patch that led to `level`. Returns just the keys whose body came, went
    /// or differs, in order, also for a patch that touches everything.
    pub fn update(&mut self, level: &Level, patch: &Patch) -> Vec<BodyKey> {
        let mut changed = Vec::new();
        if patch.touches_everything() {
            let old = std::mem::replace(self, Self::new(level, self.settings.clone()));
            for key in old.layers.keys().chain(self.layers.keys()) {
                changed.extend(layer::differences(old.layers.get(key), self.layers.get(key)));
            }
        } else {
            for patched in &patch.layers {
                let Some(layer) = level.layers.get(patched.index) else { continue };
                changed.extend(self.update_layer(level, layer, &patched.cells));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    /// One body, if it is still there.
    pub fn get(&self, key: &BodyKey) -> Option<&Body> {
        self.layers.get(&key.layer)?.get(key)
    }

    /// Every body, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&BodyKey, &Body)> {
        self.layers.values().flat_map(LayerBodies::iter)
    }

    /// The cell of a body that a contact point is on or nearest to. At a shared corner or border,
    /// it is the one that `outward` points out of: the contact's normal, which may be zero.
    pub fn cell_at_contact(
        &self,
        level: &Level,
        key: &BodyKey,
        pixel: Vec2,
        outward: Vec2,
    ) -> Option<IVec2> {
        let geometry = level.layers[level.index_of(&key.layer)?].geometry;
        self.layers.get(&key.layer)?.cell_at_contact(geometry, key, pixel, outward)
    }

    fn update_layer(&mut self, level: &Level, layer: &Layer, blocks: &[CellRect]) -> Vec<BodyKey> {
        let (definitions, settings, fills) = (&level.definitions, &self.settings, &self.fills);
        if let Some(bodies) = self.layers.get_mut(&layer.key).filter(|bodies| bodies.suits(layer)) {
            return bodies.update(definitions, layer, fills, blocks);
        }
        let old = self.layers.remove(&layer.key);
        let new = LayerBodies::new(definitions, layer, settings, fills);
        let changed = layer::differences(old.as_ref(), new.as_ref());
        self.layers.extend(new.map(|new| (layer.key.clone(), new)));
        changed
    }
}

fn names_a_sensor(word: &Role) -> bool {
    matches!(word.letters(), "sensor" | "trigger")
}
