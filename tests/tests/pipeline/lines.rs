use serde_json::json;
use tilewright_import::{Disk, Memory};
use tilewright_level::{IVec2, Level, Vec2};
use tilewright_rules::{Departure, LiveLevel, Paths, Patrol, Place, Start, Walker};
use tilewright_tests::{
    check, corpus, example_levels, files_of, first_level, named_sketch, read_json,
};

fn with_line(attributes: &str, inside: &str) -> std::sync::Arc<Level> {
    let object = format!(
        r#"<objectgroup name="o"><object id="1" x="16" y="16" {attributes}>{inside}</object></objectgroup>"#
    );
    first_level(&check(
        files_of(&named_sketch(&[("ground", &"aaaaaa ".repeat(6))], &object)),
        "level.tmx",
    ))
}

/// Legs of 4 and 3 cells, and 5 back to the first corner.
const CORNER: &str = r#"<polyline points="0,0 64,0 64,48"/>"#;

fn after(level: &Level, patrol: Option<Patrol>, seconds: f64) -> Walker {
    let paths = Paths::new(level);
    let mut walker = Walker::new(&paths, Departure { patrol, ..(&paths.lines()[0]).into() });
    walker.advance(&paths, 1.0, seconds, |_| {});
    walker
}

fn assert_at(walker: &Walker, x: f32, y: f32) {
    assert!(walker.position().abs_diff_eq(Vec2::new(x, y), 1e-2), "{}", walker.position());
}

