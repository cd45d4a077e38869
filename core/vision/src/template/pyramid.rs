//! The frame as planes of luma and chroma, halved again and again. Every template of a search shares one.

use fearless_simd::{dispatch, prelude::*, u8x64};

use crate::{Frame, PixelFormat, cpu, threads};

/// Bytes that a kernel may read past its last position.
const SLACK: usize = 192;
/// Rows in one thread's piece of work, which stays in its cache even at 4K.
const BAND: usize = 32;
/// Bytes in one vector. Rows are padded to a multiple of it.
const BLOCK: usize = 64;

/// One size of the frame. A row holds its luma, then `(blue - luma) / 2 + 128`, then the same for red.
#[derive(Default)]
pub struct Level {
    pub bytes: Vec<u8>,
    pub width: usize,
    pub height: usize,
    /// Bytes from one plane of a row to the next.
    pitch: usize,
}

impl Level {
    /// Where a cell of a plane lies in `bytes`.
    #[inline(always)]
    pub fn offset(&self, plane: usize, x: usize, y: usize) -> usize {
        (3 * y + plane) * self.pitch + x
    }

    /// A level whose bands of rows `fill` writes. It gets the first row's number, the band and the pitch.
    fn build(width: usize, height: usize, fill: impl Fn(usize, &mut [u8], usize) + Sync) -> Self {
        if width == 0 || height == 0 {
            return Self::default();
        }
        let pitch = width.next_multiple_of(BLOCK);
        let len = 3 * pitch * height;
        let mut bytes = Vec::with_capacity(len + SLACK);
        threads::extend(&mut bytes, len, 3 * pitch * BAND, |band, rows| fill(band * BAND, rows, pitch));
        bytes.resize(len + SLACK, 0);
        Self { bytes, width, height, pitch }
    }

    fn of_frame(frame: &Frame, halved: bool) -> Self {
        let shift = usize::from(halved);
        Self::build(frame.width() >> shift, frame.height() >> shift, |first, rows, pitch| {
            dispatch!(cpu::level(), simd => convert(simd, frame, halved, first, rows, pitch));
        })
    }

    fn halved(&self) -> Self {
        Self::build(self.width / 2, self.height / 2, |first, rows, pitch| {
            dispatch!(cpu::level(), simd => {
                for (index, row) in rows.chunks_exact_mut(pitch).enumerate() {
                    let at = |down: usize| self.offset(index % 3, 0, 2 * (first + index / 3) + down);
                    halve(simd, &self.bytes[at(0)..], &self.bytes[at(1)..], row);
                }
            });
        })
    }
}

/// Level `n` has a cell for each `2^n` by `2^n` pixels.
pub struct Pyramid(Vec<Level>);

impl Pyramid {
    /// Builds the levels up to `coarsest`. Level 0 is the dearest, and only tiny templates need it.
    pub fn new(frame: &Frame, with_finest: bool, coarsest: usize) -> Self {
        let mut levels = vec![if with_finest { Level::of_frame(frame, false) } else { Level::default() }];
        for level in 1..=coarsest {
            levels.push(if level == 1 { Level::of_frame(frame, true) } else { levels[level - 1].halved() });
        }
        Self(levels)
    }

    pub fn level(&self, level: usize) -> &Level {
        &self.0[level]
    }
}

#[inline(always)]
fn convert<S: Simd>(simd: S, frame: &Frame, halved: bool, first: usize, rows: &mut [u8], pitch: usize) {
    let (format, span) = (frame.format(), 2 * pitch + BLOCK);
    let mut blended = vec![0; (span * format.bytes()).next_multiple_of(BLOCK)];
    let mut channels = vec![0; 3 * span];
    for (y, row) in (first..).zip(rows.chunks_exact_mut(3 * pitch)) {
        // One row after the other, because the processor fetches ahead better in one stream than in two.
        let upper = frame.row(y << usize::from(halved));
        blended[..upper.len()].copy_from_slice(upper);
        if halved {
            for (to, &lower) in blended.iter_mut().zip(frame.row(2 * y + 1)) {
                *to = ((u16::from(*to) + u16::from(lower) + 1) >> 1) as u8;
            }
        }
        let pixels = &blended[..(pitch << usize::from(halved)) * format.bytes()];
        let [one, two, three] = thirds(&mut channels);
        match format {
            PixelFormat::Gray => separate::<1>(pixels, one, two, three),
            PixelFormat::Rgb | PixelFormat::Bgr => separate::<3>(pixels, one, two, three),
            PixelFormat::Rgba | PixelFormat::Bgra => separate::<4>(pixels, one, two, three),
        }
        let [red, green, blue] = format.rgb_offsets().map(|channel| &channels[channel * span..][..span]);
        let [luma, blueness, redness] = thirds(row);
        for x in (0..pitch).step_by(BLOCK) {
            let (r, g, b) = (cells(simd, red, x, halved), cells(simd, green, x, halved), cells(simd, blue, x, halved));
            let y0 = (r.0 * 77 + g.0 * 150 + b.0 * 29 + 128) >> 8;
            let y1 = (r.1 * 77 + g.1 * 150 + b.1 * 29 + 128) >> 8;
            y0.narrow(y1).store_slice(&mut luma[x..x + BLOCK]);
            ((b.0 + 256 - y0) >> 1).narrow((b.1 + 256 - y1) >> 1).store_slice(&mut blueness[x..x + BLOCK]);
            ((r.0 + 256 - y0) >> 1).narrow((r.1 + 256 - y1) >> 1).store_slice(&mut redness[x..x + BLOCK]);
        }
    }
}

type Wide<S> = fearless_simd::u16x32<S>;

/// The 64 cells of a channel from `x` on.
#[inline(always)]
fn cells<S: Simd>(simd: S, channel: &[u8], x: usize, halved: bool) -> (Wide<S>, Wide<S>) {
    if halved {
        (pairs(simd, channel, 2 * x) >> 1, pairs(simd, channel, 2 * x + BLOCK) >> 1)
    } else {
        u8x64::from_slice(simd, &channel[x..x + BLOCK]).widen()
    }
}

#[inline(always)]
fn pairs<S: Simd>(simd: S, bytes: &[u8], at: usize) -> Wide<S> {
    u8x64::from_slice(simd, &bytes[at..at + BLOCK]).pairwise_widening_add()
}

#[inline(always)]
fn thirds(bytes: &mut [u8]) -> [&mut [u8]; 3] {
    let third = bytes.len() / 3;
    let (one, rest) = bytes.split_at_mut(third);
    let (two, three) = rest.split_at_mut(third);
    [one, two, three]
}

#[inline(always)]
fn separate<const BYTES: usize>(pixels: &[u8], one: &mut [u8], two: &mut [u8], three: &mut [u8]) {
    for (((pixel, one), two), three) in pixels.as_chunks::<BYTES>().0.iter().zip(one).zip(two).zip(three) {
        (*one, *two, *three) = (pixel[0], pixel[1 % BYTES], pixel[2 % BYTES]);
    }
}

#[inline(always)]
fn halve<S: Simd>(simd: S, upper: &[u8], lower: &[u8], row: &mut [u8]) {
    for (x, block) in (0..).step_by(2 * BLOCK).zip(row.chunks_exact_mut(BLOCK)) {
        let left = (pairs(simd, upper, x) + pairs(simd, lower, x) + 2) >> 2;
        let right = (pairs(simd, upper, x + BLOCK) + pairs(simd, lower, x + BLOCK) + 2) >> 2;
        left.narrow(right).store_slice(block);
    }
}
