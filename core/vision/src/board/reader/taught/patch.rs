//! A cell's pixels, compared where they tell pieces apart, and at the shift at which they agree best.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::super::grid::Grid;
use crate::shrink::{Shrinker, Window};
use crate::{Frame, cpu};

/// Pixels along a patch's side. More only add the noise of resampling.
const SIDE: usize = 16;
const PIXELS: usize = SIDE * SIDE;
/// Samples along a cell's side: two to a pixel, so that a patch can shift by half of one.
const FINE: usize = 2 * SIDE;
/// The most shift, in samples: a tenth of a cell, which covers a wobbling piece and a lattice that is a little off.
const REACH: isize = 3;
/// How fast a pixel's weight falls toward the rim, where the ground shows: to a twentieth for a piece's kind, and to a
/// third for a cell's content, since ropes and ice may lie along the rim.
const CORE_FALL: f32 = 3.0;
const WHOLE_FALL: f32 = 1.0;
/// The variance that a pixel is taken to have at least: 4 levels of noise.
const NOISE: f32 = 16.0;
/// Pixels this many levels apart show different things.
const UNLIKE: f32 = 25.0;

/// Red, green and blue, as three planes.
#[derive(Debug, Clone)]
pub struct Patch(Box<[[f32; PIXELS]; 3]>);

impl Patch {
    pub fn gap(&self, other: &Self, weights: &Weights) -> Gap {
        let [core, whole] = dispatch!(cpu::level(), simd => differences(simd, self, other, weights));
        Gap { core, whole, shift: [0, 0] }
    }

    /// This piece under whatever lies over the piece `bare` in `model`.
    pub fn dressed(&self, bare: &Self, model: &Self) -> Self {
        // Where the cover shows, it lets through as much as the model still follows the bare piece: none for a rope,
        // and about half for ice.
        let covered = bare.likeness(model).map(|likeness| 1.0 - likeness);
        let (mut shared, mut spread) = (0.0, NOISE);
        for (bare, model) in bare.0.iter().zip(model.0.iter()) {
            let sum = |of: &dyn Fn(usize) -> f32| (0..PIXELS).map(|at| covered[at] * of(at)).sum::<f32>();
            let mean = sum(&|at| bare[at]) / (sum(&|_| 1.0) + f32::EPSILON);
            shared += sum(&|at| (bare[at] - mean) * model[at]);
            spread += sum(&|at| (bare[at] - mean).powi(2));
        }
        let through = (shared / spread).clamp(0.0, 1.0);
        model.plus(bare, self, &covered.map(|covered| 1.0 - covered * (1.0 - through)))
    }

    /// This piece, which stands on the ground of the piece `base`, on the ground that that piece has in `model`.
    pub fn grounded(&self, base: &Self, model: &Self) -> Self {
        self.plus(base, model, &self.likeness(base))
    }

    /// For each pixel, from 1 where the two agree to 0 where they are unlike.
    fn likeness(&self, other: &Self) -> [f32; PIXELS] {
        let square = |at: usize| self.0.iter().zip(other.0.iter()).map(|(a, b)| (a[at] - b[at]).powi(2)).sum::<f32>();
        array::from_fn(|at| (-square(at) / 3.0 / UNLIKE.powi(2)).exp())
    }

    /// With each pixel moved by its share of the way from `from` to `to`.
    fn plus(&self, from: &Self, to: &Self, shares: &[f32; PIXELS]) -> Self {
        let pixel = |plane: usize, at: usize| self.0[plane][at] + shares[at] * (to.0[plane][at] - from.0[plane][at]);
        Self(Box::new(array::from_fn(|plane| array::from_fn(|at| pixel(plane, at).clamp(0.0, 255.0)))))
    }
}

/// Along x and y, in samples.
pub type Shift = [isize; 2];

