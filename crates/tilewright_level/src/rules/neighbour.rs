use serde::Deserialize;

use crate::{Definitions, Layer, Pattern, Role, Variants};

/// A neighbour rule: picks tiles from the roles around each cell.
///
/// ```
/// use tilewright_level::{AutotileRule, Outside, Tiling};
///
/// let blob = Tiling::Blob(Box::new(std::array::from_fn(|place| (16 + place as u32).into())));
/// let walls = AutotileRule { outside: Outside::Nearest, ..AutotileRule::new("wall", "cave", blob) };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct AutotileRule {
    /// The cells that it is about. See [`Role::covers`].
    pub role: Role,
    /// More roles that count as neighbours.
    pub joins: Vec<Role>,
    /// The names of the layers that it applies to, or none for all.
    pub layers: Vec<String>,
    /// The name of the tileset that holds the pieces.
    pub tileset: String,
    /// Which piece goes where.
    pub tiling: Tiling,
    /// What it sees beyond the level's edge.
    pub outside: Outside,
    /// Drawn under each piece.
    pub beneath: Variants,
    /// Its pieces are drawn over whatever a cell shows, and not in its place.
    pub over: bool,
    /// It draws only on cells that hold a marker, or a tile from the image of its own tileset.
    pub spares_other_art: bool,
    /// Another seed picks other variants.
    pub seed: u32,
}

/// Which piece goes where: a preset, or a pattern of your own.
#[derive(Clone, Debug, PartialEq)]
pub enum Tiling {
    /// Six tiles, turned to join four neighbours.
    Pieces(SixPieces),
    /// By the sum of the joined sides: north 1, east 2, south 4 and west 8.
    Edges(Box<[Variants; 16]>),
    /// In the order of [`Tiling::blob_cases`].
    Blob(Box<[Variants; 47]>),
    /// A dual grid: tiles centred on the corners of cells, by the sum of the cells there that have
    /// the role: north-east 1, south-east 2, south-west 4 and north-west 8. Tile 0 is not drawn.
    Corners(Box<[Variants; 16]>),
    /// Pieces over the cells that lie in a corner of the role's walls.
    WallCorners(WallCorners),
    /// One tile for one arrangement of roles.
    Pattern(Pattern),
}

/// The six shapes of a road or wall.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SixPieces {
    /// Joins nothing.
    pub single: Variants,
    /// Joins north.
    pub end: Variants,
    /// Joins north and south.
    pub straight: Variants,
    /// Joins north and east.
    pub corner: Variants,
    /// Joins north, east and south.
    pub junction: Variants,
    /// Joins all four.
    pub cross: Variants,
}

/// The pieces that round off the corners of a room.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallCorners {
    /// For walls to the west and north.
    pub corner: Variants,
    /// For walls to the west, north and east.
    pub dead_end: Option<Variants>,
}

/// What a neighbour rule sees beyond the level's edge.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outside {
    /// Cells without a role.
    #[default]
    Empty,
    /// Copies of the nearest cell inside.
    Nearest,
    /// Cells with this role.
    Role(Role),
    /// Nothing that it accepts, so it does not match where it would look there.
    NoMatch,
}

impl Tiling {
    /// The 47 sums of north 1, north-east 2, east 4, and so on to north-west 128, in which a corner
    /// counts only between two joined sides. They rise from 0 to 255.
    pub fn blob_cases() -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|sum| {
            let between_sides = sum.rotate_left(1) & sum.rotate_right(1);
            sum & 0b1010_1010 & !between_sides == 0
        })
    }

    fn tiles(&self) -> Vec<&Variants> {
        match self {
            Self::Pieces(SixPieces { single, end, straight, corner, junction, cross }) => {
                vec![single, end, straight, corner, junction, cross]
            }
            Self::Edges(tiles) | Self::Corners(tiles) => tiles.iter().collect(),
            Self::Blob(tiles) => tiles.iter().collect(),
            Self::WallCorners(pieces) => pieces.dead_end.iter().chain([&pieces.corner]).collect(),
            Self::Pattern(pattern) => vec![&pattern.tile],
        }
    }
}

impl AutotileRule {
    /// A rule for every layer.
    pub fn new(role: impl Into<Role>, tileset: &str, tiling: Tiling) -> Self {
        Self {
            role: role.into(),
            joins: Vec::new(),
            layers: Vec::new(),
            tileset: tileset.to_owned(),
            tiling,
            outside: Outside::Empty,
            beneath: Variants::default(),
            over: false,
            spares_other_art: false,
            seed: 0,
        }
    }

    /// Whether it is meant for this layer.
    pub fn applies_to(&self, layer: &Layer) -> bool {
        self.layers.is_empty() || self.layers.iter().any(|name| layer.is_called(name))
    }

    /// Whether its pieces leave what a cell shows in place.
    pub fn draws_over(&self) -> bool {
        self.over || matches!(self.tiling, Tiling::WallCorners(_))
    }

    /// Says what makes it unusable. A tileset that the level lacks does not: the rule is then
    /// meant for other levels.
    pub fn verify(&self, definitions: &Definitions) -> Result<(), String> {
        if self.draws_over() && !self.beneath.0.is_empty() {
            return Err("a piece that is drawn over its cell cannot have a tile `beneath`".into());
        }
        let tileset = definitions.tileset_named(&self.tileset).map(|at| &definitions.tilesets[at]);
        for variant in self.tiling.tiles().into_iter().chain([&self.beneath]).flat_map(|v| &v.0) {
            if let Some(weight) = variant.weight.filter(|weight| !(0.0..=f32::MAX).contains(weight))
            {
                return Err(format!("a weight is a number of 0 or more, and not {weight}"));
            }
            tileset.map_or(Ok(()), |tileset| tileset.verify_id(variant.tile))?;
        }
        Ok(())
    }
}
