//! One search, backwards from some goals, that serves every cell at once.
//!
//! An enemy never steps straight back, so how far it has to go depends on how it arrived. Two ways
//! from each cell cover that: its best, and its best that leaves by another side. The second is left
//! out where nobody needs it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use rustc_hash::FxHashMap;
use tilewright_level::Side;

use super::graph::{Graph, Kind, NOWHERE, Node, Visit, flag};

/// The side by which a node's best way leaves, plus 1. It is 0 while there is none.
const BEST_SIDE: u8 = 0b111;
const HAS_SECOND: u8 = 1 << 3;
const GOAL: u8 = BEST_SIDE | HAS_SECOND;

/// Lengths are whole numbers, so that ties are exact. One step is divisible by all up to 16.
pub(super) const STEP: u64 = 720_720;

const READ_AHEAD: usize = 64;

/// What a way's length is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Cost,
    Time,
}

impl Measure {
    fn of(self, kind: &Kind) -> u64 {
        let steps = match self {
            Self::Cost => kind.cost,
            Self::Time => 1.0 / kind.speed,
        };
        (steps * STEP as f64).round() as u64
    }
}

/// A way to a goal for those that step onto a node from some of its sides.
#[derive(Clone, Copy)]
struct Offer {
    length: u64,
    node: Node,
    sides: u8,
}

/// The offers that have not been passed on yet.
trait Frontier {
    /// The offer's length is without the step onto its node.
    fn push(&mut self, offer: Offer);
    fn pop(&mut self) -> Option<Offer>;
    /// A node has got its first or its second way.
    fn found(&mut self, _node: Node, _rank: usize, _length: u64) {}
}

/// Any order will do where lengths do not matter.
impl Frontier for Vec<Offer> {
    fn push(&mut self, offer: Offer) {
        Vec::push(self, offer);
    }

    fn pop(&mut self) -> Option<Offer> {
        Vec::pop(self)
    }
}

/// Nearest first, and only for a while.
struct Nearby {
    offers: VecDeque<Offer>,
    left: usize,
}

impl Frontier for Nearby {
    fn push(&mut self, offer: Offer) {
        self.offers.push_back(offer);
    }

    fn pop(&mut self) -> Option<Offer> {
        self.left = self.left.checked_sub(1)?;
        self.offers.pop_front()
    }
}

/// Shortest first. Offers with equal steps come in order, so each size of step needs only a queue.
struct Shortest<'a> {
    graph: &'a Graph,
    /// By kind: its step and its queue.
    steps: Vec<(u64, usize)>,
    queues: Vec<VecDeque<Offer>>,
    /// The first length in each queue that holds any, apart from the current one.
    heads: BinaryHeap<Reverse<(u64, usize)>>,
    current: usize,
    /// How many more offers have had their nodes read ahead.
    warm: usize,
    lengths: [Vec<u64>; 2],
    /// The search ends once this node has a way.
    wanted: Node,
    is_over: bool,
}

impl Frontier for Shortest<'_> {
    #[inline]
    fn push(&mut self, offer: Offer) {
        let kind = if self.queues.len() == 1 { 0 } else { self.graph.kind_of[offer.node as usize] };
        let (step, queue) = self.steps[kind as usize];
        let length = offer.length + step;
        if queue != self.current && self.queues[queue].is_empty() {
            self.heads.push(Reverse((length, queue)));
        }
        self.queues[queue].push_back(Offer { length, ..offer });
    }

    #[inline]
    fn pop(&mut self) -> Option<Offer> {
        let own = self.queues[self.current].front().map(|offer| offer.length);
        if let Some(&Reverse((other, queue))) = self.heads.peek()
            && own.is_none_or(|own| other < own)
        {
            self.heads.pop();
            self.heads.extend(own.map(|own| Reverse((own, self.current))));
            (self.current, self.warm) = (queue, 0);
        }
        // A front crosses memory at a slant. Reading many nodes at once makes their waits overlap.
        if self.warm == 0 {
            let ahead = self.queues[self.current].iter().take(READ_AHEAD);
            self.warm = ahead.len();

            std::hint::black_box(
                ahead.fold(0, |bits, offer| bits ^ self.graph.beside(offer.node)[0]),
            );
        }
        self.warm = self.warm.saturating_sub(1);
        self.queues[self.current].pop_front().filter(|_| !self.is_over)
    }

    #[inline]
    fn found(&mut self, node: Node, rank: usize, length: u64) {
        self.lengths[rank][node as usize] = length;
        self.is_over |= node == self.wanted;
    }
}

