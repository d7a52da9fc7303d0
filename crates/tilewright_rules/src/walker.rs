//! One enemy on its way.

mod line;
mod track;

use std::sync::OnceLock;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tilewright_level::{Direction, Marker};

use self::{line::OnLine, track::OnTrack};
use crate::{Departure, Paths, Patrol, Start, Step};

/// Anything below 0, and NaN, counts as 0. A patrol never ends, so a step of time has to.
#[inline]
fn sane(speed: f32) -> f64 {
    const TOP_SPEED: f32 = 1e6;
    f64::from(if speed > 0.0 { speed.min(TOP_SPEED) } else { 0.0 })
}

/// Something that happened to a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WalkEvent {
    /// It reached the middle of a cell, or a corner of its line. The first one counts too.
    Entered(Step),
    /// It is on another [layer](Walker::layer).
    ChangedLayer {
        /// The one before.
        from: usize,
        /// The one now.
        to: usize,
    },
    /// It can no longer be seen.
    Hid,
    /// It can be seen again.
    Appeared,
    /// It has no way to an end, and waits.
    Stuck,
    /// It has a way again.
    Freed,
    /// It reached an end.
    Arrived,
}

/// One enemy on its way along the track or a line. The result does not depend on how time is cut
/// into frames. It can be saved in any `serde` format, and the default one stands nowhere.
///
/// Each call takes the level's current [`Paths`], and the walker finds its way again if they have
/// changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Walker {
    /// Of the paths that it last saw.
    #[serde(skip)]
    version: u64,
    /// The pixel where its leg begins, and its pixels a second at one cell a second.
    origin: Vec2,
    velocity: Vec2,
    /// How much of the leg it has walked, and all of it, in seconds at one cell a second.
    walked: f64,
    duration: f64,
    heading: Vec2,
    layer: u32,
    draw_layer: u32,
    visible: bool,
    /// It has a way on, and nothing to tell.
    is_quiet: bool,
    /// Apart, because most ticks need only the fields above.
    journey: Box<Journey>,
}

/// In this order, so that no field that a step needs lies far from one that is read ahead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[repr(C)]
struct Journey {
    told: Told,
    waiting: bool,
    facing: Option<Direction>,
    course: Course,
    last: Step,
    next: Option<Step>,
    /// Its arrival at an end, once that was asked for.
    #[serde(skip)]
    finish: OnceLock<Option<Box<Step>>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Course {
    #[default]
    Nowhere,
    Track(OnTrack),
    Line(OnLine),
}

/// What the events so far have said.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Told {
    has_entry_to_tell: bool,
    layer: u32,
    hidden: bool,
    waiting: bool,
    arrived: bool,
}

/// How a walker goes on after the paths have changed.
enum Resumption {
    /// On the same leg, as far along as it was.
    Onward(Step, Option<Step>),
    /// From a cell or a point where it now stands.
    From(Step),
    /// Back to the middle of this cell.
    Back(Step),
    /// Not at all for now, on a leg whose layers may have other numbers.
    Waiting(Step, Option<Step>),
}

impl Walker {
    /// A walker that has just appeared. It waits if there is no way from there.
    pub fn new(paths: &Paths, departure: impl Into<Departure>) -> Self {
        let Departure { start, forks, patrol, number } = departure.into();
        let (course, first) = match start {
            Start::Cell(place) => {
                (Course::Track(OnTrack::new(paths, place, forks, number)), paths.first_step(place))
            }
            Start::Line(key) => {
                let course = OnLine::new(key, patrol);
                let first = course.first(paths);
                (Course::Line(course), first)
            }
        };
        let told =
            Told { has_entry_to_tell: true, layer: first.place.layer as u32, ..Told::default() };
        let journey = Box::new(Journey { course, told, ..Journey::default() });
        let mut walker =
            Self { version: paths.version, heading: Vec2::Y, journey, ..Self::default() };
        walker.stand(paths, first);
        walker
    }

    /// Walks for `seconds` at `speed` cells a second, and calls `tell` for all that happens.
    pub fn advance(
        &mut self,
        paths: &Paths,
        speed: f32,
        mut seconds: f64,
        mut tell: impl FnMut(WalkEvent),
    ) {
        while let Some(event) = self.next_event(paths, speed, &mut seconds) {
            tell(event);
        }
    }

