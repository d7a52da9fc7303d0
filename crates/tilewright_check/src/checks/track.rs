//! What the path checks share.

use std::collections::{BTreeMap, VecDeque};

use tilewright_level::{Code, Diagnostic, Grid, Level, Location, Marker, Side};
use tilewright_rules::{Paths, Place};

#[derive(Clone, Copy)]
pub(super) struct Track<'a> {
    pub level: &'a Level,
    pub paths: &'a Paths,
}

/// Everywhere that enemies could go, by any choice at any fork.
pub(super) struct Walk {
    /// For each layer, a bit for each way of arriving.
    arrivals: Vec<Grid<u8>>,
    /// Cells other than ends with no way on, nearest to their start first.
    pub dead_ends: Vec<Place>,
}

/// What one more start added to a [`Walk`].
pub(super) struct Reach {
    /// The cells, nearest first, some more than once.
    pub places: Vec<Place>,
    /// It ran into the way of an earlier start.
    pub merged: bool,
}

const APPEARED: u8 = 1 << 6;
/// Some way of arriving has a way on.
const PASSED: u8 = 1 << 7;

impl Walk {
    pub(super) fn new(track: Track) -> Self {
        Self { arrivals: vec![Grid::default(); track.level.layers.len()], dead_ends: Vec::new() }
    }

    pub(super) fn has_reached(&self, place: Place) -> bool {
        self.arrivals[place.layer].get(place.cell) != 0
    }

    pub(super) fn add_start(&mut self, paths: &Paths, start: Place) -> Reach {
        let bit = |arrival: Option<Side>| arrival.map_or(APPEARED, |side| 1 << side.0);
        let mut own = rustc_hash::FxHashMap::<usize, Grid<u8>>::default();
        let mut reach = Reach { places: Vec::new(), merged: false };
        let mut queue = VecDeque::from([(start, None)]);
        while let Some((place, arrival)) = queue.pop_front() {
            let (all, own) = (&mut self.arrivals[place.layer], own.entry(place.layer).or_default());
            if all.get(place.cell) & bit(arrival) != 0 {
                reach.merged |= own.get(place.cell) & bit(arrival) == 0;
                continue;
            }
            all.set(place.cell, all.get(place.cell) | bit(arrival));
            own.set(place.cell, own.get(place.cell) | bit(arrival));
            reach.places.push(place);
            let queued = queue.len();
            queue.extend(paths.exits(place, arrival).map(|(arrival, next)| (next, arrival)));
            if queue.len() > queued {
                all.set(place.cell, all.get(place.cell) | PASSED);
            }
            // Another start at the far end of a branch is no dead end: its enemies come from there.
            let markers = paths.markers(place);
            if queue.len() == queued
                && !markers.has(Marker::End)
                && (arrival.is_none() || !markers.has(Marker::Start))
            {
                self.dead_ends.push(place);
            }
        }
        reach
    }
}

impl Track<'_> {
    pub(super) fn walk_from_starts(self) -> Walk {
        let mut walk = Walk::new(self);
        for &start in self.paths.starts() {
            walk.add_start(self.paths, start);
        }
        // Against the traffic, the landing of a bridge is a dead end too.
        let Walk { arrivals, dead_ends } = &mut walk;
        dead_ends.retain(|place| arrivals[place.layer].get(place.cell) & PASSED == 0);
        walk
    }

    pub(super) fn fault(self, code: Code, place: Place, message: impl Into<String>) -> Diagnostic {
        let at =
            Location::of_cell(&self.level.header.name, &self.level.layers[place.layer], place.cell);
        Diagnostic::new(code, at, message)
    }

    /// One fault for each layer, at the first of its places, so that a flood stays readable.
    pub(super) fn summarize(
        self,
        code: Code,
        mut places: Vec<Place>,
        message: &str,
    ) -> Vec<Diagnostic> {
        places.sort_unstable_by_key(|place| place.reading_order());
        places.dedup();
        let mut layers = BTreeMap::new();
        for place in places {
            layers.entry(place.layer).or_insert((place, 0)).1 += 1;
        }
        let fault = |(first, count)| self.fault(code, first, message).first_of(count);
        layers.into_values().map(fault).collect()
    }

    /// Where a missing start or end most likely belongs: the first loose end of the track, or else
    /// its first cell. Absent for a level without paths.
    pub(super) fn loose_end(self) -> Option<Place> {
        let plain = |place| {
            let markers = self.paths.markers(place);
            !markers.is_ramp()
                && !matches!(markers.main(), Marker::Start | Marker::End | Marker::Teleport)
        };
        let landings: rustc_hash::FxHashSet<_> =
            (self.paths.places().filter(|(_, markers)| markers.is_ramp()))
                .flat_map(|(ramp, _)| self.paths.exits(ramp, None).map(|(_, landing)| landing))
                .collect();
        let loose = |place| {
            plain(place) && !landings.contains(&place) && self.paths.exits(place, None).count() <= 1
        };
        self.paths
            .places()
            .map(|(place, _)| place)
            .min_by_key(|&place| (!loose(place), place.reading_order()))
    }
}
