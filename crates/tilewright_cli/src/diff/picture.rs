//! The changed levels one below the other, each old beside new.

use std::{error::Error, path::Path};

use tilewright_draw::{Outline, Scene, SceneOptions, canvas_of, route_outlines};
use tilewright_level::{CellRect, Color, Editor, IVec2, Level, PixelRect, Vec2};
use tilewright_rules::{LiveLevel, Paths};

use super::{changes::LevelChange, versions::Version};
use crate::png_file;

const GAP: f32 = 16.0;
/// Of what was, and of what is.
const COLORS: [Color; 2] =
    [Color::from_array([255, 40, 60, 255]), Color::from_array([0, 255, 170, 255])];
/// A larger picture is scaled down, so that a browser still opens it.
const LONGEST_SIDE: f32 = 8192.0;

pub(super) fn draw(
    versions: &[Version; 2],
    changes: &[LevelChange],
    file: &Path,
) -> Result<(), Box<dyn Error>> {
    // A text map has no art without its rules.
    let tiled = |(level, version): (Option<&Level>, &Version)| {
        level.filter(|_| version.editor == Some(Editor::Text)).map(LiveLevel::new)
    };
    let live: Vec<_> = changes
        .iter()
        .map(|change| [0, 1].map(|side| tiled((change.versions[side], &versions[side]))))
        .collect();
    let (mut scene, mut size) = (Scene::default(), Vec2::ZERO);
    let options = SceneOptions { shapes: true, ..SceneOptions::default() };
    for (change, live) in changes.iter().zip(&live) {
        let canvas = change
            .versions
            .into_iter()
            .flatten()
            .map(canvas_of)
            .reduce(PixelRect::union)
            .unwrap_or_default();
        for side in [0, 1] {
            let Some((level, images)) = change.versions[side]
                .and_then(|level| Some((level, versions[side].images.of(level)?)))
            else {
                continue;
            };
            let place = Vec2::new(side as f32 * (canvas.size().x + GAP), size.y) - canvas.min;
            scene.add_level(
                live[side].as_ref().map_or(level, LiveLevel::level),
                images,
                place,
                &options,
            );
            if !change.routes.is_empty() {
                scene.add_outlines(route_outlines(level, &Paths::new(level), canvas), place);
            }
            scene.add_outlines(marks(change, side), place);
        }
        size = Vec2::new(size.x.max(2.0 * canvas.size().x + GAP), size.y + canvas.size().y + GAP);
    }
    let area = PixelRect::new(Vec2::ZERO, (size - Vec2::Y * GAP).max(Vec2::ONE));
    png_file::write(&scene, area, (LONGEST_SIDE / area.size().max_element()).min(1.0), file)
}

fn marks(change: &LevelChange, side: usize) -> Vec<Outline> {
    let mut areas: Vec<_> = change
        .objects
        .iter()
        .filter_map(|object| object.bounds[side])
        .map(|area| area.grown(Vec2::splat(2.0)))
        .collect();
    for (layer, cells) in change
        .layers
        .iter()
        .filter_map(|layer| Some((layer.versions[side]?, layer.cells.all.sorted())))
    {
        // The box around a row of diamonds or hexagons would hold much else.
        let in_rows = layer.geometry == layer.geometry.squared();
        let runs = cells.chunk_by(|a, b| in_rows && *a + IVec2::X == *b);
        areas.extend(runs.map(|run| {
            layer.geometry.pixels_of(CellRect::new(run[0], IVec2::new(run.len() as i32, 1)))
        }));
    }
    let outline = |area: PixelRect| Outline {
        points: [&area.corners()[..], &[area.min]].concat(),
        color: COLORS[side],
        filled: true,
    };
    areas.into_iter().map(outline).collect()
}
