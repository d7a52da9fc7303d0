use std::path::Path;

use tilewright_level::{
    Code, Diagnostic, LevelHeader, Location, Orientation, PixelRect, Project, Source,
};

/// Only one of two levels can be the one at a place. The boxes of other shapes than rectangles are
/// meant to overlap.
pub(super) fn check(project: &Project, world: &Path) -> Vec<Diagnostic> {
    let area = |header: &LevelHeader| -> PixelRect {
        header.bounds.moved(header.world_position.as_vec2())
    };
    let headers = project.levels().map(|level| &level.header);
    let mut headers = Vec::from_iter(
        headers.filter(|header| header.orientation == Orientation::Orthogonal && !header.infinite),
    );
    headers.sort_by(|a, b| area(a).min.x.total_cmp(&area(b).min.x));
    let (mut open, mut faults) = (Vec::<&LevelHeader>::new(), Vec::new());
    for header in headers {
        open.retain(|other| area(other).max.x > area(header).min.x);
        let meets = |other: &&&LevelHeader| {
            (&other.world, other.world_depth) == (&header.world, header.world_depth)
                && area(other).overlaps(area(header))
        };
        if let Some(other) = open.iter().find(meets) {
            let shared = area(other).intersection(area(header)).size();
            let message =
                format!("the level overlaps `{}` by {}x{} pixels", other.name, shared.x, shared.y);
            // A Tiled map does not know its place.
            let own = Some(header.source.clone()).filter(|source| *source.file == *world);
            faults.push(Diagnostic::new(
                Code::LevelsOverlap,
                Location::from(&own.unwrap_or_else(|| Source::file(world))).in_level(&header.name),
                message,
            ));
        }
        open.push(header);
    }
    faults
}
