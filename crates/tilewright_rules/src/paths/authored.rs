//! What properties and objects say about enemies: lines, rules for forks, and waves.

use glam::IVec2;
use rustc_hash::FxHashMap;
use tilewright_level::{
    Code, Diagnostic, Key, Layer, Level, Location, Marker, Object, Properties, Role, Value,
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

/// A property in any letter case, unless it is left empty.
pub(crate) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a Value> {
    let named = properties.iter().filter(|(key, _)| key.trim().eq_ignore_ascii_case(name));
    named.map(|(_, value)| value).find(|value| match value {
        Value::String(text) => !text.trim().is_empty(),
        Value::List(items) => !items.is_empty(),
        value => **value != Value::Unset,
    })
}

/// A property that is text, or a member of an enum.
pub(super) fn text<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    match property(properties, name)? {
        Value::String(text) | Value::Enum { member: text, .. } => Some(text.trim()),
        _ => None,
    }
}

/// Reads what can be read, and notes the rest.
struct Reader<'a> {
    level: &'a Level,
    graph: &'a Graph,
    authored: Authored,
    waves_by_start: FxHashMap<Start, Vec<Wave>>,
    faults: Vec<Diagnostic>,
}

impl Authored {
    pub(super) fn read(level: &Level, graph: &Graph) -> (Self, Vec<Diagnostic>) {
        let mut reader = Reader {
            level,
            graph,
            authored: Self::default(),
            waves_by_start: FxHashMap::default(),
            faults: Vec::new(),
        };
        for (index, layer) in level.layers.iter().enumerate() {
            for object in layer.objects() {
                let at = || {
                    Location::of_object(&level.header.name, layer, object.position, &object.source)
                };
                let problems = reader.object(index, layer, object);
                reader.note(problems, at);
            }
        }
        reader.finish()
    }
}

impl Reader<'_> {
    fn note(&mut self, problems: Vec<String>, at: impl Fn() -> Location) {
        let fault = |problem| Diagnostic::new(Code::BadWave, at(), problem);
        self.faults.extend(problems.into_iter().map(fault));
    }

    /// Returns its problems.
    fn object(&mut self, index: usize, layer: &Layer, object: &Object) -> Vec<String> {
        let (properties, mut problems) = (&object.properties, Vec::new());
        let is_wave =
            object.class.trim().eq_ignore_ascii_case("wave") && written::is_wave(properties);
        let mut waves = written::of_owner(properties, &mut problems);
        if is_wave {
            waves.extend(written::of_fields(properties).map_err(|cause| problems.push(cause)).ok());
        }
        let forks = text(properties, "forks").filter(|_| !is_wave);
        let says_something = !waves.is_empty() || !problems.is_empty();

        let mut starts = Vec::new();
        if let Some(line) = Line::of(self.level, index, layer, object) {
            let Authored { lines, line_by_key, line_starts, .. } = &mut self.authored;
            let class = Role::new(&object.class).marker();
            if says_something || matches!(class, Some(Marker::Path | Marker::Start)) {
                line_starts.push(lines.len());
                starts.push(Start::Line(line.key.clone()));
                problems.extend(
                    text(properties, "patrol").and_then(|word| word.parse::<Patrol>().err()),
                );
            }
            line_by_key.insert(line.key.clone(), lines.len());
            lines.push(line);
        } else if self.graph.starts.is_empty() {
            // In a level without starts, these words are the game's own.
            return Vec::new();
        } else if says_something || forks.is_some() {
            let cells = self.starts_under(layer, object);
            if cells.is_empty() {
                problems.push(
                    "this object has waves or `forks`, but lies on no `path_start`".to_owned(),
                );
            }
            if let Some(forks) = parsed(forks, &mut problems) {
                self.authored.forks_by_start.extend(cells.iter().map(|start| (start.cell, forks)));
            }
            starts.extend(cells.into_iter().map(Start::Cell));
        }
        for start in starts.into_iter().filter(|_| !waves.is_empty()) {
            self.waves_by_start.entry(start).or_default().extend(waves.iter().cloned());
        }
        problems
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
        let Authored { lines, line_starts, .. } = &self.authored;
        let lines = line_starts.iter().map(|&line| Start::Line(lines[line].key.clone()));
        let starts =
            Vec::from_iter(self.graph.starts.iter().copied().map(Start::Cell).chain(lines));
        if !starts.is_empty() {
            let (header, mut problems) = (&self.level.header, Vec::new());
            let waves = written::of_owner(&header.properties, &mut problems);
            self.authored.forks =
                parsed(text(&header.properties, "forks"), &mut problems).unwrap_or_default();
            self.note(problems, || Location::from(&header.source).in_level(&header.name));
            self.authored.schedule =
                Schedule::new(starts, waves, std::mem::take(&mut self.waves_by_start));
        }
        (self.authored, self.faults)
    }
}

fn parsed(forks: Option<&str>, problems: &mut Vec<String>) -> Option<Forks> {
    forks?.parse().map_err(|cause| problems.push(cause)).ok()
}
