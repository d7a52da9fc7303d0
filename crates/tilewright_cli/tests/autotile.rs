//! `tilewright autotile`, with its output read by Tiled and held against LDtk's schema.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use image::RgbaImage;
use serde_json::json;
use tempfile::TempDir;
use tilewright_import::Disk;
use tilewright_level::{Level, Value};
use tilewright_tests::{
    check, corpus, corpus_levels, dig_levels, example_copy, first_level, ldtk_schema_fault,
    mismatch, named_sketch, read_json, sheet_png, summary, tiled_program,
};

/// The exit code and stderr. `options` has one on each line.
fn run(command: &str, file: &Path, out: &Path, options: &str) -> (i32, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    let output =
        program.arg(command).arg(file).arg("-o").arg(out).args(options.lines()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn autotile(file: impl AsRef<Path>, out: PathBuf) -> PathBuf {
    let (code, errors) = run("autotile", file.as_ref(), &out, "");
    assert_eq!(code, 0, "{errors}");
    out
}

fn picture(file: &Path, options: &str) -> RgbaImage {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out.png");
    assert_eq!(run("render", file, &out, options).0, 0);
    image::open(out).unwrap().into_rgba8()
}

fn assert_tiled_draws_it_as_we_do(file: &Path) {
    let Some(mut rasterizer) = tiled_program("tmxrasterizer") else { return };
    let out = file.with_extension("reference.png");
    // Tiled 1.8.2 outlines shapes, so both leave objects out.
    let level = first_level(&check(Disk::default(), file));
    let with_objects = level.layers.iter().filter(|layer| !layer.objects().is_empty());
    let hidden: Vec<_> = with_objects.map(|layer| format!("--hide-layer={}", layer.name)).collect();
    assert!(
        rasterizer.args(&hidden).arg(file).arg(&out).output().unwrap().status.success(),
        "{file:?}"
    );
    let ours = picture(file, &hidden.join("\n"));
    assert_eq!(mismatch(&ours, &image::open(out).unwrap().into_rgba8()), None, "{file:?}");
}

fn routes(file: &Path) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_tilewright")).arg("paths").arg(file).output();
    output.unwrap().stdout
}

fn sound(file: &Path) -> Level {
    let read = check(Disk::default(), file);
    assert_eq!(summary(&read), [""; 0]);
    Level::clone(&first_level(&read))
}

#[test]
fn the_example_keeps_its_routes_and_looks_as_in_the_game_without_its_rules() {
    let (example, elsewhere) = (example_copy(), TempDir::new().unwrap());
    for name in ["meadow.tmx", "meadow.ldtk"] {
        let file = example.path().join(name);
        let (game, original) = (picture(&file, "--game"), routes(&file));
        let moved = autotile(&file, elsewhere.path().join("new folder").join(name));
        sound(&moved);
        assert_eq!(
            (mismatch(&picture(&moved, "--game"), &game), routes(&moved)),
            (None, original.clone()),
            "{name}"
        );

        // Beside its rules, the game tiles it afresh, and a second run has nothing to change.
        let once = fs::read(autotile(&file, file.clone())).unwrap();
        sound(&file);
        assert_eq!(
            (mismatch(&picture(&file, "--game"), &game), routes(&file)),
            (None, original),
            "{name}"
        );
        assert!(fs::read(autotile(&file, file.clone())).unwrap() == once, "{name}");
    }
    assert_tiled_draws_it_as_we_do(&example.path().join("meadow.tmx"));
    let Some(corpus) = corpus() else { return };
    for project in [example.path().join("meadow.ldtk"), dig_levels().join("cave.ldtk")] {
        assert_eq!(ldtk_schema_fault(&corpus, &read_json(project)), None);
    }
}

#[test]
fn a_text_map_becomes_a_tiled_map_with_its_art_and_roles() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a.txt");
    fs::write(&file, "[legend]\n'~' = 'water'\nD = ['wall', 'door']\n[layer ground]\n##D####\n52...16\n#~#####\n[layer bridge]\n\n  113").unwrap();
    for name in ["a.tmx", "a.tmj"] {
        let out = autotile(&file, folder.path().join("out").join(name));
        assert_eq!(
            (mismatch(&picture(&out, "--game"), &picture(&file, "--game")), routes(&out)),
            (None, routes(&file))
        );
        assert_eq!(
            tilewright_rules::role_counts(&sound(&out)),
            tilewright_rules::role_counts(&sound(&file))
        );
        assert_tiled_draws_it_as_we_do(&out);
    }
}

