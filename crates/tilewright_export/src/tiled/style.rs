//! How a new layer looks, as attributes of its element.

use glam::Vec2;
use tilewright_level::{Color, Layer};

use super::{
    element::Element,
    parts::{hex, number},
};

pub(super) fn shifted(element: Element, offset: Vec2) -> Element {
    let [x, y] = offset.to_array().map(number);
    element.unless(0.into(), "offsetx", x).unless(0.into(), "offsety", y)
}

pub(super) fn styled(element: Element, Layer { style, .. }: &Layer) -> Element {
    let [x, y] = style.parallax.factor.to_array().map(number);
    element
        .unless(true, "visible", style.visible)
        .unless(1.into(), "opacity", number(style.opacity))
        .unless(hex(Color::WHITE), "tintcolor", hex(style.tint))
        .unless(1.into(), "parallaxx", x)
        .unless(1.into(), "parallaxy", y)
}
