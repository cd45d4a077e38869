//! A convolution, which also serves as a dense layer, and its vector kernel.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::Map;
use super::word::{LANES, Native, Word};
use crate::{Rect, cpu, threads};

/// Multiplications in one thread's share of a layer, at the least. Less would not pay for waking the thread.
const MIN_SHARE: usize = 1_500_000;
/// About this many inputs are turned into words at a time, so that they are still in the cache when they are used.
const STRIP: usize = 24_000;

pub struct Layer<W = Native> {
    size: usize,
    inputs: usize,
    stride: usize,
    /// The least output: 0 makes a ReLU.
    floor: f32,
    /// By vector of outputs, kernel row, kernel column and word of inputs.
    weights: Vec<[W; LANES]>,
    /// What a sum of 1 is worth. Like `bias`, it is filled up to whole vectors.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

/// The inputs of some rows of outputs, as words.
#[derive(Default)]
struct Strip<W> {
    words: Vec<W>,
    /// Words in a row.
    width: usize,
}

impl<W: Word> Layer<W> {
    /// `bytes` are signed, and go by kernel row, kernel column, input and output.
    pub fn new(size: usize, stride: usize, floor: f32, bytes: &[u8], scales: &[f32], bias: &[f32]) -> Self {
        let (outputs, inputs) = (bias.len(), bytes.len() / (size * size * bias.len()));
        assert!([size, stride].iter().all(|pixels| (pixels * inputs).is_multiple_of(W::VALUES)), "a word is cut");
        let (words, vectors) = (size * size * inputs / W::VALUES, outputs.div_ceil(LANES));
        let mut weights = vec![[W::default(); LANES]; vectors * words];
        for (word, rows) in bytes.chunks_exact(W::VALUES * outputs).enumerate() {
            for output in 0..outputs {
                weights[output / LANES * words + word][output % LANES] =
                    W::of_weights(|part| rows[part * outputs + output].cast_signed());
            }
        }
        let padded = |values: &[f32], unit: f32| {
            (0..vectors * LANES).map(|output| values.get(output).map_or(0.0, |value| value / unit)).collect()
        };
        Self { size, inputs, stride, floor, weights, steps: padded(scales, W::UNIT), bias: padded(bias, 1.0) }
    }

    pub fn apply(&self, input: &Map, output: &mut Map) {
        self.shape(input, output);
        self.update(input, output, output.bounds());
    }

    /// Gives `output` the shape that `input` leads to.
    pub fn shape(&self, input: &Map, output: &mut Map) {
        assert_eq!(input.channels, self.inputs);
        let extent = |side: usize| (side + 2 * self.padding() - self.size) / self.stride + 1;
        output.reshape(extent(input.rows), extent(input.cols), self.bias.len());
    }

    /// Computes a window of an output that has its shape, and leaves the rest.
    pub fn update(&self, input: &Map, output: &mut Map, window: Rect) {
        let shares = (window.area() * self.weights.len() * LANES / MIN_SHARE).clamp(1, threads::count());
        let (stride, height) = (output.stride(), window.height.div_ceil(shares));
        let strip_height = STRIP.div_ceil(window.width * self.stride * self.stride * self.inputs);
        let rows = &mut output.values[(window.y + 1) * stride..][..window.height * stride];
        threads::for_each_chunk(rows, height * stride, |share, out| {
            let mut strip = Strip::default();
            for (index, out) in out.chunks_mut(strip_height * stride).enumerate() {
                let y = window.y + share * height + index * strip_height;
                let band = Rect { y, height: out.len() / stride, ..window };
                dispatch!(cpu::level(), _ => self.gather(input, band, &mut strip));
                dispatch!(cpu::level(), simd => self.apply_to_band(simd, &strip, band, out));
            }
        });
    }

    fn padding(&self) -> usize {
        (self.size - self.stride).div_ceil(2)
    }

    /// Fills `strip` with the inputs that the outputs in `band` depend on.
    #[inline(always)]
    fn gather(&self, input: &Map, band: Rect, strip: &mut Strip<W>) {
        let [rows, cols] = [band.height, band.width].map(|side| (side - 1) * self.stride + self.size);
        let [top, left] = [band.y, band.x].map(|start| start * self.stride + 1 - self.padding());
        strip.width = cols * self.inputs / W::VALUES;
        strip.words.resize(rows * strip.width, W::default());
        for (row, words) in strip.words.chunks_exact_mut(strip.width).enumerate() {
            let values = &input.values[(top + row) * input.stride() + left * self.inputs..][..words.len() * W::VALUES];
            for (word, values) in words.iter_mut().zip(values.chunks_exact(W::VALUES)) {
                *word = W::of_inputs(values);
            }
        }
    }

    /// Picks a tile whose sums fill half of the registers. The compiler spills a larger one.
    #[inline(always)]
    fn apply_to_band<S: Simd>(&self, simd: S, strip: &Strip<W>, band: Rect, out: &mut [f32]) {
        let vectors = self.bias.len() / LANES;
        match S::f32s::LEN {
            ..LANES => self.tiles::<S, 4, 1>(simd, strip, band, out),
            _ if vectors.is_multiple_of(3) => self.tiles::<S, 4, 3>(simd, strip, band, out),
            _ if vectors.is_multiple_of(2) => self.tiles::<S, 8, 2>(simd, strip, band, out),
            _ => self.tiles::<S, 8, 1>(simd, strip, band, out),
        }
    }

