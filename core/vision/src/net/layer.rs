//! A convolution, which also serves as a dense layer, and its vector kernel.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use half::f16;
use half::slice::HalfFloatSliceExt;
use safetensors::{Dtype, SafeTensors};

use super::Map;
use crate::{Rect, cpu, threads};

/// Outputs come in whole vectors of this many.
const LANES: usize = 16;
/// Multiplications in one thread's share of a layer, at the least. Less would not pay for waking the thread.
const MIN_SHARE: usize = 1_500_000;

/// The weights that are built into the library: half floats, or signed bytes with a scale for each output.
pub struct Weights(SafeTensors<'static>);

impl Weights {
    pub fn new(bytes: &'static [u8]) -> Self {
        Self(SafeTensors::deserialize(bytes).expect("the built-in weights are well formed"))
    }

    /// A layer followed by a ReLU.
    pub fn conv(&self, name: &str, stride: usize) -> Layer {
        Layer { stride, floor: 0.0, ..self.linear(name) }
    }

    /// A layer with no activation.
    pub fn linear(&self, name: &str) -> Layer {
        let (shape, weights) = self.padded(&format!("{name}.weight"));
        let (_, bias) = self.padded(&format!("{name}.bias"));
        Layer { size: shape[0], inputs: shape[2], stride: 1, floor: f32::NEG_INFINITY, weights, bias }
    }

    /// A tensor's shape, and its values with the last axis padded to whole vectors.
    fn padded(&self, name: &str) -> (Vec<usize>, Vec<f32>) {
        let tensor = self.0.tensor(name).expect("the built-in weights have every layer");
        let outputs = tensor.shape()[tensor.shape().len() - 1];
        let width = outputs.next_multiple_of(LANES);
        let mut values = vec![0.0; tensor.shape().iter().product::<usize>() / outputs * width];
        if tensor.dtype() == Dtype::I8 {
            let (_, scales) = self.padded(&name.replace("weight", "scale"));
            for (from, to) in tensor.data().chunks_exact(outputs).zip(values.chunks_exact_mut(width)) {
                for ((byte, scale), to) in from.iter().zip(&scales).zip(to) {
                    *to = f32::from(byte.cast_signed()) * scale;
                }
            }
        } else {
            let halves: Vec<f16> = tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes)).collect();
            for (from, to) in halves.chunks_exact(outputs).zip(values.chunks_exact_mut(width)) {
                from.convert_to_f32_slice(&mut to[..outputs]);
            }
        }
        (tensor.shape().to_vec(), values)
    }
}

pub struct Layer {
    size: usize,
    inputs: usize,
    stride: usize,
    /// The least output: 0 makes a ReLU.
    floor: f32,
    /// By kernel row, kernel column, input and output.
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl Layer {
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
        let shares = (window.area() * self.weights.len() / MIN_SHARE).clamp(1, threads::count());
        let (stride, height) = (output.stride(), window.height.div_ceil(shares));
        let rows = &mut output.values[(window.y + 1) * stride..][..window.height * stride];
        threads::for_each_chunk(rows, height * stride, |index, out| {
            let band = Rect { y: window.y + index * height, height: out.len() / stride, ..window };
            dispatch!(cpu::level(), simd => self.apply_to_band(simd, input, band, out));
        });
    }

    fn padding(&self) -> usize {
        (self.size - self.stride).div_ceil(2)
    }

    /// Picks the largest tile of sums that stays in registers.
    #[inline(always)]
    fn apply_to_band<S: Simd>(&self, simd: S, input: &Map, band: Rect, out: &mut [f32]) {
        let vectors = self.bias.len() / LANES;
        match S::f32s::LEN {
            ..LANES => self.tiles::<S, 6, 1>(simd, input, band, out),
            _ if vectors.is_multiple_of(3) => self.tiles::<S, 8, 3>(simd, input, band, out),
            _ if vectors.is_multiple_of(2) => self.tiles::<S, 8, 2>(simd, input, band, out),
            _ => self.tiles::<S, 8, 1>(simd, input, band, out),
        }
    }

