//! Tiled's terrain brush.

mod lattice;
mod palette;
mod stroke;

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Level, Role, Spot, TerrainSet, Tile};

use self::{lattice::Lattice, palette::Palette, stroke::Stroke};
use crate::{EditError, Paint, draft::Fill};

/// The terrain sets that have been painted with, by tileset and place in it.
#[derive(Debug, Default)]
pub(crate) struct Brushes(FxHashMap<(usize, usize), Palette>);

impl Brushes {
    /// The tiles that painting a block gives, or `None` if the paint is no terrain of this level.
    pub(crate) fn paint(
        &mut self,
        level: &Level,
        layer: usize,
        area: CellRect,
        paint: &Paint,
    ) -> Result<Option<Vec<(IVec2, Fill)>>, EditError> {
        let (Paint::Terrain(wanted) | Paint::NoTerrain(wanted), Some(cells)) =
            (paint, level.layers[layer].cells())
        else {
            return Ok(None);
        };
        // A text map's character says more than a tile.
        if cells.values.is_some()
            && paint.fill(cells, &level.definitions).is_ok_and(|fill| fill.value != 0)
        {
            return Ok(None);
        }
        let there = cells.tiles.get(area.min);
        let Some((place, set, terrain)) = find(level, &wanted.name, there) else { return Ok(None) };
        let tileset = &level.definitions.tilesets[place.0];
        let palette = self.0.entry(place).or_insert_with(|| Palette::new(set, place.0, tileset));

        // In a mixed set, a terrain can be meant for corners only, or for sides only.
        let is_used_at = |spot: &Spot| {
            let mut alike = set
                .tiles
                .values()
                .flat_map(|spots| spots.iter().skip(*spot as usize % 2).step_by(2));
            alike.any(|&number| number == terrain)
        };
        let asked =
            Spot::ALL.into_iter().filter(|&spot| wanted.spot.is_none_or(|only| only == spot));
        let spots: Vec<_> = asked.filter(is_used_at).collect();
        let number = if matches!(paint, Paint::Terrain(_)) { terrain } else { 0 };
        let stroke = Stroke::new(palette, set.kind, cells, Lattice::new(level.header.orientation));
        let tiles = stroke
            .paint(area, (&spots, wanted.spot.is_some()), number)
            .filter(|_| !spots.is_empty());
        tiles.map(Some).ok_or_else(|| EditError::NoTerrainTile(wanted.name.clone()))
    }
}

/// A terrain's set, with its place, and its number. Of several, the set of the tile `there` wins.
fn find<'a>(
    level: &'a Level,
    name: &str,
    there: Option<Tile>,
) -> Option<((usize, usize), &'a TerrainSet, u8)> {
    let whole = Role::new(name);
    let parts = name.rsplit_once('/').map(|(set, terrain)| (Role::new(set), Role::new(terrain)));
    let number_in = |set: &TerrainSet| {
        let in_set = parts.as_ref().filter(|(name, _)| *name == Role::new(&set.name));
        let wanted = in_set.map_or(&whole, |(_, terrain)| terrain);
        let by_name = set.terrains.iter().position(|terrain| Role::new(&terrain.name) == *wanted);
        let by_number = || in_set.and(wanted.name().parse::<usize>().ok()?.checked_sub(1));
        by_name
            .or_else(by_number)
            .filter(|&place| place < set.terrains.len())
            .map(|place| place as u8 + 1)
    };
    let sets = level.definitions.tilesets.iter().enumerate().flat_map(|(index, tileset)| {
        tileset.terrain_sets.iter().enumerate().map(move |(place, set)| ((index, place), set))
    });
    sets.filter_map(|(place, set)| Some((place, set, number_in(set)?))).min_by_key(
        |(place, set, _)| {
            !there
                .is_some_and(|tile| tile.tileset() == place.0 && set.tiles.contains_key(&tile.id()))
        },
    )
}
