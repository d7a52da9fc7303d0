//! All that can be said of a level, layer or object, as named texts that two versions can compare.

use std::{collections::BTreeMap, path::Path};

use tilewright_level::{
    Art, Color, Content, Layer, Level, Object, Picture, Properties, Shape, Value, Vec2,
};

use super::cells::describe_tile;

pub(super) type Facts = BTreeMap<String, String>;

fn facts<const N: usize>(
    own: [(&str, String); N],
    properties: &Properties,
    level: &Level,
) -> Facts {
    let own = own
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name.to_owned(), text));
    own.chain(
        properties.iter().map(|(name, own)| (format!("property `{name}`"), value(own, level))),
    )
    .collect()
}

fn pair(pair: Vec2) -> String {
    format!("({}, {})", pair.x, pair.y)
}

fn color(color: Color) -> String {
    format!("#{:08x}", u32::from_be_bytes(color.to_array()))
}

/// As the level would spell it, so that two checkouts agree.
fn file(path: &Path, level: &Level) -> String {
    let relative = pathdiff::diff_paths(path, level.header.source.file.with_file_name(""));
    relative.as_deref().unwrap_or(path).display().to_string()
}

fn picture(picture: Picture, level: &Level) -> String {
    let image = file(&level.definitions.images[picture.image.0].path, level);
    format!("{image} at {}, {}x{}", pair(picture.corner.as_vec2()), picture.size.x, picture.size.y)
}

fn value(own: &Value, level: &Level) -> String {
    match own {
        Value::Unset => "unset".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Float(real) => format!("{real:?}"),
        Value::String(text) => format!("{text:?}"),
        Value::Color(own) => color(*own),
        Value::File(path) => file(path, level),
        Value::Enum { kind, member } => format!("{kind}.{member}"),
        Value::Cell(cell) => pair(cell.as_vec2()),
        Value::Picture(own) => picture(*own, level),
        Value::Object { id, .. } => format!("object {id}"),
        Value::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|item| value(item, level))).join(", "))
        }
        Value::Class { name, members } => {
            let members =
                members.iter().map(|(name, member)| format!("{name}: {}", value(member, level)));
            format!("{name} {{{}}}", Vec::from_iter(members).join(", "))
        }
    }
}

/// `named` is false for a level that is called after its file, which a copy is not.
pub(super) fn of_level(level: &Level, named: bool) -> Facts {
    let header = &level.header;
    let own = [
        ("name", if named { header.name.clone() } else { String::new() }),
        ("class", header.class.clone()),
        ("size", format!("{}x{} cells", header.cells.size().x, header.cells.size().y)),
        ("cell size", format!("{}x{}", header.cell_size.x, header.cell_size.y)),
        ("orientation", header.orientation.name().to_owned()),
        ("background", header.background.map(color).unwrap_or_default()),
        (
            "place in the world",
            format!("{} at depth {}", pair(header.world_position.as_vec2()), header.world_depth),
        ),
    ];
    let tilesets = level.definitions.tilesets.iter().map(|tileset| {
        let image = tileset
            .sheet
            .and_then(|sheet| level.definitions.images[sheet.image?.0].path.file_name());
        (
            format!("tileset `{}`", tileset.name),
            format!(
                "{} tiles in {}",
                tileset.tile_count(),
                image.unwrap_or("images".as_ref()).display()
            ),
        )
    });
    facts(own, &header.properties, level).into_iter().chain(tilesets).collect()
}

pub(super) fn of_layer(layer: &Layer, level: &Level) -> Facts {
    let image = match &layer.content {
        Content::Image(image) => image.picture.map(|own| {
            format!(
                "{}, scaled {}, repeated {}",
                picture(own, level),
                pair(image.scale),
                image.repeat
            )
        }),
        _ => None,
    };
    let group = layer.group.as_ref().and_then(|key| level.index_of(key));
    let rules = layer
        .cells()
        .and_then(|cells| cells.auto.as_ref())
        .map(|auto| auto.enabled.iter().filter(|runs| **runs).count());
    let own = [
        ("name", layer.name.clone()),
        ("class", layer.class.clone()),
        ("group", group.map(|group| level.layers[group].name.clone()).unwrap_or_default()),
        ("visible", layer.style.visible.to_string()),
        ("opacity", layer.style.opacity.to_string()),
        ("tint", color(layer.style.tint)),
        ("parallax", pair(layer.style.parallax.factor)),
        ("offset", pair(layer.geometry.offset)),
        ("image", image.unwrap_or_default()),
        ("active rules", rules.map(|count| count.to_string()).unwrap_or_default()),
    ];
    facts(own, &layer.properties, level)
}

pub(super) fn of_object(object: &Object, layer: &Layer, level: &Level) -> Facts {
    let corners = |points: &[Vec2]| Vec::from_iter(points.iter().copied().map(pair)).join(" ");
    let shape = match &object.shape {
        Shape::Polygon(points) => format!("polygon {}", corners(points)),
        Shape::Polyline(points) => format!("polyline {}", corners(points)),
        Shape::Text(text) => format!(
            "text {:?} in {} {}, {}",
            text.content,
            text.font_family,
            text.size,
            color(text.color)
        ),
        plain => format!("{plain:?}").to_lowercase(),
    };
    let art = object.art.map(|art| match art {
        Art::Tile(tile) => describe_tile(tile, &level.definitions),
        Art::Picture(own, _) => picture(own, level),
    });
    let own = [
        ("name", object.name.clone()),
        ("class", object.class.clone()),
        ("layer", layer.name.clone()),
        ("position", pair(object.position)),
        ("size", format!("{}x{}", object.size.x, object.size.y)),
        ("rotation", object.rotation.to_string()),
        ("visible", object.visible.to_string()),
        ("opacity", object.opacity.to_string()),
        ("shape", shape),
        ("art", art.unwrap_or_default()),
    ];
    facts(own, &object.properties, level)
}
