//! A game's edits, apart from the level that they were made on.

use glam::IVec2;
use serde::{Deserialize, Serialize};
use tilewright_level::{CellSet, Cells, Definitions, Flip, Grid, Level, Tile, Tileset};

use crate::{
    automap::Placements,
    draft::{Draft, Fill},
    resize::in_cells,
};

/// What a game changed in a level, for a save file. It works with any `serde` format.
///
/// It names layers and tilesets by their keys, and notes what each cell held before. So it can be
/// restored on a later version of the level, where the designer's changes win.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    tilesets: Vec<SavedTileset>,
    layers: Vec<SavedLayer>,
    pub(crate) placements: Placements,
    #[serde(default)]
    blocked: Vec<SavedBlocks>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedBlocks {
    key: String,
    name: String,
    /// In reading order.
    cells: Vec<IVec2>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTileset {
    key: String,
    /// The name of its image, which finds it again after it is renamed.
    image: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLayer {
    key: String,
    name: String,
    /// In reading order.
    cells: Vec<SavedCell>,
}

/// Column, row, what the file had there, and what the game put there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCell(i32, i32, (u32, Vec<SavedTile>), (u32, Option<SavedTile>));

/// The place in [`Edits::tilesets`], the id and the flip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTile(u16, u32, u8);

impl SavedTileset {
    fn of(tileset: &Tileset, definitions: &Definitions) -> Self {
        let image = definitions.image_of(tileset);
        let image = image.and_then(|image| Some(image.path.file_name()?.to_str()?.to_owned()));
        Self { key: tileset.key.to_string(), image }
    }

    fn all_of(definitions: &Definitions) -> Vec<Self> {
        definitions.tilesets.iter().map(|tileset| Self::of(tileset, definitions)).collect()
    }

    fn place_among(&self, known: &[Self]) -> Option<usize> {
        let same_image = |other: &Self| other.image.is_some() && other.image == self.image;
        known
            .iter()
            .position(|other| other.key == self.key)
            .or_else(|| known.iter().position(same_image))
    }
}

/// The tiles of a cell that neither a rule nor a legend put there.
fn own_tiles(cells: &Cells, cell: IVec2) -> impl Iterator<Item = Tile> {
    (cells.auto.is_none() && cells.value_at(cell) == 0)
        .then(|| cells.tiles_at(cell))
        .into_iter()
        .flatten()
}

impl Edits {
    /// Whether it holds no edit. A cell that was painted back counts as edited.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.placements.is_empty() && self.blocked.is_empty()
    }

    /// Takes the `edited` cells of each layer from `level`.
    pub(crate) fn between(
        base: &Level,
        level: &Level,
        edited: &[CellSet],
        blocked: &[Grid<bool>],
        placements: Placements,
    ) -> Self {
        let save =
            |tile: Tile| SavedTile(tile.tileset() as u16, tile.id(), tile.flip().bits() as u8);
        let layers = base.layers.iter().zip(&level.layers).zip(edited);
        let layers = layers.filter(|(_, edited)| !edited.is_empty()).filter_map(
            |((base, layer), edited)| {
                let (was, now) = (base.cells()?, layer.cells()?);
                let cells = edited.sorted().into_iter().map(|cell| {
                    let before = (was.value_at(cell), own_tiles(was, cell).map(save).collect());
                    SavedCell(
                        cell.x,
                        cell.y,
                        before,
                        (now.value_at(cell), own_tiles(now, cell).next().map(save)),
                    )
                });
                Some(SavedLayer {
                    key: layer.key.to_string(),
                    name: layer.name.clone(),
                    cells: cells.collect(),
                })
            },
        );
        let layers: Vec<_> = layers.collect();
        let tilesets =
            if layers.is_empty() { Vec::new() } else { SavedTileset::all_of(&level.definitions) };
        let blocked = level.layers.iter().zip(blocked).filter(|(_, blocked)| !blocked.is_empty());
        let blocked = blocked.map(|(layer, blocked)| SavedBlocks {
            key: layer.key.to_string(),
            name: layer.name.clone(),
            cells: blocked.within(blocked.extent()).into_iter().map(|(cell, _)| cell).collect(),
        });
        Self { tilesets, layers, placements, blocked: blocked.collect() }
    }

    /// For a version of the level whose content lies some pixels farther.
    pub(crate) fn shifted(mut self, level: &Level, pixels: IVec2) -> Self {
        let by = |key: &str, name: &str| {
            let index = self.find_layer(key, name, level);
            index.map_or(IVec2::ZERO, |index| in_cells(pixels, &level.layers[index]))
        };
        let of_layers = Vec::from_iter(self.layers.iter().map(|saved| by(&saved.key, &saved.name)));
        let of_blocks =
            Vec::from_iter(self.blocked.iter().map(|saved| by(&saved.key, &saved.name)));
        for (saved, by) in self.layers.iter_mut().zip(of_layers) {
            for SavedCell(x, y, ..) in &mut saved.cells {
                (*x, *y) = IVec2::new(*x, *y).saturating_add(by).into();
            }
        }
        for (saved, by) in self.blocked.iter_mut().zip(of_blocks) {
            saved.cells.iter_mut().for_each(|cell| *cell = cell.saturating_add(by));
        }
        self.placements.shift(level, pixels);
        self
    }

    /// The blocked cells, by a level's layers.
    pub(crate) fn blocked(&self, level: &Level) -> Vec<Grid<bool>> {
        let mut grids = vec![Grid::default(); level.layers.len()];
        for saved in &self.blocked {
            let Some(index) = self.find_layer(&saved.key, &saved.name, level) else { continue };
            let area = level.layers[index].cells().map(|cells| cells.area).unwrap_or_default();
            let inside = saved.cells.iter().filter(|&&cell| area.contains(cell));
            inside.for_each(|&cell| grids[index].set(cell, true));
        }
        grids
    }

    /// Writes the cells that the level still has as they were, and whose new content it knows.
    pub(crate) fn write(&self, draft: &mut Draft) {
        let definitions = draft.level.definitions.clone();
        let known =
            if self.layers.is_empty() { Vec::new() } else { SavedTileset::all_of(&definitions) };
        let places: Vec<_> = self.tilesets.iter().map(|saved| saved.place_among(&known)).collect();
        let tile = |&SavedTile(tileset, id, flip): &SavedTile| {
            let place = (*places.get(usize::from(tileset))?)?;
            let tile = Tile::new(place, id, Flip::from_bits(flip.into()));
            tile.filter(|_| definitions.tilesets[place].contains(id))
        };
        for saved in &self.layers {
            let Some(index) = self.find_layer(&saved.key, &saved.name, draft.level) else {
                continue;
            };
            for SavedCell(x, y, (old_value, old_tiles), (value, new_tile)) in &saved.cells {
                let Some(cells) = draft.level.layers[index].cells() else { break };
                let legend = definitions.legend_of(cells);
                let (cell, entry) =
                    (IVec2::new(*x, *y), legend.and_then(|legend| legend.entries.get(value)));
                let fill = Fill {
                    value: *value,
                    tile: entry.map_or(new_tile.as_ref().and_then(tile), |entry| entry.tile),
                };
                let applies = cells.area.contains(cell)
                    && cells.value_at(cell) == *old_value
                    && own_tiles(cells, cell).map(Some).eq(old_tiles.iter().map(tile))
                    && (*value == 0 || entry.is_some())
                    && (new_tile.is_none() || (fill.tile.is_some() && cells.auto.is_none()));
                if applies {
                    draft.put(index, cell, fill);
                    draft.touch(index, cell);
                }
            }
        }
    }

    /// By its key, or else by its name, as for a layer that was deleted and made anew.
    fn find_layer(&self, key: &str, name: &str, level: &Level) -> Option<usize> {
        let keys = || level.layers.iter().map(|layer| layer.key.to_string());
        keys().position(|other| other == key).or_else(|| {
            let claimed = || {
                self.layers
                    .iter()
                    .map(|saved| &saved.key)
                    .chain(self.blocked.iter().map(|saved| &saved.key))
            };
            let unclaimed = |key: &String| claimed().all(|other| other != key);
            keys().zip(&level.layers).position(|(key, layer)| layer.name == name && unclaimed(&key))
        })
    }
}
