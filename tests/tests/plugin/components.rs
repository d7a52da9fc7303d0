//! A game's registered components.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use serde_json::json;
use tilewright_tests::{
    check, example_copy, field_tmx, files_of, named_sketch, read_json, summary, village_copy,
};

use crate::game::Game;

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Chest {
    max_gold: u8,
    weight: f32,
    locked: bool,
    label: String,
    glow: Color,
    wood: Wood,
    loot: Vec<Wood>,
    spot: Vec2,
    cell: IVec2,
    note: PathBuf,
    skin: Handle<Image>,
    trap: Trap,
    spare: Option<Trap>,
    key: Option<Entity>,
    guards: Vec<Entity>,
    opened: Timer,
}

impl Default for Chest {
    fn default() -> Self {
        let (label, loot, spot, cell, note, skin, trap, spare, key, guards, opened) = default();
        let (glow, wood) = (Color::srgb_u8(1, 2, 3), Wood::Oak);
        Self {
            max_gold: 7,
            weight: 0.1,
            locked: true,
            glow,
            wood,
            label,
            loot,
            spot,
            cell,
            note,
            skin,
            trap,
            spare,
            key,
            guards,
            opened,
        }
    }
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
enum Wood {
    Pine,
    Oak,
    DarkElm,
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
struct Trap {
    damage: i32,
    delay: f32,
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
struct Health(f32);

fn register(app: &mut App) {
    app.register_object::<Chest>("Chest")
        .register_object::<Health>("health")
        .register_object::<Trap>("Trap")
        .register_cell::<Trap>("wall")
        .register_layer::<Trap>("ground")
        .register_level::<Health>();
}

fn properties(list: &[(&str, &str, &str)]) -> String {
    let one = |&(name, kind, value): &(&str, &str, &str)| match kind {
        "class" => format!(
            r#"<property name="{name}" type="class" propertytype="Trap">{value}</property>"#
        ),
        _ => format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#),
    };
    format!("<properties>{}</properties>", String::from_iter(list.iter().map(one)))
}

fn with_chest(class: &str, list: &[(&str, &str, &str)]) -> String {
    let objects = format!(
        "<objectgroup id='9' name='things'>\n<object id='1' type='{class}' x='20' y='4'>{}</object><object id='2' x='40' y='24'/></objectgroup>",
        properties(list)
    );
    named_sketch(&[("ground", "aaa aaa")], &objects)
}

fn game(tmx: &str) -> Game {
    let mut game = Game::unwatched(Game::folder_with(tmx), "level.tmx", register);
    game.wait_until_shown();
    game
}

#[test]
fn every_kind_of_field_is_filled() {
    let trap = properties(&[("Damage", "int", "3")]);
    let mut game = game(&with_chest(
        "chest",
        &[
            ("Max Gold", "string", " 200"),
            ("weight", "int", "2"),
            ("locked", "bool", "false"),
            ("label", "string", "Mine"),
            ("glow", "color", "#80ff0000"),
            ("wood", "string", "dark_elm"),
            ("loot", "string", "Pine, Oak"),
            ("spot", "object", "2"),
            ("cell", "string", "3, -4"),
            ("note", "file", "sheet.png"),
            ("skin", "file", "sheet.png"),
            ("trap", "class", &trap),
            ("spare", "class", &trap),
            ("key", "object", "2"),
            ("guards", "object", "2"),
            ("health", "float", "1.5"),
        ],
    ));
    assert_eq!(game.faults(), [""; 0]);
    let (own, other) = (game.object("1"), game.object("2"));
    let chest = game.get::<Chest>(own);
    assert_eq!(chest.skin.path().unwrap().path(), "sheet.png");
    let trap = Trap { damage: 3, delay: 0.0 };
    let expected = Chest {
        max_gold: 200,
        weight: 2.0,
        locked: false,
        label: "Mine".into(),
        glow: Color::srgba_u8(255, 0, 0, 128),
        wood: Wood::DarkElm,
        loot: vec![Wood::Pine, Wood::Oak],
        spot: Vec2::new(40.0, -24.0),
        cell: IVec2::new(3, -4),
        note: "sheet.png".into(),
        skin: chest.skin.clone(),
        spare: Some(trap.clone()),
        trap,
        key: Some(other),
        guards: vec![other],
        opened: default(),
    };
    assert_eq!((chest, game.get::<Health>(own)), (&expected, &Health(1.5)));
    assert!(game.app.world().get::<Trap>(own).is_none(), "that class value is a field");
}

#[test]
fn a_wrong_type_and_a_slip_are_located_by_the_game_and_by_check() {
    let tmx = with_chest(
        "Chest",
        &[
            ("max_gold", "int", "300"),
            ("wood", "string", "Oka"),
            ("wieght", "float", "2"),
            ("colour", "string", "x"),
        ],
    );
    let game = game(&tmx);
    let faults = game.get::<LevelFaults>(game.root);
    let messages = [
        "`max_gold` has to be a whole number from 0 to 255 for `Chest`, and is `300`",
        "`wood` has to be a member such as `Oak` for `Chest`, and is `Oka`",
        "the property `wieght` looks like a misspelling of `weight`, a field of `Chest`",
    ];
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| &fault.message)), messages);

