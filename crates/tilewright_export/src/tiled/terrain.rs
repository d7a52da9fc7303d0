//! A tileset's terrain sets as elements of a map.

use serde_json::Value as Json;
use tilewright_level::{TerrainKind, TerrainSet};

use super::{element::Element, parts::number};

/// The model has no colours for terrains, so they get these in turn.
const COLORS: [&str; 6] = ["#e5484d", "#46a758", "#3e63dd", "#f5a623", "#8e4ec6", "#12a594"];

/// The ways in which tiles may be turned, and the sets.
pub(super) fn elements(sets: &[TerrainSet]) -> impl Iterator<Item = Element> {
    let turning = sets.first().filter(|set| set.transforms != Default::default()).map(|set| {
        Element::new("transformations")
            .with("hflip", set.transforms.flip_x)
            .with("vflip", set.transforms.flip_y)
            .with("rotate", set.transforms.rotate)
            .with("preferuntransformed", set.prefers_untransformed)
    });
    turning.into_iter().chain(Element::new("wangsets").holding(sets.iter().map(set)).if_filled())
}

fn set(set: &TerrainSet) -> Element {
    let kind = match set.kind {
        TerrainKind::Corner => "corner",
        TerrainKind::Edge => "edge",
        TerrainKind::Mixed => "mixed",
    };
    let terrains = set.terrains.iter().zip(COLORS.iter().cycle()).map(|(terrain, &color)| {
        Element::new("wangcolor")
            .with("name", terrain.name.as_str())
            .with("color", color)
            .with("tile", -1)
            .with("probability", number(terrain.probability))
    });
    let tiles = set.tiles.iter().map(|(&id, spots)| {
        Element::new("wangtile").with("tileid", id).with("wangid", Json::from(spots.to_vec()))
    });
    Element::new("wangset")
        .with("name", set.name.as_str())
        .with("type", kind)
        .with("tile", -1)
        .holding(terrains.chain(tiles))
}
