//! `rules.txt`.

use regex_lite::{Regex, RegexBuilder};
use tilewright_level::{Code, Diagnostic, Source};

use super::bad_rules;
use crate::{
    Files, config::AutoMapping, importer::Importer, limits, paths::has_extension,
    reference::Reference, text, tmx::types::Types,
};

/// The rule maps for a map, in order.
pub(super) async fn rule_maps_of(
    importer: &mut Importer<'_, impl Files>,
    map: &Source,
    types: &Types,
) -> Result<Vec<Reference>, Diagnostic> {
    let first = match importer.automap().clone() {
        AutoMapping::In(path) => Some(path),
        _ => {
            let beside = Reference::new("rules.txt", map.clone());
            match importer.read("list of rules", &beside).await {
                Err(fault) if fault.code == Code::MissingFile => types.automapping_rules.clone(),
                _ => Some(beside),
            }
        }
    };
    let name = map.file.file_name().unwrap_or_default().to_string_lossy();
    // What is still to be read, last first, each with the lists that led to it.
    let mut pending = Vec::from_iter(first.map(|path| (path, Vec::new())));
    let (mut found, mut entries, mut list_bytes) = (Vec::new(), 0, 0);
    while let Some((path, mut within)) = pending.pop() {
        entries += 1;
        if entries > limits::RULE_FILES {
            return Err(limits::exceeded(
                &path.source,
                "the number of rule files",
                limits::RULE_FILES,
            ));
        }
        if path.path == *map.file {
            return Err(bad_rules(&path.source, "this is the map itself, and not a rule map"));
        }
        if within.contains(&path.path) {
            return Err(bad_rules(&path.source, format!("`{}` lists itself", path.display())));
        }
        if !has_extension(&path, &["txt"]) {
            found.push(path);
            continue;
        }
        let bytes = importer.read("list of rules", &path).await?;
        let file = Source::file(&path.path);
        list_bytes += bytes.len();
        if list_bytes > limits::RULE_LIST_BYTES {
            return Err(limits::exceeded(&file, "the size of the lists of rules", "1 MiB"));
        }
        let listed = listed_for(&name, &text::decode(&bytes, &file)?, &file);
        within.push(path.path);
        pending.extend(listed.into_iter().rev().map(|path| (path, within.clone())));
    }
    Ok(found)
}

fn listed_for(map_name: &str, text: &str, file: &Source) -> Vec<Reference> {
    let (mut listed, mut applies) = (Vec::new(), true);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(filter) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            applies = wildcard(filter).is_some_and(|filter| filter.is_match(map_name));
        } else if applies && !line.is_empty() && !line.starts_with('#') && !line.starts_with("//") {
            listed.push(Reference::new(line, file.at_line(number)));
        }
    }
    listed
}

fn wildcard(filter: &str) -> Option<Regex> {
    let pattern = regex_lite::escape(filter).replace(r"\*", ".*").replace(r"\?", ".");
    RegexBuilder::new(&format!("^{pattern}$")).case_insensitive(true).build().ok()
}
