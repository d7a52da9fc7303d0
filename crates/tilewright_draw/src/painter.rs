use std::time::Duration;

use glam::Vec2;
use tilewright_level::{CellRect, Content, Level, PixelRect};

use crate::{Quad, image_layer, tiles};

/// Whose picture of a level to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// With markers and the colours of bare IntGrids.
    #[default]
    Editor,
    /// Without them, and on the level's background colour.
    Game,
}

/// What shows in part of a layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    /// The pixels to cut the quads off at: those asked for, less any that the layer masks.
    pub area: PixelRect,
    /// Back to front.
    pub quads: Vec<Quad>,
    /// When an animation next changes the list.
    pub valid_until: Option<Duration>,
}

/// Makes the draw lists of one layer of cells, or one image layer.
#[derive(Clone, Copy, Debug)]
pub struct Painter {
    pub(crate) layer: usize,
    pub(crate) look: Look,
    /// How far a tile can stick out of its cell, in pixels.
    pub(crate) overhang: Vec2,

    extent: PixelRect,
}

impl Painter {
    /// The painter of `level.layers[index]`, if that layer has any tiles or an image, hidden or not.
    pub fn new(level: &Level, index: usize, look: Look) -> Option<Self> {
        let layer = level.layers.get(index)?;
        let (overhang, extent) = match &layer.content {
            Content::Cells(cells) => {
                let blocks = cells.tiles.blocks().chain(cells.pieces.blocks());
                let filled = blocks.fold(cells.loose.extent(), CellRect::union);
                let overhang = tiles::overhang(&level.definitions, layer, cells);
                (
                    overhang,
                    (!filled.is_empty())
                        .then(|| layer.geometry.pixels_of(filled).grown(overhang))?,
                )
            }
            Content::Image(image) => (Vec2::ZERO, image_layer::whole(layer, image)?.bounds()),
            _ => return None,
        };
        Some(Self {
            layer: index,
            look,
            overhang,
            extent: layer.style.clip.map_or(extent, |clip| clip.intersection(extent)),
        })
    }

    /// Pixels outside which the layer shows nothing.
    pub fn extent(&self) -> PixelRect {
        self.extent
    }

    /// The pixels that a change to these cells can affect.
    pub fn reach(&self, level: &Level, cells: CellRect) -> PixelRect {
        let geometry = level.layers[self.layer].geometry;
        geometry
            .pixels_of(cells.grown(i32::from(geometry != geometry.squared())))
            .grown(self.overhang)
    }

    /// Roughly how many tiles lie in `area`, at a fraction of the cost of painting it.
    pub fn count_about(&self, level: &Level, area: PixelRect) -> usize {
        let Some(layer) = level.layers.get(self.layer) else { return 0 };
        let block = layer.geometry.cells_under(area);
        layer.cells().map_or(0, |cells| {
            let grids = cells.pieces.plies().chain([&cells.tiles]);
            let on_grids: usize = grids.map(|grid| grid.count_within(block)).sum();
            on_grids.saturating_sub(cells.pieces.replaced.count_within(block))
                + cells.loose.within(block).count()
        })
    }

    /// Everything that shows in `area` at `time`, including what only sticks into it. The lists of
    /// neighbouring areas make the whole picture.
    pub fn paint(&self, level: &Level, area: PixelRect, time: Duration) -> DrawList {
        let Some(layer) = level.layers.get(self.layer) else { return DrawList::default() };
        let mut list = DrawList {
            area: layer.style.clip.map_or(area, |clip| clip.intersection(area)),
            ..DrawList::default()
        };
        match &layer.content {
            _ if list.area.size().min_element() <= 0.0 => {}
            Content::Cells(cells) => tiles::paint(self, level, layer, cells, time, &mut list),
            Content::Image(image) => list.quads = image_layer::paint(layer, image, list.area),
            _ => {}
        }
        list
    }
}
