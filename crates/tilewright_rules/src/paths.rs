//! Where enemies can go, and which way they take.

mod authored;
mod branches;
mod detours;
mod forks;
mod graph;
mod lines;
pub(crate) mod markers;
mod ramp_links;
mod route;
mod search;
mod start;

use std::{
    ops::Range,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use tilewright_level::{Diagnostic, Grid, Key, Level, Role, Side};

use self::{
    authored::Authored,
    branches::{Branches, steps_from},
    graph::{Graph, Visit, flag},
    markers::MarkerGrids,
    route::Routes,
    search::{Field, Measure},
};
pub use self::{
    detours::CutOff,
    forks::Forks,
    lines::{Line, Patrol},
    markers::Markers,
    route::Step,
    start::{Departure, Start},
};
pub(crate) use self::{detours::Outlook, forks::Chooser, ramp_links::RampLinks};
use crate::Schedule;

/// Each start has branches of its own while the starts times the path cells stay within this.
const MOST_BRANCH_CELLS: usize = 1 << 22;

/// A cell on a path layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// One version of a level's track, lines, waves and blocked cells. Ways are found on first use.
#[derive(Debug)]
pub struct Paths {
    /// No two have the same, so a walker can tell when it has to find its way again.
    pub(crate) version: u64,
    /// The version in which the track last changed.
    pub(crate) track_version: u64,
    graph: Arc<Graph>,
    authored: Arc<Authored>,
    /// By the level's layers.
    blocked: Vec<Grid<bool>>,
    found: Found,
}

#[derive(Debug, Default)]
struct Found {
    flags: OnceLock<Vec<u8>>,
    /// For the shortest way, the quickest, and all other rules.
    fields: [OnceLock<Field>; 3],
    from_starts: OnceLock<Vec<u32>>,
    /// For all starts together, and then for each.
    branches: OnceLock<Vec<OnceLock<Branches>>>,
    routes: OnceLock<Routes>,
}

fn new_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Paths {
    /// Finds a level's paths. A level that declares no `path_start` has no track, so that a game
    /// can use the word `path` for something else.
    pub fn new(level: &Level) -> Self {
        Self::of_markers(level, &MarkerGrids::new(level), Vec::new()).0
    }

    /// As [`Paths::new`], with the faults of the level's waves, unless it has more than `most` path
    /// cells.
    pub fn checked(level: &Level, most: usize) -> Option<(Self, Vec<Diagnostic>)> {
        let markers = MarkerGrids::new(level);
        let cells = markers.layers.iter().flat_map(Grid::iter);
        let is_within = cells.filter(|(_, markers)| !markers.is_empty()).nth(most).is_none();
        is_within.then(|| Self::of_markers(level, &markers, Vec::new()))
    }

    pub(crate) fn of_markers(
        level: &Level,
        markers: &MarkerGrids,
        blocked: Vec<Grid<bool>>,
    ) -> (Self, Vec<Diagnostic>) {
        let (graph, version) = (Arc::new(Graph::new(level, markers)), new_version());
        let (authored, faults) = Authored::read(level, &graph);
        let (authored, found) = (Arc::new(authored), Found::default());
        (Self { version, track_version: version, graph, authored, blocked, found }, faults)
    }

    /// The same track with other blocked cells, and with what a level now says about enemies.
    /// Absent if that changes nothing.
    pub(crate) fn updated(&self, level: Option<&Level>, blocked: &[Grid<bool>]) -> Option<Self> {
        let authored = level.map(|level| Authored::read(level, &self.graph).0);
        let authored = authored.filter(|authored| *authored != *self.authored);
        (authored.is_some() || self.blocked != blocked).then(|| Self {
            version: new_version(),
            track_version: self.track_version,
            graph: self.graph.clone(),
            authored: authored.map_or_else(|| self.authored.clone(), Arc::new),
            blocked: blocked.to_vec(),
            found: Found::default(),
        })
    }

    /// Whether the level has no path cells.
    pub fn is_empty(&self) -> bool {
        self.layers().next().is_none()
    }

    /// Where enemies appear, in reading order.
    pub fn starts(&self) -> &[Place] {
        &self.graph.starts
    }

    /// Where enemies leave, in reading order.
    pub fn ends(&self) -> &[Place] {
        &self.graph.ends
    }

    /// Every object that can be walked along, bottom layer first.
    pub fn lines(&self) -> &[Line] {
        &self.authored.lines
    }

    /// The lines that count as starts: those of the class `path`, and those with waves.
    pub fn start_lines(&self) -> impl Iterator<Item = &Line> {
        self.authored.line_starts.iter().map(|&line| &self.lines()[line])
    }

    /// The line of the object with this key.
    pub fn line(&self, key: &Key) -> Option<&Line> {
        self.lines().get(*self.authored.line_by_key.get(key)?)
    }

    /// The first line of just this name, or else the first whose name is the same as a [`Role`].
    pub fn line_named(&self, name: &str) -> Option<&Line> {
        let similar = || self.lines().iter().find(|line| Role::is_same(&line.name, name));
        self.lines().iter().find(|line| line.name == name).or_else(similar)
    }

    /// The waves that the designer wrote.
    pub fn waves(&self) -> &Schedule {
        &self.authored.schedule
    }

    /// The rule for the enemies of a start: its own, or else the level's.
    pub fn forks_at(&self, start: Place) -> Forks {
        self.authored.forks_by_start.get(&start.cell).copied().unwrap_or(self.authored.forks)
    }

    /// The places of the path layers in [`Level::layers`], bottom first.
    pub fn layers(&self) -> impl Iterator<Item = usize> {
        (0..self.graph.layers.len()).filter(|&index| self.graph.layer(index).is_some())
    }

    /// A path layer, and those next below and above it.
    pub fn layers_around(&self, layer: usize) -> impl Iterator<Item = usize> {
        let around = self.graph.layer(layer).map(|own| [Some(layer), own.below, own.above]);
        around.into_iter().flatten().flatten()
    }

    /// Every path cell, in no particular order.
    pub fn places(&self) -> impl Iterator<Item = (Place, Markers)> {
        let nodes = 1..self.graph.len() as u32;
        nodes.map(|node| (self.graph.place(node), self.graph.kind(node).markers))
    }

    /// The path roles of a cell.
    pub fn markers(&self, place: Place) -> Markers {
        self.graph.node(place).map(|node| self.graph.kind(node).markers).unwrap_or_default()
    }

    /// Whether the game has blocked a cell.
    pub fn is_blocked(&self, place: Place) -> bool {
        self.blocked.get(place.layer).is_some_and(|blocked| blocked.get(place.cell))
    }

    /// The middle of a cell of a path layer, in the level's pixels.
    #[inline]
    pub(crate) fn center(&self, place: Place) -> Option<Vec2> {
        Some(self.graph.layer(place.layer)?.geometry.center(place.cell))
    }

    /// The layer that an enemy is on once it has arrived at a cell. A ramp on the top or bottom
    /// path layer may have none to go to.
    pub fn layer_after(&self, place: Place) -> Option<usize> {
        self.graph.layer_after(self.graph.node(place)?)
    }

    /// The other cell of a pair of teleports.
    pub fn partner(&self, teleport: Place) -> Option<Place> {
        Some(self.graph.place(self.graph.partner(self.graph.node(teleport)?)?))
    }

    /// Where an enemy can go from a cell, and with which [`Step::arrival`], in the order of the
    /// sides. There is nowhere from an end.
    pub fn exits(
        &self,
        place: Place,
        arrival: Option<Side>,
    ) -> impl Iterator<Item = (Option<Side>, Place)> {
        let visit = self.visit_of(&Step { place, arrival, ..Step::default() });
        let visit = visit.filter(|visit| !self.graph.is_end(visit.node));
        let moves = visit.into_iter().flat_map(|visit| self.graph.moves(visit));
        let open = moves.filter(|next| self.flags()[next.node as usize] & flag::BLOCKED == 0);
        open.map(|next| (next.arrival, self.graph.place(next.node)))
    }

    /// Whether an enemy that appears on a cell gets to an end.
    pub fn reaches_end(&self, place: Place) -> bool {
        let has_way =
            |node| self.field(Forks::Shortest).reach.has_way(&self.graph, Visit::appearing(node));
        self.graph.node(place).is_some_and(has_way)
    }

    pub(crate) fn key_of(&self, layer: usize) -> Option<&Key> {
        Some(&self.graph.layer(layer)?.key)
    }

    pub(crate) fn layer_with(&self, key: &Key) -> Option<usize> {
        self.layers().find(|&layer| self.key_of(layer) == Some(key))
    }

    pub(crate) fn sides(&self) -> u8 {
        self.graph.sides
    }

    /// That of a start's first enemy.
    pub(crate) fn chooser_at(&self, start: Place) -> Chooser {
        Chooser { forks: self.forks_at(start), number: 0, start: start.cell }
    }

    /// The rules that a start's enemies follow, as far as the level says.
    fn forks_from(&self, start: Place) -> Vec<Forks> {
        let mut all = vec![self.forks_at(start)];
        for forks in self.waves().of(&start.into()).iter().filter_map(|wave| wave.forks) {
            all.extend((!all.contains(&forks)).then_some(forks));
        }
        // Any seed takes the branches that alternating does.
        all.into_iter()
            .map(|forks| if forks.spreads() { Forks::Alternate } else { forks })
            .collect()
    }

    /// The graph's, with the blocked nodes marked.
    fn flags(&self) -> &[u8] {
        self.found.flags.get_or_init(|| {
            let mut flags = self.graph.flags.clone();
            for (layer, blocked) in self.blocked.iter().enumerate() {
                let nodes =
                    blocked.iter().filter_map(|(cell, _)| self.graph.node(Place { layer, cell }));
                nodes.for_each(|node| flags[node as usize] |= flag::BLOCKED);
            }
            flags
        })
    }

    #[inline]
    fn field(&self, forks: Forks) -> &Field {
        let (index, measure, for_strays) = match forks {
            Forks::Quickest => (1, Measure::Time, false),
            _ if forks == Forks::Shortest || !self.graph.is_two_way() => (0, Measure::Cost, false),
            _ => (2, Measure::Cost, true),
        };
        self.found.fields[index].get_or_init(|| {
            let ends = self.graph.nodes_of(self.ends());
            Field::new(&self.graph, self.flags().to_vec(), &ends, measure, for_strays, None)
        })
    }

    fn steps_from_starts(&self) -> &[u32] {
        let find = || steps_from(self.starts(), &self.graph, self.field(Forks::Shortest));
        self.found.from_starts.get_or_init(find)
    }

    /// The starts whose branches serve an enemy from a cell: its own, where there is room for that.
    fn starts_for(&self, cell: IVec2) -> Option<Range<usize>> {
        let starts = self.starts();
        let up_to =
            |end: i32| starts.partition_point(|start| (start.cell.y, start.cell.x) < (cell.y, end));
        let own = up_to(cell.x)..up_to(cell.x.saturating_add(1));
        Some(own)
            .filter(|own| !own.is_empty() && starts.len() * self.graph.len() <= MOST_BRANCH_CELLS)
    }

    fn branches(&self, start: IVec2) -> &Branches {
        let all = self
            .found
            .branches
            .get_or_init(|| (0..=self.starts().len()).map(|_| OnceLock::new()).collect());
        let own = self.starts_for(start);
        all[own.as_ref().map_or(0, |own| own.start + 1)].get_or_init(|| {
            let starts = own.map_or(self.starts(), |own| &self.starts()[own]);
            Branches::new(starts, &self.graph, self.field(Forks::First))
        })
    }
}
