use std::hash::Hash;

use rustc_hash::FxHashMap;
use tilewright_level::{Geometry, PixelRect};

use crate::Quad;

/// Sorts a draw list into few groups of one key each, such as a texture. Drawing the groups in
/// order gives the same picture within `area` as drawing the list: a quad only joins an earlier
/// group when nothing between them touches its cells.
pub fn batches<K: Copy + Eq + Hash>(
    quads: &[Quad],
    area: PixelRect,
    geometry: Geometry,
    mut key_of: impl FnMut(&Quad) -> K,
) -> Vec<(K, Vec<Quad>)> {
    let keys: Vec<K> = quads.iter().map(&mut key_of).collect();
    match keys.first() {
        None => return Vec::new(),
        Some(&first) if keys.iter().all(|&key| key == first) => {
            return vec![(first, quads.to_vec())];
        }
        Some(_) => {}
    }
    // A vast area is divided more coarsely, which can only make more groups.
    let cell_size = geometry.cell_size.max((area.size() / 128.0).as_uvec2());
    let geometry = Geometry { cell_size, ..geometry.squared() };
    let block = geometry.cells_under(area);
    let slot = |cell: glam::IVec2| {
        ((cell.y - block.min.y) * block.size().x + cell.x - block.min.x) as usize
    };
    let mut topmost = vec![0; block.count() as usize];
    let mut latest = FxHashMap::<K, usize>::default();
    let mut groups: Vec<(K, Vec<Quad>)> = Vec::new();
    for (quad, key) in quads.iter().zip(keys) {
        let touched = geometry.cells_under(quad.bounds()).intersection(block);
        let beneath = touched.cells().map(|cell| topmost[slot(cell)]).max().unwrap_or(0);
        let group =
            latest.get(&key).copied().filter(|&group| group >= beneath).unwrap_or_else(|| {
                groups.push((key, Vec::new()));
                latest.insert(key, groups.len() - 1);
                groups.len() - 1
            });
        groups[group].1.push(*quad);
        touched.cells().for_each(|cell| topmost[slot(cell)] = group);
    }
    groups
}
