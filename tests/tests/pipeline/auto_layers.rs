//! LDtk's rules, beside what the editor baked and beside cases worked out by hand.

use std::fs;

use serde_json::{Value as Json, json};
use tilewright_export::{Change, rewrite};
use tilewright_import::Disk;
use tilewright_level::{CellRect, Editor, IVec2, Level};
use tilewright_rules::{EditError, LiveLevel, Paint, with_fresh_auto_layers};
use tilewright_tests::{
    check, corpus, corpus_levels, dig_levels, first_level, ldtk_rule, ldtk_with_rules, read_json,
    repeated_level,
};

use crate::{edits::assert_same_cells, ldtk::files};

fn layers_of(project: &mut Json) -> impl Iterator<Item = &mut Json> {
    let levels = project["levels"].as_array_mut().unwrap().iter_mut();
    levels.flat_map(|level| level["layerInstances"].as_array_mut().into_iter().flatten())
}

#[test]
fn the_samples_come_back_tile_for_tile_and_in_order() {
    let Some(corpus) = corpus() else { return };
    let (folder, mut layers, mut tiles) = (tempfile::tempdir().unwrap(), 0, 0);
    for sample in corpus_levels(&corpus.join("ldtk/app/extraFiles/samples")) {
        let (mut baked, file) = (read_json(&sample), folder.path().join("emptied.ldtk"));
        if baked["externalLevels"] == true {
            continue;
        }
        let mut emptied = baked.clone();
        layers_of(&mut emptied).for_each(|layer| layer["autoLayerTiles"] = json!([]));
        fs::write(&file, emptied.to_string()).unwrap();

        let project = check(Disk::default(), &file).project.unwrap();
        let fresh: Vec<_> =
            project.levels().map(|level| with_fresh_auto_layers(level).unwrap()).collect();
        let changes: Vec<_> =
            project.levels().zip(&fresh).map(|(before, after)| Change { before, after }).collect();
        let written = rewrite(Editor::Ldtk, &file, &changes, &file).unwrap().text;
        assert!(serde_json::from_str::<Json>(&written).unwrap() == baked, "{sample:?}");
        for count in
            layers_of(&mut baked).map(|layer| layer["autoLayerTiles"].as_array().unwrap().len())
        {
            (layers, tiles) = (layers + usize::from(count > 0), tiles + count);
        }
    }
    assert_eq!((layers, tiles), (106, 57_682));
}

/// With values that the layer has, in blocks that also stick out of the level.
fn edit_at_random(level: &Level, random: &mut fastrand::Rng, edits: usize) -> LiveLevel {
    let mut live = LiveLevel::new(level);
    let grids = level.layers.iter().enumerate().filter_map(|(index, layer)| {
        let cells = layer.cells()?;
        Some((index, cells.area, &level.definitions.legends[cells.values.as_ref()?.legend]))
    });
    let grids: Vec<_> = grids.collect();
    for _ in 0..edits {
        let Some(&(layer, area, legend)) = random.choice(&grids) else { break };
        let value = random.choice(Vec::from_iter(legend.entries.keys().chain(&[0]))).unwrap();
        let corner = IVec2::new(random.i32(-1..area.max.x), random.i32(-1..area.max.y));
        let size =
            if random.bool() { IVec2::ONE } else { IVec2::new(random.i32(1..6), random.i32(1..6)) };
        live.fill(layer, CellRect::new(corner, size), &Paint::Value(*value)).unwrap();
    }
    live
}

#[test]
fn any_edits_equal_evaluating_afresh() {
    let mut random = fastrand::Rng::with_seed(1);
    let live =
        edit_at_random(&repeated_level(&dig_levels().join("cave.ldtk"), 70), &mut random, 400);
    assert_same_cells(live.level(), &with_fresh_auto_layers(live.level()).unwrap());

    let Some(corpus) = corpus() else { return };
    for sample in corpus_levels(&corpus.join("ldtk/app/extraFiles/samples")) {
        // These are as the editor baked them, so new tiles have to sort in among its own.
        for level in check(Disk::default(), &sample).project.unwrap().levels().take(4) {
            let live = edit_at_random(level, &mut random, 40);
            assert_same_cells(live.level(), &with_fresh_auto_layers(live.level()).unwrap());
        }
    }
}

fn level_of(project: &Json) -> Level {
    Level::clone(&first_level(&check(files(project), "game.ldtk")))
}

/// The tile ids of `grid`, cell by cell in reading order, with `.` for none.
fn ids(level: &Level) -> String {
    let cells = level.layer("grid").unwrap().cells().unwrap();
    let of_cell =
        |cell| match cells.tiles_at(cell).map(|tile| tile.id().to_string()).collect::<String>() {
            none if none.is_empty() => ".".to_owned(),
            ids => ids,
        };
    cells.area.cells().map(of_cell).collect::<Vec<_>>().join(" ")
}

fn fresh(project: &Json) -> String {
    ids(&with_fresh_auto_layers(&level_of(project)).unwrap())
}

