//! The tile ids in a layer's CSV. Ids of one and of two digits alternate at random, so nothing here
//! branches on a short id, and the compiler can work on many bytes at once.

const PIECE: usize = 2048;
/// An id of more digits than this is read on its own.
const SHORT: usize = 4;
/// Marks beside the value of the last four digits.
const IS_LONG: u16 = 1 << 14;
const IS_END: u16 = 1 << 15;

/// Calls `take` with some ids at a time. The error is the place of what is not an id.
pub(super) fn read_ids(text: &str, mut take: impl FnMut(&[u32])) -> Result<(), usize> {
    let bytes = text.as_bytes();
    // A piece, with the bytes before and after it.
    let mut window = [b','; SHORT + PIECE + 1];
    let (mut values, mut ends, mut ids) = ([0; PIECE], [0u32; PIECE], Vec::new());
    for (piece, start) in bytes.chunks(PIECE).zip((0..).step_by(PIECE)) {
        if piece.iter().fold(false, |any, &byte| any | !(byte.is_ascii_digit() | is_gap(byte))) {
            return Err(first_fault(text));
        }
        window.copy_within(PIECE..PIECE + SHORT, 0);
        window[SHORT..][..piece.len()].copy_from_slice(piece);
        window[SHORT + piece.len()] = bytes.get(start + PIECE).copied().unwrap_or(b',');
        for (at, value) in values[..piece.len()].iter_mut().enumerate() {
            *value = value_at(std::array::from_fn(|back| window[at + back]));
        }
        let mut count = 0;
        for (at, &value) in (0..).zip(&values[..piece.len()]) {
            ends[count % PIECE] = at << 16 | u32::from(value);
            count += usize::from(value >= IS_END);
        }
        ids.clear();
        ids.extend(ends[..count].iter().map(|end| end % u32::from(IS_LONG)));
        let is_long = |end: u32| end & u32::from(IS_LONG) != 0;
        if is_long(ends[..count].iter().fold(0, |all, end| all | end)) {
            for (id, end) in ids.iter_mut().zip(ends).filter(|&(_, end)| is_long(end)) {
                let before = &bytes[..=start + (end >> 16) as usize];
                *id = id_at_the_end(before).ok_or_else(|| first_fault(text))?;
            }
        }
        take(&ids);
    }
    Ok(())
}

#[inline]
fn is_gap(byte: u8) -> bool {
    (byte == b',') | byte.is_ascii_whitespace()
}

/// Of the digits up to the last byte but one.
#[inline]
fn value_at([fifth, fourth, third, second, first, next]: [u8; SHORT + 2]) -> u16 {
    let only_if = |byte: u8, value: u16| value & u16::from(byte >= b'0').wrapping_neg();
    let digit =
        |byte: u8, worth: u16, higher: u16| only_if(byte, u16::from(byte & 0xf) * worth + higher);
    let higher = digit(second, 10, digit(third, 100, digit(fourth, 1000, only_if(fifth, IS_LONG))));
    digit(first, 1, higher | (IS_END ^ only_if(next, IS_END)))
}

fn id_at_the_end(bytes: &[u8]) -> Option<u32> {
    let digits = bytes.rsplit(|byte| !byte.is_ascii_digit()).next()?;
    digits
        .iter()
        .try_fold(0u32, |id, digit| id.checked_mul(10)?.checked_add(u32::from(digit - b'0')))
}

fn first_fault(text: &str) -> usize {
    let is_id = |word: &&[u8]| word.iter().all(u8::is_ascii_digit) && id_at_the_end(word).is_some();
    let words = text.as_bytes().split(|&byte| is_gap(byte));
    words.take_while(is_id).map(|word| word.len() + 1).sum::<usize>().min(text.len())
}
