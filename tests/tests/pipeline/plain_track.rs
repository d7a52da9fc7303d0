//! The rules for enemies, written down plainly, to compare the real ones with.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use tilewright_level::IVec2;
use tilewright_rules::{LiveLevel, Place};
use tilewright_tests::sketch_with;

/// In a sketch, `a` and `b` are two kinds of teleport, and `c` is mud.
pub const OWN_ROLES: &str = "
[tilesets.sheet]
roles = { path_teleport = [9, 10], mud = [11] }

[roles.mud]
speed = 0.25
cost = 3
";

pub fn live(layers: &[&str]) -> LiveLevel {
    LiveLevel::new(&sketch_with(layers, OWN_ROLES))
}

/// A cell, and the x and y that the enemy came from.
pub type State = (Place, Option<IVec2>);

#[derive(Debug)]
pub struct PlainTrack {
    pub layers: Vec<String>,
    pub blocked: HashSet<Place>,
}

impl PlainTrack {
    /// Three layers of 7×7, most with ramps and up to two pairs of teleports.
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let tiles = b"..................++++++++++++++++++++++++UUUDDDHFLcSSE";
        let mut cells =
            Vec::from_iter((0..147).map(|_| char::from(tiles[random.usize(..tiles.len())])));
        for teleport in "aabb".chars().take(random.usize(..=4)) {
            cells[random.usize(..147)] = teleport;
        }
        // Without one-way cells, the search takes short cuts.
        if random.u8(..3) == 0 {
            cells.iter_mut().filter(|tile| "UDab".contains(**tile)).for_each(|tile| *tile = '+');
        }
        let layer =
            |cells: &[char]| Vec::from_iter(cells.chunks(7).map(String::from_iter)).join(" ");
        Self { layers: cells.chunks(49).map(layer).collect(), blocked: HashSet::new() }
    }

    pub fn live(&self) -> LiveLevel {
        let mut level = live(&Vec::from_iter(self.layers.iter().map(String::as_str)));
        self.blocked.iter().for_each(|place| level.block(place.layer, place.cell).unwrap());
        level
    }

    pub fn at(&self, Place { layer, cell }: Place) -> char {
        let is_inside = cell.min_element() >= 0 && cell.max_element() < 7;
        if is_inside {
            self.layers[layer].as_bytes()[(cell.y * 8 + cell.x) as usize].into()
        } else {
            '.'
        }
    }

    pub fn places(&self) -> Vec<Place> {
        let all = (0..147)
            .map(|at| Place { layer: at as usize / 49, cell: IVec2::new(at % 7, at / 7 % 7) });
        all.filter(|&place| self.at(place) != '.').collect()
    }

    /// Sixths of a second for the step onto a cell.
    pub fn time(&self, place: Place) -> u32 {
        match self.at(place) {
            'F' => 4,
            'L' => 12,
            'c' => 24,
            _ => 6,
        }
    }

    pub fn cost(&self, place: Place) -> u32 {
        if self.at(place) == 'c' { 3 } else { 1 }
    }

    /// In the order east, north, west, south.
    pub fn moves(&self, (place, from): State) -> Vec<State> {
        let tile = self.at(place);
        let twins = if "ab".contains(tile) { self.places() } else { Vec::new() };
        let mut twins = Vec::from_iter(
            twins.into_iter().filter(|&other| other != place && "ab".contains(self.at(other))),
        );
        if twins.len() > 1 {
            twins.retain(|&other| self.at(other) == tile);
        }
        let used = |&layer: &usize| self.layers[layer].contains(|tile| !". ".contains(tile));
        let layer = match tile {
            'U' => (place.layer + 1..3).find(used),
            'D' => (0..place.layer).rfind(used),
            _ => Some(place.layer),
        };
        let mut moves = match (twins.as_slice(), layer) {
            (&[partner], _) if from.is_some() => vec![(partner, None)],
            (_, None) => Vec::new(),
            (_, Some(layer)) => [IVec2::X, IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y]
                .map(|step| (Place { layer, cell: place.cell + step }, Some(place.cell)))
                .into(),
        };
        moves.retain(|&(next, arrival)| {
            self.at(next) != '.'
                && !self.blocked.contains(&next)
                && (arrival.is_none() || Some(next.cell) != from)
        });
        moves
    }

    /// The way with the least weight, and among those the one with the earliest turns.
    pub fn best_way(
        &self,
        start: State,
        is_goal: impl Fn(Place) -> bool,
        weight: fn(&Self, Place) -> u32,
    ) -> Vec<State> {
        let (mut ways, mut seen) = (vec![vec![start]], HashSet::new());
        let mut queue = BinaryHeap::from([Reverse((0, Vec::new(), 0))]);
        while let Some(Reverse((length, turns, index))) = queue.pop() {
            let (way, last) = (ways[index].clone(), *ways[index].last().unwrap());
            if is_goal(last.0) {
                return way;
            }
            for (turn, next) in
                self.moves(last).into_iter().enumerate().filter(|_| !seen.contains(&last))
            {
                let length = length + next.1.map_or(0, |_| weight(self, next.0));
                queue.push(Reverse((length, [turns.clone(), vec![turn]].concat(), ways.len())));
                ways.push([way.clone(), vec![next]].concat());
            }
            seen.insert(last);
        }
        Vec::new()
    }

    pub fn way_to_an_end(&self, start: State, weight: fn(&Self, Place) -> u32) -> Vec<State> {
        self.best_way(start, |place| self.at(place) == 'E', weight)
    }

    /// The pixel of an enemy on a way after some seconds at speed 1, and whether it can be seen.
    pub fn after(&self, way: &[State], mut seconds: f64) -> ([f64; 2], bool) {
        let pixel = |(place, _): State| place.cell.as_dvec2() * 16.0 + 8.0;
        let mut visible = self.at(way[0].0) != 'H';
        for leg in way.windows(2) {
            let duration = leg[1].1.map_or(0.0, |_| f64::from(self.time(leg[1].0)) / 6.0);
            if seconds < duration {
                return (pixel(leg[0]).lerp(pixel(leg[1]), seconds / duration).into(), visible);
            }
            seconds -= duration;
            visible ^= self.at(leg[1].0) == 'H';
        }
        (pixel(*way.last().unwrap()).into(), visible)
    }
}
