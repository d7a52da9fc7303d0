use std::{ffi::OsStr, path::Path};

use serde::{Deserialize, de::IgnoredAny};

use crate::{Disk, Files, block_on, paths::has_extension};

/// The kinds of file that hold levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One of Tiled's maps, as XML or JSON.
    TiledMap,
    /// A list of Tiled's maps and their places.
    TiledWorld,
    /// An LDtk project.
    Ldtk,
    /// One character a cell.
    Text,
}

#[derive(Deserialize)]
struct JsonKeys {
    #[serde(rename = "jsonVersion")]
    ldtk_version: Option<IgnoredAny>,
    orientation: Option<IgnoredAny>,
    tilesets: Option<IgnoredAny>,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn by_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "tmx" | "tmj" => Some(Self::TiledMap),
            "world" => Some(Self::TiledWorld),
            "ldtk" => Some(Self::Ldtk),
            _ => None,
        }
    }

    /// Whether only a file's content can tell: other tools write `.json`, `.xml` and `.txt` too.
    pub fn depends_on_content(path: &Path) -> bool {
        has_extension(path, &["json", "xml", "txt"])
    }

    /// Whether a file is one of Tiled's tilesets, and not, say, TypeScript.
    pub fn is_tileset(path: &Path, content: &[u8]) -> bool {
        let has = |mark: &str| memchr::memmem::find(content, mark.as_bytes()).is_some();
        has_extension(path, &["tsj"])
            || (has_extension(path, &["tsx"]) && has("<tileset ") && has("tilewidth="))
    }

    /// Whether a file's name is that of a Tiled project, in any letter case.
    pub fn is_tiled_project(name: &OsStr) -> bool {
        // Not `has_extension`: this is asked of each name in each folder above a level.
        const ENDING: &[u8; 14] = b".tiled-project";
        let end = name.as_encoded_bytes().last_chunk::<{ ENDING.len() }>();
        end.is_some_and(|end| end.eq_ignore_ascii_case(ENDING))
    }

    /// Whether a Tiled map holds AutoMapping rules: it has layers like `input_…` and `output_…`.
    pub fn is_rule_map(content: &[u8]) -> bool {
        crate::tmx::is_rule_map(&encoding_rs::UTF_8.decode(content).0)
    }

    /// As [`Format::of`], reading the file only if its name cannot tell.
    pub fn on_disk(path: &Path) -> Option<Self> {
        match Self::depends_on_content(path) {
            true => Self::of(path, &block_on(Disk::default().read(path)).ok()?),
            false => Self::by_name(path),
        }
    }

    /// The format of a file, or `None` if it holds no level.
    pub fn of(path: &Path, content: &[u8]) -> Option<Self> {
        if !Self::depends_on_content(path) {
            return Self::by_name(path);
        }
        let text = encoding_rs::UTF_8.decode(content).0;
        if has_extension(path, &["txt"]) {
            return crate::text_map::looks_like_a_map(&text).then_some(Self::Text);
        }
        let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        match serde_json::from_str(&text) {
            Ok(JsonKeys { ldtk_version: Some(_), .. }) => Some(Self::Ldtk),
            Ok(JsonKeys { orientation: Some(_), tilesets: Some(_), .. }) => Some(Self::TiledMap),
            Ok(_) => None,
            // XML, or a level that is broken and must not pass for another tool's file.
            Err(_) if has(&["\"jsonVersion\"", "\"LDtk Project JSON\""]) => Some(Self::Ldtk),
            Err(_) if has(&["\"tilelayer\"", "\"nextobjectid\"", "\"compressionlevel\""]) => {
                Some(Self::TiledMap)
            }
            Err(_) => (has(&["<map "]) && has(&["tilewidth="])).then_some(Self::TiledMap),
        }
    }
}
