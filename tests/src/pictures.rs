use fast_srgb8::srgb8_to_f32;
use image::{GenericImageView, Rgba, Rgba32FImage, RgbaImage};

/// Describes how two pictures differ, unless 99.9% of their pixels are within 2 of 255.
pub fn mismatch(ours: &RgbaImage, expected: &RgbaImage) -> Option<String> {
    if ours.dimensions() != expected.dimensions() {
        return Some(format!(
            "the size is {:?}, not {:?}",
            ours.dimensions(),
            expected.dimensions()
        ));
    }
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
        a != b && (a[3] | b[3]) != 0 && a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)
    };
    let pixels = ours.as_chunks().0.iter().zip(expected.as_chunks().0);
    let share = pixels.filter(differs).count() as f64 / (ours.len() / 4) as f64;
    (share > 0.001).then(|| format!("{:.2}% of the pixels differ", share * 100.0))
}

/// The mean light of each square of `side` pixels, premultiplied, from 0 to 1.
pub fn mean_light(picture: &RgbaImage, side: u32) -> Rgba32FImage {
    Rgba32FImage::from_fn(picture.width() / side, picture.height() / side, |x, y| {
        let mut sum = [0.0; 4];
        for (.., Rgba([red, green, blue, alpha])) in
            picture.view(x * side, y * side, side, side).pixels()
        {
            let light = [red, green, blue, 255].map(srgb8_to_f32);
            let share = f32::from(alpha) / 255.0 / side.pow(2) as f32;
            sum = std::array::from_fn(|channel| sum[channel] + light[channel] * share);
        }
        sum.into()
    })
}

/// As [`mismatch`] for opaque views from afar, where a pixel can show one texel of many or their
/// mean. They agree if each square of 20 pixels has the same mean light, within 8% of white.
pub fn blurred_mismatch(ours: &RgbaImage, expected: &RgbaImage) -> Option<String> {
    let [ours, expected] = [ours, expected].map(|picture| mean_light(picture, 20));
    let worst = ours.iter().zip(expected.iter()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    (worst > 0.08).then(|| format!("the light of a square is off by {:.0}%", worst * 100.0))
}
