//! A new part of a map, which can be spelt in either of Tiled's formats.

use quick_xml::escape::escape;
use serde_json::{Map, Value, json};

/// It has the names and the nesting of the XML.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub tag: &'static str,
    attributes: Vec<(&'static str, Value)>,
    pub children: Vec<Element>,
    pub text: Option<String>,
}

/// Line breaks too, which would become spaces in an attribute. XML has no other control characters.
pub(super) fn escaped(text: &str) -> String {
    let text = escape(text).replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;");
    text.replace(|symbol| symbol < ' ', "\u{fffd}")
}

impl Element {
    pub(super) fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), children: Vec::new(), text: None }
    }

    pub(super) fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    /// Leaves out what Tiled assumes anyway.
    pub(super) fn unless<T: PartialEq + Into<Value>>(
        self,
        usual: T,
        name: &'static str,
        value: T,
    ) -> Self {
        if value == usual { self } else { self.with(name, value) }
    }

    pub(super) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Itself, if it has children.
    pub(super) fn if_filled(self) -> Option<Self> {
        (!self.children.is_empty()).then_some(self)
    }

    pub(super) fn get(&self, name: &str) -> &Value {
        self.attributes
            .iter()
            .find(|(key, _)| *key == name)
            .map_or(&Value::Null, |(_, value)| value)
    }

    /// `line` starts a new line at its depth.
    pub(super) fn to_xml(&self, line: &str) -> String {
        let mut xml = format!("<{}", self.tag);
        for (name, value) in &self.attributes {
            let text = match value {
                Value::String(text) => escaped(text),
                Value::Bool(flag) if *name != "value" => u8::from(*flag).to_string(),
                Value::Array(_) if *name == "wangid" => value.to_string().replace(['[', ']'], ""),
                Value::Array(points) => {
                    let pairs = points.iter().map(|point| format!("{},{}", point["x"], point["y"]));
                    pairs.collect::<Vec<_>>().join(" ")
                }
                number => number.to_string(),
            };
            xml += &format!(" {name}=\"{text}\"");
        }
        let inner = if line.is_empty() { String::new() } else { format!("{line} ") };
        match &self.text {
            Some(words) if self.tag == "text" => format!("{xml}>{}</text>", escaped(words)),
            Some(cells) => format!("{xml}>\n{cells}\n</{}>", self.tag),
            None if self.children.is_empty() => xml + "/>",
            None => {
                let children: String = self
                    .children
                    .iter()
                    .map(|child| inner.clone() + &child.to_xml(&inner))
                    .collect();
                format!("{xml}>{children}{line}</{}>", self.tag)
            }
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let attributes =
            self.attributes.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
        let mut object = Value::Object(attributes.collect());
        let defaults = match self.tag {
            "layer" => json!({"type": "tilelayer", "visible": true, "opacity": 1, "x": 0, "y": 0}),
            "objectgroup" => {
                json!({"type": self.tag, "visible": true, "opacity": 1, "x": 0, "y": 0, "objects": []})
            }
            "object" => {
                json!({"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": true})
            }
            "property" | "item" => return self.property_to_json(object),
            _ => Value::Null,
        };
        for (key, value) in defaults.as_object().into_iter().flatten() {
            object
                .as_object_mut()
                .into_iter()
                .for_each(|object| _ = object.entry(key).or_insert(value.clone()));
        }
        match (self.tag, &self.text) {
            ("text", Some(words)) => object["text"] = words.as_str().into(),
            // Base64 has no commas, and a list of one number has no letters.
            (_, Some(cells)) => {
                object["data"] =
                    serde_json::from_str(&format!("[{cells}]")).unwrap_or(cells.as_str().into())
            }
            _ => {}
        }
        for child in &self.children {
            let all = || child.children.iter().map(Self::to_json).collect();
            match child.tag {
                "properties" | "animation" | "wangsets" => object[child.tag] = all(),
                "ellipse" | "point" | "capsule" => object[child.tag] = true.into(),
                "polygon" | "polyline" => object[child.tag] = child.get("points").clone(),
                "object" | "tile" | "chunk" | "wangtile" | "wangcolor" => {
                    match &mut object[format!("{}s", child.tag.replace("wangcolor", "color"))] {
                        Value::Array(list) => list.push(child.to_json()),
                        absent => *absent = json!([child.to_json()]),
                    }
                }
                "data" => {
                    child.to_json().as_object().into_iter().flatten().for_each(|(key, value)| {
                        object[key] = value.clone();
                    })
                }
                "image" => {
                    let names = [
                        ("source", "image"),
                        ("width", "imagewidth"),
                        ("height", "imageheight"),
                        ("trans", "transparentcolor"),
                    ];
                    for (own, key) in names.into_iter().filter(|(own, _)| !child.get(own).is_null())
                    {
                        object[key] = child.get(own).clone();
                    }
                }
                tag => object[tag] = child.to_json(),
            }
        }
        object
    }

    fn property_to_json(&self, mut object: Value) -> Value {
        let member = |member: &Self| {
            Some((member.get("name").as_str()?.to_owned(), member.to_json()["value"].take()))
        };
        match self.get("type").as_str() {
            Some("list") => object["value"] = self.children.iter().map(Self::to_json).collect(),
            Some("class") => {
                let members = self.children.iter().flat_map(|list| &list.children);
                object["value"] = members.filter_map(member).collect::<Map<_, _>>().into();
            }
            _ => {}
        }
        object
    }
}
