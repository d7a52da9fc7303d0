//! An entity for each cell with a role that the game has registered a component for.

use bevy::prelude::*;
use tilewright_level::{CellSet, Patch};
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
        for cell in suspects.sorted() {
            let has_role = spawned
                .cell(index, cell)
                .is_some_and(|cell| roles.iter().any(|role| cell.has(role.clone())));
            match spawned.standing_on(index, cell).filter(|_| has_role) {
                Some(transform) => present.push((
                    index,
                    layer.key.clone(),
                    LevelCell { level: root, layer: layer.name.clone(), cell },
                    transform,
                )),
                None => gone.extend(records.remove(&cell).map(|record| record.entity)),
            }
        }
    }
    gone.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    let mut cells = Vec::new();
    for (index, key, own, transform) in present {
        let Some(&layer) =
            contents.layers.get(index).filter(|&&layer| world.get_entity(layer).is_ok())
        else {
            continue;
        };
        cells.push((index, own.cell));
        let spawn = || Record::new(world.spawn((Visibility::default(), ChildOf(layer))).id());
        let entity =
            contents.cells.entry(key).or_default().entry(own.cell).or_insert_with(spawn).entity;
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        // Only a change to the whole level can move a cell.
        if patch.is_none() || !entity.contains::<LevelCell>() {
            entity.insert((transform, place * transform));
        }
        if entity.get::<LevelCell>() != Some(&own) {
            entity.insert(own);
        }
    }
    Some(cells)
}
