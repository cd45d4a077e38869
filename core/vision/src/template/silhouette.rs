//! Templates of one flat colour. They have no structure to correlate, so what is found is their outline: a patch of
//! that colour and shape, on something else.

use super::sample::{LUMA, Pose};
use crate::{Frame, Image, PixelFormat, Result};

/// Likeness falls by this much for each byte of difference, and so reaches zero at a quarter of the range.
pub const SLOPE: u8 = 4;
/// A wide surround is this share of the short side wide, and at least `MIN_RING` pixels.
const RING_SHARE: f32 = 0.18;
const MIN_RING: usize = 2;

/// What the shape is drawn in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ink {
    Rgb([u8; 3]),
    /// Anything lighter than its surround.
    Light,
    /// Anything darker than its surround.
    Dark,
}

impl Ink {
    #[inline]
    fn likeness(self, [r, g, b]: [u8; 3]) -> u8 {
        let luma = || (LUMA[0] * f32::from(r) + LUMA[1] * f32::from(g) + LUMA[2] * f32::from(b) + 0.5) as u8;
        match self {
            Self::Rgb(ink) => {
                255 - r.abs_diff(ink[0]).max(g.abs_diff(ink[1])).max(b.abs_diff(ink[2])).saturating_mul(SLOPE)
            }
            Self::Light => luma(),
            Self::Dark => 255 - luma(),
        }
    }

    /// How like the ink each pixel is, inside a border of none, so that a patch at the frame's edge has an outline.
    pub fn map(self, frame: &Frame, border: usize) -> Result<Image> {
        let width = frame.width() + 2 * border;
        let mut map = Image::blank(width, frame.height() + 2 * border, PixelFormat::Gray)?;
        let format = frame.format();
        for (from, to) in frame.rows().zip(map.bytes_mut().chunks_exact_mut(width).skip(border)) {
            for (pixel, to) in from.chunks_exact(format.bytes()).zip(&mut to[border..]) {
                *to = self.likeness(format.rgb(pixel));
            }
        }
        Ok(map)
    }
}

/// How much around a shape must be unlike its ink.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surround {
    Wide,
    /// The gap between a tile and the next of its colour.
    Thin,
}

impl Surround {
    /// Its width around `picture`, in pixels.
    pub fn ring(self, picture: &Frame) -> usize {
        match self {
            Self::Wide => ((picture.width().min(picture.height()) as f32 * RING_SHARE) as usize).max(MIN_RING),
            Self::Thin => MIN_RING,
        }
    }
}

/// The alpha of `picture` as an opaque white shape on a black surround, and `whole` moved to suit.
pub fn outline(picture: &Frame, whole: Pose, surround: Surround) -> Result<(Image, Pose)> {
    let ring = surround.ring(picture);
    let width = picture.width() + 2 * ring;
    let mut shape = Image::blank(width, picture.height() + 2 * ring, PixelFormat::Rgba)?;
    let pixels = shape.bytes_mut().as_chunks_mut::<4>().0;
    pixels.fill([0, 0, 0, 255]);
    for (from, to) in picture.rows().zip(pixels.chunks_exact_mut(width).skip(ring)) {
        for (pixel, to) in from.as_chunks::<4>().0.iter().zip(&mut to[ring..]) {
            to[..3].fill(pixel[3]);
        }
    }
    Ok((shape, Pose { x: whole.x + ring as f32, y: whole.y + ring as f32, ..whole }))
}
