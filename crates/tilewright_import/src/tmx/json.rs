//! Tiled's JSON as the elements of its XML, so that both take one way from here.

use std::{borrow::Cow, collections::BTreeMap};

use serde_json::value::RawValue;
use tilewright_level::{Diagnostic, Source};

use super::{
    element::{Element, Node},
    types::Types,
};
use crate::{json::parse, limits, text::Lines};

type Object<'a> = BTreeMap<Cow<'a, str>, &'a RawValue>;

/// Builds the nodes of a document, each with its place in the file.
pub(super) struct Translator<'a, 't> {
    lines: Lines<'a>,
    /// JSON leaves out the types of a class's members.
    types: &'t Types,
    pub nodes: Vec<Node<'a>>,
    depth: usize,
}

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn new(text: &'a str, file: &Source, types: &'t Types) -> Self {
        Self { lines: Lines::new(text, file), types, nodes: Vec::new(), depth: 0 }
    }

    /// An object as an element: its plain values become attributes, and the rest children.
    pub(super) fn element(&mut self, tag: &str, json: &'a str) -> Result<(), Diagnostic> {
        self.refuse_deep_early(json)?;
        let mut object: Object = parse(json, &mut self.lines)?;
        let kind = object.get("type").and_then(|raw| scalar(raw)).unwrap_or_default();
        let tag = match (tag, kind.as_str()) {
            ("layer", "objectgroup" | "imagelayer" | "group")
            | ("map" | "tileset" | "template", "map" | "tileset" | "template" | "world") => &kind,
            _ => tag,
        };
        // Elsewhere, `type` tells which kind of thing it is, and not its class.
        if !matches!(tag, "object" | "tile" | "wangset") {
            object.remove("type");
        }
        let source = self.lines.of(json.trim_start());
        let mut element = Element::new(tag, source.clone());
        for (key, raw) in object.iter().filter(|(key, _)| !matches!(key.as_ref(), "data" | "text"))
        {
            if let ("wangid" | "terrain", Some(list)) = (key.as_ref(), raw.get().strip_prefix('['))
            {
                element.push(key, list.trim_end_matches(']').to_owned());
            } else if let Some(value) = scalar(raw) {
                element.push(
                    key,
                    if raw.get() == "true" {
                        "1".into()
                    } else if raw.get() == "false" {
                        "0".into()
                    } else {
                        value
                    },
                );
            }
        }
        let image = element.take("image").map(|path| {
            let mut image = Element::new("image", source.clone());
            image.push("source", path);
            move_attributes(
                &mut element,
                &mut image,
                &[
                    ("imagewidth", "width"),
                    ("imageheight", "height"),
                    ("transparentcolor", "trans"),
                ],
            );
            image
        });
        let mut data = Element::new("data", source.clone());
        move_attributes(
            &mut element,
            &mut data,
            &[("encoding", "encoding"), ("compression", "compression")],
        );

        self.within(element, |out| {
            image.into_iter().try_for_each(|image| out.within(image, |_| Ok(())))?;
            out.children(tag, &object, &source)?;
            match tag {
                "layer" => out.cell_data(data, &object),
                "chunk" => out.cells(&object),
                "text" => {
                    out.nodes.extend(
                        object
                            .get("text")
                            .and_then(|raw| scalar(raw))
                            .map(|words| Node::Text(words.into(), source)),
                    );
                    Ok(())
                }
                _ => Ok(()),
            }
        })
    }

    /// Each level parses all that is inside it again, so 64 of them would be slow to refuse.
    fn refuse_deep_early(&mut self, json: &'a str) -> Result<(), Diagnostic> {
        // Few files get here. A class takes two levels, so it could skip a single one.
        const DEPTHS: [usize; 2] = [4, 5];
        // An element is at most an object in a list.
        let brackets = 2 * limits::NESTING;
        match DEPTHS.contains(&self.depth).then(|| first_deeper_than(brackets, json)).flatten() {
            Some(part) => Err(too_deep(&self.lines.of(part))),
            None => Ok(()),
        }
    }

    fn within(
        &mut self,
        element: Element,
        fill: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.depth == limits::NESTING {
            return Err(too_deep(&element.source));
        }
        self.nodes.push(Node::Open(element));
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        self.nodes.push(Node::Close);
        Ok(())
    }

    fn each(&mut self, tag: &str, list: &'a RawValue) -> Result<(), Diagnostic> {
        parse::<Vec<&RawValue>>(list.get(), &mut self.lines)?
            .into_iter()
            .try_for_each(|item| self.element(tag, item.get()))
    }

    fn children(
        &mut self,
        tag: &str,
        object: &Object<'a>,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        for (key, &raw) in object {
            let plain = || Element::new(key, source.clone());
            match (key.as_ref(), raw.get().as_bytes().first()) {
                ("tilesets" | "layers" | "objects" | "tiles" | "wangtiles", Some(b'[')) => {
                    self.each(key.trim_end_matches('s'), raw)?
                }
                (
                    "tileset" | "object" | "objectgroup" | "tileoffset" | "grid" | "text"
                    | "transformations",
                    Some(b'{'),
                ) => self.element(key, raw.get())?,
                ("wangsets", Some(b'[')) => self.within(plain(), |out| out.each("wangset", raw))?,
                ("colors" | "edgecolors" | "cornercolors", Some(b'[')) => {
                    self.each(&format!("wang{}", key.trim_end_matches('s')), raw)?
                }
                ("terrains", Some(b'[')) => {
                    let list = Element::new("terraintypes", source.clone());
                    self.within(list, |out| out.each("terrain", raw))?
                }
                ("animation", Some(b'[')) => self.within(plain(), |out| out.each("frame", raw))?,
                ("ellipse" | "point" | "capsule", Some(b't')) => {
                    self.within(plain(), |_| Ok(()))?
                }
                ("polygon" | "polyline", Some(b'[')) => {
                    let points: Vec<BTreeMap<&str, f64>> = parse(raw.get(), &mut self.lines)?;
                    let pair = |point: &BTreeMap<&str, f64>| {
                        ["x", "y"].map(|axis| point.get(axis).unwrap_or(&0.0).to_string()).join(",")
                    };
                    let mut shape = plain();
                    shape.push("points", points.iter().map(pair).collect::<Vec<_>>().join(" "));
                    self.within(shape, |_| Ok(()))?;
                }
                ("properties", Some(b'[')) => {
                    self.within(plain(), |out| out.properties("property", raw))?
                }
                ("properties", Some(b'{')) => {
                    self.old_properties(raw, object.get("propertytypes").copied(), source)?
                }
                _ => {}
            }
        }
        if tag == "tileset" { self.old_tiles(object, source) } else { Ok(()) }
    }

    fn cell_data(&mut self, mut data: Element, layer: &Object<'a>) -> Result<(), Diagnostic> {
        if data.get("encoding").is_none() {
            data.push("encoding", "csv".to_owned());
        }
        self.within(data, |out| match layer.get("chunks") {
            Some(chunks) => out.each("chunk", chunks),
            None => out.cells(layer),
        })
    }

    /// A list of numbers is CSV without its brackets.
    fn cells(&mut self, owner: &Object<'a>) -> Result<(), Diagnostic> {
        let Some(raw) = owner.get("data") else { return Ok(()) };
        let text = match raw.get().strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            Some(numbers) => numbers.into(),
            None => parse::<String>(raw.get(), &mut self.lines)?.into(),
        };
        self.nodes.push(Node::Text(text, self.lines.of(raw.get())));
        Ok(())
    }

    /// A list of `{name, type, value}`: properties, a class's members, or the items of a list.
    pub(super) fn properties(&mut self, tag: &str, list: &'a RawValue) -> Result<(), Diagnostic> {
        for property in parse::<Vec<Object>>(list.get(), &mut self.lines)? {
            let text = |keys: &[&str]| keys.iter().find_map(|key| scalar(property.get(*key)?));
            if let Some(value) = property.get("value") {
                self.property(
                    tag,
                    text(&["name"]),
                    text(&["type"]),
                    text(&["propertytype", "propertyType"]),
                    value,
                )?;
            }
        }
        Ok(())
    }

    fn property(
        &mut self,
        tag: &str,
        name: Option<String>,
        kind: Option<String>,
        custom: Option<String>,
        value: &'a RawValue,
    ) -> Result<(), Diagnostic> {
        self.refuse_deep_early(value.get())?;
        let guess = match value.get().as_bytes().first() {
            Some(b'{') => "class",
            Some(b'[') => "list",
            Some(b't' | b'f') => "bool",
            Some(b'"' | b'n') => "string",
            _ if value.get().parse::<i64>().is_ok() => "int",
            _ => "float",
        };
        let source = self.lines.of(value.get());
        let mut element = Element::new(tag, source.clone());
        let kind = kind.unwrap_or_else(|| guess.to_owned());
        for (key, text) in [
            ("name", name),
            ("type", Some(kind)),
            ("propertytype", custom.clone()),
            ("value", scalar(value)),
        ] {
            text.into_iter().for_each(|text| element.push(key, text));
        }
        self.within(element, |out| match guess {
            "list" => out.properties("item", value),
            "class" => out.within(Element::new("properties", source), |out| {
                parse::<Object>(value.get(), &mut out.lines)?.into_iter().try_for_each(
                    |(name, value)| {
                        let (kind, custom) =
                            out.types.member(custom.as_deref().unwrap_or_default(), &name).unzip();
                        out.property(
                            "property",
                            Some(name.into_owned()),
                            kind,
                            custom.flatten(),
                            value,
                        )
                    },
                )
            }),
            _ => Ok(()),
        })
    }

    /// Before 1.2, values and types were two objects, by name.
    fn old_properties(
        &mut self,
        values: &'a RawValue,
        kinds: Option<&'a RawValue>,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let kinds: Object =
            kinds.map_or(Ok(Object::new()), |kinds| parse(kinds.get(), &mut self.lines))?;
        let values: Object = parse(values.get(), &mut self.lines)?;
        self.within(Element::new("properties", source.clone()), |out| {
            values.into_iter().try_for_each(|(name, value)| {
                let kind = kinds.get(&name).and_then(|kind| scalar(kind));
                out.property("property", Some(name.into_owned()), kind, None, value)
            })
        })
    }

    /// Before 1.2, tiles and their properties were objects, by id.
    fn old_tiles(&mut self, tileset: &Object<'a>, source: &Source) -> Result<(), Diagnostic> {
        let mut by_id = |key: &str| match tileset.get(key).filter(|raw| raw.get().starts_with('{'))
        {
            Some(raw) => parse::<Object>(raw.get(), &mut self.lines),
            None => Ok(Object::new()),
        };
        let (tiles, values, kinds) =
            (by_id("tiles")?, by_id("tileproperties")?, by_id("tilepropertytypes")?);
        for id in tiles.keys().chain(values.keys().filter(|id| !tiles.contains_key(*id))) {
            let start = self.nodes.len();
            match tiles.get(id) {
                Some(tile) => self.element("tile", tile.get())?,
                None => self.within(Element::new("tile", source.clone()), |_| Ok(()))?,
            }
            if let Node::Open(tile) = &mut self.nodes[start] {
                tile.set("id", id);
            }
            if let Some(values) = values.get(id) {
                let close = self.nodes.pop();
                self.old_properties(values, kinds.get(id).copied(), source)?;
                self.nodes.extend(close);
            }
        }
        Ok(())
    }
}

fn too_deep(source: &Source) -> Diagnostic {
    limits::exceeded(source, "the nesting of objects", limits::NESTING)
}

/// The rest of valid JSON, from the first bracket that lies inside this many others.
fn first_deeper_than(brackets: usize, json: &str) -> Option<&str> {
    let (mut open, mut quoted, mut bytes) = (0, false, json.bytes().enumerate());
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'[' | b'{' if open == brackets => return json.get(offset..),
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// A string, number or truth value as text.
fn scalar(raw: &RawValue) -> Option<String> {
    match raw.get().as_bytes().first()? {
        b'"' => serde_json::from_str(raw.get()).ok(),
        b'{' | b'[' | b'n' => None,
        _ => Some(raw.get().to_owned()),
    }
}

fn move_attributes(from: &mut Element, to: &mut Element, names: &[(&str, &str)]) {
    for (old, new) in names {
        from.take(old).into_iter().for_each(|value| to.push(new, value));
    }
}
