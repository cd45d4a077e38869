//! A few dozen pixels of a cell: enough to know a look again, and quick enough to take from every frame.

use super::grid::Grid;
use crate::shrink::Shrinker;
use crate::{Frame, Place};

/// Samples along each side. They are the middle six eighths of the cell, where little of the ground shows.
const SIDE: usize = 6;
const PARTS: usize = SIDE + 2;
/// Samples along each side of the middle half of the cell.
const INNER: usize = SIDE - 2;
/// The bytes that carry a sample.
pub const VALUES: u32 = (SIDE * SIDE * 3) as u32;
/// [Averaged](averaged) signatures within 4 levels a channel show the same sprite on the same ground, and not a bonus
/// or locked form of it.
pub const EXACT_COPY: u32 = 4 * VALUES;

/// Samples of red, green and blue, then zeros up to a whole number of vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signature([u8; 112]);

impl Signature {
    pub const BLANK: Self = Self([0; 112]);

    /// The sum of absolute differences.
    #[inline]
    pub fn distance(&self, other: &Self) -> u32 {
        differences(&self.0, &other.0)
    }

    /// The values in the middle of the cell, sorted within each channel. Neither the ground nor a shift by a fraction
    /// of a pixel changes them much.
    pub fn tones(&self) -> Tones {
        let mut tones = [[0; INNER * INNER]; 3];
        for (channel, values) in tones.iter_mut().enumerate() {
            *values = std::array::from_fn(|at| self.0[((at / INNER + 1) * SIDE + at % INNER + 1) * 3 + channel]);
            values.sort_unstable();
        }
        Tones(tones)
    }

    /// Two signatures are at least as far apart as their totals are.
    #[inline]
    pub fn total(&self) -> u32 {
        self.distance(&Self::BLANK)
    }
}

/// See [`Signature::tones`].
#[derive(Debug, Clone, Copy)]
pub struct Tones([[u8; INNER * INNER]; 3]);

impl Tones {
    /// The mean absolute difference, in levels.
    pub fn distance(&self, other: &Self) -> f32 {
        let (a, b) = (self.0.as_flattened(), other.0.as_flattened());
        differences(a, b) as f32 / a.len() as f32
    }
}

#[inline]
fn differences(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

/// Takes single pixels from each cell of a grid, at places that are worked out once.
#[derive(Debug, Default)]
pub struct Sampler {
    xs: Vec<[usize; SIDE]>,
    ys: Vec<[usize; SIDE]>,
}

impl Sampler {
    pub fn new(frame: &Frame<'_>, grid: &Grid) -> Self {
        let along = |start: f32, pitch: f32, count: usize, limit: usize| {
            // Offsets are the same whole pixels in every cell, so that twins are sampled alike.
            let offset = |sample: usize| (((sample as f32 + 1.5) / PARTS as f32 - 0.5) * pitch).round();
            let samples = |cell: usize| {
                std::array::from_fn(|sample| {
                    (((start + cell as f32 * pitch).floor() + offset(sample)) as usize).min(limit - 1)
                })
            };
            (0..count).map(samples).collect()
        };
        let lattice = grid.lattice;
        Self {
            xs: along(lattice.x0, lattice.dx, grid.cols, frame.width()),
            ys: along(lattice.y0, lattice.dy, grid.rows, frame.height()),
        }
    }

    /// Fills `signatures`, row after row, from a frame of the size that this was made for.
    pub fn sample(&self, frame: &Frame<'_>, signatures: &mut Vec<Signature>) {
        signatures.resize(self.xs.len() * self.ys.len(), Signature::BLANK);
        let (depth, [red, green, blue]) = (frame.format().bytes(), frame.format().rgb_offsets());
        for (ys, signatures) in self.ys.iter().zip(signatures.chunks_exact_mut(self.xs.len())) {
            for (line, &y) in ys.iter().enumerate() {
                let row = frame.row(y);
                for (xs, signature) in self.xs.iter().zip(signatures.iter_mut()) {
                    for (to, x) in signature.0[line * SIDE * 3..].as_chunks_mut().0.iter_mut().zip(xs) {
                        *to = [row[x * depth + red], row[x * depth + green], row[x * depth + blue]];
                    }
                }
            }
        }
    }
}

/// Signatures of means in place of single pixels. They take longer, but compare across sizes and slight shifts.
pub fn averaged(frame: &Frame<'_>, grid: &Grid) -> Vec<Signature> {
    let mut shrinker = Shrinker::new();
    let small = shrinker.shrink_window(frame, grid.window(), grid.cols * PARTS, grid.rows * PARTS);
    let cell = |place: Place| {
        let mut signature = Signature::BLANK;
        for (line, to) in signature.0.as_chunks_mut::<{ SIDE * 3 }>().0.iter_mut().enumerate() {
            to.copy_from_slice(&small.row(place.row * PARTS + 1 + line)[(place.col * PARTS + 1) * 3..][..SIDE * 3]);
        }
        signature
    };
    grid.places().map(cell).collect()
}
