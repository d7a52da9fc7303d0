//! Roles, autotiling, layer-aware paths and walking for Tilewright levels.
//!
//! Everything here is a function of the level model, so a game, a server and CI agree.

mod autotile;
mod live;
mod markers;
mod paths;
mod roles;
mod route;
mod walker;

pub use autotile::cells_awaiting;
pub use live::LiveLevel;
pub use markers::Markers;
pub use paths::{Paths, Place};
pub use roles::{cells_with_role, role_counts, roles_at};
pub use route::Step;
pub use walker::Walker;