    /// Fills `band`, whose whole rows are `out`, `PIXELS` by `VECTORS` sums at a time.
    #[inline(always)]
    fn tiles<S: Simd, const PIXELS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        strip: &Strip<W>,
        band: Rect,
        out: &mut [f32],
    ) {
        let (outputs, out_stride) = (self.bias.len(), out.len() / band.height);
        let (down, along) = (self.stride * strip.width, self.stride * self.inputs / W::VALUES);
        let words = self.weights.len() / (outputs / LANES);
        let (mut row, mut col) = (0, 0);
        for _ in 0..band.area().div_ceil(PIXELS) {
            let (mut from, mut to) = ([0; PIXELS], [0; PIXELS]);
            for (from, to) in from.iter_mut().zip(&mut to) {
                (*from, *to) = (row * down + col * along, row * out_stride + (band.x + col + 1) * outputs);
                // The last tile is filled up with the last pixel.
                if col + 1 < band.width {
                    col += 1;
                } else if row + 1 < band.height {
                    (row, col) = (row + 1, 0);
                }
            }
            for first in (0..outputs / LANES).step_by(VECTORS) {
                let sums = self.tile::<S, PIXELS, VECTORS>(simd, strip, from, &self.weights[first * words..], words);
                let steps = load::<S, VECTORS>(simd, &self.steps[first * LANES..]);
                let bias = load::<S, VECTORS>(simd, &self.bias[first * LANES..]);
                for (sums, to) in sums.iter().zip(to) {
                    let out = out[to + first * LANES..][..VECTORS * LANES].as_chunks_mut::<LANES>().0;
                    for (vector, out) in out.iter_mut().enumerate() {
                        let value = W::to_floats::<S>(sums[vector]).mul_add(steps[vector], bias[vector]);
                        value.max(self.floor).store_slice(out);
                    }
                }
            }
        }
    }

    /// The sums for the pixels whose inputs start at `from`. Each vector of outputs has `words` of the `weights`.
    #[inline(always)]
    fn tile<S: Simd, const PIXELS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        strip: &Strip<W>,
        from: [usize; PIXELS],
        weights: &[[W; LANES]],
        words: usize,
    ) -> [[W::Vector<S>; VECTORS]; PIXELS] {
        // One row of the kernel reads one unbroken run of words.
        let (run, zero) = (self.size * self.inputs / W::VALUES, W::load(simd, &[W::default(); LANES]));
        let mut sums = [[zero; VECTORS]; PIXELS];
        for kernel_row in 0..self.size {
            let (mut runs, mut columns) = ([&strip.words[..run]; PIXELS], [&weights[..run]; VECTORS]);
            for (inputs, from) in runs.iter_mut().zip(from) {
                *inputs = &strip.words[from + kernel_row * strip.width..][..run];
            }
            for (vector, column) in columns.iter_mut().enumerate() {
                *column = &weights[vector * words + kernel_row * run..][..run];
            }
            for step in 0..run {
                let mut weights = [zero; VECTORS];
                for (weights, column) in weights.iter_mut().zip(columns) {
                    *weights = W::load(simd, &column[step]);
                }
                for (sums, inputs) in sums.iter_mut().zip(runs) {
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum = inputs[step].add_product(simd, weights, *sum);
                    }
                }
            }
        }
        sums
    }
}

#[inline(always)]
fn load<S: Simd, const VECTORS: usize>(simd: S, values: &[f32]) -> [f32x16<S>; VECTORS] {
    let mut vectors = [f32x16::splat(simd, 0.0); VECTORS];
    for (vector, values) in vectors.iter_mut().zip(values[..VECTORS * LANES].as_chunks::<LANES>().0) {
        *vector = f32x16::from_slice(simd, values);
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whole 255ths, which every sort of word holds exactly.
    fn wavy(count: usize) -> Vec<f32> {
        (0..count).map(|index| ((index as f32 * 0.37).sin() * 2000.0).round() / 255.0).collect()
    }

    fn check<W: Word>(size: usize, stride: usize, inputs: usize, outputs: usize) {
        let (rows, cols) = (33, 13);
        let bytes: Vec<u8> = (0..size * size * inputs * outputs).map(|index| (index * 89 % 251) as u8).collect();
        let scales: Vec<f32> = wavy(outputs).iter().map(|value| value / 1000.0).collect();
        let layer = Layer::<W>::new(size, stride, 0.0, &bytes, &scales, &wavy(outputs));
        let (mut input, mut output) = (Map::default(), Map::default());
        input.reshape(rows, cols, inputs);
        for (row, values) in wavy(rows * cols * inputs).chunks(cols * inputs).enumerate() {
            input.row_mut(row).copy_from_slice(values);
        }
        layer.apply(&input, &mut output);
        for (row, col) in output.places() {
            let mut sums = wavy(outputs);
            for tap in 0..size * size {
                let y = (row * stride + tap / size).wrapping_sub(layer.padding());
                let x = (col * stride + tap % size).wrapping_sub(layer.padding());
                let values = if y < rows && x < cols { input.at(y, x) } else { &[] };
                for (value, bytes) in values.iter().zip(bytes[tap * inputs * outputs..].chunks(outputs)) {
                    for ((sum, byte), scale) in sums.iter_mut().zip(bytes).zip(&scales) {
                        *sum += value * f32::from(byte.cast_signed()) * scale;
                    }
                }
            }
            for (value, sum) in output.at(row, col).iter().zip(sums) {
                assert!((value - sum.max(0.0)).abs() < 1e-3, "{size} {row} {col}");
            }
        }
    }

    #[test]
    fn the_kernel_matches_a_plain_convolution() {
        for (size, stride, inputs, outputs) in
            [(3, 1, 64, 64), (4, 2, 3, 16), (3, 2, 16, 48), (3, 3, 6, 32), (1, 1, 10, 75)]
        {
            check::<f32>(size, stride, inputs, outputs);
            check::<i32>(size, stride, inputs, outputs);
        }
    }
}
