//! What flows between layers.

use crate::layers::{LANES, Lanes, Rounded};

/// Rows of pixels of channels, starting on a cache line.
#[derive(Debug, Default)]
pub struct Map {
    pub rows: usize,
    pub cols: usize,
    pub channels: usize,
    buffer: Vec<f32>,
    start: usize,
}

impl Map {
    /// Takes a new shape, and gives its values for the caller to fill.
    pub fn reshape(&mut self, rows: usize, cols: usize, channels: usize) -> &mut [f32] {
        (self.rows, self.cols, self.channels) = (rows, cols, channels);
        let needed = rows * cols * channels + LANES;
        if self.buffer.len() < needed {
            self.buffer = vec![0.0; needed];
            self.start = self.buffer.as_ptr().align_offset(align_of::<Lanes<f32>>()).min(LANES);
        }
        self.values_mut()
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &self.buffer[self.start..][..self.rows * self.cols * self.channels]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.start..][..self.rows * self.cols * self.channels]
    }

    /// `None` outside the map.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Option<&[f32]> {
        let length = self.cols * self.channels;
        (row < self.rows).then(|| &self.values()[row * length..][..length])
    }
}

/// The buffers of one pass.
#[derive(Debug, Default)]
pub struct Scratch {
    pub maps: [Map; 3],
    pub patches: Map,
    pub rounded: Rounded,
}
