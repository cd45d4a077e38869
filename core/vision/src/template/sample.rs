//! Resamples a box of a picture, at any fraction of a pixel, into a small grid of floats.
//!
//! The template and the frame go through the same filter, which is what makes them comparable across resolutions.

use fearless_simd::{dispatch, f32x4, prelude::*};

use super::lanes::{LANES, load, widen, zero};
use crate::{Frame, Rect, cpu};

/// The bell's radius in cells. It blurs by 0.6 of a cell, enough to hide how each side was interpolated.
const BELL_RADIUS: f32 = 1.6;
/// Rec. 601, as JPEG and video have it, so that their coarse chroma does not leak into our luma.
pub const LUMA: [f32; 3] = [0.299, 0.587, 0.114];

/// A box in fractions of a pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// The middle.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Pose {
    /// The box that covers `frame`.
    pub fn covering(frame: &Frame) -> Self {
        let (width, height) = (frame.width() as f32, frame.height() as f32);
        Self { x: width / 2.0, y: height / 2.0, width, height }
    }

    /// The nearest box of whole pixels, less what lies above or left of the frame.
    pub fn rect(self) -> Rect {
        let run = |middle: f32, length: f32| {
            let start = (middle - length / 2.0).round();
            (start as usize, (length.round().max(1.0) + start.min(0.0)) as usize)
        };
        let ((x, width), (y, height)) = (run(self.x, self.width), run(self.y, self.height));
        Rect::new(x, y, width, height)
    }

    /// How many pixels it holds.
    pub fn area(self) -> f32 {
        self.width * self.height
    }

    /// How many pixels both boxes hold.
    pub fn shared(self, other: Self) -> f32 {
        let run = |apart: f32, a: f32, b: f32| ((a + b) / 2.0 - apart.abs()).clamp(0.0, a.min(b));
        run(self.x - other.x, self.width, other.width) * run(self.y - other.y, self.height, other.height)
    }
}

/// How the pixels around a cell are weighed.
#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    /// The plain mean of the cell, as the pyramid has it.
    Box,
    /// A smooth bell that overlaps the neighbouring cells.
    Bell,
}

/// Luma, `(blue - luma) / 2`, `(red - luma) / 2` and the fourth byte, each padded with zeros to whole vectors.
pub type Planes = [Vec<f32>; 4];

/// The pixels that each cell along one axis draws on. All cells have as many taps.
#[derive(Default)]
struct Taps {
    firsts: Vec<usize>,
    weights: Vec<f32>,
    count: usize,
    stride: usize,
}

impl Taps {
    /// Pixels outside the box get no weight: they are not part of the template, so they must not count in the frame.
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, middle: f32, length: f32, cells: usize, limit: usize, filter: Filter) {
        let (start, step) = (middle - length / 2.0, length / cells as f32);
        // A pixel is a box of its own, whose blur the bell must not add again.
        let radius = match filter {
            Filter::Box => step / 2.0 + 0.5,
            Filter::Bell => ((BELL_RADIUS * step).powi(2) - 7.0 / 12.0).max(1.0).sqrt(),
        };
        self.count = ((2.0 * radius).ceil() as usize).min(limit);
        self.stride = self.count.next_multiple_of(LANES);
        self.firsts.clear();
        self.weights.resize(cells * self.stride, 0.0);
        let ramp = fearless_simd::f32x16::from_fn(simd, |lane| lane as f32);
        for (cell, weights) in self.weights.chunks_exact_mut(self.stride).enumerate() {
            let centre = (start + (cell as f32 + 0.5) * step).clamp(0.0, limit as f32);
            let first = ((centre - radius + 0.5) as usize).min(limit - self.count);
            self.firsts.push(first);
            let mut sum = zero(simd);
            for at in (0..self.stride).step_by(LANES) {
                let pixel = ramp + ((first + at) as f32 + 0.5);
                let inside = ((pixel - middle).abs() * -1.0 + (length / 2.0 + 0.5)).max(1e-4).min(1.0);
                let distance = (pixel - centre).abs();
                let weight = match filter {
                    Filter::Box => (distance * -1.0 + radius).max(0.0).min(step.min(1.0)),
                    Filter::Bell => {
                        let falling = (distance * distance * (-1.0 / (radius * radius)) + 1.0).max(0.0);
                        falling * falling
                    }
                };
                let weight = weight * inside * (ramp * -1.0 + (self.count - at) as f32).max(0.0).min(1.0);
                weight.store_slice(&mut weights[at..at + LANES]);
                sum += weight;
            }
            let share = 1.0 / sum.reduce_sum().max(1e-12);
            for at in (0..self.stride).step_by(LANES) {
                (load(simd, weights, at) * share).store_slice(&mut weights[at..at + LANES]);
            }
        }
    }

    #[inline(always)]
    fn of(&self, cell: usize) -> &[f32] {
        &self.weights[cell * self.stride..][..self.count]
    }
}

