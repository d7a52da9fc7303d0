//! One square of one layer, as `bevy_ecs_tilemap` entities.
//!
//! A tilemap paints its slots in order, so each is used as a list: slot `n` is the `n`th quad of a
//! draw list. That keeps the editor's order for stacked, shifted and oversized tiles, which a grid
//! of slots cannot. `tiles.wgsl` places each quad and clips it to the chunk, so that the order of
//! chunks never matters.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::{FrustumCulling, prelude::*};
use tilewright_draw::{DrawList, Quad, RgbaImage, Surface, batches};
use tilewright_level::{Picture, PixelRect};

use super::{
    Drawing,
    material::{Materials, QuadStyle, TileMaterial},
};
use crate::{
    pixel_to_local,
    space::{Depths, art_z, color},
    textures::{PAGE_SIDE, Textures},
};

/// Keeps a tilemap's sides small, however many tiles are stacked in a chunk.
const SLOTS_IN_A_ROW: u32 = 16;

#[derive(Default)]
pub(super) struct Chunk {
    tilemaps: Vec<(Entity, Tilemap)>,
}

struct Tilemap {
    frame: Frame,
    slots: Vec<Slot>,
}

/// What all tiles of a tilemap share. The renderer does not notice changes to some of it.
#[derive(Clone, PartialEq)]
struct Frame {
    layer: Entity,
    material: Handle<TileMaterial>,
    tile_size: UVec2,
    area: PixelRect,
    z: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    /// The tile's top left pixel in its page, counted row by row.
    texel: u32,
    flip: TileFlip,
    /// From the chunk's top left.
    corner: Vec2,
    turn: u8,
    opacity: f32,
}

impl Slot {
    fn new(quad: &Quad, page: Picture, area: PixelRect, layer_opacity: f32) -> Self {
        let texel = quad.picture.corner - page.corner;
        Self {
            texel: texel.y * PAGE_SIDE + texel.x,
            flip: TileFlip {
                x: quad.flip.horizontal,
                y: quad.flip.vertical,
                d: quad.flip.diagonal,
            },
            corner: quad.area.min - area.min,
            turn: quad.turn,
            opacity: quad.opacity * layer_opacity,
        }
    }

    /// A tile has no free field but its colour, and the tint is in the material.
    fn components(self) -> (TileTextureIndex, TileFlip, TileColor) {
        let place = LinearRgba::new(self.corner.x, self.corner.y, self.turn.into(), self.opacity);
        (TileTextureIndex(self.texel), self.flip, TileColor(place.into()))
    }
}

#[derive(SystemParam)]
pub(super) struct ChunkDrawer<'w, 's> {
    commands: Commands<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    textures: Textures<'w>,
    materials: Materials<'w>,
}

impl ChunkDrawer<'_, '_> {
    pub(super) fn erase(&mut self, chunk: Chunk) {
        self.despawn(chunk.tilemaps);
    }

    fn despawn(&mut self, tilemaps: impl IntoIterator<Item = (Entity, Tilemap)>) {
        for (entity, _) in tilemaps {
            self.commands.entity(entity).try_despawn();
        }
    }

    pub(super) fn upload(&mut self, pixels: RgbaImage) -> Handle<Image> {
        self.textures.add(pixels)
    }

    /// Makes a chunk show a draw list.
    pub(super) fn draw(&mut self, chunk: &mut Chunk, drawing: &Drawing, list: &DrawList) {
        let wanted = self.tilemaps(drawing, list);
        self.show(chunk, wanted);
    }

    /// Makes a chunk show some `parts` of a texture and its size, which is stretched over `area`.
    pub(super) fn draw_image(
        &mut self,
        chunk: &mut Chunk,
        drawing: &Drawing,
        (texture, tile_size): (&Handle<Image>, UVec2),
        area: PixelRect,
        parts: &[PixelRect],
    ) {
        let style = QuadStyle { tint: Vec4::ONE, size: area.size(), repeat: Vec2::ZERO };
        let material = self.materials.get(texture.clone(), style);
        let z = drawing.spawned.depths().flattened(drawing.index);
        let shown = drawing.layer().style.clip.map_or(area, |clip| clip.intersection(area));
        let tilemap = |part: PixelRect| Tilemap {
            frame: Frame {
                layer: drawing.entity,
                material: material.clone(),
                tile_size,
                area: part,
                z,
            },
            slots: vec![Slot {
                texel: 0,
                flip: default(),
                corner: area.min - part.min,
                turn: 0,
                opacity: 1.0,
            }],
        };
        let parts = parts.iter().filter(|part| part.overlaps(shown));
        self.show(chunk, parts.map(|part| tilemap(part.intersection(shown))).collect());
    }

