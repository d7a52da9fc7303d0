use tilewright_import::Disk;
use tilewright_level::IVec2;
use tilewright_rules::Paths;
use tilewright_tests::{
    check, corpus, example_levels, first_level, ldtk_schema_fault, read_json, tiled_program,
};

type Leg = (&'static str, i32, i32);

/// From the junction on: each corner, and the layer of the cells that lead to it.
const SHARED: [Leg; 14] = [
    ("ground", 6, 10),
    ("ground", 11, 10),
    ("bridge", 21, 10),
    ("ground", 25, 10),
    ("ground", 25, 7),
    ("tunnel", 25, 4),
    ("tunnel", 32, 4),
    ("tunnel", 32, 6),
    ("ground", 32, 12),
    ("ground", 24, 12),
    ("ground", 24, 18),
    ("ground", 29, 18),
    ("ground", 34, 18),
    ("ground", 34, 17),
];

fn cells(start: IVec2, own: &[Leg]) -> Vec<(String, IVec2)> {
    let (mut cell, mut cells) = (start, vec![("ground".to_owned(), start)]);
    for &(layer, x, y) in own.iter().chain(&SHARED) {
        while cell != IVec2::new(x, y) {
            cell += (IVec2::new(x, y) - cell).signum();
            cells.push((layer.to_owned(), cell));
        }
    }
    cells
}

#[test]
fn both_files_give_the_routes_worked_out_on_paper() {
    // 103 steps, of which 5 take 2/3 s and 3 take 2 s; and 78 plain steps.
    let on_paper = [
        (
            cells(IVec2::new(2, 4), &[("ground", 14, 4), ("ground", 14, 16), ("ground", 6, 16)]),
            95.0 + 10.0 / 3.0 + 6.0,
        ),
        (cells(IVec2::new(2, 19), &[("ground", 6, 19)]), 78.0),
    ];
    for file in ["meadow.tmx", "meadow.ldtk"] {
        let read = check(Disk::default(), example_levels().join(file));
        assert_eq!(read.diagnostics, []);
        let level = first_level(&read);
        let paths = Paths::new(&level);
        assert_eq!(paths.starts().len(), 2);
        for (&start, (cells, seconds)) in paths.starts().iter().zip(&on_paper) {
            let steps: Vec<_> = paths.route(start).collect();
            let found: Vec<_> = steps
                .iter()
                .map(|step| (level.layers[step.place.layer].name.clone(), step.place.cell))
                .collect();
            assert_eq!(&found, cells, "{file}");
            assert!((steps.last().unwrap().time - seconds).abs() < 1e-9);
            let hidden: Vec<_> =
                steps.iter().filter(|step| !step.visible).map(|step| step.place.cell).collect();
            assert_eq!(
                (hidden.len(), hidden[0], hidden[9]),
                (10, IVec2::new(25, 6), IVec2::new(32, 4))
            );
        }
    }
}

#[test]
fn the_ldtk_file_fits_ldtks_schema() {
    let Some(corpus) = corpus() else { return };
    let mut project = read_json(example_levels().join("meadow.ldtk"));
    assert_eq!(ldtk_schema_fault(&corpus, &project), None);
    project["levels"][0]["pxWid"].take();
    assert!(ldtk_schema_fault(&corpus, &project).is_some(), "the schema accepts anything");
}

#[test]
fn tiled_draws_the_tmx_file() {
    let Some(mut rasterizer) = tiled_program("tmxrasterizer") else { return };
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    assert!(
        rasterizer.arg(example_levels().join("meadow.tmx")).arg(&out).status().unwrap().success()
    );
    let picture = image::open(out).unwrap().into_rgba8();
    assert_eq!(picture.dimensions(), (640, 352));
    assert!(picture.pixels().all(|pixel| pixel[3] == 255), "a tileset was not found");
}
