//! What the commands make of settings, names and places.

use crate::project::Project;

#[test]
fn a_tileset_is_markers_unless_its_property_says_no() {
    for (kind, value, markers) in [
        ("int", "0", false),
        ("string", "0", false),
        ("string", "False", false),
        ("int", "1", true),
        ("string", "", true),
    ] {
        let property = format!(
            r#"<properties><property name="markers" type="{kind}" value="{value}"/></properties><image"#
        );
        let info = Project::sketch("a").edited("<image", &property).run("info level.tmx");
        assert_eq!(info.out.contains("markers"), markers, "{kind} {value}");
    }
}

#[test]
fn a_slip_in_a_text_maps_header_gets_a_suggestion() {
    let run = Project::new().with("a.txt", "cel_size = 8\n[layer a]\n##\n").run("check a.txt");
    assert!(run.out.contains("did you mean `cell_size`"), "{}", run.out);
}

#[test]
fn a_layers_name_is_compared_like_a_role() {
    let project = Project::sketch("a").edited("ground", "Top Soil");
    let run = project.run("render level.tmx -o out.png --hide-layer top_soil");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    let picture = image::open(project.path().join("out.png")).unwrap().into_rgba8();
    assert!(picture.pixels().all(|pixel| pixel[3] == 0));
}

#[test]
fn the_checks_place_an_object_at_its_middle() {
    let sign = r#"name="Sign" width="48" height="48"><text fontfamily="Papyrus">a</text>"#;
    let project = Project::with_objects("### ### ###", &[sign])
        .configured("[[require]]\nobjects = 'Sign'\nnot_in_wall = true");
    let report = project.json("check level.tmx --format json");
    let cells =
        report["diagnostics"].as_array().unwrap().iter().map(|fault| fault["cell"].to_string());
    assert_eq!(Vec::from_iter(cells), ["[1,1]"; 2]);
}
