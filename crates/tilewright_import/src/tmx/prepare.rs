//! The one pass in front of `tiled`. It lifts out cell data, properties and references, mends what
//! the crate rejects or misreads, enforces the limits and keeps line numbers.

use std::path::PathBuf;

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{IVec2, UVec2};
use quick_xml::escape::escape;
use rustc_hash::FxHashMap;
use tilewright_level::{
    CellRect, Code, Diagnostic, Geometry, Located, Orientation, Properties, Source,
};

use super::{
    element::{Element, Node, Nodes},
    notes::{
        Block, CellData, Document, Encoding, InlineTileset, LayerNote, ObjectNote, Root,
        TilesetBody, TilesetUse, Xml,
    },
    properties,
    types::Types,
};
use crate::{importer::ImageUse, limits, reference::Reference};

pub(super) fn prepare<'a>(
    text: &'a str,
    file: &Source,
    root: Root,
    types: &Types,
) -> Result<Document<'a>, Diagnostic> {
    let mut nodes = Nodes::new(text, file, root.tag(), types)?;
    let first = loop {
        if let Node::Open(element) = nodes.next()? {
            break element;
        }
    };
    if first.name != root.tag() {
        let message = format!("the file holds a `{}`, not a `{}`", first.name, root.tag());
        return Err(Diagnostic::new(Code::Syntax, &first.source, message));
    }
    let document = Document {
        root,
        xml: Xml::new(first.source.clone()),
        properties: Properties::new(),
        tilesets: Vec::new(),
        layers: Vec::new(),
        objects: Vec::new(),
        layer_images: Vec::new(),
        templates: Vec::new(),
        file_properties: Vec::new(),
    };
    let mut pass = Pass {
        nodes,
        types,
        document,
        tileset: None,
        template_places: FxHashMap::default(),
        embedded_images: 0,
        cells: 0,
        chunks: limits::ChunkCount::default(),
        map_area: CellRect::default(),
    };
    pass.visit(first, "")?;
    Ok(pass.document)
}

struct Pass<'a, 't> {
    nodes: Nodes<'a>,
    types: &'t Types,
    document: Document<'a>,
    /// The tileset that the pass is inside.
    tileset: Option<InlineTileset>,
    template_places: FxHashMap<PathBuf, usize>,
    embedded_images: usize,
    cells: u64,
    chunks: limits::ChunkCount,
    /// Empty for an infinite map.
    map_area: CellRect,
}

