//! Decodes a layer's cells a row at a time, so that no stream is inflated past the layer's size.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::IVec2;
use tilewright_level::{Code, Diagnostic, Source};

use super::notes::{Block, Encoding};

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
    let block = rows.block;
    let bytes = block.text.as_bytes();
    let fault = |offset| {
        Diagnostic::new(
            Code::Syntax,
            &source_at(block, offset),
            "the layer's data holds something that is not a tile id",
        )
    };
    let mut gids = Vec::with_capacity(rows.width);
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        offset += 1;
        if !byte.is_ascii_digit() {
            if byte == b',' || byte.is_ascii_whitespace() {
                continue;
            }
            return Err(fault(offset - 1));
        }
        let mut gid = u64::from(byte - b'0');
        while let Some(digit @ b'0'..=b'9') = bytes.get(offset) {
            gid = gid.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
            offset += 1;
        }
        offset += usize::from(bytes.get(offset) == Some(&b','));
        gids.push(u32::try_from(gid).map_err(|_| fault(offset - 1))?);
        if gids.len() == rows.width {
            rows.add(&gids);
            gids.clear();
        }
    }
    rows.add(&gids);
    Ok(())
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
