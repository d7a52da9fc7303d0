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
