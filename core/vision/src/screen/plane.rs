//! A small picture of brightness alone.

use fearless_simd::dispatch;

use crate::shrink::{Shrinker, Window};
use crate::{Frame, PixelFormat, Rect, cpu};

/// Top-down rows of brightness with no padding.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd)]
pub(super) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

impl Plane {
    /// The brightness of what a [`Shrinker`] made.
    pub fn of(small: &Frame<'_>) -> Self {
        let mut values = vec![0; small.width() * small.height()];
        let (pixels, _) = small.bytes().as_chunks::<3>();
        dispatch!(cpu::level(), _ => for (value, &rgb) in values.iter_mut().zip(pixels) {
            *value = PixelFormat::luma(rgb);
        });
        Self { width: small.width(), height: small.height(), values }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::packed(&self.values, self.width, self.height, PixelFormat::Gray).expect("a plane is never empty")
    }

    /// The `window` of this plane at `width` by `height`.
    pub fn resampled(&self, window: Window, width: usize, height: usize) -> Self {
        Self::of(&Shrinker::new().shrink_window(&self.frame(), window, width, height))
    }
}

/// The size with the shape of `frame` that holds about `area` pixels, with each side at least `least`.
pub(super) fn size_for(frame: &Frame<'_>, area: usize, least: usize) -> (usize, usize) {
    let scale = (area as f64 / frame.bounds().area() as f64).sqrt();
    let side = |pixels: usize| ((pixels as f64 * scale).round() as usize).clamp(least, area / least);
    (side(frame.width()), side(frame.height()))
}
