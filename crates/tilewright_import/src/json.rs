use serde::Deserialize;
use serde_json::error::Category;
use tilewright_level::{Code, Diagnostic};

use crate::text::Lines;

/// Parses a slice of the file that `lines` counts in, so that a fault gets the file's line.
pub(crate) fn parse<'a, T: Deserialize<'a>>(
    part: &'a str,
    lines: &mut Lines,
) -> Result<T, Diagnostic> {
    serde_json::from_str(part).map_err(|error| {
        let start = lines.of(part);
        let at = start.at_line(start.line.unwrap_or(1) + (error.line() as u32).saturating_sub(1));
        let full = error.to_string();
        let cause = full.rsplit_once(" at line ").map_or(full.as_str(), |(cause, _)| cause);
        let message = match error.classify() {
            Category::Eof => "the file ends too early".to_owned(),
            Category::Data => format!("the JSON is not as the editor writes it: {cause}"),
            _ => format!("the JSON is malformed: {cause}"),
        };
        Diagnostic::new(Code::Syntax, &at, message)
            .with_help("save the file again from its editor, or restore it from version control")
    })
}