    /// Touches only the entities that differ.
    fn show(&mut self, chunk: &mut Chunk, wanted: Vec<Tilemap>) {
        let mut shown = std::mem::take(&mut chunk.tilemaps).into_iter();
        for tilemap in wanted {
            let entity = match shown.next() {
                Some((entity, old))
                    if old.frame == tilemap.frame && old.slots.len() == tilemap.slots.len() =>
                {
                    self.update(entity, &old.slots, &tilemap.slots);
                    entity
                }
                other => {
                    self.despawn(other);
                    self.spawn(&tilemap)
                }
            };
            chunk.tilemaps.push((entity, tilemap));
        }
        self.despawn(shown);
    }

    fn tilemaps(&mut self, drawing: &Drawing, list: &DrawList) -> Vec<Tilemap> {
        let (Drawing { spawned, index, .. }, layer, area) = (*drawing, drawing.layer(), list.area);
        // In 256ths of a pixel, since a quad's size picks up rounding from its position.
        let size_of = |quad: &Quad| (quad.area.size() * 256.0).round();
        let kind = |quad: &Quad| {
            Some((
                self.textures.page_of(&spawned.images, quad.picture)?,
                quad.picture.size,
                size_of(quad).as_i64vec2(),
            ))
        };
        let groups = in_depth(&list.quads, index, spawned.depths(), |quads| {
            batches(quads, area, layer.geometry, kind)
        });
        let mut tilemaps = Vec::new();
        for (z, (kind, quads)) in groups {
            let (Some((page, tile_size, _)), Some(first)) = (kind, quads.first()) else { continue };
            let Some(texture) = self.textures.get(
                &spawned.images,
                &Surface::Picture(page),
                tilewright_level::Color::WHITE,
            ) else {
                continue;
            };
            let style = QuadStyle {
                tint: color(layer.style.tint).to_vec4(),
                size: size_of(first) / 256.0,
                repeat: first.repeat.into(),
            };

            let frame = Frame {
                layer: drawing.entity,
                material: self.materials.get(texture, style),
                tile_size,
                area,
                z,
            };
            tilemaps.push(Tilemap {
                frame,
                slots: quads
                    .iter()
                    .map(|quad| Slot::new(quad, page, area, layer.style.opacity))
                    .collect(),
            });
        }
        tilemaps
    }

    fn update(&mut self, tilemap: Entity, old: &[Slot], new: &[Slot]) {
        let tiles = self.children.get(tilemap).into_iter().flatten();
        for (&tile, (_, new)) in tiles.zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new)
        {
            self.commands.entity(tile).try_insert(new.components());
        }
    }

    fn spawn(&mut self, Tilemap { frame, slots }: &Tilemap) -> Entity {
        let size = UVec2::new(SLOTS_IN_A_ROW, (slots.len() as u32).div_ceil(SLOTS_IN_A_ROW));
        let bundle = MaterialTilemapBundle {
            material: frame.material.clone().into(),
            texture: self.materials.placeholder(),
            size: size.into(),
            tile_size: frame.tile_size.as_vec2().into(),
            grid_size: frame.area.size().into(),
            transform: Transform::from_translation(pixel_to_local(frame.area.min).extend(frame.z)),
            render_settings: TilemapRenderSettings { render_chunk_size: size, y_sort: false },
            // The crate would cull by slots, which say nothing about where the quads are.
            frustum_culling: FrustumCulling(false),
            ..default()
        };
        let tilemap = self.commands.spawn((bundle, ChildOf(frame.layer))).id();
        let tile = |(slot, place): (&Slot, u32)| {
            let (texture_index, flip, color) = slot.components();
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
        };
        self.commands.spawn_batch(slots.iter().zip(0..).map(tile).collect::<Vec<_>>());
        tilemap
    }
}

/// Gives each batch of a layer's quads its z. A layer that is sorted by y is batched row by row.
fn in_depth<B>(
    quads: &[Quad],
    layer: usize,
    depths: Depths,
    batch: impl Fn(&[Quad]) -> Vec<B>,
) -> Vec<(f32, B)> {
    if !depths.is_sorted(layer) {
        // Rises towards 1 without needing the number of batches.
        let z = |place: u32| art_z(layer, place as f32 / (place as f32 + 64.0));
        return (0..).map(z).zip(batch(quads)).collect();
    }
    let mut quads = quads.to_vec();
    quads.sort_by(|a, b| a.foot.total_cmp(&b.foot));
    let of_row = |row: &[Quad]| {
        // Just behind a sprite on the same spot. Within the row, a higher layer is in front.
        let first = depths.z(layer, row[0].foot - 0.5).to_bits() + 4 * depths.rank(layer) as u32;
        (first..).map(f32::from_bits).zip(batch(row))
    };
    quads.chunk_by(|a, b| a.foot == b.foot).flat_map(of_row).collect()
}
