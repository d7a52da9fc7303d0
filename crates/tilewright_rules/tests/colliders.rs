//! Collision shapes, against values worked out by hand and against plain references.

use std::{collections::BTreeMap, sync::Arc};

use tilewright_import::Disk;
use tilewright_level::{
    CellRect, CellSet, Flip, Geometry, IVec2, Level, LooseTile, Orientation, PixelRect, Role,
    Stagger, Tile, Vec2,
};
use tilewright_rules::{
    Body, BodyKey, Colliders, CollisionSettings,
    CollisionShape::{self, Capsule, Circle, Convex, Edges},
    LiveLevel, Paint, Solids, object_body,
};
use tilewright_tests::{
    check, corpus, corpus_levels, files_of, first_level, named_sketch, sketch, sketch_tmx,
};

const BOTH: [Solids; 2] = [Solids::Outlines, Solids::Rectangles];
const SLOPE: &str = r#"<object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object>"#;
const WHOLE: &str = r#"<object id="1" width="16" height="16"/>"#;
/// It reaches into nine chunks.
const FIELD: CellRect = CellRect { min: IVec2::splat(-36), max: IVec2::splat(6) };

fn read(tmx: &str) -> Level {
    Arc::unwrap_or_clone(first_level(&check(files_of(tmx), "level.tmx")))
}