/// Mean squared differences, in levels.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    /// Over the pixels that stay the same in one kind, wherever it stands.
    pub core: f32,
    /// Over the whole cell.
    pub whole: f32,
    pub shift: Shift,
}

impl Gap {
    /// How far the cell's piece lies from where the example has it, in cells, unless the search ran out of reach.
    pub fn offset(&self) -> Option<[f32; 2]> {
        self.shift.iter().all(|by| by.abs() < REACH).then(|| self.shift.map(|by| by as f32 / FINE as f32))
    }
}

/// The cells of a grid, resampled to one size whatever the frame's.
pub struct Sheet {
    pixels: Vec<u8>,
    width: usize,
    cols: usize,
}

impl Sheet {
    pub fn new(frame: &Frame<'_>, grid: &Grid) -> Self {
        let Window { x, y, width, height } = grid.window();
        let [across, down] = [grid.lattice.dx, grid.lattice.dy].map(|pitch| pitch * REACH as f32 / FINE as f32);
        let window = Window { x: x - across, y: y - down, width: width + 2.0 * across, height: height + 2.0 * down };
        let [width, height] = [grid.cols, grid.rows].map(|count| count * FINE + 2 * REACH as usize);
        let pixels = Shrinker::new().shrink_window(frame, window, width, height).bytes().to_vec();
        Self { pixels, width, cols: grid.cols }
    }

    pub fn patch(&self, index: usize, [right, down]: Shift) -> Patch {
        let left = index % self.cols * FINE + (REACH + right) as usize;
        let top = index / self.cols * FINE + (REACH + down) as usize;
        let mut planes = Box::new([[0.0; PIXELS]; 3]);
        for y in 0..SIDE {
            let [upper, lower] = [0, 1].map(|line| {
                self.pixels[((top + 2 * y + line) * self.width + left) * 3..][..FINE * 3].as_chunks::<6>().0
            });
            for (x, (a, b)) in upper.iter().zip(lower).enumerate() {
                for (at, plane) in planes.iter_mut().enumerate() {
                    let sum: u16 = [a[at], a[at + 3], b[at], b[at + 3]].map(u16::from).iter().sum();
                    plane[y * SIDE + x] = f32::from(sum) / 4.0;
                }
            }
        }
        Patch(planes)
    }
}

/// One cell of a sheet, with the shifts of it that have been needed.
pub struct Probe<'a> {
    sheet: &'a Sheet,
    index: usize,
    patches: Vec<(Shift, Patch)>,
}

impl<'a> Probe<'a> {
    pub fn new(sheet: &'a Sheet, index: usize) -> Self {
        Self { sheet, index, patches: Vec::new() }
    }

    fn patch(&mut self, shift: Shift) -> &Patch {
        let at = self.patches.iter().position(|(known, _)| *known == shift).unwrap_or_else(|| {
            self.patches.push((shift, self.sheet.patch(self.index, shift)));
            self.patches.len() - 1
        });
        &self.patches[at].1
    }

    pub fn gap(&mut self, other: &Patch, weights: &Weights, shift: Shift) -> Gap {
        Gap { shift, ..self.patch(shift).gap(other, weights) }
    }

    /// The gap in the core at the best shift between samples, from a parabola through `gap` and its neighbours.
    pub fn finest_core(&mut self, other: &Patch, weights: &Weights, gap: Gap) -> f32 {
        let [x, y] = gap.shift;
        let sides = [[[x - 1, y], [x + 1, y]], [[x, y - 1], [x, y + 1]]];
        let within = |pair: &[Shift; 2]| pair.as_flattened().iter().all(|by| by.abs() <= REACH);
        let gains = sides.into_iter().filter(within).map(|pair| {
            let [a, b] = pair.map(|shift| self.gap(other, weights, shift).core - gap.core);
            if a.min(b) > 0.0 { (a - b).powi(2) / (8.0 * (a + b)) } else { -a.min(b) }
        });
        (gap.core - gains.sum::<f32>()).max(0.0)
    }

