use tilewright_level::{CellSet, Grid, Level, Marker};

use crate::roles::RoleFilter;

/// The path roles of one cell. A cell with several does what each of them says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Markers(pub(crate) u8);

impl Markers {
    /// Whether the cell has this role.
    pub fn has(self, marker: Marker) -> bool {
        self.0 & bit(marker) != 0
    }

    /// Whether the cell is no part of a path.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The one role that says most about the cell.
    pub fn main(self) -> Marker {
        use Marker::*;
        [Start, End, Up, Down, Hide, Fast, Slow]
            .into_iter()
            .find(|&marker| self.has(marker))
            .unwrap_or(Path)
    }

    /// Multiplies the speed of the step onto the cell.
    pub fn speed_factor(self) -> f32 {
        let factor = |marker, factor| if self.has(marker) { factor } else { 1.0 };
        factor(Marker::Fast, 1.5) * factor(Marker::Slow, 0.5)
    }

    /// Whether an enemy leaves the cell on another layer.
    pub fn is_ramp(self) -> bool {
        self.has(Marker::Up) != self.has(Marker::Down)
    }
}

/// The path roles of every cell of a level.
#[derive(Debug)]
pub(crate) struct MarkerGrids {
    filter: RoleFilter,
    /// By the level's layers.
    pub layers: Vec<Grid<u8>>,
}

impl MarkerGrids {
    /// A level that declares no `path_start` has none, so that a game can use the word `path` for
    /// something else.
    pub(crate) fn new(level: &Level) -> Self {
        let declared = level.definitions.roles().any(|role| role.marker() == Some(Marker::Start));
        let filter = RoleFilter::of_bits(&level.definitions, |role| role.marker().map_or(0, bit));
        let layers = level.layers.iter().filter(|_| declared).map(|layer| filter.grid(layer));
        Self { layers: layers.collect(), filter }
    }

    /// Looks at the changed cells of each layer again, and says whether any marker moved.
    pub(crate) fn follow(&mut self, level: &Level, changed: &[CellSet]) -> bool {
        let mut moved = false;
        for ((grid, layer), changed) in self.layers.iter_mut().zip(&level.layers).zip(changed) {
            let Some(cells) = layer.cells() else { continue };
            for (cell, bits) in changed.iter().map(|cell| (cell, self.filter.at(cells, cell))) {
                moved |= grid.get(cell) != bits;
                grid.set(cell, bits);
            }
        }
        moved
    }
}

fn bit(marker: Marker) -> u8 {
    1 << marker as u8
}
