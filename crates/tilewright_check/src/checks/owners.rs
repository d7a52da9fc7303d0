//! What the checks of objects and properties share.

use rustc_hash::FxHashMap;
use tilewright_level::{
    Code, Diagnostic, Editor, Layer, Level, Located, Location, Object, Project, Properties, Role,
    Vec2,
};

/// An object, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub level: &'a Level,
    pub layer: &'a Layer,
    pub object: &'a Located<Object>,
}

pub(super) fn objects_of(level: &Level) -> impl Iterator<Item = Placed<'_>> + Clone {
    level.layers.iter().flat_map(move |layer| {
        layer.objects().iter().map(move |object| Placed { level, layer, object })
    })
}

/// The objects with this class or name, which are compared like roles.
pub(super) fn objects_called<'a>(level: &'a Level, name: &str) -> Vec<Placed<'a>> {
    let name = Role::new(name);
    let is_called = |own: &String| !own.is_empty() && Role::new(own) == name;
    objects_of(level)
        .filter(|placed| [&placed.object.class, &placed.object.name].into_iter().any(is_called))
        .collect()
}

impl Placed<'_> {
    /// How a designer finds it in the editor.
    pub(super) fn name(self) -> String {
        let Object { key, name, class, .. } = &self.object.value;
        match [name, class].into_iter().find(|name| !name.is_empty()) {
            Some(name) => format!("`{name}`"),
            None if key.id().parse::<u32>().is_ok() => format!("object {}", key.id()),
            None => "the object".to_owned(),
        }
    }

    /// The level's pixel at its middle.
    pub(super) fn middle(self) -> Vec2 {
        self.object.middle(self.layer.geometry)
    }

    pub(super) fn location(self) -> Location {
        Location::of_object(&self.level.header.name, self.layer, self.object)
    }

    pub(super) fn fault(self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, self.location(), message)
    }
}

/// Something in a level that has properties.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Level(&'a Level),
    Layer(&'a Level, &'a Layer),
    Object(Placed<'a>),
}

pub(super) fn owners_in(level: &Level) -> impl Iterator<Item = Owner<'_>> {
    let layers = level.layers.iter().map(move |layer| Owner::Layer(level, layer));
    std::iter::once(Owner::Level(level)).chain(layers).chain(objects_of(level).map(Owner::Object))
}

impl<'a> Owner<'a> {
    pub(super) fn class_and_properties(self) -> (&'a str, &'a Properties) {
        match self {
            Self::Level(level) => (&level.header.class, &level.header.properties),
            Self::Layer(_, layer) => (&layer.class, &layer.properties),
            Self::Object(placed) => (&placed.object.class, &placed.object.properties),
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Level(_) => "the level".to_owned(),
            Self::Layer(..) => "the layer".to_owned(),
            Self::Object(placed) => placed.name(),
        }
    }

    pub(super) fn location(self) -> Location {
        match self {
            Self::Level(level) => Location::of_level(&level.header),
            Self::Layer(level, layer) => Location::of_layer(&level.header.name, layer),
            Self::Object(placed) => placed.location(),
        }
    }
}

/// Finds what a reference points to.
pub(super) struct ObjectIndex<'a> {
    project: &'a Project,
    /// Tiled's ids count within one map, so there each is paired with its level's.
    by_id: FxHashMap<(&'a str, &'a str), Placed<'a>>,
}

impl<'a> ObjectIndex<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        let mut index = Self { project, by_id: FxHashMap::default() };
        for placed in project.levels().flat_map(|level| objects_of(level)) {
            index
                .by_id
                .entry((index.scope(placed.level), placed.object.key.id()))
                .or_insert(placed);
        }
        index
    }

    pub(super) fn find(&self, from: &'a Level, id: &'a str) -> Option<Placed<'a>> {
        self.by_id.get(&(self.scope(from), id)).copied()
    }

    /// Whether a level exists but was not read, so that its objects are unknown.
    pub(super) fn is_unread(&self, level: &str) -> bool {
        self.project.slots.iter().any(|slot| slot.level.is_none() && slot.header.key.id() == level)
    }

    fn scope(&self, level: &'a Level) -> &'a str {
        if self.project.editor == Editor::Ldtk { "" } else { level.header.key.id() }
    }
}
