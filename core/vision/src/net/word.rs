//! The arithmetic of the kernel: 32 bits of input times 32 bits of weight, in each lane of a vector.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

/// Values in a vector.
pub const LANES: usize = 16;

/// x86 multiplies and adds a pair of 16-bit numbers in the time of one float. NEON would take twice as long.
#[cfg(target_arch = "x86_64")]
pub type Native = i32;
#[cfg(not(target_arch = "x86_64"))]
pub type Native = f32;

/// One or more neighbouring inputs, or their weights for one output. A sum of products has the same type.
pub trait Word: Copy + Default + Send + Sync {
    /// How many values a word holds.
    const VALUES: usize;
    /// What an input of 1 is stored as.
    const UNIT: f32;
    type Vector<S: Simd>: Copy;

    /// The word for [`Self::VALUES`] inputs.
    fn of_inputs(values: &[f32]) -> Self;
    /// The word for the weights that `weight` gives, by their place in it.
    fn of_weights(weight: impl Fn(usize) -> i8) -> Self;
    fn load<S: Simd>(simd: S, words: &[Self; LANES]) -> Self::Vector<S>;
    fn add_product<S: Simd>(self, simd: S, weights: Self::Vector<S>, sum: Self::Vector<S>) -> Self::Vector<S>;
    fn to_floats<S: Simd>(sum: Self::Vector<S>) -> f32x16<S>;
}

impl Word for f32 {
    const VALUES: usize = 1;
    const UNIT: f32 = 1.0;
    type Vector<S: Simd> = f32x16<S>;

    #[inline(always)]
    fn of_inputs(values: &[f32]) -> Self {
        values[0]
    }

    fn of_weights(weight: impl Fn(usize) -> i8) -> Self {
        weight(0).into()
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, words: &[Self; LANES]) -> f32x16<S> {
        f32x16::from_slice(simd, words)
    }

    #[inline(always)]
    fn add_product<S: Simd>(self, simd: S, weights: f32x16<S>, sum: f32x16<S>) -> f32x16<S> {
        weights.mul_add(f32x16::splat(simd, self), sum)
    }

    #[inline(always)]
    fn to_floats<S: Simd>(sum: f32x16<S>) -> f32x16<S> {
        sum
    }
}

/// Two 16-bit numbers in fixed point. The scale is the same everywhere, so neither the number of threads nor the
/// window that is computed changes a result.
impl Word for i32 {
    const VALUES: usize = 2;
    /// Pixels stay exact, and values reach 128, which is several times what the built-in networks make.
    const UNIT: f32 = 255.0;
    type Vector<S: Simd> = i32x16<S>;

    #[inline(always)]
    fn of_inputs(values: &[f32]) -> Self {
        /// Adding this to a small number leaves it, rounded, in the lowest bits. A cast would not be vectorised.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let fixed = |value: f32| {
            let whole = (value * Self::UNIT + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed();
            whole.clamp(i16::MIN.into(), i16::MAX.into())
        };
        pair(fixed(values[0]), fixed(values[1]))
    }

    fn of_weights(weight: impl Fn(usize) -> i8) -> Self {
        pair(weight(0).into(), weight(1).into())
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, words: &[Self; LANES]) -> i32x16<S> {
        i32x16::from_slice(simd, words)
    }

    #[inline(always)]
    fn add_product<S: Simd>(self, simd: S, weights: i32x16<S>, sum: i32x16<S>) -> i32x16<S> {
        let (inputs, weights): (i16x32<S>, i16x32<S>) = (i32x16::splat(simd, self).bitcast(), weights.bitcast());
        sum + inputs.pairwise_dot_product(weights)
    }

    #[inline(always)]
    fn to_floats<S: Simd>(sum: i32x16<S>) -> f32x16<S> {
        sum.to_float()
    }
}

#[inline(always)]
fn pair(low: i32, high: i32) -> i32 {
    (low & 0xFFFF) | (high << 16)
}
