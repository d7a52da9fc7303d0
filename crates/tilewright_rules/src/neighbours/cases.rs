//! Spells each kind of neighbour rule out as patterns, so that all are matched in one way.

use glam::IVec2;
use tilewright_level::{
    AutotileRule, Definitions, Direction, Flip, Outside, Role, SixPieces, Spot, Tile, Tileset,
    Tiling, Variants, WallCorners,
};

use crate::{
    chance::Weighted,
    intern::intern,
    window::{Beyond, Term},
};

/// In the order of the bits that index a rule's tiles.
const SIDES: [Direction; 4] =
    [Direction::North, Direction::East, Direction::South, Direction::West];

/// The cells that have one of some roles.
#[derive(Debug, PartialEq)]
pub(super) struct Plane {
    pub roles: Vec<Role>,
    /// Also those that a ramp joins to the cell from which they lie this way.
    pub across_ramps: Option<Direction>,
    /// Also those that hold a marker, or a tile from the image of this tileset.
    pub art_of: Option<usize>,
}

impl Plane {
    pub(super) fn holds(&self, role: &Role, definitions: &Definitions) -> bool {
        self.roles.iter().any(|own| definitions.covers(own, role))
    }
}

/// One arrangement of neighbours, and its tiles.
#[derive(Debug)]
pub(super) struct Case {
    pub terms: Vec<Term>,
    pub tiles: Weighted<Tile>,
}

pub(super) struct Speller<'a> {
    pub rule: &'a AutotileRule,
    pub definitions: &'a Definitions,
    pub tileset: (usize, &'a Tileset),
    pub planes: &'a mut Vec<Plane>,
}

