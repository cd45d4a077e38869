//! A matrix product with what follows it, which is nearly all of a network's work.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::{LANES, Lanes, Rounded};
use crate::cpu;

/// Vectors of outputs that are made together. The networks' widths are multiples of it.
pub const PANEL: usize = 3;
/// The normal distribution's integral, less a half, as odd powers from the first. Within [`GELU_REACH`] this gives
/// GELU to 0.0003, and past it the integral is 0 or 1.
const GELU: [f32; 7] =
    [0.398_316_1, -0.065_226_27, 0.009_094_066, -8.856_968_5e-4, 5.593_011e-5, -2.030_661_3e-6, 3.186_037_4e-8];
const GELU_REACH: f32 = 3.8;

/// What is done with each sum.
#[derive(Debug, Clone, Copy)]
pub enum Then {
    Store,
    Relu,
    Gelu,
    /// Adds it to what the output holds.
    Add,
}

pub struct Dense {
    pub inputs: usize,
    pub outputs: usize,
    pub(super) bias: Vec<[Lanes<f32>; PANEL]>,
    weights: Weights,
}

enum Weights {
    /// By panel and input.
    Floats(Vec<[Lanes<f32>; PANEL]>),
    #[cfg(target_arch = "x86_64")]
    Bytes(super::int8::Weights),
}

/// Lays a value for each output out in panels, with zeros past the last.
pub fn panel<T: Default + Copy>(index: usize, outputs: usize, value: impl Fn(usize) -> T) -> [Lanes<T>; PANEL] {
    let lane = |output: usize| if output < outputs { value(output) } else { T::default() };
    std::array::from_fn(|vector| Lanes(std::array::from_fn(|at| lane((index * PANEL + vector) * LANES + at))))
}

impl Dense {
    /// `weight` takes an input and an output. `int8` is a wish, which only some processors grant.
    pub fn new(inputs: usize, bias: &[f32], int8: bool, weight: impl Fn(usize, usize) -> f32) -> Self {
        let outputs = bias.len();
        let panels = 0..outputs.div_ceil(PANEL * LANES);
        let bias = panels.clone().map(|index| panel(index, outputs, |output| bias[output])).collect();
        #[cfg(target_arch = "x86_64")]
        if let Some(multiplier) = super::int8::Multiplier::of(cpu::level()).filter(|_| int8) {
            let weights = Weights::Bytes(super::int8::Weights::new(multiplier, inputs, outputs, weight));
            return Self { inputs, outputs, bias, weights };
        }
        let _ = int8;
        let places = panels.flat_map(|index| (0..inputs).map(move |input| (index, input)));
        let weights = places.map(|(index, input)| panel(index, outputs, |output| weight(input, output)));
        Self { inputs, outputs, bias, weights: Weights::Floats(weights.collect()) }
    }

    /// Takes rows of inputs to as many rows of outputs.
    pub fn apply(&self, input: &[f32], out: &mut [f32], then: Then, rounded: &mut Rounded) {
        assert_eq!(input.len() * self.outputs, out.len() * self.inputs);
        let _ = &rounded;
        match &self.weights {
            Weights::Floats(weights) => dispatch!(cpu::level(), simd => self.floats(simd, weights, input, out, then)),
            #[cfg(target_arch = "x86_64")]
            Weights::Bytes(weights) => weights.apply(self, input, out, then, rounded),
        }
    }

    /// The same, for small layers that need no buffer kept.
    pub fn of(&self, input: &[f32], then: Then) -> Vec<f32> {
        let mut out = vec![0.0; input.len() / self.inputs * self.outputs];
        self.apply(input, &mut out, then, &mut Rounded::default());
        out
    }

    /// Picks the largest tile of sums that stays in registers.
    #[inline(always)]
    fn floats<S: Simd>(&self, simd: S, weights: &[[Lanes<f32>; PANEL]], input: &[f32], out: &mut [f32], then: Then) {
        match S::f32s::LEN {
            LANES => self.tiles::<S, 8, PANEL>(simd, weights, input, out, then),
            _ => self.tiles::<S, 6, 1>(simd, weights, input, out, then),
        }
    }

