//! Small levels from pictures in text.

use std::io::Cursor;

use image::RgbaImage;
use tilewright_import::Memory;

const ROLES: [&str; 9] = [
    "path",
    "path_up",
    "path_down",
    "path_hide",
    "path_start",
    "path_end",
    "path_fast",
    "path_slow",
    "wall",
];
/// The characters of tiles 0 to 11: the roles in order, then three tiles without one.
const LEGEND: &str = "+UDHSEFL#abc";

/// Turns tiles 16 to 21 into roads, and uses 32 to 47 for walls.
pub const ROAD_RULES: &str = r#"
[[autotile]]
role = "path"
tileset = "sheet"
pieces = { single = 16, end = 17, straight = 18, corner = 19, junction = 20, cross = 21 }

[[autotile]]
role = "wall"
tileset = "sheet"
edges = [32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47]
"#;

/// The colour of a tile of [`sheet_png`], apart from a black mark at its top left.
pub fn tile_color(id: u32) -> [u8; 4] {
    [(id * 4 + 3) as u8, (250 - id * 3) as u8, (id * 97 % 256) as u8, 255]
}

/// 8×8 tiles of 16 pixels. Each has a mark that is wider than it is tall, which shows its flip.
pub fn sheet_png() -> Vec<u8> {
    let pixel = |x, y| {
        if x % 16 < 6 && y % 16 < 3 { [0, 0, 0, 255] } else { tile_color(y / 16 * 8 + x / 16) }
    };
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(128, 128, |x, y| pixel(x, y).into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}

/// `level.tmx` with this text, beside `sheet.png`.
pub fn files_of(tmx: &str) -> Memory {
    Memory::default().with("level.tmx", tmx).with("sheet.png", sheet_png())
}

/// A map with layers `l0`, `l1` and so on, bottom first. Rows are separated by white space.
///
/// `+` is path, `U` up, `D` down, `H` hide, `S` start, `E` end, `F` fast, `L` slow, `#` wall, `a`
/// to `c` plain art and `.` empty. Row 0 of `l0` is on line 4.
pub fn sketch_tmx(layers: &[&str]) -> String {
    let rows = |layer| str::split_whitespace(layer);
    let height = layers.iter().map(|layer| rows(layer).count()).max().unwrap_or(0);
    let width = layers.iter().flat_map(|layer| rows(layer)).map(str::len).max().unwrap_or(0);
    let tiles: String =
        (0..).zip(ROLES).map(|(id, role)| format!(r#"<tile id="{id}" type="{role}"/>"#)).collect();
    let mut tmx = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="64" columns="8"><image source="sheet.png" width="128" height="128"/>{tiles}</tileset>
"#
    );
    for (index, layer) in layers.iter().enumerate() {
        let grid: Vec<_> = rows(layer).collect();
        let gid = |x, y: usize| {
            grid.get(y)
                .and_then(|row: &&str| LEGEND.find(char::from(*row.as_bytes().get(x)?)))
                .map_or(0, |id| id + 1)
        };
        let row = |y| (0..width).map(|x| gid(x, y).to_string()).collect::<Vec<_>>().join(",");
        let data = (0..height).map(row).collect::<Vec<_>>().join(",\n");
        let id = index + 1;
        tmx += &format!(
            "<layer id=\"{id}\" name=\"l{index}\" width=\"{width}\" height=\"{height}\"><data encoding=\"csv\">\n{data}\n</data></layer>\n"
        );
    }
    tmx + "</map>\n"
}

/// As [`sketch_tmx`], with a name for each layer, and more XML after the last.
pub fn named_sketch(layers: &[(&str, &str)], more: &str) -> String {
    let mut tmx = sketch_tmx(&layers.iter().map(|&(_, rows)| rows).collect::<Vec<_>>());
    for (index, (name, _)) in layers.iter().enumerate() {
        tmx = tmx.replace(&format!("\"l{index}\""), &format!("\"{name}\""));
    }
    tmx.replace("</map>", &format!("{more}</map>"))
}
