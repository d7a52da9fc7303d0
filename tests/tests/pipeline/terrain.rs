//! Tiled's terrain brush.

use std::collections::HashMap;

use tilewright_import::Disk;
use tilewright_level::{CellRect, Flip, IVec2, Level, Spot, TerrainKind, Tile, Vec2};
use tilewright_rules::{EditError, LiveLevel, Paint};
use tilewright_tests::{check, corpus, files_of, first_level, sketch_tmx};

use crate::tmx::clean;

const CORNERS: [usize; 4] = [1, 3, 5, 7];
const SIDES: [usize; 4] = [0, 2, 4, 6];

/// A map of tile 0, whose sheet has tiles of 4 pixels and this XML in it.
fn map_with(terrain: &str, side: usize, attributes: &str) -> LiveLevel {
    let tmx = sketch_tmx(&[&vec!["+".repeat(side); side].join(" ")])
        .replace(r#"orientation="orthogonal""#, attributes)
        .replace(
            r#"tilewidth="16" tileheight="16" tilecount"#,
            r#"tilewidth="4" tileheight="4" tilecount"#,
        )
        .replace("path", "none")
        .replace("</tileset>", &format!("{terrain}</tileset>"));
    LiveLevel::new(&clean(files_of(&tmx), "level.tmx"))
}

fn plain_map(terrain: &str, side: usize) -> LiveLevel {
    map_with(terrain, side, r#"orientation="orthogonal""#)
}

/// Terrains `t1`, `t2` and so on. Tile `n` has the `n`th list of numbers.
fn wang_set(kind: &str, terrains: u8, tiles: &[[u8; 8]]) -> String {
    let colors: String =
        (1..=terrains).map(|number| format!(r#"<wangcolor name="t{number}"/>"#)).collect();
    let tile = |(id, spots): (usize, &[u8; 8])| {
        format!(
            r#"<wangtile tileid="{id}" wangid="{}"/>"#,
            spots.map(|number| number.to_string()).join(",")
        )
    };
    let tiles: String = tiles.iter().enumerate().map(tile).collect();
    format!(r#"<wangsets><wangset name="set" type="{kind}">{colors}{tiles}</wangset></wangsets>"#)
}

/// Every way to put some terrains on some spots.
fn all_tiles(spots: &[usize], terrains: &[u8]) -> Vec<[u8; 8]> {
    let tile = |mut number: usize| {
        let mut tile = [0; 8];
        for &spot in spots {
            (tile[spot], number) = (terrains[number % terrains.len()], number / terrains.len());
        }
        tile
    };
    (0..terrains.len().pow(spots.len() as u32)).map(tile).collect()
}

/// From the tileset and the flips as Tiled's manual defines them.
fn spots_at(level: &Level, cell: IVec2) -> [u8; 8] {
    let Some(tile) = level.layers[0].cells().unwrap().tiles.get(cell) else { return [0; 8] };
    let mut spots = level.definitions.tilesets[tile.tileset()].terrain_sets[0].tiles[&tile.id()];
    let Flip { diagonal, horizontal, vertical, .. } = tile.flip();
    for (_, axis) in
        [(diagonal, 6), (horizontal, 8), (vertical, 4)].into_iter().filter(|(on, _)| *on)
    {
        spots = std::array::from_fn(|spot| spots[(axis + 8 - spot) % 8]);
    }
    spots
}

/// How many corners and sides have two terrains. They are found by their place on the screen.
fn seams(level: &Level) -> usize {
    let geometry = level.layers[0].geometry;
    let diamonds = geometry.orientation.name() != "orthogonal";
    let mut points = HashMap::<_, Vec<u8>>::new();
    for cell in level.header.cells.cells() {
        for (spot, terrain) in Spot::ALL.into_iter().zip(spots_at(level, cell)) {
            let Vec2 { x, y } = spot.step().as_vec2();
            let offset =
                if diamonds { Vec2::new(x - y, x + y) / 4.0 } else { Vec2::new(x, y) / 2.0 };
            let point = geometry.center(cell) + offset * geometry.cell_size.as_vec2();
            points.entry(point.as_ivec2()).or_default().push(terrain);
        }
    }
    points
        .values()
        .filter(|terrains| terrains.iter().any(|terrain| *terrain != terrains[0]))
        .count()
}

#[test]
fn after_painting_with_a_complete_set_all_neighbours_agree() {
    let mut random = fastrand::Rng::with_seed(1);
    let staggered = |axis, index| {
        format!(r#"orientation="staggered" staggeraxis="{axis}" staggerindex="{index}""#)
    };
    let orientations = [
        r#"orientation="orthogonal""#.to_owned(),
        r#"orientation="isometric""#.to_owned(),
        staggered("x", "odd"),
        staggered("x", "even"),
        staggered("y", "odd"),
        staggered("y", "even"),
    ];
    let kinds =
        [("corner", &CORNERS[..], 3), ("edge", &SIDES, 3), ("mixed", &[0, 1, 2, 3, 4, 5, 6, 7], 2)];
    for (orientation, (kind, spots, terrains)) in
        orientations.iter().flat_map(|at| kinds.map(|kind| (at, kind)))
    {
        let set = wang_set(kind, terrains, &all_tiles(spots, &[1, 2, 3][..terrains as usize]));
        let mut live = map_with(&set, 9, orientation);
        for _ in 0..40 {
            let (terrain, spot) = (random.u8(1..=terrains), *random.choice(spots).unwrap());
            let area = CellRect::new(
                IVec2::new(random.i32(0..9), random.i32(0..9)),
                IVec2::splat(random.i32(1..4)),
            );
            let (name, whole) = (format!("T{terrain}"), random.bool());
            let paint = if whole {
                Paint::terrain(&name)
            } else {
                Paint::terrain_at(&name, Spot::ALL[spot])
            };
            live.fill(0, area, &paint).unwrap();
            let painted = spots_at(live.level(), area.min);
            assert!(
                spots.iter().filter(|&&at| whole || at == spot).all(|&at| painted[at] == terrain)
            );
            assert_eq!(seams(live.level()), 0, "{orientation} {kind}");
        }
    }
}

#[test]
fn only_the_neighbours_that_share_a_corner_change() {
    let mut live = plain_map(&wang_set("corner", 2, &all_tiles(&CORNERS, &[1, 2])), 5);
    let ids = |live: &LiveLevel, y| {
        [0, 1, 2, 3, 4].map(|x| live.cell(0, IVec2::new(x, y)).unwrap().tile().unwrap().id())
    };
    live.set(0, IVec2::splat(2), &Paint::terrain("set/t2")).unwrap();
    // A tile's id is the sum of its corners with `t2`: north-east 1, south-east 2, and so on.
    assert_eq!(
        [0, 1, 2, 3].map(|y| ids(&live, y)),
        [[0; 5], [0, 2, 6, 4, 0], [0, 3, 15, 12, 0], [0, 1, 9, 8, 0]]
    );
    assert!(live.set(0, IVec2::splat(2), &Paint::terrain("set/2")).unwrap().is_empty());
    live.set(0, IVec2::splat(2), &Paint::terrain_at("t1", Spot::NorthEast)).unwrap();
    assert_eq!([1, 2].map(|y| ids(&live, y)), [[0, 2, 4, 0, 0], [0, 3, 14, 4, 0]]);
    assert_eq!(
        live.set(0, IVec2::ONE, &Paint::terrain_at("t1", Spot::East)),
        Err(EditError::NoTerrainTile("t1".into()))
    );
}

#[test]
fn terrains_that_never_touch_get_a_third_between_them() {
    let tiles = [all_tiles(&CORNERS, &[1, 2]), all_tiles(&CORNERS, &[2, 3])].concat();
    let mut live = plain_map(&wang_set("corner", 3, &tiles), 9);
    live.set(0, IVec2::splat(4), &Paint::terrain("t3")).unwrap();
    let corners = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|x| spots_at(live.level(), IVec2::new(x, 4))[7]);
    assert_eq!((corners, seams(live.level())), ([1, 1, 1, 2, 3, 3, 2, 1, 1], 0));
}

#[test]
fn flips_are_used_only_where_the_tileset_allows_them() {
    let tiles = [0, 1, 3, 5, 7, 15].map(|sum| all_tiles(&CORNERS, &[1, 2])[sum]);
    let set = |allowed| format!("<transformations {allowed}/>{}", wang_set("corner", 2, &tiles));
    let flips = |live: &LiveLevel| -> Vec<_> {
        live.level().layers[0].cells().unwrap().all_tiles().map(|(_, tile)| tile.flip()).collect()
    };
    let painted = |allowed| {
        let mut live = plain_map(&set(allowed), 9);
        live.fill(0, CellRect::new(IVec2::splat(2), IVec2::splat(5)), &Paint::terrain("t2"))
            .unwrap();
        live
    };
    let turned = painted(r#"rotate="1" preferuntransformed="1""#);
    assert_eq!(seams(turned.level()), 0);
    assert_eq!(turned.cell(0, IVec2::splat(4)).unwrap().tile(), Tile::new(0, 5, Flip::NONE));
    assert!(flips(&painted("")).iter().all(|flip| *flip == Flip::NONE));
    let mirrored = flips(&painted(r#"hflip="1""#));
    assert!(
        mirrored.iter().any(|flip| flip.horizontal)
            && mirrored.iter().all(|flip| !flip.vertical && !flip.diagonal)
    );
}

#[test]
fn variants_follow_their_probabilities() {
    let tiles =
        [all_tiles(&CORNERS, &[1, 2]), all_tiles(&CORNERS, &[2]), all_tiles(&CORNERS, &[2])]
            .concat();
    let set = format!(
        r#"<tile id="16" probability="0.25"/><tile id="17" probability="0"/>{}"#,
        wang_set("corner", 2, &tiles)
    );
    let mut live = plain_map(&set, 100);
    live.fill(0, live.level().header.cells, &Paint::terrain("t2")).unwrap();
    let count = |id| {
        live.level().layers[0]
            .cells()
            .unwrap()
            .all_tiles()
            .filter(|(_, tile)| tile.id() == id)
            .count()
    };
    assert!((1850..2150).contains(&count(16)) && count(15) + count(16) == 10_000, "{}", count(16));
}

#[test]
fn a_set_that_fades_out_paints_on_nothing_and_spares_other_tiles() {
    let mut live = plain_map(&wang_set("corner", 1, &all_tiles(&CORNERS, &[0, 1])), 3);
    live.fill(0, live.level().header.cells, &Paint::Erase).unwrap();
    live.set(0, IVec2::ZERO, &Paint::Tile(Tile::new(0, 99, Flip::NONE).unwrap())).unwrap();
    let ids = |live: &LiveLevel| -> Vec<_> {
        live.level()
            .header
            .cells
            .cells()
            .map(|cell| live.cell(0, cell).unwrap().tile().map_or(0, Tile::id))
            .collect()
    };
    live.set(0, IVec2::ONE, &Paint::terrain("t1")).unwrap();
    assert_eq!(ids(&live), [99, 6, 4, 3, 15, 12, 1, 9, 8]);
    live.set(0, IVec2::ONE, &Paint::no_terrain("t1")).unwrap();
    assert_eq!(ids(&live), [99, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn older_forms_and_json_give_the_same_set() {
    let set_of = |level: &Level| {
        let set = &level.definitions.tilesets[0].terrain_sets[0];
        (
            set.kind,
            Vec::from_iter(set.terrains.iter().map(|terrain| terrain.name.clone())),
            set.tiles.clone(),
        )
    };
    let expected = (
        TerrainKind::Corner,
        vec!["t1".into(), "t2".into()],
        [(0, [0, 2, 0, 1, 0, 1, 0, 0])].into(),
    );
    for xml in [
        wang_set("corner", 2, &[[0, 2, 0, 1, 0, 1, 0, 0]]),
        r#"<wangsets><wangset><wangcornercolor name="t1"/><wangcornercolor name="t2"/><wangtile tileid="0" wangid="0x101020"/></wangset></wangsets>"#.into(),
        r#"<terraintypes><terrain name="t1"/><terrain name="t2"/></terraintypes><tile id="0" terrain=",1,0,0"/>"#.into(),
    ] {
        assert_eq!(set_of(plain_map(&xml, 1).level()), expected, "{xml}");
    }
    for json in [
        r#""wangsets": [{"type": "corner", "colors": [{"name": "t1"}, {"name": "t2"}], "wangtiles": [{"tileid": 0, "wangid": [0, 2, 0, 1, 0, 1, 0, 0]}]}]"#,
        r#""terrains": [{"name": "t1"}, {"name": "t2"}], "tiles": [{"id": 0, "terrain": [-1, 1, 0, 0]}]"#,
    ] {
        let map = format!(
            r#"{{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [],
            "tilesets": [{{"firstgid": 1, "name": "sheet", "image": "sheet.png", "tilewidth": 16, "tileheight": 16, {json}}}]}}"#
        );
        assert_eq!(set_of(&clean(files_of("").with("a.tmj", map), "a.tmj")), expected, "{json}");
    }
}

#[test]
fn tileds_own_examples_have_no_seams_before_or_after() {
    let Some(corpus) = corpus() else { return };
    let mut random = fastrand::Rng::with_seed(1);
    for (file, terrains) in [
        ("desert.tmx", &["desert", "brick", "cobblestone", "dirt"][..]),
        ("isometric_grass_and_water.tmx", &["grass", "water"]),
    ] {
        let mut live = LiveLevel::new(&first_level(&check(
            Disk::default(),
            corpus.join("tiled/examples").join(file),
        )));
        let size = live.level().header.cells.size();
        live.fill(0, live.level().header.cells, &Paint::terrain(terrains[0])).unwrap();
        for stroke in 0..100 {
            let cell = IVec2::new(random.i32(0..size.x), random.i32(0..size.y));
            live.set(0, cell, &Paint::terrain(random.choice(terrains).unwrap())).unwrap();
            assert_eq!(seams(live.level()), 0, "{file} {stroke}");
        }
    }
}

#[test]
fn an_l_of_five_cells_gets_its_inner_corner() {
    let mut live = plain_map(&wang_set("corner", 2, &all_tiles(&CORNERS, &[1, 2])), 5);
    for cell in [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3)] {
        live.set(0, cell.into(), &Paint::terrain("t2")).unwrap();
    }
    let row =
        |y| [0, 1, 2, 3, 4].map(|x| live.cell(0, IVec2::new(x, y)).unwrap().tile().unwrap().id());
    assert_eq!(
        [0, 1, 2, 3, 4].map(row),
        [
            [2, 6, 4, 0, 0],
            [3, 15, 12, 0, 0],
            [3, 15, 14, 6, 4],
            [3, 15, 15, 15, 12],
            [1, 9, 9, 9, 8]
        ]
    );
}
