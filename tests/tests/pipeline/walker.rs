use tilewright_level::{Direction, Vec2};
use tilewright_rules::{Paths, Walker};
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
    let paths = Paths::new(&sketch(&["SH+HE"]));
    let (mut walker, mut seen) = (Walker::new(&paths, paths.starts()[0]), Vec::new());
    walker.advance(&paths, 1000.0, 10.0, |step| seen.push(step.visible));
    assert_eq!(seen, [false, false, true, true]);
    assert!(walker.has_arrived());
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
    let walker = following(after(&["S+++E"], 2.25), &["S+.+E .+++."], 0.0);
    assert_eq!(walker.position(), Vec2::new(24.0, 8.0));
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
