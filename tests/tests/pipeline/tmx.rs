use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use tilewright_import::Memory;
use tilewright_level::{Art, Color, Content, Flip, IVec2, Level, Shape, Tile, UVec2, Value, Vec2};
use tilewright_rules::roles_at;
use tilewright_tests::{check, files_of, first_level, sheet_png, sketch_tmx, summary};

pub const TILESET: &str = r#"<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>"#;

/// A 2×2 map whose content starts on line 2.
pub fn map(content: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"2\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n{content}\n</map>"
    )
}

pub fn with_data(data: &str) -> String {
    map(&format!(r#"{TILESET}<layer name="art" width="2" height="2">{data}</layer>"#))
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn clean(files: Memory, path: &str) -> std::sync::Arc<Level> {
    let read = check(files, path);
    assert_eq!(summary(&read), [""; 0], "{:#?}", read.diagnostics);
    first_level(&read)
}

fn tile_at(level: &Level, x: i32, y: i32) -> Option<Tile> {
    level.layers[0].cells().unwrap().tiles.get(IVec2::new(x, y))
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let gids = [1u32, 0, 0x8000_0002, 0x7000_0040];
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&bytes).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(
        bytes.as_slice(),
        ruzstd::encoding::CompressionLevel::Fastest,
    );
    let base64 = |compression: &str, bytes: &[u8]| {
        let text = STANDARD.encode(bytes);
        format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n {}\n</data>",
            &text[..8],
            &text[8..]
        )
    };
    for data in [
        format!(r#"<data encoding="csv">{}</data>"#, gids.map(|gid| gid.to_string()).join(", ")),
        format!(
            r#"<data><tile gid="1"/><tile/><tile gid="{}"/><tile gid="{}"/></data>"#,
            gids[2], gids[3]
        ),
        base64("", &bytes),
        base64("zlib", &zlib(&bytes)),
        base64("gzip", &gzip.finish().unwrap()),
        base64("zstd", &zstd),
    ] {
        let level = clean(files_of(&with_data(&data)), "level.tmx");
        let expected = [
            Tile::new(0, 0, Flip::NONE),
            None,
            Tile::new(0, 1, Flip { horizontal: true, ..Flip::NONE }),
            Tile::new(
                0,
                63,
                Flip { horizontal: false, vertical: true, diagonal: true, hex_turn: true },
            ),
        ];
        assert_eq!(
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| tile_at(&level, x, y)),
            expected,
            "{data}"
        );
    }
}

#[test]
fn an_infinite_map_has_negative_cells() {
    let chunk =
        r#"<data encoding="csv"><chunk x="-100" y="-2" width="2" height="1">0,5</chunk></data>"#;
    let level =
        clean(files_of(&with_data(chunk).replace("<map ", r#"<map infinite="1" "#)), "level.tmx");
    assert_eq!(tile_at(&level, -99, -2), Tile::new(0, 4, Flip::NONE));
}

#[test]
fn files_as_people_save_them() {
    let plain = sketch_tmx(&["S+E #ab"]);
    let expected = clean(files_of(&plain), "level.tmx").layers[0].content.clone();
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let doctype = format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n<!-- a map -->\n{plain}\n\n"
    );
    let texts = [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\n\n"),
        plain.replace('"', "'"),
        doctype,
    ];
    let backslashes = plain.replace("sheet.png", r"art\..\sheet.png");
    for bytes in texts.into_iter().chain([backslashes]).map(String::into_bytes).chain([utf16]) {
        assert_eq!(
            clean(files_of("").with("LEVEL.TMX", bytes), "LEVEL.TMX").layers[0].content,
            expected
        );
    }
}

#[test]
fn external_tilesets_resolve_against_their_own_file() {
    let tileset = r#"<tileset name="b" tilewidth="16" tileheight="16" margin="1" spacing="2"><image source="../sheet.png"/>
        <tile id="1" class="Wall"><properties><property name="Role" value="ice, Solid"/></properties></tile></tileset>"#;
    let tmx = with_data(r#"<data encoding="csv">64,101,0,0</data>"#)
        .replace("sheet.png", "../sheet.png")
        .replace("<layer", r#"<tileset firstgid="100" source="../sets/b.tsx"/><layer"#);
    let level = clean(
        Memory::default()
            .with("maps/a.tmx", tmx)
            .with("sets/b.tsx", tileset)
            .with("sheet.png", sheet_png()),
        "maps/a.tmx",
    );
    assert_eq!(
        [tile_at(&level, 0, 0), tile_at(&level, 1, 0)],
        [Tile::new(0, 63, Flip::NONE), Tile::new(1, 1, Flip::NONE)]
    );
    let roles: Vec<_> =
        roles_at(&level, &level.layers[0], IVec2::X).iter().map(|role| role.name()).collect();
    assert_eq!(roles, ["ice", "solid", "wall"]);
    let second = &level.definitions.tilesets[1];
    assert_eq!((second.tile_count(), second.picture(8).unwrap().corner), (49, UVec2::new(19, 19)));
    assert_eq!(level.definitions.images.len(), 1);
}

#[test]
fn groups_pass_their_style_down() {
    let groups = r##"<group name="g" opacity="0.5" offsetx="3" visible="0" tintcolor="#ff8000">
        <imagelayer name="sky" opacity="0.5" offsetx="4" offsety="1"><image source="sheet.png"/></imagelayer></group>"##;
    let level = clean(files_of(&map(groups)), "level.tmx");
    let sky = level.layer("sky").unwrap();
    assert_eq!(
        (sky.style.opacity, sky.style.visible, sky.geometry.offset),
        (0.25, false, Vec2::new(7.0, 1.0))
    );
    assert_eq!(
        (sky.style.tint, &sky.group),
        (Color::from_array([255, 128, 0, 255]), &Some(level.layers[0].key.clone()))
    );
    assert!(
        matches!(&sky.content, Content::Image(image) if image.picture.unwrap().size == UVec2::splat(128))
    );
}

#[test]
fn properties_keep_their_types() {
    let properties = "<properties>
        <property name='b' type='bool' value='true'/><property name='i' type='int' value='-3'/>
        <property name='f' type='float' value='0.1'/><property name='c' type='color' value='#80102030'/>
        <property name='unset' type='color' value=''/><property name='file' type='file' value='./sheet.png'/>
        <property name='o' type='object' value='7'/><property name='s'>a &lt;\r\nb</property>
        <property name='list' type='list'><item type='int' value='1'/></property>
        <property name='class' type='class' propertytype='Loot'><properties><property name='n' value='x'/></properties></property>
        </properties>";
    let expected = [
        ("b", Value::Bool(true)),
        ("i", Value::Int(-3)),
        ("f", Value::Float(0.1)),
        ("c", Value::Color(Color::from_array([0x10, 0x20, 0x30, 0x80]))),
        ("unset", Value::Unset),
        ("file", Value::File("sheet.png".into())),
        ("o", Value::Object { id: "7".into(), level: None }),
        ("s", Value::String("a <\nb".into())),
        ("list", Value::List(vec![Value::Int(1)])),
        (
            "class",
            Value::Class {
                name: "Loot".into(),
                members: [("n".into(), Value::String("x".into()))].into(),
            },
        ),
    ];
    let level = clean(
        files_of(&map(&format!("{properties}<objectgroup><object id='7'/></objectgroup>"))),
        "level.tmx",
    );
    assert_eq!(
        level.header.properties,
        expected.map(|(name, value)| (name.to_owned(), value)).into()
    );
}

#[test]
fn objects_inherit_from_templates() {
    let template = r#"<template><tileset firstgid="10" source="b.tsx"/>
        <object template="chest.tx" name="chest" type="Box" gid="12" width="32" height="8"><properties><property name="gold" type="int" value="5"/></properties></object></template>"#;
    let objects = r#"<objectgroup name="things">
        <object id="4" template="chest.tx" class="Mimic" x="1" y="2"/>
        <object x="5" y="6"><polygon points="0,0 3,4"/></object></objectgroup>"#;
    let files = files_of(&map(objects)).with("chest.tx", template).with("b.tsx", TILESET);
    let level = clean(files, "level.tmx");
    let [chest, polygon] = level.layers[0].objects() else { panic!("{level:?}") };
    assert_eq!(
        (chest.key.id(), chest.name.as_str(), chest.class.as_str(), chest.source.line),
        ("4", "chest", "Mimic", Some(3))
    );
    assert_eq!(
        (chest.art, chest.size, chest.pivot),
        (Tile::new(0, 2, Flip::NONE).map(Art::Tile), Vec2::new(32.0, 8.0), Vec2::Y)
    );
    assert_eq!(chest.properties["gold"], Value::Int(5));
    assert_eq!(polygon.shape, Shape::Polygon(vec![Vec2::ZERO, Vec2::new(3.0, 4.0)]));
}

#[test]
fn every_shape() {
    let shapes = [
        "",
        "<ellipse/>",
        "<capsule/>",
        "<point/>",
        "<polyline points='0,0  1.5,2'/>",
        "<text halign='right'>a\r\nb</text>",
    ];
    let objects: String = shapes
        .iter()
        .map(|shape| format!("<object width='4' height='5'>{shape}</object>"))
        .collect();
    let level =
        clean(files_of(&map(&format!("<objectgroup>{objects}</objectgroup>"))), "level.tmx");
    let found: Vec<_> =
        level.layers[0].objects().iter().map(|object| object.shape.clone()).collect();
    assert_eq!(
        found[..5],
        [
            Shape::Rectangle,
            Shape::Ellipse,
            Shape::Capsule,
            Shape::Point,
            Shape::Polyline(vec![Vec2::ZERO, Vec2::new(1.5, 2.0)])
        ]
    );
    assert!(
        matches!(&found[5], Shape::Text(text) if text.content == "a\nb" && text.horizontal == tilewright_level::Align::End)
    );
}

#[test]
fn long_rows_of_ids_of_every_length_are_read_whole() {
    let mut sheet = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(200, 100).write_to(&mut sheet, image::ImageFormat::Png).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut gid = |_| {
        let id = random.u32(..20_000) >> random.u32(..15);
        if id > 0 && random.u8(..4) == 0 { id | random.u32(..8) << 29 } else { id }
    };
    let gids = Vec::from_iter((0..3001 * 3).map(&mut gid));
    let csv = String::from_iter(
        gids.iter().map(|gid| format!("{gid}{}", [",", ", ", ",\r\n"][random.usize(..3)])),
    );
    let tmx = with_data(&format!(
        r#"<data encoding="csv">{}</data>"#,
        csv.trim_end_matches([',', ' ', '\r', '\n'])
    ));
    let level = clean(
        files_of(
            &tmx.replace(r#"width="2" height="2""#, r#"width="3001" height="3""#)
                .replace("\"16\"", "\"1\""),
        )
        .with("sheet.png", sheet.into_inner()),
        "level.tmx",
    );
    let cells = level.layers[0].cells().unwrap();
    let read = cells.tiles.read_block(cells.area).into_iter();
    assert!(
        read.map(|tile| tile.map_or(0, |tile| tile.flip().bits() << 28 | (tile.id() + 1))).eq(gids)
    );
}
