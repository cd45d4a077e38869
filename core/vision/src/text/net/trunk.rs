//! The convolutions that turn a picture of a line into a row of columns.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::map::{Map, Scratch};
use super::{Tensors, level};
use crate::layers::{Dense, LANES, Lanes, Rounded, Then, load};
use crate::{Frame, cpu};

/// The channels of the stem, and of the first block.
const STEM: usize = 48;
const FIRST: usize = 96;
/// For each block: whether it halves the rows and doubles the channels, and whether it has a gate.
const BLOCKS: [(bool, bool); 13] = {
    let (plain, gated, halving) = ((false, false), (false, true), (true, false));
    [gated, plain, plain, halving, gated, plain, gated, plain, gated, plain, halving, gated, plain]
};
/// The channels of the last block.
pub const CHANNELS: usize = 384;

pub struct Trunk {
    stem: [Convolution; 5],
    blocks: Vec<Block>,
}

impl Trunk {
    pub fn new(tensors: &mut Tensors<'_>) -> Option<Self> {
        let stem = [
            Convolution::new(tensors, 3, 3, STEM)?,
            Convolution::new(tensors, 2, STEM, STEM / 2)?,
            Convolution::new(tensors, 2, STEM / 2, STEM)?,
            Convolution::new(tensors, 3, 2 * STEM, STEM)?,
            Convolution::new(tensors, 1, STEM, FIRST)?,
        ];
        let mut channels = FIRST;
        let blocks = BLOCKS.iter().map(|&(halves, gated)| {
            let block = Block::new(tensors, channels, halves, gated)?;
            channels = block.narrow.outputs;
            Some(block)
        });
        Some(Self { stem, blocks: blocks.collect::<Option<_>>()? })
    }

    /// [`CHANNELS`] numbers for each step.
    pub fn apply(&self, picture: &Frame<'_>, scratch: &mut Scratch) -> Vec<f32> {
        let Scratch { maps: [a, b, c], patches, rounded } = scratch;
        let pixels = a.reshape(picture.height(), picture.width(), 3).as_chunks_mut::<3>().0;
        for (pixel, &[red, green, blue]) in pixels.iter_mut().zip(picture.bytes().as_chunks().0) {
            *pixel = [blue, green, red].map(level);
        }
        self.stem[0].apply(a, b, patches, rounded);
        self.stem[1].apply(b, a, patches, rounded);
        self.stem[2].apply(a, c, patches, rounded);
        dispatch!(cpu::level(), simd => pool_and_join(simd, b, c, a));
        self.stem[3].apply(a, b, patches, rounded);
        self.stem[4].apply(b, a, patches, rounded);
        for block in &self.blocks {
            dispatch!(cpu::level(), simd => block.spread(simd, a, b));
            block.mix(b, c, a, rounded);
        }
        let (steps, share) = (a.cols / 2, 1.0 / (2 * a.rows) as f32);
        let mut columns = vec![0.0; steps * CHANNELS];
        for (at, pixel) in a.values().chunks_exact(CHANNELS).enumerate() {
            let column = &mut columns[at % a.cols / 2 * CHANNELS..][..CHANNELS];
            column.iter_mut().zip(pixel).for_each(|(mean, value)| *mean += value * share);
        }
        columns
    }
}

/// A convolution and a ReLU. One of 3 by 3 pixels halves the size.
struct Convolution {
    size: usize,
    dense: Dense,
}

impl Convolution {
    fn new(tensors: &mut Tensors<'_>, size: usize, inputs: usize, outputs: usize) -> Option<Self> {
        let taps = size * size;
        let (weights, bias) = (tensors.take(outputs * inputs * taps)?, tensors.take(outputs)?);
        let weight = |at: usize, output: usize| weights[(output * inputs + at % inputs) * taps + at / inputs];
        // The picture's own three channels are too few to gain from rounding.
        Some(Self { size, dense: Dense::new(taps * inputs, bias, tensors.int8 && inputs > LANES, weight) })
    }

