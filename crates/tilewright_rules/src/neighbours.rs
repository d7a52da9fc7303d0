//! Neighbour rules: picks pieces from the roles around each cell.

pub(crate) mod arrangement;
mod cases;

use glam::IVec2;
use tilewright_level::{
    AutotileRule, CHUNK_SIDE, CellRect, CellSet, Cells, Flip, Grid, Level, Outside, Pieces, Tile,
    Tiling, ones,
};

use self::cases::{Case, Plane, Speller};
use crate::{
    chance::{Weighted, mix},
    paths::RampLinks,
    roles::RoleTable,
    window::{Term, Window, radius_of},
};

/// The rules of a level whose tilesets it has.
#[derive(Debug)]
pub(crate) struct Neighbours {
    rules: Vec<Rule>,
    planes: Vec<Plane>,
    planes_of: RoleTable<Vec<usize>>,
    /// By tileset, the planes that all its tiles are on.
    planes_of_tileset: Vec<Vec<usize>>,
    radius: i32,
}

#[derive(Debug)]
struct Rule {
    /// By the level's layers.
    applies: Vec<bool>,
    ply: Ply,
    cases: Vec<Case>,
    /// What the cases all start by asking, so that most rows are passed over at once.
    gates: Vec<Term>,
    beneath: Weighted<Tile>,
    seed: u64,
    /// It can match along the edge of an empty layer.
    sees_outside: bool,
}

/// Where a rule's tiles go. Within `Main` and within `Over`, the first match wins.
#[derive(Clone, Copy, Debug)]
enum Ply {
    Main,
    Over,
    /// Into [`Pieces::corners`] at this place, with the test for cells whose own tiles it hides.
    Corners(usize, Option<Term>),
}

type Row<T> = [T; CHUNK_SIDE as usize];

impl Neighbours {
    /// `own` rules come before the level's.
    pub(crate) fn new(level: &Level, own: &[AutotileRule]) -> Self {
        let definitions = &level.definitions;
        let all = own.iter().chain(definitions.autotile.iter().map(|rule| &rule.value));
        let usable = all.filter_map(|rule| Some((rule, definitions.tileset_named(&rule.tileset)?)));
        let (mut planes, mut rules, mut corner_plies) = (Vec::new(), Vec::new(), 0);
        // Backwards, so that the first rule's corners are drawn last.
        for (rule, index) in usable.rev() {
            let tileset = (index, &definitions.tilesets[index].value);
            let mut speller = Speller { rule, definitions, tileset, planes: &mut planes };
            let member = speller.member(IVec2::ZERO, true);
            let own_ply = if rule.over { Ply::Over } else { Ply::Main };
            let (ply, gate) = match rule.tiling {
                Tiling::Corners(_) => {
                    (Ply::Corners(corner_plies, (!rule.over).then_some(member)), None)
                }
                Tiling::WallCorners(_) => (Ply::Over, None),
                Tiling::Pattern(_) => (own_ply, None),
                _ => (own_ply, Some(member)),
            };
            let on_own_art = rule.spares_other_art.then(|| speller.on_own_art());
            corner_plies += usize::from(matches!(ply, Ply::Corners(..)));
            rules.push(Rule {
                applies: level.layers.iter().map(|layer| rule.applies_to(layer)).collect(),
                ply,
                cases: speller.cases(),
                gates: gate.into_iter().chain(on_own_art).collect(),
                beneath: speller.tiles(&rule.beneath, Flip::NONE),
                seed: rule.seed.into(),
                sees_outside: matches!(rule.outside, Outside::Role(_)),
            });
        }
        rules.reverse();
        let planes_of = RoleTable::new(definitions, |roles| {
            let holds =
                |&plane: &usize| roles.iter().any(|role| planes[plane].holds(role, definitions));
            (0..planes.len()).filter(holds).collect()
        });
        let radius =
            radius_of(rules.iter().flat_map(|rule| &rule.cases).flat_map(|case| &case.terms));
        let image_of =
            |tileset: usize| definitions.tilesets[tileset].sheet.and_then(|sheet| sheet.image);
        let planes_of_tileset = definitions.tilesets.iter().enumerate().map(|(index, tileset)| {
            let holds = |own: usize| tileset.markers || image_of(own) == image_of(index);
            (0..planes.len()).filter(|&plane| planes[plane].art_of.is_some_and(holds)).collect()
        });
        Self { planes_of_tileset: planes_of_tileset.collect(), rules, planes, planes_of, radius }
    }

    /// With no rules, the pieces that a file holds are left alone.
    pub(crate) fn is_idle(&self) -> bool {
        self.rules.is_empty()
    }

    /// Picks all pieces of a level afresh.
    pub(crate) fn fill(&self, level: &mut Level, links: &RampLinks) {
        let infinite = level.header.infinite;
        for (index, layer) in level.layers.iter_mut().enumerate().filter(|_| !self.is_idle()) {
            let Some(cells) = layer.cells_mut() else { continue };
            cells.pieces = Pieces::default();
            let mut due: CellSet = cells.blocks().map(|block| block.grown(self.radius)).collect();
            if !infinite && self.rules_of(index).any(|rule| rule.sees_outside) {
                let (outer, inner) = (cells.area.grown(1), cells.area.grown(-self.radius));
                due.insert_all(&CellSet::from_iter([
                    CellRect { max: outer.max.with_x(inner.min.x), ..outer },
                    CellRect { max: outer.max.with_y(inner.min.y), ..outer },
                    CellRect { min: outer.min.with_x(inner.max.x), ..outer },
                    CellRect { min: outer.min.with_y(inner.max.y), ..outer },
                ]));
            }
            self.pick(index, cells, due, links);
        }
    }

