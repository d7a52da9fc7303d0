//! Paints a layout with the layers, tilesets and rules of a model level.

mod blank;
mod markers;
mod material;

use glam::IVec2;
use tilewright_level::{CellRect, Cells, Layer, Level, Pieces, Role, Tile};
use tilewright_rules::{LiveLevel, Paint, roles_at, with_fresh_auto_layers};

use self::material::{Brush, Material};
use crate::{
    GenerateError,
    error::{require, require_room},
    layout::Layout,
};

/// What walls and floor are painted with.
///
/// A name is an IntGrid value's, a terrain's, or a tile's name or role. `LAYER:3` is a value and
/// `TILESET:3` a tile by number, and `SET/NAME` picks among terrain sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Materials {
    /// Without it, what is called `wall`, `walls` or `solid`.
    pub wall: Option<String>,
    /// Without it, what is called `floor`, or else the commonest tile of a layer that fills the
    /// model. The sky of terrain stays empty unless it is named here.
    pub floor: Option<String>,
    /// The level's cells for each generated one, along each side. Without it 1, or 2 for a maze or
    /// dungeon in one of Tiled's corner sets, which cannot draw a thinner wall.
    pub scale: Option<u32>,
}

/// A cell's IntGrid value or character, and its tile.
type Fill = (u32, Option<Tile>);

pub(crate) fn paint(
    layout: &Layout,
    like: &Level,
    materials: &Materials,
) -> Result<Level, GenerateError> {
    let wall = match &materials.wall {
        Some(name) => Material::named(like, name)?,
        None => Material::usual_wall(like)?,
    };
    let floor = match &materials.floor {
        Some(name) => Some(Material::named(like, name)?),
        None if layout.is_side_view() => None,
        None => Material::usual_floor(like, &wall)?,
    };
    require(floor.as_ref() != Some(&wall), || "the wall and the floor have to differ".into())?;
    let thick = !layout.is_side_view() && wall.is_on_corners();
    let scale = materials.scale.unwrap_or(if thick { 2 } else { 1 });
    require(scale > 0, || "the scale has to be at least 1".into())?;
    require_room(layout.open.size.as_u64vec2() * u64::from(scale))?;
    let scale = scale as i32;

    let cell_size = like.layers[wall.layer].geometry.cell_size;
    let mut level = blank::of_size(like, layout, layout.open.size * scale, cell_size)?;
    let floor = floor.as_ref();
    if floor.is_some_and(|floor| like.layers[floor.layer].geometry.cell_size != cell_size) {
        return Err(GenerateError::BadModel("its wall and floor have different sizes".into()));
    }
    if let Some(floor) = floor.filter(|floor| floor.layer != wall.layer) {
        let under_walls = Some(&floor.brush).filter(|_| floor.layer < wall.layer);
        level = paint_layer(level, layout, scale, floor.layer, [under_walls, Some(&floor.brush)])?;
    }
    let beside = floor.filter(|floor| floor.layer == wall.layer).map(|floor| &floor.brush);
    level = paint_layer(level, layout, scale, wall.layer, [Some(&wall.brush), beside])?;

    // A corner of the lowest row is a wall in every layout.
    let a_wall = IVec2::new(0, layout.open.size.y * scale - 1);
    if !roles_at(&level, &level.layers[wall.layer], a_wall).into_iter().any(Role::is_wall) {
        let layer = markers::add_wall_layer(&mut level, cell_size)?;
        level = paint_layer(level, layout, scale, layer, [Some(&Brush::Plain((1, None))), None])?;
    }
    if let Some(route) = &layout.route {
        markers::mark(&mut level, like, &route.markings(scale), cell_size)?;
    }
    if level.definitions.rule_maps.as_ref().is_some_and(|maps| !maps.is_empty()) {
        level = edited(&level, |live| live.automap(None, layout.seed).map(drop))?;
    }
    blank::drop_leftovers(&mut level);
    Ok(with_fresh_auto_layers(&level)?)
}

/// `brushes` are for the walls and for the open cells.
fn paint_layer(
    mut level: Level,
    layout: &Layout,
    scale: i32,
    layer: usize,
    brushes: [Option<&Brush>; 2],
) -> Result<Level, GenerateError> {
    if !brushes.iter().any(|brush| matches!(brush, Some(Brush::Terrain(..)))) {
        let fills = brushes.map(|brush| match brush {
            Some(&Brush::Plain(fill)) => fill,
            _ => Fill::default(),
        });
        level.layers[layer].cells_mut().into_iter().for_each(|to| fill(to, layout, scale, fills));
        return Ok(level);
    }
    let [wall, open] = brushes.map(|brush| brush.map(Brush::paint));
    let wall = wall.unwrap_or(Paint::Erase);
    // A terrain's edge lies in the cells around those that are painted last. That suits the walls
    // of a corridor, but ground has to reach the top of its column.
    let (first, last, on_open) = match (open, &wall) {
        (open, _) if layout.is_side_view() => (open, wall, false),
        (Some(open), _) => (Some(wall), open, true),
        (None, Paint::Terrain(stroke)) => {
            (Some(wall.clone()), Paint::no_terrain(&stroke.name), true)
        }
        (None, _) => (None, wall, false),
    };
    edited(&level, |live| {
        let all = CellRect::new(IVec2::ZERO, layout.open.size * scale);
        first.iter().try_for_each(|paint| live.fill(layer, all, paint).map(drop))?;
        for (y, row) in (0..).zip(layout.open.rows()) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let size = IVec2::new(run.len() as i32, 1);
                if run[0] == on_open {
                    live.fill(layer, CellRect::new(IVec2::new(x, y) * scale, size * scale), &last)?;
                }
                x += size.x;
            }
        }
        Ok(())
    })
}

fn fill(cells: &mut Cells, layout: &Layout, scale: i32, fills: [Fill; 2]) {
    for (y, row) in layout.rows(scale, fills.map(|(_, tile)| tile)) {
        cells.tiles.set_row(IVec2::new(0, y), &row);
    }
    if let Some(values) = &mut cells.values {
        for (y, row) in layout.rows(scale, fills.map(|(value, _)| value)) {
            values.grid.set_row(IVec2::new(0, y), &row);
        }
    }
}

/// The level after some edits, as a file would hold it: without the pieces of neighbour rules.
fn edited(
    level: &Level,
    edit: impl FnOnce(&mut LiveLevel) -> Result<(), tilewright_rules::EditError>,
) -> Result<Level, GenerateError> {
    let mut live = LiveLevel::new(level);
    edit(&mut live)?;
    let mut level = live.level().clone();
    for cells in level.layers.iter_mut().filter_map(Layer::cells_mut) {
        cells.pieces = Pieces::default();
    }
    Ok(level)
}
