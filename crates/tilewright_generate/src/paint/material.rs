//! Finds what to paint with in a model level, and the layer that it belongs on.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::FxHashMap;
use tilewright_level::{
    Cells, Definitions, Flip, Legend, Level, Role, TerrainKind, TerrainSet, Tile,
};
use tilewright_rules::Paint;

use super::Fill;
use crate::GenerateError;

#[derive(PartialEq)]
pub(super) struct Material {
    /// Its place among the model's layers.
    pub layer: usize,
    pub brush: Brush,
}

#[derive(PartialEq)]
pub(super) enum Brush {
    Plain(Fill),
    /// As `SET/NUMBER`.
    Terrain(String, TerrainKind),
}

impl Brush {
    pub(super) fn paint(&self) -> Paint {
        match self {
            Self::Terrain(name, _) => Paint::terrain(name),
            Self::Plain((0, Some(tile))) => Paint::Tile(*tile),
            Self::Plain((value, _)) => Paint::Value(*value),
        }
    }
}

/// A name as the user wrote it.
struct Wanted {
    name: Role,
    /// `OWNER:NUMBER`.
    numbered: Option<(Role, u32)>,
    /// Any word for a wall will do for another.
    is_loose: bool,
}

impl Wanted {
    fn is(&self, other: &Role) -> bool {
        self.name == *other || (self.is_loose && self.name.is_wall() && other.is_wall())
    }

    fn number_in(&self, owner: &str) -> Option<u32> {
        let (wanted, number) = self.numbered.as_ref()?;
        (*wanted == Role::new(owner)).then_some(*number)
    }
}

impl Material {
    pub(super) fn named(like: &Level, name: &str) -> Result<Self, GenerateError> {
        Self::find(like, name, false)
            .or_else(|| Self::find(like, name, true))
            .ok_or_else(|| GenerateError::NoMaterial { name: name.into(), choices: choices(like) })
    }

    fn find(like: &Level, name: &str, is_loose: bool) -> Option<Self> {
        let numbered = name
            .rsplit_once(':')
            .and_then(|(owner, number)| Some((Role::new(owner), number.trim().parse().ok()?)));
        let wanted = Wanted { name: Role::new(name), numbered, is_loose };
        of_value(like, &wanted)
            .or_else(|| of_terrain(like, &wanted))
            .or_else(|| of_tile(like, &wanted))
    }

    fn is_an_unused_value(&self, like: &Level) -> bool {
        let Brush::Plain((value @ 1.., _)) = self.brush else { return false };
        let values = like.layers[self.layer].cells().and_then(|cells| cells.values.as_ref());
        values.is_some_and(|values| values.grid.iter().all(|(_, own)| own != value))
    }

    /// What is called `wall`, unless nothing would show it.
    pub(super) fn usual_wall(like: &Level) -> Result<Self, GenerateError> {
        let exact = Self::named(like, "wall")?;
        let in_use = exact.is_an_unused_value(like).then(|| Self::find(like, "wall", true));
        let wall = in_use.flatten().unwrap_or(exact);
        let layer = &like.layers[wall.layer];
        let is_shown = layer.style.visible
            || like.auto_layer_reads(layer)
            || like.definitions.rule_maps.as_ref().is_some_and(|maps| !maps.is_empty());
        is_shown.then_some(wall).ok_or_else(|| GenerateError::HiddenWall {
            layer: layer.name.clone(),
            choices: choices(like),
        })
    }

    /// What is called `floor`, or else the model's backdrop. Where the walls are a terrain that
    /// never fades out, there has to be a floor to set them off.
    pub(super) fn usual_floor(like: &Level, wall: &Self) -> Result<Option<Self>, GenerateError> {
        let backdrop = || backdrop(like).filter(|floor| floor.layer < wall.layer);
        match Self::named(like, "floor") {
            Ok(floor) => Ok(Some(floor)),
            Err(error) => match backdrop() {
                None if wall.needs_a_floor(&like.definitions) => Err(error),
                found => Ok(found),
            },
        }
    }

    pub(super) fn is_on_corners(&self) -> bool {
        matches!(self.brush, Brush::Terrain(_, TerrainKind::Corner))
    }

    fn needs_a_floor(&self, definitions: &Definitions) -> bool {
        let Brush::Terrain(name, TerrainKind::Corner) = &self.brush else { return false };
        let own = terrain_sets(definitions).map(|(_, set)| set);
        let own = own.filter(|set| name.rsplit_once('/').is_some_and(|(own, _)| own == set.name));
        let mut corners =
            own.flat_map(|set| set.tiles.values()).flat_map(|at| at[1..].iter().step_by(2));
        corners.all(|&terrain| terrain != 0)
    }
}

fn cell_layers(like: &Level) -> impl Iterator<Item = (usize, &Cells)> {
    like.layers.iter().enumerate().filter_map(|(index, layer)| Some((index, layer.cells()?)))
}

fn legends(like: &Level) -> impl Iterator<Item = (usize, &Cells, &Legend)> {
    cell_layers(like)
        .filter_map(|(index, cells)| Some((index, cells, like.definitions.legend_of(cells)?)))
}

