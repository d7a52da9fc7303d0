use tilewright_generate::{Dungeon, Materials, Maze, MazeMode, Terrain};

use super::*;

const FORMATS: [&str; 4] = ["tmx", "tmj", "ldtk", "txt"];

/// Command lines that use every option, each with the level that it stands for.
fn cases(seed: u64) -> Vec<(String, Level)> {
    let side = 8 + (seed % 13) as u32;
    let (size, start) = (UVec2::new(side, 9), UVec2::new(3, 2));
    let materials = Materials { scale: Some(2), ..Materials::default() };
    let mode = MazeMode::Corridor;
    let (room_percent, min_room, max_room, loop_percent) = (60, 2, 3, 40);
    let rooms = Dungeon { room_percent, min_room, max_room, loop_percent, ..Dungeon::default() };
    let hills = Terrain { weights: [1, 2, 3, 4], start_height: 2, sky: 0, ..Terrain::default() };
    let cases = [
        ("maze".to_owned(), Maze { seed, ..Maze::default() }.generate()),
        (
            format!("maze --size {side}x9 --start 3,2 --mode corridor --scale 2 --tile-size 32"),
            Maze { seed, size, start, mode, materials, tile_size: 32, track: false }.generate(),
        ),
        (
            format!("dungeon --size {side}x9 --rooms 60 --min-room 2 --max-room 3 --loops 40"),
            Dungeon { seed, size, ..rooms }.generate(),
        ),
        (
            "dungeon --track".to_owned(),
            Dungeon { seed, track: true, ..Dungeon::default() }.generate(),
        ),
        ("terrain".to_owned(), Terrain { seed, ..Terrain::default() }.generate()),
        (
            format!("terrain --size {side}x9 --weights 1,2,3,4 --start-height 2 --sky 0"),
            Terrain { seed, width: side, max_height: 9, ..hills }.generate(),
        ),
    ];
    cases.map(|(words, level)| (format!("{words} --seed {seed}"), level.unwrap())).into()
}

#[test]
fn importing_a_written_file_gives_the_same_level() {
    let folder = TempDir::new().unwrap();
    for (words, made) in [0, 1, 20, u64::MAX].into_iter().flat_map(cases) {
        for format in FORMATS {
            let read = generate(&words, None, &folder.path().join("a").with_extension(format));
            let facts = |level: &Level| {
                (level.header.bounds, level.header.cell_size, roles(level), way(level))
            };
            assert!(facts(&read) == facts(&made), "{words} as {format}");
            assert!(made.header.background.is_none_or(|sky| read.header.background == Some(sky)));
        }
    }
}

#[test]
fn the_editors_take_the_files_and_show_what_the_game_does() {
    let folder = TempDir::new().unwrap();
    for (words, _) in cases(3) {
        let [tmx, tmj, ldtk, txt] = FORMATS.map(|format| {
            let out = folder.path().join("a").with_extension(format);
            generate(&words, None, &out);
            assert_its_editor_takes(&out);
            out
        });
        // LDtk's rules pick their own variants, and Tiled's own picture shows the markers.
        let played = picture(&txt, &["--game"]);
        for file in [tmx, tmj] {
            assert_eq!(mismatch(&picture(&file, &["--game"]), &played), None, "{words}");
        }
        let theirs = picture(&ldtk, &["--game"]);
        let is_near = |(a, b): &(&u8, &u8)| a.abs_diff(**b) < 40;
        let near = theirs.iter().zip(played.iter()).filter(is_near).count();
        assert!(near * 100 > played.len() * 98, "{words}: {near} of {}", played.len());
    }
}

#[test]
fn ldtks_rules_give_each_wall_the_piece_that_the_built_in_ones_do() {
    let folder = TempDir::new().unwrap();
    let [(level, ldtk), (_, txt)] = ["a.ldtk", "a.txt"].map(|name| {
        let out = folder.path().join(name);
        (generate("dungeon --seed 1", None, &out), picture(&out, &["--game"]))
    });
    for [x, y] in walls(&level).into_iter().map(|cell| cell.map(|at| at as u32 * 16)) {
        let [a, b] =
            [&ldtk, &txt].map(|all| image::imageops::crop_imm(all, x, y, 16, 16).to_image());
        assert!(a == b, "at pixel {x},{y}");
    }
}

#[test]
fn autotiling_follows_edits_in_every_format() {
    let folder = TempDir::new().unwrap();
    for format in FORMATS {
        let out = folder.path().join("a").with_extension(format);
        assert_rules_follow_edits(&generate("maze --seed 1", None, &out), "ground");
    }
}

#[test]
fn a_second_run_writes_the_same_and_never_replaces_other_art() {
    let folder = TempDir::new().unwrap();
    let [first, second] = ["a", "b"].map(|name| {
        FORMATS.map(|format| {
            let out = folder.path().join(name).with_extension(format);
            generate("dungeon --seed 9 --size 9x9", None, &out);
            fs::read(out).unwrap()
        })
    });
    assert!(first == second);
    let (art, out) = (folder.path().join("tilewright_tiles.png"), folder.path().join("c.tmx"));
    fs::write(&art, "mine").unwrap();
    let (code, errors) = run("maze --seed 1", None, &out);
    assert!(code == 1 && errors.contains("tilewright_tiles.png"), "{errors}");
    assert!(!out.exists() && fs::read(art).unwrap() == b"mine");
}

#[test]
fn wrong_usage_says_why_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    for (words, name, expected) in [
        ("maze --seed 1", "a.png", "`.tmx` or `.tmj` or `.ldtk` or `.txt`"),
        ("maze --seed 1 --size 0x4", "a.tmx", "0x4 has no room"),
        ("maze --seed 1 --size 12", "a.tmx", "expected 2 whole numbers"),
        ("dungeon --seed 1 --size 99999x99999", "a.tmx", "past the limit"),
        ("terrain --seed 1 --weights 0,0,0,0", "a.txt", "above 0"),
        ("terrain --seed 1 --weights -1,2,3,4", "a.txt", "expected 4 whole numbers"),
        ("maze --seed 1 --wall rock", "a.txt", "--like"),
    ] {
        let (code, errors) = run(words, None, &folder.path().join(name));
        assert!(code == 2 && errors.contains(expected), "{words}: {errors}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
