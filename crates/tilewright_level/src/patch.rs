use std::sync::Arc;

use crate::{CellRect, Content, IVec2, Layer, Level};

/// What differs between two versions of a level: the work left for autotiling, paths and drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// A tileset, image, legend or setting changed, so any cell may look or act differently.
    pub definitions: bool,
    /// Layers came, went, or changed their order, name, grid or sorting; or the level's size, orientation
    /// or background changed.
    pub layout: bool,
    /// The level's own name, class or properties changed.
    pub properties: bool,
    /// How many pixels all that is in the level moved, when a save resized it on its left or at its top.
    pub shift: IVec2,
    /// The new version's layers that changed, among those that both versions have.
    pub layers: Vec<LayerPatch>,
}

/// What changed in one layer.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerPatch {
    /// Its place in the new version's layers.
    pub index: usize,
    /// Blocks that hold every changed cell.
    pub cells: Vec<CellRect>,
    /// Something other than its cells changed: its style, properties, objects, image or stacking order.
    pub look: bool,
}

impl Patch {
    /// Compares two versions, matching layers by key. Autotiled pieces are left out, since they
    /// follow from the rest.
    pub fn between(old: &Level, new: &Level) -> Self {
        let frame = |level: &Level| {
            let header = &level.header;
            (header.bounds, header.orientation, header.render_order, header.background)
        };
        let same_place = |(old, new): (&Layer, &Layer)| {
            (&old.key, &old.name, old.geometry) == (&new.key, &new.name, new.geometry)
                && std::mem::discriminant(&old.content) == std::mem::discriminant(&new.content)
        };
        let layout = frame(old) != frame(new)
            || old.layers.len() != new.layers.len()
            || !old.layers.iter().zip(&new.layers).all(same_place)
            || old.y_sort_runs() != new.y_sort_runs();
        let [was, is] = [old, new]
            .map(|level| (&level.header.name, &level.header.class, &level.header.properties));

        let old_layers: rustc_hash::FxHashMap<_, _> =
            old.layers.iter().map(|layer| (&layer.key, layer)).collect();
        let layers = new.layers.iter().enumerate();
        Self {
            definitions: !Arc::ptr_eq(&old.definitions, &new.definitions)
                && old.definitions != new.definitions,
            layout,
            properties: was != is,
            shift: IVec2::ZERO,
            layers: layers
                .filter_map(|(index, layer)| {
                    LayerPatch::between(index, old_layers.get(&layer.key)?, layer)
                })
                .collect(),
        }
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether everything that was derived from the old version has to be looked at again.
    pub fn touches_everything(&self) -> bool {
        self.definitions || self.layout
    }

    /// Adds a later patch to the same layers.
    pub fn merge(&mut self, later: Self) {
        self.definitions |= later.definitions;
        self.layout |= later.layout;
        self.properties |= later.properties;
        self.shift = self.shift.saturating_add(later.shift);
        for changed in later.layers {
            let layer = self.layer_mut(changed.index);
            layer.cells.extend(changed.cells);
            layer.look |= changed.look;
        }
    }

    /// What changed in a layer, to record more.
    pub fn layer_mut(&mut self, index: usize) -> &mut LayerPatch {
        let place =
            self.layers.iter().position(|layer| layer.index == index).unwrap_or_else(|| {
                self.layers.push(LayerPatch { index, cells: Vec::new(), look: false });
                self.layers.len() - 1
            });
        &mut self.layers[place]
    }
}

impl LayerPatch {
    fn between(index: usize, old: &Layer, new: &Layer) -> Option<Self> {
        let (cells, content) = match (&old.content, &new.content) {
            (Content::Cells(old), Content::Cells(new)) => {
                (old.differences(new), old.tile_anchor != new.tile_anchor || old.loose != new.loose)
            }
            (old, new) => (Vec::new(), old != new),
        };
        let look = content
            || (old.style, &old.class, &old.properties) != (new.style, &new.class, &new.properties);
        (look || !cells.is_empty()).then_some(Self { index, cells, look })
    }
}
