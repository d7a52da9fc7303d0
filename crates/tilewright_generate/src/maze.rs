use glam::{IVec2, UVec2};
use rand::{RngExt, SeedableRng};
use tilewright_level::Level;

use crate::{
    GenerateError, Materials, Random, built_in,
    layout::Layout,
    paint::paint,
    plan::{Floor, STEPS},
    route::Route,
    track,
};

/// Corridors one cell wide, inside an outer wall, with the way to a far end marked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    /// Another seed gives another maze.
    pub seed: u64,
    /// Columns and rows, without the outer wall. By default 5×5.
    pub size: UVec2,
    /// Where the walk begins. The outer wall moves it by one on each axis in the level.
    pub start: UVec2,
    /// What happens when the walk is stuck.
    pub mode: MazeMode,
    /// Makes the way a tower-defence track that crosses itself on bridges. It needs a grid of at
    /// least [`MIN_TRACK_SIDE`](crate::MIN_TRACK_SIDE) cells a side.
    pub track: bool,
    /// The side of a cell in pixels, in built-in art. By default 16.
    pub tile_size: u32,
    /// What it is painted with.
    pub materials: Materials,
}

/// What a maze's walk does when no step is allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MazeMode {
    /// It goes on from earlier cells, until there is no room anywhere.
    #[default]
    Filled,
    /// It stops, which gives one winding corridor.
    Corridor,
}

impl Default for Maze {
    fn default() -> Self {
        Self {
            seed: 0,
            size: UVec2::splat(5),
            start: UVec2::ZERO,
            mode: MazeMode::default(),
            track: false,
            tile_size: built_in::TILE_SIZE,
            materials: Materials::default(),
        }
    }
}

impl Maze {
    /// The maze in built-in art.
    pub fn generate(&self) -> Result<Level, GenerateError> {
        self.generate_like(&built_in::top_down(self.tile_size, self.track)?)
    }

    /// The maze with the layers, tilesets and autotile rules of another level.
    pub fn generate_like(&self, like: &Level) -> Result<Level, GenerateError> {
        let mut random = Random::seed_from_u64(self.seed);
        let (mut floor, start) = Floor::walled(self.size, self.start)?;
        let track = carve(&mut floor, start, self.mode, self.track, &mut random)?;
        let route = track.unwrap_or_else(|| Route::to_far_end(&floor, start));
        paint(&Layout::top_down("maze", self.seed, floor, route), like, &self.materials)
    }
}

/// Carves a maze. With `track` it grows around one, which is returned.
pub(crate) fn carve(
    floor: &mut Floor,
    start: IVec2,
    mode: MazeMode,
    track: bool,
    random: &mut Random,
) -> Result<Option<Route>, GenerateError> {
    let track = track.then(|| track::lay(floor.size, start, random)).transpose()?;
    let mut trail = track.as_ref().map_or(vec![start], |track| track.cells.clone());
    trail.iter().for_each(|&cell| floor.set(cell, true));
    if track.is_some() && mode == MazeMode::Corridor {
        return Ok(track);
    }
    while let Some(&cell) = trail.last() {
        let (mut allowed, mut count) = (STEPS, 0u32);
        for step in STEPS.into_iter().filter(|&step| may_step(floor, cell, step)) {
            allowed[count as usize] = step;
            count += 1;
        }
        match (count, mode) {
            (0, MazeMode::Corridor) => break,
            (0, MazeMode::Filled) => _ = trail.pop(),
            _ => {
                let next = cell + allowed[random.random_range(0..count) as usize];
                floor.set(next, true);
                trail.push(next);
            }
        }
    }
    Ok(track)
}

/// The new cell has to be uncarved, and so do the five beside and ahead of it.
#[inline]
fn may_step(floor: &Floor, from: IVec2, step: IVec2) -> bool {
    let (new, side) = (from + step, step.perp());
    let is_clear =
        |middle| !(floor.get(middle) || floor.get(middle - side) || floor.get(middle + side));
    floor.is_inner(new) && is_clear(new) && is_clear(new + step)
}
