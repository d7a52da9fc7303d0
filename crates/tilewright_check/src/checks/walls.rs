//! Where one cannot walk.

use tilewright_import::Requirement;
use tilewright_level::{CellSet, Geometry, Level, Role, Vec2};
use tilewright_rules::cells_with_role;

/// The blocked cells of each layer that has any.
pub(super) struct Walls(pub Vec<(Geometry, CellSet)>);

impl Walls {
    pub(super) fn new(level: &Level, rule: &Requirement) -> Self {
        let roles = [vec![Role::new("wall")], rule.blocked_by.clone()].concat();
        let layers = level.layers.iter().filter(|layer| layer.collides()).map(|layer| {
            (
                layer.geometry,
                roles
                    .iter()
                    .flat_map(|role| cells_with_role(level, layer, role))
                    .collect::<CellSet>(),
            )
        });
        Self(layers.filter(|(_, cells)| !cells.is_empty()).collect())
    }

    pub(super) fn cover(&self, pixel: Vec2) -> bool {
        self.0.iter().any(|(geometry, cells)| cells.contains(geometry.cell_at(pixel)))
    }
}
