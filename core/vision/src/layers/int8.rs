//! The matrix product in 8 bits, which does two to four times the work of a floating-point one in the same time.

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Level, f32x16, i32x16};

use super::dense::{Dense, PANEL, Then, finish, load, panel};
use super::products::Products;
use super::{LANES, Lanes, Rounded};

/// Rows in the tallest tile of sums, which then fills 24 of AVX-512's 32 registers.
const MOST_ROWS: usize = 8;
/// How far a rounded value reaches to either side of zero.
const REACH: f32 = i8::MAX as f32;
/// Adding this to a small number leaves it, rounded, in the lowest bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
/// Bytes in a word, which the instruction multiplies and adds up.
const GROUP: usize = 4;

/// A processor that multiplies bytes.
#[derive(Clone, Copy)]
pub enum Multiplier {
    Wide(Avx512),
    Narrow(Avx2),
}

impl Multiplier {
    pub fn of(level: Level) -> Option<Self> {
        level.as_avx512().map(Self::Wide).or(level.as_avx2().map(Self::Narrow))
    }
}

pub struct Weights {
    multiplier: Multiplier,
    /// By panel and group of inputs.
    words: Vec<[Lanes<u32>; PANEL]>,
    /// For each output, what one step of its weights is worth, and their sum.
    steps: Vec<[Lanes<f32>; PANEL]>,
    sums: Vec<[Lanes<f32>; PANEL]>,
}

impl Weights {
    pub fn new(multiplier: Multiplier, inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let groups = inputs.div_ceil(GROUP);
        let (mut bytes, mut column) = (vec![0; outputs * groups * GROUP], Vec::new());
        let mut scales = Vec::with_capacity(outputs);
        for (output, bytes) in bytes.chunks_exact_mut(groups * GROUP).enumerate() {
            column.clear();
            column.extend((0..inputs).map(|input| weight(input, output)));
            // The bits of positive floats sort as the floats do, and their maximum vectorises.
            let largest = column.iter().map(|value: &f32| value.abs().to_bits()).fold(0, u32::max);
            let step = f32::from_bits(largest).max(f32::EPSILON) / REACH;
            for (byte, value) in bytes.iter_mut().zip(&column) {
                *byte = (value / step + ROUNDER).to_bits() as i8;
            }
            scales.push((step, step * bytes.iter().map(|&byte| i32::from(byte)).sum::<i32>() as f32));
        }
        let word = |at: usize| u32::from_le_bytes(bytes.as_chunks::<GROUP>().0[at].map(i8::cast_unsigned));
        let panels = 0..outputs.div_ceil(PANEL * LANES);
        let places = panels.clone().flat_map(|index| (0..groups).map(move |group| (index, group)));
        Self {
            multiplier,
            words: places.map(|(index, group)| panel(index, outputs, |output| word(output * groups + group))).collect(),
            steps: panels.clone().map(|index| panel(index, outputs, |output| scales[output].0)).collect(),
            sums: panels.map(|index| panel(index, outputs, |output| scales[output].1)).collect(),
        }
    }

    pub fn apply(&self, layer: &Dense, input: &[f32], out: &mut [f32], then: Then, rounded: &mut Rounded) {
        match self.multiplier {
            Multiplier::Wide(simd) => simd.vectorize(
                #[inline(always)]
                || {
                    multiply::<_, MOST_ROWS, PANEL>(
                        simd,
                        self,
                        layer,
                        round(simd, input, layer.inputs, rounded),
                        out,
                        then,
                    )
                },
            ),
            Multiplier::Narrow(simd) => simd.vectorize(
                #[inline(always)]
                || multiply::<_, 4, 1>(simd, self, layer, round(simd, input, layer.inputs, rounded), out, then),
            ),
        }
    }
}

/// Words from one rounded row to the next.
fn stride(inputs: usize) -> usize {
    inputs.next_multiple_of(LANES) / GROUP
}