fn terrain_sets(definitions: &Definitions) -> impl Iterator<Item = (usize, &TerrainSet)> {
    let tilesets = definitions.tilesets.iter().enumerate();
    tilesets.flat_map(|(index, tileset)| tileset.terrain_sets.iter().map(move |set| (index, set)))
}

/// Of several layers that have the value, the one on which the model uses it most.
fn of_value(like: &Level, wanted: &Wanted) -> Option<Material> {
    let found = legends(like).filter_map(|(layer, cells, legend)| {
        let number = wanted.number_in(&like.layers[layer].name);
        let (&value, entry) = legend.entries.iter().find(|(value, entry)| {
            number == Some(**value) || entry.roles.iter().any(|role| wanted.is(role))
        })?;
        let uses = cells.values.as_ref()?.grid.iter().filter(|&(_, own)| own == value).count();
        Some((uses, Material { layer, brush: Brush::Plain((value, entry.tile)) }))
    });
    found.min_by_key(|(uses, _)| Reverse(*uses)).map(|(_, material)| material)
}

fn of_terrain(like: &Level, wanted: &Wanted) -> Option<Material> {
    terrain_sets(&like.definitions).find_map(|(tileset, set)| {
        let (number, _) = (1..).zip(&set.terrains).find(|(number, terrain)| {
            let in_set = |name: &str| wanted.name == Role::new(&format!("{}/{name}", set.name));
            wanted.is(&Role::new(&terrain.name))
                || in_set(&terrain.name)
                || in_set(&format!("{number}"))
        })?;
        let layer =
            home_of(like, |tile| tile.tileset() == tileset && set.tiles.contains_key(&tile.id()))?;
        Some(Material { layer, brush: Brush::Terrain(format!("{}/{number}", set.name), set.kind) })
    })
}

fn of_tile(like: &Level, wanted: &Wanted) -> Option<Material> {
    let definitions = &like.definitions;
    let by_number = definitions.tilesets.iter().enumerate().find_map(|(index, tileset)| {
        let id = wanted.number_in(&tileset.name).filter(|&id| tileset.contains(id))?;
        Tile::new(index, id, Flip::NONE)
    });
    let is_called = |info: &tilewright_level::TileInfo| {
        info.names.iter().chain(&info.roles).any(|name| wanted.is(name))
    };
    let tile = by_number.or_else(|| definitions.find_tile(is_called))?;
    let layer = home_of(like, |other| {
        other.with_flip(Flip::NONE) == tile || definitions.tile_info(other).is_some_and(is_called)
    })?;
    Some(Material { layer, brush: Brush::Plain((0, Some(tile))) })
}

fn tile_layers(like: &Level) -> impl Iterator<Item = (usize, &Cells)> {
    cell_layers(like).filter(|(_, cells)| {
        cells.auto.is_none() && cells.values.is_none() && cells.pieces.main.is_empty()
    })
}

/// The layer on which the model has most of some tiles, or else its lowest that takes tiles.
fn home_of(like: &Level, is_kin: impl Fn(Tile) -> bool) -> Option<usize> {
    let uses = |cells: &Cells| cells.all_tiles().filter(|&(_, tile)| is_kin(tile)).count();
    tile_layers(like).min_by_key(|(_, cells)| Reverse(uses(cells))).map(|(index, _)| index)
}

/// The commonest tile of the lowest layer that covers most of the model.
fn backdrop(like: &Level) -> Option<Material> {
    let (layer, cells) = tile_layers(like)
        .find(|(_, cells)| cells.all_tiles().count() as u64 * 2 > like.header.cells.count())?;
    let mut counts = FxHashMap::<Tile, usize>::default();
    cells
        .all_tiles()
        .for_each(|(_, tile)| *counts.entry(tile.with_flip(Flip::NONE)).or_default() += 1);
    let (tile, _) =
        counts.into_iter().max_by_key(|&(tile, count)| (count, tile.tileset(), tile.id()))?;
    Some(Material { layer, brush: Brush::Plain((0, Some(tile))) })
}

fn choices(like: &Level) -> Vec<String> {
    let (definitions, mut names) = (&like.definitions, BTreeSet::new());
    let is_art = |role: &&Role| role.marker().is_none();
    for (layer, _, legend) in legends(like) {
        for (value, entry) in &legend.entries {
            names.extend(entry.roles.iter().filter(is_art).map(Role::to_string));
            names.extend(
                entry.roles.is_empty().then(|| format!("{}:{value}", like.layers[layer].name)),
            );
        }
    }
    for (_, set) in terrain_sets(definitions) {
        names.extend((1..).zip(&set.terrains).map(|(number, terrain)| match &terrain.name[..] {
            "" => format!("{}/{number}", set.name),
            name => name.to_owned(),
        }));
    }
    let mut by_number = Vec::new();
    for tileset in definitions.tilesets.iter().filter(|_| tile_layers(like).next().is_some()) {
        let labels = tileset.tiles.values().flat_map(|tile| tile.names.iter().chain(&tile.roles));
        names.extend(labels.filter(is_art).map(Role::to_string));
        by_number.extend((!tileset.markers).then(|| format!("{}:ID", tileset.name)));
    }
    names.into_iter().chain(by_number).collect()
}
