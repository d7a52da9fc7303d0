use tilewright_level::{Code, Diagnostic, Level};

use super::owners::{Placed, objects_of};

/// An object beyond the edge is usually left over from making the level smaller.
pub(super) fn check(level: &Level) -> impl Iterator<Item = Diagnostic> {
    let is_outside = |placed: &Placed| {
        let (own, bounds) = (placed.object.bounds(placed.layer.geometry), level.header.bounds);
        let class = level.definitions.schema.classes.get(&placed.object.class);
        // One that touches the edge is an invisible wall or an exit.
        (own.min.cmpgt(bounds.max).any() || own.max.cmplt(bounds.min).any())
            && !level.header.infinite
            && !placed.layer.has_parallax()
            && !class.is_some_and(|class| class.may_lie_outside)
    };
    let fault = |placed: Placed| {
        placed
            .fault(Code::ObjectOutside, format!("{} lies wholly outside the level", placed.name()))
    };
    objects_of(level).filter(is_outside).map(fault)
}
