//! The art and the rules that a text map has without asking.

use std::sync::{Arc, LazyLock};

use glam::UVec2;
use tilewright_level::{Cells, Definitions, Diagnostic, Level, Role, Source, Variants};

use crate::{
    Files,
    config::Config,
    importer::{ImageUse, Importer},
    reference::Reference,
};

pub(super) const TILE_SIDE: u32 = 16;
const TERRAIN: &str = "tilewright_terrain";
const SHEETS: [(&str, &[u8]); 2] = [
    ("tilewright_tiles", include_bytes!("tilewright_tiles.png")),
    ("tilewright_markers", include_bytes!("tilewright_markers.png")),
];
/// A map has these only if it lists them.
const OPTIONAL_SHEETS: [(&str, &[u8]); 2] = [
    (TERRAIN, include_bytes!("tilewright_terrain.png")),
    ("tilewright_bridge", include_bytes!("tilewright_bridge.png")),
];

/// Whether an entry of a text map's `tilesets` names built-in art, and not a file.
pub fn is_optional_art(name: &str) -> bool {
    OPTIONAL_SHEETS.iter().any(|(own, _)| *own == name)
}

fn config() -> Result<&'static Config, Diagnostic> {
    static CONFIG: LazyLock<Result<Config, Diagnostic>> = LazyLock::new(|| {
        Config::parse(include_str!("built_in.toml"), &Source::file("the built-in rules"))
    });
    CONFIG.as_ref().map_err(Clone::clone)
}

/// Adds the tilesets, with their roles. Those that are `listed` come first, and so win.
pub(super) async fn add_tilesets(
    importer: &mut Importer<'_, impl Files>,
    listed: &[&str],
    map: &Source,
) -> Result<(), Diagnostic> {
    let optional = OPTIONAL_SHEETS.into_iter().filter(|(name, _)| listed.contains(name));
    for (name, bytes) in optional.chain(SHEETS) {
        let file = Reference::found(map.file.join(name).with_extension("png"), map.clone());
        let image = ImageUse { embedded: Some(bytes.into()), ..ImageUse::of(file) };
        importer.add_sheet(&image, UVec2::splat(TILE_SIDE)).await?.fills_cell = true;
    }
    config()?.label(&mut importer.definitions)
}

/// Gives the rules to a level that has the art: a text map, or a Tiled map that was made from one.
pub(crate) fn add_built_in_rules(level: &mut Level) -> Result<(), Diagnostic> {
    let has = |name: &str| level.definitions.tileset_named(name).is_some();
    if !OPTIONAL_SHEETS.iter().chain(&SHEETS[..1]).any(|(name, _)| has(name)) {
        return Ok(());
    }
    let floored = level.layers.iter().enumerate().filter(|(index, layer)| {
        *index == 0 || layer.cells().is_some_and(|cells| has_floor(cells, &level.definitions))
    });
    let floored: Vec<_> = floored.map(|(_, layer)| layer.name.clone()).collect();
    let (definitions, mut on_bridges) = (Arc::make_mut(&mut level.definitions), Vec::new());
    let rules = Vec::from_iter(config()?.autotile.iter().filter(|rule| {
        definitions.tileset_named(&rule.tileset).is_some() && rule.verify(definitions).is_ok()
    }));
    for mut rule in rules.into_iter().cloned() {
        // Plants grow in empty cells.
        rule.value.spares_other_art = !(rule.tileset == TERRAIN && rule.over);
        if !rule.beneath.0.is_empty() {
            let mut bare = rule.clone();
            bare.value.beneath = Variants::default();
            on_bridges.push(bare);
            rule.value.layers = floored.clone();
        }
        definitions.autotile.push(rule);
    }
    definitions.autotile.append(&mut on_bridges);
    Ok(())
}

fn has_floor(cells: &Cells, definitions: &Definitions) -> bool {
    let (floor, mut last) = (Role::new("floor"), None);
    let mut tiles =
        cells.all_tiles().map(|(_, tile)| tile).filter(|&tile| last.replace(tile) != Some(tile));
    tiles.any(|tile| definitions.tile_info(tile).is_some_and(|info| info.roles.contains(&floor)))
}