    #[inline(always)]
    fn tiles<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        weights: &[[Lanes<f32>; PANEL]],
        input: &[f32],
        out: &mut [f32],
        then: Then,
    ) {
        let (inputs, rows) = (self.inputs, input.len() / self.inputs);
        for first in (0..self.outputs.div_ceil(LANES)).step_by(VECTORS) {
            let (index, part) = (first / PANEL, (first % PANEL).min(PANEL - VECTORS));
            let weights = &weights[index * inputs..][..inputs];
            for top in (0..rows).step_by(ROWS) {
                // The last tile is filled up with the last row.
                let mut runs = [&input[..inputs]; ROWS];
                for (row, run) in runs.iter_mut().enumerate() {
                    *run = &input[(top + row).min(rows - 1) * inputs..][..inputs];
                }
                let mut sums = [load::<S, VECTORS>(simd, &self.bias[index][part..]); ROWS];
                for step in 0..inputs {
                    let weights = load::<S, VECTORS>(simd, &weights[step][part..]);
                    for (sums, run) in sums.iter_mut().zip(runs) {
                        let value = f32x16::splat(simd, run[step]);
                        for (sum, weight) in sums.iter_mut().zip(weights) {
                            *sum = weight.mul_add(value, *sum);
                        }
                    }
                }
                for (sums, out) in { sums }.into_iter().zip(out[top * self.outputs..].chunks_exact_mut(self.outputs)) {
                    finish(simd, sums, &mut out[first * LANES..], then);
                }
            }
        }
    }
}

#[inline(always)]
pub fn load<S: Simd, const VECTORS: usize>(simd: S, values: &[Lanes<f32>]) -> [f32x16<S>; VECTORS] {
    let mut vectors = [f32x16::splat(simd, 0.0); VECTORS];
    for (vector, values) in vectors.iter_mut().zip(&values[..VECTORS]) {
        *vector = f32x16::from_slice(simd, &values.0);
    }
    vectors
}

/// Writes as many of the sums as `out` has room for.
#[inline(always)]
pub fn finish<S: Simd, const VECTORS: usize>(simd: S, mut sums: [f32x16<S>; VECTORS], out: &mut [f32], then: Then) {
    let (whole, part) = out.as_chunks_mut::<LANES>();
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = match then {
            Then::Relu => sum.max(0.0),
            Then::Gelu => gelu(simd, *sum),
            Then::Store | Then::Add => *sum,
        };
        let adds = matches!(then, Then::Add);
        if let Some(out) = whole.get_mut(index) {
            (if adds { *sum + f32x16::from_slice(simd, out) } else { *sum }).store_slice(out);
        } else if index == whole.len() {
            for (out, sum) in part.iter_mut().zip(sum.to_array()) {
                *out = if adds { *out + sum } else { sum };
            }
        }
    }
}

#[inline(always)]
fn gelu<S: Simd>(simd: S, value: f32x16<S>) -> f32x16<S> {
    let near = value.max(-GELU_REACH).min(GELU_REACH);
    let (square, mut series) = (near * near, f32x16::splat(simd, GELU[GELU.len() - 1]));
    for &factor in GELU[..GELU.len() - 1].iter().rev() {
        series = series.mul_add(square, factor);
    }
    value * series.mul_add(near, 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn both_ways_of_multiplying_bytes_agree() {
        use super::super::int8::{self, Multiplier};
        let (weight, level) =
            (|input: usize, output: usize| ((input * 7 + output * output) as f32).sin(), cpu::level());
        let input: Vec<f32> = (0..13 * 120).map(|index| (index as f32).sin() * 9.0 + 2.0).collect();
        let sums = |multiplier| {
            let weights = Weights::Bytes(int8::Weights::new(multiplier, 120, 120, weight));
            Dense { weights, ..Dense::new(120, &[0.5; 120], false, weight) }.of(&input, Then::Store)
        };
        if let Some((best, narrow)) = Multiplier::of(level).zip(level.as_avx2()) {
            assert!(sums(best).iter().zip(sums(Multiplier::Narrow(narrow))).all(|(a, b)| (a - b).abs() < 1e-3));
        }
    }

    #[test]
    fn every_kernel_matches_a_plain_product() {
        let wave = |index: usize| (index as f32 * 0.37).sin();
        for (rows, inputs, outputs) in [(1, 27, 24), (13, 120, 120), (8, 96, 192)] {
            let weight = |input: usize, output: usize| wave(input * 7 + output * output) / 8.0;
            let (input, bias): (Vec<_>, Vec<_>) =
                ((0..rows * inputs).map(wave).collect(), (0..outputs).map(wave).collect());
            let exact = Dense::new(inputs, &bias, false, weight);
            let Weights::Floats(weights) = &exact.weights else { panic!("floats were asked for") };
            let mut narrow = vec![0.0; rows * outputs];
            dispatch!(cpu::level(), simd => exact.tiles::<_, 6, 1>(simd, weights, &input, &mut narrow, Then::Relu));
            let rounded = Dense::new(inputs, &bias, true, weight).of(&input, Then::Relu);
            for (sums, tolerance) in [(exact.of(&input, Then::Relu), 1e-4), (narrow, 1e-4), (rounded, 0.03)] {
                for (at, sum) in sums.iter().enumerate() {
                    let products =
                        (0..inputs).map(|step| input[at / outputs * inputs + step] * weight(step, at % outputs));
                    assert!((sum - (bias[at % outputs] + products.sum::<f32>()).max(0.0)).abs() < tolerance);
                }
            }
        }
    }
}
