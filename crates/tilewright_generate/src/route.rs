//! The way that enemies take, and the markers that spell it.

use std::collections::VecDeque;

use glam::IVec2;
use tilewright_level::Marker;

use crate::plan::{Floor, Plan, STEPS};

#[derive(Default)]
pub(crate) struct Route {
    /// From the start to the end, each beside the one before.
    pub cells: Vec<IVec2>,
    /// The places in `cells` at which it passes over itself. It runs straight for two cells on
    /// either side of each.
    pub crossings: Vec<usize>,
}

/// What a route puts on its two layers.
#[derive(Default)]
pub(crate) struct Markings {
    pub road: Vec<(IVec2, Marker)>,
    pub bridges: Vec<(IVec2, Marker)>,
    /// The cells of the road at which a bridge begins or ends.
    pub bridge_ends: Vec<IVec2>,
}

impl Route {
    /// A shortest way to the floor that lies farthest from `start`. Such a way never runs beside
    /// itself, so its markers have no forks.
    pub(crate) fn to_far_end(floor: &Floor, start: IVec2) -> Self {
        // The place in `STEPS` of the step that reached each cell.
        let mut reached_by = Plan::<Option<u8>>::new(floor.size);
        let (mut queue, mut last) = (VecDeque::from([start]), start);
        while let Some(cell) = queue.pop_front() {
            last = cell;
            for (way, next) in (0..).zip(STEPS.map(|step| cell + step)) {
                if floor.get(next) && next != start && reached_by.get(next).is_none() {
                    reached_by.set(next, Some(way));
                    queue.push_back(next);
                }
            }
        }
        let back = |&cell: &IVec2| Some(cell - STEPS[usize::from(reached_by.get(cell)?)]);
        let mut cells = Vec::from_iter(std::iter::successors(Some(last), back));
        cells.reverse();
        Self { cells, crossings: Vec::new() }
    }

    /// The markers in a level that has `scale` by `scale` cells for each of the route's.
    pub(crate) fn markings(&self, scale: i32) -> Markings {
        let middle = |cell: IVec2| cell * scale + (scale - 1) / 2;
        let between = self.cells.windows(2).flat_map(|pair| {
            (0..scale).map(move |done| middle(pair[0]) + (pair[1] - pair[0]) * done)
        });
        let cells = between.chain(self.cells.last().copied().map(middle));
        let mut road = Vec::from_iter(cells.map(|cell| (cell, Some(Marker::Path))));
        if let [start, .., end] = &mut road[..] {
            (start.1, end.1) = (Some(Marker::Start), Some(Marker::End));
        }
        let mut markings = Markings::default();
        for place in self.crossings.iter().map(|place| place * scale as usize) {
            let [ramp, deck @ .., landing] = &mut road[place - 2..=place + 2] else { continue };
            ramp.1 = Some(Marker::Up);
            for (step, marker) in deck.iter_mut().zip([Marker::Path, Marker::Path, Marker::Down]) {
                step.1 = None;
                markings.bridges.push((step.0, marker));
            }
            markings.bridge_ends.extend([ramp.0, landing.0]);
        }
        markings.road.extend(road.into_iter().filter_map(|(cell, marker)| Some((cell, marker?))));
        markings
    }
}
