//! Which way a level was resized. Neither editor writes that down.

use glam::IVec2;
use tilewright_level::{Grid, Layer, Level, Orientation};

/// About so many cells of a layer are compared.
const SAMPLE: u64 = 1 << 14;

/// How many pixels a level's content moved, if it grew or shrank on its left or at its top.
pub(crate) fn shift_between(old: &Level, new: &Level) -> IVec2 {
    let growth = (new.header.bounds.size() - old.header.bounds.size()).as_ivec2();
    if growth == IVec2::ZERO || new.header.orientation != Orientation::Orthogonal {
        return IVec2::ZERO;
    }
    let same_after = |shift: &IVec2| -> usize {
        let of_layer = |layer: &Layer| {
            let (was, now) = (layer.cells()?, new.layers[new.index_of(&layer.key)?].cells()?);
            let (by, step) = (in_cells(*shift, layer), (was.area.count() / SAMPLE) as usize | 1);
            Some(match was.values.as_ref().zip(now.values.as_ref()) {
                Some((was, now)) => count_same(&was.grid, &now.grid, by, step),
                None => count_same(&was.tiles, &now.tiles, by, step),
            })
        };
        old.layers.iter().filter_map(of_layer).sum()
    };
    // Of equals, the last wins.
    [growth, growth * IVec2::X, growth * IVec2::Y, IVec2::ZERO]
        .into_iter()
        .max_by_key(same_after)
        .unwrap_or_default()
}

pub(crate) fn in_cells(pixels: IVec2, layer: &Layer) -> IVec2 {
    (pixels.as_vec2() / layer.geometry.cell_size.as_vec2()).round().as_ivec2()
}

fn count_same<T: Copy + Default + PartialEq>(
    was: &Grid<T>,
    now: &Grid<T>,
    by: IVec2,
    step: usize,
) -> usize {
    was.iter()
        .step_by(step)
        .filter(|&(cell, value)| now.get(cell.saturating_add(by)) == value)
        .count()
}
