//! Neighbour rules as plain patterns, for editors that have rules of their own.

use glam::IVec2;
use tilewright_level::{AutotileRule, Definitions, Role, Tile};

use super::cases::Speller;

/// One case of a neighbour rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    /// For cells around the middle: some roles, and whether the cell must have one of them.
    pub terms: Vec<(IVec2, Vec<Role>, bool)>,
    /// The tiles to pick from, with their weights.
    pub tiles: Vec<(Tile, f64)>,
}

/// The cases of a rule, in the order in which they are tried. A rule whose tileset the level lacks
/// has none.
pub fn arrangements(rule: &AutotileRule, definitions: &Definitions) -> Vec<Arrangement> {
    let Some(index) = definitions.tileset_named(&rule.tileset) else { return Vec::new() };
    let (tileset, mut planes) = ((index, &definitions.tilesets[index].value), Vec::new());
    let cases = Speller { rule, definitions, tileset, planes: &mut planes }.cases();
    let arrangements = cases.into_iter().map(|case| Arrangement {
        terms: (case.terms.iter())
            .map(|term| (term.offset, planes[term.plane].roles.clone(), term.present))
            .collect(),
        tiles: case.tiles.into_weights().collect(),
    });
    arrangements.collect()
}
