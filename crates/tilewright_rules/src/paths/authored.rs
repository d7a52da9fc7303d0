//! What properties and objects say about enemies: lines, rules for forks, and waves.

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{
    CellRect, Code, Diagnostic, Geometry, Key, Layer, Level, Location, Marker, Object,
    PlainProperties, Role,
};

use super::{Forks, Line, Patrol, Place, Start, graph::Graph};
use crate::waves::{Schedule, Wave, written};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Authored {
    pub lines: Vec<Line>,
    pub line_by_key: FxHashMap<Key, usize>,
    /// The lines that enemies are sent along.
    pub line_starts: Vec<usize>,
    pub forks: Forks,
    pub forks_by_start: FxHashMap<IVec2, Forks>,
    pub schedule: Schedule,
}

/// What an object's class makes it.
#[derive(PartialEq)]
enum Class {
    Wave,
    Path,
}

fn class_of(object: &Object) -> Option<Class> {
    let is = |word: &str| Role::is_same(&object.class, word);
    if is("wave") {
        Some(Class::Wave)
    } else {
        (is("path") || is("pathstart")).then_some(Class::Path)
    }
}

fn has_a_say(object: &Object) -> bool {
    class_of(object).is_some()
        || ["waves", "forks"].iter().any(|name| object.properties.plain(name).is_some())
}

/// Reads what can be read, and notes the rest.
struct Reader<'a> {
    level: &'a Level,
    graph: &'a Graph,
    authored: Authored,
    waves_by_start: FxHashMap<Start, Vec<Wave>>,
    faults: Vec<Diagnostic>,
    /// The lines that begin in each cell.
    lines_by_cell: FxHashMap<IVec2, Vec<usize>>,
}

impl Authored {
    pub(super) fn read(level: &Level, graph: &Graph) -> (Self, Vec<Diagnostic>) {
        let mut reader = Reader {
            level,
            graph,
            authored: Self::default(),
            waves_by_start: FxHashMap::default(),
            faults: Vec::new(),
            lines_by_cell: FxHashMap::default(),
        };
        let mut objects = Vec::new();
        for (index, layer) in level.layers.iter().enumerate() {
            for object in layer.objects() {
                reader.add_line(Line::of(level, index, layer, object));
                objects.extend(has_a_say(object).then_some((layer, object)));
            }
        }
        // Tiled numbers objects as they are made, and reorders them in the file.
        objects.sort_by_cached_key(|(_, object)| object.key.id().parse::<u64>().ok());
        for (layer, object) in objects {
            let at = || Location::of_object(&level.header.name, layer, object);
            let problems = reader.object(layer, object);
            reader.note(problems, at);
        }
        reader.finish()
    }
}

