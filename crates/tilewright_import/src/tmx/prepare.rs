//! The one pass in front of `tiled`. It lifts out cell data, tilesets and references, mends what
//! the crate rejects or misreads, enforces the limits and keeps line numbers.

use std::path::PathBuf;

use glam::{IVec2, UVec2};
use quick_xml::escape::escape;
use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Code, Diagnostic, Located, Source};

use super::{
    element::{Element, Node, Nodes},
    notes::{
        Block, CellData, Document, Encoding, InlineTileset, LayerNote, ObjectNote, Root,
        TilesetBody, TilesetUse, Xml,
    },
    properties,
};
use crate::{importer::ImageUse, limits, paths::resolve};

pub(super) fn prepare<'a>(
    text: &'a str,
    file: &Source,
    root: Root,
) -> Result<Document<'a>, Diagnostic> {
    if text.trim_start().starts_with('{') {
        return Err(Diagnostic::new(
            Code::UnreadableFile,
            file,
            format!("the {} is in Tiled's JSON format", root.tag()),
        )
        .with_help("save it from Tiled as XML: `.tmx`, `.tsx` or `.tx`"));
    }
    let mut nodes = Nodes::new(text, file);
    let first = loop {
        if let Node::Open(element) = nodes.next()? {
            break element;
        }
    };
    if first.name != root.tag() {
        let message = format!("the file holds a `<{}>`, not a `<{}>`", first.name, root.tag());
        return Err(Diagnostic::new(Code::Syntax, &first.source, message));
    }
    let document = Document {
        xml: Xml::new(first.source.clone()),
        tilesets: Vec::new(),
        layers: Vec::new(),
        objects: Vec::new(),
        layer_images: Vec::new(),
        templates: Vec::new(),
        file_properties: Vec::new(),
    };
    let mut pass = Pass {
        nodes,
        root,
        document,
        tileset: None,
        template_places: FxHashMap::default(),
        cells: 0,
    };
    pass.visit(first, "")?;
    Ok(pass.document)
}

struct Pass<'a> {
    nodes: Nodes<'a>,
    root: Root,
    document: Document<'a>,
    /// The tileset that the pass is inside.
    tileset: Option<InlineTileset>,
    template_places: FxHashMap<PathBuf, usize>,
    cells: u64,
}

