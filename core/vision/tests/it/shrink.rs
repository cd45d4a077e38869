use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tapsight_vision::shrink::{Shrinker, Window};
use tapsight_vision::{Frame, PixelFormat, RowOrder};

const FORMATS: [PixelFormat; 5] =
    [PixelFormat::Rgb, PixelFormat::Bgr, PixelFormat::Rgba, PixelFormat::Bgra, PixelFormat::Gray];

fn noise(length: usize) -> Vec<u8> {
    (0..length as u32).map(|index| (index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

/// The source pixels under output pixel `index`, each with its share.
fn shares(start: f32, extent: f32, count: usize, index: usize, source: usize) -> Vec<(usize, f32)> {
    let step = extent / count as f32;
    let (middle, size) = (start + (index as f32 + 0.5) * step, step.max(1.0));
    let (low, high) = (middle - size / 2.0, middle + size / 2.0);
    let share = |pixel: i32| (high.min(pixel as f32 + 1.0) - low.max(pixel as f32)) / size;
    (low.floor() as i32..high.ceil() as i32).map(|at| (at.clamp(0, source as i32 - 1) as usize, share(at))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_window_of_any_layout_is_the_plain_area_average(
        (columns, rows, padding) in (1..150_usize, 1..90_usize, 0..7_usize),
        format in prop::sample::select(&FORMATS[..]),
        order in prop::sample::select(&[RowOrder::TopDown, RowOrder::BottomUp][..]),
        (x, y, across, down) in (-20.0..60_f32, -20.0..40_f32, 0.4..12_f32, 0.4..12_f32),
        (width, height) in (1..50_usize, 1..40_usize),
    ) {
        let stride = columns * format.bytes() + padding;
        let bytes = noise(stride * rows);
        let frame = Frame::new(&bytes, columns, rows, stride, format, order).unwrap();
        let window = Window { x, y, width: across * width as f32, height: down * height as f32 };
        let mut shrinker = Shrinker::new();
        shrinker.shrink(&frame, 31, 17);
        let small = shrinker.shrink_window(&frame, window, width, height);
        for (i, j) in (0..height).flat_map(|j| (0..width).map(move |i| (i, j))) {
            let mut expected = [0.0; 3];
            for (row, tall) in shares(y, window.height, height, j, rows) {
                for (column, wide) in shares(x, window.width, width, i, columns) {
                    for (sum, value) in expected.iter_mut().zip(frame.rgb(column, row)) {
                        *sum += f32::from(value) * wide * tall;
                    }
                }
            }
            for (got, expected) in small.rgb(i, j).into_iter().zip(expected) {
                prop_assert!((f32::from(got) - expected).abs() < 3.0, "({i}, {j}): {got} for {expected}");
            }
        }
    }
}

#[test]
fn the_same_size_changes_nothing() {
    let bytes = noise(101 * 37 * 3);
    let mut shrinker = Shrinker::new();
    shrinker.shrink(&Frame::packed(&bytes, 101, 37, PixelFormat::Rgb).unwrap(), 101, 37);
    assert_eq!(shrinker.pixels(), bytes);
}

#[test]
fn a_senseless_window_still_shows_the_frame() {
    let bytes = [255; 40 * 30];
    let frame = Frame::packed(&bytes, 40, 30, PixelFormat::Gray).unwrap();
    for value in [f32::NAN, f32::INFINITY, -1e30, -5.0, 0.0] {
        let window = Window { x: 9.0, y: value, width: value, height: 8.0 };
        assert_eq!(Shrinker::new().shrink_window(&frame, window, 4, 3).bytes(), [255; 36]);
    }
}