/// From where a goal can be reached.
#[derive(Debug)]
pub(super) struct Reach {
    /// By node, its flags and what the search found.
    marks: Vec<u8>,
}

impl Reach {
    /// `flags` are the graph's, with the blocked nodes marked.
    pub(super) fn new(graph: &Graph, flags: Vec<u8>, goals: &[Node]) -> Self {
        Self::search(graph, flags, goals, !graph.is_two_way(), &mut Vec::new())
    }

    /// As [`Reach::new`], but it gives up after about `most` nodes.
    pub(super) fn nearby(graph: &Graph, flags: Vec<u8>, goal: Node, most: usize) -> Self {
        Self::search(
            graph,
            flags,
            &[goal],
            false,
            &mut Nearby { offers: VecDeque::new(), left: most },
        )
    }

    pub(super) fn has_way(&self, graph: &Graph, visit: Visit) -> bool {
        self.way_of(graph, visit).is_some()
    }

    /// A blocked cell can be left, but not entered.
    #[inline]
    pub(super) fn is_open(&self, node: Node) -> bool {
        self.marks[node as usize] & flag::BLOCKED == 0
    }

    #[inline]
    fn is_goal(&self, node: Node) -> bool {
        self.marks[node as usize] & GOAL == GOAL
    }

    /// The node from which a visit goes on, and which of its two ways it takes.
    #[inline(always)]
    fn way_of(&self, graph: &Graph, visit: Visit) -> Option<(Node, usize)> {
        let visit = match graph.jump(visit).filter(|_| !self.is_goal(visit.node)) {
            Some(jump) => self.is_open(jump.node).then_some(jump)?,
            None => visit,
        };
        let mark = self.marks[visit.node as usize];
        let best = Side((mark & BEST_SIDE).checked_sub(1)?);
        match visit.arrival.map(|side| side.opposite(graph.sides)) == Some(best) {
            true => (mark & HAS_SECOND != 0).then_some((visit.node, 1)),
            false => Some((visit.node, 0)),
        }
    }

    fn search(
        graph: &Graph,
        marks: Vec<u8>,
        goals: &[Node],
        both: bool,
        frontier: &mut impl Frontier,
    ) -> Self {
        let taken = flag::RAMP | if both { HAS_SECOND } else { BEST_SIDE };
        let mut reach = Self { marks };
        reach.marks[NOWHERE as usize] = GOAL;
        goals.iter().for_each(|&goal| reach.marks[goal as usize] |= GOAL);
        for &node in goals.iter().filter(|&&goal| reach.is_open(goal)) {
            frontier.push(Offer { length: 0, node, sides: !0 });
            reach.offer_partner(graph, node, 0, frontier);
        }
        while let Some(Offer { length, node, sides }) = frontier.pop() {
            for (side, &from) in (0..).zip(graph.beside(node)) {
                let is_taken = reach.marks[from as usize] & taken != 0;
                if !is_taken && sides >> side & 1 == 1 {
                    reach.accept(graph, from, Side(side).opposite(graph.sides), length, frontier);
                }
            }
            if reach.marks[node as usize] & flag::LANDING != 0 {
                for &(side, ramp) in graph.landings.get(&node).into_iter().flatten() {
                    if reach.marks[ramp as usize] & HAS_SECOND == 0 && sides >> side.0 & 1 == 1 {
                        reach.accept(graph, ramp, side.opposite(graph.sides), length, frontier);
                    }
                }
            }
        }
        reach
    }

