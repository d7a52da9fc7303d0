use tilewright_generate::Terrain;

use super::*;

#[test]
fn steps_match_the_weights() {
    for weights in [Terrain::default().weights, [1, 1, 0, 2], [0, 0, 0, 1], [u32::MAX; 4]] {
        // Far from both bounds, which would cut steps short.
        let (width, start_height, max_height) = (20_001, 500, u32::MAX);
        let terrain =
            Terrain { seed: 4, width, start_height, max_height, weights, ..Terrain::default() };
        let heights = terrain.heights().unwrap();
        let total: f64 = weights.map(f64::from).iter().sum();
        for (step, weight) in [0, -1, 1, 2].into_iter().zip(weights) {
            let is_step = |pair: &&[u32]| i64::from(pair[1]) - i64::from(pair[0]) == step;
            let share = heights.windows(2).filter(is_step).count() as f64 / 20_000.0;
            let expected = f64::from(weight) / total;
            let deviation = (expected * (1.0 - expected) / 20_000.0).sqrt();
            assert!((share - expected).abs() <= 4.0 * deviation, "{weights:?}: {step} has {share}");
        }
    }
    assert_eq!(Terrain::default().weights, [71, 10, 10, 9]);
}

#[test]
fn columns_are_solid_and_stay_between_1_and_the_highest_height() {
    for (seed, size, _) in cases(1) {
        let weights = [[71, 10, 10, 9], [0, 3, 0, 1]][(seed % 2) as usize];
        let terrain =
            Terrain { seed, width: size.x, max_height: size.y, weights, ..Terrain::default() };
        let (heights, level) = (terrain.heights().unwrap(), terrain.generate().unwrap());
        assert_eq!((heights.len(), heights[0]), (size.x as usize, 1));
        assert!(heights.iter().all(|height| (1..=size.y).contains(height)));
        let rows = level.header.cells.max.y;
        assert_eq!(rows as u32, heights.iter().max().unwrap() + 8);
        let column =
            |(x, &height): (i32, &u32)| (1..=height as i32).map(move |up| IVec2::new(x, rows - up));
        assert_eq!(
            cells(&level, "ground", "solid"),
            (0..).zip(&heights).flat_map(column).collect()
        );
    }
}

/// Recorded once. If it fails, players' saved seeds give other levels.
#[test]
fn seeds_keep_their_terrain() {
    let heights = Terrain { seed: 1, ..Terrain::default() }.heights().unwrap();
    assert_eq!(heights.len(), 150);
    assert_eq!(
        Vec::from_iter(heights.into_iter().step_by(10)),
        [1, 2, 8, 8, 11, 13, 18, 18, 21, 28, 29, 27, 31, 33, 37]
    );
}

#[test]
fn impossible_settings_say_why() {
    let usual = Terrain::default;
    for (terrain, words) in [
        (Terrain { width: 0, ..usual() }, "at least one column"),
        (Terrain { width: u32::MAX, ..usual() }, "past the limit"),
        (Terrain { sky: u32::MAX, ..usual() }, "past the limit"),
        (Terrain { width: 100_000, max_height: u32::MAX, ..usual() }, "past the limit"),
        (Terrain { width: 100_000, tile_size: 256, ..usual() }, "pixels is past the limit"),
        (Terrain { weights: [0; 4], ..usual() }, "one weight has to be above 0"),
        (Terrain { max_height: 0, ..usual() }, "they are 1 and 0"),
    ] {
        let message = refusal(terrain.generate());
        assert!(message.contains(words), "{message}");
    }
}
