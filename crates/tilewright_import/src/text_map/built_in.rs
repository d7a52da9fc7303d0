//! The art and the rules that a text map has without asking.

use std::path::PathBuf;

use glam::UVec2;
use tilewright_level::{Definitions, Diagnostic, Legend, Located, Role, Source, Variants};

use super::document::Section;
use crate::{
    Files,
    config::Config,
    importer::{ImageUse, Importer},
};

pub(super) const TILE_SIDE: u32 = 16;
const SHEETS: [(&str, &[u8]); 2] = [
    ("tilewright_tiles.png", include_bytes!("tilewright_tiles.png")),
    ("tilewright_markers.png", include_bytes!("tilewright_markers.png")),
];

/// Adds the tilesets, and returns their roles and rules.
pub(super) async fn add_tilesets(
    importer: &mut Importer<'_, impl Files>,
    map: &Source,
) -> Result<Config, Diagnostic> {
    for (name, bytes) in SHEETS {
        let path = Located { value: map.file.join(PathBuf::from(name)), source: map.clone() };
        let image = ImageUse { embedded: Some(bytes.into()), ..ImageUse::of(&path) };
        importer.add_sheet(&image, UVec2::splat(TILE_SIDE)).await?.fills_cell = true;
    }
    Config::parse(include_str!("built_in.toml"), &Source::file("the built-in rules"))
}

/// Keeps the built-in rules off the map's own art, and floor out from under bridges. `own` counts
/// the tilesets and the rules that are not built in.
pub(super) fn fit_rules(
    definitions: &mut Definitions,
    (own_tilesets, own_rules): (usize, usize),
    legend: &Legend,
    sections: &[Section],
) {
    let has_own_art = |role: &Role| {
        legend.entries.values().any(|entry| {
            let own = entry.tile.filter(|tile| tile.tileset() < own_tilesets);
            own.is_some_and(|tile| !definitions.tilesets[tile.tileset()].markers)
                && entry.roles.iter().any(|other| role.covers(other))
        })
    };
    let is_floor = |symbol: char| {
        legend
            .entries
            .get(&symbol.into())
            .is_some_and(|entry| entry.roles.contains(&"floor".into()))
    };
    let floored = sections.iter().enumerate().filter(|(index, section)| {
        let mut symbols = section.rows.iter().flat_map(|row| row.chars());
        *index == 0 || symbols.any(is_floor)
    });
    let floored: Vec<_> = floored.map(|(_, section)| section.name.to_owned()).collect();

    let mut rules = definitions.autotile[..own_rules].to_vec();
    let kept = definitions.autotile[own_rules..].iter().filter(|rule| !has_own_art(&rule.role));
    let (mut on_floor, mut in_the_air) = (Vec::new(), Vec::new());
    for mut rule in kept.cloned() {
        if !rule.beneath.0.is_empty() {
            in_the_air.push(rule.clone());
            rule.value.layers = floored.clone();
        }
        on_floor.push(rule);
    }
    in_the_air.iter_mut().for_each(|rule| rule.value.beneath = Variants::default());
    rules.extend(on_floor.into_iter().chain(in_the_air));
    definitions.autotile = rules;
}
