//! Runs one rung over its pyramid level: byte probes reject 64 places at a time, and the rest are correlated.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*, u8x64};

use super::lanes::{widen, zero};
use super::pyramid::Level;
use super::rung::{GROUP, Probe, Rung};
use crate::cpu;

const BLOCK: usize = 64;
/// How far a group's mean luma and chroma may stray. It is well past what the score allows, to leave room for badges.
const TOLERANCES: [f32; 3] = [44.0, 22.0, 22.0];
/// The share of the template's contrast that a place must show, with and without regard to colour.
const CONTRAST_SHARES: (f32, f32) = (0.5, 0.15);
/// Bytes by which rounding and compression may shrink a contrast.
const NOISE: f32 = 3.0;
/// The share of the template's correlation with itself that a place must reach.
const CORRELATION_SHARE: f32 = 0.8;

/// A smooth template hardly minds offsets, but a new background costs it as much as any, so it gets no higher bar.
const MAX_STEADINESS: f32 = 0.78;
/// Strokes finer than a pixel give almost no bar at their worst offset, and any texture would be verified.
const MIN_STEADINESS: f32 = 0.55;
/// Where the strongest plane correlates less than this, the others are not read.
const HOPELESS: f32 = 0.15;
/// The ratio by which a place's variance may differ from the template's, where colour counts.
const VARIANCE_RATIO: f32 = 4.0;

/// Rounding to bytes leaves this much variance anywhere.
const MIN_VARIANCE: f32 = 0.25;
/// A new background may upset all planes but the strongest, so that one may pass alone, less this much correlation.
const ALONE_HANDICAP: f32 = 0.08;

/// A place that passed: the top left cell, and the correlation there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub y: u32,
    pub x: u32,
    pub correlation: f32,
}

/// How forgiving a scan is.
#[derive(Clone, Copy)]
pub struct Leniency {
    pub checks_color: bool,
    /// 1 for the default threshold, and more for lower ones.
    pub slack: f32,
}

/// A probe in the terms of one level.
struct Gate {
    offsets: [[usize; GROUP]; 2],
    bounds: [(u8, u8); 2],
    contrast: u8,
    either: bool,
}

impl Gate {
    fn new(probe: &Probe, is_strongest: bool, level: &Level, leniency: Leniency) -> Self {
        let (tolerance, share) = match leniency.checks_color {
            true => (TOLERANCES[probe.plane] * leniency.slack, CONTRAST_SHARES.0),
            false => (255.0, CONTRAST_SHARES.1),
        };
        // Streams keep chroma at half size, so a fine level may have lost half of its contrast.
        let share = if probe.plane == 0 { share } else { share * 0.7 };
        // However faint a template is, a blank area does not correlate with it.
        let least = u8::from(is_strongest && probe.contrast >= NOISE * leniency.slack);
        Self {
            offsets: probe.groups.map(|group| group.map(|(col, row)| level.offset(probe.plane, col, row))),
            bounds: probe.bounds.map(|(low, high)| ((low - tolerance) as u8, (high + tolerance) as u8)),
            contrast: ((probe.contrast * share / leniency.slack - NOISE + 1.0) as u8).max(least),
            either: probe.either,
        }
    }

    /// A bit for each of the 64 places at the start of `bytes` that passes.
    #[inline(always)]
    fn passes<S: Simd>(&self, simd: S, bytes: &[u8]) -> u64 {
        let (high, low) = (group_mean(simd, bytes, &self.offsets[0]), group_mean(simd, bytes, &self.offsets[1]));
        let [(high_min, high_max), (low_min, low_max)] = self.bounds;
        let within = [high.simd_ge(high_min) & high.simd_le(high_max), low.simd_ge(low_min) & low.simd_le(low_max)];
        let both = within[0] & within[1] & high.saturating_sub(low).simd_ge(self.contrast);
        if self.either { within[0] | within[1] } else { both }.to_bitmask()
    }
}

#[inline(always)]
fn group_mean<S: Simd>(simd: S, bytes: &[u8], offsets: &[usize; GROUP]) -> u8x64<S> {
    #[inline(always)]
    fn mean<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
        (a | b) - ((a ^ b) >> 1)
    }
    let mut cells = [u8x64::splat(simd, 0); GROUP];
    for (cell, &at) in cells.iter_mut().zip(offsets) {
        *cell = u8x64::from_slice(simd, &bytes[at..at + BLOCK]);
    }
    let [a, b, c, d, e, f, g, h] = cells;
    mean(mean(mean(a, b), mean(c, d)), mean(mean(e, f), mean(g, h)))
}

