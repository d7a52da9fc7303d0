//! One rectangle of one layer, as tilemaps: one for each run of quads with the same texture and size.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::tiles::TileFlip;
use tilewright_draw::{DrawList, Quad, RgbaImage, Surface, batches};
use tilewright_level::{Orientation, Picture, PixelRect};

use super::{
    Drawing,
    material::{Materials, QuadStyle, Quads},
    tilemap::{Frame, Slot, SpawnedTilemap, Tilemap, Tilemaps},
};
use crate::{
    depths::{Depths, art_z},
    textures::{PAGE_SIDE, Textures, Usage},
};

#[derive(Default)]
pub(super) struct Chunk(Vec<SpawnedTilemap>);

#[derive(SystemParam)]
pub(super) struct ChunkDrawer<'w, 's> {
    tilemaps: Tilemaps<'w, 's>,
    textures: Textures<'w>,
    materials: Materials<'w>,
}

impl ChunkDrawer<'_, '_> {
    pub(super) fn erase(&mut self, chunk: Chunk) {
        self.tilemaps.put_aside(chunk.0);
    }

    pub(super) fn end_frame(&mut self) {
        self.tilemaps.end_frame();
    }

    pub(super) fn upload(&mut self, pixels: RgbaImage) -> Handle<Image> {
        self.textures.add(pixels)
    }

    /// Makes a chunk show a draw list.
    pub(super) fn draw(&mut self, chunk: &mut Chunk, drawing: &Drawing, list: &DrawList) {
        let wanted = self.tilemaps(drawing, list);
        self.tilemaps.show(&mut chunk.0, drawing.entity, wanted);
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
        let style = QuadStyle { size: area.size(), repeat: Vec2::ZERO };
        let material = self.materials.get(texture.clone(), style, usual_shader(drawing));
        let z = drawing.spawned.depths().flattened(drawing.index);
        let shown = drawing.layer().style.clip.map_or(area, |clip| clip.intersection(area));
        let tilemap = |part: PixelRect| Tilemap {
            frame: Frame { material: material.clone(), tile_size, area: part, z },
            slots: vec![Slot {
                texel: 0,
                flip: default(),
                corner: area.min - part.min,
                turn: 0,
                opacity: 1.0,
            }],
        };
        let parts = parts.iter().filter(|part| part.overlaps(shown));
        let wanted = parts.map(|part| tilemap(part.intersection(shown))).collect();
        self.tilemaps.show(&mut chunk.0, drawing.entity, wanted);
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
                layer.style.tint,
                Usage::Tiles,
            ) else {
                continue;
            };
            let style = QuadStyle { size: size_of(first) / 256.0, repeat: first.repeat.into() };

            let fits = |quad: &Quad| {
                (quad.picture.corner - page.corner).saturating_add(tile_size).cmple(page.size).all()
            };
            let is_usual = !first.repeat.any() && quads.iter().all(fits);
            let shader = if is_usual { usual_shader(drawing) } else { Quads::Unusual };
            let frame =
                Frame { material: self.materials.get(texture, style, shader), tile_size, area, z };
            tilemaps.push(Tilemap {
                frame,
                slots: quads
                    .iter()
                    .map(|quad| slot(quad, page, area, layer.style.opacity))
                    .collect(),
            });
        }
        tilemaps
    }
}

/// One for all of a layer, since what needs a shader that is not yet compiled is blank for a moment.
fn usual_shader(drawing: &Drawing) -> Quads {
    let may_turn = matches!(drawing.layer().geometry.orientation, Orientation::Hexagonal(..));
    if may_turn { Quads::Unusual } else { Quads::Plain }
}

fn slot(quad: &Quad, page: Picture, area: PixelRect, layer_opacity: f32) -> Slot {
    let texel = quad.picture.corner - page.corner;
    Slot {
        texel: texel.y * PAGE_SIDE + texel.x,
        flip: TileFlip { x: quad.flip.horizontal, y: quad.flip.vertical, d: quad.flip.diagonal },
        corner: quad.area.min - area.min,
        turn: quad.turn,
        opacity: quad.opacity * layer_opacity,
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