impl<'a> Pass<'a> {
    fn visit(&mut self, mut element: Element, parent: &str) -> Result<(), Diagnostic> {
        refuse_infinite_numbers(&element)?;
        match (parent, element.name.as_str()) {
            ("" | "map" | "template", "tileset") if self.tileset.is_none() => {
                return self.lift_tileset(element, parent);
            }
            ("layer", "data") => return self.lift_cells(&element),
            // Nothing reads these, and `tiled` rejects their older forms.
            (_, "wangsets" | "terraintypes") => return self.nodes.skip(),
            (_, "image") if element.get("source").is_none_or(str::is_empty) => {
                return self.skip_image(&element);
            }
            (_, "image") => self.note_image(&mut element)?,
            ("", "map") => element.set("version", "1"),
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                self.note_layer(&mut element)?
            }
            (_, "object") => self.note_object(&mut element)?,
            ("tileset", "tile") => {
                if let (Some(tileset), Some(id)) = (&mut self.tileset, element.number("id")?) {
                    tileset.tile_sources.insert(id, element.source.clone());
                }
            }
            (_, "property" | "item") => self.mend_property(&mut element),
            _ => {}
        }
        self.copy(&element)
    }

    fn copy(&mut self, element: &Element) -> Result<(), Diagnostic> {
        element.write_start(self.xml());
        let holds_text = matches!(element.name.as_str(), "property" | "item" | "text");
        loop {
            match self.nodes.next()? {
                Node::Open(child) => self.visit(child, &element.name)?,
                Node::Text(text) if holds_text => {
                    self.xml().text.push_str(&escape(&text.replace("\r\n", "\n")))
                }
                Node::Text(_) => {}
                Node::Close => break,
            }
        }
        element.write_end(self.xml());
        Ok(())
    }

    fn xml(&mut self) -> &mut Xml {
        self.tileset.as_mut().map_or(&mut self.document.xml, |tileset| &mut tileset.xml)
    }

    fn lift_tileset(&mut self, mut element: Element, parent: &str) -> Result<(), Diagnostic> {
        let first_gid = element.number("firstgid")?.unwrap_or(1);
        if let Some(path) = element.get("source").filter(|_| !parent.is_empty()) {
            let body = TilesetBody::External(reference(path, &element));
            self.document.tilesets.push(TilesetUse { first_gid, body });
            return self.nodes.skip();
        }
        // The real image decides both, as in Tiled. `tiled` would allocate for every tile.
        element.set("tilecount", 0);
        element.set("columns", 0);
        let xml = Xml::new(element.source.clone());
        self.tileset =
            Some(InlineTileset { xml, images: Vec::new(), tile_sources: FxHashMap::default() });
        self.copy(&element)?;
        self.document.tilesets.extend(
            self.tileset
                .take()
                .map(|inline| TilesetUse { first_gid, body: TilesetBody::Inline(inline) }),
        );
        Ok(())
    }

    fn skip_image(&mut self, element: &Element) -> Result<(), Diagnostic> {
        if element.get("format").is_some() {
            return Err(Diagnostic::new(
                Code::UnreadableFile,
                &element.source,
                "an image is embedded in the file",
            )
            .with_help("save the image as a file of its own, and choose it in Tiled"));
        }
        self.nodes.skip()
    }

    fn note_image(&mut self, element: &mut Element) -> Result<(), Diagnostic> {
        let declared = element.number("width")?.zip(element.number("height")?);
        let key = element.take("trans").and_then(|color| color.parse().ok());
        let Located { value: path, source } =
            reference(element.get("source").unwrap_or_default(), element);
        let images = self
            .tileset
            .as_mut()
            .map_or(&mut self.document.layer_images, |tileset| &mut tileset.images);
        element.set("source", images.len());
        element.set("width", 0);
        element.set("height", 0);
        let declared_size = declared.map(UVec2::from).filter(|size| size.min_element() > 0);
        images.push(ImageUse {
            path,
            declared_size,
            color_key: key.map(properties::color),
            source,
        });
        Ok(())
    }

    fn note_layer(&mut self, element: &mut Element) -> Result<(), Diagnostic> {
        let area =
            if element.name == "layer" { area(element, IVec2::ZERO)? } else { CellRect::default() };
        let id = element.number("id")?.filter(|&id| id != 0);
        element.set("id", self.document.layers.len());
        self.document.layers.push(LayerNote {
            id,
            source: element.source.clone(),
            area,
            data: None,
        });
        Ok(())
    }

    fn note_object(&mut self, element: &mut Element) -> Result<(), Diagnostic> {
        let (id, gid) = (
            element.number("id")?.filter(|&id| id != 0),
            element.number("gid")?.filter(|&gid| gid != 0),
        );
        element.take("gid");
        // `tiled` lets a template's class win over an instance's, unless it is spelt `type`.
        if let Some(class) = element.take("class") {
            element.set("type", class);
        }
        // Only a map's objects have templates. A template of itself would overflow the stack.
        let path =
            element.take("template").filter(|_| self.root == Root::Map && self.tileset.is_none());
        let template = path.map(|path| {
            let (path, templates) = (reference(&path, element), &mut self.document.templates);
            *self.template_places.entry(path.value.clone()).or_insert_with(|| {
                templates.push(path);
                templates.len() - 1
            })
        });
        if let Some(place) = template {
            element.set("template", place);
        }
        element.set("id", self.document.objects.len());
        self.document.objects.push(ObjectNote {
            id,
            gid,
            template,
            source: element.source.clone(),
        });
        Ok(())
    }

    fn mend_property(&mut self, element: &mut Element) {
        match (element.get("type"), element.get("value")) {
            // A reference to no object is the one unset value that `tiled` accepts.
            (Some("color" | "file" | "object"), Some("")) => {
                element.set("type", "object");
                element.set("value", 0);
            }
            (Some("file"), Some(path)) if !path.contains("://") => {
                let target = reference(path, element);
                element.set("value", target.display());
                self.document.file_properties.push(target);
            }
            _ => {}
        }
    }

    fn lift_cells(&mut self, element: &Element) -> Result<(), Diagnostic> {
        let encoding = match (
            element.get("encoding").unwrap_or_default(),
            element.get("compression").unwrap_or_default(),
        ) {
            ("", _) => Encoding::Elements,
            ("csv", _) => Encoding::Csv,
            ("base64", "") => Encoding::Base64,
            ("base64", "gzip") => Encoding::Gzip,
            ("base64", "zlib") => Encoding::Zlib,
            ("base64", "zstd") => Encoding::Zstd,
            ("base64", _) => return Err(element.bad_value("compression")),
            _ => return Err(element.bad_value("encoding")),
        };
        let area = self.document.layers.last().map(|layer| layer.area).unwrap_or_default();
        let mut blocks = Vec::new();
        self.lift_block(area, &mut blocks)?;
        if let Some(layer) = self.document.layers.last_mut() {
            layer.data = Some(CellData { encoding, blocks });
        }
        Ok(())
    }

    /// Reads the inside of `<data>` or `<chunk>`.
    fn lift_block(
        &mut self,
        whole: CellRect,
        blocks: &mut Vec<Block<'a>>,
    ) -> Result<(), Diagnostic> {
        let mut block =
            Block { area: whole, source: self.nodes.here(), text: "".into(), gids: Vec::new() };
        loop {
            match self.nodes.next()? {
                Node::Open(child) if child.name == "chunk" => {
                    let corner = IVec2::new(
                        child.number("x")?.unwrap_or(0),
                        child.number("y")?.unwrap_or(0),
                    );
                    self.lift_block(area(&child, corner)?, blocks)?;
                }
                Node::Open(child) => {
                    block.gids.push(child.number("gid")?.unwrap_or(0));
                    self.nodes.skip()?;
                }
                Node::Text(text) if block.text.is_empty() => block.text = text,
                Node::Text(text) => block.text.to_mut().push_str(&text),
                Node::Close => break,
            }
        }
        if block.gids.is_empty() && block.text.trim().is_empty() {
            return Ok(());
        }
        self.cells += block.area.size().as_u64vec2().element_product();
        if self.cells > limits::CELLS {
            return Err(limits::exceeded(&block.source, "the number of cells", limits::CELLS));
        }
        blocks.push(block);
        Ok(())
    }
}

