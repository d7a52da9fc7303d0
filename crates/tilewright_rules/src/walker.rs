use glam::Vec2;
use tilewright_level::{Direction, Key, Marker};

use crate::{Paths, Place, Step};

/// One enemy on its way to an end. The result does not depend on how time is cut into frames.
#[derive(Clone, Debug)]
pub struct Walker {
    last: Step,
    /// Absent at an end, and while there is no way on.
    next: Option<Step>,
    /// From 0 at `last` to 1 at `next`.
    progress: f64,
    distance: f64,
    /// The pixels of `last` and `next`, which stay known when their layer is deleted.
    span: [Vec2; 2],
    /// Finds `last`'s layer again after layers are reordered.
    layer_key: Option<Key>,
}

impl Walker {
    /// A walker that has just appeared on a cell.
    pub fn new(paths: &Paths, start: Place) -> Self {
        let last = Step::first(paths, start);
        let mut walker = Self {
            last,
            next: None,
            progress: 0.0,
            distance: 0.0,
            span: [Vec2::ZERO; 2],
            layer_key: None,
        };
        walker.stand(paths, last, last.next(paths));
        walker
    }

    /// Walks for `seconds` at `speed` cells a second, and calls `arrive` for every cell reached.
    pub fn advance(
        &mut self,
        paths: &Paths,
        speed: f32,
        seconds: f64,
        mut arrive: impl FnMut(&Step),
    ) {
        let mut effort = (f64::from(speed) * seconds).max(0.0);
        while let Some(next) = self.next {
            let factor = f64::from(next.markers.speed_factor());
            let rest = 1.0 - self.progress;
            if effort * factor < rest {
                self.progress += effort * factor;
                self.distance += effort * factor;
                return;
            }
            effort = (effort - rest / factor).max(0.0);
            self.distance += rest;
            self.progress = 0.0;
            self.stand(paths, next, next.next(paths));
            arrive(&next);
        }
    }

    /// Goes on after the paths have changed: undisturbed if its step still leads to an end, else
    /// from the nearest cell of a route. With no route left, it waits where it is.
    pub fn follow(&mut self, paths: &Paths) {
        let layer = paths.layers().find(|&layer| paths.key_of(layer) == self.layer_key.as_ref());
        let place = layer.map(|layer| Place { layer, ..self.last.place });
        let here = place.map(|place| Step { place, markers: paths.markers(place), ..self.last });
        let can_go_on = |step: &Step| step.markers.has(Marker::End) || step.next(paths).is_some();
        let Some(mut last) = here.filter(can_go_on).or_else(|| self.nearest_step(paths, layer))
        else {
            (self.span, self.next, self.progress) = ([self.position(); 2], None, 0.0);
            return;
        };
        // A `path_hide` behind the walker may have come or gone.
        let toggled = Step { visible: !last.visible, ..last };
        if !paths.is_on_a_route(&last) && paths.is_on_a_route(&toggled) {
            last = toggled;
        }
        let under_way =
            self.next.and_then(|next| next.arrival).filter(|_| Some(last.place) == place);
        let same_step = paths
            .exits(last.place, last.arrival)
            .find(|&(direction, next)| {
                Some(direction) == under_way && paths.steps_left(next, direction).is_some()
            })
            .map(|(direction, next)| last.onto(paths, direction, next));
        if same_step.is_none() {
            self.progress = 0.0;
        }
        self.stand(paths, last, same_step.or_else(|| last.next(paths)));
    }

    /// The last cell that it arrived on.
    pub fn last_step(&self) -> &Step {
        &self.last
    }

    /// Where it is, in the level's pixels.
    pub fn position(&self) -> Vec2 {
        self.span[0].lerp(self.span[1], self.progress as f32)
    }

    /// The way that it is going, or last went.
    pub fn facing(&self) -> Direction {
        self.next.unwrap_or(self.last).arrival.unwrap_or(Direction::South)
    }

    /// The layer to draw it above. On a ramp that is the higher of the two, so that it walks off a
    /// bridge and not through it.
    pub fn draw_layer(&self) -> usize {
        self.last.place.layer.max(self.next.unwrap_or(self.last).place.layer)
    }

    /// Whether it can be seen.
    pub fn is_visible(&self) -> bool {
        self.last.visible
    }

    /// Whether it has reached an end.
    pub fn has_arrived(&self) -> bool {
        self.last.markers.has(Marker::End)
    }

    /// Cells walked so far. An animation that is driven by this follows the speed.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    fn stand(&mut self, paths: &Paths, last: Step, next: Option<Step>) {
        (self.last, self.next) = (last, next);
        self.span = [last, next.unwrap_or(last)]
            .map(|step| paths.center(step.place).unwrap_or(self.span[0]));
        if self.layer_key.as_ref() != paths.key_of(last.place.layer) {
            self.layer_key = paths.key_of(last.place.layer).cloned();
        }
    }

    /// Prefers the walker's own layer, so that it does not drop from a bridge to the road below.
    fn nearest_step(&self, paths: &Paths, layer: Option<usize>) -> Option<Step> {
        let cost = |step: &&Step| {
            let other_layer = if Some(step.place.layer) == layer { 0 } else { 2 };
            (step.place.cell - self.last.place.cell).abs().as_i64vec2().element_sum() + other_layer
        };
        paths.route_steps().iter().min_by_key(cost).copied()
    }
}
