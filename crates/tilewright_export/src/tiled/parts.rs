//! Parts of the model as elements of a map.

use std::path::PathBuf;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};
use tilewright_level::{
    Align, Art, Color, Definitions, Grid, ImageId, Key, Level, Located, Object, Picture,
    Properties, Role, Shape, Text, Tile, TileInfo, Tileset, Value,
};

use super::{element::Element, terrain};
use crate::{art, relocation::Relocation};

pub(super) struct Parts<'a> {
    definitions: &'a Definitions,
    pub relocation: &'a Relocation<'a>,
    companions: &'a mut Vec<(PathBuf, Vec<u8>)>,
    /// By tileset. One that the map does not list gets its number when a tile of it is written.
    first_gids: Vec<Option<u32>>,
    next_gid: u32,
    /// The ids that new objects get in the file.
    pub object_ids: FxHashMap<Key, u32>,
}

/// Without the digits that widening an `f32` adds, and without `.0`.
pub(super) fn number(value: f32) -> Json {
    value.to_string().parse().unwrap_or(0.into())
}

fn id_count(tileset: &Tileset) -> u32 {
    tileset.tile_count().max(tileset.tiles.keys().next_back().map_or(0, |last| last + 1))
}

pub(crate) fn hex(Color { red, green, blue, alpha }: Color) -> String {
    format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}")
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        level: &'a Level,
        relocation: &'a Relocation,
        companions: &'a mut Vec<(PathBuf, Vec<u8>)>,
    ) -> Self {
        let tilesets = &level.definitions.tilesets;
        let ends = tilesets.iter().filter_map(|tileset| {
            Some(tileset.first_gid?.saturating_add(id_count(tileset).max(1)))
        });
        Self {
            definitions: &level.definitions,
            relocation,
            companions,
            first_gids: tilesets.iter().map(|tileset| tileset.first_gid).collect(),
            next_gid: ends.max().unwrap_or(1),
            object_ids: FxHashMap::default(),
        }
    }

    /// Makes the map list a tileset.
    pub(super) fn first_gid(&mut self, tileset: usize) -> u32 {
        *self.first_gids[tileset].get_or_insert_with(|| {
            let count = id_count(&self.definitions.tilesets[tileset]).max(1);
            let next = self.next_gid.saturating_add(count);
            std::mem::replace(&mut self.next_gid, next)
        })
    }

    fn gid(&mut self, tile: Tile) -> u32 {
        self.first_gid(tile.tileset()).saturating_add(tile.id()) | tile.flip().bits() << 28
    }

    pub(super) fn gids(&mut self, tiles: &Grid<Option<Tile>>) -> Grid<u32> {
        tiles.map(|tile| tile.map_or(0, |tile| self.gid(tile)))
    }

    /// The tilesets that the map has to list for what has been written.
    pub(super) fn new_tilesets(&mut self) -> Vec<Element> {
        let tilesets = self.definitions.tilesets.iter().zip(self.first_gids.clone());
        let new = tilesets.filter(|(tileset, _)| tileset.first_gid.is_none());
        let mut new: Vec<_> = new.filter_map(|(tileset, first)| Some((first?, tileset))).collect();
        new.sort_by_key(|&(first, _)| first);
        new.into_iter().map(|(first, tileset)| self.tileset(first, tileset)).collect()
    }

    fn tileset(&mut self, first_gid: u32, tileset: &Located<Tileset>) -> Element {
        let element = Element::new("tileset").with("firstgid", first_gid);
        if tileset.external {
            return element.with("source", self.relocation.reference_to(&tileset.source.file));
        }
        let (offset, sheet) = (tileset.draw_offset, tileset.sheet);
        let offset = (offset != Default::default())
            .then(|| Element::new("tileoffset").with("x", offset.x).with("y", offset.y));
        let mut properties = tileset.properties.clone();
        properties.extend(tileset.markers.then(|| ("markers".to_owned(), Value::Bool(true))));
        element
            .with("name", tileset.name.as_str())
            .with("tilewidth", tileset.tile_size.x)
            .with("tileheight", tileset.tile_size.y)
            .with("spacing", sheet.map_or(0, |sheet| sheet.spacing))
            .with("margin", sheet.map_or(0, |sheet| sheet.margin))
            .with("tilecount", tileset.tile_count())
            .with("columns", sheet.map_or(0, |sheet| sheet.grid.x))
            .unless("tile", "tilerendersize", if tileset.fills_cell { "grid" } else { "tile" })
            .unless(
                "stretch",
                "fillmode",
                if tileset.keeps_proportions { "preserve-aspect-fit" } else { "stretch" },
            )
            .holding(offset)
            .holding(self.properties(&properties))
            .holding(sheet.and_then(|sheet| sheet.image).map(|image| self.image(image)))
            .holding(tileset.tiles.iter().map(|(&id, tile)| self.tile(id, tile)))
            .holding(terrain::elements(&tileset.terrain_sets))
    }

    fn tile(&mut self, id: u32, tile: &TileInfo) -> Element {
        let mut properties = tile.properties.clone();
        let roles =
            tile.roles.iter().filter(|role| **role != Role::new(&tile.class)).map(Role::name);
        let roles = roles.collect::<Vec<_>>().join(",");
        properties.extend((!roles.is_empty()).then(|| ("role".to_owned(), Value::String(roles))));
        let mut element = Element::new("tile")
            .with("id", id)
            .unless("", "type", &tile.class)
            .unless(1.into(), "probability", number(tile.probability));
        if let Some(Picture { image, corner, size }) = tile.picture {
            if (corner, size) != (UVec2::ZERO, self.definitions.images[image.0].size) {
                element = element
                    .with("x", corner.x)
                    .with("y", corner.y)
                    .with("width", size.x)
                    .with("height", size.y);
            }
            element.children.push(self.image(image));
        }
        let shapes = (1..).zip(&tile.shapes).map(|(id, shape)| self.object(id, shape));
        let shapes = Element::new("objectgroup").with("draworder", "index").holding(shapes);
        let frames = tile.animation.iter().map(|frame| {
            Element::new("frame").with("tileid", frame.tile).with("duration", frame.milliseconds)
        });
        element
            .holding(self.properties(&properties))
            .holding(shapes.if_filled())
            .holding(Element::new("animation").holding(frames).if_filled())
    }

    fn image(&mut self, id: ImageId) -> Element {
        let image = &self.definitions.images[id.0];
        let mut path = image.path.to_path_buf();
        // An image that is part of another file becomes a file beside the map.
        if let Some(bytes) = art::embedded(image) {
            path = self
                .relocation
                .to
                .with_file_name(path.file_name().unwrap_or_default())
                .with_extension("png");
            self.companions.push((path.clone(), bytes.to_vec()));
        }
        let key = image.color_key.map(|color| format!("#{}", &hex(color)[3..])).unwrap_or_default();
        Element::new("image")
            .with("source", self.relocation.reference_to(&path))
            .unless("", "trans", &key)
            .with("width", image.size.x)
            .with("height", image.size.y)
    }

    pub(super) fn object(&mut self, id: u32, object: &Object) -> Element {
        let gid = if let Some(Art::Tile(tile)) = object.art { self.gid(tile) } else { 0 };
        let points = |tag, corners: &[Vec2]| {
            let point = |corner: &Vec2| json!({"x": number(corner.x), "y": number(corner.y)});
            Element::new(tag).with("points", corners.iter().map(point).collect::<Json>())
        };
        let shape = match &object.shape {
            Shape::Rectangle => None,
            Shape::Ellipse => Some(Element::new("ellipse")),
            Shape::Capsule => Some(Element::new("capsule")),
            Shape::Point => Some(Element::new("point")),
            Shape::Polygon(corners) => Some(points("polygon", corners)),
            Shape::Polyline(corners) => Some(points("polyline", corners)),
            Shape::Text(words) => Some(text(words)),
        };
        Element::new("object")
            .with("id", id)
            .unless("", "name", &object.name)
            .unless("", "type", &object.class)
            .unless(0, "gid", gid)
            .with("x", number(object.position.x))
            .with("y", number(object.position.y))
            .unless(0.into(), "width", number(object.size.x))
            .unless(0.into(), "height", number(object.size.y))
            .unless(0.into(), "rotation", number(object.rotation))
            .unless(1.into(), "opacity", number(object.opacity))
            .unless(true, "visible", object.visible)
            .holding(self.properties(&object.properties))
            .holding(shape)
    }

    pub(super) fn properties(&self, properties: &Properties) -> Option<Element> {
        let each = properties.iter().map(|(name, value)| {
            self.value(Element::new("property").with("name", name.as_str()), value)
        });
        Element::new("properties").holding(each).if_filled()
    }

    fn value(&self, element: Element, value: &Value) -> Element {
        let (kind, plain): (_, Json) = match value {
            Value::Bool(flag) => ("bool", (*flag).into()),
            Value::Int(whole) => ("int", (*whole).into()),
            // As a JSON number it would be `null`.
            Value::Float(real) if !real.is_finite() => ("float", real.to_string().into()),
            Value::Float(real) => ("float", (*real).into()),
            Value::String(text) => ("string", text.as_str().into()),
            Value::Color(color) => ("color", hex(*color).into()),
            Value::File(path) => ("file", self.relocation.reference_to(path).into()),
            Value::Object { id, .. } => (
                "object",
                self.object_ids.get(&Key::new(id)).copied().or(id.parse().ok()).unwrap_or(0).into(),
            ),
            Value::Enum { kind, member } => {
                return element
                    .with("type", "string")
                    .with("propertytype", kind.as_str())
                    .with("value", member.as_str());
            }
            Value::Class { name, members } => {
                return element
                    .with("type", "class")
                    .with("propertytype", name.as_str())
                    .holding(self.properties(members));
            }
            Value::List(items) => {
                return match flags(items) {
                    Some(flags) => self.value(element, &flags),
                    None => element
                        .with("type", "list")
                        .holding(items.iter().map(|item| self.value(Element::new("item"), item))),
                };
            }
            Value::Unset | Value::Cell(_) | Value::Picture(_) => ("string", "".into()),
        };
        element.with("type", kind).with("value", plain)
    }
}