#[test]
fn patterns_groups_edges_and_modulo() {
    let left_of = |entry| [0, 0, 0, entry, 0, 0, 0, 0, 0];
    for (rows, pattern, changes, expected) in [
        ("0123", &[2000][..], json!({}), ". . 5 5"),
        ("0123", &[-2000], json!({}), "5 5 . ."),
        ("0123", &[1_000_001], json!({}), ". 5 5 5"),
        ("0123", &left_of(-1), json!({}), ". 5 . 5"),
        ("0123", &left_of(-1), json!({"outOfBoundsValue": 2}), "5 5 . 5"),
        ("0123", &left_of(1), json!({"outOfBoundsValue": 1, "flipX": true}), "5 . 5 5"),
        ("1111", &[1], json!({"xModulo": 3, "xOffset": 1}), ". 5 . ."),
        ("11 11", &[1], json!({"xModulo": 2, "checker": "Horizontal"}), "5 . . 5"),
        ("1111", &[1], json!({"chance": 0}), ". . . ."),
        ("1", &[1], json!({"tileRectsIds": [[5, null]]}), "5"),
        ("1", &[1], json!({"tileRectsIds": [[null]]}), "."),
        ("1", &[1], json!({"tileRectsIds": null}), "."),
        ("1", &[1], json!({"tileMode": "Later", "checker": "Later"}), "5"),
    ] {
        let rule = ldtk_rule(7, pattern, 5, changes.clone());
        assert_eq!(fresh(&ldtk_with_rules(rows, vec![rule])), expected, "{pattern:?} {changes}");
    }
}

#[test]
fn groups_run_by_choice_and_by_biome() {
    let mut project = ldtk_with_rules("1", vec![ldtk_rule(7, &[1], 5, json!({}))]);
    project["defs"]["layers"][1]["autoRuleGroups"][0]["isOptional"] = true.into();
    assert_eq!(fresh(&project), ".");
    project["levels"][0]["layerInstances"][1]["optionalRules"] = json!([4]);
    assert_eq!(fresh(&project), "5");

    project["defs"]["levelFields"] = json!([{"uid": 9, "identifier": "biome"}]);
    project["defs"]["layers"][1]["biomeFieldUid"] = 9.into();
    project["defs"]["layers"][1]["autoRuleGroups"][0]["requiredBiomeValues"] =
        json!(["Ice", "Cave"]);
    for (mode, biomes, expected) in [
        (0, json!(["Ice"]), "5"),
        (0, json!(["Sand"]), "."),
        (1, json!(["Ice"]), "."),
        (1, json!(["Cave", "Ice"]), "5"),
    ] {
        project["defs"]["layers"][1]["autoRuleGroups"][0]["biomeRequirementMode"] = mode.into();
        project["levels"][0]["fieldInstances"] = json!([{"__identifier": "biome", "__type": "Array<LocalEnum.Biome>", "__value": biomes}]);
        assert_eq!(fresh(&project), expected, "{mode} {biomes}");
    }
}

#[test]
fn a_tile_placed_by_hand_keeps_the_rules_out() {
    let mut project = ldtk_with_rules("111", vec![ldtk_rule(7, &[1], 5, json!({}))]);
    project["defs"]["layers"][1]["autoTilesKilledByOtherLayerUid"] = 3.into();
    let mut live = LiveLevel::new(&with_fresh_auto_layers(&level_of(&project)).unwrap());
    live.set("hand", IVec2::X, &Paint::role("wall")).unwrap();
    assert_eq!(ids(live.level()), "5 . 5");
    live.set("hand", IVec2::X, &Paint::Erase).unwrap();
    assert_eq!(ids(live.level()), "5 5 5");
    let tile = live.level().definitions.tile_named("wall").unwrap();
    assert_eq!(live.set("grid", IVec2::X, &Paint::Tile(tile)), Err(EditError::DrawnByRules));
}

#[test]
fn stale_tiles_stay_until_an_edit_comes_near() {
    let mut project =
        ldtk_with_rules("111111", vec![ldtk_rule(7, &[0, 0, 0, 1, 1, 0, 0, 0, 0], 5, json!({}))]);
    let baked = |x: i32| json!({"px": [16 * x, 0], "t": 9, "f": 0, "d": [99, x]});
    project["levels"][0]["layerInstances"][1]["autoLayerTiles"] = (0..6).map(baked).collect();
    let mut live = LiveLevel::new(&level_of(&project));
    assert_eq!(ids(live.level()), "9 9 9 9 9 9");
    live.set("grid", IVec2::new(3, 0), &Paint::role("water")).unwrap();
    assert_eq!(ids(live.level()), "9 9 5 . . 9");
    live.reload(&level_of(&project));
    assert_eq!(ids(live.level()), "9 9 5 . . 9");
}

#[test]
fn no_rule_makes_it_panic() {
    let mut random = fastrand::Rng::with_seed(2);
    let keys = [
        "size",
        "xModulo",
        "yModulo",
        "xOffset",
        "tileXOffset",
        "tileRandomXMin",
        "tileRandomYMax",
        "uid",
        "perlinOctaves",
        "perlinScale",
        "perlinSeed",
        "pivotX",
        "alpha",
        "chance",
        "outOfBoundsValue",
    ];
    let mut evaluated = 0;
    for _ in 0..300 {
        let always = json!({"perlinActive": true, "tileMode": "Stamp", "flipX": true, "tileRectsIds": [[1, 63, 4_000_000_000u32], []]});
        let mut rule = ldtk_rule(7, &[0, 0, 0, i32::MIN, 1, 0, 0, 0, 0], 5, always);
        rule["checker"] = random.choice(["Vertical", "Horizontal", "Diagonal"]).into();
        for _ in 0..3 {
            rule[random.choice(keys).unwrap()] =
                random.choice([0, -1, 2, i32::MAX, i32::MIN]).into();
        }
        let read = check(files(&ldtk_with_rules("111 101", vec![rule])), "game.ldtk");
        for level in read.project.iter().flat_map(|project| project.levels()) {
            let live = edit_at_random(&with_fresh_auto_layers(level).unwrap(), &mut random, 3);
            assert_same_cells(live.level(), &with_fresh_auto_layers(live.level()).unwrap());
            evaluated += 1;
        }
    }
    assert!(evaluated > 150, "{evaluated}");
}
