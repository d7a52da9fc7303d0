use glam::UVec2;
use rand::RngExt;
use tilewright_level::CellRect;

use crate::{
    Dungeon, Random,
    plan::{Floor, Plan},
};

/// How many times over the grid could be covered by the places that are tried.
const PATIENCE: u64 = 20;

/// Widens a maze into rooms that do not touch, and gives each a wall. Returns the floor that those
/// walls took.
pub(super) fn widen(floor: &mut Floor, settings: &Dungeon, random: &mut Random) -> Plan<bool> {
    let (mut walled_up, mut in_room) = (Plan::new(floor.size), Plan::<bool>::new(floor.size));
    let Dungeon { size: grid, min_room, max_room, .. } = *settings;
    if min_room > grid.min_element() {
        return walled_up;
    }
    let area = grid.as_u64vec2().element_product();
    let (mut wanted, mut patience) =
        (area * u64::from(settings.room_percent) / 100, area * PATIENCE);
    while wanted > 0 && patience > 0 {
        let size = UVec2::from(
            grid.to_array().map(|side| random.random_range(min_room..=max_room.min(side))),
        );
        let corner =
            UVec2::from((grid - size).to_array().map(|space| random.random_range(0..=space))) + 1;
        let room = CellRect::new(corner.as_ivec2(), size.as_ivec2());
        patience = patience.saturating_sub(room.count());
        let has_space = !room.grown(1).cells().any(|cell| in_room.get(cell));
        if has_space && room.cells().any(|cell| floor.get(cell)) {
            for cell in room.grown(1).cells() {
                let inside = room.contains(cell);
                walled_up.set(cell, !inside && (floor.get(cell) || walled_up.get(cell)));
                floor.set(cell, inside);
                in_room.set(cell, inside);
            }
            wanted = wanted.saturating_sub(room.count());
        }
    }
    walled_up
}
