use glam::Vec2;
use serde_json::value::RawValue;
use tilewright_level::{
    Art, Code, Diagnostic, Fit, KeyMaker, Layer, Located, Location, Object, Shape,
};

use super::{json, layers::Reader};
use crate::text::Lines;

pub(super) fn convert(
    reader: &mut Reader,
    raw: &RawValue,
    layer: &Layer,
    keys: &mut KeyMaker,
    lines: &mut Lines,
) -> Result<Located<Object>, Diagnostic> {
    let source = lines.of(raw.get());
    let entity: ldtk_rust::EntityInstance = json::parse(raw.get(), lines)?;
    let (&[x, y], &[pivot_x, pivot_y]) = (entity.px.as_slice(), entity.pivot.as_slice()) else {
        return Err(Diagnostic::new(
            Code::Syntax,
            &source,
            "an entity's `px` and `__pivot` need two numbers each",
        ));
    };
    let position = Vec2::new(x as f32, y as f32);
    let size = Vec2::new(entity.width as f32, entity.height as f32);
    let look = reader.fields.lookup.entities.get(&entity.def_uid);
    let picture = entity.tile.as_ref().and_then(|rect| reader.fields.lookup.picture(rect));
    let fit = look.and_then(|look| look.fit);
    let key = keys.next(&entity.iid);

    let mut warn = |code, message| {
        let cell = layer.geometry.cell_at(position + layer.geometry.offset);
        let at =
            Location { line: source.line, ..Location::of_cell(&reader.header.name, layer, cell) };
        reader.diagnostics.push(Diagnostic::new(code, at, message));
    };
    if key.is_repeat() {
        warn(Code::DuplicateId, format!("an earlier entity has the iid {} too", key.id()));
    }
    if fit.is_none() && picture.is_some_and(|picture| picture.size.as_vec2() != size) {
        warn(
            Code::Unsupported,
            format!(
                "the tile of `{}` is stretched, not repeated, sliced or cropped",
                entity.identifier
            ),
        );
    }

    let value = Object {
        key,
        name: String::new(),
        position,
        size,
        pivot: Vec2::new(pivot_x as f32, pivot_y as f32).clamp(Vec2::ZERO, Vec2::ONE),
        rotation: 0.0,
        visible: true,
        opacity: look.map_or(1.0, |look| look.opacity),
        shape: Shape::Rectangle,
        art: picture.map(|picture| Art::Picture(picture, fit.unwrap_or(Fit::Stretch))),
        properties: reader.fields.convert(&entity.field_instances, &source),
        class: entity.identifier,
        tags: entity.tags,
    };
    Ok(Located { value, source })
}
