//! `tilewright diff`.

use std::fs::File;

use tilewright_tests::{example_levels, read_json, tile_color};

use crate::project::Project;

/// `level.tmx` is `old.tmx` with a detour, a coin moved, a key gone and a chest new.
fn versions() -> Project {
    let old = [r#"name="coin" x="8" y="8""#, r#"name="key" x="8" y="24""#];
    let new = [r#"name="coin" x="40" y="8""#, r#"name="chest" x="24" y="24""#];
    Project::with_objects("S#E +++", &new)
        .edited(r#"object id="2""#, r#"object id="3""#)
        .with("old.tmx", Project::with_objects("S+E ...", &old).read("level.tmx"))
}

const CHANGES: &str = "\
level `level`
  layer `ground`: 3 cells painted, 1 cell changed
    (1, 0): sheet:0 (path) -> sheet:8 (wall)
    (0, 1): nothing -> sheet:0 (path)
    (1, 1): nothing -> sheet:0 (path)
    (2, 1): nothing -> sheet:0 (path)
  object 1 `coin` at (2, 0) in `things`
    position: (8, 8) -> (40, 8)
  object 3 `chest` added at (1, 1) in `things`
  object 2 `key` removed at (0, 1) in `things`
  route from (0, 0): 2 steps -> 4 steps
";

#[test]
fn changes_by_layer_cell_object_and_route() {
    let project = versions();
    let run = project.run("diff old.tmx level.tmx");
    assert_eq!((run.code, run.out.as_str()), (0, CHANGES));
    assert_eq!(project.run("diff level.tmx level.tmx").out, "No changes.\n");
    assert_eq!(project.run("diff gone.tmx level.tmx").code, 1);
}

#[test]
fn a_copy_from_git_finds_its_tilesets() {
    let project = versions();
    let (old, new) = (project.read("old.tmx"), project.read("level.tmx"));
    let project = project.with("far/away/old", old).with("far/away/new", new);
    let out = |command: &mut std::process::Command| {
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let piped = File::open(project.path().join("old.tmx")).unwrap();
    assert_eq!(out(project.command("diff - level.tmx").stdin(piped)), CHANGES);
    assert_eq!(project.run("diff far/away/old level.tmx").out, CHANGES);
    assert_eq!(project.run("diff far/away/old far/away/new --path level.tmx").out, CHANGES);
    // As `git difftool --extcmd` runs it.
    assert_eq!(
        out(project.command("diff far/away/old far/away/new").env("BASE", "level.tmx")),
        CHANGES
    );
}

#[test]
fn an_empty_file_is_a_level_that_was_added() {
    let out = versions().with("nothing", "").run("diff nothing level.tmx").out;
    assert!(out.starts_with("level `level` added\n"), "{out}");
}

#[test]
fn a_changed_field_of_an_ldtk_entity() {
    let file = example_levels().join("meadow.ldtk");
    let project =
        Project::new().with("old.ldtk", read_json(&file).to_string().replacen("archer", "mage", 1));
    let out = project.command("diff old.ldtk").arg(file).output().unwrap().stdout;
    let out = String::from_utf8(out).unwrap();
    assert_eq!(
        out.lines().skip(2).collect::<Vec<_>>(),
        ["    property `kind`: \"mage\" -> \"archer\""],
        "{out}"
    );
}

#[test]
fn the_picture_marks_what_was_in_red_and_what_is_in_green() {
    let project = Project::sketch("ab").with("old.tmx", Project::sketch("a.").read("level.tmx"));
    assert_eq!(project.run("diff old.tmx level.tmx -o changes.png").code, 0);
    let picture = image::open(project.path().join("changes.png")).unwrap().into_rgba8();
    // Two cells, a gap of one, and two cells.
    assert_eq!(picture.dimensions(), (80, 16));
    let [old_same, old, _, new_same, new] = [0, 1, 2, 3, 4].map(|x| picture[(x * 16 + 8, 8)].0);
    assert_eq!([old_same, new_same], [tile_color(9); 2]);
    assert!(old[0] > 200 && old[1] < 100 && new[1] > tile_color(10)[1], "{old:?} {new:?}");
}