impl Speller<'_> {
    /// In the order in which they are tried.
    pub(super) fn cases(&mut self) -> Vec<Case> {
        let rule = self.rule;
        match &rule.tiling {
            Tiling::Pieces(SixPieces { single, end, straight, corner, junction, cross }) => {
                let shapes =
                    [(0, single), (1, end), (5, straight), (3, corner), (7, junction), (15, cross)];
                let turned = |sides: u8, turns: u8| (sides << turns | sides >> (4 - turns)) & 15;
                // A symmetrical piece is turned the least.
                let case = |sum| {
                    let mut ways = (0..4).flat_map(|turns| shapes.map(|shape| (turns, shape)));
                    let (turns, (_, tiles)) =
                        ways.find(|&(turns, (sides, _))| turned(sides, turns) == sum)?;
                    Some(self.joining(sum, tiles, Flip::quarter_turns(turns)))
                };
                (0..16).filter_map(case).collect()
            }
            Tiling::Edges(tiles) => (0..)
                .zip(tiles.iter())
                .map(|(sum, tiles)| self.joining(sum, tiles, Flip::NONE))
                .collect(),
            Tiling::Blob(tiles) => Tiling::blob_cases()
                .zip(tiles.iter())
                .map(|(sum, tiles)| self.blob(sum, tiles))
                .collect(),
            Tiling::Corners(tiles) => {
                (0..).zip(tiles.iter()).flat_map(|(sum, tiles)| self.corner(sum, tiles)).collect()
            }
            Tiling::WallCorners(WallCorners { corner, dead_end }) => {
                let shapes = dead_end.iter().map(|tiles| (3, tiles)).chain([(2, corner)]);
                let ways = shapes.flat_map(|shape| (0..4).map(move |turns| (shape, turns)));
                ways.map(|((walls, tiles), turns)| self.nook(walls, tiles, turns)).collect()
            }
            Tiling::Pattern(pattern) => {
                let case = |flip: Flip| {
                    let terms = pattern.terms().iter().map(|term| {
                        let offset = flip.apply(term.offset);
                        match &term.role {
                            Some(role) => self.term(vec![role.clone()], None, offset, term.present),
                            None if offset == IVec2::ZERO => self.member(offset, term.present),
                            None => self.joined(None, offset, term.present),
                        }
                    });
                    Case { terms: terms.collect(), tiles: self.tiles(&pattern.tile, flip) }
                };
                pattern.transforms.flips().into_iter().map(case).collect()
            }
        }
    }

    /// A cell of the role that joins the sides in `sum`, and no others.
    fn joining(&mut self, sum: u8, tiles: &Variants, flip: Flip) -> Case {
        let mut terms = vec![self.member(IVec2::ZERO, true)];
        for (bit, side) in SIDES.into_iter().enumerate() {
            // A road runs on across a ramp.
            let across_ramps = self.rule.role.marker().map(|_| side);
            terms.push(self.joined(across_ramps, side.step(), sum >> bit & 1 == 1));
        }
        Case { terms, tiles: self.tiles(tiles, flip) }
    }

    fn blob(&mut self, sum: u8, tiles: &Variants) -> Case {
        let has = |spot: usize| sum >> (spot % 8) & 1 == 1;
        let sides = (0..4).map(|side| u8::from(has(2 * side)) << side).sum();
        let mut case = self.joining(sides, tiles, Flip::NONE);
        for corner in [1, 3, 5, 7].into_iter().filter(|corner| has(corner - 1) && has(corner + 1)) {
            case.terms.push(self.joined(None, Spot::ALL[corner].step(), has(corner)));
        }
        case
    }

    /// One case for each cell at a corner that could be the one with the role: joined ones alone
    /// are not enough.
    fn corner(&mut self, sum: u8, tiles: &Variants) -> Vec<Case> {
        let cells = [(0, -1), (0, 0), (-1, 0), (-1, -1)].map(IVec2::from);
        let has = |bit: usize| sum >> bit & 1 == 1;
        let case = |own: usize| {
            let mut terms = vec![self.member(cells[own], true)];
            terms.extend((0..4).map(|bit| self.joined(None, cells[bit], has(bit))));
            Case { terms, tiles: self.tiles(tiles, Flip::NONE) }
        };
        (0..4).filter(|&bit| has(bit)).map(case).collect()
    }

    /// An open cell with `walls` walls, clockwise from its west, before it is turned.
    fn nook(&mut self, walls: usize, tiles: &Variants, turns: u8) -> Case {
        let flip = Flip::quarter_turns(turns);
        let mut terms = vec![self.joined(None, IVec2::ZERO, false)];
        for side in 0..4 {
            let offset = flip.apply(SIDES[(side + 3) % 4].step());
            terms.push(match side < walls {
                true => self.joined(None, offset, true),
                // Any cell inside the level lacks a plane without roles.
                false => {
                    Term { beyond: Beyond::Fails, ..self.term(Vec::new(), None, offset, false) }
                }
            });
        }
        Case { terms, tiles: self.tiles(tiles, flip) }
    }

    pub(super) fn on_own_art(&mut self) -> Term {
        let plane = Plane { roles: Vec::new(), across_ramps: None, art_of: Some(self.tileset.0) };
        Term {
            plane: intern(self.planes, plane),
            offset: IVec2::ZERO,
            present: true,
            beyond: Beyond::Fails,
        }
    }

    pub(super) fn member(&mut self, offset: IVec2, present: bool) -> Term {
        self.term(vec![self.rule.role.clone()], None, offset, present)
    }

    fn joined(&mut self, across_ramps: Option<Direction>, offset: IVec2, present: bool) -> Term {
        let roles = std::iter::once(&self.rule.role).chain(&self.rule.joins).cloned().collect();
        self.term(roles, across_ramps, offset, present)
    }

    fn term(
        &mut self,
        roles: Vec<Role>,
        across_ramps: Option<Direction>,
        offset: IVec2,
        present: bool,
    ) -> Term {
        let plane = Plane { roles, across_ramps, art_of: None };
        let beyond = match &self.rule.outside {
            Outside::Empty => Beyond::passes_if(!present),
            Outside::Role(role) => {
                Beyond::passes_if(plane.holds(role, self.definitions) == present)
            }
            Outside::Nearest => Beyond::Nearest,
            Outside::NoMatch => Beyond::Fails,
        };
        Term { plane: intern(self.planes, plane), offset, present, beyond }
    }

    pub(super) fn tiles(&self, variants: &Variants, flip: Flip) -> Weighted<Tile> {
        let (index, tileset) = self.tileset;
        let tiles = variants.0.iter().filter_map(|variant| {
            let own = tileset.tiles.get(&variant.tile).map(|tile| tile.probability);
            Some((
                Tile::new(index, variant.tile, flip)?,
                variant.weight.or(own).unwrap_or(1.0).into(),
            ))
        });
        tiles.collect()
    }
}
