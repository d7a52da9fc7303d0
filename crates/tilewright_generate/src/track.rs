//! A tower-defence track: a walk between every other cell, which bridges its own straight parts.

use glam::IVec2;
use rand::RngExt;

use crate::{
    GenerateError, Random,
    error::require,
    plan::{Plan, STEPS},
    route::Route,
};

/// The least width and height of a grid in which a track can cross itself from any start.
pub const MIN_TRACK_SIDE: u32 = 8;
/// Only on the smallest grids does a walk ever miss every crossing.
const ATTEMPTS: u32 = 1000;
/// The longest of so many tracks is taken.
const CANDIDATES: usize = 4;
/// How many stops a bridge is worth, when the best branch of a walk is chosen.
const BRIDGE_WORTH: u32 = 6;

/// A cell at which the track can turn.
#[derive(Clone, Copy)]
struct Stop {
    cell: IVec2,
    /// The place of the stop before it.
    from: Option<usize>,
    /// It was reached over a bridge.
    landing: bool,
    /// Of the way up to here: whether it has a bridge, and what it is worth.
    merit: (bool, u32),
}

/// The track in a level of this size, outer wall included.
pub(crate) fn lay(size: IVec2, start: IVec2, random: &mut Random) -> Result<Route, GenerateError> {
    let IVec2 { x: width, y: height } = size - 2;
    require(width.min(height) >= MIN_TRACK_SIDE as i32, || {
        format!(
            "a track needs a grid of at least {MIN_TRACK_SIDE}x{MIN_TRACK_SIDE} to cross itself, \
             and this one is {width}x{height}"
        )
    })?;
    let tracks = (0..ATTEMPTS).map(|_| best_branch(&walk(size, start, random)));
    let candidates = tracks.filter(|track| !track.crossings.is_empty()).take(CANDIDATES);
    candidates.max_by_key(|track| track.cells.len()).ok_or_else(|| {
        GenerateError::BadSetting("the track found no room for a bridge; use a larger grid".into())
    })
}

/// Visits each stop once, and turns back where it is stuck.
fn walk(size: IVec2, start: IVec2, random: &mut Random) -> Vec<Stop> {
    let mut visited = Plan::<bool>::new(size);
    // Where the present branch runs straight on the ground: whether from east to west or back.
    let mut straight = Plan::<Option<bool>>::new(size);
    let mut stops = vec![Stop { cell: start, from: None, landing: false, merit: (false, 0) }];
    let mut here = Some(0);
    visited.set(start, true);
    while let Some(place) = here {
        let Stop { cell, from, landing, merit: (bridged, worth) } = stops[place];
        let heading = from.filter(|_| !landing).map(|from| (cell - stops[from].cell).signum());
        let is_free = |cell| visited.is_inner(cell) && !visited.get(cell);
        let can_bridge = |&step: &IVec2| {
            straight.get(cell + 2 * step) == Some(step.x == 0) && is_free(cell + 4 * step)
        };
        // The start and a landing have a marker's job already, and cannot be a ramp too.
        let bridge = heading.and_then(|_| STEPS.into_iter().find(can_bridge));
        // Going straight counts twice, since bridges need straight parts.
        let steps = STEPS.into_iter().chain(heading).filter(|&step| is_free(cell + 2 * step));
        let plain = || {
            let count = steps.clone().count() as u32;
            steps.clone().nth(random.random_range(0..count.max(1)) as usize)
        };
        let step = bridge.or_else(plain);
        let landing = bridge.is_some();
        straight.set(cell, step.filter(|_| step == heading && !landing).map(|step| step.x != 0));
        let Some(step) = step else {
            here = from;
            continue;
        };
        let (length, gain) = if landing { (4, BRIDGE_WORTH) } else { (2, 1) };
        let (cell, merit) = (cell + length * step, (bridged || landing, worth + gain));
        visited.set(cell, true);
        here = Some(stops.len());
        stops.push(Stop { cell, from: Some(place), landing, merit });
    }
    stops
}

fn best_branch(stops: &[Stop]) -> Route {
    let end = stops.iter().filter(|stop| !stop.landing).max_by_key(|stop| stop.merit);
    let branch = Vec::from_iter(std::iter::successors(end, |stop| stops.get(stop.from?)));
    let mut route = Route::default();
    for stop in branch.into_iter().rev() {
        let mut cell = route.cells.last().copied().unwrap_or(stop.cell - IVec2::X);
        while cell != stop.cell {
            cell += (stop.cell - cell).signum();
            route.cells.push(cell);
        }
        route.crossings.extend(stop.landing.then(|| route.cells.len() - 3));
    }
    route
}
