use glam::Vec2;
use tilewright_level::{Code, Content, Diagnostic, Layer, Level, Location, Orientation, Shape};

/// Names what the game reads but will not draw as the editor does.
pub(super) fn check(level: &Level) -> Vec<Diagnostic> {
    let orientation = level.header.orientation;
    if orientation != Orientation::Orthogonal {
        let message = format!(
            "the level is {}, and the game draws only orthogonal levels",
            orientation.name()
        );
        return vec![Diagnostic::new(Code::Unsupported, Location::of_level(level), message)];
    }
    let shown = level
        .layers
        .iter()
        .filter(|layer| layer.style.visible && !matches!(layer.content, Content::Group));
    let warn = |layer, message| {
        Diagnostic::new(Code::Unsupported, Location::of_layer(&level.header.name, layer), message)
    };
    shown.flat_map(|layer| shortcomings(layer).map(move |message| warn(layer, message))).collect()
}

fn shortcomings(layer: &Layer) -> impl Iterator<Item = &'static str> {
    let repeats = matches!(&layer.content, Content::Image(image) if image.repeat.any());
    let has_text = layer
        .objects()
        .iter()
        .any(|object| object.visible && matches!(object.shape, Shape::Text(_)));
    [
        (layer.style.parallax != Vec2::ONE, "the layer scrolls with the level, without parallax"),
        (repeats, "the layer's image is drawn once, not repeated"),
        (has_text, "the layer's text objects are not drawn"),
    ]
    .into_iter()
    .filter_map(|(applies, message)| applies.then_some(message))
}
