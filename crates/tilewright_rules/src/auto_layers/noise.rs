//! LDtk's random numbers, to the last bit.

use glam::{DVec2, IVec2};

const GRADIENTS: [[f64; 2]; 256] = include!("gradients.txt");
const LATTICE_PERIOD: i64 = 50;

/// At least 0, and below `count`.
#[inline]
pub(super) fn hash(seed: i64, cell: IVec2, count: u32) -> u32 {
    let place = cell.x.wrapping_mul(374_761_393).wrapping_add(cell.y.wrapping_mul(668_265_263));
    let bits = (seed as i32).wrapping_add(place);
    // The editor runs as JavaScript, which rounds this product to 53 bits.
    let bits = (f64::from(bits ^ bits >> 13) * 1_274_126_177.0) as i64 as i32;
    (bits ^ bits >> 16) as u32 % count.max(1)
}

pub(super) fn perlin(seed: i64, point: DVec2, octaves: u32) -> f64 {
    let (mut sum, mut frequency) = (0.0, 1.0);
    for octave in 0..octaves {
        sum += gradient_noise(seed.wrapping_add(octave.into()), point * frequency) / frequency;
        frequency *= 2.0;
    }
    sum
}

fn gradient_noise(seed: i64, point: DVec2) -> f64 {
    let first = point.floor();
    let corner = |x: f64, y: f64| {
        let corner = first + DVec2::new(x, y);
        let wrapped = corner.as_i64vec2() % LATTICE_PERIOD;
        let bits = seed.wrapping_mul(1013).wrapping_add(1619 * wrapped.x + 31337 * wrapped.y);
        let gradient = DVec2::from(GRADIENTS[(bits ^ bits >> 8) as u8 as usize]);
        (gradient * 2.12).dot(point - corner)
    };
    let weight = (point - first).map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    let blend = |a: f64, b: f64, weight: f64| a * (1.0 - weight) + b * weight;
    let [top, bottom] = [0.0, 1.0].map(|y| blend(corner(0.0, y), corner(1.0, y), weight.x));
    blend(top, bottom, weight.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_as_the_editor() {
        for (seed, x, y, count, expected) in [
            (1, 0, 0, 100, 92),
            (1_234_567, 3, 5, 100, 24),
            (9_999_999, 1023, 1023, 100, 13),
            (4242, 17, 0, 7, 4),
        ] {
            assert_eq!(hash(seed, IVec2::new(x, y), count), expected);
        }
    }

    #[test]
    fn has_the_editors_noise() {
        for (seed, x, y, scale, octaves, expected) in [
            (1_234_567, 3.0, 5.0, 0.2, 2, -0.090_235_253_2),
            (42, 7.0, 11.0, 0.3, 3, -0.119_749_999_8),
            (9_999_999, 260.0, 13.0, 0.2, 2, 0.129_644_506_4),
        ] {
            assert!((perlin(seed, DVec2::new(x, y) * scale, octaves) - expected).abs() < 1e-10);
        }
        let sum: DVec2 = GRADIENTS.into_iter().map(DVec2::from).sum();
        assert!(sum.abs_diff_eq(DVec2::new(-1.030_383_33, -1.153_857_45), 1e-8), "{sum}");
    }
}
