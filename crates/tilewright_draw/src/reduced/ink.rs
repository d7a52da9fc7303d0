use glam::Vec4;

/// What lies in a texel, which can be much larger than a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Ink {
    /// The mean of its colour, premultiplied, from 0 to 1.
    pub mean: Vec4,
    /// The share of it that is not wholly transparent.
    pub covered: f32,
}

impl Ink {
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
        let alpha = self.mean.w.max(f32::MIN_POSITIVE);
        let straight = self.mean / Vec4::new(alpha, alpha, alpha, share);
        (straight * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    }
}
