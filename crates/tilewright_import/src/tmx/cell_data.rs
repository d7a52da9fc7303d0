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

/// No branch depends on the text, since ids of one and of two digits alternate at random.
fn csv(rows: &mut Rows<impl FnMut(IVec2, &[u32])>) -> Result<(), Diagnostic> {
    const PIECE: usize = 4096;
    let (block, width) = (rows.block, rows.width.max(1));
    let is_stray =
        |&byte: &u8| !(byte.is_ascii_digit() | (byte == b',') | byte.is_ascii_whitespace());
    let (mut gids, mut read) = (Vec::new(), [0; PIECE]);
    let (mut number, mut was_digit, mut all_bits) = (0u64, false, 0);
    for piece in block.text.as_bytes().chunks(PIECE).chain([&b","[..]]) {
        let mut count = 0;
        for &byte in piece {
            let is_digit = byte >= b'0';
            read[count % PIECE] = number as u32;
            count += usize::from(was_digit & !is_digit);
            let longer = number.wrapping_mul(10).wrapping_add(u64::from(byte & 0xf));
            number = std::hint::select_unpredictable(is_digit, longer, 0);
            (was_digit, all_bits) = (is_digit, all_bits | number);
        }
        if all_bits > u32::MAX.into() || piece.iter().fold(false, |any, byte| any | is_stray(byte))
        {
            return Err(not_an_id(block));
        }
        gids.extend_from_slice(&read[..count]);
        let whole = gids.len() / width * width;
        gids[..whole].chunks(width).for_each(|row| rows.add(row));
        gids.drain(..whole);
    }
    rows.add(&gids);
    Ok(())
}

fn not_an_id(block: &Block) -> Diagnostic {
    let is_id =
        |word: &str| word.is_empty() || (!word.starts_with('+') && word.parse::<u32>().is_ok());
    let words = block.text.split(|letter: char| letter == ',' || letter.is_ascii_whitespace());
    let offset = words.take_while(|word| is_id(word)).map(|word| word.len() + 1).sum::<usize>();
    let source = source_at(block, offset.min(block.text.len()));
    Diagnostic::new(Code::Syntax, &source, "the layer's data holds something that is not a tile id")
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
