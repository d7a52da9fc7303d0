//! The bodies of one layer, and keeping them up to date.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I16Vec2, IVec2, Vec2};
use rustc_hash::FxHashMap;
use tilewright_level::{
    CHUNK_SIDE, CellRect, CellSet, CellShape, Cells, Definitions, Geometry, Grid, Key, Layer,
    Placement, Tile,
};

use super::{
    Body, BodyKey, Chunk, CollisionSettings, CollisionShape, Fill, Kind, SOLID, Solids, contact,
    outlines::Outlines, rectangles, tiles::TileShapes,
};
use crate::roles::RoleTable;

#[derive(Debug)]
pub(super) struct LayerBodies {
    key: Key,
    solids: Solids,
    shape: CellShape,
    tile_anchor: Vec2,
    /// By [`Fill`], the cells that count as it.
    filled: Vec<Grid<bool>>,
    /// For the tiles with shapes that were met: those, from a cell's foot, and whether they fill it.
    tiles: FxHashMap<Tile, Option<(TileShapes, bool)>>,
    /// A body of tile shapes comes with the cell of each.
    bodies: BTreeMap<BodyKey, (Body, Vec<IVec2>)>,
}

/// What the cells of a chunk hold.
struct Contents {
    /// By [`Fill`], in reading order.
    filled: Vec<[bool; (CHUNK_SIDE * CHUNK_SIDE) as usize]>,
    /// The solid tile shapes, then the sensors.
    tile_shapes: [(Vec<CollisionShape>, Vec<IVec2>); 2],
}

impl LayerBodies {
    /// `None` for a layer whose cells cannot collide.
    pub(super) fn new(
        definitions: &Definitions,
        layer: &Layer,
        settings: &CollisionSettings,
        fills: &RoleTable<Vec<Fill>>,
    ) -> Option<Self> {
        let cells = layer.cells().filter(|_| layer.collides())?;
        let mut bodies = Self {
            key: layer.key.clone(),
            solids: settings.solids,
            shape: CellShape::new(layer.geometry),
            tile_anchor: cells.tile_anchor,
            filled: vec![Grid::default(); 1 + settings.sensor_roles.len()],
            tiles: FxHashMap::default(),
            bodies: BTreeMap::new(),
        };
        let chunks: BTreeSet<_> = cells.blocks().flat_map(Chunk::under).collect();
        for &chunk in &chunks {
            let contents = bodies.read(definitions, cells, fills, chunk);
            for (grid, new) in bodies.filled.iter_mut().zip(&contents.filled) {
                write(grid, chunk, new);
            }
            bodies.put_tile_shapes(chunk, contents);
        }
        for fill in 0..bodies.filled.len() {
            chunks.iter().for_each(|&chunk| _ = bodies.merge(chunk, fill));
        }
        Some(bodies)
    }

    /// Whether it is enough to [update](Self::update) the cells that changed.
    pub(super) fn suits(&self, layer: &Layer) -> bool {
        layer.collides() && layer.cells().is_some_and(|cells| cells.tile_anchor == self.tile_anchor)
    }

    /// Reads some blocks of cells again, and returns the keys of the bodies that differ.
    pub(super) fn update(
        &mut self,
        definitions: &Definitions,
        layer: &Layer,
        fills: &RoleTable<Vec<Fill>>,
        blocks: &[CellRect],
    ) -> Vec<BodyKey> {
        let Some(cells) = layer.cells() else { return Vec::new() };
        let (mut keys, mut toggled) = (Vec::new(), vec![CellSet::default(); self.filled.len()]);
        for chunk in blocks.iter().copied().flat_map(Chunk::under).collect::<BTreeSet<_>>() {
            let contents = self.read(definitions, cells, fills, chunk);
            for ((grid, new), toggled) in
                self.filled.iter_mut().zip(&contents.filled).zip(&mut toggled)
            {
                let pairs = grid.read_block(chunk.cells()).into_iter().zip(new);
                let differing = chunk.cells().cells().zip(pairs).filter(|(_, (a, b))| a != *b);
                toggled.extend(differing.map(|(cell, _)| cell));
                write(grid, chunk, new);
            }
            keys.extend(self.put_tile_shapes(chunk, contents));
        }
        for (fill, toggled) in toggled.iter().enumerate() {
            let chunks = match self.outlines(fill) {
                Some(outlines) => outlines.chunks_reached(toggled),
                None => toggled.blocks().flat_map(Chunk::under).collect(),
            };
            keys.extend(chunks.into_iter().filter_map(|chunk| self.merge(chunk, fill)));
        }
        keys
    }

    pub(super) fn get(&self, key: &BodyKey) -> Option<&Body> {
        self.bodies.get(key).map(|(body, _)| body)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&BodyKey, &Body)> {
        self.bodies.iter().map(|(key, (body, _))| (key, body))
    }

    pub(super) fn cell_at_contact(
        &self,
        geometry: Geometry,
        key: &BodyKey,
        pixel: Vec2,
        outward: Vec2,
    ) -> Option<IVec2> {
        let (body, cells) = self.bodies.get(key).filter(|_| pixel.is_finite())?;
        let Kind::Cells(fill) = key.kind else {
            return contact::nearest_cell(cells, &body.shapes, pixel, outward);
        };
        let leaves_chunk = self.outlines(fill).is_some();
        let is_filled =
            |cell| self.filled[fill].get(cell) && (leaves_chunk || Chunk::of(cell) == key.chunk);
        contact::merged_cell(&body.shapes, &CellShape::new(geometry), is_filled, pixel, outward)
    }

