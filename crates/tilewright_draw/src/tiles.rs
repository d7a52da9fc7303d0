//! The draw list of a layer's cells.

use std::time::Duration;

use glam::{IVec2, Vec2};
use tilewright_level::{
    Cells, Definitions, Frame, Layer, Level, Orientation, Picture, Placement, Tile, Tileset,
};

use crate::{DrawList, Look, Painter, Quad};

const RECENT_TILES: usize = 64;

pub(crate) fn paint(
    painter: &Painter,
    level: &Level,
    layer: &Layer,
    cells: &Cells,
    time: Duration,
    list: &mut DrawList,
) {
    let block = layer.geometry.cells_under(list.area.grown(painter.overhang));
    let half_cell = layer.geometry.cell_size.y as f32 / 2.0;
    // Most tiles are among the last few kinds, and differ only in their place.
    let mut recent = [None; RECENT_TILES];
    let mut add = |cell: IVec2, tile: Tile, offset: Vec2, opacity: f32| {
        let known = &mut recent[tile.id() as usize % RECENT_TILES];
        let at_origin = match *known {
            Some((same, quad)) if same == tile => quad,
            _ => {
                let (quad, until) = at_origin(painter, level, (layer, cells), tile, time);
                list.valid_until = list.valid_until.into_iter().chain(until).min();
                known.insert((tile, quad)).1
            }
        };
        let Some(quad) = at_origin else { return };
        let foot = layer.geometry.foot(cell) + offset;
        let quad = Quad { area: quad.area.moved(foot), opacity, foot: foot.y - half_cell, ..quad };
        if quad.bounds().overlaps(list.area) {
            list.quads.push(quad);
        }
    };

    let pieces = &cells.pieces;
    // Stable, so that the grids of one cell keep their order.
    let in_order = |mut tiles: Vec<(IVec2, Option<Tile>)>, one_grid: bool| {
        let (geometry, order) = (layer.geometry, level.header.render_order);
        if !one_grid
            || geometry.orientation != Orientation::Orthogonal
            || order != Default::default()
        {
            tiles.sort_by_cached_key(|&(cell, _)| geometry.paint_order(cell, order));
        }
        tiles.into_iter().filter_map(|(cell, tile)| Some((cell, tile?)))
    };
    let (mut on_grid, mut hidden) = (cells.tiles.within(block), Vec::new());
    if !pieces.replaced.within(block).is_empty() {
        hidden.extend(on_grid.extract_if(.., |(cell, _)| pieces.replaced.get(*cell)));
    }
    let own = on_grid.len();
    on_grid.extend([&pieces.beneath, &pieces.main].into_iter().flat_map(|ply| ply.within(block)));
    let one_grid = on_grid.len() == own;
    in_order(on_grid, one_grid).for_each(|(cell, tile)| add(cell, tile, Vec2::ZERO, 1.0));

    let mut loose: Vec<_> =
        cells.loose.within(block).filter(|loose| !pieces.replaced.get(loose.cell)).collect();
    loose.sort_by_key(|loose| loose.order);
    for loose in loose {
        add(loose.cell, loose.tile, loose.offset.as_vec2(), loose.opacity);
    }
    let corners = pieces.corners.iter().map(|ply| (ply, layer.geometry.to_corner()));
    for (ply, shift) in corners.chain([(&pieces.over, Vec2::ZERO)]) {
        in_order(ply.within(block), true).for_each(|(cell, tile)| add(cell, tile, shift, 1.0));
    }
    // The editor's picture has markers even where a piece took their place.
    let tilesets = &level.definitions.tilesets;
    let markers = in_order(hidden, true).filter(|(_, tile)| tilesets[tile.tileset()].markers);
    markers.for_each(|(cell, tile)| add(cell, tile, Vec2::ZERO, 1.0));
}

/// The quad of a tile whose cell has its foot on pixel 0,0, and until when it is so.
fn at_origin(
    painter: &Painter,
    level: &Level,
    (layer, cells): (&Layer, &Cells),
    tile: Tile,
    time: Duration,
) -> (Option<Quad>, Option<Duration>) {
    let tileset = level.definitions.tilesets.get(tile.tileset());
    let Some(tileset) = tileset.filter(|tileset| !tileset.markers || painter.look == Look::Editor)
    else {
        return (None, None);
    };
    let (id, until) = frame_at(tileset, tile.id(), time);
    // The current frame is scaled to the tile's own size.
    let place = |picture: Picture| {
        let [own_size, size] =
            [tileset.picture(tile.id()).unwrap_or(picture), picture].map(|it| it.size.as_vec2());
        let (geometry, anchor) = (layer.geometry, cells.tile_anchor);
        let Placement { area, flip, turn } =
            Placement::in_cell(geometry, anchor, Vec2::ZERO, tileset, tile.flip(), own_size, size)?;
        Some(Quad { flip, turn, ..Quad::new(picture, area) })
    };
    (tileset.picture(id).and_then(place), until)
}

/// How far any tile of the level could stick out of its cell on this layer.
pub(crate) fn overhang(definitions: &Definitions, layer: &Layer, cells: &Cells) -> Vec2 {
    let cell_size = layer.geometry.cell_size.as_vec2();
    let (turned, lean) = match layer.geometry.orientation {
        Orientation::Hexagonal(..) => (1.5, Vec2::ZERO),
        Orientation::Oblique { skew } => (1.0, skew.as_vec2().abs()),
        _ => (1.0, Vec2::ZERO),
    };
    let of_tileset = |tileset: &Tileset| {
        let own =
            tileset.tiles.values().filter_map(|tile| tile.picture).map(|picture| picture.size);
        let sizes = own
            .chain(tileset.sheet.map(|_| tileset.tile_size))
            .map(|size| size.as_vec2().max(Vec2::ONE));
        let reach = sizes.map(|size| {
            let frame = if tileset.fills_cell { cell_size } else { size };
            (frame.max_element() * turned - cell_size).max(Vec2::ZERO)
                + tileset.draw_offset.as_vec2().abs() * frame / size
        });
        reach.fold(Vec2::ZERO, Vec2::max)
    };
    let shift = if cells.loose.is_empty() && cells.pieces.corners.is_empty() {
        Vec2::ZERO
    } else {
        cell_size / 2.0
    };
    definitions.tilesets.iter().map(|tileset| of_tileset(tileset)).fold(Vec2::ZERO, Vec2::max)
        + shift
        + lean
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
