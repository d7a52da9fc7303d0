//! Fills a game's registered components from a level's properties.

pub(crate) mod describing;
mod making;

use bevy::{
    asset::io::AssetSourceId, ecs::component::ComponentId, prelude::*, reflect::ReflectMut,
};
use tilewright_level::{Datum, FieldType};
use tilewright_rules::{ComponentReader, Reading};

use self::making::Maker;
use crate::{
    LevelCollider, LevelRoot, SpawnedLevel,
    contents::{Contents, LevelId, Part, find_object, with_contents},
    registration::{Components, Handling},
};

/// What the editor last gave to one component.
pub(crate) struct Filled {
    /// Its place among the registered ones.
    index: usize,
    leaves: Vec<Leaf>,
    /// It, and those that it requires and that the entity lacked.
    brought: Vec<ComponentId>,
}

/// A value that is set as a whole.
#[derive(PartialEq)]
struct Leaf {
    /// The fields that lead to it.
    path: Vec<String>,
    datum: Datum,
    /// For each of its references in turn, the object if that is spawned.
    targets: Vec<Option<Entity>>,
}

enum Holder {
    Level,
    Part(Part),
    Cell(tilewright_level::Key, IVec2),
}

/// Fills some cells, and with `all_parts` the level, its layers and its objects.
pub(crate) fn fill(
    world: &mut World,
    root: Entity,
    contents: &mut Contents,
    all_parts: bool,
    cells: &[(usize, IVec2)],
) -> Option<()> {
    let components = world.resource::<Components>().clone();
    if components.handlings.is_empty() {
        return Some(());
    }
    let spawned = world.get::<SpawnedLevel>(root)?;
    let (level, id) = (spawned.level(), spawned.identity.clone());
    let (reader, mut readings) = (ComponentReader::new(level, &components.types), Vec::new());
    if all_parts {
        contents.looks_outside = false;
        readings.push((Holder::Level, reader.level()));
        for layer in &level.layers {
            readings.push((Holder::Part(Part::Layer(layer.key.clone())), reader.layer(layer)));
            let objects = layer.objects().iter();
            readings.extend(objects.map(|object| {
                (Holder::Part(Part::Object(object.key.clone())), reader.object(layer, object))
            }));
        }
    }
    readings.extend(cells.iter().filter_map(|&(layer, cell)| {
        let layer = level.layers.get(layer)?;
        Some((Holder::Cell(layer.key.clone(), cell), reader.cell(layer, cell)))
    }));

    let source = world
        .get::<LevelRoot>(root)?
        .0
        .path()
        .map_or(AssetSourceId::Default, |path| path.source().clone_owned());
    let maker = Maker {
        registry: world.resource::<AppTypeRegistry>().clone(),
        server: world.resource::<AssetServer>().clone(),
        source,
    };
    for (holder, Reading { components: read, .. }) in readings {
        let mut now = Vec::new();
        for (index, datum) in read {
            let mut leaves = Vec::new();
            flatten(&components.types.components[index].value, datum, Vec::new(), &mut leaves);
            leaves
                .iter_mut()
                .for_each(|leaf| resolve(world, contents, &id, &leaf.datum, &mut leaf.targets));
            now.push(Filled { index, leaves, brought: Vec::new() });
        }
        let record = match &holder {
            Holder::Level => None,
            Holder::Part(part) => contents.parts.get_mut(part),
            Holder::Cell(layer, cell) => {
                contents.cells.get_mut(layer).and_then(|records| records.get_mut(cell))
            }
        };
        let (entity, filled) = match (record, holder) {
            (Some(record), _) => {
                let indices = |all: &[Filled]| Vec::from_iter(all.iter().map(|own| own.index));
                if record.body.is_some() && indices(&record.components) != indices(&now) {
                    // It comes back afterwards, as on a first load, so that the game's own collider counts first.
                    record.body = None;
                    _ = world
                        .get_entity_mut(record.entity)
                        .map(|mut entity| _ = entity.remove::<LevelCollider>());
                }
                (record.entity, &mut record.components)
            }
            (None, Holder::Level) => (root, &mut contents.own),
            (None, _) => continue,
        };
        let (mut kept, dropped): (Vec<_>, Vec<_>) = std::mem::replace(filled, now)
            .into_iter()
            .partition(|old| filled.iter().any(|new| new.index == old.index));
        let needed = remove_all(world, entity, &dropped);
        kept.iter_mut().for_each(|heir| heir.brought.extend(&needed));
        for new in filled {
            let old = kept.iter_mut().find(|old| old.index == new.index);
            write(world, entity, &components.handlings[new.index], old, new, &maker);
        }
    }
    Some(())
}

/// Takes away what these brought, except what another component requires. That is returned.
pub(crate) fn remove_all(world: &mut World, entity: Entity, filled: &[Filled]) -> Vec<ComponentId> {
    let gone = Vec::from_iter(filled.iter().flat_map(|filled| filled.brought.iter().copied()));
    let Some(mut entity) = world.get_entity_mut(entity).ok().filter(|_| !gone.is_empty()) else {
        return gone;
    };
    let staying = entity.archetype().components().iter().filter(|id| !gone.contains(id));
    let needed = Vec::from_iter(staying.flat_map(|&id| required_by(entity.world(), id)));
    let (needed, gone): (Vec<_>, Vec<_>) = gone.into_iter().partition(|id| needed.contains(id));
    entity.remove_by_ids(&gone);
    needed
}

