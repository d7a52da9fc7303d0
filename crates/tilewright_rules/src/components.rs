//! Which of a game's components each part of a level gets, and with which values.

mod values;
mod wrappers;

use std::cell::OnceCell;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use tilewright_level::{
    Code, Datum, FieldType, GameTypes, Holder, Layer, Level, Object, PlainProperties, Properties,
    Role, TileInfo, Value, looks_like,
};

use self::values::{Setting, misspelt_members};
use crate::roles_at;

/// Reads a level's properties as a game's [`GameTypes`] want them.
pub struct ComponentReader<'a> {
    level: &'a Level,
    types: &'a GameTypes,
    /// The class of each component.
    classes: Vec<Role>,
    by_class: FxHashMap<(Holder, Role), Vec<usize>>,
    /// Each object's pivot in pixels, by its id.
    pivots: OnceCell<FxHashMap<&'a str, Vec2>>,
}

/// What one object, layer, level or cell gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// By their place in [`GameTypes::components`]. A value that does not fit is left out.
    pub components: Vec<(usize, Datum)>,
    /// What is wrong with its properties.
    pub problems: Vec<Problem>,
}

/// A property that does not fit its component.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The kind of fault.
    pub code: Code,
    /// What is wrong.
    pub message: String,
}

impl<'a> ComponentReader<'a> {
    /// It is cheap to make.
    pub fn new(level: &'a Level, types: &'a GameTypes) -> Self {
        let classes = Vec::from_iter(types.components.iter().map(|known| Role::new(&known.class)));
        let mut by_class = FxHashMap::<_, Vec<_>>::default();
        for (index, (known, class)) in types.components.iter().zip(&classes).enumerate() {
            by_class.entry((known.on, class.clone())).or_default().push(index);
        }
        Self { level, types, classes, by_class, pivots: OnceCell::new() }
    }

    /// By its class and its LDtk tags.
    pub fn object(&self, layer: &Layer, object: &Object) -> Reading {
        let names = std::iter::once(&object.class).chain(&object.tags);
        let setting = Setting { reader: self, geometry: layer.geometry, pivot: object.pivot };
        let mut reading =
            self.named(Holder::Object, names, &object.class, &object.properties, setting);
        let class = Role::new(&object.class);
        if !self.by_class.contains_key(&(Holder::Object, class.clone()))
            && let Some(meant) =
                self.of(Holder::Object).find(|&at| looks_like(&class, &self.classes[at]))
        {
            let meant = &self.types.components[meant].class;
            let message =
                format!("the class `{}` looks like a misspelling of `{meant}`", object.class);
            reading.problems.push(Problem { code: Code::MisspeltComponent, message });
        }
        reading
    }

    /// By its class and its name.
    pub fn layer(&self, layer: &Layer) -> Reading {
        let setting = Setting { geometry: layer.geometry, ..self.plain_setting() };
        self.named(
            Holder::Layer,
            [&layer.class, &layer.name],
            &layer.class,
            &layer.properties,
            setting,
        )
    }

    /// Every level gets all components that are for levels.
    pub fn level(&self) -> Reading {
        let header = &self.level.header;
        self.read(
            Holder::Level,
            self.of(Holder::Level).collect(),
            &header.class,
            &header.properties,
            self.plain_setting(),
        )
    }

    /// The roles whose cells get a component.
    pub fn cell_roles(&self) -> impl Iterator<Item = &Role> {
        self.of(Holder::Cell).map(|index| &self.classes[index])
    }

    /// By its roles. The properties are those of its tiles, where a higher one wins.
    pub fn cell(&self, layer: &Layer, cell: IVec2) -> Reading {
        let wanted = self.for_roles(roles_at(self.level, layer, cell));
        if wanted.is_empty() {
            return Reading::default();
        }
        let tiles = layer.cells().into_iter().flat_map(|cells| cells.tiles_at(cell));
        let infos = tiles.filter_map(|tile| self.level.definitions.tile_info(tile));
        let properties = Properties::from_iter(infos.flat_map(|info| info.properties.clone()));
        self.read(Holder::Cell, wanted, "", &properties, self.plain_setting())
    }

    /// What a cell with only this tile gets.
    pub fn tile(&self, tile: &TileInfo) -> Reading {
        let wanted = self.for_roles(tile.roles.iter().collect());
        self.read(Holder::Cell, wanted, &tile.class, &tile.properties, self.plain_setting())
    }

    fn of(&self, holder: Holder) -> impl Iterator<Item = usize> {
        (0..self.classes.len()).filter(move |&index| self.types.components[index].on == holder)
    }

    fn for_roles(&self, roles: Vec<&Role>) -> Vec<usize> {
        let covers = |&index: &usize| {
            roles.iter().any(|role| self.level.definitions.covers(&self.classes[index], role))
        };
        self.of(Holder::Cell).filter(covers).collect()
    }

    fn plain_setting(&self) -> Setting<'_, 'a> {
        Setting { reader: self, geometry: self.level.header.geometry(), pivot: Vec2::splat(0.5) }
    }

    fn registered(&self, holder: Holder, class: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_class.get(&(holder, Role::new(class))).into_iter().flatten().copied()
    }

