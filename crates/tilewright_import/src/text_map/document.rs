//! The parts of a text map: a TOML header and layers, or only the rows of one layer.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::Deserialize;
use tilewright_level::{CellRect, Code, Diagnostic, Role, Source};
use toml::Spanned;

use crate::{config::parse_toml, limits, text};

const ONLY_LAYER: &str = "ground";

pub(super) struct Document<'a> {
    pub header: Header,
    /// Bottom first.
    pub sections: Vec<Section<'a>>,
    /// The most columns and rows of any.
    pub size: IVec2,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Header {
    pub tilesets: Vec<Spanned<String>>,
    pub cell_size: Option<i64>,
    pub background: Option<Spanned<String>>,
    pub legend: BTreeMap<char, Names>,
    pub waves: Option<Lines>,
    pub forks: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name of a tile or role, or a list of names")]
pub(super) enum Names {
    One(Role),
    Several(Vec<Role>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, or a list of texts")]
pub(super) enum Lines {
    Text(String),
    List(Vec<String>),
}

impl From<Lines> for String {
    fn from(lines: Lines) -> Self {
        match lines {
            Lines::Text(text) => text,
            Lines::List(lines) => lines.join("\n"),
        }
    }
}

impl From<Names> for Vec<Role> {
    fn from(names: Names) -> Self {
        match names {
            Names::One(name) => vec![name],
            Names::Several(names) => names,
        }
    }
}

pub(super) struct Section<'a> {
    pub name: &'a str,
    pub source: Source,
    pub first_row_line: u32,
    /// Without the spaces at their ends.
    pub rows: Vec<&'a str>,
}

/// The name in a `[layer NAME]` line.
fn layer_name(line: &str) -> Option<&str> {
    let inside = line.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    let (word, name) = inside.split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case("layer").then(|| name.trim())
}

fn is_default(symbol: char) -> bool {
    matches!(symbol, '#' | '.' | '1'..='9')
}

/// Whether a `.txt` file is meant as a map, even one with typing errors in it.
pub(crate) fn looks_like_a_map(text: &str) -> bool {
    let is_marker = |line: &str| {
        ["<<<<<<< ", "||||||| ", "=======", ">>>>>>> "].iter().any(|mark| line.starts_with(mark))
    };
    let text = &String::from_iter(text.split_inclusive('\n').filter(|line| !is_marker(line)));
    let marks = || text.chars().filter(|symbol| !symbol.is_whitespace());
    let known = || marks().filter(|symbol| is_default(*symbol)).count();
    // Lists of numbers have neither walls nor runs of floor, and notes have words.
    let drawn = text.contains('#') || text.contains("..");
    let is_word = |three: &[u8]| three.iter().all(u8::is_ascii_alphabetic) && three[0] != three[1];
    text.lines().any(|line| layer_name(line).is_some())
        || (drawn && !text.as_bytes().windows(3).any(is_word) && known() * 4 > marks().count() * 3)
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str, file: &Source) -> Result<Self, Diagnostic> {
        let mut lines = text::Lines::new(text, file);
        let section = |name, line, source| Section {
            name,
            source,
            first_row_line: line + 1,
            rows: Vec::new(),
        };
        let first_layer = text.lines().find(|line| layer_name(line).is_some());
        let header_end = first_layer.map_or(0, |line| line.as_ptr().addr() - text.as_ptr().addr());
        let (header, body) = text.split_at(header_end);
        // A row that starts with a wall would pass for a comment.
        let is_row = |line: &&str| {
            line.trim().len() > 1 && line.chars().all(|symbol| symbol == ' ' || is_default(symbol))
        };
        if let Some(row) = header.lines().find(is_row) {
            let fault =
                Diagnostic::new(Code::Syntax, &lines.of(row), "this row belongs to no layer");
            return Err(fault.with_help("put a `[layer NAME]` line above it"));
        }
        let header = parse_toml(header, &mut lines, Code::Syntax).map_err(|fault| {
            let help = "only settings and the legend come before the first `[layer NAME]` line";
            let fault = if fault.help.is_some() { fault } else { fault.with_help(help) };
            text::refuse_conflict(header, file).err().unwrap_or(fault)
        })?;

        let mut sections =
            Vec::from_iter(first_layer.is_none().then(|| section(ONLY_LAYER, 0, file.at_line(1))));
        let mut cells = 0;
        for (number, line) in (lines.at(header_end).line.unwrap_or(1)..).zip(body.lines()) {
            let here = || file.at_line(number);
            match (layer_name(line), sections.last_mut()) {
                (Some(name), _) => sections.push(section(name, number, here())),
                _ if line.trim().eq_ignore_ascii_case("[legend]") => {
                    let message =
                        "the legend has to come first, and the rows after a `[layer NAME]` line";
                    return Err(Diagnostic::new(Code::Syntax, &here(), message));
                }
                (None, Some(section)) => {
                    let row = line.trim_end();
                    cells += row.len() as u64;
                    if section.rows.len().max(row.chars().count()) >= limits::COORDINATE as usize {
                        return Err(limits::exceeded(
                            &here(),
                            "the map's width or height",
                            limits::COORDINATE,
                        ));
                    }
                    if cells > limits::CELLS {
                        return Err(limits::exceeded(
                            &here(),
                            "the number of cells",
                            limits::CELLS,
                        ));
                    }
                    section.rows.push(row);
                }
                (None, None) => {}
            }
        }

        // Blank rows above all layers are no part of the map. Any others keep the layers aligned.
        let starts = sections
            .iter()
            .filter_map(|section| section.rows.iter().position(|row| !row.is_empty()));
        let Some(margin) = starts.min() else {
            return Err(Diagnostic::new(Code::Syntax, file, "the map has no cells"));
        };
        let mut size = IVec2::ZERO;
        for Section { rows, first_row_line, .. } in &mut sections {
            rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
            rows.drain(..margin.min(rows.len()));
            *first_row_line += margin as u32;
            let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
            size = size.max(IVec2::new(width as i32, rows.len() as i32));
        }
        let mut chunks = limits::ChunkCount::default();
        for section in &sections {
            chunks.start_layer();
            chunks.add(CellRect::new(IVec2::ZERO, size), &section.source)?;
        }
        Ok(Self { header, sections, size })
    }
}
