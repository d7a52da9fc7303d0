//! Waves as a designer writes them: lines of text, or the fields of a class or an entity.

use std::{ops::RangeInclusive, time::Duration};

use tilewright_level::{PlainProperties, Properties, Value, nearest};

use super::Wave;

const KEYS: [&str; 6] = ["kind", "count", "interval", "delay", "speed", "forks"];
const COUNTS: RangeInclusive<f64> = 0.0..=1e6;
const SECONDS: RangeInclusive<f64> = 0.0..=1e6;
const SPEEDS: RangeInclusive<f64> = 0.001..=1000.0;

/// Whether an object of the class `wave` is meant as enemies wherever it lies, and not as water.
pub(crate) fn names_enemies(properties: &Properties) -> bool {
    ["kind", "count"].iter().any(|key| properties.plain(key).is_some())
}

/// The waves in the `waves` property of a level or an object. A number there is the game's own.
pub(crate) fn of_owner(properties: &Properties, problems: &mut Vec<String>) -> Vec<Wave> {
    let items = match properties.plain("waves") {
        Some(Value::List(items)) => items.as_slice(),
        single => single.map(std::slice::from_ref).unwrap_or_default(),
    };
    let mut read = Vec::new();
    for item in items {
        match item {
            Value::String(text) => {
                let lines = text.split(['\n', '\r', ';']).map(without_comment);
                read.extend(lines.filter(|line| !line.is_empty()).map(of_line));
            }
            Value::Class { members, .. } => read.push(of_fields(members)),
            _ => {}
        }
    }
    let keep = |(number, wave): (usize, Result<Wave, String>)| {
        wave.map_err(|cause| problems.push(format!("wave {number}: {cause}"))).ok()
    };
    (1..).zip(read).filter_map(keep).collect()
}

fn without_comment(line: &str) -> &str {
    let starts_word =
        |&(at, _): &(usize, _)| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    line[..line.match_indices('#').find(starts_word).map_or(line.len(), |(at, _)| at)].trim()
}

/// Other fields are the game's own, unless they are a key with its letters out of order.
pub(crate) fn of_fields(fields: &Properties) -> Result<Wave, String> {
    let mut wave = Wave::default();
    for key in KEYS {
        let text = match fields.plain(key) {
            None => match fields.keys().find(|name| is_shuffled(name, key)) {
                Some(name) => return Err(format!("a wave has no `{name}`; did you mean `{key}`?")),
                None => continue,
            },
            Some(Value::String(text) | Value::Enum { member: text, .. }) => text.clone(),
            Some(Value::Int(number)) => number.to_string(),
            Some(Value::Float(number)) => number.to_string(),
            Some(_) => return Err(format!("`{key}` has to be text or a number")),
        };
        set(&mut wave, key, text.trim())?;
    }
    Ok(wave)
}

fn is_shuffled(name: &str, key: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters = word.to_lowercase().into_bytes();
        letters.sort_unstable();
        letters
    };
    !name.eq_ignore_ascii_case(key) && sorted(name) == sorted(key)
}

/// Reads `kind=goblin count=10 interval=0.5`. A value runs up to the word before the next `=`.
fn of_line(line: &str) -> Result<Wave, String> {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    let malformed = || format!("`{line}` has to be like `kind=goblin count=10 interval=0.5`");
    let (mut wave, mut seen) = (Wave::default(), Vec::new());
    let (mut key, mut rest) = line.split_once(['=', ':']).ok_or_else(malformed)?;
    loop {
        let (value, more) = match rest.split_once(['=', ':']) {
            Some((both, more)) => {
                let (value, next) = both.trim_end().rsplit_once(is_gap).ok_or_else(malformed)?;
                (value, Some((next, more)))
            }
            None => (rest, None),
        };
        let name = key.trim().to_lowercase();
        let lacks_its_sign = |word: &str| KEYS.iter().any(|key| key.eq_ignore_ascii_case(word));
        if name.contains(is_gap) || value.trim_start().split(is_gap).skip(1).any(lacks_its_sign) {
            return Err(malformed());
        }
        if seen.contains(&name) {
            return Err(format!("`{name}` is there twice; put each wave on a line of its own"));
        }
        set(&mut wave, &name, value.trim_matches(is_gap).trim_matches(['"', '\'']))?;
        seen.push(name);
        let Some(more) = more else { return Ok(wave) };
        (key, rest) = more;
    }
}

fn set(wave: &mut Wave, key: &str, text: &str) -> Result<(), String> {
    let number = |range: RangeInclusive<f64>, what: &str, fits: fn(f64) -> bool| {
        let number = text.parse().ok().filter(|&number| range.contains(&number) && fits(number));
        number.ok_or_else(|| {
            format!(
                "`{key}` has to be {what} from {} to {}, and is `{text}`",
                range.start(),
                range.end()
            )
        })
    };
    // Whole microseconds, so that ten intervals of 0.1 are a second.
    let seconds = || {
        let seconds: Result<f64, _> = number(SECONDS, "a number of seconds", |_| true);
        seconds.map(|seconds| Duration::from_micros((seconds * 1e6).round() as u64))
    };
    match key {
        "kind" => text.clone_into(&mut wave.kind),
        "count" => {
            wave.count = number(COUNTS, "a whole number", |count| count.fract() == 0.0)? as u32
        }
        "interval" => wave.interval = seconds()?,
        "delay" => wave.delay = seconds()?,
        "speed" => wave.speed = number(SPEEDS, "a number", |_| true)? as f32,
        "forks" => wave.forks = Some(text.parse()?),
        _ => {
            return Err(match nearest(key, KEYS) {
                Some(meant) => format!("a wave has no `{key}`; did you mean `{meant}`?"),
                None => format!("a wave has no `{key}`, only `{}`", KEYS.join("`, `")),
            });
        }
    }
    Ok(())
}
