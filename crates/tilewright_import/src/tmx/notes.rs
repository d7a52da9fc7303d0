//! What the preparation pass learns about a file and `tiled` would lose.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use tilewright_level::{CellRect, Geometry, Located, Properties, Source};

use super::terrain::TerrainNotes;
use crate::{importer::ImageUse, reference::Reference};

/// The kinds of XML file that Tiled writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Map,
    Tileset,
    Template,
}

impl Root {
    pub(super) fn tag(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Tileset => "tileset",
            Self::Template => "template",
        }
    }
}

/// A prepared file.
///
/// In its XML, the `id` of a layer or object, the `source` of an image and the `template` of an
/// object are places in the lists here, which is how `tiled`'s results find their notes again.
pub(super) struct Document<'a> {
    pub root: Root,
    pub xml: Xml,
    pub properties: Properties,
    pub tilesets: Vec<TilesetUse>,
    pub layers: Vec<LayerNote<'a>>,
    pub objects: Vec<ObjectNote>,
    pub layer_images: Vec<ImageUse>,
    pub templates: Vec<Reference>,
    pub file_properties: Vec<Reference>,
}

/// XML that `tiled` reads correctly, and the way back from it to the file's lines.
pub(super) struct Xml {
    pub text: String,
    pub root: Source,
    /// Where each element starts in `text`, and its line in the file.
    pub origins: Vec<(usize, Option<u32>)>,
}

impl Xml {
    pub(super) fn new(root: Source) -> Self {
        Self { text: String::new(), root, origins: Vec::new() }
    }

    /// The last element that starts before `offset`.
    pub(super) fn source_before(&self, offset: usize) -> Source {
        let started = &self.origins[..self.origins.partition_point(|&(start, _)| start < offset)];
        Source { line: started.last().and_then(|&(_, line)| line), ..self.root.clone() }
    }
}

/// A `<tileset>` element. A tileset file has one, which is inline.
pub(super) struct TilesetUse {
    pub first_gid: u32,
    pub body: TilesetBody,
}

pub(super) enum TilesetBody {
    External(Reference),
    /// The tiles for AutoMapping rules that are built into the editor.
    BuiltIn(Source),
    Inline(Box<InlineTileset>),
}

/// A tileset as a document of its own: inside a map, `tiled` hides the cause of its faults.
pub(super) struct InlineTileset {
    pub xml: Xml,
    pub images: Vec<ImageUse>,
    pub properties: Properties,
    pub grid: Option<Geometry>,
    pub terrain: TerrainNotes,
    pub tiles: FxHashMap<u32, Located<Properties>>,
}

pub(super) struct LayerNote<'a> {
    pub id: Option<u32>,
    pub source: Source,
    pub properties: Properties,
    pub locked: bool,
    pub area: CellRect,
    pub data: Option<CellData<'a>>,
}

pub(super) struct ObjectNote {
    pub id: Option<u32>,
    pub gid: Option<u32>,
    pub template: Option<usize>,
    pub properties: Properties,
    pub source: Source,
}

/// A layer's cells, not yet decoded.
pub(super) struct CellData<'a> {
    pub encoding: Encoding,
    /// One for a finite layer, or an infinite layer's chunks.
    pub blocks: Vec<Block<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Elements,
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstd,
}

pub(super) struct Block<'a> {
    pub area: CellRect,
    /// Where `text` starts.
    pub source: Source,
    pub text: Cow<'a, str>,
    /// From `<tile>` elements.
    pub gids: Vec<u32>,
}
