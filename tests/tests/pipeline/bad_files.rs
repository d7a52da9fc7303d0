use std::{ffi::OsString, fs, io, path::Path, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD};
use tilewright_import::{Disk, Files, Memory};
use tilewright_tests::{check, example_levels, files_of, sheet_png, sketch_tmx, summary};

use crate::tmx::{TILESET, map, with_data, zlib};

#[test]
fn each_fault_has_its_code_and_place() {
    let csv = |cells: &str| with_data(&format!("<data encoding=\"csv\">\n{cells}\n</data>"));
    let bomb = STANDARD.encode(zlib(&vec![0; 50 << 20]));
    let object = |attributes: &str| {
        map(&format!("{TILESET}<objectgroup name=\"o\">\n<object {attributes}/></objectgroup>"))
    };
    for (tmx, expected) in [
        (String::new(), "syntax level.tmx:1"),
        ("<html/>".to_owned(), "syntax level.tmx:1"),
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "unreadable-file level.tmx"),
        (csv("1,1,\n<<<<<<< HEAD\n1,1"), "merge-conflict level.tmx:4"),
        (map("<<<<<<< HEAD\n<group/>\n=======\n<group/>\n>>>>>>> b"), "merge-conflict level.tmx:2"),
        (csv("1,1,\n1,x"), "syntax level.tmx:4 art"),
        (csv("1,1,\n1,4294967296"), "syntax level.tmx:4 art"),
        (csv("1,1,\n1"), "wrong-cell-count level.tmx:4 art"),
        (csv("1,1,1,\n1,1"), "wrong-cell-count level.tmx:3 art"),
        (csv("1,1,\n1,65"), "tile-out-of-range level.tmx:4 art (1,1)"),
        (csv("1,0,\n0,0").replace(TILESET, ""), "tile-out-of-range level.tmx:3 art (0,0)"),
        (
            with_data(&format!(r#"<data encoding="base64" compression="zlib">{bomb}</data>"#)),
            "wrong-cell-count level.tmx:2 art",
        ),
        (
            with_data(r#"<data encoding="base64" compression="lzma">AAAA</data>"#),
            "syntax level.tmx:2",
        ),
        (
            csv("1")
                .replace(r#"art" width="2" height="2""#, r#"art" width="99999" height="99999""#),
            "over-limit level.tmx:2",
        ),
        (map(&TILESET.replace("</tileset>", "\n<tile id='0'><animation><frame tileid='64' duration='1'/></animation></tile></tileset>")), "tile-out-of-range level.tmx:3"),
 (map(r#"<properties><property name="f" type="file" value="SHEET.png"/></properties>"#), "wrong-case level.tmx:2"),
 (csv(r#"<chunk x="0" y="0" width="2000000000" height="1">1</chunk>"#), "over-limit level.tmx:3"),
 (map(&"<group>".repeat(5000)), "over-limit level.tmx:2"),
        (map("").replace(r#"tileheight="16""#, r#"tileheight="0""#), "syntax level.tmx:1"),
        (object(r#"width="NaN""#), "syntax level.tmx:3"),
        (object(r#"x="left""#), "syntax level.tmx:3"),
        (object(r#"gid="70" x="20" y="5""#), "tile-out-of-range level.tmx:3 o (1,0)"),
        (object(r#"template="gone.tx""#), "missing-file level.tmx:3"),
        (object(r#"id="1" name="a"/><object id="1""#), "duplicate-id level.tmx:3 o (0,0)"),
        (map(r#"<tileset firstgid="1" source="gone.tsx"/>"#), "missing-file level.tmx:2"),
        (csv("1,1,\n1,1").replace("sheet.png", "gone.png"), "missing-file level.tmx:2"),
        (map(&TILESET.replace("sheet.png", "Sheet.PNG")), "wrong-case level.tmx:2"),
        (
            map(&TILESET.replace(".png\"", r#".png" width="64" height="128""#)),
            "stale-image-size level.tmx:2",
        ),
        (
            map(r#"<properties><property name="f" type="file" value="x.lua"/></properties>"#),
            "dangling-file-property level.tmx:2",
        ),
    ] {
        assert_eq!(
            summary(&check(files_of(&tmx), "level.tmx")),
            [expected],
            "{}",
            &tmx[..tmx.len().min(400)]
        );
    }
}

#[test]
fn a_fault_in_another_file_names_that_file() {
    let tmx = map(
        r#"<tileset firstgid="1" source="a.tsx"/><objectgroup><object template="a.tx"/></objectgroup>"#,
    );
    let bad_tileset =
        "<tileset tilewidth='1' tileheight='1'>\n\n<tile id='0' probability='often'/></tileset>";
    let files = files_of(&tmx)
        .with("a.tsx", bad_tileset)
        .with("a.tx", "<template>\n<object rotation='left'/></template>");
    assert_eq!(summary(&check(files, "level.tmx")), ["syntax a.tsx:3", "syntax a.tx:2"]);
}

#[test]
fn a_huge_tile_count_is_ignored_as_in_tiled() {
    let tmx = sketch_tmx(&["a"]).replace(r#"tilecount="64""#, r#"tilecount="4000000000""#);
    assert_eq!(summary(&check(files_of(&tmx), "level.tmx")), [""; 0]);
}

#[test]
fn a_half_written_image_is_an_error() {
    let png = sheet_png();
    for bytes in [&png[..0], &png[..png.len() / 2]] {
        assert_eq!(
            summary(&check(files_of(&sketch_tmx(&["a"])).with("sheet.png", bytes), "level.tmx")),
            ["bad-image level.tmx:2"]
        );
    }
}

#[test]
fn a_missing_marker_tileset_is_one_fault() {
    let tmx = sketch_tmx(&["S+E"])
        .replace("<tileset firstgid=\"1\"", "<tileset source=\"gone.tsx\" firstgid=\"1\"");
    assert_eq!(summary(&check(files_of(&tmx), "level.tmx")), ["missing-file level.tmx:2"]);
}

#[test]
fn a_map_cut_anywhere_is_an_error() {
    let tmx = sketch_tmx(&["S+E"]);
    for end in 0..tmx.trim_end().len() - 1 {
        assert!(
            check(files_of(&tmx[..end]), "level.tmx")
                .diagnostics
                .iter()
                .any(|fault| fault.is_error()),
            "{end}"
        );
    }
}

/// Either outcome is fine, as long as a file that gives no level says why.
#[test]
fn extreme_numbers_never_panic() {
    const NUMBERS: [&str; 9] =
        ["0", "-1", "1", "65535", "2147483647", "-2147483648", "4294967295", "1e30", "0.5"];
    let mut random = fastrand::Rng::with_seed(11);
    let entries =
        fs::read_dir(example_levels()).unwrap().flatten().filter(|entry| entry.path().is_file());
    let files = entries.fold(Memory::default(), |files, entry| {
        files.with(entry.file_name(), fs::read(entry.path()).unwrap())
    });
    for (edited, level) in
        [("meadow.tmx", "meadow.tmx"), ("towers.tsx", "meadow.tmx"), ("meadow.ldtk", "meadow.ldtk")]
    {
        let text = fs::read_to_string(example_levels().join(edited)).unwrap();
        let after_name = |at: usize| text[..at].ends_with("=\"") || text[..at].ends_with("\": ");
        let numbers: Vec<_> = text
            .match_indices(|c: char| c.is_ascii_digit())
            .map(|(at, _)| at)
            .filter(|&at| after_name(at))
            .collect();
        for _ in 0..150 {
            let start = numbers[random.usize(..numbers.len().min(500))];
            let end = start + text[start..].find(|c: char| !c.is_ascii_digit()).unwrap();
            let mutant =
                [&text[..start], NUMBERS[random.usize(..NUMBERS.len())], &text[end..]].concat();
            let read = check(files.clone().with(edited, mutant), level);
            let loaded = read
                .project
                .iter()
                .flat_map(|project| project.levels())
                .inspect(|level| crate::drawing::paint_corner(level))
                .count();
            assert!(loaded == 1 || read.diagnostics.iter().any(|fault| fault.is_error()));
        }
    }
}

#[test]
fn what_cannot_be_drawn_faithfully_gets_a_located_warning() {
    let text = |attributes: &str, words: &str| {
        map(&format!("<objectgroup name='o'>\n<object {attributes}>{words}</object></objectgroup>"))
    };
    let tall = with_data(r#"<data encoding="csv">0,1,0,0</data>"#)
        .replace(r#""16"><image source="sheet"#, r#""4100"><image source="tall"#);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(16, 4100).write_to(&mut png, image::ImageFormat::Png).unwrap();
    for (tmx, expected) in [
        (map("<objectgroup name='o' mode='multiply'/>"), "unsupported level.tmx:2 o"),
        (
            text("width='9' height='9'", "<text fontfamily='Papyrus'>a</text>"),
            "unsupported level.tmx:3 o (0,0)",
        ),
        (text("width='9' height='9'", "<text>\u{6f22}</text>"), "unsupported level.tmx:3 o (0,0)"),
        (
            text("width='5000' height='5000'", "<text>a</text>"),
            "unsupported level.tmx:3 o (156,156)",
        ),
        (tall, "unsupported level.tmx:2 art (1,0)"),
    ] {
        assert_eq!(
            summary(&check(files_of(&tmx).with("tall.png", png.get_ref().clone()), "level.tmx")),
            [expected]
        );
    }
}

/// Opens a file in any letter case, as Windows and macOS do.
struct CaseBlind(Memory);

impl Files for CaseBlind {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path.as_os_str().to_ascii_lowercase().as_ref()).await
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        self.0.list(folder.as_os_str().to_ascii_lowercase().as_ref()).await
    }
}

#[test]
fn wrong_case_is_found_where_the_file_opens() {
    for (name, faults) in [("art/sheet.png", 0), ("art/Sheet.png", 1), ("Art/sheet.png", 1)] {
        let files = files_of(&sketch_tmx(&["a"]).replace("sheet.png", name));
        let read = check(CaseBlind(files.with("art/sheet.png", sheet_png())), "level.tmx");
        assert_eq!(summary(&read), vec!["wrong-case level.tmx:2"; faults], "{name}");
    }
}

#[test]
fn one_disk_reads_what_levels_share_once() {
    let folder = tilewright_tests::example_copy();
    let (disk, level) = (Disk::default(), folder.path().join("meadow.tmx"));
    assert_eq!(summary(&check(disk.clone(), &level)), [""; 0]);
    for shared in ["markers.tsx", "towers.png", "tilewright.toml"] {
        fs::write(folder.path().join(shared), "broken").unwrap();
    }
    assert_eq!(summary(&check(disk, &level)), [""; 0]);
    assert_eq!(check(Disk::default(), &level).diagnostics.len(), 3);
}