fn reference(path: &str, element: &Element) -> Located<PathBuf> {
    Located { value: resolve(&element.source.file, path), source: element.source.clone() }
}

fn area(element: &Element, corner: IVec2) -> Result<CellRect, Diagnostic> {
    let size =
        UVec2::new(element.number("width")?.unwrap_or(0), element.number("height")?.unwrap_or(0));
    if size.max_element().max(corner.x.unsigned_abs()).max(corner.y.unsigned_abs())
        > limits::COORDINATE
    {
        return Err(limits::exceeded(
            &element.source,
            "a layer's width, height or position",
            limits::COORDINATE,
        ));
    }
    Ok(CellRect::new(corner, size.as_ivec2()))
}

/// `tiled` takes `NaN` and `inf` for numbers.
fn refuse_infinite_numbers(element: &Element) -> Result<(), Diagnostic> {
    const NUMBERS: [&str; 11] = [
        "x",
        "y",
        "width",
        "height",
        "rotation",
        "opacity",
        "offsetx",
        "offsety",
        "parallaxx",
        "parallaxy",
        "points",
    ];
    let infinite = |value: &str| {
        value
            .split([' ', ','])
            .any(|part| part.parse::<f32>().is_ok_and(|number| !number.is_finite()))
    };
    NUMBERS
        .into_iter()
        .find(|name| element.get(name).is_some_and(infinite))
        .map_or(Ok(()), |name| Err(element.bad_value(name)))
}
