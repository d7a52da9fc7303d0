use std::fmt;

use glam::IVec2;

use crate::{Role, Transforms, Variants};

/// How far from its middle a pattern can look, in cells.
pub const MAX_PATTERN_RADIUS: i32 = 4;

/// The roles around a cell, and the tile that they call for.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    terms: Vec<RoleTerm>,
    /// The tile, which is turned and mirrored with the pattern.
    pub tile: Variants,
    /// The other ways in which the pattern is tried, after it is tried as written.
    pub transforms: Transforms,
}

/// What a pattern asks of one cell.
#[derive(Clone, Debug, PartialEq)]
pub struct RoleTerm {
    /// From the middle of the pattern.
    pub offset: IVec2,
    /// `None` is the rule's own role.
    pub role: Option<Role>,
    /// Whether the cell must have the role, or must lack it.
    pub present: bool,
}

/// Why some text is not a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// It has no middle, is ragged or is too large.
    Size,
    /// It holds a character that has no meaning.
    Unknown(char),
    /// It would match in empty space.
    NoRole,
}

impl fmt::Display for PatternError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(
                out,
                "a pattern needs rows of one length, and 1, 3, 5, 7 or 9 rows and columns"
            ),
            Self::Unknown(symbol) => {
                write!(out, "`{symbol}` in the pattern is not `#`, `.`, `?` or in its legend")
            }
            Self::NoRole => write!(out, "a pattern needs at least one cell that has a role"),
        }
    }
}

impl std::error::Error for PatternError {}

impl Pattern {
    /// Reads rows of characters, in which spaces and blank lines do not count. `#` is a cell with
    /// the rule's role, `.` one without it, and `?` any cell. `legend` gives other characters a
    /// role, or with `!` before its name, the lack of one.
    pub fn new(
        rows: &str,
        legend: &[(char, &str)],
        tile: impl Into<Variants>,
    ) -> Result<Self, PatternError> {
        let symbols = |row: &str| row.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
        let rows: Vec<_> = rows.lines().map(symbols).filter(|row| !row.is_empty()).collect();
        let width = rows.first().map_or(0, Vec::len);
        let fits = |side: usize| side % 2 == 1 && side / 2 <= MAX_PATTERN_RADIUS as usize;
        if !fits(width) || !fits(rows.len()) || rows.iter().any(|row| row.len() != width) {
            return Err(PatternError::Size);
        }
        let middle = IVec2::new(width as i32, rows.len() as i32) / 2;
        let mut terms = Vec::new();
        for (place, &symbol) in rows.iter().flatten().enumerate() {
            let named = legend.iter().find(|(key, _)| *key == symbol).map(|(_, name)| name.trim());
            let (role, present) = match (named, symbol) {
                (Some(name), _) => {
                    (Some(Role::new(name.trim_start_matches('!'))), !name.starts_with('!'))
                }
                (None, '#' | '.') => (None, symbol == '#'),
                (None, '?') => continue,
                (None, _) => return Err(PatternError::Unknown(symbol)),
            };
            let offset = IVec2::new((place % width) as i32, (place / width) as i32) - middle;
            terms.push(RoleTerm { offset, role, present });
        }
        if !terms.iter().any(|term| term.present) {
            return Err(PatternError::NoRole);
        }
        Ok(Self { terms, tile: tile.into(), transforms: Transforms::default() })
    }

    /// Also tries the pattern turned by 90°, 180° and 270° clockwise.
    #[must_use]
    pub fn rotated(mut self) -> Self {
        self.transforms.rotate = true;
        self
    }

    /// What it asks of each cell that matters.
    pub fn terms(&self) -> &[RoleTerm] {
        &self.terms
    }
}
