//! A layer norm.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::LANES;
use crate::cpu;

pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    /// What keeps it from dividing by zero.
    pub epsilon: f32,
}

impl Norm {
    /// Brings each row to a mean of 0 and a variance of 1, and then applies the gain and the bias.
    pub fn of(&self, rows: &[f32]) -> Vec<f32> {
        let (mut out, width) = (rows.to_vec(), self.gain.len());
        dispatch!(cpu::level(), simd => for row in out.chunks_exact_mut(width) {
            let mean = sums(simd, row, 0.0).0 / width as f32;
            let scale = (sums(simd, row, mean).1 / width as f32 + self.epsilon).sqrt().recip();
            for ((value, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                *value = (*value - mean) * scale * gain + bias;
            }
        });
        out
    }
}

/// The sum of the values' distances from `origin`, and that of their squares.
#[inline(always)]
fn sums<S: Simd>(simd: S, values: &[f32], origin: f32) -> (f32, f32) {
    let (whole, part) = values.as_chunks::<LANES>();
    let (mut sum, mut squares) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for values in whole {
        let distances = f32x16::from_slice(simd, values) - origin;
        (sum, squares) = (sum + distances, distances.mul_add(distances, squares));
    }
    let add = |(sum, squares): (f32, f32), distance: f32| (sum + distance, squares + distance * distance);
    part.iter().map(|value| value - origin).fold((sum.reduce_sum(), squares.reduce_sum()), add)
}