    let with_types = |tmx: &str| {
        let files = files_of(tmx).with("types.json", game.app.game_types_json());
        check(files.with("tilewright.toml", "game_types = 'types.json'"), "level.tmx")
    };
    assert_eq!(with_types(&tmx).diagnostics, **faults);
    assert_eq!(
        summary(&with_types(&with_chest("Chets", &[]))),
        ["misspelt-component level.tmx:8 things (1,0)"]
    );
    assert_eq!(check(files_of(&tmx), "level.tmx").diagnostics, []);
}

#[test]
fn the_types_for_tiled_carry_the_games_defaults() {
    let app = game(&with_chest("Chest", &[])).app;
    let types: serde_json::Value = serde_json::from_str(&app.tiled_types_json()).unwrap();
    let folder = Game::folder_with(&with_chest("Chest", &[]));
    fs::write(
        folder.path().join("game.tiled-project"),
        json!({"propertyTypes": types}).to_string(),
    )
    .unwrap();
    let mut game = Game::unwatched(folder, "level.tmx", register);
    game.wait_until_shown();
    let chest = game.object("1");
    let (object, own) = (&game.get::<LevelObject>(chest).properties, game.get::<Chest>(chest));
    assert_eq!(
        (object.number("max gold"), object.number("weight"), object.text("wood")),
        (Some(7.0), Some(0.1), Some("Oak"))
    );
    // Tiled cannot leave a class empty.
    assert_eq!(own, &Chest { spare: Some(default()), ..default() });
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_save_sets_only_the_fields_that_the_designer_changed() {
    let version = |class, gold, trap: &[_], more: &[_]| {
        with_chest(
            class,
            &[
                &[
                    ("max_gold", "int", gold),
                    ("weight", "float", "2"),
                    ("trap", "class", &properties(trap)),
                ],
                more,
            ]
            .concat(),
        )
    };
    let mut game = game(&version(
        "Chest",
        "1",
        &[("damage", "int", "1")],
        &[("loot", "string", "Oak, Oak"), ("locked", "bool", "false")],
    ));
    let (entity, other) = (game.object("1"), game.object("2"));
    let mut chest = game.app.world_mut().get_mut::<Chest>(entity).unwrap();
    (chest.max_gold, chest.weight, chest.trap.delay) = (50, 50.0, 50.0);

    let changes = game.reload(
        "level.tmx",
        version("Chest", "2", &[("damage", "int", "9")], &[("loot", "string", "Pine")]),
    );
    assert_eq!(changes, ObjectChanges { changed: vec![entity], ..default() });
    let trap = Trap { damage: 9, delay: 50.0 };
    assert_eq!(
        game.get::<Chest>(entity),
        &Chest { max_gold: 2, weight: 50.0, loot: vec![Wood::Pine], trap, ..default() }
    );

    let changes = game.reload(
        "level.tmx",
        version("Box", "2", &[("damage", "int", "9")], &[]).replace("id='2'", "id='3'"),
    );
    let removed = vec![bevy_tilewright::level::Key::new("2")];
    assert_eq!(
        changes,
        ObjectChanges { added: vec![game.object("3")], changed: vec![entity], removed }
    );
    assert!(
        game.app.world().get::<Chest>(entity).is_none()
            && game.app.world().get_entity(other).is_err()
    );
    assert_eq!(game.get::<Trap>(entity).damage, 9, "the class value is now a component of its own");
}

#[test]
fn a_new_image_leaves_the_games_colour_on_a_sprite() {
    let mut game = game(&named_sketch(
        &[("ground", "a")],
        "<objectgroup><object id='1' gid='10' width='16' height='16'/></objectgroup>",
    ));
    let entity = game.object("1");
    game.app.world_mut().get_mut::<Sprite>(entity).unwrap().color = Color::BLACK;
    let before = game.get::<Sprite>(entity).image.id();
    image::RgbaImage::new(128, 128).save(game.folder.path().join("sheet.png")).unwrap();
    game.reload("other.txt", "");
    let sprite = game.get::<Sprite>(entity);
    assert!(sprite.color == Color::BLACK && sprite.image.id() != before);
}

#[test]
fn cells_layers_and_levels_get_components_and_cells_follow_edits_off_screen() {
    let tile = format!(
        r#"type="wall">{}</tile>"#,
        properties(&[("damage", "int", "4"), ("ground", "bool", "true")])
    );
    let tmx = field_tmx(80)
        .replace(r#"type="wall"/>"#, &tile)
        .replacen("<data", &(properties(&[("delay", "float", "2")]) + "<data"), 1)
        .replace("</map>", &(properties(&[("health", "int", "8")]) + "</map>"));
    let mut game = game(&tmx);
    let walls = tmx[tmx.find(r#"name="walls""#).unwrap()..]
        .split([',', '\n'])
        .filter(|&gid| gid == "9")
        .count();
    assert_eq!(
        (game.all::<LevelCell>().len(), game.get::<Health>(game.root)),
        (walls, &Health(8.0))
    );
    let mut layers = game.app.world_mut().query::<(&LevelLayer, &Trap)>();
    assert_eq!(
        Vec::from_iter(
            layers.iter(game.app.world()).map(|(layer, trap)| (layer.index, trap.delay))
        ),
        [(0, 2.0)]
    );

    let far = IVec2::new(70, 75);
    for paint in [Paint::role("wall"), Paint::Erase] {
        game.level_mut().set("walls", far, &paint).unwrap();
        game.app.update();
        let mut cells = game.app.world_mut().query::<(&LevelCell, &Trap, &GlobalTransform)>();
        let found = cells.iter(game.app.world()).find(|(own, ..)| own.cell == far);
        let expected = (paint != Paint::Erase).then_some((4, Vec2::new(1128.0, -1208.0)));
        assert_eq!(found.map(|(_, trap, place)| (trap.damage, place.translation().xy())), expected);
        assert_eq!(
            game.level().cell("walls", far).unwrap().properties().flag("Ground"),
            expected.is_some()
        );
    }
}

#[derive(Component, Reflect, Default)]
struct Tower {
    rally: Vec2,
}

#[test]
fn a_point_on_an_entitys_own_cell_is_its_position_and_ldtk_tiles_have_properties() {
    let folder = example_copy();
    let mut project = read_json(folder.path().join("meadow.ldtk"));
    let layers = project["levels"][0]["layerInstances"].as_array_mut().unwrap();
    for tower in
        layers.iter_mut().flat_map(|layer| layer["entityInstances"].as_array_mut().unwrap())
    {
        let point = json!({"cx": tower["__grid"][0], "cy": tower["__grid"][1]});
        tower["fieldInstances"] =
            json!([{"__identifier": "rally", "__type": "Point", "__value": point}]);
    }
    project["defs"]["entities"][0]["fieldDefs"] = json!([]);
    project["defs"]["tilesets"][0]["customData"] = json!([{"tileId": 0, "data": "damage = 2\nname: big rock"}, {"tileId": 1, "data": r#"{"ground": true}"#}]);
    fs::write(folder.path().join("meadow.ldtk"), project.to_string()).unwrap();
    let mut game =
        Game::unwatched(folder, "meadow.ldtk", |app| _ = app.register_object::<Tower>("Tower"));
    game.wait_until_shown();
    let towers = game.all::<Tower>();
    assert_eq!(towers.len(), 6);
    for tower in towers {
        assert_eq!(game.get::<Tower>(tower).rally, game.get::<Transform>(tower).translation.xy());
    }
    let tiles = &game.level().level().definitions.tilesets[0].tiles;
    assert_eq!(
        (tiles[&0].properties.number("damage"), tiles[&0].properties.text("name")),
        (Some(2.0), Some("big rock"))
    );
    assert!(tiles[&1].properties.flag("ground"));
}

#[derive(Component, Reflect, Default)]
pub struct Lever {
    pub gate: Option<Entity>,
}

#[derive(Component, Reflect, Default, Debug)]
struct Coin {
    value: u32,
}

#[test]
fn one_game_sees_the_same_in_both_editors_before_the_level_is_ready() {
    #[derive(Resource, Default)]
    struct Seen(Vec<String>);
    let seen = ["village.world", "village.ldtk"].map(|file| {
        let mut game = Game::unwatched(village_copy(), file, |app| {
            app.register_object::<Lever>("Lever")
                .register_object::<Coin>("Coin")
                .register_cell::<Trap>("spikes")
                .init_resource::<Seen>();
            app.add_observer(
                |_: On<LevelReady>,
                 things: Query<(&GlobalTransform, AnyOf<(&Lever, &Coin, &Trap)>)>,
                 places: Query<&GlobalTransform>,
                 mut seen: ResMut<Seen>| {
                    seen.0.extend(things.iter().map(|(place, (lever, coin, _))| {
                        let gate = lever.map(|lever| {
                            places.get(lever.gate.unwrap()).unwrap().translation().xy()
                        });
                        format!(
                            "{} {gate:?} {:?}",
                            place.translation().xy(),
                            coin.map(|coin| coin.value)
                        )
                    }));
                    seen.0.sort();
                },
            );
        });
        game.app
            .world_mut()
            .entity_mut(game.root)
            .insert(Transform::from_xyz(4.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
        game.wait_until_shown();
        game.app.world_mut().remove_resource::<Seen>().unwrap().0
    });
    assert_eq!(seen[0], seen[1]);
    for expected in [
        "[500, -256] Some(Vec2(580.0, -224.0)) None",
        "[660, -128] None Some(5)",
        "[468, -320] None Some(1)",
        "[628, -144] None None",
    ] {
        assert!(seen[0].iter().any(|line| line == expected), "{expected} in {:#?}", seen[0]);
    }
}

/// The forms are those of `properties/load.rs` in `bevy_ecs_tiled` 0.13.
#[test]
fn components_are_read_as_bevy_ecs_tiled_stores_them() {
    let class = |name: &str, path: &str, members: &[&str]| {
        let members = members.concat();
        format!(
            "<property name='{name}' type='class' propertytype='{path}'><properties>{members}</properties></property>"
        )
    };
    let variant = |name: &str| format!("<property name=':variant' value='{name}'/>");
    let (damage, half) = (
        "<property name='damage' type='int' value='3'/>",
        "<property name='0' type='float' value='0.5'/>",
    );
    let trap = |name: &str| class(name, "game::Trap", &[damage]);
    let chest = |spare: &str| {
        let elm = format!(
            "<item type='class' propertytype='game::Wood'><properties>{}</properties></item>",
            variant("DarkElm")
        );
        let members = [
            class("wood", "game::Wood", &[&variant("Pine")]),
            class(
                "loot",
                "alloc::vec::Vec&lt;game::Wood>",
                &[&format!("<property name='list' type='list'>{elm}</property>")],
            ),
            class(
                "spare",
                "core::option::Option&lt;game::Trap>",
                &[&variant(spare), &class("Some", "Some", &[&trap("0")])],
            ),
        ];
        class("a", "game::Chest", &[&members.concat()])
    };
    let object = |id: u32, own: &[String]| {
        format!(
            "<object id='{id}' x='{id}' y='4'><properties>{}</properties></object>",
            own.concat()
        )
    };
    let objects = [
        object(1, &[chest("Some"), class("b", "game::Health", &[half])]),
        object(2, &[chest("None"), class("b", "game::Health", &[])]),
        // As our own export has it.
        object(3, &[class("b", "health", &["<property name='value' type='float' value='2'/>"])]),
    ];
    let of_map = class("c", "game::Health", &[half]);
    let more = format!(
        "<objectgroup id='9'>{}</objectgroup><properties>{of_map}</properties>",
        objects.concat()
    );
    let mut game = game(&named_sketch(&[("ground", "aaa")], &more));
    assert_eq!(game.faults(), [""; 0]);

    let [first, second, third] = ["1", "2", "3"].map(|id| game.object(id));
    let plain = Chest { wood: Wood::Pine, loot: vec![Wood::DarkElm], ..default() };
    assert_eq!(game.get::<Chest>(second), &plain);
    assert_eq!(
        game.get::<Chest>(first),
        &Chest { spare: Some(Trap { damage: 3, delay: 0.0 }), ..plain }
    );
    let health = [first, second, third, game.root].map(|entity| game.get::<Health>(entity).0);
    assert_eq!(health, [0.5, 0.0, 2.0, 0.5]);
}

#[test]
fn a_slip_in_a_class_value_beside_the_objects_own_class_is_found() {
    let members = properties(&[("damgae", "int", "3")]);
    let game = game(&with_chest("Trap", &[("more", "class", &members)]));
    let message = "the property `damgae` looks like a misspelling of `damage`, a field of `Trap`";
    assert_eq!(game.faults(), [message]);
}
