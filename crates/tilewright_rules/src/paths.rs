use std::{collections::VecDeque, sync::OnceLock};

use glam::{IVec2, Vec2};
use tilewright_level::{CellRect, Direction, Geometry, Grid, Key, Level, Marker};

use crate::{Markers, Step, markers::MarkerGrids, route::RouteSteps};

/// A cell on a path layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The layer's place in [`Level::layers`].
    pub layer: usize,
    /// The cell.
    pub cell: IVec2,
}

impl Place {
    /// Sorts by row, then column, then layer.
    pub fn reading_order(self) -> impl Ord {
        (self.cell.y, self.cell.x, self.layer)
    }
}

const UNREACHABLE: u32 = u32::MAX;

/// A level's path cells, and how far each is from an end.
#[derive(Debug, Default)]
pub struct Paths {
    /// As many as the level has layers.
    layers: Vec<Option<PathLayer>>,
    starts: Vec<Place>,
    ends: Vec<Place>,
    /// The fewest steps to an end, by node and by the direction of arrival. The direction matters
    /// because an enemy never steps straight back.
    steps_left: Vec<[u32; 4]>,
    pub(crate) route_steps: OnceLock<RouteSteps>,
}

#[derive(Debug)]
struct PathLayer {
    key: Key,
    geometry: Geometry,
    nodes: Grid<Node>,
    below: Option<usize>,
    above: Option<usize>,
    /// For each cell, a bit for each side on which a ramp joins it to another layer.
    links: Grid<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Node {
    markers: Markers,
    index: u32,
}

impl Paths {
    /// Finds a level's paths. A level that declares no `path_start` has none, so that a game can
    /// use the word `path` for something else.
    pub fn new(level: &Level) -> Self {
        Self::of_markers(level, &MarkerGrids::new(level))
    }

    /// As [`Paths::new`], unless the level has more than `most` path cells.
    pub fn with_at_most(most: usize, level: &Level) -> Option<Self> {
        let markers = MarkerGrids::new(level);
        let is_within = markers.layers.iter().flat_map(Grid::iter).nth(most).is_none();
        is_within.then(|| Self::of_markers(level, &markers))
    }

    pub(crate) fn of_markers(level: &Level, markers: &MarkerGrids) -> Self {
        let mut paths = Self::default();
        let (mut below, mut count) = (None::<usize>, 0);
        for (index, (layer, markers)) in level.layers.iter().zip(&markers.layers).enumerate() {
            let nodes = markers.map(|bits| {
                count += 1;
                Node { markers: Markers(bits), index: count - 1 }
            });
            if nodes.is_empty() {
                paths.layers.push(None);
                continue;
            }
            if let Some(lower) = below.and_then(|below| paths.layers[below].as_mut()) {
                lower.above = Some(index);
            }
            paths.layers.push(Some(PathLayer {
                key: layer.key.clone(),
                geometry: layer.geometry,
                nodes,
                below,
                above: None,
                links: Grid::default(),
            }));
            below = Some(index);
        }
        paths.starts = paths.marked(Marker::Start);
        paths.ends = paths.marked(Marker::End);
        paths.link_ramps();
        paths.steps_left = paths.measure(count as usize);
        paths
    }

    /// Whether the level has no paths.
    pub fn is_empty(&self) -> bool {
        self.steps_left.is_empty()
    }

    /// Where enemies appear, in reading order.
    pub fn starts(&self) -> &[Place] {
        &self.starts
    }

    /// Where enemies leave, in reading order.
    pub fn ends(&self) -> &[Place] {
        &self.ends
    }

    /// The places of the path layers in [`Level::layers`], bottom first.
    pub fn layers(&self) -> impl Iterator<Item = usize> {
        (0..self.layers.len()).filter(|&index| self.layers[index].is_some())
    }

    /// A path layer, and those next below and above it.
    pub fn layers_around(&self, layer: usize) -> impl Iterator<Item = usize> {
        self.layer(layer)
            .map_or([None; 3], |own| [Some(layer), own.below, own.above])
            .into_iter()
            .flatten()
    }

    /// Every path cell, in no particular order.
    pub fn places(&self) -> impl Iterator<Item = (Place, Markers)> {
        let layers = self
            .layers
            .iter()
            .enumerate()
            .filter_map(|(index, layer)| Some((index, layer.as_ref()?)));
        layers.flat_map(|(index, layer)| {
            layer.nodes.iter().map(move |(cell, node)| (Place { layer: index, cell }, node.markers))
        })
    }

    /// The path roles of a cell.
    pub fn markers(&self, place: Place) -> Markers {
        self.node(place).markers
    }

    /// The middle of a cell, in the level's pixels.
    pub fn center(&self, place: Place) -> Option<Vec2> {
        Some(self.layer(place.layer)?.geometry.center(place.cell))
    }

    /// The layer that an enemy is on once it has arrived at a cell. A ramp on the top or bottom
    /// path layer may have none to go to.
    pub fn layer_after(&self, place: Place) -> Option<usize> {
        let (layer, markers) = (self.layer(place.layer)?, self.markers(place));
        match (markers.is_ramp(), markers.has(Marker::Up)) {
            (false, _) => Some(place.layer),
            (true, true) => layer.above,
            (true, false) => layer.below,
        }
    }

    /// The steps that an enemy may take from a cell that it reached by going `arrival`, in the
    /// order east, north, west, south. There are none from an end.
    pub fn exits(
        &self,
        place: Place,
        arrival: Option<Direction>,
    ) -> impl Iterator<Item = (Direction, Place)> {
        let markers = self.markers(place);
        let layer =
            self.layer_after(place).filter(|_| !markers.is_empty() && !markers.has(Marker::End));
        let onward = Direction::ALL
            .into_iter()
            .filter(move |direction| Some(direction.opposite()) != arrival);
        onward.filter_map(move |direction| {
            let next = Place { layer: layer?, cell: place.cell + direction.step() };
            (!self.markers(next).is_empty()).then_some((direction, next))
        })
    }

