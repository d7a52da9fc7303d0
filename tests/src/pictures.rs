use image::RgbaImage;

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
