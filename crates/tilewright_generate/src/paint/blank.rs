//! A model level with nothing in its layers.

use glam::{IVec2, U64Vec2, UVec2};
use tilewright_level::{
    CellRect, Cells, Content, Geometry, Grid, IntGrid, Layer, Level, LevelHeader, Orientation,
    PixelRect, Value,
};

use crate::{
    GenerateError,
    error::{require, require_room},
    layout::Layout,
};

/// Farther out, an `f32` no longer holds every pixel.
const MAX_PIXELS: u64 = 1 << 24;

/// Its layers keep their places. `size` counts cells of `cell_size`.
pub(super) fn of_size(
    like: &Level,
    layout: &Layout,
    size: IVec2,
    cell_size: UVec2,
) -> Result<Level, GenerateError> {
    let orientation = match like.header.orientation {
        Orientation::Isometric { .. } => Orientation::Isometric { rows: size.y as u32 },
        Orientation::Orthogonal => Orientation::Orthogonal,
        _ => return Err(GenerateError::BadModel("it is neither orthogonal nor isometric".into())),
    };
    let pixels = size.as_u64vec2() * cell_size.as_u64vec2();
    require(pixels.max_element() <= MAX_PIXELS, || {
        format!("a side of {} pixels is past the limit of {MAX_PIXELS}", pixels.max_element())
    })?;
    let cells_of = |cell_size: UVec2| {
        let cell_size = cell_size.as_u64vec2().max(U64Vec2::ONE);
        let size = (pixels + cell_size - 1) / cell_size;
        require_room(size).map(|()| CellRect::new(IVec2::ZERO, size.as_ivec2()))
    };
    let geometry = Geometry { orientation, ..Geometry::new(cell_size) };
    let bounds = geometry.pixels_of(CellRect::new(IVec2::ZERO, size));
    let (key, model) = (layout.key(size), &like.header);
    let mut header = LevelHeader {
        cells: cells_of(model.cell_size)?,
        orientation,
        render_order: model.render_order,
        background: model.background,
        class: model.class.clone(),
        properties: model.properties.clone(),
        ..LevelHeader::new(key, layout.name, bounds, model.cell_size, model.source.clone())
    };
    // The model's objects are not in this level.
    let is_object = |value: &Value| matches!(value, Value::Object { .. });
    header.properties.retain(|_, value| !value.flatten().into_iter().any(is_object));

    let mut level = Level { header, ..like.clone() };
    for layer in &mut level.layers {
        let area = cells_of(layer.geometry.cell_size)?;
        empty(layer, area, bounds);
        layer.geometry.orientation = orientation;
    }
    Ok(level)
}

fn empty(layer: &mut Layer, area: CellRect, bounds: PixelRect) {
    layer.first_row_line = None;
    layer.group = None;
    layer.style.clip = layer.style.clip.map(|_| bounds);
    layer.objects_mut().into_iter().for_each(Vec::clear);
    match layer.cells() {
        Some(cells) if holds_pieces(cells) => layer.content = Content::Group,
        Some(cells) => {
            let values = cells.values.as_ref();
            layer.content = Content::Cells(Cells {
                area,
                values: values.map(|old| IntGrid { grid: Grid::default(), legend: old.legend }),
                auto: cells.auto.clone(),
                tile_anchor: cells.tile_anchor,
                ..Cells::default()
            });
        }
        None => {}
    }
}

/// Whether `tilewright autotile` added the layer.
fn holds_pieces(cells: &Cells) -> bool {
    !cells.pieces.main.is_empty() && cells.blocks().next().is_none()
}

/// Removes the groups, whose styles their layers have too, and the pictures that were made for
/// the model.
pub(super) fn drop_leftovers(level: &mut Level) {
    level.layers.retain(|layer| matches!(layer.content, Content::Cells(_) | Content::Objects(_)));
}
