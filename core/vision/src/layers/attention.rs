//! Attention, which lets each token see the others. A vector serves 16 tokens' queries at once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::LANES;
use crate::cpu;

/// Sums that are made together. AVX-512 has the registers for the first, and other processors for the second.
const TILES: (usize, usize) = (8, 4);

/// What the tokens of `asking` gather from all. Each row of `parts` holds a token's queries, keys and values, which
/// are `width` numbers each, in heads of `HEAD`.
pub fn attend<const HEAD: usize>(parts: &[f32], width: usize, asking: Range<usize>) -> Vec<f32> {
    let mut out = vec![0.0; asking.len() * width];
    let asking = &parts[asking.start * 3 * width..asking.end * 3 * width];
    dispatch!(cpu::level(), simd => heads::<_, HEAD>(simd, parts, width, asking, &mut out));
    out
}

#[inline(always)]
fn heads<S: Simd, const HEAD: usize>(simd: S, parts: &[f32], width: usize, asking: &[f32], out: &mut [f32]) {
    let (stride, zero) = (3 * width, f32x16::splat(simd, 0.0));
    let mut shares = vec![zero; parts.len() / stride];
    for first in (0..width).step_by(HEAD) {
        for (asking, out) in asking.chunks(LANES * stride).zip(out.chunks_mut(LANES * width)) {
            let mut queries = [[0.0; LANES]; HEAD];
            for (lane, token) in asking.chunks_exact(stride).enumerate() {
                for (query, value) in queries.iter_mut().zip(&token[first..]) {
                    query[lane] = value * (HEAD as f32).sqrt().recip();
                }
            }
            let at = [width + first, 2 * width + first];
            let means = match S::f32s::LEN {
                LANES => gather::<S, HEAD, { TILES.0 }>(simd, &queries, parts, stride, at, &mut shares),
                _ => gather::<S, HEAD, { TILES.1 }>(simd, &queries, parts, stride, at, &mut shares),
            };
            for (lane, token) in out.chunks_exact_mut(width).enumerate() {
                for (out, mean) in token[first..].iter_mut().zip(&means) {
                    *out = mean[lane];
                }
            }
        }
    }
}

/// One head's mean of the values, for each query. Its keys and its values start at the two places in each row.
#[inline(always)]
fn gather<S: Simd, const HEAD: usize, const TILE: usize>(
    simd: S,
    queries: &[[f32; LANES]; HEAD],
    parts: &[f32],
    stride: usize,
    [keys_at, values_at]: [usize; 2],
    shares: &mut [f32x16<S>],
) -> [[f32; LANES]; HEAD] {
    let (zero, last) = (f32x16::splat(simd, 0.0), shares.len() - 1);
    let mut most = f32x16::splat(simd, f32::MIN);
    for (index, shares) in shares.chunks_mut(TILE).enumerate() {
        // The last tile is filled up with the last token.
        let mut keys = [&parts[..HEAD]; TILE];
        for (row, key) in keys.iter_mut().enumerate() {
            *key = &parts[(index * TILE + row).min(last) * stride + keys_at..][..HEAD];
        }
        let mut scores = [zero; TILE];
        for (step, query) in queries.iter().enumerate() {
            let query = f32x16::from_slice(simd, query);
            for (score, key) in scores.iter_mut().zip(keys) {
                *score = query.mul_add(key[step], *score);
            }
        }
        for (share, score) in shares.iter_mut().zip(scores) {
            (*share, most) = (score, most.max(score));
        }
    }
    let mut total = zero;
    for share in shares.iter_mut() {
        *share = exp(simd, *share - most);
        total += *share;
    }
    let (mut means, scale) = ([[0.0; LANES]; HEAD], f32x16::splat(simd, 1.0) / total);
    for first in (0..HEAD).step_by(TILE) {
        // The last tile may overlap the one before it.
        let (first, mut sums) = (first.min(HEAD - TILE), [zero; TILE]);
        for (&share, token) in shares.iter().zip(parts.chunks_exact(stride)) {
            for (sum, &value) in sums.iter_mut().zip(&token[values_at + first..][..TILE]) {
                *sum = share.mul_add(value, *sum);
            }
        }
        for (mean, sum) in means[first..].iter_mut().zip(sums) {
            (sum * scale).store_slice(mean);
        }
    }
    means
}

/// A short series for the 64th part of the power, squared six times. Past 20 either way, a share is 0 or 1.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, power: f32x16<S>) -> f32x16<S> {
    let part = power.max(-20.0).min(20.0) * (1.0 / 64.0);
    let mut value = f32x16::splat(simd, 1.0 / 120.0);
    for factor in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        value = value.mul_add(part, factor);
    }
    for _ in 0..6 {
        value *= value;
    }
    value
}
