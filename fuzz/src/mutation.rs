//! Most changes to single bytes end in a syntax error. Changing a whole value gets past the parser.

/// The edges of the limits and of the number types.
const NUMBERS: &str = "0 1 2 3 -1 -2 9 31 32 33 255 256 1023 4096 16384 65536 262143 262144 \
                       1048575 1048576 -1048576 1073741824 2147483647 -2147483648 4294967295 \
                       9223372036854775807 0.5 1e-40 1e38 -1e38 1e308 nan inf null";

/// Replaces a number, or a word with another of the input. `None` leaves the turn to libFuzzer.
pub fn change_a_value(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> Option<usize> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = data.get(..size).filter(|text| !text.is_empty())?;
    let (old, new) = match random.u8(..8) {
        0..4 => {
            let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
            // Most numbers are cells, which come after a comma and would crowd out the rest.
            let tries = random.usize(1..20);
            let runs = (0..tries).filter_map(|_| random_run(text, is_numeric, &mut random));
            let old = runs.min_by_key(|run| text[..run.start].ends_with(b","))?;
            (old, random.choice(NUMBERS.split(' ').collect::<Vec<_>>())?.as_bytes())
        }
        4 => {
            let mut word = || random_run(text, u8::is_ascii_alphabetic, &mut random);
            (word()?, &text[word()?])
        }
        _ => return None,
    };
    let changed = [&text[..old.start], new, &text[old.end..]].concat();
    data.get_mut(..max_size)?.get_mut(..changed.len())?.copy_from_slice(&changed);
    Some(changed.len())
}

fn random_run(
    text: &[u8],
    belongs: fn(&u8) -> bool,
    random: &mut fastrand::Rng,
) -> Option<std::ops::Range<usize>> {
    let from = random.usize(..text.len());
    let inside = from + text[from..].iter().position(belongs)?;
    let before = text[..inside].iter().rev().take_while(|byte| belongs(byte)).count();
    let after = text[inside..].iter().take_while(|byte| belongs(byte)).count();
    Some(inside - before..inside + after)
}
