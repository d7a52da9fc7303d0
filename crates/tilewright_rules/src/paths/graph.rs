//! A level's path cells, numbered and joined.

use std::collections::BTreeMap;

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{CHUNK_SIDE, CellRect, Geometry, Grid, Key, Level, Marker, Side};

use super::{Markers, Place, markers::MarkerGrids};
use crate::roles_at;

/// A path cell's number. The tables have an unused entry for [`NOWHERE`].
pub(crate) type Node = u32;
pub(super) const NOWHERE: Node = 0;

const CHUNK_CELLS: u32 = (CHUNK_SIDE * CHUNK_SIDE) as u32;

/// The bits of [`Graph::flags`]. A search keeps its own marks in the lower four.
pub(super) mod flag {
    pub const RAMP: u8 = 1 << 4;
    pub const LANDING: u8 = 1 << 5;
    /// It has a partner.
    pub const TELEPORT: u8 = 1 << 6;
    pub const BLOCKED: u8 = 1 << 7;
}

/// All that decides where an enemy can go next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub node: Node,
    /// The side by which it left the cell before. Absent if it appeared here.
    pub arrival: Option<Side>,
}

impl Visit {
    pub(crate) fn appearing(node: Node) -> Self {
        Self { node, arrival: None }
    }
}

/// What the cells with one set of markers have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub markers: Markers,
    pub speed: f64,
    pub cost: f64,
}

#[derive(Debug)]
pub(super) struct PathLayer {
    pub key: Key,
    pub geometry: Geometry,
    pub nodes: Grid<Node>,
    pub below: Option<usize>,
    pub above: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// As many as the level has layers.
    pub layers: Vec<Option<PathLayer>>,
    /// In reading order.
    pub starts: Vec<Place>,
    pub ends: Vec<Place>,
    /// Of every cell.
    pub sides: u8,
    pub kinds: Vec<Kind>,
    /// By node, as are the next three.
    pub kind_of: Vec<u32>,
    pub flags: Vec<u8>,
    /// Its place in `chunks`, and in that chunk.
    slots: Vec<u32>,
    /// For each side, the neighbour on the node's own layer.
    beside: Vec<Node>,
    /// The top left cell of each chunk that holds nodes.
    chunks: Vec<Place>,
    /// For each side of a ramp, its landing.
    pub ramps: BTreeMap<Node, Vec<Node>>,
    /// The ramps that lead to a node, each with the node's side on which it lies.
    pub landings: FxHashMap<Node, Vec<(Side, Node)>>,
    has_ramps: bool,
    partners: FxHashMap<Node, Node>,
}

