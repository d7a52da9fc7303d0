//! Roles, autotiling, run-time edits, layer-aware paths and walking for Tilewright levels.
//!
//! Everything here is a function of the level model, so a game, a server and CI agree.
//! [`LiveLevel`] is the way in to all four kinds of rule: neighbour rules, LDtk's auto-layers, and
//! Tiled's terrain sets and AutoMapping.

mod auto_layers;
mod automap;
mod cell;
mod chance;
mod colliders;
mod components;
mod crowd;
mod draft;
mod edits;
mod error;
mod intern;
mod live;
mod neighbours;
mod paint;
mod paths;
mod resize;
mod roles;
mod terrain;
mod walker;
mod waves;
mod window;

pub use auto_layers::with_fresh_auto_layers;
pub use cell::{Cell, WhichLayer};
pub use colliders::{
    Body, BodyKey, Colliders, CollisionSettings, CollisionShape, Solids, object_body,
};
pub use components::{ComponentReader, Problem, Reading};
pub use crowd::{Crowd, Member};
pub use edits::Edits;
pub use error::{EditError, MAX_AREA};
pub use live::LiveLevel;
pub use neighbours::arrangement::{Arrangement, arrangements};
pub use paint::{Paint, Stroke};
pub use paths::{CutOff, Departure, Forks, Line, Markers, Paths, Patrol, Place, Start, Step};
pub use roles::{cells_with_role, role_counts, roles_at};
pub use walker::{WalkEvent, Walker};
pub use waves::{Due, Schedule, Wave, WaveClock, WaveProgress};
