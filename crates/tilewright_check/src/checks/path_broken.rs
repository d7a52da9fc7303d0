use glam::IVec2;
use tilewright_level::{CellRect, Code, Diagnostic, Direction, Marker};
use tilewright_rules::Place;

use super::{Track, track::Walk};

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
        // A gap beside a fork leaves no dead end, so every cell is a suspect.
        let dead_ends: rustc_hash::FxHashSet<_> = walk.dead_ends.iter().collect();
        let suspects = reach.places.iter().rev().map(|&place| {
            let dead_end = dead_ends.contains(&place);
            Suspect {
                place,
                dead_end,
                beyond: track_beyond(track, &walk, place, if dead_end { GAP_SEARCH } else { 2 }),
            }
        });
        faults.extend(
            suspects
                .min_by_key(|suspect| suspect.rank(track))
                .map(|suspect| suspect.fault(track, start)),
        );
    }
    faults
}

struct Suspect {
    place: Place,
    dead_end: bool,
    /// The nearest path cell from which an end can be reached, or else that was not walked on.
    beyond: Option<Place>,
}

fn steps_between(a: Place, b: Place) -> i32 {
    (a.cell - b.cell).abs().element_sum()
}

fn track_beyond(track: Track, walk: &Walk, from: Place, radius: i32) -> Option<Place> {
    let cells = CellRect::of_cell(from.cell).grown(radius).cells();
    let near = cells.flat_map(|cell| track.paths.layers().map(move |layer| Place { layer, cell }));
    near.filter(|&place| {
        steps_between(from, place) <= radius
            && !track.paths.markers(place).is_empty()
            && !walk.has_reached(place)
    })
    .min_by_key(|&place| {
        (
            steps_between(from, place) + i32::from(place.layer != from.layer),
            !track.paths.reaches_end(place),
        )
    })
}

impl Suspect {
    /// The likeliest cause comes first, and among equals the one farthest along.
    fn rank(&self, track: Track) -> impl Ord + use<> {
        let ramp = self.dead_end && track.paths.markers(self.place).is_ramp();
        let gap = self
            .beyond
            .filter(|beyond| self.dead_end || beyond.layer == self.place.layer)
            .map(|beyond| steps_between(self.place, beyond));
        let kind = match (ramp, self.dead_end, gap) {
            (true, ..) => 0,
            (_, true, Some(_)) => 1,
            (_, false, Some(_)) => 2,
            (_, true, None) => 3,
            (_, false, None) => 4,
        };
        (kind, gap)
    }

    fn fault(&self, track: Track, start: Place) -> Diagnostic {
        let name = |layer: usize| &track.level.layers[layer].name;
        let markers = track.paths.markers(self.place);
        let (cause, help) = match (
            markers.is_ramp() && self.dead_end,
            track.paths.layer_after(self.place),
            self.beyond,
        ) {
            (true, None, _) => {
                let side = if markers.has(Marker::Up) { "above" } else { "below" };
                (
                    format!("this ramp has no path layer {side} it"),
                    format!("go on with the path on a layer {side}, or remove the ramp"),
                )
            }
            (true, Some(layer), _) => (
                format!("this ramp has no landing on layer `{}`", name(layer)),
                format!(
                    "paint a path cell beside the ramp on `{}`, but not on the side that enemies come from",
                    name(layer)
                ),
            ),
            (_, _, Some(beyond)) if beyond.layer != self.place.layer => (
                "the path stops here".to_owned(),
                format!(
                    "it goes on at {} on layer `{}`; only `path_up` and `path_down` change layers",
                    pair(beyond.cell),
                    name(beyond.layer)
                ),
            ),
            (_, _, Some(beyond)) => {
                let between = Direction::ALL.map(|side| self.place.cell + side.step());
                let help = match between
                    .into_iter()
                    .find(|&cell| (cell - beyond.cell).abs().element_sum() == 1)
                {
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

fn pair(cell: IVec2) -> String {
    format!("({}, {})", cell.x, cell.y)
}
