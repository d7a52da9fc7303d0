use std::io::{self, Write};

use tilewright_check::Page;
use tilewright_level::Code;

/// Prints one page of the manual, or lists them all.
pub(crate) fn run(code: Option<Code>, out: &mut impl Write) -> io::Result<()> {
    if let Some(code) = code {
        return writeln!(
            out,
            "# {} ({})\n\n{}",
            code.name(),
            code.severity().name(),
            Page::of(code).text()
        );
    }
    Code::ALL.iter().try_for_each(|&code| {
        writeln!(
            out,
            "{:<23} {:<8} {}",
            code.name(),
            code.severity().name(),
            Page::of(code).summary()
        )
    })
}
