//! All that can be said of a level, layer or object, as named texts that two versions can compare.

use std::{collections::BTreeMap, fmt::Debug, path::Path};

use tilewright_level::{
    Art, Color, Content, Layer, Level, Object, Orientation, Picture, Properties, Role, Shape,
    Stagger, Value, Vec2, pair,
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

/// For the model's small enums and records, whose names are plain enough.
fn words(setting: impl Debug) -> String {
    format!("{setting:?}").to_lowercase()
}

fn orientation(own: Orientation) -> String {
    let shift = |Stagger { columns, even }| {
        format!(
            ", {} {} shifted",
            if even { "even" } else { "odd" },
            if columns { "columns" } else { "rows" }
        )
    };
    let more = match own {
        Orientation::Staggered(stagger) => shift(stagger),
        Orientation::Hexagonal(stagger, side) => format!("{}, side {side}", shift(stagger)),
        Orientation::Oblique { skew } => format!(", skew {}", pair(skew)),
        _ => String::new(),
    };
    format!("{}{more}", own.name())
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
    format!("{image} at {}, {}x{}", pair(picture.corner), picture.size.x, picture.size.y)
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
        Value::Cell(cell) => pair(*cell),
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
    let across = if header.render_order.leftwards { "left" } else { "right" };
    let along = if header.render_order.upwards { "up" } else { "down" };
    let own = [
        ("name", if named { header.name.clone() } else { String::new() }),
        ("class", header.class.clone()),
        ("size", format!("{}x{} cells", header.cells.size().x, header.cells.size().y)),
        ("cell size", format!("{}x{}", header.cell_size.x, header.cell_size.y)),
        ("orientation", orientation(header.orientation)),
        ("render order", format!("{across}-{along}")),
        ("background", header.background.map(color).unwrap_or_default()),
        (
            "place in the world",
            format!("{} at depth {}", pair(header.world_position), header.world_depth),
        ),
    ];
    facts(own, &header.properties, level)
}

/// The tilesets and IntGrid values of a level. The tiles of a tileset that the other version lacks
/// are left out.
pub(super) fn of_definitions(level: &Level, other: &Level) -> Facts {
    let (definitions, mut all) = (&level.definitions, Facts::new());
    let names = |roles: &[Role]| Vec::from_iter(roles.iter().map(Role::name)).join(", ");
    for tileset in &definitions.tilesets {
        let image = definitions.image_of(tileset).and_then(|image| image.path.file_name());
        let (name, image) = (&tileset.name, image.unwrap_or("images".as_ref()).display());
        all.insert(
            format!("tileset `{name}`"),
            format!("{} tiles in {image}", tileset.tile_count()),
        );
        for (id, tile) in
            tileset.tiles.iter().filter(|_| other.definitions.tileset_named(name).is_some())
        {
            let shapes = tile.shapes.iter().map(|own| {
                format!("{} at {}, {}", shape(&own.shape), pair(own.position), pair(own.size))
            });
            let own = [
                ("roles", names(&tile.roles)),
                ("animation", Vec::from_iter(tile.animation.iter().map(words)).join("; ")),
                ("shapes", Vec::from_iter(shapes).join("; ")),
            ];
            let facts = facts(own, &tile.properties, level).into_iter();
            all.extend(facts.map(|(what, text)| (format!("{what} of {name}:{id}"), text)));
        }
    }
    for legend in &definitions.legends {
        let entries = legend.entries.iter().filter(|(_, entry)| !entry.roles.is_empty());
        all.extend(entries.map(|(value, entry)| {
            (format!("roles of value {value} in `{}`", legend.name), names(&entry.roles))
        }));
    }
    all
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
    let order = match &layer.content {
        Content::Objects(objects) => Some(words(objects.order)),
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
        ("parallax origin", pair(layer.style.parallax.origin)),
        ("draw order", order.unwrap_or_default()),
        ("offset", pair(layer.geometry.offset)),
        ("image", image.unwrap_or_default()),
        ("active rules", rules.map(|count| count.to_string()).unwrap_or_default()),
    ];
    facts(own, &layer.properties, level)
}

fn shape(shape: &Shape) -> String {
    let corners = |points: &[Vec2]| Vec::from_iter(points.iter().copied().map(pair)).join(" ");
    match shape {
        Shape::Polygon(points) => format!("polygon {}", corners(points)),
        Shape::Polyline(points) => format!("polyline {}", corners(points)),
        Shape::Text(text) => {
            let styles = [
                (text.wrap, ", wrapped"),
                (text.bold, ", bold"),
                (text.italic, ", italic"),
                (text.underline, ", underlined"),
                (text.strikeout, ", struck out"),
            ];
            let styles =
                String::from_iter(styles.into_iter().filter_map(|(on, style)| on.then_some(style)));
            let (font, size, color) = (&text.font_family, text.size, color(text.color));
            format!(
                "text {:?} in {font} {size}, {color}{styles}, aligned {}",
                text.content,
                words((text.horizontal, text.vertical))
            )
        }
        plain => words(plain),
    }
}

pub(super) fn of_object(object: &Object, layer: &Layer, level: &Level) -> Facts {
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
        ("shape", shape(&object.shape)),
        ("art", art.unwrap_or_default()),
    ];
    facts(own, &object.properties, level)
}
