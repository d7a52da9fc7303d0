//! Lists of quads as `bevy_ecs_tilemap` entities.
//!
//! A tilemap paints its slots in order, so each is used as a list: slot `n` is the `n`th quad of a
//! draw list. That keeps the editor's order for stacked, shifted and oversized tiles, which a grid
//! of slots cannot. `tiles.wgsl` places each quad and clips it to the tilemap's area, so that the
//! order of neighbouring tilemaps never matters.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::{FrustumCulling, prelude::*};
use rustc_hash::FxHashMap;
use tilewright_level::PixelRect;

use super::material::{Placeholder, TileMaterial};
use crate::pixel_to_local;

/// Keeps a tilemap's sides small, however many quads it has.
const SLOTS_IN_A_ROW: u32 = 16;
/// For how many frames a tilemap that left the view waits to be used again, which costs a third of
/// spawning one.
const SPARE_FRAMES: u8 = 30;

pub(super) struct Tilemap {
    pub frame: Frame,
    pub slots: Vec<Slot>,
}

/// What all tiles of a tilemap share.
#[derive(Clone, PartialEq)]
pub(super) struct Frame {
    pub material: Handle<TileMaterial>,
    pub tile_size: UVec2,
    pub area: PixelRect,
    pub z: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    /// The tile's top left pixel in its page, counted row by row.
    pub texel: u32,
    pub flip: TileFlip,
    /// From the top left of the tilemap's area.
    pub corner: Vec2,
    pub turn: u8,
    pub opacity: f32,
}

pub(super) struct SpawnedTilemap {
    entity: Entity,
    fixed: Fixed,
    shown: Tilemap,
    /// How many tiles it has. Those past its slots are hidden.
    tiles: usize,
}

/// What the renderer would not notice a change of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fixed {
    layer: Entity,
    /// Its z in the world, as the renderer keys its meshes.
    depth: u32,
    room: usize,
}

#[derive(SystemParam)]
pub(super) struct Tilemaps<'w, 's> {
    commands: Commands<'w, 's>,
    children: Query<'w, 's, &'static Children, With<TilemapType>>,
    tiles: Query<
        'w,
        's,
        (
            &'static mut TileTextureIndex,
            &'static mut TileFlip,
            &'static mut TileColor,
            &'static mut TileVisible,
        ),
    >,
    transforms: TransformHelper<'w, 's>,
    placeholder: Res<'w, Placeholder>,
    /// Each with the frames that it has waited, the longest first.
    spare: Local<'s, FxHashMap<Fixed, Vec<(SpawnedTilemap, u8)>>>,
}

impl Tilemaps<'_, '_> {
    /// Makes `shown` into `wanted`, as children of a layer, and touches only what differs.
    pub(super) fn show(
        &mut self,
        shown: &mut Vec<SpawnedTilemap>,
        layer: Entity,
        wanted: Vec<Tilemap>,
    ) {
        let mut own = std::mem::take(shown).into_iter();
        let place = self.transforms.compute_global_transform(layer).unwrap_or_default();
        for tilemap in wanted {
            let fixed = Fixed {
                layer,
                depth: place.mul_transform(tilemap.frame.transform()).translation().z as u32,
                room: tilemap.slots.len().max(SLOTS_IN_A_ROW as usize).next_power_of_two(),
            };
            let suits = |old: &SpawnedTilemap| {
                Fixed { room: fixed.room.min(old.fixed.room), ..old.fixed } == fixed
            };
            let mut spawned = match own.next() {
                Some(old) if suits(&old) && self.children.contains(old.entity) => old,
                other => {
                    self.put_aside(other);
                    self.take_spare(fixed).unwrap_or_else(|| self.spawn(fixed, &tilemap.frame))
                }
            };
            self.update(&mut spawned, tilemap);
            shown.push(spawned);
        }
        self.put_aside(own);
    }

    /// They are hidden at the [end of the frame](Self::end_frame), unless they are used again by then.
    pub(super) fn put_aside(&mut self, tilemaps: impl IntoIterator<Item = SpawnedTilemap>) {
        for tilemap in tilemaps {
            self.spare.entry(tilemap.fixed).or_default().push((tilemap, 0));
        }
    }

