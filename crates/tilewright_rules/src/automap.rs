//! Tiled's AutoMapping. It rewrites its own input, so it runs only when it is called.

mod placements;
mod rule;
mod view;

use std::{collections::BTreeSet, sync::Arc};

use glam::IVec2;
use tilewright_level::{Border, CellRect, CellSet, Level, Object, RuleMap, Tile};

pub(crate) use self::placements::Placements;
use self::{
    rule::{Rule, Stamp, rules_of},
    view::View,
};
use crate::{
    EditError,
    chance::{mix, roll},
    draft::{Draft, Fill, within_limit},
};

/// A level's rule maps, ready to run.
#[derive(Debug)]
pub(crate) struct AutoMapper {
    maps: Arc<[RuleMap]>,
    prepared: Vec<Prepared>,
}

#[derive(Debug)]
struct Prepared {
    rules: Vec<Rule>,
    /// The level's layer for each name that the rules read.
    sources: Vec<Option<usize>>,
    /// The level's layer for each output.
    targets: Vec<Option<usize>>,
}

impl AutoMapper {
    pub(crate) fn new(maps: Arc<[RuleMap]>, level: &Level) -> Self {
        let prepare = |map| {
            let mut names = Vec::new();
            let rules = rules_of(map, &mut names);
            let lowest = |name: &&str| {
                level
                    .layers
                    .iter()
                    .position(|layer| layer.name == **name && layer.cells().is_some())
            };
            let targets = map.outputs.iter().map(|output| level.index_of(&output.target));
            Prepared {
                rules,
                sources: names.iter().map(lowest).collect(),
                targets: targets.collect(),
            }
        };
        Self { prepared: maps.iter().map(prepare).collect(), maps }
    }

    /// Returns the layers whose objects changed.
    pub(crate) fn run(
        &self,
        draft: &mut Draft,
        placements: &mut Placements,
        area: CellRect,
        seed: u64,
    ) -> Result<BTreeSet<usize>, EditError> {
        let header = &draft.level.header;
        let finite = (!header.infinite).then_some(header.cells);
        let area = area.intersection(finite.unwrap_or(CellRect::default().grown(1 << 20)));
        let mut restyled = BTreeSet::new();
        if area.is_empty() {
            return Ok(restyled);
        }
        // Planned first, so that a refusal leaves the level as it was.
        let mut plans = Vec::new();
        for (map, prepared) in self.maps.iter().zip(&self.prepared) {
            let own = area.grown(map.radius);
            let own = finite.map_or(own, |cells| own.intersection(cells));
            let sizes = prepared.rules.iter().map(|rule| rule.bounds.size().max_element());
            let around = own.grown(sizes.max().unwrap_or(0));
            let seen = match finite {
                Some(cells) if map.border == Some(Border::Wrap) && around.union(cells) != cells => {
                    cells
                }
                Some(cells) => around.intersection(cells),
                None => around,
            };
            plans.push((own, within_limit(seen)?));
        }
        for (index, (area, seen)) in plans.into_iter().enumerate() {
            let (map, prepared) = (&self.maps[index], &self.prepared[index]);
            let edge = finite.zip(map.border);
            let mut run = Run {
                view: View::new(draft.level, &prepared.sources, seen, edge),
                map,
                prepared,
                draft,
                placements,
                restyled: &mut restyled,
            };
            if map.delete_tiles {
                run.clear(area);
            }
            for (place, rule) in prepared.rules.iter().enumerate() {
                let mut corners = CellRect { min: area.min - rule.bounds.size() + 1, ..area };
                if let Some(cells) = finite.filter(|_| edge.is_none()) {
                    corners = corners.intersection(CellRect {
                        max: cells.max - rule.bounds.size() + 1,
                        ..cells
                    });
                }
                run.try_rule(rule, corners, mix(mix(seed, index as u64), place as u64));
            }
        }
        Ok(restyled)
    }
}