    /// The least gap, found by walking downhill from no shift.
    pub fn least_gap(&mut self, other: &Patch, weights: &Weights) -> Gap {
        let (mut best, mut came_from) = (self.gap(other, weights, [0, 0]), [0, 0]);
        loop {
            let here @ [x, y] = best.shift;
            for shift in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
                if shift != came_from && shift.iter().all(|by| by.abs() <= REACH) {
                    let gap = self.gap(other, weights, shift);
                    best = if gap.core * gap.whole < best.core * best.whole { gap } else { best };
                }
            }
            if best.shift == here {
                return best;
            }
            came_from = here;
        }
    }
}

/// How much each pixel counts in the two parts of a [`Gap`].
#[derive(Debug, Clone)]
pub struct Weights {
    core: [f32; PIXELS],
    whole: [f32; PIXELS],
}

impl Default for Weights {
    fn default() -> Self {
        Self { core: falling(CORE_FALL, |_| 1.0), whole: falling(WHOLE_FALL, |_| 1.0) }
    }
}

impl Weights {
    /// Weights that slight the pixels in which pieces of one kind differ: their ground, their jelly and their glints.
    /// Each of `kinds` lists the cells of one kind on a sheet.
    pub fn learn<'a>(kinds: impl Iterator<Item = (&'a Sheet, Vec<usize>)>) -> Self {
        let (plain, mut sums, mut pairs) = (Self::default(), [0.0; PIXELS], 0);
        for (sheet, cells) in kinds.filter(|(_, cells)| cells.len() > 1) {
            // Cells that are far apart in the list are the likeliest to have other grounds.
            for (&index, &partner) in cells.iter().zip(cells.iter().cycle().skip(cells.len() / 2)) {
                let (mut probe, other) = (Probe::new(sheet, index), sheet.patch(partner, [0, 0]));
                let shift = probe.least_gap(&other, &plain).shift;
                for (own, other) in probe.patch(shift).0.iter().zip(other.0.iter()) {
                    (0..PIXELS).for_each(|at| sums[at] += (own[at] - other[at]).powi(2) / 3.0);
                }
                pairs += 1;
            }
        }
        // Neighbouring pixels vary together, so the variance's plain inverse would let the ground outvote the piece.
        let steadiness = |at: usize| (sums[at] / pairs.max(1) as f32 + NOISE).powf(-1.5);
        Self { core: falling(CORE_FALL, steadiness), ..plain }
    }
}

/// `weight`, falling off from the middle, and scaled to give a mean over three planes.
fn falling(fall: f32, weight: impl Fn(usize) -> f32) -> [f32; PIXELS] {
    let off = |along: usize| ((along as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0).powi(2);
    let weights: [f32; PIXELS] = array::from_fn(|at| weight(at) * (-fall * (off(at % SIDE) + off(at / SIDE))).exp());
    let total = 3.0 * weights.iter().sum::<f32>();
    weights.map(|weight| weight / total)
}

#[inline(always)]
fn differences<S: Simd>(simd: S, a: &Patch, b: &Patch, weights: &Weights) -> [f32; 2] {
    let zero = f32x16::splat(simd, 0.0);
    let (mut core, mut whole) = (zero, zero);
    for at in (0..PIXELS).step_by(16) {
        let mut squares = zero;
        for (a, b) in a.0.iter().zip(b.0.iter()) {
            let gap = f32x16::from_slice(simd, &a[at..at + 16]) - f32x16::from_slice(simd, &b[at..at + 16]);
            squares = gap.mul_add(gap, squares);
        }
        core = squares.mul_add(f32x16::from_slice(simd, &weights.core[at..at + 16]), core);
        whole = squares.mul_add(f32x16::from_slice(simd, &weights.whole[at..at + 16]), whole);
    }
    [core.reduce_sum(), whole.reduce_sum()]
}
