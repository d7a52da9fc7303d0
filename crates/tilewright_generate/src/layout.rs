use glam::IVec2;
use tilewright_level::Key;

use crate::{plan::Floor, route::Route};

/// What a generator made, before it has any art.
pub(crate) struct Layout {
    pub name: &'static str,
    pub seed: u64,
    /// All other cells are walls.
    pub open: Floor,
    /// A side view has none.
    pub route: Option<Route>,
}

impl Layout {
    pub(crate) fn top_down(name: &'static str, seed: u64, open: Floor, route: Route) -> Self {
        Self { name, seed, open, route: Some(route) }
    }

    pub(crate) fn side_view(name: &'static str, seed: u64, open: Floor) -> Self {
        Self { name, seed, open, route: None }
    }

    /// For a level of this size. Other settings with the same seed give another.
    pub(crate) fn key(&self, size: IVec2) -> Key {
        let add = |sum: u32, &open: &bool| sum.wrapping_mul(31).wrapping_add(open.into());
        let cells = self.open.rows().flatten().fold(0, add);
        Key::new(&format!("{}-{}-{}x{}-{cells:x}", self.name, self.seed, size.x, size.y))
    }

    pub(crate) fn is_side_view(&self) -> bool {
        self.route.is_none()
    }

    /// Each row of a level that has `scale` by `scale` cells for each of its own, with `wall` and
    /// `open` in the cells.
    pub(crate) fn rows<T: Copy>(
        &self,
        scale: i32,
        [wall, open]: [T; 2],
    ) -> impl Iterator<Item = (i32, Vec<T>)> {
        let scale = scale as usize;
        let rows = self.open.rows().flat_map(move |row| {
            let mut wide = vec![wall; row.len() * scale];
            for (block, _) in wide.chunks_mut(scale).zip(row).filter(|(_, open)| **open) {
                block.fill(open);
            }
            std::iter::repeat_n(wide, scale)
        });
        (0..).zip(rows)
    }
}