impl<'a> Pass<'a, '_> {
    fn visit(&mut self, mut element: Element, parent: &str) -> Result<(), Diagnostic> {
        mend_values(&mut element)?;
        match (parent, element.name.as_str()) {
            ("" | "map" | "template", "tileset") if self.tileset.is_none() => {
                self.lift_tileset(element, parent)?
            }
            ("layer", "data") => self.lift_cells(&element)?,
            (_, "wangsets" | "terraintypes" | "transformations") => match &mut self.tileset {
                Some(tileset) => tileset.terrain.read(&element, &mut self.nodes)?,
                None => _ = self.nodes.finish()?,
            },
            ("tileset", "grid") => self.lift_grid(&element)?,
            (_, "image") => self.lift_image(element)?,
            ("", "map") => {
                element.set("version", "1");
                // A bad size has a fault of its own.
                self.map_area =
                    area(&element).ok().filter(|_| !element.flag("infinite")).unwrap_or_default();
                self.document.properties = self.copy(&element)?;
            }
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                let place = self.note_layer(&mut element)?;
                self.document.layers[place].properties = self.copy(&element)?;
            }
            (_, "object") => {
                let place = self.note_object(&mut element)?;
                self.document.objects[place].properties = self.copy(&element)?;
            }
            ("tileset", "tile") => {
                let value = self.copy(&element)?;
                if let (Some(tileset), Some(id)) = (&mut self.tileset, element.number("id")?) {
                    if let Some(corners) = element.get("terrain") {
                        tileset.terrain.note_tile(id, corners);
                    }
                    tileset.tiles.insert(id, Located { value, source: element.source });
                }
            }
            _ => _ = self.copy(&element)?,
        }
        Ok(())
    }

    /// Passes an element on to `tiled`, and returns its properties.
    fn copy(&mut self, element: &Element) -> Result<Properties, Diagnostic> {
        let mut properties = Properties::new();
        element.write_start(self.xml());
        if element.name == "text" {
            let words = self.nodes.finish()?;
            self.xml().text.push_str(&escape(&words));
        } else {
            while let Some(child) = self.nodes.child()? {
                if child.name == "properties" {
                    let (nodes, files) = (&mut self.nodes, &mut self.document.file_properties);
                    properties.append(
                        &mut properties::Reader { nodes, types: self.types, files }.read()?,
                    );
                } else {
                    self.visit(child, &element.name)?;
                }
            }
        }
        element.write_end(self.xml());
        Ok(properties)
    }

    fn xml(&mut self) -> &mut Xml {
        self.tileset.as_mut().map_or(&mut self.document.xml, |tileset| &mut tileset.xml)
    }

    fn lift_tileset(&mut self, mut element: Element, parent: &str) -> Result<(), Diagnostic> {
        let first_gid = element.number("firstgid")?.unwrap_or(1);
        if let Some(path) = element.get("source").filter(|_| !parent.is_empty()) {
            let body = match path {
                ":/automap-tiles.tsx" | "qrc:/automap-tiles.tsx" => {
                    TilesetBody::BuiltIn(element.source.clone())
                }
                _ => TilesetBody::External(reference(path, &element)),
            };
            self.document.tilesets.push(TilesetUse { first_gid, body });
            return self.nodes.finish().map(drop);
        }
        // The real image decides both, as in Tiled. `tiled` would allocate for every tile.
        element.set("tilecount", 0);
        element.set("columns", 0);
        // A collection needs no tile size.
        for side in ["tilewidth", "tileheight"] {
            element.set(side, element.number::<u32>(side)?.unwrap_or(0));
        }
        let xml = Xml::new(element.source.clone());
        self.tileset = Some(InlineTileset {
            xml,
            images: Vec::new(),
            properties: Properties::new(),
            grid: None,
            terrain: Default::default(),
            tiles: FxHashMap::default(),
        });
        let properties = self.copy(&element)?;
        self.document.tilesets.extend(self.tileset.take().map(|inline| TilesetUse {
            first_gid,
            body: TilesetBody::Inline(Box::new(InlineTileset { properties, ..inline })),
        }));
        Ok(())
    }

    fn lift_grid(&mut self, element: &Element) -> Result<(), Diagnostic> {
        let size = UVec2::new(
            element.number("width")?.unwrap_or(1),
            element.number("height")?.unwrap_or(1),
        );
        let isometric = element.get("orientation") == Some("isometric");
        let orientation =
            if isometric { Orientation::Isometric { rows: 1 } } else { Orientation::Orthogonal };
        if let Some(tileset) = &mut self.tileset {
            tileset.grid = Some(Geometry { orientation, ..Geometry::new(size.max(UVec2::ONE)) });
        }
        self.nodes.finish().map(drop)
    }

    fn lift_image(&mut self, mut element: Element) -> Result<(), Diagnostic> {
        let data: String = self.nodes.finish()?.split_whitespace().collect();
        let source = element.source.clone();
        let images = self
            .tileset
            .as_mut()
            .map_or(&mut self.document.layer_images, |tileset| &mut tileset.images);
        let (file, embedded) = match element.get("source").filter(|path| !path.is_empty()) {
            Some(path) => (Reference::new(path, source), None),
            None if data.is_empty() => return Ok(()),
            None => {
                let bytes = STANDARD.decode(data).map_err(|_| {
                    Diagnostic::new(Code::BadImage, &source, "the embedded image is not base64")
                })?;
                self.embedded_images += 1;
                let path = source.file.join(format!("embedded image {}", self.embedded_images));
                (Reference::found(path, source), Some(bytes.into()))
            }
        };
        let declared = element.number("width")?.zip(element.number("height")?);
        let declared_size = declared.map(UVec2::from).filter(|size| size.min_element() > 0);
        let color_key =
            element.take("trans").and_then(|color| color.parse().ok()).map(properties::color);
        element.set("source", images.len());
        element.set("width", 0);
        element.set("height", 0);
        images.push(ImageUse { file, embedded, declared_size, color_key });
        element.write_start(self.xml());
        element.write_end(self.xml());
        Ok(())
    }

    fn note_layer(&mut self, element: &mut Element) -> Result<usize, Diagnostic> {
        let area = if element.name == "layer" { area(element)? } else { CellRect::default() };
        if element.name == "layer" {
            self.chunks.start_layer();
            self.chunks.add(self.map_area, &element.source)?;
        }
        let id = element.number("id")?.filter(|&id| id != 0);
        // Before 0.15, an image layer's offset was its position.
        if element.name == "imagelayer" && element.get("offsetx").is_none() {
            for (old, new) in [("x", "offsetx"), ("y", "offsety")] {
                element
                    .take(old)
                    .filter(|_| element.get(new).is_none())
                    .into_iter()
                    .for_each(|pixels| element.set(new, pixels));
            }
        }
        element.set("id", self.document.layers.len());
        self.document.layers.push(LayerNote {
            id,
            source: element.source.clone(),
            properties: Properties::new(),
            locked: element.flag("locked"),
            area,
            data: None,
        });
        Ok(self.document.layers.len() - 1)
    }

    fn note_object(&mut self, element: &mut Element) -> Result<usize, Diagnostic> {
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
        let path = element
            .take("template")
            .filter(|_| self.document.root == Root::Map && self.tileset.is_none());
        let template = path.map(|path| {
            let (path, templates) = (reference(&path, element), &mut self.document.templates);
            *self.template_places.entry(path.path.clone()).or_insert_with(|| {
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
            properties: Properties::new(),
            source: element.source.clone(),
        });
        Ok(self.document.objects.len() - 1)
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
        self.lift_block(area, &element.source, &mut blocks)?;
        if let Some(layer) = self.document.layers.last_mut() {
            layer.data = Some(CellData { encoding, blocks });
        }
        Ok(())
    }

    /// Reads the inside of `<data>` or `<chunk>`.
    fn lift_block(
        &mut self,
        whole: CellRect,
        start: &Source,
        blocks: &mut Vec<Block<'a>>,
    ) -> Result<(), Diagnostic> {
        let mut block =
            Block { area: whole, source: start.clone(), text: "".into(), gids: Vec::new() };
        loop {
            match self.nodes.next()? {
                Node::Open(child) if child.name == "chunk" => {
                    self.lift_block(area(&child)?, &child.source, blocks)?;
                }
                Node::Open(child) => {
                    block.gids.push(child.number("gid")?.unwrap_or(0));
                    self.nodes.finish()?;
                }
                Node::Text(text, source) if block.text.is_empty() => {
                    (block.text, block.source) = (text, source)
                }
                Node::Text(text, _) => block.text.to_mut().push_str(&text),
                Node::Close => break,
            }
        }
        if block.gids.is_empty() && block.text.trim().is_empty() {
            return Ok(());
        }
        self.cells += block.area.count();
        if self.cells > limits::CELLS {
            return Err(limits::exceeded(&block.source, "the number of cells", limits::CELLS));
        }
        self.chunks.add(block.area, &block.source)?;
        blocks.push(block);
        Ok(())
    }
}

fn reference(path: &str, element: &Element) -> Reference {
    Reference::new(path, element.source.clone())
}

fn area(element: &Element) -> Result<CellRect, Diagnostic> {
    let corner = IVec2::new(element.number("x")?.unwrap_or(0), element.number("y")?.unwrap_or(0));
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

/// `tiled` takes `NaN` and `inf` for numbers, and refuses values that the editor takes for absent.
fn mend_values(element: &mut Element) -> Result<(), Diagnostic> {
    for name in ["backgroundcolor", "tintcolor", "color"] {
        if element.get(name).is_some_and(|value| !value.starts_with('#')) {
            element.take(name);
        }
    }
    if matches!(element.name.as_str(), "polygon" | "polyline") {
        let points = element
            .get("points")
            .filter(|points| !points.trim().is_empty())
            .unwrap_or("0,0")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        element.set("points", points);
    }
    const NUMBERS: [&str; 13] = [
        "parallaxoriginx",
        "parallaxoriginy",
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