    /// Picks the pieces around some changed cells again, and returns the cells that look different.
    pub(crate) fn follow(
        &self,
        layer: usize,
        cells: &mut Cells,
        changed: &CellSet,
        links: &RampLinks,
    ) -> CellSet {
        match self.rules_of(layer).next() {
            Some(_) => self.pick(layer, cells, changed.grown(self.radius), links),
            None => CellSet::default(),
        }
    }

    fn rules_of(&self, layer: usize) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.applies[layer])
    }

    fn pick(&self, layer: usize, cells: &mut Cells, due: CellSet, links: &RampLinks) -> CellSet {
        let (rules, mut changed) = (Vec::from_iter(self.rules_of(layer)), CellSet::default());
        let corner_plies = rules.iter().filter_map(|rule| match rule.ply {
            Ply::Corners(ply, _) => Some(ply + 1),
            _ => None,
        });
        cells.pieces.corners.resize_with(corner_plies.max().unwrap_or(0), Grid::default);
        // The last row and column of corners belong to cells beyond the edge.
        let corners = CellRect { max: cells.area.max + 1, ..cells.area };
        let may_match_nothing = rules.iter().any(|rule| rule.sees_outside);
        for block in due.clipped(corners).blocks().filter(|_| !rules.is_empty()) {
            let window = self.window(layer, cells, block, links);
            let rules = if window.is_blank() && !may_match_nothing { &[] } else { &rules[..] };
            for y in block.min.y..block.max.y {
                let mut row = RowWriter {
                    start: block.min.with_y(y),
                    width: block.size().x as usize,
                    changed: 0,
                };
                row.pick(rules, &window, &mut cells.pieces);
                changed.insert_row(row.start, row.changed.into());
            }
        }
        changed
    }

    fn window(&self, layer: usize, cells: &Cells, block: CellRect, links: &RampLinks) -> Window {
        let mut window = Window::new(block, self.radius, self.planes.len(), cells.area);
        if let Some(values) = &cells.values {
            window.mark_grid(&values.grid, |value| self.planes_of.value(values.legend, value));
        }
        if self.planes_of.has_tiles() {
            window
                .mark_grid(&cells.tiles, |tile| tile.map_or(&[], |tile| self.planes_of.tile(tile)));
            for loose in cells.loose.within(window.inside()) {
                window.mark(loose.cell, self.planes_of.tile(loose.tile));
            }
        }
        if self.planes.iter().any(|plane| plane.art_of.is_some()) {
            window.mark_grid(&cells.tiles, |tile| {
                tile.map_or(&[], |tile| &self.planes_of_tileset[tile.tileset()])
            });
        }
        window.extend_edges();
        for (cell, side) in links.within(layer, block) {
            for plane in
                (0..self.planes.len()).filter(|&at| self.planes[at].across_ramps == Some(side))
            {
                window.mark(cell + side.step(), &[plane]);
            }
        }
        window
    }
}

/// Picks and stores the pieces of one row of a block.
struct RowWriter {
    start: IVec2,
    width: usize,
    changed: u32,
}

impl RowWriter {
    fn pick(&mut self, rules: &[&Rule], window: &Window, pieces: &mut Pieces) {
        let (start, inside) = (self.start, window.cells_in_row(self.start.y));
        let [mut beneath, mut main, mut over] = [Row::default(); 3];
        let mut corners = vec![Row::default(); pieces.corners.len()];
        let (mut open, mut open_over) = (inside, inside);
        for rule in rules {
            let claimed = match rule.ply {
                Ply::Main => rule.pick(window, start, open, &mut main),
                Ply::Over => {
                    open_over &= !rule.pick(window, start, open_over, &mut over);
                    0
                }
                Ply::Corners(ply, hidden) => {
                    rule.pick(window, start, u32::MAX >> (32 - self.width), &mut corners[ply]);
                    hidden.map_or(0, |hidden| window.matches(&[hidden], start.y, open))
                }
            };
            open &= !claimed;
            for x in ones(claimed) {
                beneath[x as usize] =
                    rule.beneath.pick(mix(rule.seed, 1), start + IVec2::X * x).copied();
            }
        }
        self.store(&mut pieces.replaced, std::array::from_fn(|x| (inside & !open) >> x & 1 == 1));
        self.store(&mut pieces.beneath, beneath);
        self.store(&mut pieces.main, main);
        self.store(&mut pieces.over, over);
        pieces.corners.iter_mut().zip(corners).for_each(|(ply, row)| self.store(ply, row));
    }

    fn store<T: Copy + Default + PartialEq>(&mut self, grid: &mut Grid<T>, new: Row<T>) {
        let mut old: Row<T> = [T::default(); _];
        grid.read_row(self.start, &mut old[..self.width]);
        let differing = (0..old.len()).fold(0, |bits, x| bits | u32::from(old[x] != new[x]) << x);
        if differing != 0 {
            grid.set_row(self.start, &new[..self.width]);
            self.changed |= differing;
        }
    }
}

impl Rule {
    /// Gives a tile to each `open` cell that a case matches, and returns those cells.
    fn pick(&self, window: &Window, start: IVec2, open: u32, row: &mut Row<Option<Tile>>) -> u32 {
        let open = window.matches(&self.gates, start.y, open);
        let mut left = open;
        for case in &self.cases {
            if left == 0 {
                break;
            }
            let matched = window.matches(&case.terms, start.y, left);
            left &= !matched;
            for x in ones(matched) {
                row[x as usize] = case.tiles.pick(self.seed, start + IVec2::X * x).copied();
            }
        }
        open & !left
    }
}
