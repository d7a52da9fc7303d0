use std::collections::{BTreeMap, BTreeSet};

use tilewright_level::{
    AutoRule, AutotileRule, CellSet, Cells, Code, Diagnostic, IVec2, Layer, Level, Location,
    Tiling, Values,
};
use tilewright_rules::{LiveLevel, cells_with_role};

/// Patterns cover the arrangements that their author thought of. Any other leaves a hole, or the
/// tile that the cell was painted with.
pub(super) fn check(level: &Level) -> Vec<Diagnostic> {
    let mut faults = of_neighbour_rules(level);
    faults.extend(level.layers.iter().filter_map(|layer| of_auto_layers(level, layer)));
    faults
}

fn gap(level: &Level, layer: &Layer, cells: &[IVec2], what: &str) -> Option<Diagnostic> {
    let at = Location::of_cell(&level.header.name, layer, *cells.first()?);
    Some(
        Diagnostic::new(Code::AutotileGap, at, format!("no rule gives this {what} a tile"))
            .first_of(cells.len()),
    )
}

fn of_neighbour_rules(level: &Level) -> Vec<Diagnostic> {
    let definitions = &level.definitions;
    // A preset has a piece for every case, and a piece over a cell is an extra.
    let can_miss = |rule: &&AutotileRule| {
        let Tiling::Pattern(pattern) = &rule.tiling else { return false };
        let is_own_cell = pattern
            .terms()
            .iter()
            .any(|term| term.offset == IVec2::ZERO && term.present && term.role.is_none());
        is_own_cell && pattern.terms().len() > 1 && !rule.over
    };
    let rules: Vec<_> =
        definitions.usable_autotile().map(|rule| &rule.value).filter(can_miss).collect();
    if rules.is_empty() {
        return Vec::new();
    }
    let (live, mut faults) = (LiveLevel::new(level), Vec::new());
    for (layer, cells) in
        live.level().layers.iter().filter_map(|layer| Some((layer, layer.cells()?)))
    {
        let roles = rules.iter().filter(|rule| rule.applies_to(layer)).map(|rule| &rule.role);
        for role in BTreeSet::from_iter(roles) {
            let mut missed = cells_with_role(level, layer, role);
            missed.retain(|&cell| !cells.pieces.replaced.get(cell));
            faults.extend(gap(level, layer, &missed, &format!("`{role}` cell")));
        }
    }
    faults
}

/// The cells of an IntGrid that show nothing, though rules draw most cells of their value.
fn of_auto_layers(level: &Level, source: &Layer) -> Option<Diagnostic> {
    let values = source.cells()?.values.as_ref()?;
    let reads_it =
        |cells: &&Cells| cells.auto.as_ref().is_some_and(|auto| auto.source == source.key);
    let targets: Vec<_> = level.layers.iter().filter_map(Layer::cells).filter(reads_it).collect();
    let autos = targets.iter().filter_map(|cells| cells.auto.as_deref());
    let rules = autos
        .flat_map(|auto| auto.rules.iter().zip(&auto.enabled))
        .filter(|(_, enabled)| **enabled);
    let drawn: Vec<_> = rules.filter_map(|(rule, _)| values_drawn_by(rule)).collect();
    if drawn.is_empty() {
        return None;
    }
    // What is placed by hand can stand in for the rules.
    let vetoes = targets.iter().filter_map(|cells| {
        level.layers[level.index_of(cells.auto.as_ref()?.veto.as_ref()?)?].cells()
    });
    let mut shown: CellSet = vetoes.flat_map(Cells::all_tiles).map(|(cell, _)| cell).collect();
    shown.extend(
        targets
            .iter()
            .flat_map(|cells| cells.loose.iter())
            .flat_map(|loose| [loose.cell, loose.origin()]),
    );
    let mut by_value = BTreeMap::<u32, (usize, Vec<IVec2>)>::new();
    for (cell, value) in values.grid.iter() {
        let (all, bare) = by_value.entry(value).or_default();
        *all += 1;
        bare.extend((!shown.contains(cell)).then_some(cell));
    }
    // Where many are bare, as inside a mass of rock, that is the design.
    by_value.retain(|&value, (all, bare)| {
        bare.len() * 10 <= *all && drawn.iter().any(|values| values.contains(value))
    });
    let mut missed: Vec<_> = by_value.into_values().flat_map(|(_, bare)| bare).collect();
    missed.sort_unstable_by_key(|cell| (cell.y, cell.x));
    gap(level, source, &missed, "cell")
}

/// The values that a rule is the art of, and not a decoration.
fn values_drawn_by(rule: &AutoRule) -> Option<&Values> {
    let always = rule.chance >= 1.0 && rule.noise.is_none() && rule.modulo == IVec2::ONE;
    rule.terms
        .iter()
        .find(|term| always && term.offset == IVec2::ZERO && term.present)
        .map(|term| &term.values)
}