impl Graph {
    pub(super) fn new(level: &Level, markers: &MarkerGrids) -> Self {
        let geometry = level.layers.first().map(|layer| layer.geometry);
        let sides = geometry.map_or(4, |geometry| geometry.sides());
        let mut graph = Self { sides, ..Self::default() };
        let special = graph.number_cells(level, markers);
        graph.join_neighbours();
        let marked = |marker| {
            let nodes = special.iter().filter(|&&node| graph.kind(node).markers.has(marker));
            let mut places = Vec::from_iter(nodes.map(|&node| graph.place(node)));
            places.sort_unstable_by_key(|place| place.reading_order());
            places
        };
        let [starts, ends, teleports] = [Marker::Start, Marker::End, Marker::Teleport].map(marked);
        (graph.starts, graph.ends) = (starts, ends);
        graph.join_ramps(&special);
        graph.pair_teleports(level, teleports);
        graph
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn layer(&self, index: usize) -> Option<&PathLayer> {
        self.layers.get(index)?.as_ref()
    }

    #[inline]
    pub(super) fn node(&self, place: Place) -> Option<Node> {
        Some(self.layer(place.layer)?.nodes.get(place.cell)).filter(|&node| node != NOWHERE)
    }

    /// Has the processor fetch what a step from a cell needs.
    #[inline]
    pub(crate) fn read_ahead(&self, place: Place) {
        let node = self.node(place).unwrap_or(NOWHERE) as usize;
        let beside = self.beside.get(node * usize::from(self.sides)).copied();
        std::hint::black_box((
            beside,
            self.slots.get(node).copied(),
            self.kind_of.get(node).copied(),
            self.flags.get(node).copied(),
        ));
    }

    pub(super) fn place(&self, node: Node) -> Place {
        let slot = self.slots[node as usize];
        let (corner, inside) =
            (self.chunks[(slot / CHUNK_CELLS) as usize], (slot % CHUNK_CELLS) as i32);
        Place { cell: corner.cell + IVec2::new(inside % CHUNK_SIDE, inside / CHUNK_SIDE), ..corner }
    }

    #[inline]
    pub(super) fn kind(&self, node: Node) -> &Kind {
        &self.kinds[self.kind_of[node as usize] as usize]
    }

    #[inline]
    pub(super) fn beside(&self, node: Node) -> &[Node] {
        let sides = usize::from(self.sides);
        &self.beside[node as usize * sides..][..sides]
    }

    #[inline]
    pub(super) fn partner(&self, node: Node) -> Option<Node> {
        let is_paired = self.flags[node as usize] & flag::TELEPORT != 0;
        is_paired.then(|| self.partners.get(&node).copied())?
    }

    /// Where a visit leads at once: nowhere, unless it walked onto a teleport.
    #[inline]
    pub(super) fn jump(&self, visit: Visit) -> Option<Visit> {
        self.partner(visit.node).filter(|_| visit.arrival.is_some()).map(Visit::appearing)
    }

    /// What can follow a visit, by side, whatever is blocked or an end.
    #[inline]
    pub(super) fn moves(&self, visit: Visit) -> impl Iterator<Item = Visit> {
        let jump = self.jump(visit);
        self.steps(visit).filter(move |_| jump.is_none()).chain(jump)
    }

    /// As [`Graph::moves`], for a visit that does not jump.
    #[inline(always)]
    pub(super) fn steps(&self, visit: Visit) -> impl Iterator<Item = Visit> {
        let around = match self.flags[visit.node as usize] & flag::RAMP {
            0 => self.beside(visit.node),
            _ => self.ramps.get(&visit.node).map_or(&[][..], Vec::as_slice),
        };
        let back = visit.arrival.map(|side| side.opposite(self.sides));
        around.iter().enumerate().filter_map(move |(side, &node)| {
            let arrival = Some(Side(side as u8));
            (node != NOWHERE && arrival != back).then_some(Visit { node, arrival })
        })
    }

    /// Whether every step can be taken both ways, so that no best way ever needs to turn round.
    pub(super) fn is_two_way(&self) -> bool {
        !self.has_ramps && self.partners.is_empty()
    }

    /// The layer that an enemy is on once it has arrived at a cell.
    pub(super) fn layer_after(&self, node: Node) -> Option<usize> {
        let (own, markers) = (self.place(node).layer, self.kind(node).markers);
        match (markers.is_ramp(), markers.has(Marker::Up)) {
            (false, _) => Some(own),
            (true, true) => self.layer(own)?.above,
            (true, false) => self.layer(own)?.below,
        }
    }

    /// Returns the nodes that do more than change the speed.
    fn number_cells(&mut self, level: &Level, grids: &MarkerGrids) -> Vec<Node> {
        let (mut below, mut special) = (None::<usize>, Vec::new());
        let (mut known, mut last) = (FxHashMap::default(), (Markers::default(), 0));
        self.kinds.push(Kind { markers: last.0, speed: 1.0, cost: 1.0 });
        self.kind_of.push(0);
        self.slots.push(0);
        self.chunks.push(Place::default());
        for (index, (layer, grid)) in level.layers.iter().zip(&grids.layers).enumerate() {
            let first = self.slots.len();
            let nodes = grid.map_cells(|cell, markers| {
                if markers.is_empty() {
                    return NOWHERE;
                }
                if markers != last.0 {
                    let kind = known.entry(markers).or_insert_with(|| {
                        let [speed, cost] = markers.speed_and_cost(&level.definitions);
                        self.kinds.push(Kind { markers, speed, cost });
                        self.kinds.len() as u32 - 1
                    });
                    last = (markers, *kind);
                }
                let node = self.slots.len() as Node;
                if !markers.is_plain()
                    && !matches!(markers.main(), Marker::Path | Marker::Fast | Marker::Slow)
                {
                    special.push(node);
                }
                self.kind_of.push(last.1);
                let inside = cell & (CHUNK_SIDE - 1);
                let corner = Place { layer: index, cell: cell - inside };
                if self.chunks.last() != Some(&corner) {
                    self.chunks.push(corner);
                }
                let chunk = self.chunks.len() as u32 - 1;
                self.slots.push(chunk * CHUNK_CELLS + (inside.y * CHUNK_SIDE + inside.x) as u32);
                node
            });
            let (key, geometry) = (layer.key.clone(), layer.geometry);
            let is_path_layer = self.slots.len() > first;
            self.layers.push(is_path_layer.then_some(PathLayer {
                key,
                geometry,
                nodes,
                below,
                above: None,
            }));
            if is_path_layer && let Some(lower) = below.replace(index) {
                self.layers[lower].iter_mut().for_each(|lower| lower.above = Some(index));
            }
        }
        self.flags = vec![0; self.slots.len()];
        special
    }

    fn join_neighbours(&mut self) {
        let sides = usize::from(self.sides);
        self.beside = vec![NOWHERE; self.slots.len() * sides];
        for PathLayer { nodes, geometry, .. } in self.layers.iter().flatten() {
            for block in nodes.blocks() {
                let window = block.grown(1);
                let (around, width) = (nodes.read_block(window), window.size().x);
                let slot = |cell: IVec2| (cell - window.min).dot(IVec2::new(1, width));
                // The steps to a cell's neighbours depend only on whether its row and column are even.
                let two_by_two = CellRect::new(block.min, IVec2::splat(2)).cells();
                let steps = Vec::from_iter(two_by_two.map(|cell| {
                    Vec::from_iter(geometry.neighbours(cell).map(|next| slot(next) - slot(cell)))
                }));
                for y in block.min.y..block.max.y {
                    for x in block.min.x..block.max.x {
                        let (at, steps) =
                            (slot(IVec2::new(x, y)), &steps[((y & 1) * 2 + (x & 1)) as usize]);
                        let node = around[at as usize];
                        if node != NOWHERE {
                            let row = &mut self.beside[node as usize * sides..][..sides];
                            for (neighbour, step) in row.iter_mut().zip(steps) {
                                *neighbour = around[(at + step) as usize];
                            }
                        }
                    }
                }
            }
        }
    }

    fn join_ramps(&mut self, special: &[Node]) {
        for &ramp in special {
            if !self.kind(ramp).markers.is_ramp() {
                continue;
            }
            self.flags[ramp as usize] |= flag::RAMP;
            self.has_ramps = true;
            let Some(layer) = self.layer_after(ramp).and_then(|layer| self.layer(layer)) else {
                continue;
            };
            let around = layer.geometry.neighbours(self.place(ramp).cell);
            let landings = Vec::from_iter(around.map(|cell| layer.nodes.get(cell)));
            for (side, &landing) in Side::all(self.sides).zip(&landings) {
                if landing != NOWHERE {
                    self.flags[landing as usize] |= flag::LANDING;
                    self.landings
                        .entry(landing)
                        .or_default()
                        .push((side.opposite(self.sides), ramp));
                }
            }
            self.ramps.insert(ramp, landings);
        }
    }

    /// Two cells with one teleport role are a pair. Among more, so are two that look the same.
    fn pair_teleports(&mut self, level: &Level, mut places: Vec<Place>) {
        places.retain(|&place| !self.ends_at(place));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for place in places {
            let roles = roles_at(level, &level.layers[place.layer], place.cell).into_iter();
            let name = roles.filter(|role| role.marker() == Some(Marker::Teleport)).max();
            groups.entry(name).or_default().push(place);
        }
        let look = |place: &Place| {
            let cells = level.layers[place.layer].cells()?;
            let value = cells.value_at(place.cell);
            let tile = cells.tiles_at(place.cell).last().filter(|_| value == 0);
            Some((value, tile.map(|tile| (tile.tileset(), tile.id()))))
        };
        for mut group in groups.into_values() {
            group.sort_by_cached_key(look);
            for pair in group.chunk_by(|a, b| group.len() == 2 || look(a) == look(b)) {
                let nodes = Vec::from_iter(pair.iter().filter_map(|&place| self.node(place)));
                let &[a, b] = nodes.as_slice() else { continue };
                self.partners.extend([(a, b), (b, a)]);
                nodes.iter().for_each(|&node| self.flags[node as usize] |= flag::TELEPORT);
            }
        }
    }

    fn ends_at(&self, place: Place) -> bool {
        self.node(place).is_some_and(|node| self.is_end(node))
    }

    #[inline]
    pub(super) fn is_end(&self, node: Node) -> bool {
        self.kind(node).markers.has(Marker::End)
    }

    pub(super) fn nodes_of(&self, places: &[Place]) -> Vec<Node> {
        places.iter().filter_map(|&place| self.node(place)).collect()
    }
}
