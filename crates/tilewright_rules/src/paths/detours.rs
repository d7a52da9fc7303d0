//! What blocked cells and a changed track mean to those that are under way.

use tilewright_level::{CellRect, IVec2};

use super::{
    Forks, Paths, Place, Step,
    branches::UNREACHED,
    graph::{Graph, NOWHERE, Node, Visit, flag},
    search::Reach,
};

/// Who would have no way to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutOff {
    /// The enemies from this start.
    Start(Place),
    /// A walker that last arrived here.
    Walker(Place),
}

/// How far an end is for one between two cells, in no particular unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    /// From the cell that it is going to.
    pub ahead: Option<u64>,
    /// From the cell that it came from, were it to turn round.
    pub behind: Option<u64>,
    /// The step between the two.
    pub step: u64,
}

impl Outlook {
    /// How much longer the way ahead is than the best from the cell behind.
    pub(crate) fn excess(self) -> u64 {
        let lengths = self.ahead.zip(self.behind);
        lengths.map_or(0, |(ahead, behind)| (ahead + self.step).saturating_sub(behind))
    }
}

impl Paths {
    /// Who would lose their way to an end if some cells of a layer were blocked: a start, or one of
    /// the walkers, each given by its last and next step. Those that have no way as it is do not
    /// count. A start itself cannot be blocked.
    pub(crate) fn would_cut_off(
        &self,
        layer: usize,
        area: CellRect,
        legs: impl Iterator<Item = (Step, Option<Step>)>,
    ) -> Option<CutOff> {
        let (graph, now) = (&*self.graph, &self.field(Forks::Shortest).reach);
        let cells = graph.layer(layer)?.nodes.within(area).into_iter();
        let nodes = Vec::from_iter(cells.map(|(_, node)| node).filter(|&node| now.is_open(node)));
        if nodes.is_empty() {
            return None;
        }
        let mut flags = self.flags().to_vec();
        nodes.iter().for_each(|&node| flags[node as usize] |= flag::BLOCKED);
        let legs = Vec::from_iter(legs);
        let places = legs
            .iter()
            .flat_map(|&(last, next)| [last, next.unwrap_or(last)].map(|step| step.place));
        let is_inside = |place: Place| {
            (place.layer == layer && area.contains(place.cell)) || self.is_blocked(place)
        };
        let has_an_occupant =
            places.chain(self.starts().iter().chain(self.ends()).copied()).any(is_inside);
        if !has_an_occupant && can_be_walked_round(graph, &nodes, &flags) {
            return None;
        }
        let then = Reach::new(graph, flags, &graph.nodes_of(&graph.ends));

        let loses_way = |has_way: &dyn Fn(&Reach) -> bool| has_way(now) && !has_way(&then);
        let enters =
            |reach: &Reach, visit: Visit| reach.is_open(visit.node) && reach.has_way(graph, visit);
        let start = self.starts().iter().copied().find(|&start| {
            let visit = graph.node(start).map(Visit::appearing);
            loses_way(&|reach| visit.is_some_and(|visit| enters(reach, visit)))
        });
        start.map(CutOff::Start).or_else(|| {
            let lost = legs.iter().find(|(last, next)| {
                let behind = graph.node(last.place).map(Visit::appearing);
                let ahead = next.as_ref().and_then(|next| self.visit_of(next));
                loses_way(&|reach| {
                    behind.is_some_and(|visit| reach.has_way(graph, visit))
                        || ahead.is_some_and(|visit| enters(reach, visit))
                })
            });
            lost.map(|(last, _)| CutOff::Walker(last.place))
        })
    }

    /// As [`Outlook::excess`], for a step that was just chosen.
    #[inline]
    pub(crate) fn excess(&self, last: &Step, next: Option<&Step>, forks: Forks) -> u64 {
        let is_best = matches!(forks, Forks::Shortest | Forks::Quickest) && self.graph.is_two_way();
        if is_best { 0 } else { self.outlook(last, next, forks).excess() }
    }

    pub(crate) fn outlook(&self, last: &Step, next: Option<&Step>, forks: Forks) -> Outlook {
        let (graph, field) = (&*self.graph, self.field(forks));
        let next = next.and_then(|next| self.visit_of(next));
        let next = next.filter(|next| field.reach.is_open(next.node));
        Outlook {
            ahead: next.and_then(|next| field.after(graph, next)),
            behind: graph
                .node(last.place)
                .and_then(|node| field.after(graph, Visit::appearing(node))),
            step: next.map_or(0, |next| field.step(graph, next.node)),
        }
    }

    /// The nearest open cell that lies between a start and an end. It prefers `layer`, so that a
    /// walker does not drop from a bridge to the road below.
    pub(crate) fn nearest_on_a_way(&self, layer: Option<usize>, cell: IVec2) -> Option<Place> {
        const OTHER_LAYER: i64 = 2;
        let (graph, field) = (&*self.graph, self.field(Forks::Shortest));
        let is_valid = |node: Node| {
            self.steps_from_starts()[node as usize] != UNREACHED
                && field.through(graph, Visit::appearing(node)).is_some()
        };
        if !graph.nodes_of(&graph.starts).into_iter().any(is_valid) {
            return None;
        }
        // Cells stay within this, so that no sum overflows.
        const FAR: i32 = 1 << 28;
        let cell = cell.clamp(IVec2::splat(-FAR), IVec2::splat(FAR));
        let distance = |place: &Place| {
            let steps = (place.cell - cell).abs().as_i64vec2().element_sum();
            steps + if Some(place.layer) == layer { 0 } else { OTHER_LAYER }
        };
        (2..=30).map(|doublings| 1 << doublings).find_map(|radius| {
            let block = CellRect::of_cell(cell).grown(radius);
            let near = self.layers().filter_map(|layer| graph.layer(layer));
            let near = near.flat_map(|layer| layer.nodes.within(block)).map(|(_, node)| node);
            let places = near.filter(|&node| is_valid(node)).map(|node| graph.place(node));
            let nearest = places.min_by_key(|place| (distance(place), place.reading_order()));
            nearest.filter(|place| distance(place) <= radius.into())
        })
    }
}

/// Whether the open cells around some blocked ones are all joined nearby, which spares a search of
/// the whole level.
fn can_be_walked_round(graph: &Graph, blocked: &[Node], flags: &[u8]) -> bool {
    let around = blocked.iter().flat_map(|&node| graph.beside(node)).copied();
    let mut around =
        around.filter(|&node| node != NOWHERE && flags[node as usize] & flag::BLOCKED == 0);
    graph.is_two_way()
        && around.next().is_none_or(|first| {
            let reach = Reach::nearby(graph, flags.to_vec(), first, 400 + 8 * blocked.len());
            around.all(|node| reach.has_way(graph, Visit::appearing(node)))
        })
}
