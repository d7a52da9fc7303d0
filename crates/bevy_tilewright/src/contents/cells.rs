//! An entity for each cell with a role that the game has registered a component for.

use std::collections::hash_map::Entry;

use bevy::prelude::*;
use tilewright_level::{CellSet, Patch, chunk_of};
use tilewright_rules::{ComponentReader, cells_with_role};

use super::{Contents, Record};
use crate::{SpawnedLevel, registration::Components};

/// A cell whose role has a [registered](crate::TilewrightApp::register_cell) component. Its entity
/// is in the cell's middle, on or off screen, for as long as the cell has such a role.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct LevelCell {
    /// Its [`LevelRoot`](crate::LevelRoot).
    pub level: Entity,
    /// The name of its layer.
    pub layer: String,
    /// Its column and row.
    pub cell: IVec2,
}

/// The parent of the cells of one chunk of a layer. Bevy visits all of an entity's children when
/// one of them moves, so under the layer itself every edit and every scroll would visit all cells.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(crate) struct CellGroup;

/// Looks at the cells of a patch, or at all. Returns those that have an entity, by their layer.
pub(super) fn update(
    world: &mut World,
    root: Entity,
    place: GlobalTransform,
    contents: &mut Contents,
    patch: Option<&Patch>,
) -> Option<Vec<(usize, IVec2)>> {
    let (spawned, types) =
        (world.get::<SpawnedLevel>(root)?, world.resource::<Components>().types.clone());
    let level = spawned.level();
    let roles = Vec::from_iter(ComponentReader::new(level, &types).cell_roles().cloned());
    if roles.is_empty() {
        return Some(Vec::new());
    }
    let (mut gone, mut present) = (Vec::new(), Vec::new());
    contents.cells.retain(|key, records| {
        let stays = level.index_of(key).is_some();
        gone.extend(records.values().filter(|_| !stays).map(|record| record.entity));
        stays
    });
    for (index, layer) in
        level.layers.iter().enumerate().filter(|(_, layer)| layer.cells().is_some())
    {
        let records = contents.cells.entry(layer.key.clone()).or_default();
        let suspects: CellSet = match patch {
            Some(patch) => patch
                .layers
                .iter()
                .filter(|changed| changed.index == index)
                .flat_map(|changed| changed.cells.iter().copied())
                .collect(),
            None => roles
                .iter()
                .flat_map(|role| cells_with_role(level, layer, role))
                .chain(records.keys().copied())
                .collect(),
        };
        let mut suspects = Vec::from_iter(suspects.iter());
        suspects.sort_unstable_by_key(|&cell| (chunk_of(cell).y, chunk_of(cell).x, cell.y, cell.x));
        for cell in suspects {
            let has_role = spawned
                .cell(index, cell)
                .is_some_and(|cell| roles.iter().any(|role| cell.has(role.clone())));
            match spawned.standing_on(index, cell).filter(|_| has_role) {
                Some(transform) => present.push((index, cell, transform.translation)),
                None => gone.extend(records.remove(&cell).map(|record| record.entity)),
            }
        }
    }
    let layers =
        Vec::from_iter(level.layers.iter().map(|layer| (layer.key.clone(), layer.name.clone())));
    gone.into_iter().for_each(|entity| despawn(world, entity));
    if patch.is_none() {
        contents.cell_groups.retain(|_, group| world.get_entity(*group).is_ok());
    }
    let mut cells = Vec::new();
    for (index, cell, translation) in present {
        let Some(&layer) =
            contents.layers.get(index).filter(|&&layer| world.get_entity(layer).is_ok())
        else {
            continue;
        };
        cells.push((index, cell));
        let (key, name) = &layers[index];
        let (own, transform) = (
            LevelCell { level: root, layer: name.clone(), cell },
            Transform::from_translation(translation),
        );
        match contents.cells.entry(key.clone()).or_default().entry(cell) {
            Entry::Vacant(new) => {
                let group = contents
                    .cell_groups
                    .entry((layer, chunk_of(cell)))
                    .or_insert(Entity::PLACEHOLDER);
                if world.get_entity(*group).is_err() {
                    *group = world.spawn((CellGroup, place, ChildOf(layer))).id();
                }
                let parts = (transform, place * transform, Visibility::default(), ChildOf(*group));
                new.insert(Record::new(world.spawn((parts, own)).id()));
            }
            Entry::Occupied(known) => {
                let Ok(mut entity) = world.get_entity_mut(known.get().entity) else { continue };
                // Only a change to the whole level can move a cell.
                if patch.is_none() {
                    entity.insert((transform, place * transform));
                }
                if entity.get::<LevelCell>() != Some(&own) {
                    entity.insert(own);
                }
            }
        }
    }
    Some(cells)
}

/// With its group, if it is the last in it.
fn despawn(world: &mut World, cell: Entity) {
    let is_last = |group: &Entity| {
        world.get::<CellGroup>(*group).is_some()
            && world.get::<Children>(*group).is_some_and(|cells| cells.len() == 1)
    };
    let group = world.get::<ChildOf>(cell).map(ChildOf::parent).filter(is_last);
    _ = world.try_despawn(group.unwrap_or(cell));
}
