use tilewright_import::Memory;
use tilewright_level::{IVec2, Role};
use tilewright_rules::{cells_with_role, roles_at};
use tilewright_tests::{
    ROAD_RULES, check, example_levels, files_of, first_level, sheet_png, sketch_tmx, summary,
};

#[test]
fn gives_roles_to_tiles_and_is_found_upwards() {
    let config =
        "\u{feff}[tilesets.Sheet]\r\nmarkers = true\r\nroles = { \"Deep Water\" = [9, 10] }\r\n";
    let files = Memory::default()
        .with("a/b/level.tmx", sketch_tmx(&["cab"]))
        .with("a/b/sheet.png", sheet_png());
    let level = first_level(&check(
        files.with("a/tilewright.toml", config).with("tilewright.toml", "broken"),
        "a/b/level.tmx",
    ));
    assert_eq!(
        cells_with_role(&level, &level.layers[0], &"deep-water".into()),
        [IVec2::new(1, 0), IVec2::new(2, 0)]
    );
    assert!(level.definitions.tilesets[0].markers);
}

#[test]
fn gives_roles_to_intgrid_values() {
    let project = std::fs::read(example_levels().join("meadow.ldtk")).unwrap();
    let files = Memory::default()
        .with("meadow.ldtk", project)
        .with("tilewright.toml", "[intgrids.ground]\nroles = { spawn = [5] }");
    let level = first_level(&check(files, "meadow.ldtk"));
    assert_eq!(
        roles_at(&level, level.layer("ground").unwrap(), IVec2::new(2, 4)),
        [&Role::new("path_start"), &Role::new("spawn")]
    );
}

#[test]
fn mistakes_name_their_line() {
    for (config, expected) in [
        ("\n[[autotiles]]".to_owned(), "bad-config tilewright.toml:2"),
        ("[tilesets.sheet]\nroles = { wall = [64] }".to_owned(), "bad-config tilewright.toml:2"),
        (ROAD_RULES.replace("cross = 21", "cross = 99"), "bad-config tilewright.toml:2"),
        (ROAD_RULES.replace(", cross = 21", ""), "bad-config tilewright.toml:5"),
        (ROAD_RULES.replace(", 47]", "]"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("edges", "tile = 1\nedges"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("edges", "rotate = true\nedges"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("[32,", "['32',"), "bad-config tilewright.toml:10"),
        (
            ROAD_RULES.replace("[32,", "[[{ tile = 1, weight = -1 }],"),
            "bad-config tilewright.toml:7",
        ),
        (ROAD_RULES.replace("edges", "pattern = '##'\ntile"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("edges", "pattern = 'x'\ntile"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("edges", "pattern = '.'\ntile"), "bad-config tilewright.toml:7"),
        (ROAD_RULES.replace("sheet", "shet"), "autotile-no-tileset level.tmx:4 l0 (1,0)"),
    ] {
        assert_eq!(
            summary(&check(
                files_of(&sketch_tmx(&["a#"])).with("tilewright.toml", config),
                "level.tmx"
            )),
            [expected]
        );
    }
}
