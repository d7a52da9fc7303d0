use std::{borrow::Cow, io, path::Path};

use memchr::{memchr_iter, memmem};
use tilewright_level::{Code, Diagnostic, Source};

use crate::{Disk, Files, block_on};

/// The text of a file on the disk, in any encoding and up to any size that the importer takes.
pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = block_on(Disk::default().read(path))?;
    let text = decode_any(&bytes, &Source::file(path));
    text.map(Cow::into_owned).map_err(|fault| io::Error::other(fault.message))
}

/// A file's text, unless version control left something else in its place.
pub(crate) fn decode<'a>(bytes: &'a [u8], source: &Source) -> Result<Cow<'a, str>, Diagnostic> {
    let text = decode_any(bytes, source)?;
    refuse_conflict(&text, source)?;
    Ok(text)
}

/// A file's text, in which a row of `<` can have a meaning.
pub(crate) fn decode_any<'a>(bytes: &'a [u8], source: &Source) -> Result<Cow<'a, str>, Diagnostic> {
    refuse_lfs_pointer(bytes, source)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let at = |offset| Lines::new(&text, source).at(offset);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        return Err(Diagnostic::new(Code::Syntax, &at(offset), "the file is not UTF-8 text")
            .with_help("save it as UTF-8"));
    }
    // The line ends of the classic Mac OS.
    Ok(if !text.contains('\n') && text.contains('\r') {
        text.replace('\r', "\n").into()
    } else {
        text
    })
}

pub(crate) fn refuse_conflict(text: &str, source: &Source) -> Result<(), Diagnostic> {
    let at = |offset| Lines::new(text, source).at(offset);
    let starts_line = |&offset: &usize| offset == 0 || text.as_bytes()[offset - 1] == b'\n';
    if let Some(offset) = memmem::find_iter(text.as_bytes(), b"<<<<<<<").find(starts_line) {
        return Err(Diagnostic::new(
            Code::MergeConflict,
            &at(offset),
            "the file holds an unfinished merge",
        )
        .with_help("keep one side of the conflict and delete the marker lines"));
    }
    Ok(())
}

pub(crate) fn refuse_lfs_pointer(bytes: &[u8], source: &Source) -> Result<(), Diagnostic> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::new(Code::UnreadableFile, source, "the file is a Git LFS pointer")
            .with_help("run `git lfs pull`"));
    }
    Ok(())
}

/// Finds the lines of places in a text. Each query costs its distance from the one before.
pub(crate) struct Lines<'a> {
    text: &'a str,
    file: Source,
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str, file: &Source) -> Self {
        Self { text, file: file.clone(), offset: 0, line: 1 }
    }

    pub(crate) fn at(&mut self, offset: usize) -> Source {
        let offset = offset.min(self.text.len());
        let between = &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)];
        let breaks = memchr_iter(b'\n', between).count() as u32;
        self.line = if offset > self.offset { self.line + breaks } else { self.line - breaks };
        self.offset = offset;
        self.file.at_line(self.line)
    }

    /// Where a slice of the text starts.
    pub(crate) fn of(&mut self, part: &str) -> Source {
        self.at(part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()))
    }
}
