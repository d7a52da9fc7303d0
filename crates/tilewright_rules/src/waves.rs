//! When which enemies set out.

pub(crate) mod written;

use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Departure, Forks, Start};

/// Some enemies of one kind, one after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Wave {
    /// Any name, for the game to choose a sprite and health by.
    pub kind: String,
    /// How many leave each of the wave's starts.
    pub count: u32,
    /// The time between two of them.
    pub interval: Duration,
    /// The time before the first, from the last enemy of the wave before.
    pub delay: Duration,
    /// In cells a second.
    pub speed: f32,
    /// Instead of the start's or the level's rule.
    pub forks: Option<Forks>,
}

impl Wave {
    /// The speed of an enemy for which nobody chose one.
    pub const USUAL_SPEED: f32 = 3.0;
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            kind: String::new(),
            count: 1,
            interval: Duration::from_secs(1),
            delay: Duration::ZERO,
            speed: Self::USUAL_SPEED,
            forks: None,
        }
    }
}

/// A level's waves on one time line. Each start has its own list, or else the level's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// The level's comes first.
    lists: Vec<List>,
    list_of: FxHashMap<Start, usize>,
}

#[derive(Clone, Debug, PartialEq)]
struct List {
    /// Each with its place among all starts.
    starts: Vec<(usize, Start)>,
    waves: Vec<Wave>,
    spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    /// When the wave's first and last enemies leave.
    first: Duration,
    last: Duration,
    /// The enemies of earlier waves.
    before: u64,
}

/// An enemy's turn to set out.
#[derive(Clone, Debug, PartialEq)]
pub struct Due<'a> {
    /// Since the level began.
    pub time: Duration,
    /// Its wave.
    pub wave: &'a Wave,
    /// The wave's place in its start's list, from 1.
    pub wave_number: usize,
    /// For [`Walker::new`](crate::Walker::new).
    pub departure: Departure,
}

impl List {
    fn new(waves: Vec<Wave>) -> Self {
        let (mut last, mut enemies, mut is_first) = (Duration::ZERO, 0, true);
        let span = |wave: &Wave| {
            // A clock that has stopped just after one wave has not yet passed the next.
            let least = Duration::from_nanos(u64::from(!std::mem::take(&mut is_first)));
            let (first, before) = (last.saturating_add(wave.delay.max(least)), enemies);
            last = first.saturating_add(wave.interval.saturating_mul(wave.count.saturating_sub(1)));
            enemies += u64::from(wave.count);
            Span { first, last, before }
        };
        Self { starts: Vec::new(), spans: waves.iter().map(span).collect(), waves }
    }

    /// How many of its waves begin before a time.
    fn begun(&self, time: Duration) -> usize {
        self.spans.partition_point(|span| span.first < time)
    }
}

impl Schedule {
    pub(crate) fn new(
        starts: Vec<Start>,
        shared: Vec<Wave>,
        mut own: FxHashMap<Start, Vec<Wave>>,
    ) -> Self {
        let mut schedule = Self { lists: vec![List::new(shared)], list_of: FxHashMap::default() };
        for (rank, start) in starts.into_iter().enumerate() {
            let list = own.remove(&start).map_or(0, |waves| {
                schedule.lists.push(List::new(waves));
                schedule.lists.len() - 1
            });
            schedule.list_of.insert(start.clone(), list);
            schedule.lists[list].starts.push((rank, start));
        }
        schedule
    }

    /// Whether no start has a wave.
    pub fn is_empty(&self) -> bool {
        self.used().next().is_none()
    }

    /// The waves of one start, in order.
    pub fn of(&self, start: &Start) -> &[Wave] {
        self.list_of.get(start).map_or(&[], |&list| &self.lists[list].waves)
    }

    /// How many enemies it sends in all.
    pub fn enemies(&self) -> u64 {
        let each = |list: &List| list.waves.iter().map(|wave| u64::from(wave.count)).sum::<u64>();
        self.used().fold(0, |sum, list| {
            sum.saturating_add(each(list).saturating_mul(list.starts.len() as u64))
        })
    }

