//! What `tilewright-play` draws.

use std::{fs, path::Path, process::Command};

use image::RgbImage;
use tilewright_tests::{example_copy, example_levels, skip};

fn player() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tilewright-play"))
}

/// The picture after some frames, or a skip.
fn screenshot(level: Option<&Path>, frames: u32) -> Option<RgbImage> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    let run = player()
        .args(level)
        .arg("--screenshot")
        .arg(&out)
        .arg(format!("--frames={frames}"))
        .output()
        .unwrap();
    let complaints = String::from_utf8_lossy(&run.stderr);
    if complaints.contains("there is no GPU") {
        skip("a GPU");
        return None;
    }
    assert!(run.status.success(), "{complaints}");
    Some(image::open(out).unwrap().into_rgb8())
}

#[test]
fn both_examples_give_one_picture_with_enemies_where_they_belong() {
    let Some(tiled) = screenshot(None, 490) else { return };
    assert!(Some(&tiled) == screenshot(Some(&example_levels().join("meadow.ldtk")), 490).as_ref());

    // The level is drawn at twice its size, 8 pixels from the top.
    let enemy_at = |x: f32, y: f32| {
        let (left, top) = ((x * 32.0) as u32 + 8, (y * 32.0) as u32 + 16);
        let middle = (0..256).map(|pixel| tiled.get_pixel(left + pixel % 16, top + pixel / 16).0);
        middle.filter(|&[red, green, blue]| red > 150 && blue > green.saturating_add(30)).count()
            > 100
    };
    // After 8 1/6 s, the second start's first enemy has gone 24.5 steps: it is on the bridge.
    assert!(
        enemy_at(17.5, 10.0)
            && enemy_at(14.5, 10.0)
            && !enemy_at(16.0, 10.0)
            && !enemy_at(20.5, 10.0)
    );
}

#[test]
fn an_unreadable_level_fails_and_writes_nothing() {
    if screenshot(None, 0).is_none() {
        return;
    }
    let folder = example_copy();
    fs::write(folder.path().join("meadow.tmx"), "<map").unwrap();
    let run = player()
        .current_dir(&folder)
        .args(["meadow.tmx", "--screenshot", "out.png"])
        .output()
        .unwrap();
    assert_eq!((run.status.code(), folder.path().join("out.png").exists()), (Some(1), false));
    assert!(String::from_utf8_lossy(&run.stderr).contains("error[syntax]"));
}

#[test]
fn a_screenshot_cannot_replace_a_level() {
    let folder = example_copy();
    let run = player().current_dir(&folder).args(["--screenshot", "meadow.tmx"]).output().unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(fs::read(folder.path().join("meadow.tmx")).unwrap().starts_with(b"<?xml"));
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_names_the_screenshot() {
    let run = player().env_remove("DISPLAY").output().unwrap();
    let complaints = String::from_utf8_lossy(&run.stderr);
    assert_eq!(run.status.code(), Some(1), "{complaints}");
    assert!(complaints.contains("no display") && complaints.contains("`--screenshot OUT.png`"));
}

#[test]
fn the_built_in_example_is_the_one_in_example_levels() {
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("example")).unwrap().flatten()
    {
        let original = example_levels().join(entry.file_name());
        assert!(
            fs::read(entry.path()).unwrap() == fs::read(&original).unwrap(),
            "copy {original:?} to {:?}",
            entry.path()
        );
    }
}
