//! Resampling any frame to a small RGB picture, at about the speed of reading it.
//!
//! Averaging whole rows is ideal vector work and averaging along a row is not. So a band of rows is averaged
//! downward, turned on its side, averaged "downward" again by the same kernel, and turned back.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x32};

use crate::frame::{MIN_SHARED, check_size};
use crate::{Frame, PixelFormat, Rect, cpu, threads};

/// Bytes in one step of the kernels.
const LANES: usize = 64;
/// Output rows made together: one pixel of each, at up to four bytes, then fills one step.
const BAND: usize = LANES / 4;
/// What the weights of one output pixel sum to. With 256, a weighted sum of bytes just fits 16 bits.
const WHOLE: f64 = 256.0;

/// A part of a frame, in pixels and fractions of them. It may reach past the frame, whose edges then repeat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent to the right.
    pub width: f32,
    /// The extent downward.
    pub height: f32,
}

impl From<Rect> for Window {
    fn from(rect: Rect) -> Self {
        Self { x: rect.x as f32, y: rect.y as f32, width: rect.width as f32, height: rect.height as f32 }
    }
}

/// Reduces frames by area averaging, and enlarges them bilinearly. Keep one to reuse its buffers.
#[derive(Debug, Clone, Default)]
pub struct Shrinker {
    across: Taps,
    down: Taps,
    /// One for each thread.
    buffers: Vec<Buffers>,
    pixels: Vec<u8>,
}

impl Shrinker {
    /// A shrinker that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// All of `frame` as `width` by `height` packed RGB pixels.
    ///
    /// # Panics
    /// If the size is one that [`check_size`] refuses.
    pub fn shrink(&mut self, frame: &Frame<'_>, width: usize, height: usize) -> Frame<'_> {
        self.shrink_window(frame, frame.bounds().into(), width, height)
    }

    /// The `window` of `frame` as `width` by `height` packed RGB pixels.
    ///
    /// # Panics
    /// If the size is one that [`check_size`] refuses.
    pub fn shrink_window(&mut self, frame: &Frame<'_>, window: Window, width: usize, height: usize) -> Frame<'_> {
        check_size(width, height).expect("the caller chooses a valid size");
        self.across.plan(window.x, window.width, frame.width(), width);
        self.down.plan(window.y, window.height, frame.height(), height);
        self.pixels.resize(width * height * 3, 0);
        let shares = if window.width * window.height < MIN_SHARED as f32 { 1 } else { threads::count() };
        let rows = height.div_ceil(shares).next_multiple_of(BAND);
        self.buffers.resize_with(shares, Buffers::default);
        let mut jobs: Vec<_> = self.buffers.iter_mut().zip(self.pixels.chunks_mut(rows * width * 3)).collect();
        threads::for_each_chunk(&mut jobs, 1, |share, job| {
            let (buffers, pixels) = &mut job[0];
            dispatch!(cpu::level(), simd => buffers.resample(simd, frame, (&self.across, &self.down), share * rows, pixels));
        });
        Frame::packed(&self.pixels, width, height, PixelFormat::Rgb).expect("the buffer was sized for it")
    }

    /// The bytes of the latest result.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }
}

/// A band of rows at each stage.
#[derive(Debug, Clone, Default)]
struct Buffers {
    band: Vec<u8>,
    turned: Vec<u8>,
    narrowed: Vec<u8>,
}

impl Buffers {
    /// Fills `pixels` with the result's rows from `first` on.
    #[inline(always)]
    fn resample<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame<'_>,
        (across, down): (&Taps, &Taps),
        first: usize,
        pixels: &mut [u8],
    ) {
        let (depth, channels) = (frame.format().bytes(), frame.format().rgb_offsets());
        let columns = across.reach();
        let bytes = columns.start * depth..columns.end * depth;
        let out_row = across.spans.len() * 3;
        let (pitch, out_pitch) = (bytes.len().next_multiple_of(LANES), out_row.next_multiple_of(LANES));
        self.band.resize(pitch.max(out_pitch) * BAND, 0);
        self.turned.resize(pitch * BAND + LANES, 0);
        self.narrowed.resize(out_pitch * BAND, 0);
        let (mut rows, mut sums) = (Vec::new(), Vec::new());

        for (spans, out) in down.spans[first..].chunks(BAND).zip(pixels.chunks_mut(out_row * BAND)) {
            for (span, to) in spans.iter().zip(self.band.chunks_exact_mut(pitch)) {
                rows.clear();
                rows.extend(down.of(span).map(|(y, weight)| (&frame.row(y)[bytes.clone()], weight)));
                blend_rows(simd, &rows, &mut sums, to);
            }
            turn(simd, &self.band, pitch, &mut self.turned);
            for (span, to) in across.spans.iter().zip(self.narrowed.chunks_exact_mut(3 * BAND)) {
                let mut sum = Sum::new(simd);
                for (x, weight) in across.of(span) {
                    sum.add(simd, &self.turned[(x - columns.start) * depth * BAND..][..LANES], weight);
                }
                let mean = sum.mean().to_array();
                for (to, channel) in to.chunks_exact_mut(BAND).zip(channels) {
                    to.copy_from_slice(&mean[channel * BAND..][..BAND]);
                }
            }
            turn_back(simd, &self.narrowed, out_pitch, &mut self.band);
            for (to, from) in out.chunks_exact_mut(out_row).zip(self.band.chunks_exact(out_pitch)) {
                to.copy_from_slice(&from[..out_row]);
            }
        }
    }
}

/// Which source pixels make each output pixel along one axis, and with what weights.
#[derive(Debug, Clone, Default)]
struct Taps {
    spans: Vec<Span>,
    weights: Vec<u16>,
}

#[derive(Debug, Clone)]
struct Span {
    first: usize,
    weights: std::ops::Range<usize>,
}

impl Taps {
    fn plan(&mut self, start: f32, extent: f32, source: usize, count: usize) {
        self.spans.clear();
        self.weights.clear();
        let step = f64::from(extent) / count as f64;
        // A box one source pixel wide is the bilinear filter.
        let size = step.max(1.0);
        for index in 0..count {
            let low = f64::from(start) + (index as f64 + 0.5) * step - size / 2.0;
            let first = (low as usize).min(source - 1);
            let last = ((low + size - 0.5 / WHOLE) as usize).clamp(first, source - 1);
            let (at, mut given) = (self.weights.len(), 0);
            // Rounding the running total keeps the sum exact, and hands what lies past an edge to the edge.
            for pixel in first..last {
                let total = (((pixel + 1) as f64 - low) * (WHOLE / size) + 0.5).min(WHOLE) as u16;
                self.weights.push(total - given);
                given = total;
            }
            self.weights.push(WHOLE as u16 - given);
            self.spans.push(Span { first, weights: at..self.weights.len() });
        }
    }