    /// The enemies that leave from one time until just before another, by time and then by start.
    pub fn between(&self, from: Duration, until: Duration) -> Vec<Due<'_>> {
        let mut all = Vec::new();
        for list in self.used() {
            for index in list.spans.partition_point(|span| span.last < from)..list.begun(until) {
                let (wave, span) = (&list.waves[index], list.spans[index]);
                let sent_before = |time: Duration| match time.checked_sub(span.first) {
                    None | Some(Duration::ZERO) => 0,
                    Some(_) if wave.interval.is_zero() => wave.count,
                    Some(time) => {
                        time.as_nanos().div_ceil(wave.interval.as_nanos()).min(wave.count.into())
                            as u32
                    }
                };
                for member in sent_before(from)..sent_before(until) {
                    let time = span.first.saturating_add(wave.interval.saturating_mul(member));
                    all.extend(list.starts.iter().map(|(rank, start)| {
                        let number = span.before + u64::from(member);
                        let departure =
                            Departure { forks: wave.forks, number, ..start.clone().into() };
                        (*rank, Due { time, wave, wave_number: index + 1, departure })
                    }));
                }
            }
        }
        all.sort_by_key(|(rank, due)| (due.time, *rank));
        all.into_iter().map(|(_, due)| due).collect()
    }

    fn used(&self) -> impl Iterator<Item = &List> {
        self.lists.iter().filter(|list| !list.starts.is_empty() && !list.waves.is_empty())
    }

    /// Just after the last enemy has left.
    fn end(&self) -> Duration {
        let last = self.used().filter_map(|list| list.spans.last()).map(|span| span.last).max();
        last.map_or(Duration::ZERO, |last| last.saturating_add(Duration::from_nanos(1)))
    }
}

/// How far a level's waves have got. It is only a time, so it holds for another version of them.
///
/// It stops at the last enemy, so that a wave that the designer adds later is still played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaveClock {
    /// Since the level began. Set it to zero to play the waves again.
    pub elapsed: Duration,
}

/// What a game shows of its waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaveProgress {
    /// The highest [number](Due::wave_number) that has begun at any start, or 0.
    pub wave: usize,
    /// The highest number up to which all waves have been sent at every start, or 0.
    pub sent: usize,
    /// The most waves that any start has.
    pub waves: usize,
    /// Whether a wave that has begun has more enemies to send.
    pub is_sending: bool,
    /// The time until any start's next wave begins.
    pub next_in: Option<Duration>,
}

impl WaveProgress {
    /// Whether all enemies have been sent.
    pub fn is_finished(&self) -> bool {
        !self.is_sending && self.next_in.is_none()
    }
}

impl WaveClock {
    /// Lets time pass. Returns the enemies that set out in it, each with how long ago.
    pub fn tick<'a>(&mut self, schedule: &'a Schedule, time: Duration) -> Vec<(Due<'a>, Duration)> {
        let (from, until) = (self.elapsed, self.elapsed.saturating_add(time));
        self.elapsed = until.min(schedule.end());
        let with_lead = |due: Due<'a>| {
            let lead = until - due.time;
            (due, lead)
        };
        schedule.between(from, until).into_iter().map(with_lead).collect()
    }

    /// Ends the wait for the next wave. It does nothing while enemies are being sent.
    pub fn call_next_wave(&mut self, schedule: &Schedule) {
        if let WaveProgress { is_sending: false, next_in: Some(wait), .. } = self.progress(schedule)
        {
            self.elapsed += wait;
        }
    }

    /// Where the waves stand.
    pub fn progress(&self, schedule: &Schedule) -> WaveProgress {
        let (mut all, mut unsent) = (WaveProgress::default(), usize::MAX);
        for list in schedule.used() {
            let (begun, coming) = list.spans.split_at(list.begun(self.elapsed));
            let sent = list.spans.partition_point(|span| span.last < self.elapsed);
            let next_in = coming.first().map(|span| span.first - self.elapsed);
            all.wave = all.wave.max(begun.len());
            all.waves = all.waves.max(list.waves.len());
            all.is_sending |= sent < begun.len();
            all.next_in = all.next_in.into_iter().chain(next_in).min();
            unsent = if sent < list.waves.len() { unsent.min(sent) } else { unsent };
        }
        WaveProgress { sent: unsent.min(all.waves), ..all }
    }

    /// The time until a wave with this number begins at any start.
    pub fn time_until(&self, schedule: &Schedule, wave: usize) -> Option<Duration> {
        let spans = schedule.used().filter_map(|list| list.spans.get(wave.checked_sub(1)?));
        spans.map(|span| span.first.saturating_sub(self.elapsed)).min()
    }
}