/// One rule map at work.
struct Run<'a, 'level> {
    map: &'a RuleMap,
    prepared: &'a Prepared,
    view: View,
    draft: &'a mut Draft<'level>,
    placements: &'a mut Placements,
    restyled: &'a mut BTreeSet<usize>,
}

impl Run<'_, '_> {
    /// Empties the output layers wherever an input layer has a tile.
    fn clear(&mut self, area: CellRect) {
        let sources = 0..self.prepared.sources.len();
        let filled =
            |&cell: &IVec2| sources.clone().any(|layer| self.view.get(layer, cell).is_some());
        let cells: CellSet = area.cells().filter(filled).collect();
        for target in BTreeSet::from_iter(self.prepared.targets.iter().flatten().copied()) {
            if self.draft.level.layers[target].locked && self.map.options.ignore_lock != Some(true)
            {
                continue;
            }
            cells.iter().for_each(|cell| self.write(target, cell, None, true));
            let layer = &mut self.draft.level.layers[target];
            let geometry = layer.geometry;
            let touches = |object: &Object| {
                object.cells(geometry).intersection(area).cells().any(|cell| cells.contains(cell))
            };
            if self.placements.delete(layer, touches) {
                self.restyled.insert(target);
            }
        }
    }

    /// Tries a rule with its top left on each of some cells.
    fn try_rule(&mut self, rule: &Rule, corners: CellRect, seed: u64) {
        let (step, first) = rule.options.lattice(corners.min);
        // By layer, what the rule has written so far.
        let mut covered = vec![CellSet::default(); self.draft.level.layers.len()];
        for y in (first.y..corners.max.y).step_by(step.y as usize) {
            for corner in
                (first.x..corners.max.x).step_by(step.x as usize).map(|x| IVec2::new(x, y))
            {
                let matches = rule.conditions.iter().any(|tests| {
                    tests
                        .iter()
                        .all(|test| test.passes(self.view.get(test.layer, corner + test.offset)))
                });
                if matches
                    && rule.options.probability.is_none_or(|chance| roll(seed, corner) < chance)
                {
                    self.apply(rule, corner, mix(seed, 1), &mut covered);
                }
            }
        }
    }

    fn apply(&mut self, rule: &Rule, corner: IVec2, seed: u64, covered: &mut [CellSet]) {
        let targets = &self.prepared.targets;
        let stamps =
            rule.always.iter().chain(rule.choices.pick(seed, corner).into_iter().flatten());
        let stamps = stamps.filter_map(|stamp: &Stamp| Some((stamp, targets[stamp.output]?)));
        if rule.options.no_overlap == Some(true) {
            let cells = stamps.clone().flat_map(|(stamp, target)| {
                stamp.covered.iter().map(move |offset| (target, corner + offset))
            });
            if cells.clone().any(|(target, cell)| covered[target].contains(cell)) {
                return;
            }
            cells.for_each(|(target, cell)| covered[target].insert(cell));
        }
        for (stamp, target) in stamps {
            let layer = &mut self.draft.level.layers[target];
            if layer.locked && rule.options.ignore_lock != Some(true) {
                continue;
            }
            let origin = (self.map, &self.map.outputs[stamp.output]);
            self.placements.place(layer, origin, &stamp.objects, corner - rule.bounds.min);
            self.restyled.extend((!stamp.objects.is_empty()).then_some(target));
            for &(offset, tile) in &stamp.tiles {
                self.write(target, self.view.wrapped(corner + offset), tile, self.map.in_order);
            }
        }
    }

    /// With `seen`, later matches see it.
    fn write(&mut self, layer: usize, cell: IVec2, tile: Option<Tile>, seen: bool) {
        self.draft.put(layer, cell, Fill { value: 0, tile });
        let source = self.prepared.sources.iter().position(|&source| source == Some(layer));
        source.filter(|_| seen).into_iter().for_each(|source| self.view.set(source, cell, tile));
    }
}
