//! Writes a starter level, with all that it needs.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use tilewright_export::{ExportError, add_files};
use tilewright_level::printable;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The game's folder, new or not. The level goes into its `assets`
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// What you will draw the level in
    #[arg(long, value_enum, ignore_case = true)]
    editor: Editor,
}

#[derive(Clone, Copy, ValueEnum)]
enum Editor {
    Tiled,
    Ldtk,
}

#[derive(Clone, Copy)]
struct StarterFile {
    path: &'static str,
    content: &'static [u8],
}

macro_rules! asset {
    ($name:literal) => {
        StarterFile {
            path: concat!("assets/", $name),
            content: include_bytes!(concat!("../starter/", $name)),
        }
    };
}

macro_rules! config {
    ($rules:literal) => {
        StarterFile {
            path: "assets/tilewright.toml",
            content: concat!(include_str!($rules), include_str!("../starter/settings.toml"))
                .as_bytes(),
        }
    };
}

const SHARED: &[StarterFile] = &[
    asset!("art.png"),
    asset!("markers.png"),
    asset!("towers.png"),
    StarterFile {
        path: ".github/workflows/levels.yml",
        content: include_bytes!("../starter/workflow.yml"),
    },
];

impl Editor {
    fn name(self) -> &'static str {
        match self {
            Self::Tiled => "Tiled",
            Self::Ldtk => "LDtk",
        }
    }

    fn level(self) -> StarterFile {
        match self {
            Self::Tiled => asset!("level.tmx"),
            Self::Ldtk => asset!("level.ldtk"),
        }
    }

    fn companions(self) -> Vec<StarterFile> {
        match self {
            Self::Tiled => vec![
                config!("../starter/tiled_rules.toml"),
                asset!("art.tsx"),
                asset!("markers.tsx"),
                asset!("towers.tsx"),
            ],
            Self::Ldtk => vec![config!("../starter/ldtk_rules.toml")],
        }
    }
}

pub(crate) fn run(&Arguments { ref folder, editor }: &Arguments) -> Result<(), ExportError> {
    let files = [&[editor.level()], &editor.companions()[..], SHARED].concat();
    let files = Vec::from_iter(files.iter().map(|file| (folder.join(file.path), file.content)));
    add_files(&files)?;
    files.iter().for_each(|(path, _)| anstream::eprintln!("  {}", shown(path)));
    let level = shown(&folder.join(editor.level().path));
    let is_plain =
        level.chars().all(|symbol| symbol.is_alphanumeric() || "_./:\\-".contains(symbol));
    let word = if is_plain { level } else { format!("\"{level}\"") };
    anstream::eprintln!(
        "\nOpen {word} in {}, and see each save with:\n\n  tilewright-play {word}\n\n\
         For CI, set the repository variable that levels.yml names.",
        editor.name()
    );
    Ok(())
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}
