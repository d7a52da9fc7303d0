//! All that surrounds the level in a window: lists of its levels, layers, overlays and faults.
//!
//! Keys and clicks become an [`Action`](actions::Action). Each list's module acts on its own ones,
//! and says which rows to show.

mod actions;
mod faults;
mod layers;
mod layout;
mod levels;
mod overlays;
mod palette;
mod rows;
mod status;
mod steering;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum DeskSystems {
    Listen,
    Act,
    Describe,
    Show,
}

pub(crate) fn plugin(app: &mut App) {
    use DeskSystems::*;
    app.configure_sets(Update, (Listen, Act, Describe, Show).chain())
        .insert_resource(ErrorPanel::Off)
        .add_plugins((actions::plugin, layout::plugin, rows::plugin, steering::plugin))
        .add_plugins((levels::plugin, layers::plugin, overlays::plugin, faults::plugin))
        .add_plugins(status::plugin);
}
