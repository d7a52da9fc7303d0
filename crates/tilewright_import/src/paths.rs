use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` by name, as the editors do, without following links.
pub fn normalize(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        match (part, clean.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = clean.pop(),
            _ => clean.push(part),
        }
    }
    clean
}

/// The file that `reference` means when `referrer` says it, with either kind of slash.
pub fn resolve(referrer: &Path, reference: &str) -> PathBuf {
    normalize(&referrer.join("..").join(reference.replace('\\', "/")))
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_against_the_referring_file() {
        for (referrer, reference, expected) in [
            ("maps/a.tmx", "../art/./t.png", "art/t.png"),
            ("maps/a.tmx", r"..\art\t.png", "art/t.png"),
            ("a.tmx", "../../t.png", "../../t.png"),
            ("/a.tmx", "../t.png", "/t.png"),
            ("maps/a.tmx", "/art/t.png", "/art/t.png"),
        ] {
            assert_eq!(resolve(referrer.as_ref(), reference), Path::new(expected));
        }
    }
}
