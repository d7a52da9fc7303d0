//! Random tracks of three layers, beside the plain rules.

use tilewright_level::{CellRect, IVec2, Vec2};
use tilewright_rules::{CutOff, Departure, Forks, Paint, Paths, Place, WalkEvent, Walker};

use crate::plain_track::{PlainTrack, State};

const ALL_FORKS: [Forks; 5] =
    [Forks::Shortest, Forks::Quickest, Forks::Alternate, Forks::Random(3), Forks::First];

fn tracks(seed: u64, count: usize, mut test: impl FnMut(&mut PlainTrack, &mut fastrand::Rng)) {
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..count {
        let mut track = PlainTrack::random(&mut random);
        let places = track.places();
        track.blocked.extend((0..random.usize(..4)).map(|_| places[random.usize(..places.len())]));
        test(&mut track, &mut random);
    }
}

fn places(way: &[State]) -> Vec<Place> {
    way.iter().map(|&(place, _)| place).collect()
}

fn walker(paths: &Paths, start: Place, forks: Forks, number: u64) -> Walker {
    Walker::new(paths, Departure { forks: Some(forks), number, ..start.into() })
}

/// Follows the cells that a walker entered through the plain rules, which refuse any other move.
fn legal_way(track: &PlainTrack, entered: &[Place]) -> Vec<State> {
    let mut way = vec![(entered[0], None)];
    for &place in &entered[1..] {
        let next = track.moves(*way.last().unwrap()).into_iter().find(|next| next.0 == place);
        way.push(next.unwrap_or_else(|| panic!("{entered:?} is no way in {track:#?}")));
    }
    way
}

fn entered(walker: &mut Walker, paths: &Paths, seconds: f64) -> Vec<Place> {
    let mut places = Vec::new();
    walker.advance(paths, 1.0, seconds, |event| {
        if let WalkEvent::Entered(step) = event {
            places.push(step.place);
        }
    });
    places
}

#[test]
fn shortest_and_quickest_routes_are_the_plain_ones() {
    let (mut long, mut teleported, mut differing) = (0, 0, 0);
    tracks(7, 220, |track, _| {
        let level = track.live();
        for &start in level.paths().starts() {
            let [shortest, quickest] = [PlainTrack::cost, PlainTrack::time]
                .map(|weight| track.way_to_an_end((start, None), weight));
            for (forks, way) in [(Forks::Shortest, &shortest), (Forks::Quickest, &quickest)] {
                let route = level.paths().route_of(start, forks, 0).map(|step| step.place);
                assert_eq!(Vec::from_iter(route), places(way), "{forks} in {track:#?}");
            }
            long += usize::from(shortest.len() > 8);
            teleported += usize::from(shortest.iter().skip(1).any(|(_, from)| from.is_none()));
            differing += usize::from(shortest != quickest);
        }
    });
    assert!(
        long > 30 && teleported > 20 && differing > 10,
        "too easy: {long} {teleported} {differing}"
    );
}

#[test]
fn walkers_agree_with_the_plain_rules_at_any_time_step() {
    tracks(8, 60, |track, random| {
        let paths = track.live().paths().clone();
        let starts = paths.starts().iter().filter(|&&start| paths.reaches_end(start));
        for (&start, forks) in starts.flat_map(|start| ALL_FORKS.map(|forks| (start, forks))) {
            let mut walker = walker(&paths, start, forks, random.u64(..9));
            let cells = entered(&mut walker.clone(), &paths, 1e6);
            let way = legal_way(track, &cells);
            assert_eq!(track.at(*cells.last().unwrap()), 'E', "{forks} in {track:#?}");
            let steps = || way.iter().filter(|(_, from)| from.is_some());
            let total = steps().map(|&(place, _)| f64::from(track.time(place)) / 6.0).sum::<f64>();
            assert_eq!(walker.distance_left(&paths), Some(steps().count() as f64));

            let (mut walked, mut seen, longest) =
                (0.0, Vec::new(), [0.05, 1.0, 9.0][random.usize(..3)]);
            while walked < total + 0.1 {
                let (speed, seconds) =
                    (random.f32() * f32::from(random.u8(..3)), random.f64() * longest);
                let foreseen = walker.position_after(&paths, speed, seconds);
                walker.advance(&paths, speed, seconds, |event| {
                    if let WalkEvent::Entered(step) = event {
                        seen.push(step.place);
                    }
                });
                walked += f64::from(speed) * seconds;
                let ([x, y], visible) = track.after(&way, walked);
                assert!(
                    walker.position().abs_diff_eq(Vec2::new(x as f32, y as f32), 1e-3),
                    "{track:#?}"
                );
                assert_eq!((walker.is_visible(), walker.position()), (visible, foreseen));
                assert!(
                    (walker.time_left(&paths, 2.0).unwrap() - (total - walked).max(0.0) / 2.0)
                        .abs()
                        < 1e-6
                );
            }
            assert_eq!(seen, cells);
        }
    });
}

