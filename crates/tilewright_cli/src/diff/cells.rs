//! Which cells of a layer differ, whatever has become of the order of the tilesets.

use serde::Serialize;
use tilewright_level::{CellSet, Cells, Definitions, Flip, IVec2, LooseTile, Tile};

/// How many changed cells are described one by one.
const LISTED: usize = 1000;

#[derive(Serialize, Default)]
pub(super) struct CellChanges {
    pub painted: usize,
    pub erased: usize,
    pub changed: usize,
    /// The first of them, in reading order.
    pub list: Vec<CellChange>,
    #[serde(skip)]
    pub all: CellSet,
}

#[derive(Serialize)]
pub(super) struct CellChange {
    pub cell: [i32; 2],
    pub old: Option<String>,
    pub new: Option<String>,
}

type Side<'a> = (&'a Cells, &'a Definitions);

pub(super) fn between(old: Side, new: Side) -> CellChanges {
    let places: Vec<_> = (old.1.tilesets.iter())
        .map(|tileset| new.1.tilesets.iter().position(|other| other.key == tileset.key))
        .collect();
    let renumbered = |tile: Tile| Tile::new(places[tile.tileset()]?, tile.id(), tile.flip());
    let suspects: CellSet = match places.iter().enumerate().all(|(own, place)| *place == Some(own))
    {
        true => old
            .0
            .differences(new.0)
            .into_iter()
            .chain(old.0.pieces.main.differences(&new.0.pieces.main))
            .collect(),
        false => [old.0, new.0]
            .into_iter()
            .flat_map(|cells| cells.blocks().chain(cells.pieces.blocks()))
            .collect(),
    };
    let differs = |&cell: &IVec2| {
        let places = |cells: &Cells| {
            Vec::from_iter(cells.loose.at(cell).iter().map(|loose| (loose.offset, loose.opacity)))
        };
        old.0.value_at(cell) != new.0.value_at(cell)
            || !tiles(old.0, cell).map(renumbered).eq(tiles(new.0, cell).map(Some))
            || (places(old.0) != places(new.0)
                && [old.0, new.0].iter().any(|cells| cells.loose.at(cell).iter().any(is_shifted)))
    };
    let mut changes =
        CellChanges { all: suspects.iter().filter(differs).collect(), ..CellChanges::default() };
    for cell in changes.all.sorted() {
        let is_empty =
            |cells: &Cells| cells.value_at(cell) == 0 && tiles(cells, cell).next().is_none();
        *match (is_empty(old.0), is_empty(new.0)) {
            (true, _) => &mut changes.painted,
            (_, true) => &mut changes.erased,
            _ => &mut changes.changed,
        } += 1;
        if changes.list.len() < LISTED {
            changes.list.push(CellChange {
                cell: cell.into(),
                old: describe(old, cell),
                new: describe(new, cell),
            });
        }
    }
    changes
}

fn is_shifted(loose: &LooseTile) -> bool {
    loose.offset != Default::default() || loose.opacity < 1.0
}

fn tiles(cells: &Cells, cell: IVec2) -> impl Iterator<Item = Tile> {
    cells.tiles_at(cell).chain(cells.pieces.main.get(cell))
}

/// What a cell holds, by role where it has one.
fn describe((cells, definitions): Side, cell: IVec2) -> Option<String> {
    let value = definitions.legend_of(cells).filter(|_| cells.value_at(cell) != 0).map(|legend| {
        let entry = legend.entries.get(&cells.value_at(cell));
        let role = entry.and_then(|entry| entry.roles.first());
        (
            role.map_or_else(|| format!("value {}", cells.value_at(cell)), ToString::to_string),
            entry.and_then(|entry| entry.tile),
        )
    });
    let (value, implied) = value.unzip();
    let tiles = tiles(cells, cell)
        .filter(|&tile| Some(Some(tile)) != implied)
        .map(|tile| describe_tile(tile, definitions));
    let parts: Vec<_> = value.into_iter().chain(tiles).collect();
    (!parts.is_empty()).then(|| parts.join(" + "))
}

pub(super) fn describe_tile(tile: Tile, definitions: &Definitions) -> String {
    let Flip { horizontal, vertical, diagonal, hex_turn } = tile.flip();
    let flips = [(horizontal, 'H'), (vertical, 'V'), (diagonal, 'D'), (hex_turn, 'R')];
    let flips: String = flips.into_iter().filter_map(|(on, letter)| on.then_some(letter)).collect();
    let mut words = format!("{}:{}", definitions.tilesets[tile.tileset()].name, tile.id());
    words.extend((!flips.is_empty()).then(|| format!(" flipped {flips}")));
    words.extend(
        definitions
            .tile_info(tile)
            .and_then(|info| info.roles.first())
            .map(|role| format!(" ({role})")),
    );
    words
}
