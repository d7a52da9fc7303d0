//! Generates mazes, dungeons and side-view terrain as ordinary levels.
//!
//! Each generator is a struct of settings. One seed gives one level on every platform, and no file
//! is read: the built-in art is part of the level.
//!
//! ```
//! use tilewright_generate::Dungeon;
//! use tilewright_rules::{LiveLevel, cells_with_role};
//!
//! let level = Dungeon { seed: 7, ..Dungeon::default() }.generate()?;
//! let path = level.layer("path").unwrap();
//! assert_eq!(cells_with_role(&level, path, &"path_start".into()).len(), 1);
//! let in_play = LiveLevel::new(&level);
//! # Ok::<(), tilewright_generate::GenerateError>(())
//! ```
//!
//! In built-in art, the layer `ground` has the roles `wall` and `floor`. A maze or dungeon also has
//! the layer `path`, and one with a track the layer `bridge`.

mod built_in;
mod dungeon;
mod error;
mod layout;
mod maze;
mod paint;
mod plan;
mod route;
mod terrain;
mod track;

pub use dungeon::Dungeon;
pub use error::GenerateError;
pub use maze::{Maze, MazeMode};
pub use paint::Materials;
pub use terrain::Terrain;
pub use track::MIN_TRACK_SIDE;

/// The same on every platform, as long as it is asked only for `u32` and `u64`.
type Random = rand_chacha::ChaCha8Rng;
