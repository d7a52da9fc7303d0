//! Ways as lists of steps.

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tilewright_level::{Marker, Side};

use super::{
    Forks, Markers, Paths, Place,
    forks::Chooser,
    graph::{Node, Visit},
    search::{Field, Measure, STEP},
};

/// An enemy's arrival on one cell, or at one corner of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The cell, and the layer on which it was found.
    pub place: Place,
    /// The cell's middle, or the corner, in the level's pixels.
    pub pixel: Vec2,
    /// The cell's path roles.
    pub markers: Markers,
    /// The side by which it left the cell before. Absent where it appeared, turned round or came
    /// out of a teleport, and on a line.
    pub arrival: Option<Side>,
    /// Whether the enemy can be seen after it has arrived.
    pub visible: bool,
    /// Seconds since the first cell, at a speed of one cell a second.
    pub time: f64,
    /// Cells since the first cell.
    pub distance: f64,
}

/// Where the enemies of all starts go.
#[derive(Debug, Default)]
pub(super) struct Routes {
    steps: Vec<Step>,
    legs: Vec<[Step; 2]>,
    /// Each place, and whether enemies can be seen there.
    sights: FxHashSet<(Place, bool)>,
}

impl Paths {
    /// The route of a start's first enemy to an end, both included. It is empty if there is no way.
    pub fn route(&self, start: Place) -> impl Iterator<Item = Step> {
        self.route_of(start, self.forks_at(start), 0)
    }

    /// As [`Paths::route`], under any rule and for the enemy that has `number` before it.
    pub fn route_of(&self, start: Place, forks: Forks, number: u64) -> impl Iterator<Item = Step> {
        let chooser = Chooser { forks, number, ..self.chooser_at(start) };
        let first = self.reaches_end(start).then(|| self.first_step(start));
        std::iter::successors(first, move |step| self.next_step(step, chooser))
    }

    /// The steps of [`Paths::route`], if it reaches an end. A teleport adds none.
    pub fn steps_from(&self, start: Place) -> Option<u32> {
        // Where cost is steps, the answer is known, and many starts do not each walk a long way.
        if self.forks_at(start) == Forks::Shortest
            && self.graph.kinds.iter().all(|kind| kind.cost == 1.0)
        {
            let first = Visit::appearing(self.graph.node(start)?);
            return Some((self.field(Forks::Shortest).after(&self.graph, first)? / STEP) as u32);
        }
        self.route(start).last().map(|end| end.distance as u32)
    }

    /// The quickest way between two path cells, both included, over ramps and through teleports.
    /// It keeps off blocked cells, and can lead over an end.
    pub fn quickest_way(&self, from: Place, to: Place) -> Option<Vec<Step>> {
        let (graph, first) = (&*self.graph, self.first_step(from));
        let (start, goal) = (graph.node(from)?, graph.node(to)?);
        if start == goal {
            return Some(vec![first]);
        }
        let field =
            Field::new(graph, self.flags().to_vec(), &[goal], Measure::Time, false, Some(start));
        let onward = |&(visit, step): &(Visit, Step)| {
            field.best_move(graph, visit).map(|next| (next, self.step_onto(&step, next)))
        };
        let steps = std::iter::successors(Some((Visit::appearing(start), first)), onward);
        Some(Vec::from_iter(steps.map(|(_, step)| step))).filter(|steps| steps.len() > 1)
    }

    /// The steps that any start's enemies take. Where routes have merged, their steps come once,
    /// so this grows with the level and not with the number of starts.
    pub fn route_steps(&self) -> &[Step] {
        &self.routes().steps
    }

    /// Each of [`Paths::route_steps`] with each that can follow it.
    pub fn route_legs(&self) -> &[[Step; 2]] {
        &self.routes().legs
    }

    /// Whether enemies can be seen on a cell, where all routes over it agree.
    pub(crate) fn is_seen_at(&self, place: Place) -> Option<bool> {
        let [seen, hidden] =
            [true, false].map(|seen| self.routes().sights.contains(&(place, seen)));
        (seen != hidden).then_some(seen)
    }

    pub(crate) fn first_step(&self, place: Place) -> Step {
        let (markers, pixel) = (self.markers(place), self.center(place).unwrap_or_default());
        Step { place, pixel, markers, visible: !markers.has(Marker::Hide), ..Step::default() }
    }

    #[inline]
    pub(crate) fn read_ahead(&self, place: Place) {
        self.graph.read_ahead(place);
    }

    #[inline]
    pub(crate) fn next_step(&self, last: &Step, chooser: Chooser) -> Option<Step> {
        Some(self.step_onto(last, self.choose(self.visit_of(last)?, chooser)?))
    }

    /// The same arrival, on the cell as it is now, after another step.
    pub(crate) fn step_again(&self, last: &Step, next: &Step) -> Option<Step> {
        Some(self.step_onto(last, self.visit_of(next)?))
    }

    #[inline]
    pub(super) fn visit_of(&self, step: &Step) -> Option<Visit> {
        let arrival = step.arrival.filter(|side| side.0 < self.graph.sides);
        Some(Visit { node: self.graph.node(step.place)?, arrival })
    }

    #[inline]
    fn step_onto(&self, last: &Step, next: Visit) -> Step {
        let (place, kind) = (self.graph.place(next.node), self.graph.kind(next.node));
        let cells = f64::from(u8::from(next.arrival.is_some()));
        Step {
            place,
            pixel: self.center(place).unwrap_or(last.pixel),
            markers: kind.markers,
            arrival: next.arrival,
            visible: last.visible != kind.markers.has(Marker::Hide),
            time: last.time + cells / kind.speed,
            distance: last.distance + cells,
        }
    }

    fn routes(&self) -> &Routes {
        self.found.routes.get_or_init(|| {
            let mut routes = Routes::default();
            let mut seen = FxHashMap::<_, FxHashSet<(Node, Option<Side>, bool)>>::default();
            for &start in self.starts().iter().filter(|&&start| self.reaches_end(start)) {
                for forks in self.forks_from(start) {
                    let chooser = Chooser { forks, ..self.chooser_at(start) };
                    let net = self
                        .starts_for(start.cell)
                        .filter(|_| forks.spreads() || forks == Forks::First);
                    let (seen, mut stack) =
                        (seen.entry((forks, net)).or_default(), vec![self.first_step(start)]);
                    while let Some(step) = stack.pop() {
                        let is_new =
                            |visit: &Visit| seen.insert((visit.node, visit.arrival, step.visible));
                        let Some(visit) = self.visit_of(&step).filter(is_new) else { continue };
                        routes.steps.push(step);
                        routes.sights.insert((step.place, step.visible));
                        for next in
                            self.choices(visit, chooser).map(|next| self.step_onto(&step, next))
                        {
                            routes.legs.push([step, next]);
                            stack.push(next);
                        }
                    }
                }
            }
            routes
        })
    }
}
