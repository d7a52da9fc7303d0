//! One reduced image, and the entities that show it.

use std::time::Duration;

use bevy::prelude::*;
use tilewright_draw::Reduced;
use tilewright_level::{CellRect, Geometry, PixelRect};

use crate::view::{
    Drawing,
    chunk::{Chunk, ChunkDrawer},
};

#[derive(Default)]
pub(super) struct Sheet {
    pub texels: CellRect,
    /// The texels that do not show what the level holds.
    stale: CellRect,
    /// Absent while it is all transparent.
    image: Option<Reduced>,
    /// Absent until the image is shown.
    texture: Option<Handle<Image>>,
    /// The parts of it that are on the screen. Absent once they are out of date.
    shown: Option<Vec<PixelRect>>,
    chunk: Chunk,
}

impl Sheet {
    pub(super) fn new(texels: CellRect) -> Self {
        Self { texels, stale: texels, ..default() }
    }

    pub(super) fn mark_stale(&mut self, texels: CellRect) {
        self.stale = self.stale.union(texels.intersection(self.texels));
    }

    pub(super) fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub(super) fn is_shown(&self) -> bool {
        self.shown.as_ref().is_some_and(|parts| !parts.is_empty())
    }

    /// When an animation next changes it.
    pub(super) fn valid_until(&self) -> Option<Duration> {
        self.image.as_ref()?.valid_until
    }

    /// Draws its stale texels.
    pub(super) fn redraw(&mut self, drawing: &Drawing, halvings: u8) {
        let Drawing { spawned, painter, now, .. } = *drawing;
        let stale = std::mem::take(&mut self.stale);
        let part = painter.reduce(spawned.level(), &spawned.images, stale, halvings, now);
        let image = if stale == self.texels {
            part
        } else {
            let mut image = self.image.take().unwrap_or_else(|| Reduced::blank(self.texels));
            image.paste(&part);
            image
        };
        self.image = Some(image).filter(|image| !image.is_blank());
        (self.texture, self.shown) = (None, None);
    }

    /// `texels` places them in the layer.
    pub(super) fn show(
        &mut self,
        drawer: &mut ChunkDrawer,
        drawing: &Drawing,
        texels: Geometry,
        parts: Vec<PixelRect>,
    ) {
        if self.shown.as_ref() == Some(&parts) {
            return;
        }
        match self.image.as_ref().filter(|_| !parts.is_empty()) {
            Some(image) => {
                let texture =
                    self.texture.get_or_insert_with(|| drawer.upload(image.pixels.clone()));
                let (size, area) = (self.texels.size().as_uvec2(), texels.pixels_of(self.texels));
                drawer.draw_image(&mut self.chunk, drawing, (texture, size), area, &parts);
            }
            None => drawer.erase(std::mem::take(&mut self.chunk)),
        }
        self.shown = Some(parts);
    }

    pub(super) fn erase(self, drawer: &mut ChunkDrawer) {
        drawer.erase(self.chunk);
    }
}
