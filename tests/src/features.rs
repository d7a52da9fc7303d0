//! A level for each way that the editors can make a picture, large enough to cross chunk borders.

use std::{fs, path::PathBuf};

use image::RgbaImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{field_ldtk, sheet_png};

/// A level of [`feature_levels`].
pub struct Feature {
    /// Its file.
    pub path: PathBuf,
    /// Whether `tmxrasterizer` 1.8.2 knows all that it uses.
    pub in_tiled_1_8: bool,
}

const SIDE: usize = 40;
const ORTHOGONAL: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;

/// Blocks of colour, some magenta, some translucent and some clear.
fn art(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let mut random = fastrand::Rng::with_seed(
            u64::from(x / 7) << 32 | u64::from(y / 5) ^ u64::from(width) << 20,
        );
        let color = [random.u8(..), random.u8(..), random.u8(..)];
        let pixel = |alpha| [color[0], color[1], color[2], alpha];
        [[0; 4], [255, 0, 255, 255], pixel(140)]
            .get(random.usize(..10))
            .copied()
            .unwrap_or(pixel(255))
            .into()
    })
}

fn sheet(first_gid: u32, image: &str, attributes: &str, inside: &str) -> String {
    format!(
        r#"<tileset firstgid="{first_gid}" name="{image}{first_gid}" {attributes}>{inside}<image source="{image}.png" trans="ff00ff"/></tileset>"#
    )
}

/// Random tiles from some ranges of gids, with any of the flip bits in `flips`.
fn layer(attributes: &str, gids: &[(u32, u32)], flips: u32) -> String {
    let mut random = fastrand::Rng::with_seed(attributes.len() as u64);
    let mut gid = || {
        let (first, end) = gids[random.usize(..gids.len())];
        if random.u8(..5) == 0 {
            0
        } else {
            random.u32(first..end) | (random.u32(..16) & flips) << 28
        }
        .to_string()
    };
    let data = (0..SIDE * SIDE).map(|_| gid()).collect::<Vec<_>>().join(",");
    format!(
        r#"<layer {attributes} width="{SIDE}" height="{SIDE}"><data encoding="csv">{data}</data></layer>"#
    )
}

fn tile_objects(order: &str, first_gids: &[u32]) -> String {
    let mut random = fastrand::Rng::with_seed(order.len() as u64);
    let object = |id: u32| {
        let (gid, flips) =
            (first_gids[id as usize % first_gids.len()] + random.u32(..4), random.u32(..4) << 30);
        let (x, y) = (random.u32(..1200) as f32 / 2.0, random.u32(..1200) as f32 / 2.0);
        let (width, height) = [(24, 40), (24, 40), (48, 80), (96, 40)][random.usize(..4)];
        let (x, y, rotation) = if id.is_multiple_of(5) {
            (x.floor(), y.floor(), [90, 180, -90, 33][random.usize(..4)])
        } else {
            (x, y, 0)
        };
        format!(
            r#"<object id="{id}" gid="{}" x="{x}" y="{y}" width="{width}" height="{height}" rotation="{rotation}"/>"#,
            gid | flips
        )
    };
    format!(
        r#"<objectgroup name="{order}" draworder="{order}">{}</objectgroup>"#,
        (1..=90).map(object).collect::<String>()
    )
}

