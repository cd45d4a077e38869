//! Owned pixels.

use std::fmt;

use super::{Frame, PixelFormat, RowOrder, check_size};
use crate::{Error, Result};

/// A picture that owns its pixels: top-down rows with no padding, never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) bytes: Vec<u8>,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) format: PixelFormat,
}

impl Image {
    /// Takes over `bytes`, which must hold exactly the picture.
    pub fn new(bytes: Vec<u8>, width: usize, height: usize, format: PixelFormat) -> Result<Self> {
        check_size(width, height)?;
        let (needed, given) = (width * height * format.bytes(), bytes.len());
        if needed != given {
            let cause = format!("{width}x{height} {format} pixels take {needed} bytes, but there are {given}");
            return Err(Error::BadFrame(cause));
        }
        Ok(Self { bytes, width, height, format })
    }

    /// A picture whose every byte is zero.
    pub fn blank(width: usize, height: usize, format: PixelFormat) -> Result<Self> {
        check_size(width, height)?;
        Ok(Self { bytes: vec![0; width * height * format.bytes()], width, height, format })
    }

    /// A view of the pixels.
    #[inline]
    pub fn frame(&self) -> Frame<'_> {
        let &Self { width, height, format, .. } = self;
        Frame { bytes: &self.bytes, width, height, stride: width * format.bytes(), format, order: RowOrder::TopDown }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// How a pixel is laid out.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// The pixels.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The pixels, to draw on.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    /// Gives the buffer back.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{} {})", self.width, self.height, self.format)
    }
}
