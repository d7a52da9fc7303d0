use std::{borrow::Cow, fmt, path::Path, sync::Arc};

use crate::{Layer, LevelHeader, Located, Object, Source};
use glam::{IVec2, Vec2};

/// How much a fault matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The game would fail or play wrongly.
    Error,
    /// Odd, but a game can live with it.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

macro_rules! codes {
    ($($(#[$doc:meta])* $code:ident = $name:literal, $severity:ident;)*) => {
        /// The kind of a fault.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $code,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$code),*];

            /// The stable name that reports use.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$code => $name,)* }
            }

            /// How much this kind of fault matters.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    /// A file cannot be opened, or is of a kind that is not read.
    UnreadableFile = "unreadable-file", Error;
    /// A file breaks the rules of its format.
    Syntax = "syntax", Error;
    /// A file holds the markers of an unfinished merge.
    MergeConflict = "merge-conflict", Error;
    /// A tileset, image, template or level does not exist.
    MissingFile = "missing-file", Error;
    /// A reference differs from the file's name in letter case.
    WrongCase = "wrong-case", Error;
    /// An image does not decode.
    BadImage = "bad-image", Error;
    /// A tile id lies outside its tileset.
    TileOutOfRange = "tile-out-of-range", Error;
    /// A layer holds more or fewer cells than its size says.
    WrongCellCount = "wrong-cell-count", Error;
    /// A file is past one of the documented limits.
    OverLimit = "over-limit", Error;
    /// `tilewright.toml` cannot be used.
    BadConfig = "bad-config", Error;
    /// A text map holds a character that its legend lacks.
    UnknownCharacter = "unknown-character", Error;
    /// A `rules.txt` or an AutoMapping rule map cannot be used.
    BadRuleMap = "bad-rule-map", Error;
    /// A level has path cells but no start.
    PathNoStart = "path-no-start", Error;
    /// A level has path cells but no end.
    PathNoEnd = "path-no-end", Error;
    /// A start reaches no end.
    PathBroken = "path-broken", Error;
    /// A wave, or a `forks` or `patrol` property, cannot be used.
    BadWave = "bad-wave", Error;
    /// A property does not fit the field of the game's component.
    ComponentField = "component-field", Error;
    /// A level lacks a layer that the team requires.
    MissingLayer = "missing-layer", Error;
    /// A level or object lacks a property that the team requires.
    MissingProperty = "missing-property", Error;
    /// There are more or fewer objects of a kind than the team requires.
    ObjectCount = "object-count", Error;
    /// An object stands in a wall, where the team forbids it.
    ObjectInWall = "object-in-wall", Error;
    /// An object cannot be walked to, where the team requires it.
    ObjectUnreachable = "object-unreachable", Error;
    /// A route is shorter or longer than the team requires.
    RouteLength = "route-length", Error;
    /// A ramp that no route needs has no landing, or no layer to go to.
    PathDeadRamp = "path-dead-ramp", Warning;
    /// A teleport has no partner, or several.
    PathLoneTeleport = "path-lone-teleport", Warning;
    /// A branch of the track leads nowhere.
    PathSpur = "path-spur", Warning;
    /// No start reaches some path cells.
    PathUnreached = "path-unreached", Warning;
    /// An enemy reaches its end invisible.
    PathEndsHidden = "path-ends-hidden", Warning;
    /// An image's size differs from the declared one.
    StaleImageSize = "stale-image-size", Warning;
    /// Two layers or objects share an id.
    DuplicateId = "duplicate-id", Warning;
    /// A `file` property points nowhere.
    DanglingFileProperty = "dangling-file-property", Warning;
    /// Cells wait for an autotile rule whose tileset the level lacks.
    AutotileNoTileset = "autotile-no-tileset", Warning;
    /// A file is named by an absolute path.
    AbsolutePath = "absolute-path", Warning;
    /// No autotile rule gives a cell its tile.
    AutotileGap = "autotile-gap", Warning;
    /// A role's name is a slip away from one that has a meaning.
    MisspeltRole = "misspelt-role", Warning;
    /// A class or a property is a slip away from one that the game has registered.
    MisspeltComponent = "misspelt-component", Warning;
    /// A property refers to an object that does not exist.
    DanglingReference = "dangling-reference", Warning;
    /// Identical objects lie on one spot.
    StackedObjects = "stacked-objects", Warning;
    /// An object lies wholly outside its level.
    ObjectOutside = "object-outside", Warning;
    /// Two levels of a world cover the same place.
    LevelsOverlap = "levels-overlap", Warning;
    /// A field or entity breaks a limit of its LDtk definition.
    FieldConstraint = "field-constraint", Warning;
    /// A property has another type than the Tiled project gives it.
    PropertyType = "property-type", Warning;
    /// The game will not draw something as its editor does.
    Unsupported = "unsupported", Warning;
}

impl std::str::FromStr for Code {
    /// Says that there is no such code, and which was likely meant.
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.trim().to_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|code| code.name() == plain).ok_or_else(|| {
            match crate::nearest(&plain, Self::ALL.iter().map(|code| code.name())) {
                Some(code) => format!("there is no code `{name}`; did you mean `{code}`?"),
                None => format!("there is no code `{name}`; `tilewright explain` lists them"),
            }
        })
    }
}

