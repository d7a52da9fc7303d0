use tilewright_level::{Direction, IVec2, Vec2};
use tilewright_rules::{Crowd, LiveLevel, Paths, WalkEvent, Walker};
use tilewright_tests::sketch;

fn after(layers: &[&str], seconds: f64) -> Walker {
    let paths = Paths::new(&sketch(layers));
    let mut walker = Walker::new(&paths, paths.starts()[0]);
    walker.advance(&paths, 1.0, seconds, |_| {});
    walker
}

fn following(mut walker: Walker, layers: &[&str], seconds: f64) -> Walker {
    let paths = Paths::new(&sketch(layers));
    walker.follow(&paths);
    walker.advance(&paths, 1.0, seconds, |_| {});
    walker
}

/// A cell is given as its column.
fn events(walker: &mut Walker, paths: &Paths, seconds: f64) -> String {
    let mut all = Vec::new();
    walker.advance(paths, 1.0, seconds, |event| {
        all.push(match event {
            WalkEvent::Entered(step) => step.place.cell.x.to_string(),
            WalkEvent::ChangedLayer { from, to } => format!("{from} to {to}"),
            other => format!("{other:?}"),
        });
    });
    all.join(", ")
}

#[test]
fn moves_smoothly_at_each_cells_speed() {
    // 2/3 s onto the fast cell, then 2 s onto the slow one.
    for (seconds, x) in
        [(0.0, 8.0), (1.0 / 3.0, 16.0), (2.0 / 3.0, 24.0), (5.0 / 3.0, 32.0), (19.0 / 6.0, 48.0)]
    {
        let walker = after(&["SFLE"], seconds);
        assert!(
            walker.position().abs_diff_eq(Vec2::new(x, 8.0), 1e-3),
            "{seconds}: {}",
            walker.position()
        );
        assert!((walker.distance() - f64::from(x - 8.0) / 16.0).abs() < 1e-6);
        assert_eq!(walker.facing(), Direction::East);
    }
}

#[test]
fn a_long_frame_skips_no_cell() {
    let paths = Paths::new(&sketch(&["SHU..E", "...HD."]));
    let mut walker = Walker::new(&paths, paths.starts()[0]);
    assert_eq!(
        events(&mut walker, &paths, 1e4),
        "0, 1, Hid, 2, 0 to 1, 3, Appeared, 4, 1 to 0, 5, Arrived"
    );
    assert_eq!(events(&mut walker, &paths, 1e4), "");
}

#[test]
fn senseless_speeds_stand_still() {
    let paths = Paths::new(&sketch(&["S+E"]));
    let mut walker = Walker::new(&paths, paths.starts()[0]);
    for speed in [0.0, -3.0, f32::NAN] {
        walker.advance(&paths, speed, 1.0, |_| {});
    }
    assert_eq!(walker.position(), Vec2::splat(8.0));
}

#[test]
fn is_drawn_above_the_bridge_on_both_ramps() {
    let layers = ["SU..+E", "..+D.."];
    assert_eq!(
        [0.5, 1.5, 2.5, 3.5, 4.5].map(|seconds| after(&layers, seconds).draw_layer()),
        [0, 1, 1, 1, 0]
    );
}

#[test]
fn an_edit_elsewhere_leaves_it_alone() {
    let walker = following(after(&["S+++E"], 1.5), &["S+++. ...+E"], 0.0);
    assert_eq!(walker.position(), Vec2::new(32.0, 8.0));
}

#[test]
fn goes_on_from_the_nearest_cell_when_its_own_is_erased() {
    let walker = following(after(&["S++++E"], 2.25), &["S+..+E .+..+. .++++."], 0.0);
    assert_eq!(walker.position(), Vec2::new(24.0, 8.0));
    let nearly_off = following(after(&["S+++E"], 2.25), &["S+.+E .+++."], 0.0);
    assert_eq!(nearly_off.position(), Vec2::new(44.0, 8.0), "its step still leads on");
}

