//! Small square pictures in floating point, and the filters that comparing them needs.
//!
//! The loops are plain, and the compiler makes vector code of them for each instruction set that `dispatch!` offers.

use fearless_simd::dispatch;

use crate::cpu;
use crate::shrink::Window;

/// Contrast below this many levels is compression noise, and is not scaled up to look like an edge.
const NOISE: f32 = 6.0;
/// Sums are kept this many side by side, which lets the compiler use vectors for them.
const LANES: usize = 16;

/// One or more planes of `side` by `side` values, one after another.
#[derive(Debug, Clone)]
pub(super) struct Planes {
    pub side: usize,
    pub values: Vec<f32>,
}

impl Planes {
    /// Splits packed pixels of `N` bytes into `N` planes.
    pub fn split<const N: usize>(bytes: &[u8], side: usize) -> Self {
        let mut values = vec![0.0; bytes.len()];
        dispatch!(cpu::level(), _simd => for (channel, plane) in values.chunks_exact_mut(side * side).enumerate() {
            for (to, pixel) in plane.iter_mut().zip(bytes.as_chunks::<N>().0) {
                *to = f32::from(pixel[channel]);
            }
        });
        Self { side, values }
    }

    /// One plane that is 1 at the origin and falls to a third at `reach`. `spans` are its extents across and down.
    pub fn bell(side: usize, spans: [(f32, f32); 2], reach: f32) -> Self {
        let [across, down] = spans.map(|(from, to)| {
            let places = (0..side).map(|at| (from + (to - from) * (at as f32 + 0.5) / side as f32) / reach);
            places.map(|place| (-place * place).exp()).collect::<Vec<_>>()
        });
        let mut values = across.repeat(side);
        for (row, down) in values.chunks_exact_mut(side).zip(down) {
            row.iter_mut().for_each(|value| *value *= down);
        }
        Self { side, values }
    }

    pub fn area(&self) -> usize {
        self.side * self.side
    }

    /// One pixel of three planes.
    pub fn rgb(&self, at: usize) -> [f32; 3] {
        [0, 1, 2].map(|plane| self.values[plane * self.area() + at])
    }

    /// `f` of each value.
    pub fn map(mut self, f: impl Fn(f32) -> f32) -> Self {
        dispatch!(cpu::level(), _simd => for value in &mut self.values {
            *value = f(*value);
        });
        self
    }

    /// `f` of each value and its counterpart in `other`. A single plane there goes with each of these.
    pub fn with(mut self, other: &Self, f: impl Fn(f32, f32) -> f32) -> Self {
        dispatch!(cpu::level(), _simd => for values in self.values.chunks_exact_mut(other.values.len()) {
            for (value, &other) in values.iter_mut().zip(&other.values) {
                *value = f(*value, other);
            }
        });
        self
    }

    /// One plane: the mean of `f` of the values of all.
    pub fn mean(&self, f: impl Fn(f32) -> f32) -> Self {
        let share = self.area() as f32 / self.values.len() as f32;
        let mut values = vec![0.0; self.area()];
        dispatch!(cpu::level(), _simd => for plane in self.values.chunks_exact(self.area()) {
            for (sum, &value) in values.iter_mut().zip(plane) {
                *sum += f(value) * share;
            }
        });
        Self { side: self.side, values }
    }

    /// One plane: the mean of the squares of all.
    pub fn power(&self) -> Self {
        self.mean(|value| value * value)
    }

    /// What `passes` of smoothing take away.
    pub fn detail(&self, passes: usize) -> Self {
        self.clone().blur(passes).with(self, |smooth, value| value - smooth)
    }

    /// Smooths with `[1, 2, 1]` in both directions, `passes` times.
    pub fn blur(mut self, passes: usize) -> Self {
        let (side, area) = (self.side, self.area());
        // The first and last rows of `wide` repeat their neighbours.
        let mut wide = vec![0.0; area + 2 * side];
        dispatch!(cpu::level(), _simd => for plane in self.values.chunks_exact_mut(area) {
            for _ in 0..passes {
                add_three(&mut wide[side + 1..][..area - 2], plane, 1);
                for (to, row) in wide[side..].chunks_exact_mut(side).zip(plane.chunks_exact(side)) {
                    to[0] = 0.75 * row[0] + 0.25 * row[1];
                    to[side - 1] = 0.75 * row[side - 1] + 0.25 * row[side - 2];
                }
                wide.copy_within(side..2 * side, 0);
                wide.copy_within(area..area + side, area + side);
                add_three(plane, &wide, side);
            }
        });
        self
    }

    /// The edges, each at about unit strength. So a bright count or a busy backdrop weighs no more than its area.
    pub fn relief(&self) -> Self {
        let detail = self.detail(2);
        let gain = detail.power().blur(2).map(|power| 1.0 / (power + NOISE * NOISE).sqrt());
        detail.with(&gain, |detail, gain| detail * gain)
    }

    /// One plane that covers `own`, as it shows through `window` at `side` pixels. It is 0 past its edges.
    pub fn through(&self, own: Window, window: Window, side: usize) -> Self {
        let places = |from: f32, extent: f32, own_from: f32, own_extent: f32| {
            let shares = (0..side).map(|at| (from + (at as f32 + 0.5) / side as f32 * extent - own_from) / own_extent);
            let place = |share: f32| {
                (0.0..1.0).contains(&share).then_some(((share * self.side as f32) as usize).min(self.side - 1))
            };
            shares.map(place).collect::<Vec<_>>()
        };
        let across = places(window.x, window.width, own.x, own.width);
        let row = |y: Option<usize>| {
            across.iter().map(move |x| x.zip(y).map_or(0.0, |(x, y)| self.values[y * self.side + x]))
        };
        Self { side, values: places(window.y, window.height, own.y, own.height).into_iter().flat_map(row).collect() }
    }

    /// The slope of each plane toward the value `step` further on. It is wrong along the border.
    pub fn slope(&self, step: usize) -> Self {
        let mut values = vec![0.0; self.values.len()];
        for ((to, before), after) in values[step..].iter_mut().zip(&self.values).zip(&self.values[2 * step..]) {
            *to = (after - before) / 2.0;
        }
        Self { side: self.side, values }
    }

    /// The sum of the products with `other`. A single plane there goes with each of these.
    pub fn dot(&self, other: &Self) -> f32 {
        self.values.chunks_exact(other.values.len()).map(|values| dot(values, &other.values)).sum()
    }

    pub fn sum(&self) -> f32 {
        self.dot(&Self { side: self.side, values: vec![1.0; self.area()] })
    }
}

#[inline(always)]
fn add_three(to: &mut [f32], from: &[f32], step: usize) {
    for (((to, a), b), c) in to.iter_mut().zip(from).zip(&from[step..]).zip(&from[2 * step..]) {
        *to = 0.25 * (a + c) + 0.5 * b;
    }
}

/// The sum of the products of two equally long runs.
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    dispatch!(cpu::level(), _simd => for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    });
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Scales a vector to length 1, unless it is zero.
pub(super) fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
}
