//! The layers that let each step of a line see the others.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::trunk::CHANNELS;
use super::{FEATURES, Tensors};
use crate::cpu;
use crate::layers::{Dense, LANES, Norm, Rounded, Then, attend, exp};

const HEADS: usize = 8;
const HEAD: usize = FEATURES / HEADS;
/// The steps that the one convolution reaches over.
const TAPS: usize = 7;
/// What keeps a norm from dividing by zero, and the same for the last one.
const EPSILON: f32 = 1e-5;
const LAST_EPSILON: f32 = 1e-6;

pub struct Neck {
    bypass: Dense,
    reduce: Dense,
    /// By tap and channel.
    taps: Vec<f32>,
    shift: Vec<f32>,
    layers: [Attention; 2],
    norm: Norm,
}

impl Neck {
    pub fn new(tensors: &mut Tensors<'_>) -> Option<Self> {
        let mut projection = || {
            let (weights, (scale, shift)) = (tensors.take(CHANNELS * FEATURES)?, batch_norm(tensors)?);
            Some(Dense::new(CHANNELS, &shift, false, |input, output| {
                weights[output * CHANNELS + input] * scale[output]
            }))
        };
        let (bypass, reduce) = (projection()?, projection()?);
        let (weights, (scale, shift)) = (tensors.take(TAPS * FEATURES)?, batch_norm(tensors)?);
        let taps = (0..TAPS * FEATURES).map(|at| weights[at % FEATURES * TAPS + at / FEATURES] * scale[at % FEATURES]);
        let layers = [Attention::new(tensors)?, Attention::new(tensors)?];
        Some(Self { bypass, reduce, taps: taps.collect(), shift, layers, norm: layer_norm(tensors, LAST_EPSILON)? })
    }

    pub fn apply(&self, columns: &[f32]) -> Vec<f32> {
        let mut steps = swish(self.reduce.of(columns, Then::Store));
        let mut near = self.shift.repeat(steps.len() / FEATURES);
        for (step, sums) in near.chunks_exact_mut(FEATURES).enumerate() {
            let taps = self.taps.chunks_exact(FEATURES).skip((TAPS / 2).saturating_sub(step));
            for (taps, values) in taps.zip(steps.chunks_exact(FEATURES).skip(step.saturating_sub(TAPS / 2))) {
                sums.iter_mut().zip(taps).zip(values).for_each(|((sum, tap), value)| *sum += tap * value);
            }
        }
        add(&mut steps, &swish(near));
        self.layers.iter().for_each(|layer| layer.apply(&mut steps));
        let mut features = self.norm.of(&steps);
        add(&mut features, &swish(self.bypass.of(columns, Then::Store)));
        features
    }
}

/// The factor and the addend that a batch norm comes to.
fn batch_norm(tensors: &mut Tensors<'_>) -> Option<(Vec<f32>, Vec<f32>)> {
    let mut next = || tensors.take(FEATURES);
    let (gain, bias, mean, variance) = (next()?, next()?, next()?, next()?);
    let scale = |at: usize| gain[at] / (variance[at] + EPSILON).sqrt();
    Some((0..FEATURES).map(|at| (scale(at), bias[at] - mean[at] * scale(at))).unzip())
}

struct Attention {
    norms: [Norm; 2],
    split: Dense,
    join: Dense,
    widen: Dense,
    narrow: Dense,
}

impl Attention {
    fn new(tensors: &mut Tensors<'_>) -> Option<Self> {
        let layer = |tensors: &mut Tensors<'_>, inputs: usize, outputs: usize| {
            let weights = tensors.take(inputs * outputs)?;
            Some(Dense::new(inputs, tensors.take(outputs)?, false, |input, output| weights[input * outputs + output]))
        };
        let first = layer_norm(tensors, EPSILON)?;
        let (split, join) = (layer(tensors, FEATURES, 3 * FEATURES)?, layer(tensors, FEATURES, FEATURES)?);
        let norms = [first, layer_norm(tensors, EPSILON)?];
        let (widen, narrow) = (layer(tensors, FEATURES, 2 * FEATURES)?, layer(tensors, 2 * FEATURES, FEATURES)?);
        Some(Self { norms, split, join, widen, narrow })
    }

    fn apply(&self, steps: &mut [f32]) {
        let parts = self.split.of(&self.norms[0].of(steps), Then::Store);
        let attended = attend::<HEAD>(&parts, FEATURES, 0..steps.len() / FEATURES);
        self.join.apply(&attended, steps, Then::Add, &mut Rounded::default());
        let wide = swish(self.widen.of(&self.norms[1].of(steps), Then::Store));
        self.narrow.apply(&wide, steps, Then::Add, &mut Rounded::default());
    }
}

fn layer_norm(tensors: &mut Tensors<'_>, epsilon: f32) -> Option<Norm> {
    Some(Norm { gain: tensors.take(FEATURES)?.into(), bias: tensors.take(FEATURES)?.into(), epsilon })
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn swish(mut values: Vec<f32>) -> Vec<f32> {
    let (whole, part) = values.as_chunks_mut::<LANES>();
    part.iter_mut().for_each(|value| *value /= 1.0 + (-*value).exp());
    dispatch!(cpu::level(), simd => for values in whole {
        let vector = f32x16::from_slice(simd, values);
        (vector / (exp(simd, -vector) + 1.0)).store_slice(values);
    });
    values
}
