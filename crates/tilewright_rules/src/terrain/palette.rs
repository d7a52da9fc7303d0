//! The tiles of one terrain set, and which of them best fits a cell.

use std::collections::VecDeque;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_level::{Flip, Spot, TerrainSet, Tile, Tileset};

use crate::chance::Weighted;

/// A terrain's number at each of [`Spot::ALL`].
pub(super) type Spots = [u8; 8];

/// What a cell asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wish {
    pub spots: Spots,
    /// At these it has to be met. At the others, the nearest terrain will do.
    pub firm: [bool; 8],
}

type Candidate = (Option<Tile>, Spots);

#[derive(Debug)]
pub(super) struct Palette {
    tileset: usize,
    by_id: FxHashMap<u32, Spots>,
    /// Every allowed form of every tile with its weight, and the empty cell.
    candidates: Vec<(Candidate, f64)>,
    /// By two terrains, the fewest tiles that lead from one to the other.
    distances: Vec<Vec<Option<u32>>>,
    /// The greatest of those.
    pub reach: u32,
    best: FxHashMap<Wish, Weighted<Candidate>>,
}

fn flipped(spots: Spots, flip: Flip) -> Spots {
    Spot::ALL.map(|to| {
        let from = Spot::ALL.into_iter().position(|from| flip.apply(from.step()) == to.step());
        from.map_or(0, |from| spots[from])
    })
}

impl Palette {
    pub(super) fn new(set: &TerrainSet, index: usize, tileset: &Tileset) -> Self {
        let tiles = || set.tiles.iter().filter(|(id, _)| tileset.contains(**id));
        let mut candidates = vec![((None, [0; 8]), 1.0)];
        let mut known: FxHashSet<_> = tiles().map(|(_, &spots)| spots).collect();
        for (&id, &spots) in tiles() {
            let terrains = spots
                .iter()
                .filter_map(|&number| set.terrains.get(usize::from(number).checked_sub(1)?));
            let own = tileset.tiles.get(&id).map_or(1.0, |tile| tile.probability);
            let weight = terrains
                .fold(own.into(), |weight, terrain| weight * f64::from(terrain.probability));
            for flip in set.transforms.flips() {
                let spots = flipped(spots, flip);
                if known.insert(spots) || flip == Flip::NONE || !set.prefers_untransformed {
                    candidates.push(((Tile::new(index, id, flip), spots), weight));
                }
            }
        }
        let distances = distances(set, tiles().map(|(_, spots)| spots));
        Self {
            tileset: index,
            by_id: tiles().map(|(&id, &spots)| (id, spots)).collect(),
            candidates,
            reach: distances.iter().flatten().flatten().copied().max().unwrap_or(0),
            distances,
            best: FxHashMap::default(),
        }
    }

    /// `None` for a tile that is no part of the set.
    pub(super) fn spots_of(&self, tile: Tile) -> Option<Spots> {
        let spots = *self.by_id.get(&tile.id()).filter(|_| tile.tileset() == self.tileset)?;
        Some(if tile.flip() == Flip::NONE { spots } else { flipped(spots, tile.flip()) })
    }

    /// One of the tiles that meet a wish best, by their probabilities.
    pub(super) fn pick(&mut self, wish: Wish, cell: IVec2) -> Option<Candidate> {
        let penalty = |spots: &Spots| {
            let at_spots = (0..8).map(|at| match wish.firm[at] {
                true => (wish.spots[at] == spots[at]).then_some(0),
                false => self.distances[usize::from(wish.spots[at])][usize::from(spots[at])],
            });
            at_spots.sum::<Option<u32>>()
        };
        let best = self.best.entry(wish).or_insert_with(|| {
            let least = self.candidates.iter().filter_map(|((_, spots), _)| penalty(spots)).min();
            let fits =
                |((_, spots), _): &(Candidate, f64)| least.is_some() && penalty(spots) == least;
            self.candidates.iter().copied().filter(fits).collect()
        });
        best.pick(0, cell).copied()
    }
}

/// Two terrains touch when a tile has both on its corners, or both on its sides.
fn distances<'a>(
    set: &TerrainSet,
    tiles: impl Iterator<Item = &'a Spots>,
) -> Vec<Vec<Option<u32>>> {
    let count = set.terrains.len() + 1;
    let mut touches = vec![vec![false; count]; count];
    for spots in tiles {
        for (a, b) in (0..8).flat_map(|a| (a % 2..8).step_by(2).map(move |b| (spots[a], spots[b])))
        {
            touches[usize::from(a)][usize::from(b)] = true;
        }
    }
    let from = |start: usize| {
        let mut found = vec![None; count];
        found[start] = Some(0);
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((terrain, distance)) = queue.pop_front() {
            for next in (0..count).filter(|&next| touches[terrain][next]) {
                found[next].get_or_insert_with(|| {
                    queue.push_back((next, distance + 1));
                    distance + 1
                });
            }
        }
        found
    };
    (0..count).map(from).collect()
}
