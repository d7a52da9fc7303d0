mod doors;
mod rooms;

use glam::{IVec2, UVec2};
use rand::{RngExt, SeedableRng};
use tilewright_level::{CellRect, Level};

use crate::{
    GenerateError, Materials, MazeMode, Random, built_in,
    error::require,
    layout::Layout,
    maze,
    paint::paint,
    plan::{Floor, STEPS},
    route::Route,
};

/// A filled [`Maze`](crate::Maze) with rooms and loops. All its floor is connected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dungeon {
    /// Another seed gives another dungeon.
    pub seed: u64,
    /// Columns and rows, without the outer wall. By default 48×32.
    pub size: UVec2,
    /// Where the way begins. The outer wall moves it by one on each axis in the level.
    pub start: UVec2,
    /// The share of the grid that becomes rooms, as far as there is space. By default 30.
    pub room_percent: u32,
    /// The least side of a room. By default 4.
    pub min_room: u32,
    /// The greatest side of a room. By default 9.
    pub max_room: u32,
    /// The share of the walls between two cells that lie one apart that is opened. By default 5.
    pub loop_percent: u32,
    /// As [`Maze::track`](crate::Maze::track).
    pub track: bool,
    /// The side of a cell in pixels, in built-in art. By default 16.
    pub tile_size: u32,
    /// What it is painted with.
    pub materials: Materials,
}

impl Default for Dungeon {
    fn default() -> Self {
        Self {
            seed: 0,
            size: UVec2::new(48, 32),
            start: UVec2::ZERO,
            room_percent: 30,
            min_room: 4,
            max_room: 9,
            loop_percent: 5,
            track: false,
            tile_size: built_in::TILE_SIZE,
            materials: Materials::default(),
        }
    }
}

impl Dungeon {
    /// The dungeon in built-in art.
    pub fn generate(&self) -> Result<Level, GenerateError> {
        self.generate_like(&built_in::top_down(self.tile_size, self.track)?)
    }

    /// The dungeon with the layers, tilesets and autotile rules of another level.
    pub fn generate_like(&self, like: &Level) -> Result<Level, GenerateError> {
        self.verify()?;
        let mut random = Random::seed_from_u64(self.seed);
        let (mut floor, start) = Floor::walled(self.size, self.start)?;
        let track = maze::carve(&mut floor, start, MazeMode::Filled, self.track, &mut random)?;
        let mut walled_up = rooms::widen(&mut floor, self, &mut random);
        for &cell in track.iter().flat_map(|track| &track.cells).chain([&start]) {
            floor.set(cell, true);
            walled_up.set(cell, false);
        }
        doors::open(&mut floor, walled_up, start);
        join_loops(&mut floor, self.loop_percent, &mut random);
        let route = track.unwrap_or_else(|| Route::to_far_end(&floor, start));
        paint(&Layout::top_down("dungeon", self.seed, floor, route), like, &self.materials)
    }

    fn verify(&self) -> Result<(), GenerateError> {
        for (what, percent) in [("rooms", self.room_percent), ("loops", self.loop_percent)] {
            require(percent <= 100, || {
                format!("the share of {what} has to lie between 0 and 100, and is {percent}")
            })?;
        }
        let Self { min_room, max_room, .. } = *self;
        require((2..=max_room).contains(&min_room), || {
            format!(
                "the least side of a room has to lie between 2 and the greatest, \
                 and they are {min_room} and {max_room}"
            )
        })
    }
}

/// Opens some of the walls that have floor on two opposite sides, and wall on the others.
fn join_loops(floor: &mut Floor, percent: u32, random: &mut Random) {
    for cell in CellRect::new(IVec2::ONE, floor.size - 2).cells() {
        let [north, east, south, west] = STEPS.map(|step| floor.get(cell + step));
        let lies_between = north == south && east == west && north != east;
        if lies_between && !floor.get(cell) && random.random_range(0..100u32) < percent {
            floor.set(cell, true);
        }
    }
}
