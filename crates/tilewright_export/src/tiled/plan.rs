//! What has to change in a map's file, whatever its format.

use std::io;

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_level::{
    CellRect, Cells, Definitions, Grid, Layer, Level, Object, Pieces, Properties, Tile, Value,
};

use super::{
    cell_data::{Encoding, Gids},
    element::Element,
    parts::Parts,
    style::{shifted, styled},
};
use crate::{Change, baked::bake};

pub(super) struct Plan {
    /// For each layer of the file, in its order.
    pub layers: Vec<LayerPlan>,
    /// New layers, above all others.
    pub on_top: Vec<Element>,
    pub tilesets: Vec<Element>,
    pub next: NextIds,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct NextIds {
    pub layer: u32,
    pub object: u32,
}

#[derive(Default)]
pub(super) struct LayerPlan {
    /// It holds pieces from an earlier run.
    pub remove: bool,
    /// All its tiles, if any of them changed.
    pub gids: Option<Gids>,
    /// They replace any of the same name.
    pub properties: Vec<Element>,
    /// For each of its objects.
    pub kept_objects: Vec<bool>,
    pub new_objects: Vec<Element>,
    /// The layers of its pieces, which take on its style.
    pub above: Vec<Element>,
}

struct Planner<'a, 'p> {
    level: &'a Level,
    parts: &'a mut Parts<'p>,
    next: NextIds,
    /// The ids of removed layers by name, so that a second run gives the same file.
    free_ids: FxHashMap<&'a str, u32>,
}

/// `listed` counts the layers in the file. The model can have more, which AutoMapping writes to.
pub(super) fn plan(
    change: Change,
    listed: usize,
    next: NextIds,
    parts: &mut Parts,
) -> io::Result<Plan> {
    let Change { before, after } = change;
    let after_last = |ids: &mut dyn Iterator<Item = &str>| {
        ids.filter_map(|id| id.parse::<u32>().ok()).max().unwrap_or(0).saturating_add(1)
    };
    let objects = before.layers.iter().flat_map(Layer::objects);
    let next = NextIds {
        layer: next.layer.max(after_last(&mut before.layers.iter().map(|layer| layer.key.id()))),
        object: next.object.max(after_last(&mut objects.clone().map(|object| object.key.id()))),
    };
    let mut planner = Planner { level: after, parts, next, free_ids: FxHashMap::default() };
    let old: FxHashSet<_> = objects.map(|object| &object.key).collect();
    for object in
        after.layers.iter().flat_map(Layer::objects).filter(|object| !old.contains(&object.key))
    {
        planner.parts.object_ids.insert(object.key.clone(), take_next(&mut planner.next.object));
    }
    let is_stale = |old: &Layer, new: &Layer| old.holds_pieces() && old.content != new.content;
    for (old, _) in before.layers.iter().zip(&after.layers).filter(|(old, new)| is_stale(old, new))
    {
        planner.free_ids.extend(old.key.id().parse().ok().map(|id| (old.name.as_str(), id)));
    }

    let (mut layers, mut on_top) = (Vec::new(), Vec::new());
    for (index, layer) in after.layers.iter().enumerate() {
        match before.layers.get(index) {
            Some(old) if old.holds_pieces() => {
                layers.push(LayerPlan { remove: is_stale(old, layer), ..LayerPlan::default() })
            }
            Some(old) if index < listed => layers.push(planner.changes(old, layer)?),
            // As in Tiled, an output layer is made only when a rule writes to it.
            Some(old) if old.content == layer.content => {}
            _ => on_top.extend(planner.whole(layer)?),
        }
    }
    let next = planner.next;
    Ok(Plan { layers, on_top, tilesets: parts.new_tilesets(), next })
}

fn take_next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, counter.saturating_add(1))
}

/// A layer's tiles with the pieces that can stand in for them, and the other pieces.
fn merge_pieces(cells: &Cells, definitions: &Definitions) -> (Grid<Option<Tile>>, Pieces) {
    let (mut tiles, mut rest) = (cells.tiles.clone(), cells.pieces.clone());
    let meaning = |tile: Tile| {
        let roles = definitions.tile_info(tile).map(|info| &info.roles[..]).unwrap_or_default();
        (definitions.tilesets[tile.tileset()].markers, roles)
    };
    for (cell, piece) in cells.pieces.main.iter() {
        if tiles.get(cell).map(meaning) == piece.map(meaning) && rest.beneath.get(cell).is_none() {
            tiles.set(cell, piece);
            rest.main.set(cell, None);
        }
    }
    (tiles, rest)
}

