//! Where two frames differ by more than compression and rescaling explain.

use fearless_simd::dispatch;

use super::grid::Grid;
use super::plane::{Plane, size_for};
use crate::shrink::Shrinker;
use crate::{Frame, PixelFormat, Rect, cpu};

/// The side of a cell, in pixels of a sample.
const CELL: usize = 4;
/// The most cells in which two frames are compared: 12 pixels a side at 1080p.
const MOST_CELLS: usize = 160 * 90;
/// The fewest frame pixels in a cell. A sample is then at most half size, which averages the ringing of JPEG away.
const LEAST_CELL_AREA: usize = (2 * CELL) * (2 * CELL);
/// The most that noise moves the brightness of one pixel of a sample. JPEG at quality 70 reaches about 25.
const PIXEL_NOISE: u8 = 40;
/// The most that noise moves a cell's mean brightness.
const BRIGHTNESS_NOISE: u8 = 8;
/// The most that noise moves a channel of a cell's mean colour. Codecs keep colour far less well than brightness.
const COLOUR_NOISE: u8 = 48;
/// Changed cells this far apart are one region, so that a line of text is not a region for each word.
const JOINED: usize = 2;

/// A frame reduced for finding changes.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    luma: Plane,
    /// The mean colour of each cell.
    tints: Vec<[u8; 3]>,
}

/// Makes samples, and keeps the buffers for it.
#[derive(Debug, Clone, Default)]
pub(super) struct Sampler {
    pixels: Shrinker,
    cells: Shrinker,
}

impl Sampler {
    /// `frame` on a grid of `columns` by `rows` cells.
    pub fn sample(&mut self, frame: &Frame<'_>, (columns, rows): (usize, usize)) -> Sample {
        let small = self.pixels.shrink(frame, columns * CELL, rows * CELL);
        Sample {
            luma: Plane::of(&small),
            tints: self.cells.shrink(&small, columns, rows).bytes().as_chunks().0.to_vec(),
        }
    }
}

/// The columns and rows of a grid over `frame` with about `most` cells, or fewer where the frame is small.
pub(super) fn grid_size(frame: &Frame<'_>, most: usize) -> (usize, usize) {
    size_for(frame, (frame.bounds().area() / LEAST_CELL_AREA).clamp(1, most), 1)
}

impl Sample {
    pub fn luma(&self) -> &Plane {
        &self.luma
    }

    pub fn tints(&self) -> &[[u8; 3]] {
        &self.tints
    }

    /// The cells in which `other`, a sample on the same grid, differs.
    pub fn changes(&self, other: &Self) -> Grid {
        let (columns, rows) = (self.luma.width / CELL, self.luma.height / CELL);
        let mut cells = Vec::with_capacity(columns * rows);
        let mut peaks = vec![0; self.luma.width];
        dispatch!(cpu::level(), _ => for row in 0..rows {
            peaks.fill(0);
            for y in row * CELL..(row + 1) * CELL {
                for ((peak, a), b) in peaks.iter_mut().zip(self.luma.row(y)).zip(other.luma.row(y)) {
                    *peak = a.abs_diff(*b).max(*peak);
                }
            }
            let tints = self.tints[row * columns..].iter().zip(&other.tints[row * columns..]);
            cells.extend(peaks.as_chunks::<CELL>().0.iter().zip(tints).map(|(peaks, (&a, &b))| {
                peaks.iter().fold(0, |most, &peak| peak.max(most)) > PIXEL_NOISE
                    || PixelFormat::luma(a).abs_diff(PixelFormat::luma(b)) > BRIGHTNESS_NOISE
                    || colour_gap(a, b) > COLOUR_NOISE
            }));
        });
        Grid { columns, rows, cells }
    }

    /// Takes over the `changed` cells of `newer`. The rest stay, so that a slow drift adds up until it shows.
    pub fn adopt(&mut self, newer: &Self, changed: &Grid) {
        for index in (0..changed.cells.len()).filter(|&index| changed.cells[index]) {
            self.tints[index] = newer.tints[index];
            let (x, y) = (index % changed.columns * CELL, index / changed.columns * CELL);
            for at in (y..y + CELL).map(|y| y * newer.luma.width + x) {
                self.luma.values[at..at + CELL].copy_from_slice(&newer.luma.values[at..at + CELL]);
            }
        }
    }
}

/// Follows frames, and says where each differs from what came before.
#[derive(Debug, Clone, Default)]
pub(crate) struct Changes {
    sampler: Sampler,
    known: Option<(Rect, Sample)>,
}

impl Changes {
    /// The boxes that changed. All of the first frame has, and all of one with a new size.
    pub fn next(&mut self, frame: &Frame<'_>) -> Vec<Rect> {
        let sample = self.sampler.sample(frame, grid_size(frame, MOST_CELLS));
        match &mut self.known {
            Some((bounds, known)) if *bounds == frame.bounds() => {
                let changed = known.changes(&sample);
                known.adopt(&sample, &changed);
                changed.boxes(JOINED, frame.bounds())
            }
            known => vec![known.insert((frame.bounds(), sample)).0],
        }
    }
}

/// The largest difference in any channel.
#[inline(always)]
pub(super) fn colour_gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The boxes in `after` that differ from `before`, largest first.
///
/// Where the sizes differ, `before` is stretched to fit.
pub fn changed_regions(before: &Frame<'_>, after: &Frame<'_>) -> Vec<Rect> {
    let smaller = if before.bounds().area() < after.bounds().area() { before } else { after };
    let (size, mut sampler) = (grid_size(smaller, MOST_CELLS), Sampler::default());
    sampler.sample(before, size).changes(&sampler.sample(after, size)).boxes(JOINED, after.bounds())
}
