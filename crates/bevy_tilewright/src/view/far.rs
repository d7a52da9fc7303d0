//! A layer as reduced images, for cameras that are so far away that its tiles would be too many.
//!
//! A texel is about a pixel of the screen, so the images are as many at every zoom.

mod sheet;

use std::time::Duration;

use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
};
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Geometry, PixelRect};

use self::sheet::Sheet;
use super::{Drawing, chunk::ChunkDrawer};

/// The side of an image, in texels.
const SHEET_TEXELS: i32 = 256;
/// How many images that can wait are made in a frame: for an animation, or for the next detail.
const SPARE_SHEETS: usize = 4;

/// A texel has a side of 2 to the power of this many pixels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Detail(u8);

impl Detail {
    const COARSEST: u8 = tilewright_draw::Reduced::MOST_HALVINGS;

    /// The nearest to one texel for each pixel of the screen.
    pub(super) fn at_zoom(screen_pixels: f32) -> Self {
        Self(((-screen_pixels.log2()).round() as u8).min(Self::COARSEST))
    }

    fn texel(self) -> u32 {
        1 << self.0
    }

    fn texels(self) -> Geometry {
        Geometry::new(UVec2::splat(self.texel()))
    }

    fn sheets(self) -> Geometry {
        Geometry::new(UVec2::splat(self.texel() * SHEET_TEXELS as u32))
    }
}

type Place = (Detail, IVec2);

#[derive(Default)]
pub(super) struct Far {
    sheets: FxHashMap<Place, Sheet>,
}

impl Far {
    pub(super) fn mark_stale(&mut self, pixels: PixelRect) {
        for (&(detail, _), sheet) in &mut self.sheets {
            sheet.mark_stale(detail.texels().cells_under(pixels));
        }
    }

    pub(super) fn erase(&mut self, drawer: &mut ChunkDrawer) {
        self.sheets.drain().for_each(|(_, sheet)| sheet.erase(drawer));
    }

    /// Leaves out `finer`, which closer cameras need in more detail: all cameras see all entities.
    pub(super) fn draw(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        seen: &[(Detail, PixelRect)],
        mut finer: Vec<PixelRect>,
    ) {
        let extent = drawing.painter.extent();
        let mut views = Vec::from_iter(seen.iter().filter(|(_, area)| area.overlaps(extent)).map(
            |&(wanted, area)| {
                let area = area.intersection(extent);
                (self.best_at_hand(wanted, area), wanted, area)
            },
        ));
        views.sort_by_key(|&(shown, ..)| shown);
        let is_kept = |&(detail, at): &Place| {
            let margin = detail.sheets().cell_size.as_vec2() / 4.0;
            views.iter().any(|&(shown, wanted, area)| {
                [shown, wanted].contains(&detail)
                    && detail.sheets().cells_under(area.grown(margin)).contains(at)
            })
        };
        self.sheets
            .extract_if(|&place, sheet| {
                !is_kept(&place) || sheet.texels != texels_of(place, drawing)
            })
            .for_each(|(_, sheet)| sheet.erase(drawer));

        let mut parts = FxHashMap::<Place, Vec<PixelRect>>::default();
        for &(detail, _, area) in &views {
            for place @ (_, at) in places(detail, area) {
                let whole = detail.sheets().pixels_of(at.into());
                let cut = |parts: Vec<PixelRect>, hole: &PixelRect| {
                    parts.into_iter().flat_map(|part| part.without(*hole)).collect()
                };
                parts.entry(place).or_insert_with(|| finer.iter().fold(vec![whole], cut));
            }
            finer.push(detail.sheets().pixels_of(detail.sheets().cells_under(area)));
        }
        let coming = views.iter().filter(|(shown, wanted, _)| shown != wanted);
        let coming = coming.flat_map(|&(_, wanted, area)| places(wanted, area));
        self.refresh(drawing, parts.keys().copied(), coming);

        for (place, sheet) in &mut self.sheets {
            sheet.show(drawer, drawing, place.0.texels(), parts.remove(place).unwrap_or_default());
        }
    }

    /// While a camera zooms, it goes on with the last detail until the next is complete.
    fn best_at_hand(&self, wanted: Detail, area: PixelRect) -> Detail {
        let is_shown = |place| self.sheets.get(&place).is_some_and(Sheet::is_shown);
        if places(wanted, area).any(is_shown)
            || places(wanted, area).all(|place| self.sheets.contains_key(&place))
        {
            return wanted;
        }
        let near =
            [Some(wanted.0 + 1).filter(|&next| next <= Detail::COARSEST), wanted.0.checked_sub(1)];
        let mut near = near.into_iter().flatten().map(Detail);
        near.find(|&detail| places(detail, area).any(is_shown)).unwrap_or(wanted)
    }

    /// Brings the images that are shown up to date, and a few of those that can wait.
    fn refresh(
        &mut self,
        drawing: &Drawing,
        shown: impl Iterator<Item = Place>,
        coming: impl Iterator<Item = Place>,
    ) {
        // From here on an image holds very many cells, and an animation changes it very little.
        let is_vast =
            |detail: Detail| detail.texel() >= drawing.layer().geometry.cell_size.min_element();
        let mut spare = Vec::from_iter(
            coming
                .filter(|place| !self.sheets.contains_key(place))
                .map(|place| (Duration::ZERO, place)),
        );
        for place in shown {
            let sheet =
                self.sheets.entry(place).or_insert_with(|| Sheet::new(texels_of(place, drawing)));
            let overdue =
                sheet.valid_until().filter(|&until| until <= drawing.now && !is_vast(place.0));
            spare.extend(overdue.map(|until| (until, place)));
        }
        spare.sort_by_key(|&(since, (detail, at))| (since, detail, at.y, at.x));
        let most =
            if spare.iter().any(|&(_, (detail, _))| is_vast(detail)) { 1 } else { SPARE_SHEETS };
        for &(_, place) in spare.iter().take(most) {
            let sheet =
                self.sheets.entry(place).or_insert_with(|| Sheet::new(texels_of(place, drawing)));
            sheet.mark_stale(sheet.texels);
        }
        let mut stale = self.sheets.iter_mut().filter(|(_, sheet)| sheet.is_stale()).peekable();
        if stale.peek().is_some() {
            ComputeTaskPool::get_or_init(TaskPool::default).scope(|tasks| {
                stale.for_each(|(&(detail, _), sheet)| {
                    tasks.spawn(async move { sheet.redraw(drawing, detail.0) })
                });
            });
        }
    }
}

fn places(detail: Detail, area: PixelRect) -> impl Iterator<Item = Place> {
    // Farther out, the numbers of their texels would overflow.
    let all = CellRect::default().grown(1 << 20);
    detail.sheets().cells_under(area).intersection(all).cells().map(move |at| (detail, at))
}

/// Those of an image in which the layer has anything.
fn texels_of((detail, at): Place, drawing: &Drawing) -> CellRect {
    let whole = CellRect::new(at * SHEET_TEXELS, IVec2::splat(SHEET_TEXELS));
    whole.intersection(detail.texels().cells_under(drawing.painter.extent()))
}
