use std::{
    io::{self, Write},
    ops::Range,
    path::Path,
};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use tilewright_import::{Disk, Files, Format, block_on};
use tilewright_level::{Diagnostic, printable};

use super::Report;

/// Of a longer line, only the part around the fault is shown.
const LINE_WIDTH: usize = 120;
/// A file can be one line.
const SEARCHED_BYTES: usize = 4096;

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    for faults in report.faults.chunk_by(|a, b| a.location.file == b.location.file) {
        let map_of = |fault: &Diagnostic| report.maps.get(&fault.location).map(String::as_str);
        let needs_text =
            faults.iter().any(|fault| fault.location.line.is_some() && map_of(fault).is_none());
        let content =
            needs_text.then(|| quotable(&faults[0].location.file)).flatten().unwrap_or_default();
        // The faults of a file are in the order of their lines.
        let (mut lines, mut current) = ((1..).zip(content.split(|&byte| byte == b'\n')), None);
        for fault in faults {
            if current.map(|(number, _)| number) != fault.location.line {
                current = lines.find(|&(number, _)| Some(number) >= fault.location.line);
            }
            let line = current.filter(|&(number, _)| {
                Some(number) == fault.location.line && map_of(fault).is_none()
            });
            writeln!(
                out,
                "{}\n",
                render(fault, line.map(|(_, line)| excerpt(line)).as_deref(), map_of(fault))
            )?;
        }
    }
    Ok(())
}

/// A level can name any file on the machine, and a report ends up in public logs. So only the
/// editors' own files are quoted.
fn quotable(file: &Path) -> Option<Vec<u8>> {
    let content = block_on(Disk::default().read(file)).ok().filter(|_| !file.is_symlink())?;
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    let endings = [".tx", ".tj", ".ldtkl", ".tiled-project", "tilewright.toml", "rules.txt"];
    let is_ours = Format::of(file, &content).is_some() || Format::is_tileset(file, &content);
    (is_ours || endings.iter().any(|ending| name.ends_with(ending))).then_some(content)
}

fn excerpt(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(SEARCHED_BYTES)]);
    printable(&text.trim_start_matches('\u{feff}').trim_end().replace('\t', " ")).into_owned()
}

/// The first name from a message that a line holds, or else the line's start.
fn culprit(line: &str, message: &str) -> Range<usize> {
    let names = message.split('`').skip(1).step_by(2);
    let mut names =
        names.filter_map(|name| name.rsplit('/').next()).filter(|name| !name.is_empty());
    let is_whole = |found: &Range<usize>| {
        !line[..found.start].ends_with(char::is_alphanumeric)
            && !line[found.end..].starts_with(char::is_alphanumeric)
    };
    let place =
        |name: &str| line.match_indices(name).map(|(at, _)| at..at + name.len()).find(is_whole);
    names.find_map(place).unwrap_or_else(|| {
        let start = line.len() - line.trim_start().len();
        start..line.floor_char_boundary(start + LINE_WIDTH * 3 / 4)
    })
}

fn render(fault: &Diagnostic, line: Option<&str>, map: Option<&str>) -> String {
    let at = &fault.location;
    let (place, file) = (at.in_words(), printable(&at.file.to_string_lossy()).into_owned());
    let level = if fault.is_error() { Level::ERROR } else { Level::WARNING };
    let snippet = line.filter(|line| !line.is_empty()).zip(at.line).map(|(line, number)| {
        Snippet::source(line)
            .path(&file)
            .line_start(number as usize)
            .annotation(AnnotationKind::Primary.span(culprit(line, &fault.message)))
    });
    let line = at.line.map(|line| format!(":{line}")).unwrap_or_default();
    let origin = snippet.is_none().then(|| Origin::path(format!("{file}{line}")));
    let place = [&*printable(&place)].into_iter().chain(map).collect::<Vec<_>>().join("\n");
    let group = (level.primary_title(printable(&fault.message)).id(fault.code.name()))
        .elements(origin)
        .elements(snippet)
        .elements((!place.is_empty()).then(|| Level::NOTE.with_name("at").message(place)))
        .elements(fault.help.as_deref().map(|help| Level::HELP.message(printable(help))));
    Renderer::styled().term_width(LINE_WIDTH).render(&[group])
}
