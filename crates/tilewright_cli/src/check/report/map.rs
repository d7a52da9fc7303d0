//! A picture in text of the cells around a fault.

use std::collections::BTreeSet;

use tilewright_import::Import;
use tilewright_level::{CellRect, Code, Diagnostic, IVec2, Layer, Level, Location, Marker};
use tilewright_rules::roles_at;

const REACH: IVec2 = IVec2::new(4, 2);

/// For each fault that is easier to see than to read.
pub(crate) fn maps_of(read: &Import) -> Vec<(Location, String)> {
    let map = |fault: &Diagnostic| {
        let at = &fault.location;
        let level = read.project.as_ref()?.slot(at.level.as_ref()?)?.level.as_ref()?;
        let named = level.layers.iter().filter(|layer| Some(&layer.name) == at.layer.as_ref());
        // Of layers with one name, the last that starts above the fault.
        let layer =
            named.max_by_key(|layer| layer.source.line.filter(|&line| Some(line) <= at.line))?;
        let shown = match fault.code {
            Code::ObjectInWall | Code::ObjectUnreachable => &level.layers[..],
            Code::UnknownCharacter => return None,
            _ => layer.cells().map(|_| std::slice::from_ref(layer))?,
        };
        Some(((**at).clone(), draw(level, layer, shown, at.cell?)))
    };
    read.diagnostics.iter().filter_map(map).collect()
}

/// The cells are those of `grid`.
fn draw(level: &Level, grid: &Layer, shown: &[Layer], marked: IVec2) -> String {
    let whole = grid
        .cells()
        .map_or_else(|| grid.geometry.cells_under(level.header.bounds), |cells| cells.area);
    let block = CellRect::new(marked - REACH, REACH * 2 + 1)
        .intersection(whole.union(CellRect::of_cell(marked)));
    let width = [block.min, block.max - 1]
        .iter()
        .flat_map(|cell| cell.to_array())
        .map(|number| number.to_string().len())
        .max();
    let (width, columns) = (width.unwrap_or(1), block.min.x..block.max.x);
    let mut lines = vec![format!(
        "{:width$} {}",
        "",
        columns.clone().map(|x| format!(" {x:>width$} ")).collect::<String>()
    )];
    let mut key = BTreeSet::new();
    for y in block.min.y..block.max.y {
        let cell = |x| {
            let cell = IVec2::new(x, y);
            let symbols = shown.iter().map(|layer| {
                symbol(level, layer, layer.geometry.cell_at(grid.geometry.center(cell)))
            });
            let (_, symbol, meaning) = symbols.min().unwrap_or(EMPTY);
            key.extend((symbol != EMPTY.1).then(|| format!("{symbol} {meaning}")));
            format!(
                "{:>1$}",
                if cell == marked { format!("[{symbol}]") } else { format!("{symbol} ") },
                width + 2
            )
        };
        lines.push(format!("{y:>width$} {}", columns.clone().map(cell).collect::<String>()));
    }
    lines.extend((!key.is_empty()).then(|| Vec::from_iter(key).join(", ")));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Its rank among layers, its character and its meaning.
type Symbol = (u8, char, &'static str);

const EMPTY: Symbol = (3, '.', "");

fn symbol(level: &Level, layer: &Layer, cell: IVec2) -> Symbol {
    let roles = roles_at(level, layer, cell);
    let marker =
        roles.iter().filter_map(|role| role.marker()).max_by_key(|&marker| marker != Marker::Path);
    let is_painted = layer
        .cells()
        .is_some_and(|cells| cells.value_at(cell) != 0 || cells.tiles_at(cell).next().is_some());
    match marker {
        Some(marker) => (1, b"+UDHSEFLT"[marker as usize].into(), marker.name()),
        None if roles.iter().any(|role| level.definitions.path_roles.contains_key(role)) => {
            (1, '+', "path")
        }
        None if roles.iter().any(|role| role.is_wall()) => (0, '#', "wall"),
        None if is_painted => (2, 'o', "other"),
        None => EMPTY,
    }
}
