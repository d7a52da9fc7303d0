//! Run-time edits, with reloads and save games among them.

use tilewright_level::{CellRect, CellSet, Flip, IVec2, Level, Patch, Spot, Tile};
use tilewright_rules::{EditError, Edits, LiveLevel, Paint, Place};
use tilewright_tests::{ROAD_RULES, check, files_of, first_level, sketch, sketch_tmx};

use crate::{ldtk, paths::random_layers};

/// One rule of every kind.
const ALL_KINDS: &str = r##"
[[autotile]]
role = "path_fast"
tileset = "sheet"
corners = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, [15, 16]]
outside = "nearest"
beneath = [1, 2]

[[autotile]]
role = "wall"
tileset = "sheet"
pattern = """
    p???.??
    ???????
    ???#??#
    ???????
    ???????
"""
legend = { p = "!path" }
rotate = true
flip_x = true
tile = [50, 51]
outside = { role = "wall" }

[[autotile]]
role = "wall"
tileset = "sheet"
wall_corners = { corner = 52, dead_end = 53 }
"##;

pub fn assert_same_cells(ours: &Level, expected: &Level) {
    for (ours, expected) in ours.layers.iter().zip(&expected.layers) {
        assert!(ours.content == expected.content, "layer `{}` differs", ours.name);
    }
}

fn assert_covers(patch: &Patch, before: &Level, after: &Level) {
    for (index, (old, new)) in before.layers.iter().zip(&after.layers).enumerate() {
        let patched = patch.layers.iter().filter(|layer| layer.index == index);
        let patched: CellSet = patched.flat_map(|layer| layer.cells.clone()).collect();
        let look = |layer: &tilewright_level::Layer, cell| {
            let cells = layer.cells().unwrap();
            let pieces = Vec::from_iter(cells.pieces.plies().map(|ply| ply.get(cell)));
            (cells.tiles.get(cell), cells.pieces.replaced.get(cell), pieces)
        };
        for cell in after.header.cells.grown(1).cells().filter(|&cell| !patched.contains(cell)) {
            assert_eq!(look(old, cell), look(new, cell), "{cell} is not in {patch:?}");
        }
    }
}

fn tile(id: u32) -> Paint {
    Paint::Tile(Tile::new(0, id, Flip::NONE).unwrap())
}

fn at(x: i32) -> IVec2 {
    IVec2::new(x, 0)
}

/// Row 0 of the lowest layer, in the notation of `sketch`.
fn row(live: &LiveLevel) -> String {
    let cells = (0..).map_while(|x| live.cell(0, at(x)));
    cells
        .map(|cell| cell.tile().map_or('.', |tile| b"+UDHSEFL#abc"[tile.id() as usize].into()))
        .collect()
}

#[test]
fn any_edits_equal_evaluating_afresh_and_restoring_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let layers = random_layers(&mut random, 36, b"......+++UDFF####SE");
    let tmx = sketch_tmx(&layers.iter().map(String::as_str).collect::<Vec<_>>());
    let base = first_level(&check(
        files_of(&tmx).with("tilewright.toml", [ALL_KINDS, ROAD_RULES].concat()),
        "level.tmx",
    ));
    let mut live = LiveLevel::new(&base);
    for _ in 0..150 {
        let corner = IVec2::new(random.i32(-2..36), random.i32(-2..36));
        let area = CellRect::new(corner, IVec2::new(random.i32(1..4), random.i32(1..4)));
        let paint = if random.u8(..4) == 0 { Paint::Erase } else { tile(random.u32(..10)) };
        let before = live.level().clone();
        let patch = live.fill(random.usize(..3), area, &paint).unwrap();
        let fresh = LiveLevel::new(live.level());
        assert_same_cells(live.level(), fresh.level());
        assert_eq!(live.paths().route_steps(), fresh.paths().route_steps());
        assert_covers(&patch, &before, live.level());
    }
    let saved = serde_json::to_string(&live.edits()).unwrap();
    let mut loaded = LiveLevel::new(&base);
    let patch = loaded.restore(&serde_json::from_str(&saved).unwrap());
    assert_same_cells(loaded.level(), live.level());
    assert_covers(&patch, LiveLevel::new(&base).level(), loaded.level());
    assert_eq!(loaded.edits(), live.edits());

    live.restore(&Edits::default());
    assert_same_cells(live.level(), LiveLevel::new(&base).level());
    assert!(live.edits().is_empty());
}

#[test]
fn an_edit_touches_only_its_neighbourhood_and_paths_follow() {
    let mut live = LiveLevel::new(&sketch(&["S+.E....##.."]));
    let paths = live.paths().clone();
    let patch = live.set("L0", at(10), &Paint::role("solid")).unwrap();
    let patched: CellSet = patch.layers[0].cells.iter().copied().collect();
    assert_eq!(patched.sorted(), [at(9), at(10)]);
    assert!(std::sync::Arc::ptr_eq(&paths, live.paths()));
    assert!(live.set("l0", at(10), &Paint::role("wall")).unwrap().is_empty());

    assert_eq!(live.paths().route_steps().len(), 0);
    live.set("l0", at(2), &Paint::terrain("path")).unwrap();
    assert_eq!((live.paths().route_steps().len(), row(&live).as_str()), (4, "S++E....###."));
}

