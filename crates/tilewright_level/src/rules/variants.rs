use serde::Deserialize;

/// The tiles that a rule may choose from for one case. With none, it draws nothing there.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Written")]
pub struct Variants(pub Vec<Variant>);

/// One of several tiles that are picked by chance.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// Its id in the rule's tileset.
    pub tile: u32,
    /// Its share of the picks. Without one it has its probability in Tiled, or else 1.
    pub weight: Option<f32>,
}

impl From<u32> for Variants {
    fn from(tile: u32) -> Self {
        Self(vec![Variant { tile, weight: None }])
    }
}

/// From ids and weights.
impl<const N: usize> From<[(u32, f32); N]> for Variants {
    fn from(tiles: [(u32, f32); N]) -> Self {
        Self(tiles.map(|(tile, weight)| Variant { tile, weight: Some(weight) }).into())
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a tile id, or a list of ids and `{ tile = 3, weight = 0.5 }`"
)]
enum Written {
    One(u32),
    Several(Vec<Item>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Item {
    Id(u32),
    Weighted(Variant),
}

impl From<Written> for Variants {
    fn from(written: Written) -> Self {
        let variant = |item| match item {
            Item::Id(tile) => Variant { tile, weight: None },
            Item::Weighted(variant) => variant,
        };
        match written {
            Written::One(tile) => tile.into(),
            Written::Several(items) => Self(items.into_iter().map(variant).collect()),
        }
    }
}
