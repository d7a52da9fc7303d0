//! What a game tells the plugin before its levels are read.

use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use bevy::{
    ecs::component::{ComponentId, Mutable},
    prelude::*,
    reflect::{GetTypeRegistration, Typed},
};
use tilewright_import::Import;
use tilewright_level::{ComponentType, Definitions, FieldType, GameTypes, Holder, PathRole};

use crate::components::describing::describe;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Components>().init_resource::<Registered>();
}

/// A component that a level can fill: `#[derive(Component, Reflect, Default)]`.
pub trait LevelComponent:
    Component<Mutability = Mutable> + Reflect + Typed + GetTypeRegistration + Default
{
}

impl<T: Component<Mutability = Mutable> + Reflect + Typed + GetTypeRegistration + Default>
    LevelComponent for T
{
}

/// Adds a game's own words to those that levels can use. Names are compared like roles.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tilewright::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// struct Door {
///     locked: bool,
///     leads_to: Option<Entity>,
/// }
///
/// App::new().add_plugins((DefaultPlugins, TilewrightPlugin)).register_object::<Door>("Door").run();
/// ```
pub trait TilewrightApp {
    /// Gives a component to each object of a class, or with an LDtk tag. Its fields are filled from
    /// the properties of their names, and the others keep their default.
    fn register_object<T: LevelComponent>(&mut self, class: &str) -> &mut Self;

    /// The same for each layer with this class or name.
    fn register_layer<T: LevelComponent>(&mut self, name: &str) -> &mut Self;

    /// The same for each level, on its [`LevelRoot`](crate::LevelRoot).
    fn register_level<T: LevelComponent>(&mut self) -> &mut Self;

    /// The same for each cell with a role, from its tile's properties. Such a cell gets an entity
    /// with a [`LevelCell`](crate::LevelCell).
    fn register_cell<T: LevelComponent>(&mut self, role: &str) -> &mut Self;

    /// Adds a path role to every level, or changes one, over what `tilewright.toml` says.
    ///
    /// `tilewright check` cannot know it, so a road that is drawn with it looks broken there. Name
    /// such a role in `tilewright.toml` instead.
    fn add_path_role(&mut self, name: &str, role: PathRole) -> &mut Self;

    /// The registered components as the file for *Import* in Tiled's Custom Types Editor.
    fn tiled_types_json(&self) -> String;

    /// The registered components as the file that `game_types` in `tilewright.toml` names, so that
    /// `tilewright check` finds what the game would.
    fn game_types_json(&self) -> String;
}

impl TilewrightApp for App {
    fn register_object<T: LevelComponent>(&mut self, class: &str) -> &mut Self {
        register::<T>(self, Holder::Object, class)
    }

    fn register_layer<T: LevelComponent>(&mut self, name: &str) -> &mut Self {
        register::<T>(self, Holder::Layer, name)
    }

    fn register_level<T: LevelComponent>(&mut self) -> &mut Self {
        register::<T>(self, Holder::Level, "")
    }

    fn register_cell<T: LevelComponent>(&mut self, role: &str) -> &mut Self {
        register::<T>(self, Holder::Cell, role)
    }

    fn add_path_role(&mut self, name: &str, role: PathRole) -> &mut Self {
        if let Err(cause) = self
            .world_mut()
            .get_resource_or_init::<Registered>()
            .edit()
            .set_path_role(name.into(), role)
        {
            error!("{cause}");
        }
        self
    }

    fn tiled_types_json(&self) -> String {
        tilewright_export::tiled_types_json(&types_of(self))
    }

    fn game_types_json(&self) -> String {
        tilewright_export::game_types_json(&types_of(self))
    }
}

fn types_of(app: &App) -> Arc<GameTypes> {
    app.world()
        .get_resource::<Components>()
        .map(|components| components.types.clone())
        .unwrap_or_default()
}

fn register<'a, T: LevelComponent>(app: &'a mut App, on: Holder, class: &str) -> &'a mut App {
    let world = app.register_type::<T>().world_mut();
    let name = T::type_ident().unwrap_or_default().to_owned();
    let described =
        describe(T::type_info(), Some(&T::default()), &world.resource::<AppTypeRegistry>().read());
    let value = described.unwrap_or(FieldType::Struct { name: name.clone(), fields: Vec::new() });
    let id = world.register_component::<T>();
    let mut components = world.get_resource_or_init::<Components>();
    Arc::make_mut(&mut components.types).components.push(ComponentType {
        on,
        class: class.to_owned(),
        name,
        value,
    });
    Arc::make_mut(&mut components.handlings).push(Handling {
        new: || Box::new(T::default()),
        insert: |entity, value| _ = value.take::<T>().map(|component| entity.insert(component)),
        get: |entity| Some(entity.get_mut::<T>()?.into_inner()),
        id,
    });
    let types = components.types.clone();
    world.get_resource_or_init::<Registered>().edit().game_types = types;
    app
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Components {
    pub types: Arc<GameTypes>,
    /// One for each of the types.
    pub handlings: Arc<Vec<Handling>>,
}

#[derive(Clone)]
pub(crate) struct Handling {
    pub new: fn() -> Box<dyn Reflect>,
    pub insert: fn(&mut EntityWorldMut, Box<dyn Reflect>),
    pub get: for<'a> fn(&'a mut EntityWorldMut) -> Option<&'a mut dyn Reflect>,
    pub id: ComponentId,
}

/// What the game adds to every level's definitions. It is shared with the loader.
#[derive(Resource, Clone, Default)]
pub(crate) struct Registered(Arc<RwLock<Definitions>>);

impl Registered {
    fn edit(&self) -> RwLockWriteGuard<'_, Definitions> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_empty(&self) -> bool {
        let own = self.edit();
        own.path_roles.is_empty() && own.game_types.components.is_empty()
    }

    /// The game's own types count instead of those from a file.
    pub(crate) fn add_to(&self, read: &mut Import) {
        let Some(project) = read.project.as_mut().filter(|_| !self.is_empty()) else { return };
        let Definitions { path_roles: roles, game_types: types, .. } = self.edit().clone();
        let has_types = !types.components.is_empty();
        project.edit_definitions(|definitions| {
            if has_types {
                definitions.game_types = types.clone();
            }
            for (name, role) in &roles {
                if let Err(cause) = definitions.set_path_role(name.clone(), *role) {
                    error!("{cause}");
                }
            }
        });
    }
}
