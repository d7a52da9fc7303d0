//! An `[[autotile]]` table.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilewright_level::{
    AutotileRule, Outside, Pattern, Role, SixPieces, Tiling, Transforms, Variants, WallCorners,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleEntry {
    role: Role,
    #[serde(default)]
    joins: Vec<Role>,
    #[serde(default)]
    layers: Vec<String>,
    tileset: String,
    #[serde(default)]
    outside: Outside,
    #[serde(default)]
    beneath: Variants,
    #[serde(default)]
    over: bool,
    #[serde(default)]
    seed: u32,

    pieces: Option<SixPieces>,
    edges: Option<Vec<Variants>>,
    blob: Option<Vec<Variants>>,
    corners: Option<Vec<Variants>>,
    wall_corners: Option<WallCorners>,
    tile: Option<Variants>,

    pattern: Option<String>,
    #[serde(default)]
    legend: BTreeMap<char, String>,
    #[serde(default)]
    rotate: bool,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
}

impl TryFrom<RuleEntry> for AutotileRule {
    type Error = String;

    fn try_from(entry: RuleEntry) -> Result<Self, String> {
        let RuleEntry { role, joins, layers, tileset, outside, beneath, over, seed, .. } = entry;
        let transforms =
            Transforms { rotate: entry.rotate, flip_x: entry.flip_x, flip_y: entry.flip_y };
        let patterned = entry.pattern.is_some()
            || !entry.legend.is_empty()
            || transforms != Transforms::default();
        if patterned && entry.tile.is_none() {
            return Err("`pattern`, `legend`, `rotate`, `flip_x` and `flip_y` need a `tile`".into());
        }
        let pattern = entry.tile.map(|tile| {
            let legend: Vec<_> =
                entry.legend.iter().map(|(&symbol, role)| (symbol, role.as_str())).collect();
            let mut pattern = Pattern::new(entry.pattern.as_deref().unwrap_or("#"), &legend, tile)
                .map_err(|error| error.to_string())?;
            pattern.transforms = transforms;
            Ok(Tiling::Pattern(pattern))
        });
        let mut given = [
            entry.pieces.map(|pieces| Ok(Tiling::Pieces(pieces))),
            entry.edges.map(|tiles| counted("edges", tiles).map(Tiling::Edges)),
            entry.blob.map(|tiles| counted("blob", tiles).map(Tiling::Blob)),
            entry.corners.map(|tiles| counted("corners", tiles).map(Tiling::Corners)),
            entry.wall_corners.map(|pieces| Ok(Tiling::WallCorners(pieces))),
            pattern,
        ]
        .into_iter()
        .flatten();
        let (Some(tiling), None) = (given.next(), given.next()) else {
            return Err("an autotile rule needs exactly one of `pieces`, `edges`, `blob`, \
                        `corners`, `wall_corners` and `tile`"
                .into());
        };
        Ok(Self {
            role,
            joins,
            layers,
            tileset,
            tiling: tiling?,
            outside,
            beneath,
            over,
            spares_other_art: false,
            seed,
        })
    }
}

fn counted<const N: usize>(key: &str, tiles: Vec<Variants>) -> Result<Box<[Variants; N]>, String> {
    let count = tiles.len();
    tiles.try_into().map_err(|_| format!("`{key}` needs {N} tiles, and has {count}"))
}