    /// Walks until something happens or the time is up, and takes the time that it used from
    /// `seconds`. So a cell's effect can change the speed or the paths for the rest of a tick.
    #[inline]
    pub fn next_event(
        &mut self,
        paths: &Paths,
        speed: f32,
        seconds: &mut f64,
    ) -> Option<WalkEvent> {
        if self.try_stride(paths, speed, *seconds) {
            *seconds = 0.0;
            return None;
        }
        self.pass_corner(paths, sane(speed), seconds)
    }

    /// Walks for `seconds` if nothing happens in them, and says whether it did. It reads little
    /// memory, so a loop over very many walkers can leave the rest for [`Walker::next_event`].
    #[inline]
    #[doc(hidden)]
    pub fn try_stride(&mut self, paths: &Paths, speed: f32, seconds: f64) -> bool {
        let walked = self.walked + (sane(speed) * seconds).max(0.0);
        let is_uneventful =
            self.is_quiet && self.version == paths.version && walked < self.duration;
        if is_uneventful {
            self.walked = walked;
        }
        is_uneventful
    }

    /// Has the processor fetch the rest of it. Doing so for a few dozen in a row, before
    /// [`Walker::next_event`], makes their waits for memory overlap.
    #[inline]
    #[doc(hidden)]
    pub fn read_ahead(&self) {
        let Journey { course, last, next, told, .. } = &*self.journey;
        // A field from each of its lines of memory.
        std::hint::black_box((told.layer, *last, *next, matches!(course, Course::Track(_))));
    }

    /// As [`Walker::read_ahead`] and after it, for the part of the paths that it comes to.
    #[inline]
    #[doc(hidden)]
    pub fn read_way_ahead(&self, paths: &Paths) {
        self.journey.next.iter().for_each(|next| paths.read_ahead(next.place));
    }

    fn pass_corner(&mut self, paths: &Paths, speed: f64, seconds: &mut f64) -> Option<WalkEvent> {
        self.follow(paths);
        loop {
            if let Some(event) = self.take_news() {
                return Some(event);
            }
            let (effort, rest) = ((speed * *seconds).max(0.0), self.duration - self.walked);
            let onward = self.journey.next.filter(|_| !self.journey.waiting);
            self.is_quiet = onward.is_some();
            let Some(next) = onward.filter(|_| self.walked + effort >= self.duration) else {
                self.walked += if self.is_quiet { effort } else { 0.0 };
                *seconds = 0.0;
                return None;
            };
            if rest > 0.0 {
                *seconds = (*seconds - rest / speed).max(0.0);
            }
            self.journey.told.has_entry_to_tell = !self.is_turning_back();
            self.stand(paths, next);
        }
    }

    fn take_news(&mut self) -> Option<WalkEvent> {
        use std::mem::{replace, take};
        let arrived = self.has_arrived();
        let Journey { told, last, waiting, .. } = &mut *self.journey;
        let from = told.layer as usize;
        Some(if take(&mut told.has_entry_to_tell) {
            WalkEvent::Entered(*last)
        } else if replace(&mut told.layer, self.layer) != self.layer {
            WalkEvent::ChangedLayer { from, to: self.layer as usize }
        } else if replace(&mut told.hidden, !self.visible) == self.visible && self.version != 0 {
            if self.visible { WalkEvent::Appeared } else { WalkEvent::Hid }
        } else if replace(&mut told.waiting, *waiting) != *waiting {
            if *waiting { WalkEvent::Stuck } else { WalkEvent::Freed }
        } else if replace(&mut told.arrived, arrived) != arrived {
            WalkEvent::Arrived
        } else {
            return None;
        })
    }

