use tilewright_generate::{Dungeon, Materials};
use tilewright_rules::with_fresh_auto_layers;
use tilewright_tests::{dig_levels, example_copy, example_levels, village_copy};

use super::*;

const DUNGEON: &str = "dungeon --seed 6 --size 14x11";

/// What `DUNGEON` stands for, in built-in art.
fn plain(scale: u32, track: bool) -> Level {
    let materials = Materials { scale: Some(scale), ..Materials::default() };
    let size = UVec2::new(14, 11);
    Dungeon { seed: 6, size, materials, track, ..Dungeon::default() }.generate().unwrap()
}

fn assert_same_dungeon(level: &Level, plain: &Level) {
    assert!(walls(level) == walls(plain) && way(level) == way(plain));
}

#[test]
fn the_caves_rules_draw_the_dungeon_and_follow_edits() {
    let folder = TempDir::new().unwrap();
    // Tiled's cave has a corner set, whose walls need two cells.
    for (like, out, scale) in [
        ("ldtk", "ldtk", 1),
        ("tmx", "tmx", 2),
        ("tmx", "tmj", 2),
        ("txt", "txt", 1),
        ("txt", "tmx", 1),
    ] {
        let out = folder.path().join("a").with_extension(out);
        let level = generate(DUNGEON, Some(&dig_levels().join("cave").with_extension(like)), &out);
        assert_same_dungeon(&level, &plain(scale, false));
        assert_its_editor_takes(&out);
        assert_rules_follow_edits(&level, "ground");
    }
}

#[test]
fn each_corner_of_a_terrain_is_floor_just_where_a_floor_cell_touches_it() {
    let folder = TempDir::new().unwrap();
    let level =
        generate(DUNGEON, Some(&dig_levels().join("cave.tmx")), &folder.path().join("a.tmx"));
    let (walls, set) = (walls(&level), &level.definitions.tilesets[0].terrain_sets[0]);
    let tiles = &level.layer("ground").unwrap().cells().unwrap().tiles;
    for cell in level.header.cells.grown(-1).cells() {
        let around =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|step| (cell + IVec2::from(step)).to_array());
        let expected =
            if around.iter().all(|cell| walls.contains(cell)) { "wall" } else { "floor" };
        let south_east = set.tiles[&tiles.get(cell).unwrap().id()][3];
        assert_eq!(set.terrains[usize::from(south_east) - 1].name, expected, "{cell}");
    }
}

#[test]
fn a_track_goes_on_the_models_own_path_layers_and_gets_its_neighbour_rules() {
    let (example, elsewhere) = (example_copy(), TempDir::new().unwrap());
    for format in ["tmx", "ldtk"] {
        let [like, out] =
            ["meadow", "a"].map(|name| example.path().join(name).with_extension(format));
        let level = generate(&format!("{DUNGEON} --track"), Some(&like), &out);
        assert_same_dungeon(&level, &plain(1, true));
        let layers = BTreeSet::from_iter(roles(&level).into_iter().map(|(layer, ..)| layer));
        assert_eq!(Vec::from_iter(layers), ["bridge", "ground", "walls"]);
        assert_its_editor_takes(&out);
        assert_rules_follow_edits(&level, "walls");

        // A generated level can be the model of the next.
        let next = generate(DUNGEON, Some(&out), &out.with_file_name("b").with_extension(format));
        assert_same_dungeon(&next, &plain(1, false));
        let (_, errors) =
            run(DUNGEON, Some(&like), &elsewhere.path().join("a").with_extension(format));
        assert!(errors.contains("does not serve the output's folder"), "{errors}");
    }
}

