//! LDtk's auto-layer rules, with the editor's own results.

mod noise;
mod rule;

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, CellSet, Cells, Level, LooseTile, LooseTiles, Values, ones};

use self::rule::{Rule, Setting};
use crate::{
    EditError,
    draft::within_limit,
    error::MAX_TILES,
    window::{Window, radius_of},
};

/// A copy of a level with the tiles that its LDtk rules give now, in place of the baked ones.
pub fn with_fresh_auto_layers(level: &Level) -> Result<Level, EditError> {
    let (mut fresh, mut count) = (level.clone(), 0);
    for layer in AutoLayers::new(level).0 {
        let Some(cells) = fresh.layers[layer.target].cells_mut() else { continue };
        let all = CellSet::from_iter([within_limit(cells.area)?]);
        let tiles = layer.evaluate(level, &all).take(MAX_TILES + 1 - count);
        cells.loose = LooseTiles::from_iter(tiles.inspect(|_| count += 1));
        if count > MAX_TILES {
            return Err(EditError::TooManyTiles);
        }
    }
    Ok(fresh)
}

/// The layers of a level that have rules.
#[derive(Debug)]
pub(crate) struct AutoLayers(Vec<AutoTiler>);

#[derive(Debug)]
struct AutoTiler {
    target: usize,
    source: usize,
    veto: Option<usize>,
    /// Those that run in this level.
    rules: Vec<Rule>,
    radius: i32,
    plane_count: usize,
    /// The planes of each value that a rule names, and of all others.
    planes: FxHashMap<u32, Vec<usize>>,
    planes_of_others: Vec<usize>,
}

impl AutoLayers {
    pub(crate) fn new(level: &Level) -> Self {
        Self((0..level.layers.len()).filter_map(|index| AutoTiler::new(level, index)).collect())
    }

    /// Runs the rules around the changed cells of each layer, and adds those whose tiles change.
    pub(crate) fn follow(&self, level: &mut Level, changed: &mut [CellSet]) {
        let due = |layer: &AutoTiler| {
            let mut due = changed[layer.source].grown(layer.radius);
            layer.veto.into_iter().for_each(|veto| due.insert_all(&changed[veto]));
            due.clipped(
                level.layers[layer.target].cells().map(|cells| cells.area).unwrap_or_default(),
            )
        };
        // Before any tiles change, since a layer can be the source of itself and of others.
        let due: Vec<_> = self.0.iter().map(due).collect();
        for (layer, due) in self.0.iter().zip(due).filter(|(_, due)| !due.is_empty()) {
            let tiles = layer.evaluate(level, &due).collect();
            if let Some(cells) = level.layers[layer.target].cells_mut() {
                changed[layer.target].insert_all(&cells.loose.replace(&due, tiles));
            }
        }
    }
}

impl AutoTiler {
    fn new(level: &Level, target: usize) -> Option<Self> {
        let layer = &level.layers[target];
        let cells = layer.cells()?;
        let auto = cells.auto.as_deref()?;
        let setting = Setting {
            auto,
            tileset: level.definitions.tilesets.get(auto.tileset)?,
            cell_size: layer.geometry.cell_size.as_ivec2(),
            tile_pivot: cells.tile_anchor.as_dvec2(),
        };
        let mut asked = Vec::new();
        let running = (auto.rules.iter().zip(&auto.enabled).enumerate())
            .filter(|(_, (rule, enabled))| **enabled && !rule.choices.is_empty());
        let rules: Vec<_> =
            running.map(|(index, _)| Rule::new(index, &setting, &mut asked)).collect();
        let planes_where = |holds: &dyn Fn(&Values) -> bool| {
            (0..asked.len()).filter(|&plane| holds(&asked[plane])).collect()
        };
        let named = asked.iter().flat_map(|values| match values {
            Values::Any => &[][..],
            Values::Listed(values) => values,
        });
        let by_hand =
            |&index: &usize| level.layers[index].cells().is_some_and(|cells| cells.auto.is_none());
        Some(Self {
            target,
            source: level.index_of(&auto.source)?,
            veto: auto.veto.as_ref().and_then(|key| level.index_of(key)).filter(by_hand),
            radius: radius_of(rules.iter().flat_map(Rule::terms)),
            rules,
            plane_count: asked.len(),
            planes: named
                .map(|&value| (value, planes_where(&|values| values.contains(value))))
                .collect(),
            planes_of_others: planes_where(&|values| *values == Values::Any),
        })
    }

    /// The tiles that the rules give to some cells.
    fn evaluate(&self, level: &Level, cells: &CellSet) -> impl Iterator<Item = LooseTile> {
        let source = level.layers[self.source].cells();
        let veto = self.veto.and_then(|veto| level.layers[veto].cells());
        cells.blocks().flat_map(move |block| self.evaluate_block(block, cells, source, veto))
    }

    fn evaluate_block(
        &self,
        block: CellRect,
        cells: &CellSet,
        source: Option<&Cells>,
        veto: Option<&Cells>,
    ) -> Vec<LooseTile> {
        let Some(source) = source else { return Vec::new() };
        let mut window = Window::new(block, self.radius, self.plane_count, source.area);
        if let Some(values) = &source.values {
            window.mark_grid(&values.grid, |value| {
                self.planes.get(&value).unwrap_or(&self.planes_of_others)
            });
        }
        let mut tiles = Vec::with_capacity(2 * block.count() as usize);
        for start in (block.min.y..block.max.y).map(|y| block.min.with_y(y)) {
            let mut open = cells.row_from(start);
            if let Some(veto) = veto {
                let has_tile = |x: &i32| veto.tiles_at(start + IVec2::X * *x).next().is_some();
                ones(open).filter(has_tile).for_each(|x| open &= !(1 << x));
            }
            for rule in &self.rules {
                if open == 0 || tiles.len() > MAX_TILES {
                    break;
                }
                open &= !rule.run(&window, start, open, &mut tiles);
            }
        }
        tiles
    }
}
