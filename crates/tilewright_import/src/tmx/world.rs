//! `.world` files. `tiled`'s reader refuses patterns without offsets, and panics on some names.

use std::path::Path;

use glam::{DVec2, I64Vec2, IVec2};
use serde::Deserialize;
use serde_json::value::RawValue;
use tilewright_level::{Code, Diagnostic, Source};

use crate::{Files, json::parse, limits, reference::Reference, text::Lines};

/// Of a compiled pattern. Matching takes time in proportion to it.
const REGEX_BYTES: usize = 1 << 16;

/// A map of a world.
pub(super) struct Entry {
    pub path: Reference,
    /// The path as the world spells it.
    pub id: String,
    pub position: IVec2,
    /// As far as the world knows.
    pub size: IVec2,
}

#[derive(Deserialize)]
struct World<'a> {
    #[serde(borrow, default)]
    maps: Vec<&'a RawValue>,
    #[serde(default)]
    patterns: Vec<&'a RawValue>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    file_name: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<i32>,
    multiplier_y: Option<i32>,
    offset_x: i32,
    offset_y: i32,
    map_width: Option<i32>,
    map_height: Option<i32>,
}

pub(super) async fn entries(
    files: &mut impl Files,
    text: &str,
    file: &Source,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut lines = Lines::new(text, file);
    let world: World = parse(text, &mut lines)?;
    let entry = |id: &str, source, position, size| Entry {
        path: Reference::new(id, source),
        id: id.to_owned(),
        position,
        size,
    };
    if world.patterns.len() > limits::WORLD_PATTERNS {
        return Err(limits::exceeded(file, "the number of patterns", limits::WORLD_PATTERNS));
    }
    let refuse_too_many = |maps: usize| match maps > limits::WORLD_MAPS {
        true => Err(limits::exceeded(file, "the number of maps", limits::WORLD_MAPS)),
        false => Ok(()),
    };
    refuse_too_many(world.maps.len())?;
    let mut entries = Vec::new();
    for raw in world.maps {
        let map: Listed = parse(raw.get(), &mut lines)?;
        entries.push(entry(
            &map.file_name,
            lines.of(raw.get()),
            DVec2::new(map.x, map.y).as_ivec2(),
            DVec2::new(map.width, map.height).as_ivec2(),
        ));
    }
    for raw in world.patterns {
        let (pattern, source): (Pattern, _) = (parse(raw.get(), &mut lines)?, lines.of(raw.get()));
        let names =
            files.list(file.file.parent().unwrap_or(Path::new(""))).await.map_err(|error| {
                Diagnostic::new(
                    Code::UnreadableFile,
                    &source,
                    format!("the pattern needs the names in the world's folder: {error}"),
                )
            })?;
        let mut names: Vec<_> = names.iter().filter_map(|name| name.to_str()).collect();
        names.sort_unstable();
        let regex = regex_lite::RegexBuilder::new(&pattern.regexp)
            .size_limit(REGEX_BYTES)
            .build()
            .ok()
            .filter(|regex| regex.captures_len() == 3)
            .ok_or_else(|| {
                Diagnostic::new(
                    Code::Syntax,
                    &source,
                    format!("`{}` is not a regular expression with two groups", pattern.regexp),
                )
            })?;
        let step = IVec2::new(pattern.multiplier_x.unwrap_or(1), pattern.multiplier_y.unwrap_or(1));
        let size = IVec2::new(
            pattern.map_width.unwrap_or(step.x.saturating_abs()),
            pattern.map_height.unwrap_or(step.y.saturating_abs()),
        );
        for (name, groups) in
            names.into_iter().filter_map(|name| Some((name, regex.captures(name)?)))
        {
            // As in Tiled, a group that is not a number counts as 0.
            let number = |group| {
                groups
                    .get(group)
                    .and_then(|digits| digits.as_str().parse::<i32>().ok())
                    .map_or(0, i64::from)
            };
            let position = I64Vec2::new(number(1), number(2)) * step.as_i64vec2()
                + IVec2::new(pattern.offset_x, pattern.offset_y).as_i64vec2();
            let position = position.try_into().map_err(|_| {
                limits::exceeded(&source, &format!("the position of `{name}`"), i32::MAX)
            })?;
            entries.push(entry(name, source.clone(), position, size));
        }
        refuse_too_many(entries.len())?;
    }
    if entries.is_empty() {
        return Err(Diagnostic::new(
            Code::MissingFile,
            file,
            "the world lists no map, and no file beside it matches a pattern",
        ));
    }
    Ok(entries)
}