    pub(super) fn end_frame(&mut self) {
        self.spare.retain(|_, spare| {
            spare.retain_mut(|(tilemap, waited)| {
                match *waited {
                    0 => _ = self.commands.entity(tilemap.entity).try_insert(Visibility::Hidden),
                    SPARE_FRAMES => self.commands.entity(tilemap.entity).try_despawn(),
                    _ => {}
                }
                *waited += 1;
                *waited <= SPARE_FRAMES
            });
            !spare.is_empty()
        });
    }

    fn take_spare(&mut self, fixed: Fixed) -> Option<SpawnedTilemap> {
        let spare = self.spare.get_mut(&fixed)?;
        // The game may have despawned one.
        let (tilemap, _) = std::iter::from_fn(|| spare.pop())
            .find(|(tilemap, _)| self.children.contains(tilemap.entity))?;
        self.commands.entity(tilemap.entity).try_insert(Visibility::Inherited);
        Some(tilemap)
    }

    /// It has no tile yet.
    fn spawn(&mut self, fixed: Fixed, frame: &Frame) -> SpawnedTilemap {
        let size = UVec2::new(SLOTS_IN_A_ROW, fixed.room as u32 / SLOTS_IN_A_ROW);
        let (material, tile_size, grid_size, transform) = frame.components();
        let bundle = MaterialTilemapBundle {
            material,
            tile_size,
            grid_size,
            transform,
            texture: self.placeholder.texture(),
            size: size.into(),
            render_settings: TilemapRenderSettings { render_chunk_size: size, y_sort: false },
            // The crate would cull by slots, which say nothing about where the quads are.
            frustum_culling: FrustumCulling(false),
            ..default()
        };
        let entity = self.commands.spawn((bundle, ChildOf(fixed.layer))).id();
        SpawnedTilemap {
            entity,
            fixed,
            shown: Tilemap { frame: frame.clone(), slots: Vec::new() },
            tiles: 0,
        }
    }

    fn update(&mut self, spawned: &mut SpawnedTilemap, wanted: Tilemap) {
        let (tilemap, old) = (spawned.entity, std::mem::replace(&mut spawned.shown, wanted));
        let Tilemap { frame, slots } = &spawned.shown;
        if old.frame != *frame {
            self.commands.entity(tilemap).try_insert(frame.components());
        }
        for (place, &tile) in self.children.get(tilemap).into_iter().flatten().enumerate() {
            let slot = slots.get(place);
            if slot != old.slots.get(place)
                && let Ok((mut texel, mut flip, mut color, mut visible)) = self.tiles.get_mut(tile)
            {
                visible.0 = slot.is_some();
                slot.into_iter().for_each(|slot| (*texel, *flip, *color) = slot.components());
            }
        }
        if spawned.tiles < slots.len() {
            let new = slots.iter().zip(0..).skip(spawned.tiles);
            self.commands
                .spawn_batch(Vec::from_iter(new.map(|(slot, place)| slot.tile(tilemap, place))));
            spawned.tiles = slots.len();
        }
    }
}

impl Frame {
    fn transform(&self) -> Transform {
        Transform::from_translation(pixel_to_local(self.area.min).extend(self.z))
    }

    fn components(
        &self,
    ) -> (MaterialTilemapHandle<TileMaterial>, TilemapTileSize, TilemapGridSize, Transform) {
        (
            self.material.clone().into(),
            self.tile_size.as_vec2().into(),
            self.area.size().into(),
            self.transform(),
        )
    }
}

impl Slot {
    /// A tile has no free field but its colour.
    fn components(self) -> (TileTextureIndex, TileFlip, TileColor) {
        let place = LinearRgba::new(self.corner.x, self.corner.y, self.turn.into(), self.opacity);
        (TileTextureIndex(self.texel), self.flip, TileColor(place.into()))
    }

    fn tile(self, tilemap: Entity, place: u32) -> (TileBundle, ChildOf) {
        let (texture_index, flip, color) = self.components();
        let position = TilePos::new(place % SLOTS_IN_A_ROW, place / SLOTS_IN_A_ROW);
        let tile = TileBundle {
            position,
            old_position: TilePosOld(position),
            texture_index,
            flip,
            color,
            tilemap_id: TilemapId(tilemap),
            ..default()
        };
        (tile, ChildOf(tilemap))
    }
}
