use glam::Vec2;
use serde_json::value::RawValue;
use tilewright_level::{
    Art, Code, Color, Diagnostic, Fit, KeyMaker, Layer, Located, Location, Object, Shape,
};

use super::{json::EntityDef, layers::Reader, mend};
use crate::text::Lines;

pub(super) fn convert(
    reader: &mut Reader,
    raw: &RawValue,
    layer: &Layer,
    keys: &mut KeyMaker,
    lines: &mut Lines,
) -> Result<Located<Object>, Diagnostic> {
    let (source, lookup) = (lines.of(raw.get()), reader.fields.lookup);
    let entity = mend::entity(raw, lines, |uid| lookup.entities.get(&uid))?;
    let (&[x, y], &[pivot_x, pivot_y]) = (entity.px.as_slice(), entity.pivot.as_slice()) else {
        return Err(Diagnostic::new(
            Code::Syntax,
            &source,
            "an entity's `px` and `__pivot` need two numbers each",
        ));
    };
    let position = Vec2::new(x as f32, y as f32);
    let undefined = EntityDef::default();
    let definition = lookup.entities.get(&entity.def_uid).unwrap_or(&undefined);
    let picture = entity.tile.as_ref().and_then(|rect| lookup.picture(rect));
    let iid = Some(&entity.iid).filter(|iid| !iid.is_empty());
    let key = keys.next_or_named(iid, &entity.identifier);

    let header = reader.header;
    let here = || Location::of_position(&header.name, layer, position, &source);
    if key.is_repeat() && !entity.iid.is_empty() {
        reader.diagnostics.push(Diagnostic::new(
            Code::DuplicateId,
            here(),
            format!("an earlier entity has the iid {} too", key.id()),
        ));
    }
    if let Some(rect) = entity.tile.as_ref().filter(|_| picture.is_none() && layer.style.visible) {
        reader.note_lacking_image(rect.tileset_uid, here());
    }

    let value = Object {
        key,
        name: String::new(),
        position,
        size: Vec2::new(entity.width as f32, entity.height as f32),
        pivot: Vec2::new(pivot_x as f32, pivot_y as f32).clamp(Vec2::splat(-1e3), Vec2::splat(1e3)),
        rotation: 0.0,
        visible: true,
        opacity: definition
            .tile_opacity
            .filter(|_| picture.is_some())
            .unwrap_or(1.0)
            .clamp(0.0, 1.0),
        shape: if definition.render_mode == "Ellipse" { Shape::Ellipse } else { Shape::Rectangle },
        color: Color::from_hex(&entity.smart_color)
            .or_else(|| Color::from_hex(&definition.color))
            .unwrap_or(Color::WHITE),
        art: picture.map(|picture| Art::Picture(picture, fit(definition))),
        properties: reader.fields.convert(&entity.field_instances, &source),
        class: entity.identifier,
        tags: entity.tags,
    };
    Ok(Located { value, source })
}

fn fit(definition: &EntityDef) -> Fit {
    match definition.tile_render_mode.as_str() {
        "FitInside" => Fit::Inside,
        "Cover" => Fit::Cover,
        "FullSizeUncropped" => Fit::Original,
        // `Crop` is its name before 0.8.
        "FullSizeCropped" | "Crop" => Fit::Cropped,
        "Repeat" => Fit::Tiled([0; 4]),
        "NineSlice" => {
            Fit::Tiled(definition.nine_slice_borders.as_slice().try_into().unwrap_or_default())
        }
        _ => Fit::Stretch,
    }
}
