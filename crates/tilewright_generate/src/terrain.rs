use glam::{IVec2, U64Vec2};
use rand::{RngExt, SeedableRng};
use tilewright_level::{CellRect, Level};

use crate::{
    GenerateError, Materials, Random, built_in,
    error::{require, require_room},
    layout::Layout,
    paint::paint,
    plan::Floor,
};

/// Solid columns for a side view, each a step up or down from the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    /// Another seed gives another terrain.
    pub seed: u64,
    /// Columns. By default 150.
    pub width: u32,
    /// The height of the first column. By default 1.
    pub start_height: u32,
    /// No column is higher. By default 64.
    pub max_height: u32,
    /// The shares of the [`Terrain::STEPS`]. By default 71, 10, 10 and 9.
    pub weights: [u32; 4],
    /// Empty rows above the highest column. By default 8.
    pub sky: u32,
    /// The side of a cell in pixels, in built-in art. By default 16.
    pub tile_size: u32,
    /// What it is painted with. The columns are walls, and the sky is the floor.
    pub materials: Materials,
}

impl Default for Terrain {
    fn default() -> Self {
        Self {
            seed: 0,
            width: 150,
            start_height: 1,
            max_height: 64,
            weights: [71, 10, 10, 9],
            sky: 8,
            tile_size: built_in::TILE_SIZE,
            materials: Materials::default(),
        }
    }
}

impl Terrain {
    /// The changes in height from one column to the next. One that would pass 1 or the highest
    /// height stops there.
    pub const STEPS: [i32; 4] = [0, -1, 1, 2];

    /// The terrain in built-in art.
    pub fn generate(&self) -> Result<Level, GenerateError> {
        self.generate_like(&built_in::side_view(self.tile_size)?)
    }

    /// The terrain with the layers, tilesets and autotile rules of another level.
    pub fn generate_like(&self, like: &Level) -> Result<Level, GenerateError> {
        let heights = self.heights()?;
        let highest = heights.iter().copied().max().unwrap_or(1);
        let size = U64Vec2::new(self.width.into(), u64::from(highest) + u64::from(self.sky));
        require_room(size)?;
        let mut sky = Floor::new(size.as_ivec2());
        for (x, height) in (0..).zip(heights) {
            let above = CellRect::new(IVec2::new(x, 0), IVec2::new(1, sky.size.y - height as i32));
            above.cells().for_each(|cell| sky.set(cell, true));
        }
        paint(&Layout::side_view("terrain", self.seed, sky), like, &self.materials)
    }

    /// The height of each column, from the left.
    pub fn heights(&self) -> Result<Vec<u32>, GenerateError> {
        let Self { width, start_height, max_height, .. } = *self;
        require(width > 0, || "terrain needs at least one column".into())?;
        require((1..=max_height).contains(&start_height), || {
            format!(
                "the first height has to lie between 1 and the highest, \
                 and they are {start_height} and {max_height}"
            )
        })?;
        require_room(U64Vec2::new(width.into(), start_height.into()))?;
        let mut total = 0;
        let sums = self.weights.map(|weight| {
            total += u64::from(weight);
            total
        });
        require(total > 0, || "at least one weight has to be above 0".into())?;

        let mut random = Random::seed_from_u64(self.seed);
        let next = |height: &u32| {
            let roll = random.random_range(0..total);
            let step = Self::STEPS[sums.partition_point(|&sum| sum <= roll)];
            Some(height.saturating_add_signed(step).clamp(1, max_height))
        };
        Ok(std::iter::successors(Some(start_height), next).take(width as usize).collect())
    }
}