    /// Finds its way again if the paths have changed: undisturbed while its step leads to an end,
    /// or turning round where that has become shorter. If its cell is gone, it goes on from the
    /// nearest one between a start and an end. With no way on, it waits where it is.
    #[doc(hidden)]
    pub fn follow(&mut self, paths: &Paths) {
        if self.version == paths.version || self.has_arrived() {
            return;
        }
        let (here, share) = (self.here(), self.share());
        let Journey { course, last, next, finish, told, .. } = &mut *self.journey;
        let resumption = match course {
            Course::Nowhere => return,
            Course::Track(track) => {
                track.resume(paths, last, next.as_ref(), share, &mut told.layer)
            }
            Course::Line(line) => line.resume(paths, last, next.as_ref(), here, &mut told.layer),
        };
        (self.version, *finish) = (paths.version, OnceLock::new());
        let odometers = |step| Step { time: here.time, distance: here.distance, ..step };
        match resumption {
            Resumption::From(step) => self.stand(paths, odometers(step)),
            Resumption::Back(cell) => {
                let back = self.here_to(cell);
                self.set_leg(paths, Step { pixel: here.pixel, ..odometers(cell) }, Some(back), 0.0);
            }
            Resumption::Onward(last, next) => self.set_leg(paths, last, next, share),
            Resumption::Waiting(last, next) => {
                self.set_leg(paths, last, next, share);
                self.journey.waiting = true;
            }
        }
    }

    /// The last cell or corner that it arrived on.
    pub fn last_step(&self) -> &Step {
        &self.journey.last
    }