    /// Gives a node that lacks a second way the one that leaves by `side`.
    #[inline(always)]
    fn accept(
        &mut self,
        graph: &Graph,
        node: Node,
        side: Side,
        length: u64,
        frontier: &mut impl Frontier,
    ) {
        let mark = self.marks[node as usize];
        let (news, rank, sides) = match mark & BEST_SIDE {
            0 => (side.0 + 1, 0, !(1 << side.0)),
            best => (HAS_SECOND, 1, 1 << (best - 1)),
        };
        self.marks[node as usize] = mark | news;
        frontier.found(node, rank, length);
        match mark & (flag::BLOCKED | flag::TELEPORT) {
            0 => frontier.push(Offer { length, node, sides }),
            flag::TELEPORT if rank == 0 => self.offer_partner(graph, node, length, frontier),
            _ => {}
        }
    }

    /// A way from a teleport is one for those that step onto its partner.
    #[cold]
    fn offer_partner(&self, graph: &Graph, node: Node, length: u64, frontier: &mut impl Frontier) {
        if let Some(node) = graph.partner(node).filter(|&to| self.is_open(to) && !self.is_goal(to))
        {
            frontier.push(Offer { length, node, sides: !0 });
        }
    }
}

/// How far the nearest goal is from everywhere.
#[derive(Debug)]
pub(super) struct Field {
    pub reach: Reach,
    lengths: [Vec<u64>; 2],
    /// By kind.
    steps: Vec<(u64, usize)>,
}

impl Field {
    /// With a `wanted` node, the search goes only as far as its way needs. `for_strays` serves those
    /// that have left their best way too.
    pub(super) fn new(
        graph: &Graph,
        flags: Vec<u8>,
        goals: &[Node],
        measure: Measure,
        for_strays: bool,
        wanted: Option<Node>,
    ) -> Self {
        let both = for_strays || !graph.is_two_way();
        let mut queue_of = FxHashMap::default();
        let steps = Vec::from_iter(graph.kinds.iter().map(|kind| {
            let (step, unused) = (measure.of(kind), queue_of.len());
            (step, *queue_of.entry(step).or_insert(unused))
        }));
        let mut frontier = Shortest {
            graph,
            warm: 0,
            steps,
            queues: vec![VecDeque::new(); queue_of.len()],
            heads: BinaryHeap::new(),
            current: 0,
            lengths: [true, both].map(|is_used| vec![0; if is_used { graph.len() } else { 0 }]),
            wanted: wanted.unwrap_or(NOWHERE),
            is_over: false,
        };
        let reach = Reach::search(graph, flags, goals, both, &mut frontier);
        Self { reach, lengths: frontier.lengths, steps: frontier.steps }
    }

    /// The length of the best way on from a visit.
    #[inline(always)]
    pub(super) fn after(&self, graph: &Graph, visit: Visit) -> Option<u64> {
        let (node, rank) = self.reach.way_of(graph, visit)?;
        Some(self.lengths[rank][node as usize])
    }

    /// The length of the step onto a node.
    #[inline]
    pub(super) fn step(&self, graph: &Graph, node: Node) -> u64 {
        self.steps[graph.kind_of[node as usize] as usize].0
    }

    /// The length of the best way that begins with a move.
    #[inline(always)]
    pub(super) fn through(&self, graph: &Graph, next: Visit) -> Option<u64> {
        let step = next.arrival.map_or(0, |_| self.step(graph, next.node));
        Some(self.after(graph, next).filter(|_| self.reach.is_open(next.node))? + step)
    }

    /// The first move of the best way. Among equals, it is the one by the first side.
    #[inline]
    pub(super) fn best_move(&self, graph: &Graph, visit: Visit) -> Option<Visit> {
        let length = self.after(graph, visit).filter(|_| !self.reach.is_goal(visit.node))?;
        if let Some(jump) = graph.jump(visit) {
            return Some(jump);
        }
        graph.steps(visit).find(|&next| self.through(graph, next) == Some(length))
    }
}