#[test]
fn the_quickest_way_between_two_cells_is_the_plain_one() {
    let mut found = 0;
    tracks(9, 100, |track, random| {
        let (level, all) = (track.live(), track.places());
        for _ in 0..8 {
            let [from, to] = [0, 0].map(|_| all[random.usize(..all.len())]);
            let plain =
                places(&track.best_way((from, None), |place| place == to, PlainTrack::time));
            let way = level.paths().quickest_way(from, to).unwrap_or_default();
            assert_eq!(Vec::from_iter(way.iter().map(|step| step.place)), plain, "{track:#?}");
            found += usize::from(plain.len() > 5);
        }
    });
    assert!(found > 100, "too easy: {found}");
}

#[test]
fn asking_before_a_block_foretells_it() {
    let mut answers = [0; 3];
    tracks(10, 250, |track, random| {
        let mut level = track.live();
        let starts = level.paths().starts().to_vec();
        let mut walkers = Vec::from_iter(
            starts
                .iter()
                .map(|&start| walker(level.paths(), start, ALL_FORKS[random.usize(..5)], 1)),
        );
        for _ in 0..8 {
            walkers
                .iter_mut()
                .for_each(|walker| walker.advance(level.paths(), 1.0, random.f64(), |_| {}));
            let (layer, corner) =
                (random.usize(..3), IVec2::new(random.i32(0..7), random.i32(0..7)));
            let area = CellRect::new(corner, IVec2::splat(random.i32(1..=2)));
            let answer = level.would_cut_off(layer, area, &walkers).unwrap();

            let has_way = |track: &PlainTrack, start| {
                !track.blocked.contains(&start)
                    && !track.way_to_an_end((start, None), PlainTrack::cost).is_empty()
            };
            let served =
                Vec::from_iter(starts.iter().copied().filter(|&start| has_way(track, start)));
            track.blocked.extend(area.cells().map(|cell| Place { layer, cell }));
            level.block(layer, area).unwrap();
            let mut expected =
                served.into_iter().find(|&start| !has_way(track, start)).map(CutOff::Start);
            for walker in &mut walkers {
                let (was_stuck, place, pixel) =
                    (walker.is_stuck(), walker.last_step().place, walker.position());
                walker.follow(level.paths());
                assert!(
                    walker.position().abs_diff_eq(pixel, 1e-3),
                    "a block moved it in {track:#?}"
                );
                expected =
                    expected.or((walker.is_stuck() && !was_stuck).then_some(CutOff::Walker(place)));
            }
            assert_eq!(answer, expected, "{layer} {area:?} in {track:#?}");
            answers[answer.map_or(0, |cut| 1 + usize::from(matches!(cut, CutOff::Walker(_))))] += 1;
        }
    });
    assert!(answers.iter().all(|&count| count > 3), "too easy: {answers:?}");
}

#[test]
fn after_any_changes_a_walker_arrives_or_has_no_way_and_a_saved_one_does_the_same() {
    let paints = ["path", "path_up", "path_down", "path_hide", "path_end", "path_teleport", "mud"]
        .map(Paint::role);
    let mut outcomes = [0; 2];
    tracks(11, 120, |track, random| {
        let mut level = track.live();
        let Some(&start) = level.paths().starts().first() else { return };
        let mut walker = walker(level.paths(), start, ALL_FORKS[random.usize(..5)], 1);
        for _ in 0..12 {
            walker.advance(level.paths(), 1.0, random.f64() * 0.7, |_| {});
            let Place { layer, cell } = walker.last_step().place;
            let cell = cell + IVec2::new(random.i32(-1..=1), random.i32(-1..=1));
            match random.u8(..6) {
                0 => level.block(layer, cell).unwrap(),
                1 => level.unblock(layer, cell).unwrap(),
                2 | 3 => _ = level.set(layer, cell, &Paint::Erase).unwrap(),
                _ => _ = level.set(layer, cell, &paints[random.usize(..paints.len())]).unwrap(),
            }
            walker.advance(level.paths(), 1.0, random.f64() * 0.3, |_| {});

            let mut saved: Walker =
                serde_json::from_str(&serde_json::to_string(&walker).unwrap()).unwrap();
            let mut loaded = track.live();
            loaded.restore(
                &serde_json::from_str(&serde_json::to_string(&level.edits()).unwrap()).unwrap(),
            );
            let mut own = walker.clone();
            assert_eq!(
                entered(&mut saved, loaded.paths(), 1e6),
                entered(&mut own, level.paths(), 1e6),
                "{track:#?}"
            );
            assert!(own.has_arrived() != own.is_stuck() && own.is_stuck() == walker.is_stuck());
            assert!(
                !own.is_stuck() || !level.paths().reaches_end(own.last_step().place),
                "{track:#?}"
            );
            outcomes[usize::from(own.is_stuck())] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 100), "too easy: {outcomes:?}");
}
