//! Picks that depend on a seed and a cell alone, and are the same on every platform.

use glam::IVec2;

/// A seed for one of several uses of another.
#[inline]
pub(crate) fn mix(seed: u64, more: u64) -> u64 {
    // The finishing rounds of SplitMix64.
    let mut bits = seed.wrapping_add(more.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// At least 0, and below 1.
#[inline]
pub(crate) fn roll(seed: u64, cell: IVec2) -> f64 {
    let place = u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
    (mix(mix(seed, 0), place) >> 11) as f64 / (1u64 << 53) as f64
}

/// Things to pick from, each with the sum of the weights up to it.
#[derive(Clone, Debug)]
pub(crate) struct Weighted<T>(Vec<(T, f64)>);

impl<T> Weighted<T> {
    /// Each thing with its own weight.
    pub(crate) fn into_weights(self) -> impl Iterator<Item = (T, f64)> {
        self.0
            .into_iter()
            .scan(0.0, |last, (item, sum)| Some((item, sum - std::mem::replace(last, sum))))
    }

    /// Where no weight is above 0, the first is picked.
    #[inline]
    pub(crate) fn pick(&self, seed: u64, cell: IVec2) -> Option<&T> {
        let place = match self.0.as_slice() {
            [_, .., (_, total)] => {
                let share = roll(seed, cell) * total;
                self.0.partition_point(|(_, sum)| *sum <= share) % self.0.len()
            }
            _ => 0,
        };
        Some(&self.0.get(place)?.0)
    }
}

impl<T> FromIterator<(T, f64)> for Weighted<T> {
    fn from_iter<I: IntoIterator<Item = (T, f64)>>(items: I) -> Self {
        let summed = items.into_iter().scan(0.0, |sum, (item, weight)| {
            *sum += weight.max(0.0);
            Some((item, *sum))
        });
        Self(summed.collect())
    }
}
