use tilewright_draw::{MAX_QUAD_SIDE, MAX_SURFACE_PIXELS, font_suits};
use tilewright_level::{Art, Code, Diagnostic, Fit, Layer, Level, Location, Object, Shape};

/// Names what is read but will not be drawn as the editor draws it.
pub(super) fn check(level: &Level) -> impl Iterator<Item = Diagnostic> {
    let tilesets = &level.definitions.tilesets;
    let is_huge = |tileset: usize, id| {
        tilesets[tileset]
            .picture(id)
            .is_some_and(|picture| picture.size.max_element() > MAX_QUAD_SIDE)
    };
    let any_huge = (0..tilesets.len())
        .any(|index| tilesets[index].tiles.keys().chain(&[0]).any(|&id| is_huge(index, id)));
    level.layers.iter().filter(|layer| layer.style.visible).flat_map(move |layer| {
        let tiles =
            layer.cells().filter(|_| any_huge).into_iter().flat_map(|cells| cells.all_tiles());
        let huge = tiles
            .filter(|(_, tile)| is_huge(tile.tileset(), tile.id()))
            .map(|(cell, _)| cell)
            .min_by_key(|cell| (cell.y, cell.x));
        let huge = huge.map(|cell| {
            Diagnostic::new(
                Code::Unsupported,
                Location::of_cell(&level.header.name, layer, cell),
                format!("the game cuts this tile off at {MAX_QUAD_SIDE} pixels"),
            )
            .with_help("place it as an object, or on an image layer")
        });
        huge.into_iter().chain(first_odd_object(level, layer))
    })
}

fn first_odd_object(level: &Level, layer: &Layer) -> Option<Diagnostic> {
    layer.objects().iter().filter(|object| object.visible).find_map(|object| {
        let message = shortcoming(object)?;
        Some(Diagnostic::new(
            Code::Unsupported,
            Location::of_object(&level.header.name, layer, object),
            message,
        ))
    })
}

fn shortcoming(object: &Object) -> Option<String> {
    let too_large = object.size.ceil().as_dvec2().element_product() > MAX_SURFACE_PIXELS as f64;
    match (&object.shape, object.art) {
        (Shape::Text(_), _) | (_, Some(Art::Picture(_, Fit::Tiled(_)))) if too_large => {
            Some(format!(
                "the object is not drawn if its picture has more than {MAX_SURFACE_PIXELS} pixels"
            ))
        }
        (Shape::Text(text), _) if !font_suits(text) => {
            Some(format!("the text is drawn in DejaVu Sans, not in `{}`", text.font_family))
        }
        _ => None,
    }
}
