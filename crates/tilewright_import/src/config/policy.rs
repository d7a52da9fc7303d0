//! `[check]`: which faults matter, and where.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use tilewright_level::{Code, Located, Role, Severity, nearest};

use super::requirement::Requirement;
use crate::normalize;

/// What `tilewright.toml` says about checking.
#[derive(Debug, Default)]
pub struct Policy {
    /// The team's own rules.
    pub requirements: Vec<Located<Requirement>>,
    pub(super) table: CheckTable,
    /// The file's folder, and the one that relative paths start from.
    pub(super) folders: [PathBuf; 2],
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CheckTable {
    allow: Vec<Codes>,
    warn: Vec<Codes>,
    deny: Vec<Codes>,
    roles: Vec<Role>,
    #[serde(rename = "override")]
    overrides: Vec<Override>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    paths: Patterns,
    #[serde(default)]
    allow: Vec<Codes>,
    #[serde(default)]
    warn: Vec<Codes>,
    #[serde(default)]
    deny: Vec<Codes>,
}

/// One code, or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Codes(Option<Code>);

impl TryFrom<String> for Codes {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name == "all" { Ok(Self(None)) } else { name.parse().map(Some).map(Self) }
    }
}

/// Patterns as in `.gitignore`: one without a `/` matches at any depth, and a folder stands for all
/// that is in it. The last that matches decides, and one that starts with `!` excludes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns {
    globs: GlobSet,
    /// For each of them.
    excludes: Vec<bool>,
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let (mut set, mut excludes) = (GlobSetBuilder::new(), Vec::new());
        for pattern in patterns.iter().map(|pattern| pattern.replace('\\', "/")) {
            excludes.extend([pattern.starts_with('!'); 2]);
            let pattern = pattern.strip_prefix('!').unwrap_or(&pattern).trim_end_matches('/');
            let pattern = if matches!(pattern, "" | ".") { "*" } else { pattern };
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            for inside in ["", "/**"] {
                let glob = format!("{depth}{pattern}{inside}");
                set.add(
                    GlobBuilder::new(&glob)
                        .literal_separator(true)
                        .case_insensitive(true)
                        .build()?,
                );
            }
        }
        Ok(Self { globs: set.build()?, excludes })
    }
}

impl Patterns {
    /// Whether one of them matches a name or a relative path.
    pub fn match_name(&self, name: impl AsRef<Path>) -> bool {
        self.globs.matches(name).last().is_some_and(|&last| !self.excludes[last])
    }
}

impl Policy {
    /// How much a fault matters if it lies in any of these files, or `None` if it is allowed. Later
    /// overrides win, and in one table a code wins over `all`.
    pub fn severity(&self, code: Code, files: &[&Path]) -> Option<Severity> {
        let CheckTable { allow, warn, deny, overrides, .. } = &self.table;
        let overrides = overrides.iter().rev();
        let overrides =
            overrides.filter(|table| files.iter().any(|file| self.covers(&table.paths, file)));
        let tables = overrides.map(|table| [&table.deny, &table.warn, &table.allow]);
        let verdict = |lists: [&Vec<Codes>; 3]| {
            let verdicts =
                || lists.iter().zip([Some(Severity::Error), Some(Severity::Warning), None]);
            let naming = |codes| verdicts().find(|(list, _)| list.contains(&Codes(codes)));
            naming(Some(code)).or_else(|| naming(None)).map(|(_, verdict)| verdict)
        };
        tables.chain([[deny, warn, allow]]).find_map(verdict).unwrap_or(Some(code.severity()))
    }

    /// Whether some patterns of the file match a path.
    pub fn covers(&self, patterns: &Patterns, file: &Path) -> bool {
        let [own, working] = &self.folders;
        normalize(&working.join(file))
            .strip_prefix(own)
            .is_ok_and(|inside| patterns.match_name(inside))
    }

    /// The folder of its file.
    pub fn folder(&self) -> &Path {
        &self.folders[0]
    }

    /// The roles that the team has listed as its own.
    pub fn roles(&self) -> &[Role] {
        &self.table.roles
    }
}

/// Turns `serde`'s ``unknown field `a`, expected one of `b`, `c` `` into a suggestion.
pub(super) fn suggestion(message: &str) -> Option<String> {
    let mut names = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    nearest(names.next()?, names).map(|name| format!("did you mean `{name}`?"))
}
