use std::fmt;

use glam::U64Vec2;
use tilewright_level::CHUNK_SIDE;
use tilewright_rules::EditError;

/// The most cells in a generated level: 4096×4096. A side below 32 counts as 32.
pub(crate) const MAX_CELLS: u64 = 1 << 24;
/// The greatest side of a cell in built-in art, in pixels.
pub(crate) const MAX_TILE_SIZE: u32 = 256;

/// Why no level was generated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GenerateError {
    /// A size, weight or other setting is impossible, for this reason.
    BadSetting(String),
    /// The model level has nothing of this name to paint with.
    NoMaterial {
        /// What was looked for.
        name: String,
        /// What [`Materials`](crate::Materials) can name in that level.
        choices: Vec<String>,
    },
    /// No wall was named, and the model's own is not drawn.
    HiddenWall {
        /// The layer that it is on.
        layer: String,
        /// What [`Materials`](crate::Materials) can name in that level.
        choices: Vec<String>,
    },
    /// The model level cannot be used, for this reason.
    BadModel(String),
}

impl fmt::Display for GenerateError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSetting(reason) => write!(out, "{reason}"),
            Self::NoMaterial { name, choices } => {
                write!(out, "the level has no value, terrain or tile `{name}`")?;
                match choices.is_empty() {
                    true => write!(out, ", and nothing else to paint with"),
                    false => write!(out, "; the choices are `{}`", choices.join("`, `")),
                }
            }
            Self::HiddenWall { layer, choices } => write!(
                out,
                "walls on the hidden layer `{layer}` would not be seen; the choices are `{}`",
                choices.join("`, `")
            ),
            Self::BadModel(reason) => write!(out, "the level cannot serve as a model: {reason}"),
        }
    }
}

impl std::error::Error for GenerateError {}

impl From<EditError> for GenerateError {
    fn from(error: EditError) -> Self {
        Self::BadModel(error.to_string())
    }
}

pub(crate) fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<(), GenerateError> {
    if holds { Ok(()) } else { Err(GenerateError::BadSetting(reason())) }
}

/// Refuses a level of too many cells, before memory is spent on it.
pub(crate) fn require_room(size: U64Vec2) -> Result<(), GenerateError> {
    let counted = size.max(U64Vec2::splat(CHUNK_SIDE as u64));
    require(counted.x.saturating_mul(counted.y) <= MAX_CELLS, || {
        format!(
            "a level of {}x{} is past the limit of {MAX_CELLS} cells, \
             where a side below {CHUNK_SIDE} counts as {CHUNK_SIDE}",
            size.x, size.y
        )
    })
}