/// Gives shapes to the tiles `a` and `b`.
fn shaped(tmx: &str, a: &str, b: &str) -> String {
    let tile =
        |id, shapes| format!(r#"<tile id="{id}"><objectgroup>{shapes}</objectgroup></tile>"#);
    tmx.replace("</tileset>", &format!("{}{}</tileset>", tile(9, a), tile(10, b)))
}

fn build(level: &Level, solids: Solids) -> Colliders {
    let sensor_roles = vec![Role::new("path_slow")];
    Colliders::new(level, CollisionSettings { solids, sensor_roles, ..Default::default() })
}

fn shapes(level: &Level, solids: Solids) -> Vec<CollisionShape> {
    build(level, solids).iter().flat_map(|(_, body)| body.shapes.clone()).collect()
}

fn bodies(colliders: &Colliders) -> BTreeMap<BodyKey, Body> {
    colliders.iter().map(|(key, body)| (key.clone(), body.clone())).collect()
}

fn rectangle(x: i16, y: i16, width: i16, height: i16) -> CollisionShape {
    CollisionShape::Rectangle(PixelRect::new(at(x, y), at(width, height)))
}

fn at(x: i16, y: i16) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

/// The corners of a polygon, to the nearest pixel and sorted.
fn corners(shape: &CollisionShape) -> Vec<[i32; 2]> {
    let mut corners: Vec<_> =
        shape.lines()[0][1..].iter().map(|point| point.round().as_ivec2().to_array()).collect();
    corners.sort_unstable();
    corners
}

fn area(shape: &CollisionShape) -> f32 {
    let line = &shape.lines()[0];
    line.windows(2).map(|ends| (ends[0] - line[0]).perp_dot(ends[1] - line[0]) / 2.0).sum()
}

fn holds(shape: &CollisionShape, point: Vec2) -> bool {
    shape.lines()[0].windows(2).all(|ends| (ends[1] - ends[0]).perp_dot(point - ends[0]) >= 0.0)
}

fn tile(id: u32, flip: u32) -> Paint {
    Paint::Tile(Tile::new(0, id, Flip::from_bits(flip)).unwrap())
}

/// An empty layer around the origin in each orientation, where `a` is a slope and `b` a whole cell.
fn fields() -> Vec<Level> {
    let staggers = [(false, false), (false, true), (true, false), (true, true)]
        .map(|(columns, even)| Stagger { columns, even });
    let skew = IVec2::new(8, -4);
    let orientations = [
        Orientation::Orthogonal,
        Orientation::Isometric { rows: 5 },
        Orientation::Oblique { skew },
    ]
    .into_iter()
    .chain(staggers.map(Orientation::Staggered))
    .chain(staggers.map(|stagger| Orientation::Hexagonal(stagger, 8)));
    let empty = read(&shaped(&sketch_tmx(&["."]), SLOPE, WHOLE));
    let field = |orientation| {
        let mut level = empty.clone();
        let layer = &mut level.layers[0];
        layer.geometry = Geometry { orientation, offset: at(3, -5), ..layer.geometry };
        layer.cells_mut().unwrap().area = FIELD;
        level.header.cells = FIELD;
        level
    };
    orientations.map(field).collect()
}

fn any_block(random: &mut fastrand::Rng) -> CellRect {
    let sizes = [(1, 1), (1, 1), (2, 3), (40, 1), (1, 40), (9, 7)];
    let corner = IVec2::new(random.i32(-40..6), random.i32(-40..6));
    CellRect::new(corner, sizes[random.usize(..sizes.len())].into())
}

fn with_walls(field: &Level, random: &mut fastrand::Rng) -> Level {
    let mut live = LiveLevel::new(field);
    for paint in [tile(8, 0), Paint::Erase].iter().cycle().take(120) {
        live.fill(0, any_block(random), paint).unwrap();
    }
    live.level().clone()
}

fn is_wall(level: &Level, cell: IVec2) -> bool {
    level.layers[0].cells().unwrap().tiles.get(cell).is_some()
}

#[test]
fn a_block_of_walls_merges() {
    let level = sketch(&["..... .###. .###L"]);
    let [a, b, c, d] = [at(16, 16), at(64, 16), at(64, 48), at(16, 48)];
    let sensor = rectangle(64, 32, 16, 16);
    assert_eq!(shapes(&level, Solids::Rectangles), [rectangle(16, 16, 48, 32), sensor.clone()]);
    let outline = Edges(vec![[a, b], [a, d], [b, c], [d, c]]);
    assert_eq!(shapes(&level, Solids::Outlines), [outline, sensor]);
    let kinds: Vec<_> = bodies(&build(&level, Solids::Outlines)).into_values().collect();
    assert_eq!([kinds[0].is_sensor, kinds[1].is_sensor], [false, true]);
}

#[test]
fn hidden_layers_count_and_those_with_parallax_do_not() {
    let with = |more| read(&sketch_tmx(&["#"]).replace("<layer ", &format!("<layer {more} ")));
    let mut live = LiveLevel::new(&with(r#"visible="0""#));
    let mut colliders = build(live.level(), Solids::Outlines);
    let patch = live.reload(&with(r#"parallaxx="0.5""#));
    assert_eq!(colliders.update(live.level(), &patch).len(), 1);
    assert_eq!(colliders.iter().count(), 0);
}

#[test]
fn a_shot_brick_is_found_far_along_its_floor_and_goes() {
    let mut live = LiveLevel::new(&sketch(&[&"#".repeat(100)]));
    let mut colliders = build(live.level(), Solids::Outlines);
    let has = |body: &Body, edge| matches!(&body.shapes[..], [Edges(all)] if all.contains(&edge));
    let (key, body) = bodies(&colliders).pop_first().unwrap();
    assert!(has(&body, [at(0, 0), at(1600, 0)]));
    let cell = colliders.cell_at_contact(live.level(), &key, at(1130, -1), Vec2::NEG_Y).unwrap();
    assert_eq!(cell, IVec2::new(70, 0));
    let patch = live.set(0, cell, &Paint::Erase).unwrap();
    assert!(colliders.update(live.level(), &patch).contains(&key));
    assert!(has(colliders.get(&key).unwrap(), [at(0, 0), at(1120, 0)]));
}

#[test]
fn the_normal_decides_at_a_shared_corner() {
    for solids in BOTH {
        let level = sketch(&["#.# ##."]);
        let colliders = build(&level, solids);
        let (key, _) = colliders.iter().next().unwrap();
        let cell = |pixel, outward| colliders.cell_at_contact(&level, key, pixel, outward);
        assert_eq!(cell(at(16, 16), Vec2::NEG_Y), Some(IVec2::new(1, 1)));
        assert_eq!(cell(at(16, 16), Vec2::X), Some(IVec2::new(0, 0)));
        assert_eq!(cell(at(32, 16), Vec2::NEG_Y), Some(IVec2::new(1, 1)));
        assert_eq!(cell(at(32, 16), Vec2::Y), Some(IVec2::new(2, 0)));
        assert_eq!(cell(at(900, 0), Vec2::ZERO), Some(IVec2::new(2, 0)));
        assert_eq!(cell(Vec2::NAN, Vec2::NAN), None);
    }
}

#[test]
fn a_slope_follows_all_eight_flips() {
    let mut live = LiveLevel::new(&read(&shaped(&sketch_tmx(&["a"]), SLOPE, "")));
    for (flip, expected) in [
        (0b0000, [[0, 16], [16, 8], [16, 16]]),
        (0b1000, [[0, 8], [0, 16], [16, 16]]),
        (0b0100, [[0, 0], [16, 0], [16, 8]]),
        (0b1100, [[0, 0], [0, 8], [16, 0]]),
        (0b0010, [[8, 16], [16, 0], [16, 16]]),
        (0b1010, [[0, 0], [0, 16], [8, 16]]),
        (0b0110, [[8, 0], [16, 0], [16, 16]]),
        (0b1110, [[0, 0], [0, 16], [8, 0]]),
    ] {
        live.set(0, IVec2::ZERO, &tile(9, flip)).unwrap();
        let found = shapes(live.level(), Solids::Outlines);
        assert_eq!((found.len(), area(&found[0])), (1, 64.0));
        assert_eq!(corners(&found[0]), expected, "{flip:04b}");
    }
}

#[test]
fn tile_shapes_lie_where_the_art_does() {
    let map =
        |shape, from: &str, to: &str| shaped(&sketch_tmx(&["a"]), shape, "").replacen(from, to, 1);
    let found = |tmx: String| corners(&shapes(&read(&tmx), Solids::Outlines)[0]);
    let (cells, image) = (r#"tilewidth="16" tileheight="16""#, "<image");
    let oversized = map(SLOPE, cells, r#"tilewidth="8" tileheight="8""#);
    assert_eq!(found(oversized), [[0, 8], [16, 0], [16, 8]]);
    let shifted = map(SLOPE, image, r#"<tileoffset x="2" y="-3"/><image"#);
    assert_eq!(found(shifted), [[2, 13], [18, 5], [18, 13]]);
    let square = r#"<object id="1" width="8" height="8"/>"#;
    let diamond =
        map(square, image, r#"<grid orientation="isometric" width="16" height="8"/><image"#);
    assert_eq!(found(diamond), [[0, 12], [8, 8], [8, 16], [16, 12]]);
    let turned = r#"<object id="1" x="8" width="6" height="2" rotation="90"/>"#;
    assert_eq!(found(map(turned, image, image)), [[6, 0], [6, 6], [8, 0], [8, 6]]);
    let scaled = map(SLOPE, cells, r#"tilewidth="32" tileheight="32""#)
        .replace("<tileset ", r#"<tileset tilerendersize="grid" "#);
    assert_eq!(found(scaled), [[0, 32], [32, 16], [32, 32]]);

    let mut hexagons = LiveLevel::new(&fields()[7]);
    hexagons.set(0, IVec2::ZERO, &tile(9, 0b0011)).unwrap();
    let half_turn = corners(&shapes(hexagons.level(), Solids::Outlines)[0]);
    assert_eq!(half_turn, [[3, -5], [3, 3], [19, -5]]);
}

#[test]
fn a_whole_cell_merges_and_a_sensor_that_sticks_out_keeps_its_cell() {
    let sensor = r#"<object id="1" type="Trigger" x="40" width="4" height="4"/>"#;
    let level = read(&shaped(&sketch_tmx(&["#baa"]), sensor, WHOLE));
    let expected = [rectangle(0, 0, 32, 16), rectangle(72, 0, 4, 4), rectangle(88, 0, 4, 4)];
    assert_eq!(shapes(&level, Solids::Rectangles), expected);
    let colliders = build(&level, Solids::Rectangles);
    let (key, _) = colliders.iter().find(|(_, body)| body.is_sensor).unwrap();
    assert_eq!(colliders.cell_at_contact(&level, key, at(72, 2), Vec2::ZERO), Some((2, 0).into()));
}

#[test]
fn loose_tiles_add_their_shapes_where_they_lie() {
    let mut level = read(&shaped(&sketch_tmx(&["#."]), SLOPE, WHOLE));
    let whole = Tile::new(0, 10, Flip::NONE).unwrap();
    let loose = [(16, 0), (3, -2)]
        .map(|pixel| LooseTile::at_pixel(pixel.into(), IVec2::splat(16), whole, 1.0, 0));
    level.layers[0].cells_mut().unwrap().loose.replace(&CellSet::default(), loose.into());
    let expected = [rectangle(0, 0, 32, 16), rectangle(3, -2, 16, 16)];
    assert_eq!(shapes(&level, Solids::Rectangles), expected);
}

#[test]
fn outlines_are_the_borders_of_solid_cells_without_seams() {
    let mut random = fastrand::Rng::with_seed(1);
    for field in fields() {
        let (level, geometry) = (with_walls(&field, &mut random), field.layers[0].geometry);
        let (colliders, mut edges) = (build(&level, Solids::Outlines), Vec::new());
        for (key, body) in colliders.iter() {
            let [Edges(own)] = &body.shapes[..] else { panic!("{body:?}") };
            edges.extend(own.iter().map(|&edge| (key, edge)));
        }
        let is_on = |[a, b]: [Vec2; 2], point: Vec2| {
            (a - point).perp_dot(b - point) == 0.0 && (a - point).dot(b - point) <= 0.0
        };
        let mut covered = vec![0; edges.len()];
        for cell in FIELD.cells().filter(|&cell| is_wall(&level, cell)) {
            for next in geometry.neighbours(cell) {
                let way = geometry.center(next) - geometry.center(cell);
                let middle = geometry.center(cell) + way / 2.0;
                let on: Vec<_> = (0..edges.len()).filter(|&i| is_on(edges[i].1, middle)).collect();
                assert_eq!(on.len(), usize::from(!is_wall(&level, next)), "{geometry:?} {cell}");
                for index in on {
                    covered[index] += 1;
                    let found = colliders.cell_at_contact(&level, edges[index].0, middle, way);
                    assert_eq!(found, Some(cell), "{geometry:?}");
                }
            }
        }
        // Each end meets just one other segment, at an angle, so none is too long or too short.
        for (index, &(_, [a, b])) in edges.iter().enumerate() {
            assert!(covered[index] > 0);
            let touching = edges.iter().filter(|(_, other)| is_on(*other, a) || is_on(*other, b));
            let (along, across): (Vec<&(_, [Vec2; 2])>, Vec<_>) =
                touching.partition(|(_, [c, d])| (b - a).perp_dot(d - c) == 0.0);
            assert_eq!((along.len(), across.len()), (1, 2), "{geometry:?} {a} {b}");
        }
    }
}

#[test]
fn rectangles_cover_just_the_solid_cells_once() {
    let mut random = fastrand::Rng::with_seed(2);
    for field in fields() {
        let (level, geometry) = (with_walls(&field, &mut random), field.layers[0].geometry);
        let colliders = build(&level, Solids::Rectangles);
        for _ in 0..400 {
            let cell = any_block(&mut random).min;
            let point = geometry.center(cell) + Vec2::new(random.f32(), random.f32()) * 16.0;
            let cell = geometry.cell_at(point);
            let holders: Vec<_> = (colliders.iter())
                .flat_map(|(key, body)| body.shapes.iter().map(move |shape| (key, shape)))
                .filter(|(_, shape)| holds(shape, point))
                .collect();
            assert_eq!(holders.len(), usize::from(is_wall(&level, cell)), "{geometry:?} {point}");
            for (key, _) in holders {
                let middle = geometry.center(cell);
                assert_eq!(colliders.cell_at_contact(&level, key, middle, Vec2::ZERO), Some(cell));
            }
        }
    }
}

#[test]
fn edits_and_reloads_end_as_a_fresh_build_and_name_what_differs() {
    let (mut random, fields) = (fastrand::Rng::with_seed(3), fields());
    let paints = [Paint::Erase, tile(8, 0), tile(8, 0), tile(7, 0), tile(9, 10), tile(10, 0)];
    for (field, solids) in fields.iter().flat_map(|field| BOTH.map(|solids| (field, solids))) {
        let mut live = LiveLevel::new(field);
        let mut colliders = build(live.level(), solids);
        for step in 0..100 {
            let patch = match step {
                40 | 70 => live.reload(&with_walls(field, &mut random)),
                90 => live.set_rules(Vec::new()).unwrap(),
                95 => live.reload(&fields[0]),
                _ => live.fill(0, any_block(&mut random), &paints[random.usize(..6)]).unwrap(),
            };
            let (old, new) = (bodies(&colliders), bodies(&build(live.level(), solids)));
            let mut differing: Vec<_> = old.keys().chain(new.keys()).cloned().collect();
            differing.retain(|key| old.get(key) != new.get(key));
            differing.sort();
            differing.dedup();
            assert_eq!(colliders.update(live.level(), &patch), differing);
            assert!(bodies(&colliders) == new, "step {step}");
        }
    }
}

fn objects_map(layer: &str, object: &str) -> String {
    let objects = format!(r#"<objectgroup id="9" name="{layer}">{object}</objectgroup>"#);
    shaped(&named_sketch(&[("ground", ".")], &objects), SLOPE, "")
}

fn body_in(tmx: &str) -> Option<Body> {
    let level = read(tmx);
    object_body(&level, &level.layers[1], &level.layers[1].objects()[0])
}

fn object_shapes(attributes: &str, inside: &str) -> Vec<CollisionShape> {
    let object = format!(r#"<object id="1" x="50" y="60" {attributes}>{inside}</object>"#);
    body_in(&objects_map("walls", &object)).map(|body| body.shapes).unwrap_or_default()
}

#[test]
fn properties_then_classes_then_layers_decide_about_objects() {
    for (layer, class, property, is_sensor) in [
        ("things", "", "", None),
        ("things", "Solid", "", Some(false)),
        ("Collisions", "", "", Some(false)),
        ("Collisions", "trigger", "", Some(true)),
        ("Sensors", "door", "", Some(true)),
        ("walls", "wall", r#"value="None""#, None),
        ("walls", "wall", r#"value="SENSOR""#, Some(true)),
        ("things", "", r#"type="bool" value="true""#, Some(false)),
    ] {
        let property = match property {
            "" => String::new(),
            _ => format!(r#"<properties><property name="collider" {property}/></properties>"#),
        };
        let object =
            format!(r#"<object id="1" type="{class}" width="8" height="4">{property}</object>"#);
        let found = body_in(&objects_map(layer, &object)).map(|body| body.is_sensor);
        assert_eq!(found, is_sensor, "{layer} {object}");
    }
}

#[test]
fn objects_keep_their_shapes_around_the_pivot() {
    let wide = r#"width="8" height="4" rotation="30""#;
    assert_eq!(object_shapes(wide, ""), [rectangle(0, 0, 8, 4)]);
    let circle = Circle { center: at(4, 4), radius: 4.0 };
    assert_eq!(object_shapes(r#"width="8" height="8""#, "<ellipse/>"), [circle]);
    let capsule = Capsule { ends: [at(2, 2), at(6, 2)], radius: 2.0 };
    assert_eq!(object_shapes(wide, "<capsule/>"), [capsule]);
    assert!((area(&object_shapes(wide, "<ellipse/>")[0]) - 25.0).abs() < 0.3);
    let line = Edges(vec![[at(0, 0), at(5, 1)]]);
    assert_eq!(object_shapes("", r#"<polyline points="0,0 0,0 5,1"/>"#), [line]);
    assert_eq!(object_shapes(r#"gid="12" width="8" height="4""#, ""), [rectangle(0, -4, 8, 4)]);

    let mirrored = r#"<object id="1" gid="2147483658" width="32" height="16"/>"#;
    let slope = body_in(&objects_map("things", mirrored)).unwrap();
    assert_eq!(corners(&slope.shapes[0]), [[0, -8], [0, 0], [32, 0]]);
    let flat = objects_map("walls", r#"<object id="1" x="7" width="16" height="16"/>"#);
    let diamond = body_in(&flat.replace("orthogonal", "isometric")).unwrap();
    assert_eq!(corners(&diamond.shapes[0]), [[-8, 8], [0, 0], [0, 16], [8, 8]]);
}

#[test]
fn shapes_without_an_inside_fill_nothing() {
    for (attributes, inside) in [
        ("", ""),
        ("", "<point/>"),
        ("", "<ellipse/>"),
        (r#"width="8" height="4""#, "<text>hi</text>"),
        ("", r#"<polygon points="0,0 4,4 8,8"/>"#),
    ] {
        assert_eq!(object_shapes(attributes, inside), [], "{attributes} {inside}");
    }
    let bow = object_shapes("", r#"<polygon points="0,0 8,8 8,0 0,8"/>"#);
    assert!(matches!(&bow[..], [Edges(sides)] if sides.len() == 4));

    for inside in ["", "<ellipse/>", "<capsule/>"] {
        let level = read(&objects_map("walls", &format!(r#"<object id="1">{inside}</object>"#)));
        let mut object = level.layers[1].objects()[0].value.clone();
        for size in [Vec2::NAN, Vec2::INFINITY, Vec2::MAX, Vec2::new(f32::NAN, 4.0), Vec2::X] {
            object.size = size;
            assert_eq!(object_body(&level, &level.layers[1], &object), None, "{inside} {size}");
        }
    }
}

#[test]
fn concave_polygons_split_into_convex_ones_of_the_same_area() {
    let comb = "0,0 1,0 1,2 2,2 2,0 3,0 3,2 4,2 4,0 5,0 5,2 5,3 2,3 0,3 0,0";
    let teeth = object_shapes("", &format!(r#"<polygon points="{comb}"/>"#));
    assert!(teeth.len() <= 5 && teeth.iter().map(area).sum::<f32>() == 11.0, "{teeth:?}");

    let mut random = fastrand::Rng::with_seed(4);
    for count in 8..60 {
        let way = if count % 2 == 0 { 1.0 } else { -1.0 } * std::f32::consts::TAU / count as f32;
        let point = |i| (Vec2::from_angle(way * i as f32) * random.u8(40..200) as f32).round();
        let star: Vec<_> = (0..count).map(point).collect();
        let points: Vec<_> = star.iter().map(|point| format!("{},{}", point.x, point.y)).collect();
        let pieces = object_shapes("", &format!(r#"<polygon points="{}"/>"#, points.join(" ")));
        assert_eq!(pieces.iter().map(area).sum::<f32>(), area(&Convex(star)).abs());
        for piece in pieces.iter().map(|piece| piece.map(|point| point * at(1, -1))) {
            assert!(area(&piece) > 0.0 && piece.lines()[0].iter().all(|&own| holds(&piece, own)));
        }
    }
}

#[test]
fn every_level_of_the_corpus_builds() {
    let Some(corpus) = corpus() else { return };
    let (disk, mut of_cells, mut of_objects) = (Disk::default(), 0, 0);
    for path in corpus_levels(&corpus) {
        let Some(project) = check(disk.clone(), &path).project else { continue };
        for level in project.levels() {
            of_cells +=
                BOTH.map(|solids| build(level, solids).iter().count()).iter().sum::<usize>();
            for layer in &level.layers {
                let objects = layer.objects().iter();
                of_objects += objects.filter_map(|it| object_body(level, layer, it)).count();
            }
        }
    }
    assert!(of_cells > 100 && of_objects > 100, "{of_cells} {of_objects}");
}
