//! Finds the rules in a rule map, and what each asks for and writes.

use glam::IVec2;
use tilewright_level::{
    CellRect, CellSet, Flip, RuleCell, RuleInput, RuleMap, RuleOptions, Spot, Tile,
};

use crate::{chance::Weighted, intern::intern};

#[derive(Debug)]
pub(super) struct Rule {
    /// Its input's bounds in the rule map. Offsets count from their top left.
    pub bounds: CellRect,
    /// It matches where all tests of any one list pass.
    pub conditions: Vec<Vec<Test>>,
    pub always: Vec<Stamp>,
    pub choices: Weighted<Vec<Stamp>>,
    pub options: RuleOptions,
}

/// What a rule asks of one cell of one layer.
#[derive(Debug)]
pub(super) struct Test {
    /// The place of the layer's name among those that the rule map reads.
    pub layer: usize,
    pub offset: IVec2,
    any_of: Vec<Matcher>,
    none_of: Vec<Matcher>,
}

/// A tile or an empty cell, and the flips that make no difference.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Matcher(Option<Tile>, Flip);

/// What one output layer holds for a rule.
#[derive(Debug)]
pub(super) struct Stamp {
    /// Its place in [`RuleMap::outputs`].
    pub output: usize,
    pub tiles: Vec<(IVec2, Option<Tile>)>,
    /// Places among the output's objects.
    pub objects: Vec<usize>,
    /// The cells that count as overlapped.
    pub covered: Vec<IVec2>,
}

const EMPTY: Matcher = Matcher(None, Flip::NONE);

impl Test {
    #[inline]
    pub(super) fn passes(&self, tile: Option<Tile>) -> bool {
        let is =
            |&Matcher(wanted, ignored): &Matcher| tile.map(|tile| tile.without(ignored)) == wanted;
        (self.any_of.is_empty() || self.any_of.iter().any(is)) && !self.none_of.iter().any(is)
    }
}

/// In the order in which they run. `layers` collects the names of the layers that they read.
pub(super) fn rules_of<'a>(map: &'a RuleMap, layers: &mut Vec<&'a str>) -> Vec<Rule> {
    let input = map.input_region.clone().unwrap_or_else(|| {
        map.inputs.iter().flat_map(|input| input.cells.iter()).map(|(cell, _)| cell).collect()
    });
    let output = map.output_region.clone().unwrap_or_else(|| {
        let objects = map.outputs.iter().flat_map(|output| &output.objects);
        let mut region: CellSet = objects.map(|&(cells, _)| cells).collect();
        region.extend(
            map.outputs.iter().flat_map(|output| output.cells.iter()).map(|(cell, _)| cell),
        );
        region
    });
    // The input layers by index, and within that by the layer that they look at.
    let (mut indices, mut groups) = (Vec::new(), Vec::<(usize, usize, Vec<&RuleInput>)>::new());
    for layer in &map.inputs {
        let (index, target) = (intern(&mut indices, &layer.index), intern(layers, &layer.target));
        match groups.iter_mut().find(|group| (group.0, group.1) == (index, target)) {
            Some((.., group)) => group.push(layer),
            None => groups.push((index, target, vec![layer])),
        }
    }
    let mut all = input.clone();
    all.insert_all(&output);
    let rule = |region: CellSet| {
        let [read, written]: [CellSet; 2] = [&input, &output]
            .map(|part| region.iter().filter(|&cell| part.contains(cell)).collect());
        let (bounds, extent) = (read.extent(), region.extent());
        let areas = map.option_areas.iter().filter(|(area, _)| area.intersection(extent) == extent);
        let options = areas.fold(map.options, |base, (_, options)| options.or(base));
        if read.is_empty() || options.disabled == Some(true) {
            return None;
        }
        let mut conditions: Vec<_> = indices.iter().map(|_| Vec::new()).collect();
        for (index, target, group) in &groups {
            conditions[*index].extend(tests(group, *target, &read, map.input_region.is_some()));
        }
        // A test for a few tiles fails soonest.
        conditions
            .iter_mut()
            .for_each(|tests| tests.sort_by_key(|test| test.any_of.len().wrapping_sub(1)));
        let (always, choices) = outputs(map, &written, bounds.min);
        Some(Rule { bounds, conditions, always, choices, options })
    };
    regions(&all).into_iter().filter_map(rule).collect()
}