impl Reader<'_> {
    fn note(&mut self, problems: Vec<String>, at: impl Fn() -> Location) {
        let fault = |problem| Diagnostic::new(Code::BadWave, at(), problem);
        self.faults.extend(problems.into_iter().map(fault));
    }

    fn add_line(&mut self, line: Option<Line>) {
        let (Some(line), Authored { lines, line_by_key, .. }) = (line, &mut self.authored) else {
            return;
        };
        let first = Geometry::new(self.level.header.cell_size).cell_at(line.corners[0]);
        self.lines_by_cell.entry(first).or_default().push(lines.len());
        line_by_key.insert(line.key.clone(), lines.len());
        lines.push(line);
    }

    /// Returns its problems.
    fn object(&mut self, layer: &Layer, object: &Object) -> Vec<String> {
        let (properties, class, mut problems) = (&object.properties, class_of(object), Vec::new());
        let own_line = self.authored.line_by_key.get(&object.key).copied();
        let cells = if own_line.is_none() { self.starts_under(layer, object) } else { Vec::new() };
        let lines = match own_line {
            None if cells.is_empty() => self.lines_beginning_under(layer, object),
            own => Vec::from_iter(own),
        };
        let mut waves = written::of_owner(properties, &mut problems);
        let is_wave =
            class == Some(Class::Wave) && (!cells.is_empty() || written::names_enemies(properties));
        if is_wave && waves.is_empty() {
            waves.extend(written::of_fields(properties).map_err(|cause| problems.push(cause)).ok());
        }
        let forks = properties.text("forks").filter(|_| !is_wave && own_line.is_none());
        let has_waves = !waves.is_empty() || !problems.is_empty();

        let mut starts = Vec::from_iter(cells.iter().copied().map(Start::Cell));
        if has_waves || (class == Some(Class::Path) && own_line.is_some()) {
            starts.extend(lines.iter().map(|&line| Start::from(&self.authored.lines[line])));
            self.authored.line_starts.extend(lines);
            problems
                .extend(properties.text("patrol").and_then(|word| word.parse::<Patrol>().err()));
        }
        if starts.is_empty() && (has_waves || forks.is_some()) {
            problems.push("this object has waves or `forks`, but lies on no start".to_owned());
        }
        if let Some(forks) = parsed(forks, &mut problems) {
            self.authored.forks_by_start.extend(cells.iter().map(|start| (start.cell, forks)));
        }
        for start in starts.into_iter().filter(|_| !waves.is_empty()) {
            self.waves_by_start.entry(start).or_default().extend(waves.iter().cloned());
        }
        problems
    }

    /// Those whose first corner is at most a cell from its middle.
    fn lines_beginning_under(&self, layer: &Layer, object: &Object) -> Vec<usize> {
        let (middle, grid) =
            (object.middle(layer.geometry), Geometry::new(self.level.header.cell_size));
        let around = CellRect::of_cell(grid.cell_at(middle)).grown(1).cells();
        let near = around.filter_map(|cell| self.lines_by_cell.get(&cell)).flatten().copied();
        near.filter(|&line| grid.in_steps(self.authored.lines[line].corners[0] - middle) <= 1.0)
            .collect()
    }

    /// Those whose middle it covers, and the one under its own middle.
    fn starts_under(&self, layer: &Layer, object: &Object) -> Vec<Place> {
        let (bounds, mut starts) = (object.bounds(layer.geometry), Vec::new());
        for path in self.graph.layers.iter().flatten() {
            let is_under = |cell: IVec2| {
                let middle = path.geometry.center(cell);
                cell == path.geometry.cell_at(bounds.center())
                    || (middle.cmpge(bounds.min) & middle.cmplt(bounds.max)).all()
            };
            let near = path.nodes.within(path.geometry.cells_under(bounds).grown(1)).into_iter();
            let found = near.filter(|&(cell, node)| {
                self.graph.kind(node).markers.has(Marker::Start) && is_under(cell)
            });
            starts.extend(found.map(|(_, node)| self.graph.place(node)));
        }
        starts
    }

    fn finish(mut self) -> (Authored, Vec<Diagnostic>) {
        let Authored { lines, line_starts, .. } = &mut self.authored;
        line_starts.sort_unstable();
        line_starts.dedup();
        let lines = line_starts.iter().map(|&line| Start::Line(lines[line].key.clone()));
        let starts =
            Vec::from_iter(self.graph.starts.iter().copied().map(Start::Cell).chain(lines));
        // In a level without starts, these words are the game's own.
        if starts.is_empty() {
            self.faults.clear();
        } else {
            let (header, mut problems) = (&self.level.header, Vec::new());
            let waves = written::of_owner(&header.properties, &mut problems);
            self.authored.forks =
                parsed(header.properties.text("forks"), &mut problems).unwrap_or_default();
            self.note(problems, || Location::of_level(header));
            self.authored.schedule =
                Schedule::new(starts, waves, std::mem::take(&mut self.waves_by_start));
        }
        (self.authored, self.faults)
    }
}

fn parsed(forks: Option<&str>, problems: &mut Vec<String>) -> Option<Forks> {
    forks?.parse().map_err(|cause| problems.push(cause)).ok()
}
