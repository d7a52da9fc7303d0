//! Elements with their lines, from XML or JSON, for the preparation pass.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use quick_xml::{escape::escape, events::Event};
use tilewright_level::{Code, Diagnostic, Source};

use super::{json::Translator, notes::Xml, types::Types};
use crate::{limits, text::Lines};

/// Several times what any of Tiled's elements has. The search for repeats is quadratic.
const MOST_ATTRIBUTES: usize = 128;

pub(super) enum Node<'a> {
    /// Always matched by a `Close`, even when it is written as one tag.
    Open(Element),
    /// With the place where it starts.
    Text(Cow<'a, str>, Source),
    Close,
}

/// Walks a document, and refuses one that is malformed, cut short or nested too deeply.
pub(super) struct Nodes<'a> {
    input: Input<'a>,
    depth: usize,
}

enum Input<'a> {
    Xml(Box<quick_xml::Reader<&'a [u8]>>, Lines<'a>),
    Json(std::vec::IntoIter<Node<'a>>),
}

impl<'a> Nodes<'a> {
    /// `root` names the outermost element of a JSON file that does not say what it is.
    pub(super) fn new(
        text: &'a str,
        file: &Source,
        root: &str,
        types: &Types,
    ) -> Result<Self, Diagnostic> {
        if text.trim_start().starts_with('{') {
            let mut translator = Translator::new(text, file, types);
            translator.element(root, text)?;
            return Ok(Self::of(translator.nodes));
        }
        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        Ok(Self { input: Input::Xml(Box::new(reader), Lines::new(text, file)), depth: 0 })
    }

    pub(super) fn of(nodes: Vec<Node<'a>>) -> Self {
        Self { input: Input::Json(nodes.into_iter()), depth: 0 }
    }

    pub(super) fn next(&mut self) -> Result<Node<'a>, Diagnostic> {
        let node = match &mut self.input {
            Input::Xml(reader, lines) => next_in_xml(reader, lines)?,
            Input::Json(nodes) => nodes.next().unwrap_or(Node::Close),
        };
        match &node {
            Node::Open(element) if self.depth == limits::NESTING => {
                return Err(limits::exceeded(
                    &element.source,
                    "the nesting of elements",
                    limits::NESTING,
                ));
            }
            Node::Open(_) => self.depth += 1,
            Node::Close => self.depth = self.depth.saturating_sub(1),
            Node::Text(..) => {}
        }
        Ok(node)
    }

    /// The next child of the element that was opened last, which the caller reads or skips.
    pub(super) fn child(&mut self) -> Result<Option<Element>, Diagnostic> {
        loop {
            match self.next()? {
                Node::Open(child) => return Ok(Some(child)),
                Node::Text(..) => {}
                Node::Close => return Ok(None),
            }
        }
    }

    /// Reads the rest of the element that was opened last, and returns the text in it.
    pub(super) fn finish(&mut self) -> Result<String, Diagnostic> {
        let (depth, mut all) = (self.depth.max(1), String::new());
        while self.depth >= depth {
            if let Node::Text(text, _) = self.next()? {
                all += &text;
            }
        }
        Ok(all.replace("\r\n", "\n"))
    }
}

fn next_in_xml<'a>(
    reader: &mut quick_xml::Reader<&'a [u8]>,
    lines: &mut Lines,
) -> Result<Node<'a>, Diagnostic> {
    loop {
        let here = lines.at(reader.buffer_position());
        let node = reader.read_event().and_then(|event| {
            Ok(match event {
                Event::Start(tag) => Some(Node::Open(Element::of_tag(&tag, here.clone())?)),
                Event::End(_) => Some(Node::Close),
                Event::Text(text) => Some(Node::Text(text.unescape()?, here.clone())),
                Event::CData(text) => Some(Node::Text(text.escape()?.unescape()?, here.clone())),
                Event::Eof => return Err(quick_xml::Error::UnexpectedEof(String::new())),
                _ => None,
            })
        });
        let message = match node {
            Ok(Some(node)) => return Ok(node),
            Ok(None) => continue,
            Err(quick_xml::Error::UnexpectedEof(_)) => "the file ends too early".to_owned(),
            Err(error) => format!("the XML is malformed: {error}"),
        };
        return Err(Diagnostic::new(Code::Syntax, &here, message)
            .with_help("save the file again from Tiled, or restore it from version control"));
    }
}

pub(super) struct Element {
    pub name: String,
    pub source: Source,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub(super) fn new(name: &str, source: Source) -> Self {
        Self { name: name.to_owned(), source, attributes: Vec::new() }
    }

    fn of_tag(tag: &quick_xml::events::BytesStart, source: Source) -> quick_xml::Result<Self> {
        let mut element = Self::new(&String::from_utf8_lossy(tag.local_name().as_ref()), source);
        for attribute in tag.attributes().take(MOST_ATTRIBUTES) {
            let attribute = attribute?;
            element.push(
                &String::from_utf8_lossy(attribute.key.local_name().as_ref()),
                attribute.unescape_value()?.into_owned(),
            );
        }
        Ok(element)
    }

    /// Passes over names that Tiled never uses, since a JSON key need not be fit for XML.
    pub(super) fn push(&mut self, name: &str, value: String) {
        if self.attributes.len() < MOST_ATTRIBUTES
            && !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            self.attributes.push((name.to_owned(), value));
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Diagnostic> {
        self.get(name)
            .map(|value| value.trim().parse().map_err(|_| self.bad_value(name)))
            .transpose()
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), Some("1" | "true"))
    }

    pub(super) fn bad_value(&self, name: &str) -> Diagnostic {
        let value = self.get(name).unwrap_or_default();
        Diagnostic::new(
            Code::Syntax,
            &self.source,
            format!("`{value}` is not a valid `{name}` for this {}", self.name),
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
