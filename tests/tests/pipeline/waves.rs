use std::time::Duration;

use tilewright_import::{Disk, Import, Memory};
use tilewright_rules::{Forks, LiveLevel, Paths, Start, Wave, WaveClock};
use tilewright_tests::{check, example_levels, files_of, first_level, named_sketch};

fn property(waves: &str) -> String {
    format!(r#"<properties><property name="waves">{waves}</property></properties>"#)
}

fn read(more: &str) -> Import {
    check(files_of(&named_sketch(&[("road", "S+++E ..... S+++E")], more)), "level.tmx")
}

/// Each enemy as `seconds kind row`.
fn timetable(read: &Import) -> Vec<String> {
    assert_eq!(read.diagnostics, []);
    let paths = Paths::new(&first_level(read));
    let due = paths.waves().between(Duration::ZERO, Duration::MAX).into_iter().map(|due| {
        let Start::Cell(start) = due.departure.start else { panic!("it is a line") };
        format!("{} {} {}", due.time.as_millis() as f64 / 1e3, due.wave.kind, start.cell.y)
    });
    due.collect()
}

#[test]
fn a_starts_own_waves_replace_the_levels() {
    let fields = r#"<properties><property name="Kind" value="ogre"/><property name="delay" type="float" value="2.5"/></properties>"#;
    let own = format!(
        r#"<objectgroup name="o"><object id="1" type="Wave" x="0" y="32" width="16" height="16">{fields}</object></objectgroup>"#
    );
    let level = property("kind=rat count=2 interval=0.5 delay=1\nkind=bat delay=3");
    assert_eq!(
        timetable(&read(&(level + &own))),
        ["1 rat 0", "1.5 rat 0", "2.5 ogre 2", "4.5 bat 0"]
    );
}

#[test]
fn text_as_people_type_it() {
    let plain = Wave {
        kind: "big orc".into(),
        count: 3,
        interval: Duration::from_millis(100),
        delay: Duration::ZERO,
        speed: 1.5,
        forks: Some(Forks::Random(7)),
    };
    for text in [
        "kind=big orc count=3 interval=0.1 speed=1.5 forks=random 7",
        "\r\n# The first.\r\n  Kind = \"big orc\", COUNT = 3, interval = .1, speed = 1.5, forks = Random 7 # hard\r\n\r\n",
        "kind: big orc\tcount: 3.0 interval: 0.1 speed: 1.5 forks: random_7;",
    ] {
        let paths = Paths::new(&first_level(&read(&property(text))));
        assert_eq!(
            paths.waves().of(&paths.starts()[0].into()),
            std::slice::from_ref(&plain),
            "{text}"
        );
    }
}

#[test]
fn a_slip_is_named() {
    for (text, message) in [
        ("count=1\ncuont=3", "wave 2: a wave has no `cuont`; did you mean `count`?"),
        (
            "interval=0,5",
            "wave 1: `interval` has to be a number of seconds from 0 to 1000000, and is `0,5`",
        ),
        ("speed=0", "wave 1: `speed` has to be a number from 0.001 to 1000, and is `0`"),
        ("count=2.5", "wave 1: `count` has to be a whole number from 0 to 1000000, and is `2.5`"),
        ("10 goblins", "wave 1: `10 goblins` has to be like `kind=goblin count=10 interval=0.5`"),
        (
            "kind=rat count 10",
            "wave 1: `kind=rat count 10` has to be like `kind=goblin count=10 interval=0.5`",
        ),
        ("kind=a kind=b", "wave 1: `kind` is there twice; put each wave on a line of its own"),
    ] {
        let messages = Vec::from_iter(
            read(&property(text)).diagnostics.into_iter().map(|fault| fault.message),
        );
        assert_eq!(messages, [message]);
    }
    let astray = format!(
        r#"<objectgroup name="o"><object id="1" x="24" y="8">{}</object></objectgroup>"#,
        property("count=1")
    );
    assert_eq!(tilewright_tests::summary(&read(&astray)), ["bad-wave level.tmx:8 o (1,0)"]);
}

#[test]
fn the_word_is_the_games_own_in_a_level_without_starts() {
    let sea = named_sketch(&[("sea", "aaa")], &property("choppy"));
    assert_eq!(check(files_of(&sea), "level.tmx").diagnostics, []);
}

#[test]
fn text_maps_and_ldtk_have_waves_too() {
    let map = "waves = ['kind=rat count=2', 'kind=bat delay=2']\n[layer ground]\n5116\n";
    assert_eq!(
        timetable(&check(Memory::default().with("a.txt", map), "a.txt")),
        ["0 rat 0", "1 rat 0", "3 bat 0"]
    );

    let paths = Paths::new(&first_level(&check(
        Disk::default(),
        example_levels().join("defence/courtyard.ldtk"),
    )));
    let [level, own] = [0, 1].map(|start| paths.waves().of(&paths.starts()[start].into()));
    assert_eq!((level.len(), own.len()), (5, 5));
    assert_ne!(level, own);
}

#[test]
fn any_ticks_send_each_enemy_once() {
    let paths = Paths::new(&first_level(&read(&property(
        "count=5 interval=0.3\ncount=3 interval=0\ncount=0 delay=1\ncount=4 delay=0.25",
    ))));
    let (all, mut random) =
        (paths.waves().between(Duration::ZERO, Duration::MAX), fastrand::Rng::with_seed(1));
    assert_eq!(all.len(), 24);
    for longest in [2, 7, 60, 900] {
        let (mut clock, mut now, mut sent) = (WaveClock::default(), Duration::ZERO, Vec::new());
        while !clock.progress(paths.waves()).is_finished() {
            let tick = Duration::from_millis(50 * random.u64(..longest));
            now += tick;
            for (due, lead) in clock.tick(paths.waves(), tick) {
                assert_eq!(due.time + lead, now);
                sent.push(due);
            }
        }
        assert_eq!(sent, all);
        assert_eq!(clock.tick(paths.waves(), Duration::MAX), []);
    }
}

#[test]
fn a_wave_that_is_added_after_the_last_is_played_and_can_be_called() {
    let mut level = LiveLevel::new(&first_level(&read(&property("kind=rat"))));
    let mut clock = WaveClock::default();
    assert_eq!(clock.tick(level.paths().waves(), Duration::from_secs(99)).len(), 2);
    level.reload(&first_level(&read(&property("kind=rat\nkind=bat delay=5"))));
    let waves = level.paths().waves();
    assert_eq!(clock.tick(waves, Duration::from_secs(1)), []);
    let progress = clock.progress(waves);
    assert_eq!(
        (progress.wave, progress.waves, progress.next_in.unwrap().as_millis()),
        (1, 2, 3999)
    );
    clock.call_next_wave(waves);
    assert_eq!(clock.tick(waves, Duration::from_millis(1))[0].0.wave.kind, "bat");

    level.reload(&first_level(&read(&property("kind=rat\nkind=bat delay=5\nkind=orc#2"))));
    assert_eq!(clock.tick(level.paths().waves(), Duration::from_millis(1))[0].0.wave.kind, "orc#2");
}

#[test]
fn wave_objects_play_in_the_order_of_their_ids_also_on_a_line() {
    let wave = |id, x, name, value| {
        format!(
            r#"<object id="{id}" type="wave" x="{x}" y="8"><properties><property name="{name}" value="{value}"/></properties></object>"#
        )
    };
    let layer = |objects: &[String]| {
        read(&format!(r#"<objectgroup name="o">{}</objectgroup>"#, objects.concat()))
    };
    assert_eq!(
        timetable(&layer(&[wave(2, 8, "delay", "4"), wave(1, 8, "kind", "rat")])),
        ["0 rat 0", "4  0"]
    );
    assert_eq!(
        layer(&[wave(1, 8, "Cuont", "4")]).diagnostics[0].message,
        "a wave has no `Cuont`; did you mean `count`?"
    );

    let line = r#"<object id="2" x="60" y="10"><polyline points="0,0 0,20"/></object>"#.to_owned();
    let paths = Paths::new(&first_level(&layer(&[wave(1, 56, "kind", "bat"), line])));
    assert_eq!(paths.waves().of(&paths.start_lines().next().unwrap().into())[0].kind, "bat");
}