#[test]
fn every_sample_of_ldtk_with_walls_can_be_the_model() {
    let (Some(corpus), folder) = (corpus(), TempDir::new().unwrap()) else { return };
    let samples = fs::read_dir(corpus.join("ldtk/app/extraFiles/samples")).unwrap();
    let samples = samples.map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(samples.filter(|path| path.extension() == Some("ldtk".as_ref())));
    assert!(samples.len() > 10);
    for like in samples {
        let wall =
            if like.ends_with("Typical_2D_platformer_example.ldtk") { "dirt" } else { "walls" };
        let out = folder.path().join("a.ldtk");
        let level = generate(&format!("{DUNGEON} --wall {wall}"), Some(&like), &out);
        assert_same_dungeon(&level, &plain(1, false));
        assert_its_editor_takes(&out);
        let fresh = with_fresh_auto_layers(&level).unwrap();
        let mut layers = level.layers.iter().zip(&fresh.layers);
        assert!(layers.all(|(baked, fresh)| baked.content == fresh.content), "{like:?}");
    }
}

#[test]
fn tileds_samples_can_be_the_model_and_keep_their_terrain_sets() {
    let (Some(corpus), folder) = (corpus(), TempDir::new().unwrap()) else { return };
    for (like, names) in [
        ("desert.tmx", "--wall brick --floor desert"),
        ("orthogonal-outside.tmx", "--wall terrains/dirt --floor grass"),
        ("isometric_grass_and_water.tmx", "--wall water --floor grass"),
    ] {
        let like = corpus.join("tiled/examples").join(like);
        for out in ["a.tmx", "a.tmj"].map(|name| folder.path().join(name)) {
            let level = generate(&format!("{DUNGEON} {names}"), Some(&like), &out);
            assert_same_dungeon(&level, &plain(2, false));
            assert_its_editor_takes(&out);
            let sets = |level: &Level| level.definitions.tilesets[0].terrain_sets.clone();
            assert_eq!(sets(&level), sets(&first_level(&check(Disk::default(), &like))));
        }
    }
}

#[test]
fn automapping_runs_on_what_was_painted() {
    let (Some(corpus), folder) = (corpus(), TempDir::new().unwrap()) else { return };
    let like = corpus.join("tiled/examples/sewer_automap/sewers.tmx");
    let words = format!("{DUNGEON} --wall rules_sewers:0 --floor rules_sewers:1 --scale 3");
    let out = folder.path().join("a.tmx");
    let level = generate(&words, Some(&like), &out);
    assert_same_dungeon(&level, &plain(3, false));
    // The first rule map gives every cell of `set` a tile on a layer that the model lacks.
    let ground = level.layer("Ground").unwrap().cells().unwrap();
    assert_eq!(ground.all_tiles().count() as u64, level.header.cells.count());
    assert_its_editor_takes(&out);
}

#[test]
fn a_text_map_keeps_its_tilesets_legend_and_settings() {
    let folder = TempDir::new().unwrap();
    let (like, out) = (folder.path().join("a.txt"), folder.path().join("deep/b.txt"));
    fs::write(folder.path().join("it's & so.png"), tilewright_tests::sheet_png()).unwrap();
    let text = "tilesets = [\"it's & so.png\"]\nforks = 'first'\nbackground = '#102030'\n\
                legend = { '\"' = ['rock & \"roll\"', 'solid'] }\n[layer a & <b>]\n\"\".\n";
    fs::write(&like, text).unwrap();
    let model = first_level(&check(Disk::default(), &like));
    for out in [out.clone(), out.with_extension("tmx")] {
        let level = generate(DUNGEON, Some(&like), &out);
        assert_same_dungeon(&level, &plain(1, false));
        let facts = |level: &Level| {
            let header = &level.header;
            (
                header.background,
                header.properties.clone(),
                header.cell_size,
                level.layers[0].name.clone(),
            )
        };
        assert_eq!(facts(&level), facts(&model));
        let rocks = cells_with_role(&level, &level.layers[0], &"rock & \"roll\"".into());
        assert_eq!(rocks.len(), walls(&level).len());
    }
}