/// How many places a rung has across and down its level.
pub fn places(rung: &Rung, level: &Level) -> (usize, usize) {
    ((level.width + 1).saturating_sub(rung.size.0), (level.height + 1).saturating_sub(rung.size.1))
}

/// The spots among `lines`, each a row and a run of columns, in their order.
pub fn scan(rung: &Rung, level: &Level, leniency: Leniency, lines: &[(usize, Range<usize>)]) -> Vec<Spot> {
    if lines.is_empty() {
        return Vec::new();
    }
    let gate = |probe: &Probe| Gate::new(probe, probe.plane == rung.probes[0].plane, level, leniency);
    let gates: Vec<Gate> = rung.probes.iter().map(gate).collect();
    let floor = rung.steadiness.clamp(MIN_STEADINESS, MAX_STEADINESS) * CORRELATION_SHARE.powf(leniency.slack);
    let ratio = if leniency.checks_color { VARIANCE_RATIO.powf(leniency.slack) } else { f32::INFINITY };
    // Any one offset is sharper than the template's mean over them.
    let variances = rung.variances.1 / ratio..=(rung.variances.1 + NOISE) * ratio / rung.steadiness.powi(2);
    let mut spots = Vec::new();
    dispatch!(cpu::level(), simd => {
        for (y, run) in lines {
            for left in run.clone().step_by(BLOCK) {
                let bytes = &level.bytes[level.offset(0, left, *y)..];
                let mut alive = u64::MAX >> BLOCK.saturating_sub(run.end - left);
                for gate in &gates {
                    alive &= gate.passes(simd, bytes);
                    if alive == 0 {
                        break;
                    }
                }
                while alive != 0 {
                    let lane = alive.trailing_zeros() as usize;
                    alive &= alive - 1;
                    let (correlation, variance) = correlate(simd, rung, level, &bytes[lane..]);
                    if correlation >= floor && variances.contains(&variance) {
                        spots.push(Spot { y: *y as u32, x: (left + lane) as u32, correlation });
                    }
                }
            }
        }
    });
    spots
}

/// The correlation and the variance of the place at the start of `bytes`.
#[inline(always)]
fn correlate<S: Simd>(simd: S, rung: &Rung, level: &Level, bytes: &[u8]) -> (f32, f32) {
    let (mut shared, mut variance, mut alone) = (0.0, 0.0, None);
    for (plane, strips) in &rung.strips {
        let (mut sum, mut squares, mut products) = (zero(simd), zero(simd), zero(simd));
        for strip in strips {
            let values = widen(simd, bytes, level.offset(*plane, strip.col, strip.row));
            let weighted = values * f32x16::load_array_ref(simd, &strip.weights);
            sum += weighted;
            squares = weighted.mul_add(values, squares);
            products = values.mul_add(f32x16::load_array_ref(simd, &strip.pattern), products);
        }
        shared += products.reduce_sum();
        variance += (squares.reduce_sum() - sum.reduce_sum().powi(2)).max(MIN_VARIANCE);
        let first = *alone.get_or_insert(shared / (variance * rung.variances.0.max(MIN_VARIANCE)).sqrt());
        if first < HOPELESS {
            return (first, variance);
        }
    }
    let together = shared / (variance * rung.variances.1.max(MIN_VARIANCE)).sqrt();
    (together.max(alone.unwrap_or(0.0) - ALONE_HANDICAP), variance)
}

/// The spots that no neighbour beats. `spots` is in reading order.
pub fn peaks(spots: &[Spot]) -> impl Iterator<Item = Spot> {
    let mut cursors = [0; 3];
    spots.iter().copied().filter(move |spot| {
        (0..3).all(|row| {
            let (y, cursor) = (spot.y + row as u32, &mut cursors[row]);
            // Rows and columns are counted from one here, so that those before the first need no care.
            while spots.get(*cursor).is_some_and(|other| (other.y + 1, other.x + 1) < (y, spot.x)) {
                *cursor += 1;
            }
            let mut near = spots[*cursor..].iter().take_while(|other| other.y + 1 == y && other.x <= spot.x + 1);
            near.all(|other| (other.correlation, spot.y, spot.x) <= (spot.correlation, other.y, other.x))
        })
    })
}
