//! Where a road goes on on another layer, so that its art does not end at a ramp.

use glam::IVec2;
use tilewright_level::{CellRect, Direction, Grid};

use super::{Paths, graph::NOWHERE};

/// By layer and cell, a bit for each way in which a ramp joins it to another layer.
#[derive(Debug, Default)]
pub(crate) struct RampLinks(Vec<Grid<u8>>);

impl RampLinks {
    pub(crate) fn new(Paths { graph, .. }: &Paths) -> Self {
        let mut layers = vec![Grid::<u8>::default(); graph.layers.len()];
        for (&ramp, landings) in graph.ramps.iter().filter(|&(&ramp, _)| !graph.is_end(ramp)) {
            for &landing in landings.iter().filter(|&&landing| landing != NOWHERE) {
                let [ramp, landing] = [ramp, landing].map(|node| graph.place(node));
                for (from, to) in [(ramp, landing), (landing, ramp)] {
                    let ways =
                        Direction::ALL.into_iter().filter(|way| from.cell + way.step() == to.cell);
                    let links = &mut layers[from.layer];
                    ways.for_each(|way| {
                        links.set(from.cell, links.get(from.cell) | 1 << way as u8)
                    });
                }
            }
        }
        Self(layers)
    }

    /// The cells of a block that a ramp joins to a neighbour on another layer, each with the way.
    pub(crate) fn within(
        &self,
        layer: usize,
        block: CellRect,
    ) -> impl Iterator<Item = (IVec2, Direction)> {
        let links = self.0.get(layer).map(|links| links.within(block)).unwrap_or_default();
        links.into_iter().flat_map(|(cell, ways)| {
            let ways = Direction::ALL.into_iter().filter(move |&way| ways >> way as u8 & 1 == 1);
            ways.map(move |way| (cell, way))
        })
    }

    /// Blocks that hold the cells of a layer whose links differ.
    pub(crate) fn differences(&self, other: &Self, layer: usize) -> Vec<CellRect> {
        let none = Grid::default();
        let [ours, theirs] = [self, other].map(|links| links.0.get(layer).unwrap_or(&none));
        ours.differences(theirs)
    }
}
