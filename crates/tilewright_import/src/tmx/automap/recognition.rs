//! Tells a rule map from a level, before the files that it names are read.

use tilewright_level::{Diagnostic, RuleLayer, Source};

use crate::tmx::{element::Nodes, types::Types};

/// A broken file counts if it has the names anywhere, so that a rule map stays one meanwhile.
pub(crate) fn is_rule_map(text: &str) -> bool {
    let has_both = |names: Vec<String>| RuleLayer::has_both_sides(names.iter().map(String::as_str));
    quotes_both_sides(text.as_bytes()) && layer_names(text).ok().is_none_or(has_both)
}

/// Spares nearly all levels a second parse.
fn quotes_both_sides(content: &[u8]) -> bool {
    const LONGEST_INDEX: usize = 256;
    // Underscores are rare in a level, where quotes are not.
    let heads = || {
        memchr::memchr_iter(b'_', content).filter_map(|end| {
            let before = &content[end.saturating_sub(LONGEST_INDEX)..end];
            Some(&before[memchr::memrchr2(b'"', b'\'', before)? + 1..])
        })
    };
    [&b"input"[..], b"output"].into_iter().all(|kind| {
        heads().any(|head| {
            head.get(..kind.len()).is_some_and(|start| start.eq_ignore_ascii_case(kind))
        })
    })
}

/// Those of the tile and object layers, also in groups.
fn layer_names(text: &str) -> Result<Vec<String>, Diagnostic> {
    let mut nodes = Nodes::new(text, &Source::file(""), "map", &Types::default())?;
    let (mut names, mut open) = (Vec::new(), usize::from(nodes.child()?.is_some()));
    while open > 0 {
        match nodes.child()? {
            Some(group) if group.name == "group" => open += 1,
            Some(mut element) => {
                if matches!(element.name.as_str(), "layer" | "objectgroup") {
                    names.extend(element.take("name"));
                }
                nodes.finish()?;
            }
            None => open -= 1,
        }
    }
    Ok(names)
}
