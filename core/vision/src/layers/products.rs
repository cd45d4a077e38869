//! Multiplying bytes and adding them up in fours, which each family of processors does in its own way.

use std::arch::x86_64::{
    _mm256_abs_epi8, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_sign_epi8, _mm512_dpbusd_epi32, _mm512_set1_epi32,
};

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, i32x8, i32x16, kernel, u32x8, u32x16};

/// Every implementation gives the same sums.
pub trait Products: Simd {
    /// The byte that stands for an input of zero. Inputs reach 127 to either side.
    const ZERO: f32;

    /// Adds the products of the four `inputs` with each lane's four signed `weights`.
    fn add_products(self, totals: i32x16<Self>, inputs: u32, weights: &[u32; 16]) -> i32x16<Self>;
}

impl Products for Avx512 {
    const ZERO: f32 = 128.0;

    #[inline(always)]
    fn add_products(self, totals: i32x16<Self>, inputs: u32, weights: &[u32; 16]) -> i32x16<Self> {
        in_one_step(self, totals, inputs, u32x16::from_slice(self, weights))
    }
}

impl Products for Avx2 {
    const ZERO: f32 = 0.0;

    #[inline(always)]
    fn add_products(self, totals: i32x16<Self>, inputs: u32, weights: &[u32; 16]) -> i32x16<Self> {
        let (totals, weights) = (totals.split(), u32x16::from_slice(self, weights).split());
        in_pairs(self, totals.0, inputs, weights.0).combine(in_pairs(self, totals.1, inputs, weights.1))
    }
}

kernel!(
    #[inline]
    fn in_one_step(simd: Avx512, totals: i32x16<Avx512>, inputs: u32, weights: u32x16<Avx512>) -> i32x16<Avx512> {
        _mm512_dpbusd_epi32(totals.into(), _mm512_set1_epi32(inputs.cast_signed()), weights.into()).simd_into(simd)
    }
);

kernel!(
    /// The instruction wants one side unsigned, and a pair's sum in 16 bits. Moving each weight's sign to its input
    /// gives both.
    #[inline]
    fn in_pairs(simd: Avx2, totals: i32x8<Avx2>, inputs: u32, weights: u32x8<Avx2>) -> i32x8<Avx2> {
        let signed = _mm256_sign_epi8(_mm256_set1_epi32(inputs.cast_signed()), weights.into());
        let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights.into()), signed);
        _mm256_add_epi32(totals.into(), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))).simd_into(simd)
    }
);
