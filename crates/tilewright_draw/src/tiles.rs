//! The draw list of a layer's cells.

use std::time::Duration;

use glam::{IVec2, Vec2};
use tilewright_level::{
    CellRect, Cells, Flip, Frame, Layer, Level, Orientation, Picture, PixelRect, Tile, Tileset,
};

/// One tile on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Its pixels.
    pub picture: Picture,
    /// The level's pixels that it covers. A diagonal flip swaps the picture's width and height.
    pub area: PixelRect,
    /// How the picture is mirrored.
    pub flip: Flip,
    /// Its own opacity. The layer's comes on top.
    pub opacity: f32,
}

/// What shows in part of a layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    /// Back to front.
    pub quads: Vec<Quad>,
    /// When an animation next changes the list.
    pub valid_until: Option<Duration>,
}

/// Makes the draw lists of one layer, as the game shows it: with autotiled pieces and without
/// markers.
#[derive(Clone, Copy, Debug)]
pub struct TilePainter {
    layer: usize,
    /// How far a tile can stick out of its cell, in pixels.
    overhang: Vec2,
    extent: PixelRect,
}

impl TilePainter {
    /// The painter of `level.layers[layer]`, if that layer shows any cells.
    pub fn new(level: &Level, index: usize) -> Option<Self> {
        let layer = level.layers.get(index).filter(|layer| layer.style.visible)?;
        let cells =
            layer.cells().filter(|_| level.header.orientation == Orientation::Orthogonal)?;
        let cell_size = layer.geometry.cell_size.as_vec2();
        let tilesets =
            level.definitions.tilesets.iter().map(|tileset| overhang(tileset, cell_size));
        let shift = if cells.loose.is_empty() { Vec2::ZERO } else { cell_size / 2.0 };
        let overhang = tilesets.fold(Vec2::ZERO, Vec2::max) + shift;
        let filled = filled(cells);
        let extent = grown(layer.geometry.pixels_of(filled), overhang);
        (!filled.is_empty()).then_some(Self { layer: index, overhang, extent })
    }

    /// Pixels outside which the layer shows nothing.
    pub fn extent(&self) -> PixelRect {
        self.extent
    }

    /// The pixels that a change to these cells can affect.
    pub fn reach(&self, level: &Level, cells: CellRect) -> PixelRect {
        grown(level.layers[self.layer].geometry.pixels_of(cells), self.overhang)
    }

    /// Every tile that shows in `area` at `time`, including those that only stick into it. Lists
    /// of neighbouring areas, each clipped to its area, make the whole picture.
    pub fn paint(&self, level: &Level, area: PixelRect, time: Duration) -> DrawList {
        let mut list = DrawList::default();
        let Some((layer, cells)) =
            level.layers.get(self.layer).and_then(|layer| Some((layer, layer.cells()?)))
        else {
            return list;
        };
        let mut block = layer.geometry.cells_under(grown(area, self.overhang));
        if self.overhang.cmpgt(area.size()).any() {
            block = block.intersection(filled(cells));
        }
        let mut add = |cell: IVec2, tile: Tile, offset: IVec2, opacity: f32| {
            let Some(tileset) =
                level.definitions.tilesets.get(tile.tileset()).filter(|tileset| !tileset.markers)
            else {
                return;
            };
            let (id, until) = frame_at(tileset, tile.id(), time);
            list.valid_until = list.valid_until.into_iter().chain(until).min();
            let quad = tileset.picture(id).map(|picture| {
                let area = place(
                    layer,
                    cells,
                    cell,
                    picture,
                    tile.flip(),
                    offset.as_vec2() + tileset.draw_offset.as_vec2(),
                );
                Quad { picture, area, flip: tile.flip(), opacity }
            });
            list.quads.extend(quad.filter(|quad| quad.area.overlaps(area)));
        };

        let order = level.header.render_order;
        let mirrored = glam::BVec2::new(order.leftwards, order.upwards);
        for cell in block
            .cells()
            .map(|cell| IVec2::select(mirrored, block.min + block.max - 1 - cell, cell))
        {
            if let Some(tile) = cells.pieces.get(cell).or_else(|| cells.tiles.get(cell)) {
                add(cell, tile, IVec2::ZERO, 1.0);
            }
        }
        let mut loose: Vec<_> = cells
            .loose
            .within(block)
            .filter(|loose| cells.pieces.get(loose.cell).is_none())
            .collect();
        loose.sort_unstable_by_key(|loose| loose.order);
        for loose in loose {
            add(loose.cell, loose.tile, loose.offset, loose.opacity);
        }
        list
    }
}

fn filled(cells: &Cells) -> CellRect {
    cells.tiles.extent().union(cells.pieces.extent()).union(cells.loose.extent())
}

fn grown(area: PixelRect, border: Vec2) -> PixelRect {
    PixelRect { min: area.min - border, max: area.max + border }
}

fn overhang(tileset: &Tileset, cell_size: Vec2) -> Vec2 {
    let longest_side = match tileset.sheet {
        Some(_) => tileset.tile_size.max_element(),
        None => tileset
            .tiles
            .values()
            .filter_map(|tile| tile.picture)
            .map(|picture| picture.size.max_element())
            .max()
            .unwrap_or(0),
    };
    (longest_side as f32 - cell_size).max(Vec2::ZERO) + tileset.draw_offset.as_vec2().abs()
}

fn place(
    layer: &Layer,
    cells: &Cells,
    cell: IVec2,
    picture: Picture,
    flip: Flip,
    shift: Vec2,
) -> PixelRect {
    let size = picture.size.as_vec2();
    let size = if flip.diagonal { Vec2::new(size.y, size.x) } else { size };
    let spare = layer.geometry.cell_size.as_vec2() - size;
    PixelRect::new(layer.geometry.corner(cell) + spare * cells.tile_anchor + shift, size)
}

/// The id that a tile shows at `time`, and until when if it is animated. All share one clock.
pub(crate) fn frame_at(tileset: &Tileset, id: u32, time: Duration) -> (u32, Option<Duration>) {
    let frames: &[Frame] = tileset.tiles.get(&id).map_or(&[], |tile| &tile.animation);
    let now = time.as_millis() as u64;
    let Some(into_loop) =
        now.checked_rem(frames.iter().map(|frame| u64::from(frame.milliseconds)).sum())
    else {
        return (frames.first().map_or(id, |frame| frame.tile), None);
    };
    let mut until = now - into_loop;
    for frame in frames {
        until += u64::from(frame.milliseconds);
        if until > now {
            return (frame.tile, Some(Duration::from_millis(until)));
        }
    }
    (id, None)
}
