use std::{collections::BTreeMap, ops::BitOr};

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{Cells, Definitions, Grid, Layer, Level, Role, Tile};

/// The roles of one cell, from its tiles and its IntGrid value, each once.
pub fn roles_at<'a>(level: &'a Level, layer: &Layer, cell: IVec2) -> Vec<&'a Role> {
    let Some(cells) = layer.cells() else { return Vec::new() };
    let definitions = &level.definitions;
    let of_tiles = cells
        .tiles_at(cell)
        .filter_map(|tile| definitions.tile_info(tile))
        .flat_map(|info| &info.roles);
    let entry =
        definitions.legend_of(cells).and_then(|legend| legend.entries.get(&cells.value_at(cell)));
    let mut roles: Vec<_> = of_tiles.chain(entry.iter().flat_map(|entry| &entry.roles)).collect();
    roles.sort();
    roles.dedup();
    roles
}

/// A layer's cells with a role that `role` [covers](Definitions::covers), in reading order.
pub fn cells_with_role(level: &Level, layer: &Layer, role: &Role) -> Vec<IVec2> {
    let filter = RoleFilter::of_bits(&level.definitions, |other| {
        level.definitions.covers(role, other).into()
    });
    let mut found: Vec<_> = filter.grid(layer).iter().map(|(cell, _)| cell).collect();
    found.sort_unstable_by_key(|cell| (cell.y, cell.x));
    found
}

/// How many cells have each role, over all layers.
pub fn role_counts(level: &Level) -> BTreeMap<&Role, usize> {
    let any_role = RoleFilter::of_bits(&level.definitions, |_| 1);
    let mut counts = BTreeMap::new();
    for layer in &level.layers {
        for (cell, _) in any_role.grid(layer).iter() {
            for role in roles_at(level, layer, cell) {
                *counts.entry(role).or_default() += 1;
            }
        }
    }
    counts
}

/// The room in all of a table's lists of tiles. One tile with a high id takes a whole list.
const LISTED_TILES: usize = 1 << 20;

/// What follows from the roles of each tile and value, without comparing names.
#[derive(Clone, Debug)]
pub(crate) struct RoleTable<T> {
    /// By tileset and tile id, up to the last tile from which something follows.
    tiles: Vec<Vec<T>>,
    /// By tileset and tile id, those for which `tiles` has no room.
    other_tiles: FxHashMap<(usize, u32), T>,
    /// By legend and value.
    values: Vec<FxHashMap<u32, T>>,
    nothing: T,
}

impl<T: Default + PartialEq> RoleTable<T> {
    pub(crate) fn new(definitions: &Definitions, of_roles: impl Fn(&[Role]) -> T) -> Self {
        let entry = |number: u32, roles: &[Role]| {
            Some((number, of_roles(roles))).filter(|(_, entry)| *entry != T::default())
        };
        let (mut room, mut other_tiles) = (LISTED_TILES, FxHashMap::default());
        let tiles = definitions.tilesets.iter().enumerate().map(|(index, tileset)| {
            let (mut table, tiles) = (Vec::new(), tileset.tiles.range(..Tile::MAX_IDS));
            for (id, entry) in tiles.filter_map(|(&id, tile)| entry(id, &tile.roles)) {
                if (id as usize) < room {
                    table.resize_with(id as usize, T::default);
                    table.push(entry);
                } else {
                    other_tiles.insert((index, id), entry);
                }
            }
            room -= table.len();
            table
        });
        let values = definitions.legends.iter().map(|legend| {
            legend.entries.iter().filter_map(|(&value, known)| entry(value, &known.roles)).collect()
        });
        Self {
            tiles: tiles.collect(),
            other_tiles,
            values: values.collect(),
            nothing: T::default(),
        }
    }

    /// Whether anything follows from any tile.
    pub(crate) fn has_tiles(&self) -> bool {
        self.tiles.iter().any(|table| !table.is_empty())
    }

    #[inline]
    pub(crate) fn tile(&self, tile: Tile) -> &T {
        let table = self.tiles.get(tile.tileset());
        let listed = table.and_then(|table| table.get(tile.id() as usize));
        listed
            .or_else(|| self.other_tiles.get(&(tile.tileset(), tile.id())))
            .unwrap_or(&self.nothing)
    }

    #[inline]
    pub(crate) fn value(&self, legend: usize, value: u32) -> &T {
        self.values.get(legend).and_then(|table| table.get(&value)).unwrap_or(&self.nothing)
    }
}

/// Answers up to eight questions about a cell's roles, one in each bit.
pub(crate) type RoleFilter = RoleTable<u8>;

impl<T: Copy + Default + PartialEq + BitOr<Output = T>> RoleTable<T> {
    pub(crate) fn of_bits(definitions: &Definitions, bits_of: impl Fn(&Role) -> T) -> Self {
        Self::new(definitions, |roles| {
            roles.iter().fold(T::default(), |bits, role| bits | bits_of(role))
        })
    }

    pub(crate) fn at(&self, cells: &Cells, cell: IVec2) -> T {
        let values = cells.values.as_ref();
        let of_value =
            values.map_or(T::default(), |values| *self.value(values.legend, values.grid.get(cell)));
        cells.tiles_at(cell).fold(of_value, |bits, tile| bits | *self.tile(tile))
    }

    /// The bits of a whole layer. It costs nothing where no tile or value could have any.
    pub(crate) fn grid(&self, layer: &Layer) -> Grid<T> {
        let Some(cells) = layer.cells() else { return Grid::default() };
        let mut grid = Grid::default();
        if let Some(values) = &cells.values
            && self.values.get(values.legend).is_some_and(|table| !table.is_empty())
        {
            grid = values.grid.map(|value| *self.value(values.legend, value));
        }
        if self.has_tiles() {
            let mut of_tiles =
                cells.tiles.map(|tile| tile.map_or(T::default(), |tile| *self.tile(tile)));
            if grid.is_empty() {
                std::mem::swap(&mut grid, &mut of_tiles);
            }
            let loose = cells.loose.iter().map(|loose| (loose.cell, *self.tile(loose.tile)));
            for (cell, bits) in
                of_tiles.iter().chain(loose).filter(|&(_, bits)| bits != T::default())
            {
                grid.set(cell, grid.get(cell) | bits);
            }
        }
        grid
    }
}