/// Spreads each row over all the levels. The rows are filled up to whole tiles.
#[inline(always)]
fn round<'a, S: Products>(simd: S, input: &[f32], inputs: usize, rounded: &'a mut Rounded) -> &'a Rounded {
    let needed = (input.len() / inputs).next_multiple_of(MOST_ROWS) * stride(inputs);
    rounded.words.resize(rounded.words.len().max(needed), 0);
    rounded.scales.clear();
    // Two passes, so that one row's slow search for its extremes overlaps the next row's.
    for row in input.chunks_exact(inputs) {
        let mut low = f32x16::from_slice(simd, &row[inputs - LANES..]);
        let mut high = low;
        for values in row.as_chunks::<LANES>().0 {
            let values = f32x16::from_slice(simd, values);
            (low, high) = (low.min(values), high.max(values));
        }
        let least = low.reduce_min();
        rounded.scales.push(((high.reduce_max() - least + f32::EPSILON) * (0.5 / REACH), least));
    }
    let rows = input.chunks_exact(inputs).zip(rounded.words.chunks_exact_mut(stride(inputs)));
    for ((row, words), (step, base)) in rows.zip(&mut rounded.scales) {
        let (whole, part) = row.as_chunks::<LANES>();
        let (words, factor, least) = (words.as_chunks_mut::<GROUP>().0, step.recip(), *base);
        for (values, words) in whole.iter().zip(&mut *words) {
            *words = levels(simd, values, least, factor);
        }
        if !part.is_empty() {
            let mut padded = [least; LANES];
            padded[..part.len()].copy_from_slice(part);
            words[whole.len()] = levels(simd, &padded, least, factor);
        }
        *base += *step * (REACH - S::ZERO);
    }
    rounded
}

#[inline(always)]
fn levels<S: Products>(simd: S, values: &[f32; LANES], least: f32, factor: f32) -> [u32; GROUP] {
    let levels = (f32x16::from_slice(simd, values) - least).mul_add(factor, ROUNDER + S::ZERO - REACH).to_array();
    let mut bytes = [0; LANES];
    for (byte, level) in bytes.iter_mut().zip(levels) {
        *byte = level.to_bits() as u8;
    }
    std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]))
}

#[inline(always)]
fn multiply<S: Products, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    weights: &Weights,
    layer: &Dense,
    rounded: &Rounded,
    out: &mut [f32],
    then: Then,
) {
    let (groups, stride) = (layer.inputs.div_ceil(GROUP), stride(layer.inputs));
    for first in (0..layer.outputs.div_ceil(LANES)).step_by(VECTORS) {
        let (index, part) = (first / PANEL, (first % PANEL).min(PANEL - VECTORS));
        let words = &weights.words[index * groups..][..groups];
        let tiles = rounded.words.chunks_exact(ROWS * stride).zip(rounded.scales.chunks(ROWS));
        for ((rows, scales), out) in tiles.zip(out.chunks_mut(ROWS * layer.outputs)) {
            let totals = tile::<S, ROWS, VECTORS>(simd, words, part, rows, stride);
            let steps = load::<S, VECTORS>(simd, &weights.steps[index][part..]);
            let sums = load::<S, VECTORS>(simd, &weights.sums[index][part..]);
            let bias = load::<S, VECTORS>(simd, &layer.bias[index][part..]);
            for ((totals, &(step, base)), out) in totals.iter().zip(scales).zip(out.chunks_mut(layer.outputs)) {
                let mut values = bias;
                for (vector, value) in values.iter_mut().enumerate() {
                    let total: f32x16<S> = totals[vector].to_float();
                    *value = total.mul_add(steps[vector] * step, sums[vector].mul_add(base, *value));
                }
                finish(simd, values, &mut out[first * LANES..], then);
            }
        }
    }
}

#[inline(always)]
fn tile<S: Products, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    words: &[[Lanes<u32>; PANEL]],
    part: usize,
    rows: &[u32],
    stride: usize,
) -> [[i32x16<S>; VECTORS]; ROWS] {
    let mut runs = [&rows[..words.len()]; ROWS];
    for (row, run) in runs.iter_mut().enumerate() {
        *run = &rows[row * stride..][..words.len()];
    }
    let mut totals = [[i32x16::splat(simd, 0); VECTORS]; ROWS];
    for (group, words) in words.iter().enumerate() {
        for (totals, run) in totals.iter_mut().zip(runs) {
            for (total, words) in totals.iter_mut().zip(&words[part..][..VECTORS]) {
                *total = simd.add_products(*total, run[group], &words.0);
            }
        }
    }
    totals
}
