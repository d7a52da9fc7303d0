//! Which way a level was resized. Neither editor writes that down.

use glam::IVec2;
use tilewright_level::{CellRect, Grid, Layer, Level, Orientation};

/// About so many cells of a layer are compared.
const SAMPLE: u64 = 1 << 14;

/// How many pixels a level's content moved, if it grew or shrank on its left or at its top.
pub(crate) fn shift_between(old: &Level, new: &Level) -> IVec2 {
    let growth = (new.header.bounds.size() - old.header.bounds.size()).as_ivec2();
    if growth == IVec2::ZERO || new.header.orientation != Orientation::Orthogonal {
        return IVec2::ZERO;
    }
    let compare = |shift: IVec2| {
        let of_layer = |layer: &Layer| {
            let (was, now) = (layer.cells()?, new.layers[new.index_of(&layer.key)?].cells()?);
            let (by, step) = (in_cells(shift, layer), (was.area.count() / SAMPLE) as usize | 1);
            Some(match was.values.as_ref().zip(now.values.as_ref()) {
                Some((old, new)) => Likeness::of(&old.grid, &new.grid, now.area, by, step),
                None => Likeness::of(&was.tiles, &now.tiles, now.area, by, step),
            })
        };
        old.layers.iter().filter_map(of_layer).fold(Likeness::default(), |all, own| Likeness {
            same: all.same + own.same,
            different: all.different + own.different,
        })
    };
    let unmoved = compare(IVec2::ZERO);
    let shifts =
        [growth, growth * IVec2::X, growth * IVec2::Y].map(|shift| (shift, compare(shift)));
    // It has to fit far better than no shift does, which a few edits in the same save cannot feign.
    let fits =
        |(_, own): &(_, Likeness)| own.same > unmoved.same && own.different * 4 < unmoved.different;
    shifts
        .into_iter()
        .filter(fits)
        .max_by_key(|(_, own)| own.same)
        .map_or(IVec2::ZERO, |(shift, _)| shift)
}

pub(crate) fn in_cells(pixels: IVec2, layer: &Layer) -> IVec2 {
    (pixels.as_vec2() / layer.geometry.cell_size.as_vec2()).round().as_ivec2()
}

/// Counts cells that were not empty, and that the level still has.
#[derive(Default)]
struct Likeness {
    same: usize,
    different: usize,
}

impl Likeness {
    fn of<T: Copy + Default + PartialEq>(
        was: &Grid<T>,
        now: &Grid<T>,
        area: CellRect,
        by: IVec2,
        step: usize,
    ) -> Self {
        let mut counts = Self::default();
        for (cell, value) in was.iter().step_by(step) {
            let cell = cell.saturating_add(by);
            let count =
                if now.get(cell) == value { &mut counts.same } else { &mut counts.different };
            *count += usize::from(area.contains(cell));
        }
        counts
    }
}