/// The groups of cells that touch, even at a corner, by the top left of their bounds.
fn regions(all: &CellSet) -> Vec<CellSet> {
    let (mut regions, mut taken) = (Vec::new(), CellSet::default());
    for first in all.sorted() {
        let (mut region, mut pending) = (CellSet::default(), vec![first]);
        while let Some(cell) = pending.pop() {
            if all.contains(cell) && !taken.contains(cell) {
                taken.insert(cell);
                region.insert(cell);
                pending.extend(Spot::ALL.map(|spot| cell + spot.step()));
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions.sort_by_cached_key(|region| (region.extent().min.y, region.extent().min.x));
    regions
}

/// What the input layers for one layer of the level ask within a rule.
fn tests(group: &[&RuleInput], layer: usize, region: &CellSet, old_style: bool) -> Vec<Test> {
    let matcher = |input: &RuleInput, cell| match input.cells.get(cell) {
        RuleCell::Tile(tile) => {
            Some(Matcher(Some(tile.without(input.ignored_flips)), input.ignored_flips))
        }
        RuleCell::Empty => Some(EMPTY),
        _ => None,
    };
    let (cells, corner) = (region.sorted(), region.extent().min);
    let mut used = Vec::new();
    for input in group.iter().filter(|input| !input.negated) {
        cells
            .iter()
            .filter_map(|&cell| matcher(input, cell))
            .for_each(|tile| _ = intern(&mut used, tile));
    }
    let test = |&cell: &IVec2| {
        let (mut any_of, mut none_of, mut negate) = (Vec::new(), Vec::new(), false);
        for input in group {
            let (named, opposite) = if input.negated {
                (&mut none_of, &mut any_of)
            } else {
                (&mut any_of, &mut none_of)
            };
            match input.cells.get(cell) {
                RuleCell::Blank if input.auto_empty => named.push(EMPTY),
                RuleCell::NonEmpty => opposite.push(EMPTY),
                RuleCell::Other => opposite.extend(&used),
                RuleCell::Negate => negate = true,
                _ => named.extend(matcher(input, cell)),
            }
        }
        // Before Tiled 1.9, a blank meant any tile that the rule does not use elsewhere.
        if old_style && any_of.is_empty() && group.iter().all(|input| !input.negated) {
            none_of.extend(used.iter().chain(&[EMPTY]));
        }
        if negate {
            std::mem::swap(&mut any_of, &mut none_of);
        }
        let asks = !any_of.is_empty() || !none_of.is_empty();
        asks.then(|| Test { layer, offset: cell - corner, any_of, none_of })
    };
    cells.iter().filter_map(test).collect()
}

/// What a rule always writes, and what it picks from.
fn outputs(map: &RuleMap, region: &CellSet, corner: IVec2) -> (Vec<Stamp>, Weighted<Vec<Stamp>>) {
    let (old_style, cells) = (map.input_region.is_some(), region.sorted());
    let (mut always, mut indices, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    for (place, output) in map.outputs.iter().enumerate() {
        let mut stamp =
            Stamp { output: place, tiles: Vec::new(), objects: Vec::new(), covered: Vec::new() };
        for &cell in &cells {
            match output.cells.get(cell) {
                RuleCell::Blank => continue,
                RuleCell::Tile(tile) => stamp.tiles.push((cell - corner, Some(tile))),
                RuleCell::Empty => stamp.tiles.push((cell - corner, None)),
                _ => {}
            }
            stamp.covered.push(cell - corner);
        }
        for (index, (block, _)) in output.objects.iter().enumerate() {
            let before = stamp.covered.len();
            stamp.covered.extend(
                cells.iter().filter(|&&cell| block.contains(cell)).map(|cell| cell - corner),
            );
            stamp.objects.extend((stamp.covered.len() > before).then_some(index));
        }
        let stamp = (!stamp.covered.is_empty()).then_some(stamp);
        if output.index.is_empty() && !old_style {
            always.extend(stamp);
            continue;
        }
        let index = intern(&mut indices, &output.index);
        choices.resize_with(indices.len(), || (Vec::new(), 1.0));
        choices[index].0.extend(stamp);
        choices[index].1 = output.probability.unwrap_or(choices[index].1);
    }
    // Old rules can pick an index that has nothing for them.
    let usable =
        |(stamps, weight): &(Vec<Stamp>, f64)| *weight > 0.0 && (old_style || !stamps.is_empty());
    (always, choices.into_iter().filter(usable).collect())
}