#[test]
fn a_model_that_does_not_fit_says_why_and_nothing_is_written() {
    let (example, folder) = (example_copy(), TempDir::new().unwrap());
    let (cave, meadow) = (dig_levels().join("cave.ldtk"), example.path().join("meadow.tmx"));
    let (out, village) = (folder.path().join("a.ldtk"), village_copy());
    for (words, like, out, expected) in [
        (
            " --wall rock",
            &cave,
            &out,
            (2, "no value, terrain or tile `rock`; the choices are `floor`, `wall`"),
        ),
        (" --level attic", &cave, &out, (2, "the levels are `cave`")),
        ("", &meadow, &out, (2, "`.tmx` or `.tmj`, to keep the rules")),
        ("", &meadow, &meadow, (2, "would replace the file of `--like`")),
        ("", &meadow, &example.path().join("none/../meadow.tmx"), (2, "would replace")),
        (
            "",
            &village.path().join("village.world"),
            &village.path().join("village/green.tmx"),
            (2, "would replace"),
        ),
        (" --floor wall", &cave, &out, (2, "have to differ")),
        ("", &folder.path().join("lost.ldtk"), &out, (1, "lost.ldtk")),
    ] {
        let (code, errors) = run(&format!("{DUNGEON}{words}"), Some(like), out);
        assert!(code == expected.0 && errors.contains(expected.1), "{code} {errors}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn walls_and_the_way_go_on_the_layers_that_draw_them() {
    let layers_of = |level: &Level, wanted| {
        BTreeSet::from_iter(
            roles(level)
                .into_iter()
                .filter(|(_, role, _)| *role == wanted)
                .map(|(layer, ..)| layer),
        )
    };
    let village = village_copy();
    for (like, out) in [("village.ldtk", "new.ldtk"), ("village/ruins.tmx", "new.tmx")] {
        let level = generate(DUNGEON, Some(&village.path().join(like)), &village.path().join(out));
        assert_eq!(layers_of(&level, "wall"), ["walls".to_owned()].into(), "{like}");
    }
    let (like, out) =
        (example_levels().join("defence/courtyard.ldtk"), village.path().join("yard.ldtk"));
    assert_eq!(run(DUNGEON, Some(&like), &out).0, 0);
    let level = first_level(&check(Disk::default(), &out));
    assert_eq!(layers_of(&level, "path_start"), ["field".to_owned()].into());
}

#[test]
fn a_floor_on_a_higher_layer_leaves_the_walls_in_sight() {
    let folder = TempDir::new().unwrap();
    let like = folder.path().join("a.txt");
    fs::write(&like, "[layer walls]\n###\n# #\n###\n[layer floor]\n\n .\n").unwrap();
    let level = generate(DUNGEON, Some(&like), &folder.path().join("b.txt"));
    let floor = cells_with_role(&level, level.layer("floor").unwrap(), &"floor".into());
    assert_eq!(floor.len() + walls(&level).len(), 16 * 13);
}

#[test]
fn walls_that_nothing_would_show_are_refused() {
    let folder = TempDir::new().unwrap();
    let like = folder.path().join("a.tmx");
    fs::write(folder.path().join("sheet.png"), tilewright_tests::sheet_png()).unwrap();
    fs::write(
        &like,
        tilewright_tests::sketch_tmx(&["aa", "#."])
            .replace(r#"name="l1""#, r#"name="l1" visible="0""#),
    )
    .unwrap();
    let (code, errors) = run(DUNGEON, Some(&like), &folder.path().join("b.tmx"));
    assert!(code == 2 && errors.contains("hidden layer `l1`"), "{errors}");
}

#[test]
fn built_in_art_is_clean_beside_other_rules_and_each_level_has_its_own_id() {
    let example = example_copy();
    let key = |words| generate(words, None, &example.path().join("new.ldtk")).header.key;
    let keys = [
        "maze --seed 3 --size 9x9",
        "maze --seed 3 --size 9x9 --track",
        "maze --seed 3 --size 9x9 --scale 2",
    ]
    .map(key);
    assert_eq!(BTreeSet::from(keys).len(), 3);
}
