//! The plain exhaustive search that the fast one is held to. It shares no code with it.

use tapsight_vision::{Image, Rect};

/// An RGBA image at another size, each pixel the mean of 4 by 4 points. Colour is `None` unless all are opaque.
fn resized(image: &Image, width: usize, height: usize) -> Vec<Option<[f32; 3]>> {
    let pixel = |x: usize, y: usize| {
        let mut sum = [0.0; 3];
        for point in 0..16 {
            let from_x = (8 * x + 2 * (point % 4) + 1) * image.width() / (8 * width);
            let from_y = (8 * y + 2 * (point / 4) + 1) * image.height() / (8 * height);
            let bytes = &image.bytes()[4 * (from_y * image.width() + from_x)..][..4];
            (bytes[3] == 255).then_some(())?;
            (0..3).for_each(|channel| sum[channel] += f32::from(bytes[channel]) / 16.0);
        }
        Some(sum)
    };
    (0..width * height).map(|at| pixel(at % width, at / width)).collect()
}

/// Every box, at every position and each of `scales`, whose pixels differ from the template's by at most `limit`,
/// as a root mean square.
pub fn search(template: &Image, screen: &Image, scales: &[f32], limit: f32) -> Vec<Rect> {
    let (frame, mut found) = (screen.frame(), Vec::new());
    for scale in scales {
        let [width, height] = [template.width(), template.height()].map(|side| (side as f32 * scale).round() as usize);
        let pixels = resized(template, width, height).into_iter().enumerate();
        let opaque: Vec<_> = pixels.filter_map(|(at, color)| Some((at % width, at / width, color?))).collect();
        let budget = limit * limit * 3.0 * opaque.len() as f32;
        for y in 0..(screen.height() + 1).saturating_sub(height) {
            for x in 0..(screen.width() + 1).saturating_sub(width) {
                let mut sum = 0.0;
                let within = opaque.iter().all(|&(right, down, color)| {
                    let seen = frame.rgb(x + right, y + down);
                    sum += (0..3).map(|channel| (f32::from(seen[channel]) - color[channel]).powi(2)).sum::<f32>();
                    sum <= budget
                });
                found.extend(within.then(|| Rect::new(x, y, width, height)));
            }
        }
    }
    found
}
