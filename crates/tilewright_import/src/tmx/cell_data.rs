//! Decodes a layer's cells a row at a time, so that no stream is inflated past the layer's size.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::IVec2;
use tilewright_level::{Code, Diagnostic, Source};

use super::{
    csv,
    notes::{Block, Encoding},
};

/// Calls `row` with the first cell and the raw tile ids of each row.
pub(super) fn decode(
    block: &Block,
    encoding: Encoding,
    row: impl FnMut(IVec2, &[u32]),
) -> Result<(), Diagnostic> {
    let mut rows = Rows { block, width: block.area.size().x as usize, count: 0, row };
    match encoding {
        Encoding::Elements => block.gids.chunks(rows.width.max(1)).for_each(|gids| rows.add(gids)),
        Encoding::Csv => csv(&mut rows)?,
        _ => binary(&mut rows, encoding).map_err(|error| {
            Diagnostic::new(
                Code::Syntax,
                &block.source,
                format!("the layer's data does not decode: {error}"),
            )
        })?,
    }
    if rows.count == rows.expected() {
        return Ok(());
    }
    let size = block.area.size();
    let found =
        if rows.count > rows.expected() { "more".to_owned() } else { rows.count.to_string() };
    let message = format!(
        "a size of {}x{} needs {} cells, and the data has {found}",
        size.x,
        size.y,
        rows.expected()
    );
    let at = (encoding == Encoding::Csv).then(|| odd_row(block)).flatten();
    Err(Diagnostic::new(Code::WrongCellCount, at.as_ref().unwrap_or(&block.source), message))
}

/// The line of a block's first row, if each row has a line of its own.
pub(super) fn first_row_line(block: &Block) -> Option<u32> {
    let rows = block.text.trim();
    let one_a_line =
        memchr::memchr_iter(b'\n', rows.as_bytes()).count() + 1 == block.area.size().y as usize;
    source_at(block, block.text.len() - block.text.trim_start().len()).line.filter(|_| one_a_line)
}

fn odd_row(block: &Block) -> Option<Source> {
    let cells = |line: &str| line.split(',').filter(|cell| !cell.trim().is_empty()).count();
    let odd =
        block.text.trim().lines().position(|line| cells(line) != block.area.size().x as usize)?;
    Some(block.source.at_line(first_row_line(block)? + odd as u32))
}

fn source_at(block: &Block, offset: usize) -> Source {
    let breaks = memchr::memchr_iter(b'\n', &block.text.as_bytes()[..offset]).count();
    block.source.at_line(block.source.line.unwrap_or(1) + breaks as u32)
}

struct Rows<'a, F> {
    block: &'a Block<'a>,
    width: usize,
    count: usize,
    row: F,
}

impl<F: FnMut(IVec2, &[u32])> Rows<'_, F> {
    fn expected(&self) -> usize {
        self.width * self.block.area.size().y as usize
    }

    fn add(&mut self, gids: &[u32]) {
        if self.count < self.expected() {
            (self.row)(self.block.area.min + IVec2::new(0, (self.count / self.width) as i32), gids);
        }
        self.count += gids.len();
    }
}

fn csv(rows: &mut Rows<impl FnMut(IVec2, &[u32])>) -> Result<(), Diagnostic> {
    let (block, width, mut gids) = (rows.block, rows.width.max(1), Vec::new());
    let read = csv::read_ids(&block.text, |more| {
        gids.extend_from_slice(more);
        let whole = gids.len() / width * width;
        gids[..whole].chunks(width).for_each(|row| rows.add(row));
        gids.drain(..whole);
    });
    read.map(|()| rows.add(&gids)).map_err(|offset| {
        let message = "the layer's data holds something that is not a tile id";
        Diagnostic::new(Code::Syntax, &source_at(block, offset), message)
    })
}

fn binary(rows: &mut Rows<impl FnMut(IVec2, &[u32])>, encoding: Encoding) -> io::Result<()> {
    let text = rows.block.text.trim();
    let packed = STANDARD
        .decode(text)
        .or_else(|_| STANDARD.decode(text.split_whitespace().collect::<String>()))
        .map_err(io::Error::other)?;
    let packed = packed.as_slice();
    let mut stream: Box<dyn Read> = match encoding {
        Encoding::Gzip => Box::new(flate2::bufread::GzDecoder::new(packed)),
        Encoding::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Encoding::Zstd => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
        }
        _ => Box::new(packed),
    };
    let (mut bytes, mut gids) = (Vec::new(), Vec::new());
    while rows.count <= rows.expected() {
        bytes.clear();
        if stream.by_ref().take(rows.width.max(1) as u64 * 4).read_to_end(&mut bytes)? == 0 {
            break;
        }
        let (whole, stray) = bytes.as_chunks();
        if !stray.is_empty() {
            return Err(io::Error::other("it ends within a cell"));
        }
        gids.clear();
        gids.extend(whole.iter().map(|&gid| u32::from_le_bytes(gid)));
        rows.add(&gids);
    }
    Ok(())
}
