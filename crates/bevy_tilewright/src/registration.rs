//! What a game tells the plugin before its levels are read.

use std::sync::{Arc, PoisonError, RwLock};

use bevy::prelude::*;
use tilewright_import::Import;
use tilewright_level::{Definitions, PathRole};

/// Adds a game's own words to those that levels can use.
pub trait TilewrightApp {
    /// Adds a path role to every level, or changes one, over what `tilewright.toml` says.
    ///
    /// `tilewright check` cannot know it, so a road that is drawn with it looks broken there. Name
    /// such a role in `tilewright.toml` instead.
    fn add_path_role(&mut self, name: &str, role: PathRole) -> &mut Self;
}

impl TilewrightApp for App {
    fn add_path_role(&mut self, name: &str, role: PathRole) -> &mut Self {
        let registered = self.world_mut().get_resource_or_init::<Registered>().clone();
        let mut own = registered.0.write().unwrap_or_else(PoisonError::into_inner);
        if let Err(cause) = own.set_path_role(name.into(), role) {
            error!("{cause}");
        }
        self
    }
}

/// Shared with the loader.
#[derive(Resource, Clone, Default)]
pub(crate) struct Registered(Arc<RwLock<Definitions>>);

impl Registered {
    pub(crate) fn add_to(&self, read: &mut Import) {
        let own = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let Some(project) = read.project.as_mut().filter(|_| !own.path_roles.is_empty()) else {
            return;
        };
        project.edit_definitions(|definitions| {
            for (name, &role) in &own.path_roles {
                if let Err(cause) = definitions.set_path_role(name.clone(), role) {
                    error!("{cause}");
                }
            }
        });
    }
}
