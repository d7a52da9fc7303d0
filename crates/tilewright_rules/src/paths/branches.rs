//! The moves that are worth choosing between: a one-way net from a start to the ends.
//!
//! A move belongs to it if it is on a shortest way, or leads away from the start. One that gives
//! up a detour without having passed anything does not, which keeps enemies from wandering on wide
//! roads. Nor does one that comes back to a cell on the way, or leads to no end.

use std::collections::VecDeque;

use super::{
    Place,
    graph::{Graph, NOWHERE, Node, Visit, flag},
    search::Field,
};

pub(super) const UNREACHED: u32 = u32::MAX;

/// By node, the fewest steps from a start after which an enemy can leave it.
pub(super) fn steps_from(starts: &[Place], graph: &Graph, field: &Field) -> Vec<u32> {
    let mut steps = vec![UNREACHED; graph.len()];
    let mut queue = VecDeque::from(graph.nodes_of(starts));
    queue.iter().for_each(|&start| steps[start as usize] = 0);
    while let Some(node) = queue.pop_front() {
        let moves = graph.moves(Visit::appearing(node)).filter(|_| !graph.is_end(node));
        for next in moves.filter(|next| field.reach.is_open(next.node)) {
            let next = left_from(graph, next.node);
            if steps[next as usize] == UNREACHED && field.reach.is_open(next) {
                steps[next as usize] = steps[node as usize] + 1;
                queue.push_back(next);
            }
        }
    }
    steps
}

/// Where an enemy that steps onto a node goes on from.
fn left_from(graph: &Graph, node: Node) -> Node {
    graph.partner(node).unwrap_or(node)
}

#[derive(Debug)]
pub(super) struct Branches {
    /// By visit: a bit for each move, and [`SEEN`].
    moves: Vec<u8>,
    /// By node: the share of a start's enemies that pass it when they alternate.
    shares: Vec<f32>,
}

const SEEN: u8 = 1 << 7;

/// A visit's place among those of its node, and a move's bit.
fn rank(graph: &Graph, visit: Visit) -> u8 {
    visit.arrival.map_or(graph.sides, |side| side.0)
}

fn slot(graph: &Graph, visit: Visit) -> usize {
    visit.node as usize * usize::from(graph.sides + 1) + usize::from(rank(graph, visit))
}

impl Branches {
    pub(super) fn new(starts: &[Place], graph: &Graph, field: &Field) -> Self {
        let from_starts = &steps_from(starts, graph, field);
        let visits = graph.len() * usize::from(graph.sides + 1);
        let mut net = Self { moves: vec![0; visits], shares: vec![0.0; graph.len()] };
        let ground = Ground { graph, field, from_starts };
        let starts = Vec::from_iter(graph.nodes_of(starts).into_iter().map(Visit::appearing));
        let order = net.explore(ground, &starts);

        let mut flows = vec![0.0_f32; visits];
        starts.iter().for_each(|&start| flows[slot(graph, start)] = 1.0);
        for &visit in order.iter().rev() {
            let flow = flows[slot(graph, visit)].min(1.0);
            net.shares[visit.node as usize] += flow;
            let each = flow / net.moves(graph, visit).count() as f32;
            net.moves(graph, visit).for_each(|next| flows[slot(graph, next)] += each);
        }
        net
    }

    /// There are none from a visit that is no part of the net.
    pub(super) fn moves(&self, graph: &Graph, visit: Visit) -> impl Iterator<Item = Visit> {
        let kept = self.moves[slot(graph, visit)];
        graph.moves(visit).filter(move |&next| kept >> rank(graph, next) & 1 == 1)
    }

    /// One in how many of a start's enemies pass a node, so that those can take turns.
    pub(super) fn stride(&self, node: Node) -> u64 {
        ((1.0 / self.shares[node as usize]).round() as u64).max(1)
    }

    /// Searches depth first, and returns the visits that lead to an end, each after all that follow it.
    fn explore(&mut self, ground: Ground, starts: &[Visit]) -> Vec<Visit> {
        let graph = ground.graph;
        let (mut on_the_way, mut order) = (vec![false; graph.len()], Vec::new());
        let mut stack = Vec::from_iter(starts.iter().rev().copied());
        while let Some(&visit) = stack.last() {
            let own = slot(graph, visit);
            if self.moves[own] & SEEN == 0 {
                on_the_way[visit.node as usize] = true;
                let onward =
                    ground.candidates(visit).filter(|next| !on_the_way[next.node as usize]);
                self.moves[own] = onward.fold(SEEN, |bits, next| bits | 1 << rank(graph, next));
            }
            let unseen = |&next: &Visit| self.moves[slot(graph, next)] & SEEN == 0;
            if let Some(next) = self.moves(graph, visit).find(unseen) {
                stack.push(next);
                continue;
            }
            let leads_on =
                |visit: Visit| self.moves[slot(graph, visit)] != SEEN || graph.is_end(visit.node);
            let kept = self.moves(graph, visit).filter(|&next| leads_on(next));
            self.moves[own] = kept.fold(SEEN, |bits, next| bits | 1 << rank(graph, next));
            order.extend((self.moves[own] != SEEN).then_some(visit));
            on_the_way[visit.node as usize] = false;
            stack.pop();
        }
        order
    }
}

#[derive(Clone, Copy)]
struct Ground<'a> {
    graph: &'a Graph,
    field: &'a Field,
    from_starts: &'a [u32],
}

impl Ground<'_> {
    fn candidates(self, visit: Visit) -> impl Iterator<Item = Visit> {
        let (graph, here) = (self.graph, visit.node);
        let before =
            visit.arrival.map(|side| graph.beside(here)[usize::from(side.opposite(graph.sides).0)]);
        let detour_from =
            before.filter(|&before| before != NOWHERE && !self.is_direct(before, here));
        graph.moves(visit).filter(move |&next| {
            let is_away = || {
                self.from_starts[left_from(graph, next.node) as usize]
                    > self.from_starts[here as usize]
            };
            let is_worthwhile = || {
                (self.is_direct(here, next.node) || is_away())
                    && !detour_from.is_some_and(|before| self.is_as_near(before, next.node))
            };
            !graph.is_end(here)
                && self.field.through(graph, next).is_some()
                && (next.arrival.is_none() || is_worthwhile())
        })
    }

    /// Whether a step is on a shortest way.
    fn is_direct(self, from: Node, to: Node) -> bool {
        let length = |node| self.field.after(self.graph, Visit::appearing(node));
        let onward = length(left_from(self.graph, to)).filter(|_| self.field.reach.is_open(to));
        onward.is_some_and(|onward| Some(onward + self.field.step(self.graph, to)) <= length(from))
    }

    /// Whether a node is next to another, or next to the other's shortest way.
    fn is_as_near(self, from: Node, to: Node) -> bool {
        let around = self.graph.beside(to);
        let by_way_of = |&between: &Node| {
            let leads_away =
                self.graph.flags[between as usize] & (flag::RAMP | flag::TELEPORT) != 0;
            between != NOWHERE
                && !leads_away
                && around.contains(&between)
                && self.is_direct(from, between)
        };
        around.contains(&from) || self.graph.beside(from).iter().any(by_way_of)
    }
}
