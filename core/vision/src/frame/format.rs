//! How pixels lie in memory.

use std::fmt;

use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use crate::cpu;

/// The order of a pixel's bytes in memory. Every channel has 8 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PixelFormat {
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red, as OpenCV has them.
    Bgr,
    /// Red, green, blue, alpha. A screen's alpha is ignored, because captures leave it undefined.
    Rgba,
    /// Blue, green, red, alpha.
    Bgra,
    /// Brightness alone.
    Gray,
}

/// Which row comes first in memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowOrder {
    /// The top row, as in image files.
    #[default]
    TopDown,
    /// The bottom row, as OpenGL reads back.
    BottomUp,
}

/// Rec. 601 weights of red, green and blue in 256ths. They sum to 256, so that gray stays as it is.
const LUMA: [u32; 3] = [77, 150, 29];

impl PixelFormat {
    /// Bytes in one pixel.
    #[inline]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Gray => 1,
            Self::Rgb | Self::Bgr => 3,
            Self::Rgba | Self::Bgra => 4,
        }
    }

    /// Whether a pixel's fourth byte is alpha.
    #[inline]
    pub const fn has_alpha(self) -> bool {
        self.bytes() == 4
    }

    /// Where red, green and blue lie within a pixel.
    #[inline]
    pub const fn rgb_offsets(self) -> [usize; 3] {
        match self {
            Self::Rgb | Self::Rgba => [0, 1, 2],
            Self::Bgr | Self::Bgra => [2, 1, 0],
            Self::Gray => [0, 0, 0],
        }
    }

    /// The red, green and blue of the pixel at the start of `pixel`.
    #[inline]
    pub fn rgb(self, pixel: &[u8]) -> [u8; 3] {
        self.rgb_offsets().map(|offset| pixel[offset])
    }

    /// The brightness of a colour.
    #[inline]
    pub fn luma([r, g, b]: [u8; 3]) -> u8 {
        ((LUMA[0] * u32::from(r) + LUMA[1] * u32::from(g) + LUMA[2] * u32::from(b) + 128) >> 8) as u8
    }

    /// Rewrites a row of this format as a row of `format`.
    pub fn convert_row(self, from: &[u8], format: Self, to: &mut [u8]) {
        if self == format {
            return to.copy_from_slice(from);
        }
        // Every capture that is kept goes this way. With fixed sizes it becomes byte shuffles, as fast as a copy.
        match (self, format) {
            (Self::Bgra, Self::Rgb) => return pick::<4, 2, 0>(from, to),
            (Self::Rgba, Self::Rgb) => return pick::<4, 0, 2>(from, to),
            (Self::Bgr, Self::Rgb) => return pick::<3, 2, 0>(from, to),
            (Self::Rgb, Self::Rgba) => return add_alpha(from, to),
            _ => {}
        }
        let pixels = from.chunks_exact(self.bytes()).zip(to.chunks_exact_mut(format.bytes()));
        let [red, green, blue] = format.rgb_offsets();
        for (from, to) in pixels {
            let [r, g, b] = self.rgb(from);
            if format == Self::Gray {
                to[0] = Self::luma([r, g, b]);
            } else {
                (to[red], to[green], to[blue]) = (r, g, b);
            }
            if let Some(alpha) = to.get_mut(3) {
                *alpha = from.get(3).copied().unwrap_or(u8::MAX);
            }
        }
    }
}

fn pick<const BYTES: usize, const RED: usize, const BLUE: usize>(from: &[u8], to: &mut [u8]) {
    dispatch!(cpu::level(), _simd => for (from, to) in from.as_chunks::<BYTES>().0.iter().zip(to.as_chunks_mut().0) {
        *to = [from[RED], from[1], from[BLUE]];
    });
}

fn add_alpha(from: &[u8], to: &mut [u8]) {
    dispatch!(cpu::level(), _simd => for (&[r, g, b], to) in from.as_chunks().0.iter().zip(to.as_chunks_mut().0) {
        *to = [r, g, b, u8::MAX];
    });
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rgb => "RGB",
            Self::Bgr => "BGR",
            Self::Rgba => "RGBA",
            Self::Bgra => "BGRA",
            Self::Gray => "gray",
        })
    }
}
