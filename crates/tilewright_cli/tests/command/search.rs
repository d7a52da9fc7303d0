//! Which files a folder stands for, and `--watch`.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    thread,
    time::Duration,
};

use tilewright_tests::{named_sketch, sketch_tmx};

use crate::project::Project;

const TILESET: &str = r#"<tileset name="rocks" tilewidth="16" tileheight="16" tilecount="1" columns="1">
<image source="rocks.png" width="16" height="16"/></tileset>"#;

#[test]
fn backups_and_the_files_of_other_tools_are_passed_over() {
    let others = [
        ("package.json", r#"{"name": "game", "layers": 3}"#),
        ("App.tsx", "export const App = () => <div/>;"),
        ("notes.txt", "Buy milk.\n"),
        ("build/copy.tmx", "<map"),
        (".git/old.tmx", "<map"),
        ("level.tmx.orig", "<map"),
        ("level_BASE_4711.tmx", "<map"),
        ("world.backup.ldtk", "{"),
        ("world/backups/a1b2_2026-05-01_10-20-30/world.ldtk", "{"),
        (".gitignore", "build/\n"),
    ];
    let project = others
        .iter()
        .fold(Project::sketch("S+E"), |project, (name, content)| project.with(name, content));
    assert_eq!(project.run("check .").out, "Checked 1 file: 0 errors, 0 warnings.\n");
    assert_eq!(project.run("check build/copy.tmx").code, 1);
}

#[test]
fn a_tilesets_fault_is_reported_once_whoever_uses_it() {
    let user = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="rocks.tsx"/></map>"#;
    let unused = Project::sketch("a").with("rocks.tsx", TILESET);
    assert_eq!(unused.faults(), ["error missing-file rocks.tsx"]);
    let shared = unused.with("a.tmx", user).with("b.tmx", user);
    assert_eq!(shared.faults(), ["error missing-file rocks.tsx"]);
}

#[test]
fn a_level_is_not_taken_for_something_else() {
    let conflict = "####\n<<<<<<< HEAD\n#..#\n=======\n#.##\n>>>>>>> walls\n####\n";
    assert_eq!(
        Project::sketch("a").with("cave.txt", conflict).faults(),
        ["error merge-conflict cave.txt"]
    );
    let pipes = named_sketch(&[("ground", "S.E"), ("input_pipes", "a"), ("output_pipes", "b")], "");
    assert_eq!(Project::new().with("level.tmx", pipes).faults(), ["error path-broken level.tmx"]);
}

#[test]
fn all_faults_come_in_one_run_in_the_order_of_their_files() {
    let name = |index| format!("m{index:02}.tmx");
    let project = (0..40)
        .rev()
        .fold(Project::new(), |project, index| project.with(&name(index), sketch_tmx(&["S.E"])));
    let expected =
        Vec::from_iter((0..40).map(|index| format!("error path-broken {}", name(index))));
    assert_eq!(project.faults(), expected);
}

#[test]
fn watching_checks_again_after_each_save() {
    let project = Project::sketch("S+E");
    let mut command = project.command("check . --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (reports, notes) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
    let (sender, summaries) = mpsc::channel();
    thread::spawn(move || {
        let reports = BufReader::new(reports).lines().map_while(Result::ok);
        // The note on stderr comes once the folders are watched.
        let rounds =
            reports.filter(|line| line.starts_with("Checked")).zip(BufReader::new(notes).lines());
        rounds.for_each(|(summary, _)| _ = sender.send(summary));
    });
    let sees = |text: &str| {
        std::iter::from_fn(|| summaries.recv_timeout(Duration::from_secs(60)).ok())
            .any(|summary| summary.contains(text))
    };
    let mut seen = vec![sees("1 file: 0 errors")];
    let project = project.with("level.tmx", sketch_tmx(&["S.E"]));
    seen.push(sees("1 file: 1 error"));
    let project = project.with("new.tmx", sketch_tmx(&["S.E"]));
    seen.push(sees("2 files: 2 errors"));
    let _project = project.configured("[check]\nwarn = ['all']");
    seen.push(sees("2 files: 0 errors, 2 warnings"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(seen, [true; 4]);
}
