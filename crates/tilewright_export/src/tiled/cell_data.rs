//! A layer's `<data>`, in any of Tiled's encodings.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, bufread};
use glam::IVec2;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tilewright_level::{CellRect, Grid};

use super::element::Element;

/// The side of an infinite map's chunks.
const CHUNK: i32 = 16;

/// The most cells in a layer that is written, which takes some bytes for each.
const MOST_CELLS: u64 = 1 << 26;

/// Tiled's numbers for a layer's tiles, flips included.
pub(super) struct Gids {
    pub grid: Grid<u32>,
    /// The cells to write, or in an infinite map `None`.
    pub area: Option<CellRect>,
}

/// A layer's `encoding` and `compression`, as its file spells them.
#[derive(Clone, Copy)]
pub(super) struct Encoding<'a>(pub &'a str, pub &'a str);

impl Encoding<'_> {
    pub(super) const CSV: Self = Self("csv", "");

    pub(super) fn data(self, Gids { grid: gids, area }: &Gids) -> io::Result<Element> {
        let data =
            Element::new("data").unless("", "encoding", self.0).unless("", "compression", self.1);
        if let Some(area) = *area {
            return self.fill(data, gids, area);
        }
        let mut chunks: Vec<_> =
            gids.blocks().flat_map(|block| block.in_blocks_of(CHUNK).cells()).collect();
        chunks.sort_unstable_by_key(|chunk| (chunk.y, chunk.x));
        let blocks =
            chunks.into_iter().map(|chunk| CellRect::new(chunk * CHUNK, IVec2::splat(CHUNK)));
        let chunks = blocks.filter(|&block| !gids.within(block).is_empty()).map(|block| {
            let chunk = Element::new("chunk").with("x", block.min.x).with("y", block.min.y);
            self.fill(chunk.with("width", CHUNK).with("height", CHUNK), gids, block)
        });
        Ok(data.holding(chunks.collect::<io::Result<Vec<_>>>()?))
    }

    fn fill(self, mut element: Element, gids: &Grid<u32>, block: CellRect) -> io::Result<Element> {
        if block.count() > MOST_CELLS {
            return Err(io::Error::other(format!(
                "a layer is past the limit of {MOST_CELLS} cells"
            )));
        }
        let width = block.size().x.max(1) as usize;
        let all = gids.read_block(block);
        match self.0 {
            "" => element
                .children
                .extend(all.into_iter().map(|gid| Element::new("tile").unless(0, "gid", gid))),
            "base64" => element.text = Some(STANDARD.encode(self.packed(&all)?)),
            _ => {
                // A list in JSON, without its brackets.
                let row = |row: &[u32]| Ok(serde_json::to_string(row)?.replace(['[', ']'], ""));
                element.text =
                    Some(all.chunks(width).map(row).collect::<io::Result<Vec<_>>>()?.join(",\n"));
            }
        }
        Ok(element)
    }

    fn packed(self, gids: &[u32]) -> io::Result<Vec<u8>> {
        let bytes: Vec<_> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
        let mut packed = Vec::new();
        match self.1 {
            "gzip" => bufread::GzEncoder::new(&bytes[..], Compression::default())
                .read_to_end(&mut packed)?,
            "zlib" => bufread::ZlibEncoder::new(&bytes[..], Compression::default())
                .read_to_end(&mut packed)?,
            "zstd" => return Ok(compress_to_vec(&bytes[..], CompressionLevel::Fastest)),
            _ => return Ok(bytes),
        };
        Ok(packed)
    }
}
