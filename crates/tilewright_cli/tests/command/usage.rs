//! Wrong usage that only shows once the files are known.

use crate::project::Project;

#[test]
fn an_unknown_level_or_world_is_wrong_usage() {
    let project = Project::sketch("S+E");
    let no_level = "error: there is no level `b`; the levels are `level`\n";
    for (command, error) in [
        ("paths level.tmx --level b", no_level),
        ("render level.tmx -o out.png --level b", no_level),
        ("generate maze --seed 1 --like level.tmx -o out.tmx --level b", no_level),
        ("render level.tmx -o out.png --world b", "error: there is no world `b`\n"),
    ] {
        let run = project.run(command);
        assert_eq!((run.code, run.err.as_str()), (2, error), "{command}");
    }
}

#[test]
fn a_picture_never_replaces_a_level() {
    let project = Project::sketch("a").with("old.tmx", Project::sketch("b").read("level.tmx"));
    let before = project.read("level.tmx");
    for command in ["render level.tmx", "diff old.tmx level.tmx"] {
        let codes = ["level.tmx", "out.jpg", "out.PNG"]
            .map(|out| project.run(&format!("{command} -o {out}")).code);
        assert_eq!((codes, &project.read("level.tmx")), ([2, 2, 0], &before), "{command}");
    }
}
