use serde_json::json;

use crate::project::{Project, run};

/// Over the bridge it is 5 steps and 6 s; round the south, 7 steps and 5.67 s.
const MAP: &str = "forks = 'alternate'
waves = ['kind=rat count=2 delay=1 speed=2', 'kind=bat delay=0.5 speed=0.1 forks=shortest']
[layer ground]
52  16
77771
[layer bridge]
  83
";

fn paths(arguments: &str) -> crate::project::Run {
    run(Project::new().with("a.txt", MAP).path(), &format!("paths a.txt {arguments}"))
}

#[test]
fn a_route_has_its_length_time_and_layers() {
    let first_line = |arguments| paths(arguments).out.lines().next().unwrap().to_owned();
    assert_eq!(
        first_line("--forks shortest"),
        "a: (0, 0) to (5, 0), 5 steps, 6.00 s at one cell a second, on ground > bridge > ground"
    );
    assert_eq!(
        first_line("--forks quickest"),
        "a: (0, 0) to (5, 0), 7 steps, 5.67 s at one cell a second, on ground, forks: quickest"
    );
    assert_eq!([paths("--forks sideways").code, paths("--level b").code], [2, 2]);
}

#[test]
fn the_simulation_lists_enemies_as_they_arrive() {
    let enemy = |wave, kind, leaves, arrives, length| {
        json!({"level": "a", "wave": wave, "kind": kind, "start": [0, 0], "line": null,
            "leaves": leaves, "arrives": arrives, "end": [5, 0], "length": length})
    };
    let expected = [
        enemy(1, "rat", 1.0, 4.0, 5.0),
        enemy(1, "rat", 2.0, 4.8333, 7.0),
        enemy(2, "bat", 2.5, 62.5, 5.0),
    ];
    assert_eq!(paths("--simulate --format json").json(), json!({"enemies": expected}));
    assert!(
        paths("--simulate")
            .out
            .starts_with("a: 3 enemies in 2 waves, the last arrives after 62.50 s")
    );
}

#[test]
fn the_simulation_fails_on_a_bad_wave_and_on_too_many_enemies() {
    for (old, new) in [("count=2", "count=two"), ("count=2", "count=1000000")] {
        let project = Project::new().with("a.txt", MAP.replace(old, new));
        assert_eq!(run(project.path(), "paths a.txt --simulate").code, 1, "{new}");
    }
}

#[test]
fn a_text_map_keeps_its_waves_and_teleports_as_a_tiled_map() {
    let project = Project::new().with("a.txt", MAP.replace("77771", "79 91"));
    assert_eq!(run(project.path(), "autotile a.txt -o out/a.tmx").code, 0);
    let [text, tiled] = ["a.txt", "out/a.tmx"]
        .map(|file| run(project.path(), &format!("paths {file} --simulate")).out);
    assert!(text == tiled && text.contains("3 enemies"), "{text}{tiled}");
}