#[test]
fn waits_while_there_is_no_way() {
    let waiting = following(after(&["S+++E"], 1.5), &["S++.E"], 5.0);
    assert_eq!((waiting.position(), waiting.has_arrived()), (Vec2::new(32.0, 8.0), false));
    assert!(following(waiting, &["S+++E"], 5.0).has_arrived());
}

#[test]
fn appears_when_the_tunnel_around_it_is_erased() {
    let hidden = after(&["SH++HE"], 2.5);
    assert!(!hidden.is_visible());
    assert!(following(hidden, &["S++++E"], 0.0).is_visible());
}

#[test]
fn turns_round_before_a_block_and_waits_between_two() {
    let mut level = LiveLevel::new(&sketch(&["S+++E +...+ +++++"]));
    let mut walker = Walker::new(level.paths(), level.paths().starts()[0]);
    assert_eq!(events(&mut walker, level.paths(), 1.5), "0, 1");
    level.block(0, IVec2::new(3, 0)).unwrap();
    assert_eq!(events(&mut walker, level.paths(), 0.75), "", "it has been on that cell");
    assert_eq!((walker.position().x, walker.facing()), (20.0, Direction::West));
    assert_eq!((walker.distance(), walker.distance_left(level.paths())), (2.25, Some(8.75)));

    level.block(0, IVec2::new(0, 1)).unwrap();
    assert_eq!(
        (events(&mut walker, level.paths(), 9.0).as_str(), walker.position().x),
        ("Stuck", 20.0)
    );
    level.unblock(0, IVec2::new(3, 0)).unwrap();
    assert_eq!(events(&mut walker, level.paths(), 3.25), "Freed, 2, 3, 4, Arrived");
}

#[test]
fn blocks_stay_through_a_reload_that_adds_a_layer() {
    let named = |layers: &[(&str, &str)]| {
        let tmx = tilewright_tests::named_sketch(layers, "")
            .replace(r#"id="1" name="grass""#, r#"id="9" name="grass""#)
            .replace(r#"id="2" name"#, r#"id="1" name"#);
        tilewright_tests::first_level(&tilewright_tests::check(
            tilewright_tests::files_of(&tmx),
            "level.tmx",
        ))
    };
    let mut level = LiveLevel::new(&named(&[("road", "S++E ++++")]));
    level.block("road", IVec2::new(2, 0)).unwrap();
    let mut walker = Walker::new(level.paths(), level.paths().starts()[0]);
    events(&mut walker, level.paths(), 0.5);
    level.reload(&named(&[("grass", "aaaa"), ("road", "S++E ++++")]));
    assert_eq!(events(&mut walker, level.paths(), 9.0), "1, 1, 2, 3, 3, Arrived");
    assert_eq!(walker.layer(), 1);
}

#[test]
fn a_crowd_finds_just_those_in_range() {
    let paths = Paths::new(&sketch(&["S+++++++ .......+ E+++++++"]));
    let mut random = fastrand::Rng::with_seed(1);
    let mut walkers = vec![Walker::new(&paths, paths.starts()[0]); 200];
    walkers.iter_mut().for_each(|walker| walker.advance(&paths, 1.0, random.f64() * 16.0, |_| {}));
    let crowd = Crowd::new(20.0, walkers.iter().enumerate());
    for radius in (0..60).map(|step| step as f32 * 3.0).chain([f32::INFINITY, f32::NAN, -1.0]) {
        let center = Vec2::new(random.f32(), random.f32()) * 160.0 - 20.0;
        let mut found = Vec::from_iter(crowd.within(center, radius).map(|member| member.id));
        found.sort_unstable();
        let plain = (0..200).filter(|&id| walkers[id].position().distance(center) <= radius);
        assert_eq!(found, Vec::from_iter(plain), "{radius}");
    }
}