    fn apply(&self, input: &Map, out: &mut Map, patches: &mut Map, rounded: &mut Rounded) {
        let (stride, border) = if self.size == 3 { (2, 1) } else { (1, 0) };
        let (cols, channels, outputs) = (input.cols / stride, input.channels, self.dense.outputs);
        let run = self.size * channels;
        for (y, out) in out.reshape(input.rows / stride, cols, outputs).chunks_exact_mut(cols * outputs).enumerate() {
            let patches = patches.reshape(1, cols, self.dense.inputs);
            for tap in 0..self.size {
                let row = input.row((y * stride + tap).wrapping_sub(border)).unwrap_or(&[]);
                for (x, patch) in patches.chunks_exact_mut(self.dense.inputs).enumerate() {
                    let (to, start) = (&mut patch[tap * run..][..run], (x * stride).wrapping_sub(border));
                    if let Some(from) = row.get(start.saturating_mul(channels)..).and_then(|rest| rest.get(..run)) {
                        to.copy_from_slice(from);
                        continue;
                    }
                    to.fill(0.0);
                    for (offset, to) in to.chunks_exact_mut(channels).enumerate() {
                        if let Some(from) = row.chunks_exact(channels).nth(start.wrapping_add(offset)) {
                            to.copy_from_slice(from);
                        }
                    }
                }
            }
            self.dense.apply(patches, out, Then::Relu, rounded);
        }
    }
}

/// The most of each 2 by 2 pixels of `pooled`, followed by the channels of `other`.
#[inline(always)]
fn pool_and_join<S: Simd>(simd: S, pooled: &Map, other: &Map, out: &mut Map) {
    let (rows, cols) = (pooled.rows, pooled.cols);
    let (from, other) = (pooled.values().as_chunks::<STEM>().0, other.values().as_chunks::<STEM>().0);
    for (y, row) in out.reshape(rows, cols, 2 * STEM).chunks_exact_mut(cols * 2 * STEM).enumerate() {
        let (above, below) = (&from[y * cols..][..cols], &from[(y + 1).min(rows - 1) * cols..][..cols]);
        for (x, out) in row.as_chunks_mut::<{ 2 * STEM }>().0.iter_mut().enumerate() {
            let right = (x + 1).min(cols - 1);
            for at in (0..STEM).step_by(LANES) {
                let mut most = f32x16::from_slice(simd, &above[x][at..][..LANES]);
                for pixel in [&above[right], &below[x], &below[right]] {
                    most = most.max(f32x16::from_slice(simd, &pixel[at..][..LANES]));
                }
                most.store_slice(&mut out[at..][..LANES]);
            }
            out[STEM..].copy_from_slice(&other[y * cols + x]);
        }
    }
}

/// A 3 by 3 convolution of each channel alone, and then two layers that mix the channels of each pixel.
struct Block {
    halves: bool,
    /// For each vector of channels, nine taps and the bias.
    taps: Vec<[Lanes<f32>; 10]>,
    /// Weighs the channels by their means over the whole line.
    gate: Option<(Dense, Dense)>,
    widen: Dense,
    narrow: Dense,
}

impl Block {
    fn new(tensors: &mut Tensors<'_>, channels: usize, halves: bool, gated: bool) -> Option<Self> {
        let (weights, bias) = (tensors.take(9 * channels)?, tensors.take(channels)?);
        let tap = |channel: usize, tap: usize| if tap < 9 { weights[channel * 9 + tap] } else { bias[channel] };
        let vector = |first: usize| std::array::from_fn(|at| Lanes(std::array::from_fn(|lane| tap(first + lane, at))));
        let int8 = tensors.int8;
        let mut layer = |inputs: usize, outputs: usize, int8: bool| {
            let weights = tensors.take(inputs * outputs)?;
            Some(Dense::new(inputs, tensors.take(outputs)?, int8, |input, output| weights[output * inputs + input]))
        };
        let gate = if gated {
            Some((layer(channels, channels / 4, false)?, layer(channels / 4, channels, false)?))
        } else {
            None
        };
        let widen = layer(channels, 2 * channels, int8)?;
        let narrow = layer(2 * channels, if halves { 2 * channels } else { channels }, int8)?;
        Some(Self { halves, taps: (0..channels).step_by(LANES).map(vector).collect(), gate, widen, narrow })
    }

