//! Lays the pieces of neighbour rules out as plain tile layers.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use tilewright_level::{Grid, Layer, Pieces, Tile};

/// A tile layer that goes directly above its source.
pub(crate) struct Baked {
    pub name: String,
    /// From the source's place, in pixels.
    pub shift: Vec2,
    pub tiles: Grid<Option<Tile>>,
}

/// The layers for some pieces of `layer`, bottom first. None is empty.
pub(crate) fn bake(layer: &Layer, pieces: &Pieces) -> Vec<Baked> {
    let baked = |suffix: &str, shift, tiles| Baked {
        name: format!("{}_{suffix}", layer.name),
        shift,
        tiles,
    };
    let mut layers = vec![
        baked("beneath", Vec2::ZERO, pieces.beneath.clone()),
        baked("pieces", Vec2::ZERO, pieces.main.clone()),
    ];
    let (geometry, end) =
        (layer.geometry, layer.cells().map_or(IVec2::MAX, |cells| cells.area.max));
    for (number, corners) in (1..).zip(&pieces.corners) {
        // There is one more column and row of corners than of cells. They get layers that are
        // shifted the other way.
        let mut parts = BTreeMap::<[bool; 2], Grid<_>>::new();
        for (corner, tile) in corners.iter() {
            let beyond = corner.cmpge(end);
            parts.entry(beyond.into()).or_default().set(corner - IVec2::from(beyond), tile);
        }
        for ([east, south], tiles) in parts {
            let step = geometry.center(IVec2::new(east.into(), south.into()))
                - geometry.center(IVec2::ZERO);
            let edge =
                ["", "_east", "_south", "_south_east"][usize::from(east) + 2 * usize::from(south)];
            layers.push(baked(
                &format!("corners{number}{edge}"),
                geometry.to_corner() + step,
                tiles,
            ));
        }
    }
    layers.push(baked("over", Vec2::ZERO, pieces.over.clone()));
    layers.retain(|layer| !layer.tiles.is_empty());
    layers
}
