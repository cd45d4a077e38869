//! The vector loads that the kernels share.

use fearless_simd::{f32x16, prelude::*};

/// Floats in one vector. Every float plane is padded to a multiple of it.
pub const LANES: usize = 16;

/// The 16 bytes from `at` on as floats.
#[inline(always)]
pub fn widen<S: Simd>(simd: S, bytes: &[u8], at: usize) -> f32x16<S> {
    let (low, high) = fearless_simd::u8x16::from_slice(simd, &bytes[at..at + LANES]).widen();
    let (low, high) = low.combine(high).widen();
    low.combine(high).cast_signed().to_float()
}

/// The 16 floats from `at` on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + LANES])
}

/// A vector of zeros.
#[inline(always)]
pub fn zero<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::splat(simd, 0.0)
}