    /// The convolution and the gate.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, input: &Map, out: &mut Map) {
        let (stride, cols, channels) = (1 + usize::from(self.halves), input.cols, input.channels);
        let (rows, vectors, zero) = (input.rows / stride, self.taps.len(), f32x16::splat(simd, 0.0));
        let (out, mut means) = (out.reshape(rows, cols, channels), vec![0.0; channels]);
        for (y, out) in out.chunks_exact_mut(cols * channels).enumerate() {
            let out = out.as_chunks_mut::<LANES>().0;
            let near = [0, 1, 2].map(|tap| input.row((y * stride + tap).wrapping_sub(1)));
            let from = near.map(|row| &row.or(near[1]).unwrap_or(&[]).as_chunks::<LANES>().0[..out.len()]);
            for (vector, (taps, mean)) in self.taps.iter().zip(means.as_chunks_mut::<LANES>().0).enumerate() {
                let mut taps = load::<S, 10>(simd, taps);
                // A row outside the map is stood in for by the middle one, with no weight.
                for row in [0, 2] {
                    if near[row].is_none() {
                        taps[3 * row..][..3].fill(zero);
                    }
                }
                // Each column of inputs is loaded once, and adds to three outputs.
                let (mut behind, mut here, mut total) = (zero, taps[9], zero);
                for at in (vector..out.len()).step_by(vectors) {
                    let mut ahead = taps[9];
                    for (row, from) in from.iter().enumerate() {
                        let value = f32x16::from_slice(simd, &from[at]);
                        ahead = value.mul_add(taps[3 * row], ahead);
                        here = value.mul_add(taps[3 * row + 1], here);
                        behind = value.mul_add(taps[3 * row + 2], behind);
                    }
                    if at >= vectors {
                        behind.store_slice(&mut out[at - vectors]);
                        total += behind;
                    }
                    (behind, here) = (here, ahead);
                }
                behind.store_slice(&mut out[(cols - 1) * vectors + vector]);
                (total + behind).mul_add(1.0 / (rows * cols) as f32, f32x16::from_slice(simd, mean)).store_slice(mean);
            }
        }
        if let Some((squeeze, excite)) = &self.gate {
            let mut gates = excite.of(&squeeze.of(&means, Then::Relu), Then::Store);
            gates.iter_mut().for_each(|gate| *gate = (*gate / 6.0 + 0.5).clamp(0.0, 1.0));
            for (values, gates) in
                out.as_chunks_mut::<LANES>().0.iter_mut().zip(gates.as_chunks::<LANES>().0.iter().cycle())
            {
                (f32x16::from_slice(simd, values) * f32x16::from_slice(simd, gates)).store_slice(values);
            }
        }
    }

    /// Leaves the block's result in `out`.
    fn mix(&self, input: &mut Map, wide: &mut Map, out: &mut Map, rounded: &mut Rounded) {
        let (rows, cols) = (input.rows, input.cols);
        self.widen.apply(input.values(), wide.reshape(rows, cols, self.widen.outputs), Then::Gelu, rounded);
        if self.halves {
            self.narrow.apply(wide.values(), out.reshape(rows, cols, self.narrow.outputs), Then::Store, rounded);
        } else {
            self.narrow.apply(wide.values(), input.values_mut(), Then::Add, rounded);
            std::mem::swap(input, out);
        }
    }
}
