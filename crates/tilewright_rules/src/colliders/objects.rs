//! Which objects collide, and with what shape.

use tilewright_level::{Art, Layer, Level, Object, Placement, PlainProperties, Properties, Role};

use super::{Body, figure, tiles::TileShapes};

/// What a designer asks an object to be.
#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Solid,
    Sensor,
    Nothing,
}

/// An object's body, relative to its pivot and before its rotation. The first of these decides:
///
/// 1. The property `collider` of the object, or else of its layer: `solid`, `sensor`, `none`, true
///    or false.
/// 2. Its class, or else an LDtk tag: `wall`, `walls`, `solid`, `collision` and `collider` are
///    solid, and `sensor` and `trigger` are sensors.
/// 3. Its layer's class, or else name, being one of those words or their plurals.
/// 4. Its tile having collision shapes.
///
/// It uses its tile's shapes if there are any, and otherwise its own shape or box. A solid body
/// leaves out the tile's sensor shapes. Points, text and layers with parallax give no body.
pub fn object_body(level: &Level, layer: &Layer, object: &Object) -> Option<Body> {
    let wish = of_property(&object.properties)
        .or_else(|| of_property(&layer.properties))
        .or_else(|| [&object.class].into_iter().chain(&object.tags).find_map(|word| of_word(word)))
        .or_else(|| [&layer.class, &layer.name].into_iter().find_map(|word| of_plural(word)));
    if wish == Some(Wish::Nothing) || !layer.collides() {
        return None;
    }
    let of_tile = match object.art {
        Some(Art::Tile(tile)) => TileShapes::new(&level.definitions, tile, |tileset, size| {
            Placement::of_object(object, tileset, tile.flip(), size)
        }),
        _ => None,
    };
    let (shapes, is_sensor) = match (of_tile, wish) {
        (Some(tile), Some(Wish::Sensor)) => ([tile.solid, tile.sensors].concat(), true),
        (Some(tile), _) if tile.solid.is_empty() => (tile.sensors, wish.is_none()),
        (Some(tile), _) => (tile.solid, false),
        (None, wish) => {
            let is_sensor = wish? == Wish::Sensor;
            // Pictures stand upright, where shapes lie on the ground.
            let geometry =
                if object.art.is_some() { layer.geometry.squared() } else { layer.geometry };
            (figure::shapes_of(object, figure::projection(geometry)), is_sensor)
        }
    };
    (!shapes.is_empty()).then_some(Body { shapes, is_sensor })
}

fn of_property(properties: &Properties) -> Option<Wish> {
    match properties.plain("collider")? {
        value if let Some(is_solid) = value.flag() => {
            Some(if is_solid { Wish::Solid } else { Wish::Nothing })
        }
        value => match Role::new(value.text()?).letters() {
            "solid" => Some(Wish::Solid),
            "sensor" => Some(Wish::Sensor),
            "none" => Some(Wish::Nothing),
            _ => None,
        },
    }
}

fn of_word(word: &str) -> Option<Wish> {
    let role = Role::new(word);
    match role.letters() {
        "collision" | "collider" => Some(Wish::Solid),
        _ if super::names_a_sensor(&role) => Some(Wish::Sensor),
        _ => role.is_wall().then_some(Wish::Solid),
    }
}

fn of_plural(word: &str) -> Option<Wish> {
    of_word(word.trim().strip_suffix(['s', 'S']).unwrap_or(word))
}
