use tilewright_level::{CellRect, Code, Diagnostic, IVec2, pair};
use tilewright_rules::Place;

use super::{Track, path_dead_ramp, track::Walk};

/// How far from a loose end to look for the rest of the track, in cells.
const GAP_SEARCH: i32 = 4;

/// Every start must reach an end. Starts that share a break share one error, at the last cell
/// before it.
pub(super) fn check(track: Track) -> Vec<Diagnostic> {
    let mut walk = Walk::new(track);
    let mut faults = Vec::new();
    for &start in track.paths.starts().iter().filter(|&&start| !track.paths.reaches_end(start)) {
        walk.dead_ends.clear();
        let reach = walk.add_start(track.paths, start);
        if reach.merged {
            continue;
        }
        // A gap in a wide road or beside a fork leaves no dead end, so every cell is a suspect.
        let dead_ends: rustc_hash::FxHashSet<_> = walk.dead_ends.iter().collect();
        let suspects = reach
            .places
            .iter()
            .rev()
            .map(|&place| Suspect::new(track, &walk, place, dead_ends.contains(&place)));
        faults.extend(
            suspects.min_by_key(|suspect| suspect.doubt).map(|suspect| suspect.fault(track, start)),
        );
    }
    faults
}

struct Suspect {
    place: Place,
    dead_end: bool,
    /// Where the track most likely goes on.
    beyond: Option<Place>,
    /// Lowest for the likeliest cause. Among equals, the one farthest along is taken.
    doubt: i32,
}

/// How unlikely it is that a track was meant to go from one cell to another, in half cells.
fn gap_doubt(track: Track, from: Place, to: Place) -> i32 {
    let worth = match track.paths.reaches_end(to) {
        true => 0,
        false if track.paths.exits(to, None).next().is_some() => 2,
        // A stray click.
        false => 8,
    };
    2 * (from.cell - to.cell).abs().element_sum()
        + worth
        + if from.layer == to.layer { 0 } else { 3 }
}

impl Suspect {
    fn new(track: Track, walk: &Walk, place: Place, dead_end: bool) -> Self {
        let is_path = |place| !track.paths.markers(place).is_empty();
        let mut around = track.level.layers[place.layer].geometry.neighbours(place.cell);
        let at_edge = dead_end || !around.all(|cell| is_path(Place { cell, ..place }));
        let near = CellRect::of_cell(place.cell).grown(if at_edge { GAP_SEARCH } else { 0 });
        let cells =
            near.cells().filter(|&cell| (cell - place.cell).abs().element_sum() <= GAP_SEARCH);
        let layers = || {
            track.paths.layers_around(place.layer).filter(|&layer| dead_end || layer == place.layer)
        };
        let beyond = (cells.flat_map(|cell| layers().map(move |layer| Place { layer, cell })))
            .filter(|&other| is_path(other) && !walk.has_reached(other))
            .min_by_key(|&other| gap_doubt(track, place, other));
        let doubt = match (dead_end, beyond.map(|beyond| gap_doubt(track, place, beyond))) {
            (true, _) if track.paths.markers(place).is_ramp() => 0,
            (true, Some(gap)) => gap,
            // Roads often run side by side without being meant to meet.
            (false, Some(gap)) => gap + 3,
            (true, None) => 100,
            (false, None) => 200,
        };
        Self { place, dead_end, beyond, doubt }
    }

    fn fault(&self, track: Track, start: Place) -> Diagnostic {
        let name = |layer: usize| &track.level.layers[layer].name;
        let markers = track.paths.markers(self.place);
        let (cause, help) = match self.beyond {
            _ if markers.is_ramp() && self.dead_end => path_dead_ramp::describe(track, self.place),
            Some(beyond) if beyond.layer != self.place.layer => (
                "the path stops here".to_owned(),
                format!(
                    "it goes on at {} on layer `{}`; only `path_up` and `path_down` change layers",
                    pair(beyond.cell),
                    name(beyond.layer)
                ),
            ),
            Some(beyond) => {
                let geometry = track.level.layers[beyond.layer].geometry;
                let joins =
                    |&cell: &IVec2| geometry.neighbours(cell).any(|next| next == beyond.cell);
                let help = match geometry.neighbours(self.place.cell).find(joins) {
                    Some(gap) => format!("paint a path cell at {}", pair(gap)),
                    None => format!("join it to the path at {}", pair(beyond.cell)),
                };
                ("the path stops here".to_owned(), help)
            }
            _ if self.dead_end => (
                "the path stops here".to_owned(),
                "go on with the path until it meets a `path_end`".to_owned(),
            ),
            _ => (
                "the path only leads in a ring or to other starts".to_owned(),
                "join it to a `path_end`".to_owned(),
            ),
        };
        let message =
            format!("{cause}, so enemies from the start at {} reach no end", pair(start.cell));
        track.fault(Code::PathBroken, self.place, message).with_help(help)
    }
}
