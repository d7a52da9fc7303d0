use std::collections::BTreeMap;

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
    let entry = cells.values.as_ref().and_then(|values| {
        definitions.legends.get(values.legend)?.entries.get(&values.grid.get(cell))
    });
    let mut roles: Vec<_> = of_tiles.chain(entry.iter().flat_map(|entry| &entry.roles)).collect();
    roles.sort();
    roles.dedup();
    roles
}

/// A layer's cells with a role that `role` [covers](Role::covers), in reading order.
pub fn cells_with_role(level: &Level, layer: &Layer, role: &Role) -> Vec<IVec2> {
    let filter = RoleFilter::new(&level.definitions, |other| role.covers(other).into());
    let mut found: Vec<_> = filter.grid(layer).iter().map(|(cell, _)| cell).collect();
    found.sort_unstable_by_key(|cell| (cell.y, cell.x));
    found
}

/// How many cells have each role, over all layers.
pub fn role_counts(level: &Level) -> BTreeMap<&Role, usize> {
    let any_role = RoleFilter::new(&level.definitions, |_| 1);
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

/// Answers up to eight questions about a cell's roles, one in each bit, without comparing names.
#[derive(Clone, Debug)]
pub(crate) struct RoleFilter {
    /// By tileset and tile id, up to the last tile that has a bit.
    tiles: Vec<Vec<u8>>,
    /// By legend and value.
    values: Vec<FxHashMap<u32, u8>>,
}

impl RoleFilter {
    pub(crate) fn new(definitions: &Definitions, bits_of: impl Fn(&Role) -> u8) -> Self {
        let bits = |(&number, roles): (&u32, &Vec<Role>)| {
            Some((number, roles.iter().fold(0, |bits, role| bits | bits_of(role))))
                .filter(|&(_, bits)| bits != 0)
        };
        let tiles = definitions.tilesets.iter().map(|tileset| {
            let mut table = Vec::new();
            for (id, bits) in tileset
                .tiles
                .range(..Tile::MAX_IDS)
                .filter_map(|(id, tile)| bits((id, &tile.roles)))
            {
                table.resize(id as usize, 0);
                table.push(bits);
            }
            table
        });
        let values = definitions.legends.iter();
        let values = values.map(|legend| {
            legend.entries.iter().filter_map(|(value, entry)| bits((value, &entry.roles))).collect()
        });
        Self { tiles: tiles.collect(), values: values.collect() }
    }

    pub(crate) fn at(&self, cells: &Cells, cell: IVec2) -> u8 {
        let of_value = cells
            .values
            .as_ref()
            .map_or(0, |values| self.of_value(values.legend, values.grid.get(cell)));
        cells.tiles_at(cell).fold(of_value, |bits, tile| bits | self.of_tile(tile))
    }

    /// The bits of a whole layer. It costs nothing where no tile or value could have any.
    pub(crate) fn grid(&self, layer: &Layer) -> Grid<u8> {
        let Some(cells) = layer.cells() else { return Grid::default() };
        let mut grid = Grid::default();
        if let Some(values) = &cells.values
            && self.values.get(values.legend).is_some_and(|table| !table.is_empty())
        {
            grid = values.grid.map(|value| self.of_value(values.legend, value));
        }
        if self.tiles.iter().any(|table| !table.is_empty()) {
            let mut of_tiles = cells.tiles.map(|tile| tile.map_or(0, |tile| self.of_tile(tile)));
            if grid.is_empty() {
                std::mem::swap(&mut grid, &mut of_tiles);
            }
            let loose = cells.loose.iter().map(|loose| (loose.cell, self.of_tile(loose.tile)));
            for (cell, bits) in of_tiles.iter().chain(loose) {
                grid.set(cell, grid.get(cell) | bits);
            }
        }
        grid
    }

    fn of_tile(&self, tile: Tile) -> u8 {
        self.tiles
            .get(tile.tileset())
            .and_then(|table| table.get(tile.id() as usize))
            .copied()
            .unwrap_or(0)
    }

    fn of_value(&self, legend: usize, value: u32) -> u8 {
        self.values.get(legend).and_then(|table| table.get(&value)).copied().unwrap_or(0)
    }
}