/// Each map's name, whether Tiled 1.8.2 draws it, its attributes and its content.
fn tiled_maps() -> Vec<(String, bool, String, String)> {
    let small = sheet(1, "art", r#"tilewidth="16" tileheight="16" margin="3" spacing="2""#, "");
    let large = |first_gid, attributes: &str| {
        sheet(
            first_gid,
            "art",
            &format!(r#"tilewidth="24" tileheight="40" {attributes}"#),
            r#"<tileoffset x="-3" y="5"/>"#,
        )
    };
    let both = format!("{small}{}", large(1000, ""));
    let plain = format!("{small}{}", layer("", &[(1, 50)], 14));
    let mixed = |flips| format!("{both}{}", layer("", &[(1, 50), (1000, 1020)], flips));
    let collection = |part: &str| {
        let tiles = format!(
            r#"<tile id="0"><image source="small.png"/></tile><tile id="1" {part}><image source="art.png"/></tile><tile id="7"><image source="sheet.png"/></tile>"#
        );
        format!(
            r#"<tileset firstgid="1" name="mixed" tilewidth="200" tileheight="200">{tiles}</tileset>{}"#,
            layer("", &[(1, 2), (1, 2), (1, 2), (1, 3), (8, 9)], 14)
        )
    };
    let alignments = [
        "unspecified",
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let first_gids: Vec<u32> = (0..10).map(|place| 1 + place * 100).collect();
    let aligned: String = alignments
        .iter()
        .zip(&first_gids)
        .map(|(name, &gid)| large(gid, &format!(r#"objectalignment="{name}""#)))
        .collect();
    let image_layer = |image: &str, attributes: &str| {
        format!(r#"<imagelayer {attributes}><image source="{image}.png"/></imagelayer>"#)
    };
    let frames = r#"<tile id="0"><animation><frame tileid="5" duration="100"/><frame tileid="0" duration="300"/><frame tileid="2" duration="100"/></animation></tile>"#;
    let styled = format!(
        r##"{small}<group name="g" opacity="0.8" offsetx="5" offsety="-9" tintcolor="#ffc080">{}{}</group>{}{}"##,
        layer(r##"opacity="0.6" offsetx="2.5" tintcolor="#80ff40""##, &[(1, 50)], 0),
        layer(r#"visible="0""#, &[(1, 50)], 0),
        layer(r#"opacity="0.3" offsetx="-7.25" offsety="3""#, &[(1, 50)], 0),
        image_layer("art", r##"offsetx="230" offsety="240" opacity="0.7" tintcolor="#4080ff""##),
    );
    let parallax = format!(
        r#"{both}{}<group parallaxx="0.5" parallaxy="2">{}{}</group>"#,
        layer(r#"parallaxx="0.25" parallaxy="0""#, &[(1, 50)], 0),
        image_layer("small", r#"parallaxx="0.5" repeatx="1" offsety="420""#),
        tile_objects("index", &[1000]),
    );
    let text = r##"<objectgroup><object x="250" y="240" width="150" height="90"><text wrap="1" color="#ffe040" bold="1" italic="1" underline="1" halign="center" valign="bottom">Here be dragons, and more of them below</text></object>
        <object x="100" y="90" width="200" height="60"><text pixelsize="24" strikeout="1" halign="right">Tilewright</text></object></objectgroup>"##;
    let chunk = |x: i32, y: i32| {
        format!(
            r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#,
            (0..256).map(|cell| (cell % 47).to_string()).collect::<Vec<_>>().join(",")
        )
    };
    let chunks = format!(
        r#"{small}<layer width="9" height="9"><data encoding="csv">{}{}{}</data></layer>"#,
        chunk(-32, -16),
        chunk(0, 0),
        chunk(-16, 16)
    );

    let orthogonal = [
        ("flips", true, plain),
        ("moved-layer", true, format!("{small}{}", layer(r#"x="2" y="-1""#, &[(1, 50)], 0))),
        ("collection", true, collection("")),
        (
            "spacing",
            true,
            sheet(1, "art", r#"tilewidth="99" tileheight="99" spacing="1""#, "")
                + &layer("", &[(1, 5)], 0),
        ),
        (
            "offset-collection",
            true,
            collection("")
                .replace(r#"<tile id="0">"#, r#"<tileoffset x="9" y="-14"/><tile id="0">"#)
                + r#"<objectgroup><object gid="1" x="250" y="250"/><object gid="8" x="60" y="200" width="128" height="128"/></objectgroup>"#,
        ),
        (
            "keyed-image",
            true,
            image_layer("art", r#"offsetx="150" offsety="150""#)
                .replace("<image ", r#"<image trans="ff00ff" "#),
        ),
        (
            "many-tiles",
            true,
            format!(
                "{}{}",
                sheet(1, "tall", r#"tilewidth="16" tileheight="16""#, ""),
                layer("", &[(1, 4097)], 14)
            ),
        ),
        ("styles", true, styled),
        (
            "objects",
            true,
            format!(
                "{aligned}{}{}",
                tile_objects("topdown", &first_gids),
                tile_objects("index", &first_gids)
            ),
        ),
        (
            "nested-offsets",
            true,
            format!(r#"<group offsety="-4">{}</group>"#, image_layer("art", r#"offsetx="500""#)),
        ),
        ("huge-image", true, image_layer("tall", r#"offsetx="200" offsety="-3900""#)),
        ("sub-rectangles", false, collection(r#"x="10" y="20" width="30" height="17""#)),
        (
            "fitted",
            false,
            format!(
                "{}{}{}",
                large(1, r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#)
                    .replace("\"24\"", "\"20\"")
                    .replace("\"40\"", "\"80\""),
                large(100, r#"tilerendersize="grid""#)
                    .replace("\"24\"", "\"48\"")
                    .replace("\"40\"", "\"16\""),
                layer("", &[(1, 9), (100, 109)], 14)
            ),
        ),
        (
            "animation",
            true,
            format!(
                r#"{}{}<objectgroup><object gid="1" x="250" y="250"/></objectgroup>"#,
                sheet(1, "art", r#"tilewidth="16" tileheight="16""#, frames),
                layer("", &[(1, 3)], 14)
            ),
        ),
        (
            "repeats",
            true,
            format!(
                "{}{}",
                image_layer("small", r#"repeatx="1" repeaty="1" offsetx="5""#),
                image_layer("tall", r#"repeatx="1" opacity="0.5""#)
            ),
        ),
        ("parallax", false, parallax),
        ("text", false, text.to_owned()),
    ];
    let mut maps: Vec<_> = orthogonal
        .into_iter()
        .map(|(name, known, content)| (name.to_owned(), known, ORTHOGONAL.to_owned(), content))
        .collect();
    let mut add = |name: &str, known, attributes: String, content| {
        maps.push((name.to_owned(), known, attributes, content))
    };
    add("infinite", true, format!(r#"{ORTHOGONAL} infinite="1""#), chunks);
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        add(order, true, format!(r#"{ORTHOGONAL} renderorder="{order}""#), mixed(14));
    }
    let isometric = |width, height| {
        format!(r#"orientation="isometric" tilewidth="{width}" tileheight="{height}""#)
    };
    add(
        "isometric-odd",
        true,
        isometric(17, 13),
        sheet(1, "art", r#"tilewidth="17" tileheight="13""#, "") + &layer("", &[(1, 50)], 0),
    );
    add("isometric", true, isometric(24, 12), mixed(14));
    add(
        "isometric-objects",
        true,
        isometric(32, 16),
        format!("{aligned}{}", tile_objects("topdown", &first_gids)),
    );
    add(
        "oblique",
        false,
        r#"orientation="oblique" tilewidth="16" tileheight="16" skewx="6" skewy="-3""#.to_owned(),
        mixed(14) + &tile_objects("index", &[1000]),
    );
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let stagger = format!(
            r#"tilewidth="24" tileheight="20" staggeraxis="{axis}" staggerindex="{index}""#
        );
        add(
            &format!("staggered-{axis}-{index}"),
            true,
            format!(r#"orientation="staggered" {stagger}"#),
            mixed(12),
        );
        add(
            &format!("hexagonal-{axis}-{index}"),
            true,
            format!(r#"orientation="hexagonal" hexsidelength="10" {stagger}"#),
            mixed(if index == "odd" { 15 } else { 12 }),
        );
    }
    maps
}

fn ldtk_projects() -> Vec<(&'static str, Value)> {
    let mut random = fastrand::Rng::with_seed(2);
    let mut stacked: Value = serde_json::from_str(&field_ldtk(SIDE as u32)).unwrap();
    let mut finer = stacked["defs"]["tilesets"][0].clone();
    for (key, value) in [
        ("uid", json!(2)),
        ("relPath", json!("art.png")),
        ("tileGridSize", json!(8)),
        ("spacing", json!(1)),
        ("padding", json!(2)),
        ("pxWid", json!(200)),
        ("pxHei", json!(200)),
    ] {
        finer[key] = value;
    }
    stacked["defs"]["tilesets"].as_array_mut().unwrap().push(finer);
    let mut tile = |_| {
        let mut place = || random.i32(0..80) * 8 + [0, 0, -3, 2][random.usize(..4)];
        json!({"px": [place(), place()], "t": random.u32(..64), "f": random.u8(..4), "a": ([1.0, 1.0, 0.4][random.usize(..3)])})
    };
    let [top, middle, _] =
        stacked["levels"][0]["layerInstances"].as_array_mut().unwrap().as_mut_slice()
    else {
        unreachable!()
    };
    (top["gridTiles"], middle["gridTiles"]) =
        ((0..6000).map(&mut tile).collect(), (0..600).map(&mut tile).collect());
    (top["__gridSize"], top["__tilesetDefUid"], top["__pxTotalOffsetX"], middle["__opacity"]) =
        (json!(8), json!(2), json!(3), json!(0.6));

    let mut parallax = stacked.clone();
    let far = |uid, scaling| json!({"uid": uid, "identifier": "far", "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scaling});
    parallax["defs"]["layers"] = json!([far(11, false), far(12, true)]);

    let mut entities = stacked.clone();
    let modes = [
        "Stretch",
        "FitInside",
        "Cover",
        "Repeat",
        "FullSizeCropped",
        "FullSizeUncropped",
        "NineSlice",
    ];
    entities["defs"]["entities"] = (0..).zip(modes).map(|(uid, mode)| json!({"uid": uid, "tileRenderMode": mode, "tileOpacity": 0.9, "nineSliceBorders": [3, 4, 5, 6]})).collect();
    let entity = |place: u32| {
        let (width, height) = [(96, 32), (16, 16), (32, 96)][place as usize / 7];
        json!({
            "__identifier": modes[place as usize % 7], "defUid": place % 7, "px": [60 + place % 7 * 84, 120 + place / 7 * 110], "__pivot": [0.5, 1],
            "width": width, "height": height, "__tile": {"tilesetUid": 2, "x": 40, "y": 40, "w": 32, "h": 32},
        })
    };
    let level = &mut entities["levels"][0];
    let mut layer = level["layerInstances"][0].take();
    (layer["__type"], layer["entityInstances"], layer["gridTiles"]) =
        (json!("Entities"), (0..21).map(entity).collect(), json!([]));
    (level["layerInstances"], level["__bgColor"], level["bgRelPath"]) =
        (json!([layer]), json!("#204060"), json!("art.png"));
    level["__bgPos"] =
        json!({"topLeftPx": [20, 0], "scale": [3, 3], "cropRect": [10, 20, 180, 150]});
    let mut repeated = entities.clone();
    repeated["levels"][0]["bgPos"] = json!("Repeat");
    vec![
        ("stacked", stacked),
        ("parallax", parallax),
        ("entities", entities),
        ("repeated", repeated),
    ]
}

/// Writes the levels and their art into a new folder.
pub fn feature_levels() -> (TempDir, Vec<Feature>) {
    let folder = TempDir::new().unwrap();
    for (name, width, height) in [("art", 200, 200), ("small", 13, 29), ("tall", 224, 4900)] {
        art(width, height).save(folder.path().join(name).with_extension("png")).unwrap();
    }
    fs::write(folder.path().join("sheet.png"), sheet_png()).unwrap();
    let maps = tiled_maps().into_iter().map(|(name, known, attributes, content)| {
        (
            name + ".tmx",
            known,
            format!(
                r#"<map version="1.8" width="{SIDE}" height="{SIDE}" {attributes}>{content}</map>"#
            ),
        )
    });
    let projects = ldtk_projects()
        .into_iter()
        .map(|(name, project)| (format!("{name}.ldtk"), false, project.to_string()));
    let write = |(name, in_tiled_1_8, content): (String, bool, String)| {
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        Feature { path, in_tiled_1_8 }
    };
    let features = maps.chain(projects).map(write).collect();
    (folder, features)
}
