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
    let path = PathBuf::from(reference.replace('\\', "/"));
    normalize(&if is_anchored(reference) { path } else { referrer.join("..").join(path) })
}

/// Whether a reference starts at a root or a drive, on any system.
pub(crate) fn is_anchored(reference: &str) -> bool {
    match reference.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        other => matches!(other, [b'/' | b'\\', ..]),
    }
}

/// Whether a path has one of some extensions, in any letter case.
pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|own| wanted.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

/// A file's name without its extension.
pub(crate) fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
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
            ("maps/a.tmx", r"C:\art\t.png", "C:/art/t.png"),
        ] {
            assert_eq!(resolve(referrer.as_ref(), reference), Path::new(expected));
        }
    }
}