    #[inline(always)]
    fn of(&self, span: &Span) -> impl Iterator<Item = (usize, u16)> {
        (span.first..).zip(self.weights[span.weights.clone()].iter().copied())
    }

    /// The source pixels that are read at all.
    fn reach(&self) -> std::ops::Range<usize> {
        let ends = self.spans.iter().map(|span| (span.first, span.first + span.weights.len()));
        let (start, end) = ends.fold((usize::MAX, 0), |(start, end), (from, to)| (start.min(from), end.max(to)));
        start..end
    }
}

/// A weighted sum of byte vectors. Even and odd bytes are summed apart, which needs no shuffle to widen them.
#[derive(Clone)]
struct Sum<S: Simd> {
    even: u16x32<S>,
    odd: u16x32<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let half = u16x32::splat(simd, WHOLE as u16 / 2);
        Self { even: half, odd: half }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, bytes: &[u8], weight: u16) {
        let pairs: u16x32<S> = u8x64::from_slice(simd, bytes).bitcast();
        self.even += (pairs & 0xFF) * weight;
        self.odd += (pairs >> 8) * weight;
    }

    #[inline(always)]
    fn mean(self) -> u8x64<S> {
        ((self.even >> 8) | (self.odd & 0xFF00)).bitcast()
    }
}

/// The weighted mean of equally long rows. `to` is their length rounded up to whole steps.
#[inline(always)]
fn blend_rows<S: Simd>(simd: S, rows: &[(&[u8], u16)], sums: &mut Vec<Sum<S>>, to: &mut [u8]) {
    let length = rows[0].0.len();
    if length < LANES {
        let (mut sum, mut padded) = (Sum::new(simd), [0; LANES]);
        for &(row, weight) in rows {
            padded[..length].copy_from_slice(row);
            sum.add(simd, &padded, weight);
        }
        return sum.mean().store_slice(to);
    }
    // The last step overlaps the one before, so as not to read past the row.
    let start = |step: usize| (step * LANES).min(length - LANES);
    sums.resize(length.div_ceil(LANES), Sum::new(simd));
    // One row after another: the processor fetches ahead nearly twice as well in one stream as in several.
    let (&(last, last_weight), others) = rows.split_last().expect("a span has a row");
    for &(row, weight) in others {
        for (step, sum) in sums.iter_mut().enumerate() {
            sum.add(simd, &row[start(step)..][..LANES], weight);
        }
    }
    for (step, sum) in sums.iter_mut().enumerate() {
        let mut sum = std::mem::replace(sum, Sum::new(simd));
        sum.add(simd, &last[start(step)..][..LANES], last_weight);
        sum.mean().store_slice(&mut to[start(step)..][..LANES]);
    }
}

/// Transposes [`BAND`] rows of `pitch` bytes, by four perfect shuffles.
#[inline(always)]
fn turn<S: Simd>(simd: S, rows: &[u8], pitch: usize, columns: &mut [u8]) {
    let lanes = S::u8s::LEN;
    for (step, to) in columns[..pitch * BAND].chunks_exact_mut(lanes * BAND).enumerate() {
        let mut block = [S::u8s::splat(simd, 0); BAND];
        for (row, vector) in block.iter_mut().enumerate() {
            *vector = S::u8s::from_slice(simd, &rows[row * pitch + step * lanes..][..lanes]);
        }
        for _ in 0..BAND.ilog2() {
            let from = block;
            for pair in 0..BAND / 2 {
                (block[2 * pair], block[2 * pair + 1]) = from[pair].interleave(from[pair + BAND / 2]);
            }
        }
        for (vector, to) in block.iter().zip(to.chunks_exact_mut(lanes)) {
            vector.store_slice(to);
        }
    }
}

/// Undoes [`turn`].
#[inline(always)]
fn turn_back<S: Simd>(simd: S, columns: &[u8], pitch: usize, rows: &mut [u8]) {
    let lanes = S::u8s::LEN;
    for (step, from) in columns.chunks_exact(lanes * BAND).enumerate() {
        let mut block = [S::u8s::splat(simd, 0); BAND];
        for (vector, from) in block.iter_mut().zip(from.chunks_exact(lanes)) {
            *vector = S::u8s::from_slice(simd, from);
        }
        for _ in 0..BAND.ilog2() {
            let from = block;
            for pair in 0..BAND / 2 {
                (block[pair], block[pair + BAND / 2]) = from[2 * pair].deinterleave(from[2 * pair + 1]);
            }
        }
        for (row, vector) in block.iter().enumerate() {
            vector.store_slice(&mut rows[row * pitch + step * lanes..][..lanes]);
        }
    }
}