fn required_by(world: &World, id: ComponentId) -> impl Iterator<Item = ComponentId> {
    world
        .components()
        .get_info(id)
        .into_iter()
        .flat_map(|info| info.required_components().iter_ids())
}

/// A level has come or changed, so references from the other levels of its project may have too.
pub(crate) fn refer_again(world: &mut World, changed: Entity) {
    if let Some(project) =
        world.get::<SpawnedLevel>(changed).map(|level| level.identity.project.clone())
    {
        refer_again_in(world, &project, changed);
    }
}

pub(crate) fn refer_again_in(world: &mut World, project: &str, changed: Entity) {
    let mut levels = world.query::<(Entity, &Contents)>();
    let concerned = levels.iter(world).filter(|&(root, contents)| {
        root != changed
            && contents.looks_outside
            && contents.level.as_ref().is_some_and(|level| level.project == project)
    });
    for root in Vec::from_iter(concerned.map(|(root, _)| root)) {
        with_contents(world, root, |world, contents| fill(world, root, contents, true, &[]));
    }
}

fn flatten(wanted: &FieldType, datum: Datum, path: Vec<String>, leaves: &mut Vec<Leaf>) {
    match (wanted, datum) {
        (FieldType::Struct { fields, .. }, Datum::Struct(values)) => {
            for (name, datum) in values {
                if let Some(field) = fields.iter().find(|field| field.name == name) {
                    flatten(&field.value, datum, [&path[..], &[name]].concat(), leaves);
                }
            }
        }
        // A component of one value, which the editor leaves empty.
        (_, Datum::Struct(values)) if path.is_empty() && values.is_empty() => {}
        (_, datum) => leaves.push(Leaf { path, datum, targets: Vec::new() }),
    }
}

fn resolve(
    world: &mut World,
    contents: &mut Contents,
    own: &LevelId,
    datum: &Datum,
    targets: &mut Vec<Option<Entity>>,
) {
    match datum {
        Datum::Object { id, level: Some(level) } if *level != own.level => {
            contents.looks_outside = true;
            targets.push(find_object(world, &LevelId { level: level.clone(), ..own.clone() }, id));
        }
        Datum::Object { id, .. } => targets.push(contents.object(id)),
        Datum::List(items) => {
            items.iter().for_each(|item| resolve(world, contents, own, item, targets))
        }
        Datum::Struct(fields) => {
            fields.iter().for_each(|(_, field)| resolve(world, contents, own, field, targets))
        }
        _ => {}
    }
}

/// Sets the leaves that differ. A component that the game has removed stays so.
fn write(
    world: &mut World,
    entity: Entity,
    handling: &Handling,
    old: Option<&mut Filled>,
    new: &mut Filled,
    maker: &Maker,
) -> Option<()> {
    let make = |field: &dyn PartialReflect, leaf: &Leaf| {
        maker.make(
            field.get_represented_type_info()?,
            &leaf.datum,
            &mut leaf.targets.iter().copied(),
        )
    };
    let set = |component: &mut dyn Reflect, leaf: &Leaf, was: Option<&Leaf>| {
        let field = field_at(component.as_partial_reflect_mut(), &leaf.path)?;
        // An object that comes or goes is no reason to undo what the game did to a reference.
        let last = was.filter(|was| was.datum == leaf.datum).and_then(|was| make(field, was));
        if last.is_some_and(|last| field.reflect_partial_eq(&*last) == Some(false)) {
            return None;
        }
        let value = make(field, leaf)?;
        making::replace(field, &*value)
    };
    let mut entity = world.get_entity_mut(entity).ok()?;
    let Some(old) = old else {
        let mut component = (handling.new)();
        new.leaves.iter().for_each(|leaf| _ = set(&mut *component, leaf, None));
        let lacking =
            required_by(entity.world(), handling.id).filter(|&id| !entity.contains_id(id));
        new.brought = lacking.chain([handling.id]).collect();
        (handling.insert)(&mut entity, component);
        return Some(());
    };
    new.brought = std::mem::take(&mut old.brought);
    if old.leaves != new.leaves {
        let (component, mut blank) = ((handling.get)(&mut entity)?, (handling.new)());
        for gone in
            old.leaves.iter().filter(|old| new.leaves.iter().all(|new| new.path != old.path))
        {
            let default = field_at(blank.as_partial_reflect_mut(), &gone.path)?;
            making::replace(field_at(component.as_partial_reflect_mut(), &gone.path)?, default);
        }
        for leaf in new.leaves.iter().filter(|leaf| !old.leaves.contains(leaf)) {
            set(component, leaf, old.leaves.iter().find(|old| old.path == leaf.path));
        }
    }
    Some(())
}

/// A tuple struct with one field stands for that field.
fn field_at<'a>(
    value: &'a mut dyn PartialReflect,
    path: &[String],
) -> Option<&'a mut dyn PartialReflect> {
    let is_wrapper =
        value.reflect_ref().as_tuple_struct().is_ok_and(|wrapper| wrapper.field_len() == 1);
    if path.is_empty() && !is_wrapper {
        return Some(value);
    }
    match value.reflect_mut() {
        ReflectMut::TupleStruct(wrapper) => field_at(wrapper.field_mut(0)?, path),
        ReflectMut::Struct(fields) => field_at(fields.field_mut(path.first()?)?, &path[1..]),
        _ => None,
    }
}
