//! Bevy's UI ignores a camera's sRGB compositing, so these linear numbers reach the screen as sRGB.

use bevy::prelude::*;

pub(super) const PANEL: Color = Color::linear_rgb(0.14, 0.15, 0.19);
pub(super) const CHOSEN: Color = Color::linear_rgb(0.2, 0.26, 0.4);
pub(super) const PLAIN: Color = Color::linear_rgb(0.92, 0.93, 0.95);
pub(super) const FAINT: Color = Color::linear_rgb(0.62, 0.65, 0.72);
pub(super) const HEADING: Color = Color::linear_rgb(0.55, 0.76, 1.0);
pub(super) const ERROR: Color = Color::linear_rgb(1.0, 0.58, 0.55);
pub(super) const WARNING: Color = Color::linear_rgb(1.0, 0.8, 0.4);
