use std::ops::Range;

/// Replacements in a text, of which everything else is copied.
pub(crate) struct Splices<'a> {
    pub text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new() }
    }

    /// Where a slice of the text is.
    pub(crate) fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// A replacement inside another one is dropped.
    pub(crate) fn replace(&mut self, range: Range<usize>, new: impl Into<String>) {
        self.edits.push((range, new.into()));
    }

    /// Insertions at one place keep their order.
    pub(crate) fn insert(&mut self, at: usize, new: impl Into<String>) {
        self.replace(at..at, new);
    }

    /// A line break and the indentation of the line that holds `at`, or nothing in a file that is
    /// written on one line.
    pub(crate) fn line_break_at(&self, at: usize) -> String {
        const LONGEST_LINE: usize = 4096;
        let before = &self.text[self.text.floor_char_boundary(at.saturating_sub(LONGEST_LINE))..at];
        before.rfind('\n').map_or_else(String::new, |start| {
            before[start..].chars().take_while(|space| space.is_whitespace()).collect()
        })
    }

    pub(crate) fn finish(mut self) -> String {
        let crlf = self.text.contains("\r\n");
        self.edits
            .sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let (mut out, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, new) in self.edits {
            if range.start >= copied {
                out += &self.text[copied..range.start];
                out += &if crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
                copied = range.end;
            }
        }
        out + &self.text[copied..]
    }
}