    /// Where it is, in the level's pixels.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.origin + self.velocity * self.walked as f32
    }

    /// The way that it is going, or last went, in pixels and of length 1.
    pub fn heading(&self) -> Vec2 {
        self.heading
    }

    /// Its heading as one of four rows of a sprite sheet. Diamonds go by their cells' own axes.
    pub fn facing(&self) -> Direction {
        self.journey.facing.unwrap_or_else(|| Direction::nearest_to(self.heading))
    }

    /// The place in the level's layers of the one that it is on. A ramp changes it on arrival.
    pub fn layer(&self) -> usize {
        self.layer as usize
    }

    /// The layer to draw it above. On a ramp that is the higher of the two, so that it walks off a
    /// bridge and not through it.
    pub fn draw_layer(&self) -> usize {
        self.draw_layer as usize
    }

    /// Whether it can be seen.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Whether it has reached an end.
    pub fn has_arrived(&self) -> bool {
        self.journey.last.markers.has(Marker::End) && self.journey.next.is_none()
    }

    /// Whether it stands still because it has no way to an end.
    pub fn is_stuck(&self) -> bool {
        self.journey.waiting
    }

    /// Cells walked so far. An animation that is driven by this follows the speed.
    pub fn distance(&self) -> f64 {
        self.here().distance
    }

    /// Its arrival at an end, if the paths stay as they are. Absent while it is stuck, and on a
    /// patrol. The first call after a change walks the whole way, and later ones cost nothing.
    pub fn destination(&self, paths: &Paths) -> Option<Step> {
        self.on(paths, |walker| {
            let Journey { course, last, next, waiting, finish, .. } = &*walker.journey;
            let finish = finish.get_or_init(|| {
                let mut course = course.clone();
                let first = (!*waiting && course.can_end(paths)).then_some(next.unwrap_or(*last));
                std::iter::successors(first, |step| course.next(paths, step)).last().map(Box::new)
            });
            finish.as_deref().copied()
        })
    }

    /// Cells to its [destination](Walker::destination), on the way that it will take.
    pub fn distance_left(&self, paths: &Paths) -> Option<f64> {
        self.left(paths, |step| step.distance)
    }

    /// Seconds to its [destination](Walker::destination) at a speed, with the factors of the cells
    /// on its way. It is infinite at a speed of 0.
    pub fn time_left(&self, paths: &Paths, speed: f32) -> Option<f64> {
        let left = self.left(paths, |step| step.time)?;
        Some(if left > 0.0 { left / f64::from(speed.max(0.0)) } else { 0.0 })
    }

    /// Where it will be after some seconds at a speed, round corners and through forks.
    pub fn position_after(&self, paths: &Paths, speed: f32, seconds: f64) -> Vec2 {
        let mut twin = self.clone();
        let is_endless = !self.journey.course.can_end(paths) && seconds.is_infinite();
        twin.advance(paths, speed, if is_endless { 0.0 } else { seconds }, |_| {});
        twin.position()
    }

    /// Its last and next cells on these paths, unless it is on a line or has arrived.
    pub(crate) fn leg_on_track(&self, paths: &Paths) -> Option<(Step, Option<Step>)> {
        let is_on_track = matches!(self.journey.course, Course::Track(_)) && !self.has_arrived();
        is_on_track.then(|| self.on(paths, |walker| (walker.journey.last, walker.journey.next)))
    }

    /// Asks it a question as it will be once it has followed the paths.
    fn on<T>(&self, paths: &Paths, ask: impl FnOnce(&Self) -> T) -> T {
        if self.version == paths.version {
            return ask(self);
        }
        let mut twin = self.clone();
        twin.follow(paths);
        ask(&twin)
    }

    fn left(&self, paths: &Paths, odometer: fn(&Step) -> f64) -> Option<f64> {
        self.on(paths, |walker| {
            Some((odometer(&walker.destination(paths)?) - odometer(&walker.here())).max(0.0))
        })
    }

    /// How much of its leg is behind it, from 0 to 1.
    #[inline]
    fn share(&self) -> f64 {
        if self.duration > 0.0 { self.walked / self.duration } else { 0.0 }
    }

    /// Its last step, moved on to where it is now.
    fn here(&self) -> Step {
        let Journey { last, next, .. } = &*self.journey;
        let leg = next.map_or(0.0, |next| next.distance - last.distance);
        let (time, distance) = (last.time + self.walked, last.distance + leg * self.share());
        Step { pixel: self.position(), time, distance, ..*last }
    }

    /// The arrival on its last cell if it turned round now.
    fn here_to(&self, cell: Step) -> Step {
        let (here, last) = (self.here(), &self.journey.last);
        let (time, distance) = (2.0 * here.time - last.time, 2.0 * here.distance - last.distance);
        Step { arrival: None, time, distance, ..cell }
    }

    fn is_turning_back(&self) -> bool {
        let Journey { course, last, next, .. } = &*self.journey;
        matches!(course, Course::Track(_)) && next.is_some_and(|next| next.place == last.place)
    }

    fn stand(&mut self, paths: &Paths, last: Step) {
        let next = self.journey.course.next(paths, &last);
        self.set_leg(paths, last, next, 0.0);
    }

    fn set_leg(&mut self, paths: &Paths, last: Step, next: Option<Step>, share: f64) {
        let to = next.unwrap_or(last);
        self.duration = to.time - last.time;
        self.walked = self.duration * share;

        // Until a teleport has taken it, it is on the teleport's own layer.
        let on = if self.duration > 0.0 { to } else { last };
        (self.layer, self.draw_layer) =
            (on.place.layer as u32, on.place.layer.max(last.place.layer) as u32);
        (self.visible, self.is_quiet) = (last.visible, false);
        let seconds = (self.duration as f32).max(f32::MIN_POSITIVE);
        (self.origin, self.velocity) = (last.pixel, (on.pixel - last.pixel) / seconds);

        let journey = &mut *self.journey;
        if let Some(heading) = (on.pixel - last.pixel).try_normalize() {
            let side = on.arrival.filter(|_| paths.sides() == 4);
            journey.facing = side.and_then(|side| Direction::ALL.get(usize::from(side.0)).copied());
            self.heading = heading;
        }
        if let Course::Track(track) = &mut journey.course {
            track.note_leg(paths, &last, next.as_ref());
        }
        (journey.last, journey.next) = (last, next);
        journey.waiting = next.is_none() && !last.markers.has(Marker::End);
    }
}

impl Course {
    #[inline]
    fn next(&mut self, paths: &Paths, last: &Step) -> Option<Step> {
        match self {
            Self::Nowhere => None,
            Self::Track(track) => track.next(paths, last),
            Self::Line(line) => line.next(paths, last),
        }
    }

    fn can_end(&self, paths: &Paths) -> bool {
        match self {
            Self::Nowhere => false,
            Self::Track(_) => true,
            Self::Line(line) => line.patrol(paths) == Patrol::Once,
        }
    }
}
