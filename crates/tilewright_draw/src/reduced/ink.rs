use fast_srgb8::{f32x4_to_srgb8, srgb8_to_f32};
use glam::{Vec3, Vec4};

/// What lies in a texel, which can be much larger than a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Ink {
    /// The mean of its colour, premultiplied. It is in linear light, in which the eye mixes fine detail.
    pub mean: Vec4,
    /// The share of it that is not wholly transparent.
    pub covered: f32,
}

impl Ink {
    /// Adds a pixel that takes up this share of the texel.
    #[inline]
    pub(super) fn add_beside(&mut self, [red, green, blue, alpha]: [u8; 4], share: f32) {
        let color = Vec3::from([red, green, blue].map(srgb8_to_f32)).extend(1.0);
        self.mean += color * (f32::from(alpha) / 255.0 * share);
        self.covered += if alpha > 0 { share } else { 0.0 };
    }

    /// What comes behind takes the free room first, so tiles that only touch leave no seam. The
    /// rest of it shows as far as what is in front is translucent.
    #[inline]
    pub(super) fn add_behind(&mut self, other: Self, opacity: f32) {
        let free = 1.0 - self.covered;
        if other.covered <= free {
            self.mean += other.mean * opacity;
            self.covered += other.covered;
            return;
        }
        let through = 1.0 - self.mean.w / self.covered.max(f32::MIN_POSITIVE);
        let shown = (free + (other.covered - free) * through) / other.covered;
        self.mean += other.mean * (opacity * shown);
        self.covered = 1.0;
    }

    /// As a pixel, if only this share of the texel counts.
    #[inline]
    pub(super) fn color(self, share: f32) -> [u8; 4] {
        let [red, green, blue, _] =
            f32x4_to_srgb8((self.mean / self.mean.w.max(f32::MIN_POSITIVE)).into());
        [red, green, blue, (self.mean.w / share * 255.0 + 0.5) as u8]
    }
}