/// Where a fault is, as closely as it can be said.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file.
    pub file: Arc<Path>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The level's name. A fault without one concerns every level of the project.
    pub level: Option<String>,
    /// The layer's name.
    pub layer: Option<String>,
    /// The cell.
    pub cell: Option<IVec2>,
}

impl Location {
    /// A level as a whole.
    pub fn of_level(header: &LevelHeader) -> Self {
        Self::from(&header.source).in_level(&header.name)
    }

    /// A layer as a whole.
    pub fn of_layer(level: &str, layer: &Layer) -> Self {
        Self { layer: Some(layer.name.clone()), ..Self::from(&layer.source).in_level(level) }
    }

    /// One cell of a layer, on the line that holds its row where the file has one.
    pub fn of_cell(level: &str, layer: &Layer, cell: IVec2) -> Self {
        let row_line = layer.first_row_line.and_then(|line| line.checked_add_signed(cell.y));
        Self {
            line: row_line.or(layer.source.line),
            cell: Some(cell),
            ..Self::of_layer(level, layer)
        }
    }

    /// An object, at the cell under its middle.
    pub fn of_object(level: &str, layer: &Layer, object: &Located<Object>) -> Self {
        let cell = layer.geometry.cell_at(object.middle(layer.geometry));
        Self { line: object.source.line, ..Self::of_cell(level, layer, cell) }
    }

    /// An object that is still being read, by its position and where it is written.
    pub fn of_position(level: &str, layer: &Layer, position: Vec2, source: &Source) -> Self {
        let cell = layer.geometry.cell_at(layer.geometry.project(position));
        Self { line: source.line, ..Self::of_cell(level, layer, cell) }
    }

    /// The same place, as part of a level.
    #[must_use]
    pub fn in_level(self, name: &str) -> Self {
        Self { level: Some(name.to_owned()), ..self }
    }

    /// The level, layer and cell in words, or nothing if only the file is known.
    pub fn in_words(&self) -> String {
        let level = self.level.iter().map(|name| format!("level `{name}`"));
        let layer = self.layer.iter().map(|name| format!("layer `{name}`"));
        let cell = self.cell.iter().map(|&cell| format!("cell {}", pair(cell)));
        level.chain(layer).chain(cell).collect::<Vec<_>>().join(", ")
    }
}

impl From<&Source> for Location {
    fn from(source: &Source) -> Self {
        Self { file: source.file.clone(), line: source.line, level: None, layer: None, cell: None }
    }
}

/// One fault in a level or in a file that it needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// The kind of fault.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// Where it is. Boxed, to keep results that carry a diagnostic small.
    pub location: Box<Location>,
}

impl Diagnostic {
    /// A fault with its code's severity.
    pub fn new(code: Code, location: impl Into<Location>, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            help: None,
            location: Box::new(location.into()),
        }
    }

    /// Says how to mend the fault.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Makes the fault at one cell stand for this many of its layer.
    #[must_use]
    pub fn first_of(mut self, cells: usize) -> Self {
        if cells > 1 {
            self.message += &format!(" (the first of {cells} such cells in this layer)");
        }
        self
    }

    /// Whether the game would fail or play wrongly.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether the fault lies in the level of this name, or in something that all levels share.
    pub fn concerns(&self, level: &str) -> bool {
        self.location.level.as_deref().is_none_or(|name| name == level)
    }
}

/// One line, safe for a terminal: `file:line: error[code]: message (level, layer, cell)`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = &self.location;
        write!(out, "{}", printable(&at.file.to_string_lossy()))?;
        if let Some(line) = at.line {
            write!(out, ":{line}")?;
        }
        write!(
            out,
            ": {}[{}]: {}",
            self.severity.name(),
            self.code.name(),
            printable(&self.message)
        )?;
        match at.in_words().as_str() {
            "" => Ok(()),
            words => write!(out, " ({})", printable(words)),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// A cell, pixel or size as all messages write it: `(3, 4)`.
pub fn pair<T: fmt::Display>(both: impl Into<[T; 2]>) -> String {
    let [x, y] = both.into();
    format!("({x}, {y})")
}

/// Spells out control characters, so that a name from a level cannot steer a terminal or start a
/// new line of a report.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Those that turn the direction of writing can make one name look like another.
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if steers(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}
