//! A walker's course along a line.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tilewright_level::{Key, Marker};

use super::Resumption;
use crate::{Line, Markers, Paths, Patrol, Place, Step};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OnLine {
    key: Key,
    own_patrol: Option<Patrol>,
    /// The one that it is going to, or else stands on.
    corner: usize,
    backwards: bool,
}

impl OnLine {
    pub(super) fn new(key: Key, own_patrol: Option<Patrol>) -> Self {
        Self { key, own_patrol, corner: 0, backwards: false }
    }

    pub(super) fn patrol(&self, paths: &Paths) -> Patrol {
        self.own_patrol.or(paths.line(&self.key).map(|line| line.patrol)).unwrap_or_default()
    }

    pub(super) fn first(&self, paths: &Paths) -> Step {
        let nowhere = Step { visible: true, ..Step::default() };
        let Some(line) = paths.line(&self.key) else { return nowhere };
        let first = self.arrival(paths, line, &Step { pixel: line.corners[0], ..nowhere });
        Step { markers: first.markers | Marker::Start.into(), ..first }
    }

    pub(super) fn next(&mut self, paths: &Paths, last: &Step) -> Option<Step> {
        let line = paths.line(&self.key)?;
        let final_corner = line.corners.len() - 1;
        // After a reload it can stand anywhere on the way to its corner.
        if line.corners.get(self.corner) == Some(&last.pixel) {
            let patrol = self.patrol(paths);
            self.backwards = patrol == Patrol::BackAndForth
                && (self.corner == final_corner || (self.backwards && self.corner > 0));
            self.corner = match patrol {
                _ if final_corner == 0 => return None,
                _ if self.backwards => self.corner - 1,
                Patrol::Once if self.corner == final_corner => return None,
                // A ring that was drawn closed has its first corner twice.
                _ if self.corner == final_corner => usize::from(line.corners[0] == last.pixel),
                _ => self.corner + 1,
            };
        }
        self.corner = self.corner.min(final_corner);
        Some(self.arrival(paths, line, last))
    }

    /// `told_layer` follows its layer to a new number, since that is no news.
    pub(super) fn resume(
        &mut self,
        paths: &Paths,
        last: &Step,
        next: Option<&Step>,
        here: Step,
        told_layer: &mut u32,
    ) -> Resumption {
        let Some(line) = paths.line(&self.key) else {
            return Resumption::Waiting(*last, next.copied());
        };
        *told_layer = line.layer as u32;
        let (corners, patrol) = (&line.corners, self.patrol(paths));
        self.backwards &= patrol == Patrol::BackAndForth;
        let legs = corners.len() - usize::from(patrol != Patrol::Loop);
        let leg = |first: usize| {
            let ends = [first, (first + 1) % corners.len()];
            let [from, to] = ends.map(|corner| corners[corner]);
            let along = (here.pixel - from).dot(to - from) / from.distance_squared(to);
            (
                ends[usize::from(!self.backwards)],
                from.lerp(to, if along > 0.0 { along.min(1.0) } else { 0.0 }),
            )
        };
        // Its own leg wins where the line crosses or touches itself.
        let doubt = |&(corner, point): &(usize, Vec2)| {
            point.distance(here.pixel) + if corner == self.corner { 0.0 } else { 0.1 }
        };
        let nearest = (0..legs).map(leg).min_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        let (corner, point) = nearest.unwrap_or((0, corners[0]));
        let is_same_leg = std::mem::replace(&mut self.corner, corner) == corner
            && next.is_some_and(|next| next.pixel == corners[corner])
            && point.distance(here.pixel) < 0.1;
        if is_same_leg {
            let last = Step { place: Place { layer: line.layer, ..last.place }, ..*last };
            return Resumption::Onward(last, Some(self.arrival(paths, line, &last)));
        }
        let step = step_at(line, point, &here);
        Resumption::From(if point == corners[corner] {
            self.arrival(paths, line, &step)
        } else {
            step
        })
    }

    fn arrival(&self, paths: &Paths, line: &Line, last: &Step) -> Step {
        let ends = self.corner == line.corners.len() - 1 && self.patrol(paths) == Patrol::Once;
        let markers = if ends { Marker::End.into() } else { Markers::default() };
        Step { markers, ..step_at(line, line.corners[self.corner], last) }
    }
}

fn step_at(line: &Line, pixel: Vec2, last: &Step) -> Step {
    let cells = f64::from(line.geometry.in_steps(pixel - last.pixel));
    Step {
        place: Place { layer: line.layer, cell: line.geometry.cell_at(pixel) },
        pixel,
        markers: Markers::default(),
        arrival: None,
        visible: true,
        time: last.time + cells,
        distance: last.distance + cells,
    }
}
