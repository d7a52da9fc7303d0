//! The definitions of autotile rules, from each source. The rules crate evaluates them.

mod auto_layer;
mod neighbour;
mod pattern;
mod rule_map;
mod terrain;
mod variants;

pub use auto_layer::{AutoLayer, AutoRule, Checker, Noise, ValueTerm, Values};
pub use neighbour::{AutotileRule, Outside, SixPieces, Tiling, WallCorners};
pub use pattern::{MAX_PATTERN_RADIUS, Pattern, PatternError, RoleTerm};
pub use rule_map::{Border, RuleCell, RuleInput, RuleLayer, RuleMap, RuleOptions, RuleOutput};
pub use terrain::{Spot, Terrain, TerrainKind, TerrainSet, Transforms};
pub use variants::{Variant, Variants};
