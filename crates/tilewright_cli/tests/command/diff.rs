//! `tilewright diff`.

use std::fs::File;

use tilewright_tests::{example_levels, named_sketch, read_json, tile_color};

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

#[test]
fn changes_that_move_no_cell() {
    let (first, second) = (r#"<object id="1" name="a"/>"#, r#"<object id="2" name="b"/>"#);
    let both = format!("{first}\n{second}");
    for (old, new, told) in [
        (r#"type="wall""#, r#"type="water""#, "roles of sheet:8: wall -> water"),
        (
            "orientation=",
            "renderorder='left-up' orientation=",
            "render order: right-down -> left-up",
        ),
        (r#"name="things""#, "name='things' draworder='index'", "draw order: topdown -> aslisted"),
        (&both, &format!("{second}{first}"), "order: before object 2 -> after object 2"),
    ] {
        let project = Project::with_objects("#", &[r#"name="a""#, r#"name="b""#]);
        let before = project.read("level.tmx");
        let out =
            project.with("old.tmx", before).edited(old, new).run("diff old.tmx level.tmx").out;
        assert!(out.contains(told) && out.lines().count() <= 3, "{out}");
    }
}

#[test]
fn things_without_ids_are_matched_by_what_they_are() {
    let level = |columns: &[u32]| {
        let objects = String::from_iter(columns.iter().map(|x| format!("<object x='{x}'/>")));
        named_sketch(
            &[("ground", "a")],
            &format!("<objectgroup name='things'>{objects}</objectgroup>"),
        )
    };
    let old = level(&[0, 16, 32]).replace(r#"layer id="1""#, "layer");
    let project = Project::new().with("old.tmx", old).with("new.tmx", level(&[16, 32]));
    let out = project.run("diff old.tmx new.tmx").out;
    assert!(out.ends_with("removed at (0, 0) in `things`\n") && out.lines().count() == 2, "{out}");
}

#[test]
fn an_external_level_is_compared_alone() {
    let project = Project::with_external_levels().with("nothing", "");
    let (a, ldtk) = (project.read("game/a.ldtkl"), project.read("game.ldtk"));
    let project = project.with("game/mine.ldtkl", a.replace("[1,0]", "[1,2]"));
    assert_eq!(
        project.run("diff game/a.ldtkl game/mine.ldtkl").out,
        "level `a`\n  layer `grid`: 1 cell painted\n    (1, 0): nothing -> water\n"
    );
    assert_eq!(project.run("diff nothing game/b.ldtkl").out, "level `b` added\n");

    // Before, there was a level `c` in the place of `b`.
    let project = project.with(
        "old",
        ldtk.replace(r#""b""#, r#""c""#).replace("b1", "c1").replace("b.ldtkl", "c.ldtkl"),
    );
    assert_eq!(project.run("diff old game.ldtk").out, "level `b` added\nlevel `c` removed\n");
    let removed = project.with("old", a).run("diff old nothing --path game/gone.ldtkl");
    assert_eq!(removed.out, "level `a` removed\n");
}
