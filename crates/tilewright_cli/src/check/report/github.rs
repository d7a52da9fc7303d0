//! Annotations for GitHub Actions.

use tilewright_level::{Diagnostic, printable};

pub(super) fn annotation(fault: &Diagnostic) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&fault.location.file.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    let line = fault.location.line.map(|line| format!(",line={line}")).unwrap_or_default();
    let lines = Vec::from_iter(super::lines_of(fault).map(|line| data(&line)));
    format!(
        "::{} file={file}{line},title={}::{}",
        fault.severity.name(),
        fault.code.name(),
        lines.join("%0A")
    )
}
