use rustc_hash::FxHashMap;
use tilewright_level::{Key, PixelRect, Project};

/// What each level of a world asks of its project, which would otherwise be a search through all.
#[derive(Debug, Default)]
pub(crate) struct Index {
    /// The places of slots, by their names and ids.
    pub by_name: FxHashMap<String, usize>,
    pub by_key: FxHashMap<Key, usize>,
    /// By the name of the world.
    pub bounds: FxHashMap<Option<String>, PixelRect>,
}

impl Index {
    pub(super) fn new(project: &Project) -> Self {
        let mut index = Self::default();
        // Backwards, so that the first of a name stays.
        for (place, header) in project.slots.iter().map(|slot| &slot.header).enumerate().rev() {
            index
                .by_name
                .extend([header.name.clone(), header.key.to_string()].map(|name| (name, place)));
            index.by_key.insert(header.key.clone(), place);
            let bounds = || project.world_bounds(header.world.as_deref());
            index.bounds.entry(header.world.clone()).or_insert_with(bounds);
        }
        index
    }
}
