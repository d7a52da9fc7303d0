//! A folder of files, and the command run in it.

use std::{fs, path::Path, process::Command};

use serde_json::Value;
use tempfile::TempDir;
use tilewright_tests::{ldtk_with_rules, named_sketch, sheet_png};

pub struct Project(TempDir);

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}", self.err))
    }
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.env_remove("CLICOLOR_FORCE").env_remove("BASE");
    command
}

pub fn run(folder: &Path, arguments: &str) -> Run {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Project {
    /// With `sheet.png`.
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("project").tempdir().unwrap())
            .with("sheet.png", sheet_png())
    }

    /// With a `level.tmx` of one layer `ground`, in the notation of the sketches.
    pub fn sketch(rows: &str) -> Self {
        Self::new().with("level.tmx", named_sketch(&[("ground", rows)], ""))
    }

    /// As [`Project::sketch`], under a layer `things` with one object for each list of attributes.
    pub fn with_objects(rows: &str, objects: &[&str]) -> Self {
        let object = |(id, rest): (u32, &&str)| match rest.contains('>') {
            true => format!("<object id=\"{id}\" {rest}</object>\n"),
            false => format!("<object id=\"{id}\" {rest}/>\n"),
        };
        let objects: String = (1..).zip(objects).map(object).collect();
        let things = format!("<objectgroup id=\"9\" name=\"things\">\n{objects}</objectgroup>\n");
        Self::new().with("level.tmx", named_sketch(&[("ground", rows)], &things))
    }

    /// `game.ldtk`, with the levels `game/a.ldtkl` and `game/b.ldtkl`.
    pub fn with_external_levels() -> Self {
        let (mut project, mut ldtk) = (Self::new(), ldtk_with_rules("10", Vec::new()));
        let (model, mut levels) = (ldtk["levels"][0].take(), Vec::new());
        for (name, x) in [("a", 0), ("b", 32)] {
            let (mut level, file) = (model.clone(), format!("game/{name}.ldtkl"));
            (level["identifier"], level["iid"], level["worldX"]) =
                (name.into(), format!("{name}1").into(), x.into());
            project = project.with(&file, level.to_string());
            (level["layerInstances"], level["externalRelPath"]) = (Value::Null, file.into());
            levels.push(level);
        }
        (ldtk["levels"], ldtk["externalLevels"]) = (levels.into(), true.into());
        project.with("game.ldtk", ldtk.to_string())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let file = self.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    pub fn configured(self, toml: &str) -> Self {
        self.with("tilewright.toml", toml)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Replaces the first `old` in `level.tmx`.
    pub fn edited(self, old: &str, new: &str) -> Self {
        let tmx = self.read("level.tmx");
        assert!(tmx.contains(old), "{old}");
        self.with("level.tmx", tmx.replacen(old, new, 1))
    }

    pub fn command(&self, arguments: &str) -> Command {
        command(self.path(), arguments)
    }

    pub fn run(&self, arguments: &str) -> Run {
        run(self.path(), arguments)
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.run(arguments).json()
    }

    /// Each fault in the folder, as `severity code file`.
    pub fn faults(&self) -> Vec<String> {
        let words = |fault: &Value| {
            ["severity", "code", "file"].map(|key| fault[key].as_str().unwrap()).join(" ")
        };
        let report = self.json("check . --format json");
        report["diagnostics"].as_array().unwrap().iter().map(words).collect()
    }
}
