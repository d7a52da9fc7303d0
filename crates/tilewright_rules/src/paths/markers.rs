//! What a cell's roles mean to an enemy.

use serde::{Deserialize, Serialize};
use tilewright_level::{CellSet, Definitions, Grid, Level, Marker, PathRole, Role};

use crate::roles::{RoleFilter, RoleTable};

/// The path roles of one cell. A cell with several does what each of them says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Markers(u64);

/// After the bits of the markers comes one for all roles that mean nothing to an enemy, and then
/// one for each of the level's own path roles.
const OTHER_ROLE: u64 = 1 << Marker::ALL.len();
const _: () = assert!(Marker::ALL.len() + PathRole::MOST < u64::BITS as usize);

impl Markers {
    /// Whether the cell has this role.
    pub fn has(self, marker: Marker) -> bool {
        self.0 & Self::from(marker).0 != 0
    }

    /// Whether the cell is no part of a path.
    pub fn is_empty(self) -> bool {
        self.0 & !OTHER_ROLE == 0
    }

    /// Whether the cell has no role at all but `path`.
    pub fn is_plain(self) -> bool {
        self.0 & !Self::from(Marker::Path).0 == 0
    }

    /// The one built-in role that says most about the cell.
    pub fn main(self) -> Marker {
        use Marker::*;
        [Start, End, Teleport, Up, Down, Hide, Fast, Slow]
            .into_iter()
            .find(|&marker| self.has(marker))
            .unwrap_or(Path)
    }

    /// Whether an enemy leaves the cell on another layer.
    pub fn is_ramp(self) -> bool {
        self.has(Marker::Up) != self.has(Marker::Down)
    }

    /// The speed factor and the cost of the step onto the cell.
    pub(super) fn speed_and_cost(self, definitions: &Definitions) -> [f64; 2] {
        let changed = |marker: Marker| definitions.path_roles.get(&marker.name().into());
        let built_in = [(Marker::Fast, 1.5), (Marker::Slow, 0.5)]
            .into_iter()
            .filter(|&(marker, _)| changed(marker).is_none_or(|role| role.speed.is_none()))
            .map(|(marker, speed)| (Self::from(marker).0, PathRole::speed(speed)));
        let own = own_bits(definitions).map(|(_, bit, role)| (bit, role));
        let mut product = [1.0, 1.0];
        for (_, role) in built_in.chain(own).filter(|(bit, _)| self.0 & bit != 0) {
            product[0] *= role.speed.unwrap_or(1.0);
            product[1] *= role.cost.unwrap_or(1.0);
        }
        let [least, most] = PathRole::RANGE;
        product.map(|factor: f64| factor.max(least).min(most))
    }
}

impl From<Marker> for Markers {
    fn from(marker: Marker) -> Self {
        Self(1 << marker as u8)
    }
}

impl std::ops::BitOr for Markers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

fn own_bits(definitions: &Definitions) -> impl Iterator<Item = (&Role, u64, PathRole)> {
    let roles = definitions.path_roles.iter().take(PathRole::MOST);
    (1..).zip(roles).map(|(shift, (name, &role))| {
        (name, name.exact_marker().map_or(OTHER_ROLE << shift, |own| Markers::from(own).0), role)
    })
}

/// The path roles of every cell of a level.
#[derive(Debug)]
pub(crate) struct MarkerGrids {
    table: RoleTable<Markers>,
    /// By the level's layers. A path layer also has its cells with other roles, which are empty.
    pub layers: Vec<Grid<Markers>>,
}

impl MarkerGrids {
    /// A level that declares no `path_start` has none, so that a game can use the word `path` for
    /// something else.
    pub(crate) fn new(level: &Level) -> Self {
        let definitions = &*level.definitions;
        let of_role = |role: &Role| {
            let own = own_bits(definitions).find(|(name, ..)| *name == role);
            match (role.marker().map(Markers::from), own.map(|(_, bit, _)| Markers(bit))) {
                (None, None) => Markers(OTHER_ROLE),
                (built_in, own) => built_in.unwrap_or_default() | own.unwrap_or_default(),
            }
        };
        let declared = definitions.roles().any(|role| role.marker() == Some(Marker::Start));
        let table = RoleTable::of_bits(definitions, of_role);
        // Most layers have no path, and a byte a cell is enough to find that out.
        let is_path = RoleFilter::of_bits(definitions, |role| (!of_role(role).is_empty()).into());
        let layers = level.layers.iter().filter(|_| declared).map(|layer| {
            match is_path.grid(layer).is_empty() {
                true => Grid::default(),
                false => table.grid(layer),
            }
        });
        Self { layers: layers.collect(), table }
    }

    /// Looks at the changed cells of each layer again, and says whether the track may have changed.
    pub(crate) fn follow(&mut self, level: &Level, changed: &[CellSet]) -> bool {
        let mut moved = false;
        for ((grid, layer), changed) in self.layers.iter_mut().zip(&level.layers).zip(changed) {
            let Some(cells) = layer.cells() else { continue };
            for cell in changed.iter() {
                let markers = only_of_paths(self.table.at(cells, cell));
                // Teleports pair up by more than their markers.
                moved |= only_of_paths(grid.get(cell)) != markers || markers.has(Marker::Teleport);
                grid.set(cell, markers);
            }
        }
        moved
    }
}

fn only_of_paths(markers: Markers) -> Markers {
    if markers.is_empty() { Markers::default() } else { markers }
}
