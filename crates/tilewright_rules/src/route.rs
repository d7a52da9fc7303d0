use rustc_hash::FxHashSet;
use tilewright_level::{Direction, Marker};

use crate::{Markers, Paths, Place};

/// An enemy's arrival on one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The cell, and the layer on which it was found.
    pub place: Place,
    /// The cell's path roles.
    pub markers: Markers,
    /// Which way the enemy went to get here. Absent on the first cell.
    pub arrival: Option<Direction>,
    /// Whether the enemy can be seen after it has arrived.
    pub visible: bool,
    /// Seconds since the first cell, at a speed of one cell a second.
    pub time: f64,
}

impl Step {
    pub(crate) fn first(paths: &Paths, place: Place) -> Self {
        let markers = paths.markers(place);
        Self { place, markers, arrival: None, visible: !markers.has(Marker::Hide), time: 0.0 }
    }

    pub(crate) fn next(&self, paths: &Paths) -> Option<Self> {
        paths
            .best_exit(self.place, self.arrival)
            .map(|(direction, place)| self.onto(paths, direction, place))
    }

    pub(crate) fn onto(&self, paths: &Paths, direction: Direction, place: Place) -> Self {
        let markers = paths.markers(place);
        Self {
            place,
            markers,
            arrival: Some(direction),
            visible: self.visible != markers.has(Marker::Hide),
            time: self.time + 1.0 / f64::from(markers.speed_factor()),
        }
    }

    fn state(&self) -> State {
        (self.place, self.arrival, self.visible)
    }
}

/// All that decides how a walk goes on.
type State = (Place, Option<Direction>, bool);

#[derive(Debug, Default)]
pub(crate) struct RouteSteps {
    list: Vec<Step>,
    states: FxHashSet<State>,
}

impl Paths {
    /// The steps of every start's default route. Where routes have merged, their steps come once,
    /// so this grows with the level and not with the number of starts.
    pub fn route_steps(&self) -> &[Step] {
        &self.merged_routes().list
    }

    pub(crate) fn is_on_a_route(&self, step: &Step) -> bool {
        self.merged_routes().states.contains(&step.state())
    }

    fn merged_routes(&self) -> &RouteSteps {
        self.route_steps.get_or_init(|| {
            let RouteSteps { mut list, mut states } = RouteSteps::default();
            for &start in self.starts() {
                list.extend(self.route(start).take_while(|step| states.insert(step.state())));
            }
            RouteSteps { list, states }
        })
    }
}
