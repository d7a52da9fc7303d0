use std::borrow::Cow;

use serde::Serialize;
use tilewright_level::Diagnostic;

#[derive(Serialize)]
pub(super) struct Document<'a> {
    diagnostics: Vec<Entry<'a>>,
}

pub(super) fn document(faults: &[Diagnostic]) -> Document<'_> {
    Document { diagnostics: faults.iter().map(Entry::from).collect() }
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    file: Cow<'a, str>,
    line: Option<u32>,
    level: Option<&'a str>,
    layer: Option<&'a str>,
    cell: Option<[i32; 2]>,
}

impl<'a> From<&'a Diagnostic> for Entry<'a> {
    fn from(fault: &'a Diagnostic) -> Self {
        let at = &fault.location;
        Self {
            code: fault.code.name(),
            severity: fault.severity.name(),
            message: &fault.message,
            help: fault.help.as_deref(),
            file: at.file.to_string_lossy(),
            line: at.line,
            level: at.level.as_deref(),
            layer: at.layer.as_deref(),
            cell: at.cell.map(Into::into),
        }
    }
}
