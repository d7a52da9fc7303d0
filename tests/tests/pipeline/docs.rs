//! The manual's links and examples.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tilewright_tests::{check, example_levels, files_of, sketch_tmx, summary};

fn pages() -> Vec<(PathBuf, String)> {
    let root = example_levels().with_file_name("");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let all = docs.chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));
    let pages = all.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.map(|page| (page.clone(), fs::read_to_string(page).unwrap())).collect()
}

/// The text of each block whose language starts so.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter(move |block| block.starts_with(language))
        .map(|block| block.split_once('\n').unwrap().1)
}

/// As GitHub makes them of headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|symbol: char| !symbol.is_alphanumeric() && !"-_".contains(symbol), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for (page, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads =
                target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.into()));
            assert!(leads, "{link} in {page:?}");
        }
    }
}

#[test]
fn all_rust_is_among_the_doctests() {
    for (page, text) in pages().iter().filter(|(_, text)| blocks(text, "rust").next().is_some()) {
        let name = format!("/{}\")", page.file_name().unwrap().display());
        assert!(include_str!("../../src/lib.rs").contains(&name), "add {page:?} to `Docs`");
        assert_eq!(blocks(text, "rust,ignore").count(), 0, "{page:?}");
    }
}

#[test]
fn all_toml_is_a_valid_configuration() {
    let pages = pages();
    let all = Vec::from_iter(pages.iter().flat_map(|(_, text)| blocks(text, "toml")));
    assert!(!all.is_empty());
    for toml in all {
        let read = check(files_of(&sketch_tmx(&["a"])).with("tilewright.toml", toml), "level.tmx");
        assert!(summary(&read).iter().all(|fault| !fault.starts_with("bad-config")), "{toml}");
    }
}