    fn read(
        &mut self,
        definitions: &Definitions,
        cells: &Cells,
        fills: &RoleTable<Vec<Fill>>,
        chunk: Chunk,
    ) -> Contents {
        let (block, geometry) = (chunk.cells(), self.shape.geometry);
        let slot = |cell: IVec2| (cell - block.min).dot(IVec2::new(1, CHUNK_SIDE)) as usize;
        let mut filled = vec![[false; _]; self.filled.len()];
        let mut tile_shapes = <[(Vec<_>, Vec<_>); 2]>::default();
        let mut shaped = CellSet::default();

        let on_grid = cells.tiles.within(block).into_iter();
        let on_grid = on_grid.filter_map(|(cell, tile)| Some((cell, tile?, I16Vec2::ZERO)));
        let loose = cells.loose.within(block).map(|loose| (loose.cell, loose.tile, loose.offset));
        for (cell, tile, offset) in on_grid.chain(loose) {
            let known = self.tiles.entry(tile).or_insert_with(|| {
                let shapes = TileShapes::new(definitions, tile, |tileset, size| {
                    let (anchor, flip) = (self.tile_anchor, tile.flip());
                    Placement::in_cell(geometry, anchor, Vec2::ZERO, tileset, flip, size, size)
                })?;
                let fills_cell = shapes.fills_cell(&self.shape);
                Some((shapes, fills_cell))
            });
            let Some((shapes, fills_cell)) = known else {
                fills.tile(tile).iter().for_each(|&fill| filled[fill][slot(cell)] = true);
                continue;
            };
            shaped.insert(cell);
            let merges = *fills_cell && offset == I16Vec2::ZERO;
            filled[SOLID][slot(cell)] |= merges;
            let foot = geometry.foot(cell) + offset.as_vec2();
            let lists = [if merges { &[][..] } else { &shapes.solid }, &shapes.sensors];
            for (list, (shapes, owners)) in lists.into_iter().zip(&mut tile_shapes) {
                let moved = list.iter().map(|shape| shape.map(|point| point + foot));
                shapes.extend(moved.filter(CollisionShape::has_extent));
                owners.resize(shapes.len(), cell);
            }
        }
        if let Some(values) = &cells.values {
            // A text map's character has the roles of its tile, whose shapes come first.
            let plain = values.grid.within(block).into_iter();
            for (cell, value) in plain.filter(|&(cell, _)| !shaped.contains(cell)) {
                let of_value = fills.value(values.legend, value);
                of_value.iter().for_each(|&fill| filled[fill][slot(cell)] = true);
            }
        }
        Contents { filled, tile_shapes }
    }

    fn outlines(&self, fill: Fill) -> Option<Outlines<'_>> {
        (fill == SOLID && self.solids == Solids::Outlines)
            .then(|| Outlines { solid: &self.filled[SOLID], shape: &self.shape })
    }

    fn merge(&mut self, chunk: Chunk, fill: Fill) -> Option<BodyKey> {
        let shapes = match self.outlines(fill).map(|outlines| outlines.of_chunk(chunk)) {
            Some(edges) if edges.is_empty() => Vec::new(),
            Some(edges) => vec![CollisionShape::Edges(edges)],
            None => rectangles::cover(&self.filled[fill], &self.shape, chunk),
        };
        self.put(chunk, Kind::Cells(fill), Body { shapes, is_sensor: fill != SOLID }, Vec::new())
    }

    fn put_tile_shapes(&mut self, chunk: Chunk, contents: Contents) -> Vec<BodyKey> {
        let lists = [false, true].into_iter().zip(contents.tile_shapes);
        let changed = lists.filter_map(|(is_sensor, (shapes, cells))| {
            self.put(chunk, Kind::TileShapes { is_sensor }, Body { shapes, is_sensor }, cells)
        });
        changed.collect()
    }

    /// Returns its key if the body differs from the one before. One without shapes is none.
    fn put(&mut self, chunk: Chunk, kind: Kind, body: Body, cells: Vec<IVec2>) -> Option<BodyKey> {
        let key = BodyKey { layer: self.key.clone(), chunk, kind };
        let old = match body.shapes.is_empty() {
            true => self.bodies.remove(&key),
            false => self.bodies.insert(key.clone(), (body, cells)),
        };
        (old.as_ref().map(|(old, _)| old) != self.get(&key)).then_some(key)
    }
}

/// The keys whose body differs between two versions of a layer, with repeats.
pub(super) fn differences(old: Option<&LayerBodies>, new: Option<&LayerBodies>) -> Vec<BodyKey> {
    let keys = old.into_iter().chain(new).flat_map(|layer| layer.bodies.keys());
    keys.filter(|key| old.and_then(|old| old.get(key)) != new.and_then(|new| new.get(key)))
        .cloned()
        .collect()
}

fn write(grid: &mut Grid<bool>, chunk: Chunk, cells: &[bool]) {
    let corner = chunk.cells().min;
    for (y, row) in (corner.y..).zip(cells.chunks(CHUNK_SIDE as usize)) {
        grid.set_row(corner.with_y(y), row);
    }
}
