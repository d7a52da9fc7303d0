//! Runs the rules, as a game that edits its level does.

use tilewright_level::{CellRect, Flip, IVec2, Level, Spot, Tile};
use tilewright_rules::{Edits, LiveLevel, Paint, WhichLayer, with_fresh_auto_layers};

const MOST_STEPS: usize = 12;
/// Rules rightly take seconds on all of a larger level, which would pass for a hang.
const SMALL_LEVEL: u64 = 1 << 14;
const ROLES: [&str; 7] = ["wall", "floor", "path", "path_start", "path_end", "path_up", "1"];

/// Each five bytes of the script are a step: what to do, the layer, column, row and paint.
pub fn run(versions: [&Level; 2], script: &[u8]) {
    let (mut live, mut saved) = (LiveLevel::new(versions[0]), Edits::default());
    for &[action, layer, x, y, choice] in script.as_chunks().0.iter().take(MOST_STEPS) {
        let level = live.level();
        let layer = WhichLayer::At(usize::from(layer) % (level.layers.len() + 1));
        let cell = IVec2::new(coordinate(x), coordinate(y));
        let area = CellRect { min: cell, max: cell.saturating_add(IVec2::new(5, 3)) };
        let mut areas = level.layers.iter().filter_map(|layer| Some(layer.cells()?.area));
        let is_small = level.header.cells.count() <= SMALL_LEVEL
            && (level.header.infinite || areas.all(|area| area.count() <= SMALL_LEVEL));
        match action % 8 {
            0 => _ = live.set(layer, cell, &paint(choice)),
            1 => _ = live.fill(layer, area, &paint(choice)),
            2 => _ = live.automap(Some(area), choice.into()),
            3 if is_small => _ = live.automap(None, choice.into()),
            4 if is_small => _ = with_fresh_auto_layers(level),
            5 => _ = live.reload(versions[usize::from(choice % 2)]),
            6 => saved = live.edits(),
            _ => _ = live.restore(&saved),
        }
    }
}

fn coordinate(byte: u8) -> i32 {
    match byte {
        b'w' => i32::MIN,
        b'x' => -(1 << 20),
        b'y' => (1 << 20) - 1,
        b'z' => i32::MAX,
        _ => i32::from(byte) - i32::from(b'0'),
    }
}

fn paint(byte: u8) -> Paint {
    let choice = usize::from(byte / 8);
    let name = ROLES[choice % ROLES.len()];
    match byte % 8 {
        0 => Paint::Erase,
        1 => Tile::new(0, choice as u32, Flip::default()).map_or(Paint::Erase, Paint::Tile),
        2 => Paint::Value(choice as u32 % 4),
        3 | 4 => Paint::role(name),
        5 => Paint::terrain(name),
        6 => Paint::terrain_at(name, Spot::ALL[choice % 8]),
        _ => Paint::no_terrain(name),
    }
}
