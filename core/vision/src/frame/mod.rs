//! Borrowed pixels, as a game or a capture hands them over, and their owned twin.

mod format;
mod image;

use std::fmt;

pub use self::format::{PixelFormat, RowOrder};
pub use self::image::Image;
use crate::{Error, Rect, Result, threads};

/// The largest picture that is accepted: three times an 8K screen.
pub const MAX_PIXELS: usize = 100_000_000;
/// The fewest pixels for which one pass over them pays for waking a thread.
pub(crate) const MIN_SHARED: usize = 1_600_000;
/// Rows in one thread's piece of a conversion, which stays in its cache.
const BAND: usize = 32;

/// Refuses a size that is empty or past [`MAX_PIXELS`]. Call it before allocating for a picture.
pub fn check_size(width: usize, height: usize) -> Result<()> {
    match width.saturating_mul(height) {
        0 => Err(Error::BadFrame(format!("a {width}x{height} picture has no pixels"))),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooLarge { width, height }),
    }
}

/// A view of someone else's pixels. It is never empty, and all of its rows lie inside its buffer.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    bytes: &'a [u8],
    width: usize,
    height: usize,
    stride: usize,
    format: PixelFormat,
    order: RowOrder,
}

impl<'a> Frame<'a> {
    /// A view of rows that start `stride` bytes apart. The last row in memory need not be padded to the stride.
    pub fn new(
        bytes: &'a [u8],
        width: usize,
        height: usize,
        stride: usize,
        format: PixelFormat,
        order: RowOrder,
    ) -> Result<Self> {
        check_size(width, height)?;
        let row = width * format.bytes();
        if stride < row {
            let cause = format!("the stride is {stride} bytes, but a row of {width} {format} pixels takes {row}");
            return Err(Error::BadFrame(cause));
        }
        let needed = stride.saturating_mul(height - 1).saturating_add(row);
        let bytes = bytes.get(..needed).ok_or_else(|| {
            let given = bytes.len();
            Error::BadFrame(format!(
                "{width}x{height} {format} pixels with stride {stride} take {needed} bytes, but there are {given}"
            ))
        })?;
        Ok(Self { bytes, width, height, stride, format, order })
    }

    /// A view of top-down rows with no padding.
    pub fn packed(bytes: &'a [u8], width: usize, height: usize, format: PixelFormat) -> Result<Self> {
        Self::new(bytes, width, height, width.saturating_mul(format.bytes()), format, RowOrder::TopDown)
    }

    /// Pixels in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// Bytes from one row in memory to the next.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// How a pixel is laid out.
    #[inline]
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// Which row comes first in memory.
    #[inline]
    pub fn order(&self) -> RowOrder {
        self.order
    }

    /// The buffer, from the first pixel in memory to the last.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The box that covers the whole frame.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Row `y`, counted from the top, without padding.
    ///
    /// # Panics
    /// If `y` is not a row of the frame.
    #[inline]
    pub fn row(&self, y: usize) -> &'a [u8] {
        assert!(y < self.height, "row {y} is outside the frame");
        let stored = match self.order {
            RowOrder::TopDown => y,
            RowOrder::BottomUp => self.height - 1 - y,
        };
        &self.bytes[stored * self.stride..][..self.width * self.format.bytes()]
    }

    /// Every row, from the top.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> + ExactSizeIterator + use<'a> {
        let frame = *self;
        (0..self.height).map(move |y| frame.row(y))
    }

    /// The red, green and blue of one pixel.
    ///
    /// # Panics
    /// If the pixel is outside the frame.
    #[inline]
    pub fn rgb(&self, x: usize, y: usize) -> [u8; 3] {
        self.format.rgb(&self.row(y)[x * self.format.bytes()..])
    }

    /// A view of the pixels in `rect`, which must lie wholly inside the frame. Nothing is copied.
    pub fn crop(&self, rect: Rect) -> Result<Self> {
        if rect.intersect(self.bounds()) != Some(rect) {
            return Err(Error::OutsideFrame { rect, width: self.width, height: self.height });
        }
        let first_row = match self.order {
            RowOrder::TopDown => rect.y,
            RowOrder::BottomUp => self.height - rect.bottom(),
        };
        let bytes = &self.bytes[first_row * self.stride + rect.x * self.format.bytes()..];
        Self::new(bytes, rect.width, rect.height, self.stride, self.format, self.order)
    }

    /// An owned copy in the same pixel format.
    pub fn to_image(&self) -> Image {
        // It stays on the caller's thread, which may be a game's, and writes each byte once.
        let mut bytes = Vec::with_capacity(self.bounds().area() * self.format.bytes());
        self.rows().for_each(|row| bytes.extend_from_slice(row));
        Image { bytes, width: self.width, height: self.height, format: self.format }
    }

    /// An owned copy in `format`. Alpha is kept where both formats have it, and is otherwise dropped or opaque.
    pub fn convert(&self, format: PixelFormat) -> Image {
        if format == self.format {
            return self.to_image();
        }
        let band = if self.bounds().area() < MIN_SHARED { self.height } else { BAND };
        let (row, mut bytes) = (self.width * format.bytes(), Vec::new());
        threads::extend(&mut bytes, self.height * row, band * row, |index, rows| {
            for (y, to) in (index * band..).zip(rows.chunks_exact_mut(row)) {
                self.format.convert_row(self.row(y), format, to);
            }
        });
        Image { bytes, width: self.width, height: self.height, format }
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}x{} {}, stride {}, {:?})", self.width, self.height, self.format, self.stride, self.order)
    }
}