#[test]
fn a_polyline_is_walked_once() {
    let level = with_line("", CORNER);
    assert_at(&after(&level, None, 5.0), 80.0, 32.0);
    assert_eq!(after(&level, None, 5.0).distance_left(&Paths::new(&level)), Some(2.0));
    assert!(after(&level, None, 7.0).has_arrived());
    assert_at(&after(&with_line(r#"rotation="90""#, CORNER), None, 5.0), 0.0, 80.0);
}

#[test]
fn patrols_go_on_for_ever() {
    let patrol = |word| {
        format!(r#"<properties><property name="patrol" value="{word}"/></properties>{CORNER}"#)
    };
    let closed = r#"<polyline points="0,0 64,0 64,48 0,0"/>"#;
    let rings = [
        (patrol("Loop"), None),
        (CORNER.replace("polyline", "polygon"), None),
        (closed.to_owned(), Some(Patrol::Loop)),
    ];
    for (shape, own) in rings {
        assert_at(&after(&with_line("", &shape), own, 120.0 + 9.5), 48.0, 40.0);
    }
    let level = with_line("", &patrol("back and forth"));
    for (seconds, x, y) in [(8.0, 80.0, 48.0), (13.0, 32.0, 16.0), (140.0 + 2.0, 48.0, 16.0)] {
        assert_at(&after(&level, None, seconds), x, y);
    }
    assert_eq!(after(&level, None, 1.0).time_left(&Paths::new(&level), 1.0), None);
}

#[test]
fn a_line_without_length_holds_nobody_up() {
    let level = with_line("", r#"<polygon points="0,0 0,0 0.001,0"/>"#);
    assert_at(&after(&level, None, 1e9), 16.0, 16.0);
    assert!(after(&level, Some(Patrol::Once), 0.0).has_arrived());
}

#[test]
fn a_walker_follows_its_line_through_reloads() {
    let mut level = LiveLevel::new(&with_line("", CORNER));
    let mut walker = after(level.level(), Some(Patrol::BackAndForth), 12.0);
    let mut reload = |shape: &str, x, y| {
        level.reload(&with_line("", shape));
        walker.advance(level.paths(), 1.0, 0.5, |_| {});
        assert_at(&walker, x, y);
        walker.is_stuck()
    };
    assert!(!reload(CORNER, 40.0, 16.0));
    assert!(!reload(r#"<polyline points="0,8 32,8 64,8 64,48"/>"#, 32.0, 24.0), "still going back");
    assert!(reload("", 32.0, 24.0));
    assert!(!reload(CORNER, 24.0, 16.0));
}

#[test]
fn ldtks_own_patrols_start_on_their_entitys_cell() {
    let Some(corpus) = corpus() else { return };
    let file = tilewright_tests::corpus_levels(&corpus)
        .into_iter()
        .find(|file| file.ends_with("Typical_2D_platformer_example.ldtk"))
        .unwrap();
    let (json, level) = (read_json(&file), first_level(&check(Disk::default(), &file)));
    let layers = json["levels"][0]["layerInstances"].as_array().unwrap();
    let entities = layers.iter().flat_map(|layer| layer["entityInstances"].as_array().unwrap());
    let middle = |x: &serde_json::Value, y: &serde_json::Value| {
        Vec2::new(x.as_f64().unwrap() as f32, y.as_f64().unwrap() as f32) * 16.0 + 8.0
    };
    let expected = entities.filter_map(|entity| {
        let field = entity["fieldInstances"]
            .as_array()?
            .iter()
            .find(|field| field["__type"] == "Array<Point>")?;
        let points =
            field["__value"].as_array()?.iter().map(|point| middle(&point["cx"], &point["cy"]));
        Some(Vec::from_iter(
            [middle(&entity["__grid"][0], &entity["__grid"][1])].into_iter().chain(points),
        ))
    });
    let expected = Vec::from_iter(expected.filter(|corners| corners.len() > 1));
    assert!(!expected.is_empty());
    assert_eq!(
        Vec::from_iter(Paths::new(&level).lines().iter().map(|line| line.corners.clone())),
        expected
    );
}

#[test]
fn a_list_of_points_that_ldtk_draws_closed_is_a_loop() {
    let mut project = read_json(example_levels().join("defence/courtyard.ldtk"));
    let field = &mut project["defs"]["entities"][0]["fieldDefs"][0];
    (field["identifier"], field["editorDisplayMode"]) = (json!("way"), json!("PointPathLoop"));
    let layers = project["levels"][0]["layerInstances"].as_array_mut().unwrap();
    let field = &mut layers[0]["entityInstances"][0]["fieldInstances"][0];
    (field["__identifier"], field["__type"]) = (json!("way"), json!("Array<Point>"));
    field["__value"] = json!([{"cx": 4, "cy": 14}, {"cx": 4, "cy": 11}]);
    let level =
        first_level(&check(Memory::default().with("a.ldtk", project.to_string()), "a.ldtk"));
    assert_at(&after(&level, None, 12.0 + 9.5), 40.0, 208.0);
}

#[test]
fn a_lines_name_is_compared_like_a_role() {
    let paths = Paths::new(&with_line(r#"name="North Road""#, CORNER));
    assert_eq!(paths.line_named("north_road"), Some(&paths.lines()[0]));
    assert_eq!(paths.line_named("north"), None);
}

#[test]
fn an_object_starts_on_its_line_or_on_the_topmost_path_cell_under_it() {
    let objects = format!(
        r#"<objectgroup name="o"><object id="1">{CORNER}</object>
        <object id="2" x="16" y="0" width="16" height="16"/><object id="3" x="24" y="24"/></objectgroup>"#
    );
    let tmx = named_sketch(&[("ground", "S+E aaa"), ("bridge", ".+. ...")], &objects);
    let level = first_level(&check(files_of(&tmx), "level.tmx"));
    let paths = Paths::new(&level);
    let starts =
        level.layer("o").unwrap().objects().iter().map(|object| paths.start_of(&level, object));
    let on_bridge = Start::Cell(Place { layer: 1, cell: IVec2::new(1, 0) });
    assert_eq!(
        Vec::from_iter(starts),
        [
            Some((Start::from(&paths.lines()[0]), Vec2::ZERO)),
            Some((on_bridge, Vec2::splat(-8.0))),
            None
        ]
    );
}
