//! Fields that are each hard in another way.

use std::io::Cursor;

use image::{DynamicImage, RgbaImage};
use tilewright_import::Memory;

use crate::{Field, sheet_png, tile_color};

const TILESETS: u32 = 200;

/// What a Tiled map has much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strain {
    /// Only cells.
    Field,
    /// 27 more layers, each on a twentieth of the cells.
    Layers,
    /// 200 tilesets. Each square of 4×4 cells has a random one on each layer.
    Tilesets,
    /// Every ground tile has four frames of 100 ms.
    Water,
    /// A tile object for every 2.5×2.5 cells: 10,404 on 256².
    Objects,
    /// Diamonds of 32×16 pixels.
    Isometric,
    /// The two upper layers are sorted by y.
    Sorted,
}

impl Strain {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::Field,
        Self::Layers,
        Self::Tilesets,
        Self::Water,
        Self::Objects,
        Self::Isometric,
        Self::Sorted,
    ];

    /// The map, and a version of it that differs in one tile.
    pub fn versions(self, side: u32) -> [String; 2] {
        let field = match self {
            Self::Layers => with_sparse_layers(Field::new(side)),
            Self::Tilesets => in_patches(Field::new(side), side),
            _ => Field::new(side),
        };
        [field.tmx(), field.edited().tmx()].map(|tmx| match self {
            Self::Field | Self::Layers => tmx,
            Self::Tilesets => tmx.replacen("<layer", &(tilesets() + "<layer"), 1),
            Self::Water => tmx.replace("</tileset>", &(animations() + "</tileset>")),
            Self::Objects => tmx.replace("</map>", &(objects(side) + "</map>")),
            Self::Isometric => tmx
                .replace("orthogonal", "isometric")
                .replace(r#"tilewidth="16""#, r#"tilewidth="32""#)
                .replace(r#""sheet.png" width="128""#, r#""diamonds.png" width="256""#),
            Self::Sorted => {
                let sorted = r#"<properties><property name="y_sort" type="bool" value="true"/></properties><data"#;
                tmx.replace("<data", sorted).replacen(sorted, "<data", 1)
            }
        })
    }

    /// The names and contents of the map's images.
    pub fn images(self) -> Vec<(String, Vec<u8>)> {
        let sheet = image::load_from_memory(&sheet_png()).unwrap();
        let other = |at: u32| (format!("sheet-{at}.png"), png(sheet.huerotate(7 * at as i32)));
        let mut images = vec![("sheet.png".to_owned(), sheet_png())];
        match self {
            Self::Tilesets => images.extend((1..TILESETS).map(other)),
            Self::Isometric => images.push(("diamonds.png".to_owned(), png(diamonds().into()))),
            _ => {}
        }
        images
    }

    /// Its images, with the two versions as `level.tmx` and `edited.tmx`.
    pub fn files(self, side: u32) -> Memory {
        let [level, edited] = self.versions(side);
        let maps = Memory::default().with("level.tmx", level).with("edited.tmx", edited);
        self.images().into_iter().fold(maps, |files, (name, bytes)| files.with(name, bytes))
    }
}

fn png(image: DynamicImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn with_sparse_layers(field: Field) -> Field {
    let sparse =
        |random: &mut fastrand::Rng| if random.u8(..20) == 0 { random.u32(17..=48) } else { 0 };
    (3..30).fold(field, |field, layer| field.with_layer(&format!("more {layer}"), sparse))
}

fn in_patches(mut field: Field, side: u32) -> Field {
    for (layer, (_, gids)) in (0..).zip(&mut field.layers) {
        for (cell, gid) in (0..).zip(gids).filter(|(_, gid)| **gid != 0) {
            let patch = (layer * side + cell / side / 4) * side + cell % side / 4;
            *gid += 64 * fastrand::Rng::with_seed(patch.into()).u32(..TILESETS);
        }
    }
    field
}

fn tilesets() -> String {
    String::from_iter((1..TILESETS).map(|at| {
        format!(
            r#"<tileset firstgid="{}" name="sheet {at}" tilewidth="16" tileheight="16" tilecount="64" columns="8"><image source="sheet-{at}.png" width="128" height="128"/></tileset>"#,
            1 + 64 * at
        )
    }))
}

fn animations() -> String {
    String::from_iter((9..16).map(|id: u32| {
        let frames = (id..id + 4).map(|id| format!(r#"<frame tileid="{id}" duration="100"/>"#));
        format!(r#"<tile id="{id}"><animation>{}</animation></tile>"#, String::from_iter(frames))
    }))
}

fn objects(side: u32) -> String {
    let across = side * 2 / 5;
    let objects = String::from_iter((0..across * across).map(|at| {
        let (id, gid, x, y) = (at + 1, 49 + at % 8, 4 + at % across * 40, 20 + at / across * 40);
        format!(
            "<object id=\"{id}\" gid=\"{gid}\" x=\"{x}\" y=\"{y}\" width=\"16\" height=\"16\"/>\n"
        )
    }));
    format!("<objectgroup id=\"9\" name=\"things\">\n{objects}</objectgroup>")
}

fn diamonds() -> RgbaImage {
    RgbaImage::from_fn(256, 128, |x, y| {
        let inside = (2 * (x % 32)).abs_diff(31) + 2 * (2 * (y % 16)).abs_diff(15) < 32;
        if inside { tile_color(y / 16 * 8 + x / 32) } else { [0; 4] }.into()
    })
}