/// Rows of cells that are summed across side by side, to fill a vector with whole pixels.
const ROWS_AT_ONCE: usize = 4;

/// Keeps its buffers from one sample to the next.
#[derive(Default)]
pub struct Sampler {
    across: Taps,
    down: Taps,
    padded: Vec<u8>,
    lines: Vec<f32>,
    cells: Vec<[f32; 4]>,
    pub planes: Planes,
}

impl Sampler {
    /// Fills `planes` with the `cols` by `rows` cells of `pose`.
    pub fn sample(&mut self, frame: &Frame, pose: Pose, (cols, rows): (usize, usize), filter: Filter) {
        dispatch!(cpu::level(), simd => {
            self.across.place(simd, pose.x, pose.width, cols, frame.width(), filter);
            self.down.place(simd, pose.y, pose.height, rows, frame.height(), filter);
            self.filter(simd, frame, cols, rows);
            self.separate(simd, frame, cols * rows);
        });
    }

    #[inline(always)]
    fn filter<S: Simd>(&mut self, simd: S, frame: &Frame, cols: usize, rows: usize) {
        let bytes = frame.format().bytes();
        let left = self.across.firsts[0];
        let span = (self.across.firsts[cols - 1] + self.across.count - left) * bytes;
        let pitch = (span + 4).next_multiple_of(2 * LANES);
        self.lines.resize(ROWS_AT_ONCE * pitch, 0.0);
        self.cells.resize(cols * (rows + ROWS_AT_ONCE) + LANES, [0.0; 4]);
        let top = self.down.firsts[0];
        let bottom = self.down.firsts[rows - 1] + self.down.count;
        let mut sources: Vec<&[u8]> = (top..bottom).map(|y| &frame.row(y)[left * bytes..]).collect();
        if sources[0].len() < pitch {
            // At the frame's right edge, whole vectors would reach past the rows.
            self.padded.resize(sources.len() * pitch, 0);
            for (source, copy) in sources.iter_mut().zip(self.padded.chunks_exact_mut(pitch)) {
                copy[..span].copy_from_slice(&source[..span]);
                *source = copy;
            }
        }
        for first_row in (0..rows).step_by(ROWS_AT_ONCE) {
            for (row, line) in (first_row..rows).zip(self.lines.chunks_exact_mut(pitch)) {
                let sources = &sources[self.down.firsts[row] - top..];
                for (at, to) in (0..span).step_by(2 * LANES).zip(line.chunks_exact_mut(2 * LANES)) {
                    let (mut low, mut high) = (zero(simd), zero(simd));
                    for (source, &weight) in sources.iter().zip(self.down.of(row)) {
                        low = widen(simd, source, at).mul_add(weight, low);
                        high = widen(simd, source, at + LANES).mul_add(weight, high);
                    }
                    low.store_slice(&mut to[..LANES]);
                    high.store_slice(&mut to[LANES..]);
                }
            }
            let lines: [&[f32]; ROWS_AT_ONCE] = std::array::from_fn(|row| &self.lines[row * pitch..][..pitch]);
            for col in 0..cols {
                let mut sums = [f32x4::splat(simd, 0.0); ROWS_AT_ONCE];
                let mut at = (self.across.firsts[col] - left) * bytes;
                for &weight in self.across.of(col) {
                    for (sum, line) in sums.iter_mut().zip(lines) {
                        *sum = f32x4::from_slice(simd, &line[at..at + 4]).mul_add(weight, *sum);
                    }
                    at += bytes;
                }
                for (row, sum) in sums.into_iter().enumerate() {
                    self.cells[(first_row + row) * cols + col] = sum.to_array();
                }
            }
        }
    }

    #[inline(always)]
    fn separate<S: Simd>(&mut self, simd: S, frame: &Frame, count: usize) {
        let padded = count.next_multiple_of(LANES);
        self.cells[count..padded].fill([0.0; 4]);
        self.planes.iter_mut().for_each(|plane| plane.resize(padded, 0.0));
        let [red, green, blue] = frame.format().rgb_offsets();
        let cells = self.cells.as_flattened();
        for at in (0..padded).step_by(LANES) {
            let (a, b) = load(simd, cells, 4 * at).deinterleave(load(simd, cells, 4 * at + LANES));
            let (c, d) = load(simd, cells, 4 * at + 2 * LANES).deinterleave(load(simd, cells, 4 * at + 3 * LANES));
            let ((first, third), (second, fourth)) = (a.deinterleave(c), b.deinterleave(d));
            let channels = [first, second, third];
            let luma = channels[red] * LUMA[0] + channels[green] * LUMA[1] + channels[blue] * LUMA[2];
            let values = [luma, (channels[blue] - luma) * 0.5, (channels[red] - luma) * 0.5, fourth];
            for (plane, value) in self.planes.iter_mut().zip(values) {
                value.store_slice(&mut plane[at..at + LANES]);
            }
        }
    }
}
