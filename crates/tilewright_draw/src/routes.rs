//! The routes of enemies, as lines.

use glam::Vec2;
use tilewright_level::{Color, Level, Marker, PixelRect};
use tilewright_rules::{Paths, Patrol, Step};

use crate::outlines::{Outline, circle, closed, square};

/// One for each path layer, bottom first.
const LAYER_COLORS: [[u8; 3]; 5] =
    [[90, 200, 255], [255, 255, 255], [255, 214, 0], [255, 120, 230], [150, 255, 130]];
const TELEPORT_COLOR: [u8; 3] = [190, 110, 255];
const LINE_COLOR: [u8; 3] = [255, 160, 90];

/// The routes and lines of enemies within `area`, in a colour for each layer, dashed where enemies
/// are hidden, and with a sign on each marker.
pub fn route_outlines<'a>(
    level: &'a Level,
    paths: &'a Paths,
    area: PixelRect,
) -> impl Iterator<Item = Outline> + 'a {
    let cell = level.header.cell_size.as_vec2();
    let is_near = move |step: &Step| area.overlaps(square(step.pixel, cell.max_element() * 2.0));
    let color = move |step: &Step| {
        let layer = paths.layer_after(step.place).unwrap_or(step.place.layer);
        LAYER_COLORS[paths.layers().take_while(|&below| below < layer).count() % LAYER_COLORS.len()]
    };
    let legs = paths.route_legs().iter().filter(move |[from, to]| is_near(from) || is_near(to));
    let legs = legs.map(move |[from, to]| match to.arrival {
        Some(_) => {
            let end = from.pixel.lerp(to.pixel, if from.visible { 1.0 } else { 0.5 });
            (vec![from.pixel, end], color(from))
        }
        None => (vec![from.pixel, to.pixel], TELEPORT_COLOR),
    });
    let signs =
        paths.route_steps().iter().filter(move |step| is_near(step)).filter_map(move |step| {
            sign(step.markers.main(), step.pixel, cell.min_element() * 0.3, color(step))
        });
    let lines = paths.start_lines().map(|line| match line.patrol {
        Patrol::Loop => (closed(line.corners.clone()), LINE_COLOR),
        _ => (line.corners.clone(), LINE_COLOR),
    });
    legs.chain(signs).chain(lines).map(|(points, [red, green, blue])| Outline {
        points,
        color: Color { red, green, blue, alpha: 255 },
        filled: false,
    })
}

fn sign(marker: Marker, at: Vec2, radius: f32, color: [u8; 3]) -> Option<(Vec<Vec2>, [u8; 3])> {
    let chevron =
        |tip: Vec2| vec![at + tip.perp() - tip / 2.0, at + tip, at - tip.perp() - tip / 2.0];
    Some(match marker {
        Marker::Path => return None,
        Marker::Up => (chevron(Vec2::NEG_Y * radius), color),
        Marker::Down => (chevron(Vec2::Y * radius), color),
        Marker::Hide => (closed(square(at, radius).corners().into()), color),
        Marker::Start => (circle(at, radius * 1.4), [60, 255, 90]),
        Marker::End => (circle(at, radius * 1.4), [255, 50, 50]),
        Marker::Teleport => (circle(at, radius * 1.4), TELEPORT_COLOR),
        Marker::Fast => (circle(at, radius / 2.0), [255, 130, 0]),
        Marker::Slow => (circle(at, radius / 2.0), [60, 110, 255]),
    })
}