#[test]
fn a_reload_keeps_edits_except_where_the_designer_changed_the_cell() {
    let mut live = LiveLevel::new(&sketch(&["aaaaa"]));
    live.fill("l0", CellRect::new(at(1), IVec2::new(4, 1)), &Paint::role("wall")).unwrap();
    live.reload(&sketch(&["babaa"]));
    assert_eq!(row(&live), "b#b##");
    live.reload(&sketch(&["aaaa"]));
    assert_eq!(row(&live), "a#a#");

    // Another tileset comes first, and this one and the layer get other names.
    let other = r#"<tileset firstgid="100" name="new" tilewidth="16" tileheight="16"/><tileset firstgid="1" name="renamed""#;
    let tmx = sketch_tmx(&["aaaa"])
        .replace(r#"<tileset firstgid="1" name="sheet""#, other)
        .replace("l0", "floor");
    live.reload(&first_level(&check(files_of(&tmx), "level.tmx")));
    assert_eq!(
        (row(&live).as_str(), live.cell("floor", at(1)).unwrap().tile().unwrap().tileset()),
        ("a#a#", 1)
    );
}

#[test]
fn edits_saved_by_the_first_release_still_load() {
    let saved = r#"{"tilesets":[{"key":"sheet","image":"sheet.png"}],
        "layers":[{"key":"1","name":"l0","cells":[[0,0,[0,[[0,9,0]]],[0,[0,8,0]]],[1,0,[0,[[0,9,0]]],[0,null]],
            [2,0,[0,[[0,9,0]]],[0,[7,8,0]]],[3,0,[0,[[0,9,0]]],[5,null]],[2147483647,0,[0,[]],[0,[0,8,0]]]]}],
        "placements":{"copies":[],"count":0,"deleted":[],"styles":[]}}"#;
    let mut live = LiveLevel::new(&sketch(&["aaaa"]));
    live.restore(&serde_json::from_str(saved).unwrap());
    // The last three name a tileset, a value and a cell that do not exist.
    assert_eq!(row(&live), "#.aa");
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let mut live = LiveLevel::new(&sketch(&["aa"]));
    for (layer, paint, expected) in [
        ("l9", Paint::Erase, "the level has no layer of cells `l9`"),
        ("l0", tile(64), "the level has no tile 64 in tileset 0"),
        ("l0", Paint::Value(1), "the layer has no value 1"),
        ("l0", Paint::role("lava"), "no value or tile for this layer has the role `lava`"),
        ("l0", Paint::terrain("lava"), "there is no terrain or role `lava` for this layer"),
    ] {
        assert_eq!(live.set(layer, at(0), &paint).unwrap_err().to_string(), expected);
    }
    assert_eq!(live.automap(None, 0), Err(EditError::NoRuleMaps));
    for outside in [at(2), at(-1), IVec2::MAX, IVec2::MIN] {
        assert!(
            live.set("l0", outside, &Paint::Erase).unwrap().is_empty()
                && live.cell("l0", outside).is_none()
        );
    }
    assert!(live.edits().is_empty());
    live.fill("l0", CellRect { min: IVec2::MIN, max: IVec2::MAX }, &tile(10)).unwrap();
    assert_eq!(row(&live), "bb");
}

#[test]
fn an_infinite_map_grows() {
    let tmx = sketch_tmx(&["#"]).replace("<map ", "<map infinite=\"1\" ");
    let base = first_level(&check(files_of(&tmx).with("tilewright.toml", ROAD_RULES), "level.tmx"));
    let mut live = LiveLevel::new(&base);
    assert!(live.set("l0", at(-1), &Paint::role("wall")).unwrap().layout);
    live.reload(&base);
    assert_eq!(live.level().header.cells, CellRect::new(at(-16), IVec2::new(32, 16)));
    assert_eq!(
        [-1, 0].map(|x| live.cell(0, at(x)).unwrap().shown().next().unwrap().id()),
        [34, 40]
    );
    assert_eq!(
        live.fill(0, CellRect::default().grown(5000), &Paint::Erase),
        Err(EditError::TooLarge)
    );
}

#[test]
fn an_edit_replaces_a_stack_of_ldtk_tiles() {
    let stack = [3, 4].map(|id| serde_json::json!({"px": [0, 0], "t": id, "f": 0}));
    let base = first_level(&check(ldtk::files(&ldtk::with_tiles(stack.into())), "game.ldtk"));
    let mut live = LiveLevel::new(&base);
    let ids =
        |live: &LiveLevel| Vec::from_iter(live.cell("walls", at(0)).unwrap().shown().map(Tile::id));
    assert_eq!(ids(&live), [3, 4]);
    live.set("walls", at(0), &tile(3)).unwrap();
    live.reload(&base);
    assert_eq!(ids(&live), [3]);
}

#[test]
fn a_cell_knows_its_neighbours() {
    let live = LiveLevel::new(&sketch(&["#a Sb"]));
    let cell = live.cell("l0", at(1)).unwrap();
    let ids = cell.neighbours().map(|next| next.map(|next| next.tile().unwrap().id()));
    assert_eq!(ids, [None, None, None, None, Some(10), Some(4), Some(8), None]);
    assert!(cell.neighbour(Spot::SouthWest).unwrap().has("path") && !cell.has("path"));
}

#[test]
fn edits_move_with_a_layer_that_is_made_anew_while_the_level_grows() {
    let mut live = LiveLevel::new(&sketch(&["abca", "...."]));
    live.set("l1", IVec2::new(1, 0), &Paint::role("wall")).unwrap();
    live.block("l1", IVec2::new(2, 0)).unwrap();
    let wider = sketch_tmx(&[".abca", "....."]).replace("<layer id=\"2\"", "<layer id=\"7\"");
    live.reload(&first_level(&check(files_of(&wider), "level.tmx")));
    let cells = || (0..5).map(|x| IVec2::new(x, 0));
    let walls = cells().filter(|&cell| live.cell("l1", cell).unwrap().has("wall"));
    let blocked = cells().filter(|&cell| live.paths().is_blocked(Place { layer: 1, cell }));
    assert_eq!(Vec::from_iter(walls), [IVec2::new(2, 0)]);
    assert_eq!(Vec::from_iter(blocked), [IVec2::new(3, 0)]);
}
