//! A walker's course over path cells.

use serde::{Deserialize, Serialize};
use tilewright_level::{Key, Marker};

use super::Resumption;
use crate::{
    Forks, Paths, Place, Step,
    paths::{Chooser, Outlook},
};

/// The layer of a step whose own is gone.
const NO_LAYER: usize = usize::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OnTrack {
    chooser: Chooser,
    /// The excess of its step when it chose it. It may have had a reason to go the longer way, so
    /// it thinks of turning round only if this grows.
    excess: u64,
    /// The numbers of the layers that `origin` has the keys of.
    noted: Option<[u32; 2]>,
    origin: Box<Origin>,
}

/// What only a change of the paths needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Origin {
    start: Place,
    own_forks: Option<Forks>,
    /// Find the layers of its last and next cells again after layers are reordered.
    layers: [Key; 2],
    /// Absent once it was saved and read again.
    #[serde(skip)]
    track_version: Option<u64>,
}

impl OnTrack {
    pub(super) fn new(paths: &Paths, start: Place, own_forks: Option<Forks>, number: u64) -> Self {
        let (usual, track_version) = (paths.chooser_at(start), Some(paths.track_version));
        Self {
            chooser: Chooser { forks: own_forks.unwrap_or(usual.forks), number, ..usual },
            excess: 0,
            noted: None,
            origin: Box::new(Origin {
                start,
                own_forks,
                layers: Default::default(),
                track_version,
            }),
        }
    }

    #[inline]
    pub(super) fn next(&self, paths: &Paths, last: &Step) -> Option<Step> {
        paths.next_step(last, self.chooser)
    }

    #[inline]
    pub(super) fn note_leg(&mut self, paths: &Paths, last: &Step, next: Option<&Step>) {
        self.excess = paths.excess(last, next, self.chooser.forks);
        let layers = [last, next.unwrap_or(last)].map(|step| step.place.layer as u32);
        if self.noted.replace(layers) != Some(layers) {
            for (known, layer) in self.origin.layers.iter_mut().zip(layers) {
                paths.key_of(layer as usize).into_iter().for_each(|key| known.clone_from(key));
            }
        }
    }

    /// `told_layer` follows its layer to a new number, since that is no news.
    pub(super) fn resume(
        &mut self,
        paths: &Paths,
        old_last: &Step,
        old_next: Option<&Step>,
        share: f64,
        told_layer: &mut u32,
    ) -> Resumption {
        self.chooser.forks =
            self.origin.own_forks.unwrap_or_else(|| paths.forks_at(self.origin.start));
        self.noted = None;
        let layers = self.origin.layers.each_ref().map(|key| paths.layer_with(key));
        let old = [Some(old_last), old_next].into_iter().zip(layers);
        if let Some(layer) = old.rev().find_map(|(step, layer)| {
            layer.filter(|_| step.is_some_and(|step| step.place.layer == *told_layer as usize))
        }) {
            *told_layer = layer as u32;
        }
        let moved = |step: &Step, layer: Option<usize>| {
            let place = Place { layer: layer.unwrap_or(NO_LAYER), ..step.place };
            let pixel = paths.center(place).unwrap_or(step.pixel);
            Step { place, pixel, markers: paths.markers(place), ..*step }
        };
        let (mut last, next) =
            (moved(old_last, layers[0]), old_next.map(|next| moved(next, layers[1])));
        // A `path_hide` behind it may have come or gone.
        if self
            .origin
            .track_version
            .replace(paths.track_version)
            .is_some_and(|seen| seen != paths.track_version)
        {
            let before_next = || {
                let next = next.as_ref()?;
                Some(paths.is_seen_at(next.place)? != next.markers.has(Marker::Hide))
            };
            last.visible =
                paths.is_seen_at(last.place).or_else(before_next).unwrap_or(last.visible);
        }

        let outlook = paths.outlook(&last, next.as_ref(), self.chooser.forks);
        let is_turning_back = old_next.is_some_and(|next| next.place == old_last.place);
        if is_turning_back {
            last.pixel = old_last.pixel;
        }
        let way_back = Step { arrival: None, ..last };
        match (outlook, next) {
            (Outlook { behind: Some(_), .. }, Some(next)) if is_turning_back => {
                Resumption::Onward(last, Some(Step { visible: last.visible, ..next }))
            }
            (Outlook { ahead: Some(ahead), behind, step }, Some(next)) => {
                let share = (step as f64 * share) as u64;
                let is_shorter = |behind| behind + share < ahead + step - share;
                // A teleport that it has stepped onto takes it, unless it is no longer paired so.
                let turns = match next.arrival {
                    None => paths.partner(last.place) != Some(next.place),
                    Some(_) => outlook.excess() > self.excess && behind.is_some_and(is_shorter),
                };
                match turns {
                    true => Resumption::Back(way_back),
                    false => Resumption::Onward(last, paths.step_again(&last, &next)),
                }
            }
            _ if outlook.behind.is_some() && next.is_none() => {
                Resumption::From(if self.next(paths, &last).is_some() { last } else { way_back })
            }
            _ if outlook.behind.is_some() => Resumption::Back(way_back),
            _ => {
                let is_gone = last.markers.is_empty();
                let nearest = is_gone.then(|| paths.nearest_on_a_way(layers[0], last.place.cell));
                match nearest.flatten() {
                    Some(place) => {
                        let visible = paths.is_seen_at(place).unwrap_or(last.visible);
                        Resumption::From(Step { visible, ..paths.first_step(place) })
                    }
                    None => {
                        // It stays where it is drawn, also on a layer that is gone.
                        let kept = |new: Step, old: &Step| match new.place.layer {
                            NO_LAYER => Step { place: old.place, ..new },
                            _ => new,
                        };
                        let next = next.zip(old_next).map(|(new, old)| kept(new, old));
                        Resumption::Waiting(kept(last, old_last), next)
                    }
                }
            }
        }
    }
}
