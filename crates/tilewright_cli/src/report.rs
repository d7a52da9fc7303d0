//! `check`'s findings, for people and for machines.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use annotate_snippets::{Level, Origin, Renderer};
use clap::ValueEnum;
use serde::Serialize;
use tilewright_level::{Diagnostic, printable};

use crate::output::{count, write_json};

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub(crate) fn write(
    faults: &[Diagnostic],
    files: usize,
    format: Format,
    out: &mut impl Write,
) -> io::Result<()> {
    match format {
        Format::Json => {
            return write_json(
                &Report { diagnostics: faults.iter().map(Entry::from).collect() },
                out,
            );
        }
        Format::Human => faults.iter().try_for_each(|fault| writeln!(out, "{}\n", human(fault)))?,
        Format::Github => faults.iter().try_for_each(|fault| writeln!(out, "{}", github(fault)))?,
    }
    let errors = faults.iter().filter(|fault| fault.is_error()).count();
    writeln!(
        out,
        "Checked {}: {}, {}.",
        count(files, "file"),
        count(errors, "error"),
        count(faults.len() - errors, "warning")
    )
}

fn human(fault: &Diagnostic) -> String {
    let (file, place) = (fault.location.file.to_string_lossy(), fault.location.in_words());
    let origin = Origin::path(printable(&file));
    let origin = match fault.location.line {
        Some(line) => origin.line(line as usize),
        None => origin,
    };
    let level = if fault.is_error() { Level::ERROR } else { Level::WARNING };
    let group = (level
        .primary_title(printable(&fault.message))
        .id(fault.code.name())
        .element(origin))
    .elements((!place.is_empty()).then(|| Level::NOTE.with_name("at").message(printable(&place))))
    .elements(fault.help.as_deref().map(|help| Level::HELP.message(printable(help))));
    Renderer::styled().render(&[group])
}

fn github(fault: &Diagnostic) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&fault.location.file.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    let line = fault.location.line.map(|line| format!(",line={line}")).unwrap_or_default();
    let parts = [
        fault.message.as_str(),
        &fault.location.in_words(),
        fault.help.as_deref().unwrap_or_default(),
    ];
    let lines: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).map(data).collect();
    format!(
        "::{} file={file}{line},title={}::{}",
        fault.severity.name(),
        fault.code.name(),
        lines.join("%0A")
    )
}

#[derive(Serialize)]
struct Report<'a> {
    diagnostics: Vec<Entry<'a>>,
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