    /// Fills `band`, whose whole rows are `out`, `PIXELS` by `VECTORS` sums at a time.
    #[inline(always)]
    fn tiles<S: Simd, const PIXELS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        input: &Map,
        band: Rect,
        out: &mut [f32],
    ) {
        let outputs = self.bias.len();
        let (in_stride, out_stride, border) = (input.stride(), out.len() / band.height, 1 - self.padding());
        let (mut row, mut col) = (0, band.x);
        for _ in 0..band.area().div_ceil(PIXELS) {
            let (mut from, mut to) = ([0; PIXELS], [0; PIXELS]);
            for (from, to) in from.iter_mut().zip(&mut to) {
                *from =
                    ((band.y + row) * self.stride + border) * in_stride + (col * self.stride + border) * self.inputs;
                *to = row * out_stride + (col + 1) * outputs;
                // The last tile is filled up with the last pixel.
                if col + 1 < band.right() {
                    col += 1;
                } else if row + 1 < band.height {
                    (row, col) = (row + 1, band.x);
                }
            }
            for first in (0..outputs).step_by(VECTORS * LANES) {
                let sums = self.tile::<S, PIXELS, VECTORS>(simd, input, from, first);
                for (sums, to) in sums.iter().zip(to) {
                    let out = &mut out[to + first..][..VECTORS * LANES];
                    for (sum, out) in sums.iter().zip(out.as_chunks_mut::<LANES>().0) {
                        sum.max(self.floor).store_slice(out);
                    }
                }
            }
        }
    }

    /// The outputs from `first` on, for the pixels whose inputs start at `from`.
    #[inline(always)]
    fn tile<S: Simd, const PIXELS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        input: &Map,
        from: [usize; PIXELS],
        first: usize,
    ) -> [[f32x16<S>; VECTORS]; PIXELS] {
        // One row of the kernel reads one unbroken run of values.
        let (outputs, run) = (self.bias.len(), self.size * self.inputs);
        let mut sums = [load::<S, VECTORS>(simd, &self.bias[first..]); PIXELS];
        for kernel_row in 0..self.size {
            let mut runs = [&input.values[..run]; PIXELS];
            for (values, from) in runs.iter_mut().zip(from) {
                *values = &input.values[from + kernel_row * input.stride()..][..run];
            }
            let mut rest = &self.weights[kernel_row * run * outputs..];
            for step in 0..run {
                let (own, later) = rest.split_at(outputs);
                let weights = load::<S, VECTORS>(simd, &own[first..]);
                rest = later;
                for (sums, values) in sums.iter_mut().zip(runs) {
                    let value = f32x16::splat(simd, values[step]);
                    for (sum, weight) in sums.iter_mut().zip(weights) {
                        *sum = weight.mul_add(value, *sum);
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

    fn wavy(count: usize) -> Vec<f32> {
        (0..count).map(|index| (index as f32 * 0.37).sin()).collect()
    }

    /// One output as the definition of a convolution gives it.
    fn plain(layer: &Layer, input: &Map, row: usize, col: usize, output: usize) -> f32 {
        let mut sum = layer.bias[output];
        for tap in 0..layer.size * layer.size {
            let y = (row * layer.stride + tap / layer.size).wrapping_sub(layer.padding());
            let x = (col * layer.stride + tap % layer.size).wrapping_sub(layer.padding());
            if y < input.rows && x < input.cols {
                for (channel, value) in input.at(y, x).iter().enumerate() {
                    sum += value * layer.weights[(tap * layer.inputs + channel) * layer.bias.len() + output];
                }
            }
        }
        sum.max(layer.floor)
    }

    #[test]
    fn the_kernel_matches_a_plain_convolution() {
        let (mut input, mut output) = (Map::default(), Map::default());
        for (size, stride, inputs, outputs) in
            [(3, 1, 64, 64), (4, 2, 3, 16), (3, 2, 16, 48), (3, 3, 5, 32), (1, 1, 7, 80)]
        {
            let weights = wavy(size * size * inputs * outputs);
            let layer = Layer { size, inputs, stride, floor: 0.0, weights, bias: wavy(outputs) };
            input.reshape(15, 13, inputs);
            for (row, values) in wavy(15 * 13 * inputs).chunks(13 * inputs).enumerate() {
                input.row_mut(row).copy_from_slice(values);
            }
            layer.apply(&input, &mut output);
            for (row, col) in output.places() {
                for (index, value) in output.at(row, col).iter().enumerate() {
                    assert!((value - plain(&layer, &input, row, col, index)).abs() < 1e-3, "{size} {row} {col}");
                }
            }
        }
    }
}