/// The members of one enum as Tiled stores its flags: one name with commas in it.
fn flags(items: &[Value]) -> Option<Value> {
    let Value::Enum { kind, .. } = items.first()? else { return None };
    let names = items.iter().map(|item| match item {
        Value::Enum { kind: own, member } if own == kind => Some(member.as_str()),
        _ => None,
    });
    Some(Value::Enum { kind: kind.clone(), member: names.collect::<Option<Vec<_>>>()?.join(",") })
}

fn text(text: &Text) -> Element {
    let name = |align: Align, [start, end]: [&'static str; 2]| match align {
        Align::Start => start,
        Align::Center => "center",
        Align::End => end,
        Align::Justify => "justify",
    };
    let mut element = Element::new("text")
        .with("fontfamily", text.font_family.as_str())
        .with("pixelsize", text.size)
        .with("color", hex(text.color))
        .with("halign", name(text.horizontal, ["left", "right"]))
        .with("valign", name(text.vertical, ["top", "bottom"]));
    let Text { wrap, bold, italic, underline, strikeout, .. } = *text;
    for (name, on) in [
        ("wrap", wrap),
        ("bold", bold),
        ("italic", italic),
        ("underline", underline),
        ("strikeout", strikeout),
    ] {
        element = element.unless(false, name, on);
    }
    element.text = Some(text.content.clone());
    element
}