    /// Whether a value's Tiled class is a component's registered name, or the path of its type.
    fn stands_for(&self, value: &Value, index: usize) -> bool {
        let (Value::Class { name, .. }, known) = (value, &self.types.components[index]) else {
            return false;
        };
        (!name.is_empty() && Role::is_same(name, &known.class))
            || name.rsplit_once("::").is_some_and(|(_, last)| last == known.name)
    }

    fn named<'n>(
        &self,
        holder: Holder,
        names: impl IntoIterator<Item = &'n String>,
        class: &str,
        properties: &Properties,
        setting: Setting,
    ) -> Reading {
        let names = names.into_iter().filter(|name| !name.is_empty());
        self.read(
            holder,
            names.flat_map(|name| self.registered(holder, name)).collect(),
            class,
            properties,
            setting,
        )
    }

    /// Reads the `wanted` components from all properties, and others from one property each.
    fn read(
        &self,
        holder: Holder,
        mut wanted: Vec<usize>,
        class: &str,
        properties: &Properties,
        setting: Setting,
    ) -> Reading {
        let mut reading = Reading::default();
        if self.of(holder).next().is_none() {
            return reading;
        }
        wanted.sort_unstable();
        wanted.dedup();
        let find = |name: &str| properties.plain_entry(name);
        let mut names = Vec::new();
        for &index in &wanted {
            let known = &self.types.components[index];
            let whole = properties.iter().find(|(_, value)| self.stands_for(value, index));
            let whole = whole.map(|(name, value)| (name.as_str(), value));
            let datum = match &known.value {
                FieldType::Struct { fields, .. } => {
                    let members = match whole {
                        Some((_, Value::Class { members, .. })) => members,
                        _ => &Properties::new(),
                    };
                    reading.problems.extend(misspelt_members(fields, members, &known.name));
                    let find = |name: &str| find(name).or_else(|| members.plain_entry(name));
                    names.extend(
                        fields.iter().map(|field| (field.name.as_str(), known.name.as_str())),
                    );
                    Some(setting.fields(fields, &find, &known.name, &mut reading.problems))
                }
                single => {
                    let own = [known.name.as_str(), &known.class, "value"];
                    names.extend(own.map(|name| (name, known.name.as_str())));
                    let (name, value) =
                        own.into_iter().find_map(find).or(whole).unwrap_or(("", &Value::Unset));
                    setting.property(single, name, value, &known.name, &mut reading.problems)
                }
            };
            reading.components.push((index, datum.unwrap_or(Datum::Struct(Vec::new()))));
        }

        for (name, value) in properties
            .iter()
            .filter(|(own, _)| !names.iter().any(|(name, _)| Role::is_same(own, name)))
        {
            let own = Role::new(name);
            let is_class = matches!(value, Value::Class { .. });
            // A class value stands for any component, a tick for a marker, and others for a
            // component of one value.
            let is_marker = |wanted: &FieldType| {
                !is_class && matches!(wanted, FieldType::Struct { fields, .. } if fields.is_empty())
            };
            let fits = |&index: &usize| match &self.types.components[index].value {
                wanted @ FieldType::Struct { .. } => {
                    is_marker(wanted) && value.flag() == Some(true)
                }
                _ => true,
            };
            let mut attached = match is_class {
                true => Vec::from_iter(self.of(holder).filter(|&at| self.stands_for(value, at))),
                false => Vec::from_iter(self.registered(holder, name).filter(fits)),
            };
            attached.retain(|index| {
                holder != Holder::Cell && reading.components.iter().all(|(other, _)| other != index)
            });
            for &index in &attached {
                let known = &self.types.components[index];
                let datum = match is_marker(&known.value) {
                    true => Some(Datum::Struct(Vec::new())),
                    false => setting.property(
                        &known.value,
                        name,
                        value,
                        &known.name,
                        &mut reading.problems,
                    ),
                };
                // A class that is left at its default still gives the component.
                let datum = datum.or(is_class.then_some(Datum::Struct(Vec::new())));
                reading.components.extend(datum.map(|datum| (index, datum)));
            }
            // Beside the field itself, a name that the editor's class has too is no slip.
            let declared = self.level.definitions.schema.classes.get(class);
            let is_declared =
                declared.is_some_and(|class| class.fields.iter().any(|field| field.name == *name));
            let is_meant = |(field, _): &&(&str, &str)| {
                looks_like(&own, &Role::new(field)) && !(is_declared && find(field).is_some())
            };
            if let Some((field, component)) =
                names.iter().find(is_meant).filter(|_| attached.is_empty())
            {
                reading.problems.push(Problem::misspelt(name, field, component));
            }
        }
        reading
    }

    fn pivot_of(&self, id: &str) -> Option<Vec2> {
        let pivots = self.pivots.get_or_init(|| {
            let layers = self.level.layers.iter().rev();
            let of_layer = |layer: &'a Layer| {
                layer
                    .objects()
                    .iter()
                    .rev()
                    .map(|object| (object.key.id(), layer.geometry.project(object.position)))
            };
            layers.flat_map(of_layer).collect()
        });
        pivots.get(id).copied()
    }
}

impl Problem {
    fn misspelt(property: &str, field: &str, component: &str) -> Self {
        let message = format!(
            "the property `{property}` looks like a misspelling of `{field}`, a field of `{component}`"
        );
        Self { code: Code::MisspeltComponent, message }
    }
}
