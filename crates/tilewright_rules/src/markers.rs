use tilewright_level::{Definitions, Marker};

use crate::roles::RoleFilter;

/// The path roles of one cell. A cell with several does what each of them says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Markers(pub(crate) u8);

impl Markers {
    pub(crate) fn filter(definitions: &Definitions) -> RoleFilter {
        RoleFilter::new(definitions, |role| role.marker().map_or(0, bit))
    }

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

fn bit(marker: Marker) -> u8 {
    1 << marker as u8
}
