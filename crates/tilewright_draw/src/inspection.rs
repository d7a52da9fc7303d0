//! Lines that show a level's data: its grid, its roles and its faults.

use glam::Vec2;
use tilewright_level::{CellShape, Color, Diagnostic, Level, Marker, PixelRect, Role};
use tilewright_rules::roles_at;

use crate::{Outline, outlines::closed};

fn line(points: Vec<Vec2>, color: [u8; 4]) -> Outline {
    Outline { points, color: Color::from_array(color), filled: false }
}

/// The sides of the level's cells within `area`.
pub fn grid_outlines(level: &Level, area: PixelRect) -> impl Iterator<Item = Outline> + use<> {
    let geometry = level.header.geometry();
    let (shape, cells) =
        (CellShape::new(geometry), geometry.cells_under(area).intersection(level.header.cells));
    cells.cells().map(move |cell| line(closed(shape.corners(cell)), [0, 0, 0, 70]))
}

/// A ring in each cell within `area` for each of its roles, one inside the other.
pub fn role_outlines(level: &Level, area: PixelRect) -> Vec<Outline> {
    let mut lines = Vec::new();
    for layer in level.layers.iter().filter(|layer| layer.cells().is_some()) {
        let shape = CellShape::new(layer.geometry);
        for cell in layer.geometry.cells_under(area).cells() {
            let center = layer.geometry.center(cell);
            for (ring, role) in (1..).zip(roles_at(level, layer, cell)) {
                let corners = shape
                    .corners(cell)
                    .into_iter()
                    .map(|corner| center.lerp(corner, 0.7_f32.powi(ring)));
                lines.push(line(closed(corners.collect()), role_color(role)));
            }
        }
    }
    lines
}

/// Walls are red and plain path is white. Any other role has a colour that follows from its name.
fn role_color(role: &Role) -> [u8; 4] {
    const OTHERS: [[u8; 3]; 6] = [
        [0, 220, 255],
        [255, 220, 0],
        [255, 90, 255],
        [90, 130, 255],
        [255, 150, 40],
        [130, 255, 90],
    ];
    let [red, green, blue] = match role.marker() {
        _ if role.is_wall() => [255, 70, 70],
        Some(Marker::Path) => [255; 3],
        _ => OTHERS[role.letters().bytes().map(usize::from).sum::<usize>() % OTHERS.len()],
    };
    [red, green, blue, 255]
}

/// The cell that a fault names.
pub fn fault_outline(level: &Level, fault: &Diagnostic) -> Option<Outline> {
    let layer = level.layer(fault.location.layer.as_ref()?)?;
    let color = if fault.is_error() { [255, 30, 30, 255] } else { [255, 160, 0, 255] };
    Some(line(closed(CellShape::new(layer.geometry).corners(fault.location.cell?)), color))
}
