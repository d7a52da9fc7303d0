//! XML elements with their lines, for the preparation pass.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use quick_xml::{escape::escape, events::Event};
use tilewright_level::{Code, Diagnostic, Source};

use super::notes::Xml;
use crate::{limits, text::Lines};

/// Several times what any of Tiled's elements has. The search for repeats is quadratic.
const MOST_ATTRIBUTES: usize = 128;

pub(super) enum Node<'a> {
    /// Always matched by a `Close`, even when it is written as one tag.
    Open(Element),
    Text(Cow<'a, str>),
    Close,
}

/// Walks a document, and refuses one that is malformed, cut short or nested too deeply.
pub(super) struct Nodes<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    lines: Lines<'a>,
    depth: usize,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(text: &'a str, file: &Source) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        Self { reader, lines: Lines::new(text, file), depth: 0 }
    }

    pub(super) fn here(&mut self) -> Source {
        self.lines.at(self.reader.buffer_position())
    }

    pub(super) fn next(&mut self) -> Result<Node<'a>, Diagnostic> {
        loop {
            let start = self.reader.buffer_position();
            let node = self.reader.read_event().and_then(|event| {
                Ok(match event {
                    Event::Start(tag) => {
                        Some(Node::Open(Element::new(&tag, self.lines.at(start))?))
                    }
                    Event::End(_) => Some(Node::Close),
                    Event::Text(text) => Some(Node::Text(text.unescape()?)),
                    Event::CData(text) => Some(Node::Text(text.escape()?.unescape()?)),
                    Event::Eof => return Err(quick_xml::Error::UnexpectedEof(String::new())),
                    _ => None,
                })
            });
            match node.map_err(|error| self.malformed(error, start))? {
                None => continue,
                Some(Node::Open(element)) if self.depth == limits::NESTING => {
                    return Err(limits::exceeded(
                        &element.source,
                        "the nesting of elements",
                        limits::NESTING,
                    ));
                }
                Some(node) => {
                    match node {
                        Node::Open(_) => self.depth += 1,
                        Node::Close => self.depth = self.depth.saturating_sub(1),
                        Node::Text(_) => {}
                    }
                    return Ok(node);
                }
            }
        }
    }

    /// Passes over the rest of the element that was opened last.
    pub(super) fn skip(&mut self) -> Result<(), Diagnostic> {
        let depth = self.depth;
        while self.depth >= depth.max(1) {
            self.next()?;
        }
        Ok(())
    }

    fn malformed(&mut self, error: quick_xml::Error, offset: usize) -> Diagnostic {
        let message = match error {
            quick_xml::Error::UnexpectedEof(_) => "the file ends too early".to_owned(),
            error => format!("the XML is malformed: {error}"),
        };
        Diagnostic::new(Code::Syntax, &self.lines.at(offset), message)
            .with_help("save the file again from Tiled, or restore it from version control")
    }
}

pub(super) struct Element {
    pub name: String,
    pub source: Source,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn new(tag: &quick_xml::events::BytesStart, source: Source) -> quick_xml::Result<Self> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        for attribute in tag.attributes().take(MOST_ATTRIBUTES) {
            let attribute = attribute?;
            attributes.push((
                text(attribute.key.local_name().as_ref()),
                attribute.unescape_value()?.into_owned(),
            ));
        }
        Ok(Self { name: text(tag.local_name().as_ref()), source, attributes })
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Diagnostic> {
        self.get(name)
            .map(|value| value.trim().parse().map_err(|_| self.bad_value(name)))
            .transpose()
    }

    pub(super) fn bad_value(&self, name: &str) -> Diagnostic {
        let value = self.get(name).unwrap_or_default();
        Diagnostic::new(
            Code::Syntax,
            &self.source,
            format!("`{value}` is not a valid `{name}` for `<{}>`", self.name),
        )
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        let value = self.get(name)?.to_owned();
        self.attributes.retain(|(key, _)| key != name);
        Some(value)
    }

    pub(super) fn set(&mut self, name: &str, value: impl Display) {
        self.take(name);
        self.attributes.push((name.to_owned(), value.to_string()));
    }

    pub(super) fn write_start(&self, xml: &mut Xml) {
        xml.origins.push((xml.text.len(), self.source.line));
        xml.text.extend(["<", &self.name]);
        for (key, value) in &self.attributes {
            xml.text.extend([" ", key, "=\"", &escape(value), "\""]);
        }
        xml.text.push('>');
    }

    pub(super) fn write_end(&self, xml: &mut Xml) {
        xml.text.extend(["</", &self.name, ">"]);
    }
}
