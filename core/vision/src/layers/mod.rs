//! The layers that the pretrained models run on here: the text recogniser, and DINOv2.

mod attention;
mod dense;
#[cfg(target_arch = "x86_64")]
mod int8;
mod norm;
#[cfg(target_arch = "x86_64")]
mod products;

pub use self::attention::{attend, exp};
pub use self::dense::{Dense, Then, load};
pub use self::norm::Norm;

/// Numbers in one vector.
pub const LANES: usize = 16;

/// One vector's worth, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; LANES]);

/// Rows rounded to 8 bits, four values to a word, each with the step and the least value of its own scale.
#[derive(Debug, Default)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Rounded {
    words: Vec<u32>,
    scales: Vec<(f32, f32)>,
}

/// How many bytes this processor multiplies in one step of a [`Dense`] layer. With none, it has no 8-bit layers.
pub fn bytes_a_step() -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(multiplier) = int8::Multiplier::of(crate::cpu::level()) {
        return if matches!(multiplier, int8::Multiplier::Wide(_)) { 64 } else { 32 };
    }
    0
}