impl Planner<'_, '_> {
    fn changes(&mut self, old: &Layer, new: &Layer) -> io::Result<LayerPlan> {
        let mut changed = new.properties.clone();
        changed.retain(|name, value| old.properties.get(name) != Some(value));
        let remaining: FxHashSet<_> = new.objects().iter().map(|object| &object.key).collect();
        let mut plan = LayerPlan {
            properties: self
                .parts
                .properties(&changed)
                .map(|list| list.children)
                .unwrap_or_default(),
            kept_objects: old
                .objects()
                .iter()
                .map(|object| remaining.contains(&object.key))
                .collect(),
            new_objects: self.new_objects(new),
            ..LayerPlan::default()
        };
        if let Some((old_cells, cells)) = old.cells().zip(new.cells()) {
            let (tiles, pieces) = merge_pieces(cells, &self.level.definitions);
            plan.gids = (tiles != old_cells.tiles).then(|| self.gids(&tiles, cells.area));
            plan.above = self.piece_layers(new, &pieces)?;
        }
        Ok(plan)
    }

    /// A layer that the file lacks, and the layers of its pieces.
    fn whole(&mut self, layer: &Layer) -> io::Result<Vec<Element>> {
        let Some(cells) = layer.cells() else {
            let group = Element::new("objectgroup").with("id", take_next(&mut self.next.layer));
            let group = group
                .with("name", layer.name.as_str())
                .holding(self.parts.properties(&layer.properties));
            return Ok(vec![
                shifted(styled(group, layer), layer.geometry.offset)
                    .holding(self.new_objects(layer)),
            ]);
        };
        let (tiles, pieces) = merge_pieces(cells, &self.level.definitions);
        let own = self.tile_layer(&layer.name, &tiles, &layer.properties)?;
        let own = shifted(own, layer.geometry.offset).unless("", "class", &layer.class);
        let all = std::iter::once(own).chain(self.piece_layers(layer, &pieces)?);
        Ok(all.map(|element| styled(element, layer)).collect())
    }

    fn gids(&mut self, tiles: &Grid<Option<Tile>>, area: CellRect) -> Gids {
        Gids { grid: self.parts.gids(tiles), area: (!self.level.header.infinite).then_some(area) }
    }

    fn new_objects(&mut self, layer: &Layer) -> Vec<Element> {
        let element = |object: &Object| {
            let id = *self.parts.object_ids.get(&object.key)?;
            Some(self.parts.object(id, object))
        };
        layer.objects().iter().map(|object| &object.value).filter_map(element).collect()
    }

    fn piece_layers(&mut self, source: &Layer, pieces: &Pieces) -> io::Result<Vec<Element>> {
        let group = source.group.as_ref().and_then(|key| self.level.index_of(key));
        let offset = source.geometry.offset
            - group.map_or(Vec2::ZERO, |group| self.level.layers[group].geometry.offset);
        let mark = Properties::from([(Layer::PIECES_MARK.to_owned(), Value::Bool(true))]);
        let layers = bake(source, pieces).into_iter().map(|baked| {
            let layer = self.tile_layer(&baked.name, &baked.tiles, &mark)?.with("locked", true);
            Ok(shifted(layer, offset + baked.shift))
        });
        layers.collect()
    }

    fn tile_layer(
        &mut self,
        name: &str,
        tiles: &Grid<Option<Tile>>,
        properties: &Properties,
    ) -> io::Result<Element> {
        let (header, gids) = (&self.level.header, self.gids(tiles, self.level.header.cells));
        let id = self.free_ids.remove(name).unwrap_or_else(|| take_next(&mut self.next.layer));
        Ok(Element::new("layer")
            .with("id", id)
            .with("name", name)
            .with("width", header.cells.size().x)
            .with("height", header.cells.size().y)
            .holding(self.parts.properties(properties))
            .holding([Encoding::CSV.data(&gids)?]))
    }
}
