use tilewright_level::Code;

const MANUAL: &str = include_str!("../manual.md");
const FIX: &str = "Fix: ";

/// The manual's page on one code.
#[derive(Clone, Copy, Debug)]
pub struct Page(&'static str);

impl Page {
    /// Every code has one.
    pub fn of(code: Code) -> Self {
        let mut pages = MANUAL.split("\n## ").filter_map(|page| page.split_once('\n'));
        Self(pages.find(|(name, _)| name.trim() == code.name()).map_or("", |(_, text)| text.trim()))
    }

    /// All of it, in Markdown.
    pub fn text(self) -> &'static str {
        self.0
    }

    /// Its first line, which says what is found.
    pub fn summary(self) -> &'static str {
        self.0.lines().next().unwrap_or_default()
    }

    /// How such a fault is usually mended.
    pub fn fix(self) -> String {
        let fix = self.0.lines().find_map(|line| line.strip_prefix(FIX));
        fix.unwrap_or_default().trim_end().trim_end_matches('.').to_owned()
    }
}
