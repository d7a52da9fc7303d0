//! Picks a piece for each cell of a road or wall from its four neighbours.

use glam::IVec2;
use tilewright_level::{AutotileRule, CellRect, Cells, Direction, Grid, Layer, Level, Role, Tile};

use crate::{Paths, Place, roles::RoleFilter};

const MEMBER: u8 = 1;
const JOINS: u8 = 2;
/// In the order of the bits that index a rule's tiles.
const SIDES: [Direction; 4] =
    [Direction::North, Direction::East, Direction::South, Direction::West];

/// The rules of a level whose tilesets it has.
#[derive(Debug)]
pub(crate) struct Autotiler(Vec<Rule>);

#[derive(Debug)]
struct Rule {
    filter: RoleFilter,
    /// By the level's layers.
    applies: Vec<bool>,
    tiles: [Option<Tile>; 16],
    /// A road runs on across a ramp.
    follows_ramps: bool,
}

fn applies_to(rule: &AutotileRule, layer: &Layer) -> bool {
    rule.layers.is_empty()
        || rule.layers.iter().any(|name| Role::new(name) == Role::new(&layer.name))
}

/// The cells of a layer that a rule would give a piece to, in reading order.
pub fn cells_awaiting(level: &Level, layer: &Layer, rule: &AutotileRule) -> Vec<IVec2> {
    if applies_to(rule, layer) {
        crate::cells_with_role(level, layer, &rule.role)
    } else {
        Vec::new()
    }
}

impl Autotiler {
    pub(crate) fn new(level: &Level) -> Self {
        let definitions = &level.definitions;
        let rules = definitions.settings.autotile.iter().filter_map(|rule| {
            let tileset = definitions.tileset_named(&rule.tileset)?;
            let filter = RoleFilter::new(definitions, |role| match rule.role.covers(role) {
                true => MEMBER | JOINS,
                false if rule.joins.iter().any(|joined| joined.covers(role)) => JOINS,
                false => 0,
            });
            Some(Rule {
                filter,
                applies: level.layers.iter().map(|layer| applies_to(rule, layer)).collect(),
                tiles: rule.tiles.table().map(|(id, flip)| Tile::new(tileset, id, flip)),
                follows_ramps: rule.role.marker().is_some(),
            })
        });
        Self(rules.collect())
    }

    /// The pieces of a whole layer.
    pub(crate) fn fill(&self, index: usize, layer: &Layer, paths: &Paths) -> Grid<Option<Tile>> {
        let mut pieces = Grid::default();
        // Backwards, so that the first rule has the last word.
        for rule in self.rules_of(index).rev() {
            let bits = rule.filter.grid(layer);
            for (cell, _) in bits.iter().filter(|(_, bits)| bits & MEMBER != 0) {
                pieces.set(
                    cell,
                    rule.piece(Place { layer: index, cell }, paths, |cell| bits.get(cell)),
                );
            }
        }
        pieces
    }

    /// Picks the pieces of a block again, and returns the part of it that changed.
    pub(crate) fn refill(
        &self,
        index: usize,
        cells: &mut Cells,
        block: CellRect,
        paths: &Paths,
    ) -> CellRect {
        let mut changed = CellRect::default();
        if self.rules_of(index).next().is_none() {
            return changed;
        }
        for cell in block.cells() {
            let rule = self.rules_of(index).find(|rule| rule.filter.at(cells, cell) & MEMBER != 0);
            let piece = rule.and_then(|rule| {
                rule.piece(Place { layer: index, cell }, paths, |cell| rule.filter.at(cells, cell))
            });
            if piece != cells.pieces.get(cell) {
                cells.pieces.set(cell, piece);
                changed = changed.union(CellRect::of_cell(cell));
            }
        }
        changed
    }

    fn rules_of(&self, layer: usize) -> impl DoubleEndedIterator<Item = &Rule> {
        self.0.iter().filter(move |rule| rule.applies[layer])
    }
}

impl Rule {
    fn piece(&self, place: Place, paths: &Paths, bits_at: impl Fn(IVec2) -> u8) -> Option<Tile> {
        let joins = |side: Direction| {
            bits_at(place.cell + side.step()) & JOINS != 0
                || (self.follows_ramps && paths.ramp_joins(place, side))
        };
        self.tiles[SIDES
            .iter()
            .enumerate()
            .map(|(bit, &side)| usize::from(joins(side)) << bit)
            .sum::<usize>()]
    }
}