    /// The default exit: fewest steps to an end, then east, north, west, south.
    pub fn best_exit(
        &self,
        place: Place,
        arrival: Option<Direction>,
    ) -> Option<(Direction, Place)> {
        let exits = self.exits(place, arrival).filter_map(|(direction, next)| {
            Some((self.steps_left(next, direction)?, direction, next))
        });
        exits.min_by_key(|&(steps, ..)| steps).map(|(_, direction, next)| (direction, next))
    }

    /// The fewest steps to an end from a cell that was reached by going `arrival`.
    pub fn steps_left(&self, place: Place, arrival: Direction) -> Option<u32> {
        let node = Some(self.node(place)).filter(|node| !node.markers.is_empty())?;
        Some(self.steps_left[node.index as usize][arrival as usize])
            .filter(|&steps| steps != UNREACHABLE)
    }

    /// The steps of the default route from a cell to an end, if there is one.
    pub fn steps_from(&self, start: Place) -> Option<u32> {
        let onward = || {
            self.best_exit(start, None)
                .and_then(|(side, next)| Some(self.steps_left(next, side)? + 1))
        };
        if self.markers(start).has(Marker::End) { Some(0) } else { onward() }
    }

    /// Whether an enemy that appears on a cell gets to an end.
    pub fn reaches_end(&self, place: Place) -> bool {
        self.markers(place).has(Marker::End) || self.best_exit(place, None).is_some()
    }

    /// The default route from a cell to an end, both included. It is empty if there is no way.
    pub fn route(&self, start: Place) -> impl Iterator<Item = Step> {
        std::iter::successors(self.reaches_end(start).then(|| Step::first(self, start)), |step| {
            step.next(self)
        })
    }

    /// The cells of a block that a ramp joins to a neighbour on another layer, each with the side.
    pub(crate) fn ramp_links(
        &self,
        layer: usize,
        block: CellRect,
    ) -> impl Iterator<Item = (IVec2, Direction)> {
        let links = self.layer(layer).map(|layer| layer.links.within(block)).unwrap_or_default();
        links.into_iter().flat_map(|(cell, sides)| {
            let sides =
                Direction::ALL.into_iter().filter(move |&side| sides >> side as u8 & 1 == 1);
            sides.map(move |side| (cell, side))
        })
    }

    /// Blocks that hold the cells of a layer whose ramp links differ.
    pub(crate) fn link_differences(&self, other: &Self, layer: usize) -> Vec<CellRect> {
        let none = Grid::default();
        let [ours, theirs] =
            [self, other].map(|paths| paths.layer(layer).map_or(&none, |layer| &layer.links));
        ours.differences(theirs)
    }

    fn link_ramps(&mut self) {
        let ramps = self.places().filter(|(_, markers)| markers.is_ramp());
        let ends: Vec<_> = ramps
            .flat_map(|(ramp, _)| self.exits(ramp, None).map(move |exit| (ramp, exit)))
            .flat_map(|(ramp, (side, landing))| [(ramp, side), (landing, side.opposite())])
            .collect();
        for (Place { layer, cell }, side) in ends {
            if let Some(PathLayer { links, .. }) = &mut self.layers[layer] {
                links.set(cell, links.get(cell) | 1 << side as u8);
            }
        }
    }

    pub(crate) fn key_of(&self, layer: usize) -> Option<&Key> {
        Some(&self.layer(layer)?.key)
    }

    fn layer(&self, index: usize) -> Option<&PathLayer> {
        self.layers.get(index)?.as_ref()
    }

    fn node(&self, place: Place) -> Node {
        self.layer(place.layer).map(|layer| layer.nodes.get(place.cell)).unwrap_or_default()
    }

    fn marked(&self, marker: Marker) -> Vec<Place> {
        let mut places: Vec<_> = self
            .places()
            .filter(|(_, markers)| markers.has(marker))
            .map(|(place, _)| place)
            .collect();
        places.sort_unstable_by_key(|place| place.reading_order());
        places
    }

    /// The cells from which a step in `direction` arrives at `place`.
    fn entries(&self, place: Place, direction: Direction) -> impl Iterator<Item = (Place, Node)> {
        self.layers_around(place.layer).filter_map(move |layer| {
            let from = Place { layer, cell: place.cell - direction.step() };
            let node = self.node(from);
            let leads_here = if node.markers.is_ramp() {
                self.layer_after(from) == Some(place.layer)
            } else {
                layer == place.layer
            };
            (leads_here && !node.markers.is_empty() && !node.markers.has(Marker::End))
                .then_some((from, node))
        })
    }

    /// Searches breadth first, backwards from the ends.
    fn measure(&self, nodes: usize) -> Vec<[u32; 4]> {
        let mut steps_left = vec![[UNREACHABLE; 4]; nodes];
        let mut queue = VecDeque::new();
        for &end in &self.ends {
            steps_left[self.node(end).index as usize] = [0; 4];
            queue.extend(Direction::ALL.map(|arrival| (end, arrival, 0)));
        }
        while let Some((place, direction, steps)) = queue.pop_front() {
            for (from, node) in self.entries(place, direction) {
                for arrival in Direction::ALL {
                    let known = &mut steps_left[node.index as usize][arrival as usize];
                    if *known == UNREACHABLE && arrival != direction.opposite() {
                        *known = steps + 1;
                        queue.push_back((from, arrival, steps + 1));
                    }
                }
            }
        }
        steps_left
    }
}