/// A map in which rules place tiles from a new tileset, objects and the corners of a dual grid.
fn busy_project() -> TempDir {
    let folder = TempDir::new().unwrap();
    let odd = r#"<!-- kept --><future shape="?"/><properties><property name="next" type="file" value="sheet.png"/></properties>
        <objectgroup id="7" name="things"><object id="3" x="2" y="2"/><object id="4" x="50" y="20"/></objectgroup>"#;
    let things = r#"<properties><property name="DeleteTiles" value="1"/></properties>
        <objectgroup name="output_things"><properties><property name="lit" type="bool" value="true"/></properties>
        <object id="1" name="a &lt;&quot;b&quot;&gt;&#10;c" x="1.5" y="2"><polygon points="0,0 4,1.25 2,5"/><properties>
        <property name="pal" type="object" value="2"/><property name="art" type="file" value="sheet.png"/></properties></object>
        <object id="2" gid="12" x="0" y="16" width="16" height="16"/></objectgroup>"#;
    let rules = named_sketch(&[("input_set", "a"), ("output_top", "b")], things)
        .replace("</tileset>", r#"</tileset><tileset firstgid="100" name="small" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#)
        .replace("\n11\n", "\n2147483749\n");
    let config = format!(
        "[[autotile]]\nrole = 'wall'\ntileset = 'sheet'\ncorners = {:?}",
        Vec::from_iter(32..48)
    );
    for (name, content) in [
        ("map.tmx", named_sketch(&[("set", "a#.# .#a. .###")], odd).into_bytes()),
        ("rules.tmx", rules.into_bytes()),
        ("rules.txt", "rules.tmx".into()),
        ("tilewright.toml", config.into_bytes()),
        ("sheet.png", sheet_png()),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

#[test]
fn new_layers_tilesets_and_objects_are_written_and_all_else_is_kept() {
    let folder = busy_project();
    let xml = autotile(folder.path().join("map.tmx"), folder.path().join("out/map.tmx"));
    assert!(fs::read_to_string(&xml).unwrap().contains(r#"<!-- kept --><future shape="?"/>"#));
    let mut outputs = vec![xml];
    if let Some(mut tiled) = tiled_program("tiled") {
        let json = folder.path().join("map.tmj");
        assert!(
            tiled
                .args(["--export-map", "json"])
                .arg(folder.path().join("map.tmx"))
                .arg(&json)
                .status()
                .unwrap()
                .success()
        );
        outputs.push(autotile(json, folder.path().join("out/map.tmj")));
    }
    for out in outputs {
        let level = sound(&out);
        let names = Vec::from_iter(level.layers.iter().map(|layer| layer.name.as_str()));
        assert_eq!(
            names,
            [
                "set",
                "set_corners1",
                "set_corners1_south",
                "set_corners1_east",
                "set_corners1_south_east",
                "things",
                "top"
            ]
        );
        let (things, sheet) =
            (level.layer("things").unwrap(), Value::File(folder.path().join("sheet.png")));
        let places = Vec::from_iter(
            things.objects().iter().map(|object| (object.key.id(), object.position.to_array())),
        );
        assert_eq!(
            places,
            [
                ("4", [50.0, 20.0]),
                ("5", [1.5, 2.0]),
                ("6", [0.0, 16.0]),
                ("7", [33.5, 18.0]),
                ("8", [32.0, 32.0])
            ]
        );
        let copy = &things.objects()[3];
        assert_eq!(
            (copy.name.as_str(), &copy.properties["pal"]),
            ("a <\"b\">\nc", &Value::Object { id: "8".into(), level: None })
        );
        assert_eq!((&copy.properties["art"], &level.header.properties["next"]), (&sheet, &sheet));
        assert_eq!(things.properties["lit"], Value::Bool(true));
        let (_, top) = level.layer("top").unwrap().cells().unwrap().all_tiles().next().unwrap();
        assert_eq!(
            (
                level.definitions.tilesets[top.tileset()].name.as_str(),
                top.id(),
                top.flip().horizontal
            ),
            ("small", 1, true)
        );
        assert_tiled_draws_it_as_we_do(&out);
    }
}

#[test]
fn every_corpus_level_is_the_same_from_another_folder() {
    let Some(corpus) = corpus() else { return };
    let (folder, mut copied) = (TempDir::new().unwrap(), 0);
    for (index, file) in corpus_levels(&corpus).into_iter().enumerate() {
        let out = folder.path().join(index.to_string()).join(file.file_name().unwrap());
        let (code, said) = run("autotile", &file, &out, "");
        let (before, after) = (check(Disk::default(), &file), check(Disk::default(), &out));
        if code != 0 || before.diagnostics.iter().any(|fault| fault.is_error()) {
            continue;
        }
        assert!(
            !after.diagnostics.iter().any(|fault| fault.is_error()),
            "{file:?}: {:?}",
            after.diagnostics
        );
        let [before, after] = [before, after].map(|read| read.project.unwrap());
        // Defaults from a Tiled project are not found from there.
        for (old, new) in before.levels().zip(after.levels()).filter(|_| !said.contains("rule map"))
        {
            for (old, new) in old
                .layers
                .iter()
                .zip(&new.layers)
                .filter(|(old, _)| old.cells().is_some_and(|cells| cells.auto.is_none()))
            {
                assert!(old.content == new.content, "{file:?} {}", old.name);
            }
        }
        copied += 1;
    }
    assert!(copied > 230, "{copied}");
}

#[test]
fn every_encoding_is_kept() {
    let Some(corpus) = corpus() else { return };
    let folder = TempDir::new().unwrap();
    for name in [
        "xml",
        "csv",
        "base64",
        "base64_gzip",
        "base64_zlib",
        "base64_zstandard",
        "base64_zlib_infinite",
    ] {
        let file = corpus.join(format!("rs-tiled/assets/tiled_{name}.tmx"));
        let copy = autotile(&file, folder.path().join("copy.tmx"));
        let level = sound(&copy);
        let (cell, tile) = level.layers[0].cells().unwrap().all_tiles().next().unwrap();
        let (tileset, id) = (&level.definitions.tilesets[tile.tileset()].name, tile.id());
        let config = format!(
            "[tilesets.'{tileset}']\nroles.x = [{id}, 5]\n[[autotile]]\nrole = 'x'\ntileset = '{tileset}'\ntile = 5"
        );
        fs::write(folder.path().join("tilewright.toml"), config).unwrap();
        let out = autotile(&copy, folder.path().join("out.tmx"));
        assert_eq!(
            sound(&out).layers[0].cells().unwrap().tiles.get(cell).unwrap().id(),
            5,
            "{name}"
        );
        assert_eq!(mismatch(&picture(&out, "--game"), &picture(&copy, "--game")), None, "{name}");
        let data = |file| {
            Vec::from_iter(
                fs::read_to_string(file)
                    .unwrap()
                    .lines()
                    .filter(|line| line.contains("<data"))
                    .map(|line| line.trim().to_owned()),
            )
        };
        assert_eq!(data(&out), data(&file));
        assert_tiled_draws_it_as_we_do(&out);
        fs::remove_file(folder.path().join("tilewright.toml")).unwrap();
    }
}

#[test]
fn external_levels_and_file_fields_move_with_an_ldtk_project() {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    let mut project = read_json(dig_levels().join("cave.ldtk"));
    let field = json!({"__identifier": "art", "__type": "FilePath", "__value": "cave.png", "realEditorValues": [{"id": "V_String", "params": ["cave.png"]}]});
    project["levels"][0]["fieldInstances"] = json!([field]);
    let mut level = project["levels"][0].clone();
    let baked = std::mem::replace(&mut level["layerInstances"][0]["autoLayerTiles"], json!([]));
    (project["levels"][0]["layerInstances"], project["levels"][0]["externalRelPath"]) =
        (json!(null), json!("cave.ldtkl"));
    project["future"] = json!({"kept": 1e300});
    fs::write(path("a.ldtk"), project.to_string()).unwrap();
    fs::write(path("cave.ldtkl"), level.to_string()).unwrap();
    fs::copy(dig_levels().join("cave.png"), path("cave.png")).unwrap();

    let out = autotile(path("a.ldtk"), path("out/b.ldtk"));
    sound(&out);
    let (written, external) = (read_json(&out), read_json(path("out/b/cave.ldtkl")));
    assert_eq!(
        (&written["future"], &written["levels"][0]["externalRelPath"]),
        (&project["future"], &json!("b/cave.ldtkl"))
    );
    assert_eq!(external["fieldInstances"][0]["realEditorValues"][0]["params"][0], "../cave.png");
    assert!(external["layerInstances"][0]["autoLayerTiles"] == baked);

    autotile(path("a.ldtk"), out.clone());
    fs::write(path("out/b/cave.ldtkl"), "mine").unwrap();
    fs::write(&out, "old").unwrap();
    let (code, errors) = run("autotile", &path("a.ldtk"), &out, "");
    assert!(code == 1 && errors.contains("cave.ldtkl` exists with other content"), "{errors}");
    assert_eq!(
        [out, path("out/b/cave.ldtkl")].map(|file| fs::read_to_string(file).unwrap()),
        ["old", "mine"]
    );
}

#[test]
fn nothing_is_written_when_something_would_be_lost() {
    for (file, content, out, expected) in [
        ("rules.txt", "gone.tmx", "out.tmx", 1),
        ("tilewright.toml", "[[autotile]]", "out.tmx", 1),
        ("map.tmx", &named_sketch(&[("set", "a")], "").replace("\n10\n", "\n99\n"), "out.tmx", 1),
        ("other", "", "out.ldtk", 2),
    ] {
        let folder = busy_project();
        fs::write(folder.path().join(file), content).unwrap();
        let (code, errors) =
            run("autotile", &folder.path().join("map.tmx"), &folder.path().join(out), "");
        assert!(code == expected && !folder.path().join(out).exists(), "{file}: {errors}");
    }
}

#[test]
fn a_layer_keeps_its_own_size_and_attributes() {
    let folder = busy_project();
    let path = |name| folder.path().join(name);
    let map = named_sketch(&[("set", "a. .a")], "").replacen(r#"width="2""#, r#"width="4""#, 1);
    fs::write(
        path("map.tmx"),
        map.replace("<layer ", "<layer x='1' ").replace("<data ", "<data odd='1' "),
    )
    .unwrap();
    fs::write(path("rules.tmx"), named_sketch(&[("input_set", "a"), ("output_set", "b")], ""))
        .unwrap();
    let written = fs::read_to_string(autotile(path("map.tmx"), path("out.tmx"))).unwrap();
    assert!(written.contains("<data odd='1' encoding=\"csv\">\n11,0,\n0,11\n</data>"), "{written}");
}

#[test]
fn a_sparse_text_map_that_would_be_huge_is_refused() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.txt"), "#".repeat(9000) + &"\n#".repeat(9000)).unwrap();
    let (code, errors) =
        run("autotile", &folder.path().join("a.txt"), &folder.path().join("a.tmx"), "");
    assert!(code == 1 && errors.contains("past the limit"), "{errors}");
}
