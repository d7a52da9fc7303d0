use tilewright_import::{Format, Import, Memory};
use tilewright_level::{IVec2, Role, Tile, UVec2};
use tilewright_rules::{LiveLevel, Paint};
use tilewright_tests::{check, first_level, sheet_png, summary};

use crate::edits::assert_same_cells;

const ROOM: &str = "######\n#5176#\n#..# #\n####\n";

fn read(text: &str) -> Import {
    let tileset = r#"<tileset name="art" tilewidth="32" tileheight="32"><image source="sheet.png"/>
        <tile id="2" type="wall"/><tile id="3"><properties><property name="name" value="Old Oak"/></properties></tile></tileset>"#;
    let files = Memory::default()
        .with("a.txt", text)
        .with("sheet.png", sheet_png())
        .with("art.tsx", tileset);
    check(files.with("tilewright.toml", "[tilesets.sheet]\nnames = { barrel = 7 }"), "a.txt")
}

fn live(text: &str) -> LiveLevel {
    let read = read(text);
    assert_eq!(summary(&read), [""; 0]);
    LiveLevel::new(&first_level(&read))
}

fn roles(live: &LiveLevel, layer: &str, x: i32, y: i32) -> Option<String> {
    Some(
        live.cell(layer, IVec2::new(x, y))?
            .roles()
            .into_iter()
            .map(Role::name)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

/// Each tile that the game draws, as `tileset:id`.
fn shown(live: &LiveLevel, layer: &str, x: i32, y: i32) -> Vec<String> {
    let name = |tile: Tile| {
        format!("{}:{}", live.level().definitions.tilesets[tile.tileset()].name, tile.id())
    };
    let names = live.cell(layer, IVec2::new(x, y)).unwrap().shown().map(name);
    names.map(|name| name.replace("tilewright_tiles:", "")).collect()
}

#[test]
fn without_a_legend_it_has_walls_floor_and_paths_with_art() {
    let live = live(ROOM);
    assert_eq!(live.level().header.cells.size(), IVec2::new(6, 4));
    for (x, y, expected) in [
        (0, 0, Some("wall")),
        (1, 1, Some("path_start")),
        (3, 1, Some("path_fast")),
        (1, 2, Some("floor")),
        (4, 2, Some("")),
        (5, 3, Some("")),
        (6, 0, None),
        (0, -1, None),
        (0, 4, None),
    ] {
        assert_eq!(roles(&live, "ground", x, y).as_deref(), expected, "({x}, {y})");
    }
    assert_eq!(live.paths().route_steps().len(), 4);
    // The eighth case of the blob joins east and south. Then floor, a road's end and the start.
    assert_eq!(
        (shown(&live, "ground", 0, 0), shown(&live, "ground", 1, 1)),
        (vec!["39".into()], ["0", "9", "6"].map(String::from).into())
    );
}

#[test]
fn it_is_the_same_however_it_was_saved() {
    for text in [
        format!("\u{feff}{}", ROOM.replace('\n', "\r\n")),
        ROOM.replace('\n', "\r"),
        format!("\n  \n{ROOM}\n\n \t\n"),
        ROOM.replace('\n', "  \t\n").replace("# #", "#\u{a0}#"),
        ROOM.trim_end().to_owned(),
        format!("# A room.\n\n [ Layer  ground ] \n\n{ROOM}"),
    ] {
        assert_same_cells(live(&text).level(), live(ROOM).level());
    }
}

#[test]
fn layers_stay_aligned_and_bridges_have_no_floor() {
    let live = live("[layer ground]\n.......\n52...16\n\n[layer bridge]\n\n  113\n");
    let layers: Vec<_> = live.paths().route_steps().iter().map(|step| step.place.layer).collect();
    assert_eq!(layers, [0, 0, 1, 1, 1, 0, 0]);
    assert_eq!(shown(&live, "bridge", 3, 1), ["10"]);
}

#[test]
fn a_legend_names_tiles_and_roles() {
    let mut live = live(
        "tilesets = ['art.tsx', 'sheet.png']\n[legend]\nT = ['solid', 'old-oak']\no = 'barrel'\n'≈' = 'water'\n'<' = 'floor'\n\
         [layer a]\n#To≈\n<<<<<<<",
    );
    assert_eq!(live.level().header.cell_size, UVec2::splat(32));
    let row = |live: &LiveLevel| {
        [0, 1, 2, 3]
            .map(|x| format!("{} {:?}", roles(live, "a", x, 0).unwrap(), shown(live, "a", x, 0)))
    };
    assert_eq!(
        row(&live),
        [r#"wall ["art:2"]"#, r#"old_oak solid ["art:3"]"#, r#"barrel ["sheet:7"]"#, "water []"]
    );

    let oak = live.level().definitions.tile_named("OldOak").unwrap();
    for (x, paint) in (0..).zip([
        Paint::role("water"),
        Paint::Value('o'.into()),
        Paint::Tile(oak),
        Paint::role("wall"),
    ]) {
        live.set("a", IVec2::new(x, 0), &paint).unwrap();
    }
    assert_eq!(
        row(&live),
        ["water []", r#"barrel ["sheet:7"]"#, r#" ["art:3"]"#, r#"wall ["art:2"]"#]
    );
}

#[test]
fn faults_name_their_line_and_column() {
    let unknown = read("\n[legend]\n'≈' = 'water'\n[layer top]\n\n5≈1x6\n#x\t#");
    assert_eq!(
        summary(&unknown),
        ["unknown-character a.txt:6 top (3,0)", "unknown-character a.txt:7 top (2,1)"]
    );
    assert!(
        unknown.diagnostics[0]
            .message
            .starts_with("`x` in column 4 is not in the legend (the first of 2")
    );
    for (text, expected) in [
        ("###\n51 6", "path-broken a.txt:2 ground (1,1)"),
        (" \n\n", "syntax a.txt"),
        ("[legend]\nab = 'x'\n[layer a]\n#", "syntax a.txt:2"),
        ("[legend]\nx = 'y'\n###", "syntax a.txt:1"),
        ("\n###\n[layer top]\n#", "syntax a.txt:2"),
        ("\ntilesets = ['gone.png']\n[layer a]\n#", "missing-file a.txt:2"),
        ("#\n<<<<<<< ours\n#\n=======\n.\n>>>>>>> theirs", "merge-conflict a.txt:2"),
    ] {
        assert_eq!(summary(&read(text)), [expected], "{text}");
    }
}

#[test]
fn other_text_files_are_not_taken_for_maps() {
    let is_map = |text: &str| Format::of("a.TXT".as_ref(), text.as_bytes()).is_some();
    assert!([ROOM, "####\n#.x#\n####", "..516", "[layer a]\nxyz"].into_iter().all(is_map));
    assert!(
        !["", "A note.", "1.5 2.25\n3 4", "##################\nrules.tmx\n##################"]
            .into_iter()
            .any(is_map)
    );
}

#[test]
fn built_in_rules_spare_other_art_and_empty_cells() {
    let live = live(
        "tilesets = ['art.tsx']\n[legend]\nT = ['old oak', 'solid']\n'#' = 'stone'\n[layer a]\nTT\nT \n  .",
    );
    assert_eq!((shown(&live, "a", 0, 0), shown(&live, "a", 1, 1)), (vec!["art:3".into()], vec![]));
}

#[test]
fn edits_outlast_new_art_in_the_legend() {
    let map = |floor, wall| {
        format!(
            "tilesets = ['art.tsx', 'sheet.png']\n[legend]\n'.' = '{floor}'\n'#' = '{wall}'\n[layer a]\n.."
        )
    };
    let mut live = live(&map("floor", "barrel"));
    live.set("a", IVec2::ZERO, &Paint::Value('#'.into())).unwrap();
    live.reload(&first_level(&read(&map("barrel", "old oak"))));
    assert_eq!([0, 1].map(|x| shown(&live, "a", x, 0)), [["art:3"], ["sheet:7"]]);
}

#[test]
fn a_background_is_a_colour() {
    let read = |color: &str| {
        let text = format!("\nbackground = '{color}'\n[layer ground]\n#\n");
        check(Memory::default().with("a.txt", text), "a.txt")
    };
    let background = first_level(&read("#8fd0f0")).header.background;
    assert_eq!(background.map(|color| color.to_array()), Some([0x8f, 0xd0, 0xf0, 255]));
    assert_eq!(summary(&read("blue")), ["syntax a.txt:2"]);
}
