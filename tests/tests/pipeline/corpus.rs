use tilewright_import::Disk;
use tilewright_tests::{check, corpus, corpus_levels};

/// From the corpus's own list of broken files and missing references, with a word of each cause.
const BROKEN: [(&str, &str); 12] = [
    ("oldVersions/0.5.0 demo.ldtk", "ld47-extended.png"),
    ("oldVersions/0.8.0 demo.ldtk", "SunnyLand_by_Ansimuz.png"),
    ("0.9.3/Test_file_for_API_showing_all_features.ldtk", "7Soul's.png"),
    ("oldVersions/gmtk.json", "LDtk 0.1.8"),
    ("world_basic.world", "map01.tmx"),
    ("world_pattern.world", "no file beside it matches"),
    ("tile_image_not_found_in_tileset.tmx", "hexmini_typo.png"),
    ("tileset_image_not_found_in_map.tmx", "isometric_grass_and_water_typo.png"),
    ("tileset_image_not_found_in_tileset.tmx", "tmw_desert_spacing_typo.png"),
    ("tileset_not_found.tmx", "typo.tsx"),
    ("desert_missing_image/desert.tmx", "tmw_desert_spacing.png"),
    ("desert_missing_tileset/desert.tmx", "desert.tsx"),
];

#[test]
fn every_sound_level_opens_and_each_broken_one_names_its_cause() {
    let Some(corpus) = corpus() else { return };
    let (levels, disk) = (corpus_levels(&corpus), Disk::default());
    assert!(levels.len() >= 269, "{}", levels.len());
    for path in levels {
        let read = check(disk.clone(), &path);
        let errors: Vec<_> = read
            .diagnostics
            .iter()
            .filter(|fault| fault.is_error())
            .map(|fault| &fault.message)
            .collect();
        match BROKEN.iter().find(|(name, _)| path.ends_with(name)) {
            Some((_, cause)) => assert!(
                errors.iter().any(|message| message.contains(cause)),
                "{path:?}: {errors:?}"
            ),
            None => assert!(
                errors.is_empty()
                    && read.project.unwrap().slots.iter().all(|slot| slot.level.is_some()),
                "{path:?}: {errors:?}"
            ),
        }
    }
}
