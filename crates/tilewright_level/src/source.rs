use std::{ops::Deref, path::Path, sync::Arc};

/// Where something is written down.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    /// The file, as the importer was asked for it.
    pub file: Arc<Path>,
    /// The line, from 1.
    pub line: Option<u32>,
}

impl Source {
    /// A whole file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { file: path.as_ref().into(), line: None }
    }

    /// A line of the same file.
    #[must_use]
    pub fn at_line(&self, line: u32) -> Self {
        Self { file: self.file.clone(), line: Some(line) }
    }
}

/// A value and its place in a file. Two are equal when their values are, so that moving something
/// to another line is no change.
#[derive(Clone, Debug)]
pub struct Located<T> {
    /// What was written.
    pub value: T,
    /// Where it was written.
    pub source: Source,
}

impl<T: PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
